project(
  'tricolor',
  'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['warning_level=2', 'optimization=2', 'debug=true'],
)

cc = meson.get_compiler('c')
oldest = {'gcc': '16', 'clang': '22'}.get(cc.get_id(), '')
if oldest == '' or cc.version().version_compare('<' + oldest)
  error(
    'Tricolor needs GCC 16 or later, and this is @0@ @1@.'.format(cc.get_id(), cc.version()),
    'Name another compiler in CC; docs/installing.md tells where to get one.',
  )
endif

add_project_arguments(
  '-std=gnu23', # which the c_std option of Meson 1.0 does not know
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wmissing-prototypes',
    '-Wformat=2',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    # A frame larger than a guard page must not step over it.
    '-fstack-clash-protection',
  ),
  language: 'c',
)

# Headers are included by their path from here, so each #include shows the folder it leans on.
root_include = include_directories('.')

threads = dependency('threads')
libm = cc.find_library('m')
zlib = dependency('zlib')

# A project that embeds the collector gets the library alone, and so needs nothing but zlib.
build_tools = get_option('tools') and not meson.is_subproject()
if build_tools
  glib = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
  jansson = dependency('jansson')
endif

# Without it, everything is built but tricolor-gui and its tests.
build_window = get_option('window').allowed()

subdir('trace')
subdir('core')
subdir('packaging/library')
if not build_tools
  subdir_done()
endif

subdir('po')
subdir('trace/go')
subdir('trace/heap')
subdir('trace/analysis')
subdir('trace/check')
subdir('samples')
subdir('lessons')
subdir('gui')
subdir('cli')

# What `./dev run` builds.
product = [tricolor_cli, sample_programs]
if build_window
  product += tricolor_gui
endif
alias_target('product', product)

subdir('packaging')
if get_option('tests')
  subdir('tests')
endif
