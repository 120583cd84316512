heap_dep = declare_dependency(
  link_with: static_library(
    'tricolor-heap',
    files('chains.c', 'dominators.c', 'explanation.c', 'graph.c', 'occupancy.c', 'retainers.c'),
    dependencies: go_files_dep,
  ),
  dependencies: go_files_dep,
)
