scene_deps = [
  trace_dep,
  dependency('pangocairo', include_type: 'system'),
  dependency('cairo-pdf', include_type: 'system'),
  dependency('cairo-svg', include_type: 'system'),
  dependency('cgif', include_type: 'system'),
]

scene_dep = declare_dependency(
  link_with: static_library(
    'tricolor-scene',
    files(
      'theme.c',
    ),
    dependencies: scene_deps,
  ),
  dependencies: scene_deps,
)
