tape_dep = declare_dependency(
  link_with: static_library('tape', 'tape.c', dependencies: trace_dep),
  dependencies: trace_dep,
)

foreach name : ['cursor', 'format-page', 'read', 'state', 'story', 'timeline']
  test(
    name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      c_args: '-DFORMAT_PAGE="@0@"'.format(meson.project_source_root() / 'docs/trace-format.md'),
      dependencies: tape_dep,
    ),
    protocol: 'tap',
    suite: 'trace',
  )
endforeach

subdir('check')
subdir('analysis')
subdir('go')
