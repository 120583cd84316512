scenario_names = [
  'allocate-black',
  'barrier-first',
  'deletion-barrier',
  'flushed-work',
  'global-check',
  'insertion-barrier',
  'ragged-flush',
  'recheck',
  'span-release-order',
  'tiny-mark',
  'weak-gate',
  'weak-shade',
  'when-is-marking-done',
]

# The scenarios are compiled in, so they are found wherever the programs are. The installed
# copies are for people to start from.
scenario_files = []
scenario_entries = ''
foreach name : scenario_names
  scenario_files += files('scenarios' / name + '.scenario')
  scenario_entries += '<file>scenarios/@0@.scenario</file>'.format(name)
endforeach
install_data(scenario_files, install_dir: get_option('datadir') / 'tricolor' / 'scenarios')

shipped = import('gnome').compile_resources(
  'shipped',
  configure_file(
    input: 'shipped.gresource.xml.in',
    output: 'shipped.gresource.xml',
    configuration: {'FILES': scenario_entries},
  ),
  c_name: 'tri_shipped',
)

lessons_dep = declare_dependency(
  link_with: static_library(
    'tricolor-lessons',
    files(
      'explore/search.c',
      'explore/shorten.c',
      'language/code.c',
      'language/cues.c',
      'language/file.c',
      'language/finish.c',
      'language/names.c',
      'language/settings.c',
      'language/tokens.c',
      'run/conditions.c',
      'run/interpreter.c',
      'run/machine.c',
      'run/objects.c',
      'run/outcome.c',
      'run/policy.c',
      'run/run.c',
      'run/session.c',
      'scenario.c',
    ),
    shipped,
    dependencies: [core_dep, glib],
  ),
  dependencies: [core_dep, glib],
)

subdir('course')
