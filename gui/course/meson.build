course_gui_sources = files(
  'browser.c',
  'card.c',
  'course.c',
  'cover.c',
  'desk.c',
  'draft.c',
  'editor.c',
  'lesson.c',
  'play.c',
  'playground.c',
  'puzzle.c',
  'sheet.c',
  'switches.c',
  'travel.c',
  'trial.c',
)
course_gui_sources += import('gnome').compile_resources(
  'resources',
  'resources.xml',
  c_name: 'tri_course',
  extra_args: '--manual-register',
)

course_gui_deps = [
  course_dep,
  dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system'),
]
