# The writing half, which the collector links: zlib only.
trace_write_dep = declare_dependency(
  link_with: static_library(
    'tricolor-trace-write',
    files('format/event.c', 'write/encoder.c'),
    include_directories: root_include,
    dependencies: [zlib, threads],
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: root_include,
  dependencies: [zlib, threads],
)

# The reading half: input, replay and story.
trace_dep = declare_dependency(
  dependencies: [trace_write_dep, glib, libm],
)
