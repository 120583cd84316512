languages = import('fs').read('LINGUAS').split()
catalogs = import('i18n').gettext('tricolor', languages: languages)[0]
catalogs_script = find_program('catalogs.sh')

# An installation can be moved as a whole, so the programs know only the way from one to the other.
localedir_from_bindir = run_command(
  'realpath',
  '--canonicalize-missing',
  '--no-symlinks',
  '--relative-to=' + get_option('prefix') / get_option('bindir'),
  get_option('prefix') / get_option('localedir'),
  check: true,
).stdout().strip()

language_dep = declare_dependency(
  link_with: static_library(
    'tricolor-language',
    'language.c',
    c_args: '-DLOCALEDIR_FROM_BINDIR="@0@"'.format(localedir_from_bindir),
    include_directories: root_include,
    dependencies: glib,
  ),
  sources: catalogs,
)

find_program('po4a')
lesson_catalogs = {}
foreach language : languages
  lesson_catalogs += {language: files('lessons' / language + '.po')}
endforeach
