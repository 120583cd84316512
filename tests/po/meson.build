test(
  'catalogs',
  find_program('test-catalogs.sh'),
  args: [meson.project_source_root(), tricolor_cli],
  protocol: 'tap',
  suite: 'po',
  timeout: 300,
)

test(
  'translated-lessons',
  executable('test-lessons', 'test-lessons.c', dependencies: course_dep),
  args: languages,
  protocol: 'tap',
  suite: 'po',
)
