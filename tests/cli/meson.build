shell_dep = declare_dependency(
  link_with: static_library('test-shell', 'shell.c', include_directories: root_include, dependencies: [glib, jansson]),
  include_directories: root_include,
  dependencies: [glib, jansson],
)

shell_environment = environment({
  'SAMPLES': meson.project_build_root() / 'samples',
  'SOURCE': meson.project_source_root(),
  'TRICOLOR_CORPUS': get_option('corpus'),
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
})
shell_environment.prepend('PATH', meson.project_build_root() / 'cli')

foreach name : ['corpus', 'manual', 'read', 'run', 'samples', 'workloads']
  test(
    'cli-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [shell_dep, core_dep, sample_catalog_dep]),
    env: shell_environment,
    depends: [tricolor_cli, sample_programs],
    protocol: 'tap',
    suite: 'cli',
    timeout: 300,
  )
endforeach
