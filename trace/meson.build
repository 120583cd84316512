# The writing half, which the collector links: zlib only.
trace_write_lib = static_library(
  'tricolor-trace-write',
  files('format/event.c', 'write/encoder.c', 'write/recorder.c'),
  include_directories: root_include,
  dependencies: [zlib, threads],
  gnu_symbol_visibility: 'hidden',
)
trace_write_dep = declare_dependency(
  link_with: trace_write_lib,
  include_directories: root_include,
  dependencies: [zlib, threads],
)

if not build_tools
  subdir_done()
endif

# The reading half: input, replay and story.
trace_dep = declare_dependency(
  link_with: static_library(
    'tricolor-trace',
    files(
      'read/conversion.c',
      'read/decoder.c',
      'read/input.c',
      'read/reader.c',
      'read/spool.c',
      'replay/archive.c',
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
      'story/glossary.c',
      'story/history.c',
      'story/label.c',
      'story/narration.c',
      'story/origin.c',
      'story/search.c',
      'story/tell-cycle.c',
      'story/tell-goroutines.c',
      'story/tell-heap.c',
      'story/tell-marking.c',
      'story/tell-program.c',
      'story/tell-termination.c',
      'story/text.c',
    ),
    dependencies: [trace_write_dep, glib, libm],
  ),
  dependencies: [trace_write_dep, glib, libm],
)
