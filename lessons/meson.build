shipped_names = {
  'scenarios': [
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
  ],
  'puzzles': [
    '01-born-white',
    '02-the-steal',
    '03-behind-the-marker',
    '04-back-from-the-dead',
    '05-a-poor-neighbour',
    '06-the-handover',
    '07-a-late-barrier',
    '08-the-unflushed-buffer',
    '09-nobody-counted',
    '10-a-round-too-soon',
    '11-the-open-gate',
    '12-two-hands-one-span',
    '13-the-last-word',
  ],
}

# These are compiled in, so they are found wherever the programs are. The installed copies are for
# people to start from.
scenario_entries = ''
foreach folder, names : shipped_names
  foreach name : names
    path = folder / name + '.scenario'
    scenario_entries += '<file>@0@</file>'.format(path)
    install_data(path, install_dir: get_option('datadir') / 'tricolor' / folder)
  endforeach
endforeach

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
      'puzzle.c',
      'run/conditions.c',
      'run/describe.c',
      'run/interpreter.c',
      'run/machine.c',
      'run/objects.c',
      'run/outcome.c',
      'run/policy.c',
      'run/run.c',
      'run/session.c',
      'run/write.c',
      'scenario.c',
    ),
    shipped,
    dependencies: [core_dep, trace_dep, glib],
  ),
  dependencies: [core_dep, trace_dep, glib],
)

subdir('texts')
subdir('course')
subdir('predict')
