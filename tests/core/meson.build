test_core = executable(
  'test-core',
  files(
    'harness.c',
    'mutator.c',
    'test-diagnostics.c',
    'test-failure.c',
    'test-heap.c',
    'test-mark.c',
    'test-memory.c',
    'test-mutator.c',
    'test-pacer.c',
    'test-scan.c',
    'test-sched.c',
    'test-soak.c',
    'test-special.c',
  ),
  dependencies: [core_dep, glib],
  # For test-failure.c.
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=mmap64,--wrap=pthread_create',
)

parts = 'diagnostics failure heap mark memory mutator pacer scan sched soak special'
foreach part : parts.split()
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
