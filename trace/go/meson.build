# Readers of the files that Go programs write.
go_files_dep = declare_dependency(
  link_with: static_library(
    'tricolor-go-files',
    files(
      'bytes.c',
      'exectrace/blame.c',
      'exectrace/file.c',
      'exectrace/order.c',
      'exectrace/translate.c',
      'gctrace/cycles.c',
      'gctrace/line.c',
      'gctrace/log.c',
      'heapdump.c',
      'heapgraph.c',
      'import.c',
      'output.c',
    ),
    dependencies: trace_dep,
  ),
  dependencies: trace_dep,
)
