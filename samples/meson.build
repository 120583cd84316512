installed_samples = get_option('libexecdir') / 'tricolor'

# Programs find the samples from where they lie themselves, so an installation can be moved.
samples_from_programs = get_option('prefix') / installed_samples
if not get_option('bindir').startswith('/')
  samples_from_programs = installed_samples
  foreach level : get_option('bindir').split('/')
    samples_from_programs = '..' / samples_from_programs
  endforeach
endif

# The list of samples, which does not link the collector.
sample_catalog = static_library(
  'tricolor-sample-catalog',
  'catalog.c',
  c_args: '-DTRI_INSTALLED_SAMPLES="@0@"'.format(samples_from_programs),
  include_directories: root_include,
  dependencies: glib,
)
sample_catalog_dep = declare_dependency(link_with: sample_catalog, include_directories: root_include)

measure_dep = declare_dependency(
  link_with: static_library('tricolor-measure', 'measure.c', include_directories: root_include),
  include_directories: root_include,
)

reenact_deps = [core_dep, heap_dep]
reenact_dep = declare_dependency(
  link_with: static_library('tricolor-reenact', 'explain.c', 'reenact.c', dependencies: reenact_deps),
  dependencies: reenact_deps,
)

workload_library = static_library(
  'tricolor-workload',
  'workload.c',
  dependencies: [core_dep, measure_dep],
)

# A new sample goes here and in catalog.c.
sample_names = [
  'burst',
  'cache',
  'crowd',
  'hello',
  'json',
  'mark-graph',
  'mark-list',
  'mark-table',
  'mark-tree',
  'parked',
  'pauses',
  'pipeline',
  'pool',
  'steady',
  'trees',
  'weak-cache',
]
sample_programs = []
foreach name : sample_names
  sample_programs += executable(
    name,
    name + '.c',
    link_with: workload_library,
    dependencies: [core_dep, measure_dep, name == 'json' ? jansson : []],
    install: true,
    install_dir: installed_samples,
  )
endforeach
alias_target('samples', sample_programs)

subdir('recordings')
