cli_deps = [core_dep, glib, jansson]

cli_shared = static_library(
  'tricolor-cli',
  files('command.c', 'output.c', 'programs.c', 'settings.c'),
  dependencies: cli_deps,
)

tricolor_cli = executable(
  'tricolor',
  files(
    'main.c',
    'view.c',
  ),
  c_args: '-DTRICOLOR_VERSION="@0@"'.format(meson.project_version()),
  link_with: cli_shared,
  dependencies: cli_deps,
  install: true,
)
