analysis_dep = declare_dependency(
  link_with: static_library(
    'tricolor-analysis',
    files('figures.c', 'generational.c', 'request_oriented.c', 'rescan.c', 'tally.c'),
    dependencies: trace_dep,
  ),
  dependencies: trace_dep,
)
