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
  link_with: static_library(
    'tricolor-trace',
    files(
      'read/decoder.c',
      'read/input.c',
      'read/reader.c',
      'read/spool.c',
      'replay/block.c',
      'replay/cursor.c',
      'replay/cycle.c',
      'replay/goroutines.c',
      'replay/graph.c',
      'replay/heap.c',
      'replay/list.c',
      'replay/player.c',
      'replay/queues.c',
      'replay/reach.c',
      'replay/recording.c',
      'replay/settings.c',
      'replay/state.c',
      'replay/summary.c',
      'replay/table.c',
      'replay/timeline.c',
      'story/label.c',
      'story/text.c',
    ),
    dependencies: [trace_write_dep, glib, libm],
  ),
  dependencies: [trace_write_dep, glib, libm],
)
