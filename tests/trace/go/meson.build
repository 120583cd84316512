trace_writer = static_library(
  'trace-writer',
  'trace-writer.c',
  include_directories: root_include,
  dependencies: glib,
)
digest = static_library('digest', 'digest.c', dependencies: go_files_dep)

foreach name : ['exectrace', 'gctrace', 'real']
  test(
    'go-' + name,
    executable(
      'test-' + name,
      'test-@0@.c'.format(name),
      link_with: [digest, trace_writer],
      dependencies: [go_files_dep, shipped_recordings_dep],
    ),
    env: {'TRICOLOR_CORPUS': get_option('corpus')},
    protocol: 'tap',
    suite: 'trace',
    timeout: 120,
  )
endforeach
