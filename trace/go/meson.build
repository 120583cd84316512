# Readers of the files that Go programs write.
go_files_dep = declare_dependency(
  link_with: static_library(
    'tricolor-go-files',
    files('heapdump.c', 'heapgraph.c', 'input.c'),
    include_directories: root_include,
    dependencies: glib,
  ),
  include_directories: root_include,
  dependencies: glib,
)
