# Readers of the files that Go programs write.
go_files_dep = declare_dependency(
  link_with: static_library(
    'tricolor-go-files',
    files('bytes.c', 'heapdump.c', 'heapgraph.c'),
    dependencies: trace_dep,
  ),
  dependencies: trace_dep,
)
