analysis_dep = declare_dependency(
  link_with: static_library(
    'tricolor-analysis',
    files(
      'analysis.c',
      'cpu.c',
      'cycles.c',
      'delays.c',
      'findings.c',
      'generational.c',
      'gogc.c',
      'measures.c',
      'quantity.c',
      'request_oriented.c',
      'rescan.c',
      'tally.c',
    ),
    dependencies: trace_dep,
  ),
  dependencies: trace_dep,
)
