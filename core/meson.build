core_dep = declare_dependency(
  link_with: static_library(
    'tricolor',
    files('pace/pacer.c'),
    include_directories: include_directories('include'),
    dependencies: [trace_write_dep, libm],
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: include_directories('include'),
  dependencies: [trace_write_dep, libm],
)
