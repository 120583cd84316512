shipped_recordings_dep = declare_dependency(
  link_with: static_library(
    'tricolor-shipped-recordings',
    'recordings.c',
    import('gnome').compile_resources('files', 'files.gresource.xml', c_name: 'tri_recordings'),
    dependencies: trace_dep,
  ),
  dependencies: trace_dep,
)
