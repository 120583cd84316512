tape_dep = declare_dependency(
  link_with: static_library('tape', 'tape.c', dependencies: trace_dep),
  dependencies: trace_dep,
)

real_deps = [tape_dep, lessons_dep, reenact_dep, go_files_dep, shipped_recordings_dep]
real_dep = declare_dependency(
  link_with: static_library(
    'real-recordings',
    'real.c',
    c_args: '-DCACHE_SAMPLE="@0@"'.format(meson.project_build_root() / 'samples/cache'),
    dependencies: real_deps,
  ),
  dependencies: real_deps,
)

test(
  'real',
  executable(
    'test-real',
    'test-real.c',
    c_args: '-DFORMAT_1_FILE="@0@"'.format(meson.current_source_dir() / 'format-1.tri'),
    dependencies: real_dep,
  ),
  depends: sample_programs,
  protocol: 'tap',
  suite: 'trace',
  timeout: 300,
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
