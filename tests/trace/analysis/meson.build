logs_dep = declare_dependency(
  link_with: static_library('test-logs', 'logs.c', dependencies: [analysis_dep, go_files_dep, tape_dep]),
  dependencies: [analysis_dep, go_files_dep, tape_dep],
)

foreach name : ['analysis', 'findings', 'measures', 'predict']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [busy_dep, logs_dep, predict_dep]),
    env: {'TRICOLOR_CORPUS': get_option('corpus')},
    protocol: 'tap',
    suite: 'trace',
    timeout: 120,
  )
endforeach
