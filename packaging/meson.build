app_id = 'org.tricolor.Tricolor'
data = get_option('datadir')

# Made from what `tricolor --help` says, which takes running it.
manual = []
if meson.can_run_host_binaries()
  manual = custom_target(
    input: 'tricolor.1.in',
    output: 'tricolor.1',
    command: [find_program('make-manual.sh'), tricolor_cli, '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
install_data('tricolor.bash', rename: 'tricolor', install_dir: data / 'bash-completion/completions')
install_subdir(
  meson.project_source_root() / 'docs',
  strip_directory: true,
  install_dir: data / 'doc/tricolor',
)

if not build_window
  subdir_done()
endif

# With the program's full path, since a desktop's PATH may lack the prefix.
product += import('i18n').merge_file(
  input: configure_file(
    input: app_id + '.desktop.in',
    output: 'untranslated.desktop',
    configuration: {'BINDIR': get_option('prefix') / get_option('bindir')},
  ),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: data / 'applications',
)
install_data(app_id + '.svg', install_dir: data / 'icons/hicolor/scalable/apps')
install_data(app_id + '.metainfo.xml', install_dir: data / 'metainfo')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: data / 'mime/packages')
meson.add_install_script('refresh-desktop.sh', get_option('prefix') / data)
