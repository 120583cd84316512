test_core = executable(
  'test-core',
  files(
    'harness.c',
    'mutator.c',
    'test-diagnostics.c',
    'test-heap.c',
    'test-mark.c',
    'test-memory.c',
    'test-mutator.c',
    'test-pacer.c',
    'test-sched.c',
    'test-special.c',
  ),
  dependencies: [core_dep, glib],
)

foreach part : ['diagnostics', 'heap', 'mark', 'memory', 'mutator', 'pacer', 'sched', 'special']
  test(
    'core-' + part,
    test_core,
    args: ['-p', '/' + part],
    env: {'TRICOLOR_CORPUS': get_option('corpus')},
    protocol: 'tap',
    suite: 'core',
    timeout: 120,
  )
endforeach
