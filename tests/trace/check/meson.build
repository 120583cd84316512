busy_dep = declare_dependency(
  link_with: static_library('test-busy', 'busy.c', dependencies: [core_dep, check_dep]),
  dependencies: [core_dep, check_dep],
)

foreach name : ['audit', 'forgery', 'rare']
  test(
    'check-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: cli_shared, dependencies: [busy_dep, tape_dep]),
    protocol: 'tap',
    suite: 'trace',
    timeout: 120,
  )
endforeach
