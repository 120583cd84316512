tape_dep = declare_dependency(
  link_with: static_library('tape', 'tape.c', dependencies: trace_dep),
  dependencies: trace_dep,
)

foreach name : ['cursor', 'story']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: tape_dep),
    protocol: 'tap',
    suite: 'trace',
  )
endforeach
