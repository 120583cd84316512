installed_samples = get_option('libexecdir') / 'tricolor'

# The list of samples, which does not link the collector.
sample_catalog = static_library(
  'tricolor-sample-catalog',
  'catalog.c',
  c_args: '-DTRI_INSTALLED_SAMPLES="@0@"'.format(installed_samples),
  include_directories: root_include,
  dependencies: glib,
)
sample_catalog_dep = declare_dependency(link_with: sample_catalog, include_directories: root_include)

reenact_dep = declare_dependency(
  link_with: static_library('tricolor-reenact', 'reenact.c', dependencies: [core_dep, go_files_dep]),
  dependencies: [core_dep, go_files_dep],
)

sample_programs = []
alias_target('samples', sample_catalog)
