dump_writer = static_library(
  'dump-writer',
  'dump-writer.c',
  dependencies: [go_files_dep, jansson],
)

foreach name, dependency : {'explain': reenact_dep, 'heapdump': go_files_dep, 'reenact': reenact_dep}
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), link_with: dump_writer, dependencies: dependency),
    env: {'TRICOLOR_CORPUS': get_option('corpus')},
    protocol: 'tap',
    suite: 'samples',
    timeout: 120,
  )
endforeach

test(
  'programs',
  executable('test-programs', 'test-programs.c', dependencies: [sample_catalog_dep, glib]),
  env: {'SAMPLES': meson.project_build_root() / 'samples', 'SAMPLE_NAMES': ' '.join(sample_names)},
  depends: sample_programs,
  protocol: 'tap',
  suite: 'samples',
  timeout: 120,
)
