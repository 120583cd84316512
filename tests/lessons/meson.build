lessons_test_deps = [lessons_dep, check_dep]
lessons_test_support = static_library(
  'lessons-test-support',
  files('support.c', '../../cli/pacer_model.c'),
  dependencies: lessons_test_deps,
)

foreach name : ['language', 'run', 'explore', 'generated', 'puzzle']
  test(
    name,
    executable(
      'test-' + name,
      'test-' + name + '.c',
      c_args: '-DMANUAL="@0@"'.format(meson.project_source_root() / 'docs' / 'scenarios.md'),
      link_with: lessons_test_support,
      dependencies: lessons_test_deps,
    ),
    protocol: 'tap',
    suite: 'lessons',
    timeout: 300,
  )
endforeach

test(
  'commands',
  executable('test-commands', 'test-commands.c', dependencies: shell_dep),
  env: shell_environment,
  depends: tricolor_cli,
  protocol: 'tap',
  suite: 'lessons',
  timeout: 300,
)

subdir('course')
