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
lesson_texts = import('gnome').compile_resources(
  'texts',
  configure_file(
    input: 'texts.gresource.xml.in',
    output: 'texts.gresource.xml',
    configuration: {'FILES': '</file><file>'.join(lesson_files)},
  ),
  c_name: 'tri_texts',
)
