# A new lesson is named in contents.txt, after its group, and its scenarios here.
lesson_scenarios = [
  'barrier-buffer',
  'colors',
  'cycle',
  'finalizers',
  'floating',
  'handoff',
  'hide',
  'leaks',
  'newborn',
  'plant',
  'requests',
  'root-jobs',
  'roots',
  'spans',
  'steal',
  'two-spans',
  'weak',
  'workbufs',
]

lesson_names = []
foreach line : import('fs').read('contents.txt').strip().split('\n')
  words = line.split(' ')
  foreach i : range(1, words.length())
    lesson_names += words[i]
  endforeach
endforeach

lesson_files = []
foreach name : lesson_names
  lesson_files += name + '.md'
endforeach
foreach name : lesson_scenarios
  lesson_files += name + '.scenario'
endforeach

# They are compiled in. The installed copies are for teachers to start from.
install_data(lesson_files, install_dir: get_option('datadir') / 'tricolor' / 'lessons')

translated_files = []
translated_lessons = []
foreach language, catalog : lesson_catalogs
  outputs = []
  foreach name : lesson_names
    outputs += '@0@.@1@.md'.format(name, language)
  endforeach
  translated_files += outputs
  translated_lessons += custom_target(
    'lessons-' + language,
    input: [catalog, lesson_files],
    output: outputs,
    command: [catalogs_script, 'lessons', language, '@OUTDIR@'],
  )
endforeach

lesson_texts = import('gnome').compile_resources(
  'texts',
  configure_file(
    input: 'texts.gresource.xml.in',
    output: 'texts.gresource.xml',
    configuration: {'FILES': '</file><file>'.join(lesson_files + translated_files)},
  ),
  dependencies: translated_lessons,
  c_name: 'tri_texts',
)
