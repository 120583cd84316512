cli_deps = [core_dep, language_dep, check_dep, predict_dep, course_dep, scene_dep, reenact_dep, shipped_recordings_dep, sample_catalog_dep, glib, jansson]

cli_shared = static_library(
  'tricolor-cli',
  files(
    'check.c',
    'command.c',
    'estimates.c',
    'explore.c',
    'lesson.c',
    'go_program.c',
    'heap.c',
    'output.c',
    'pacer_model.c',
    'period.c',
    'predict.c',
    'print.c',
    'program.c',
    'ranking.c',
    'relay.c',
    'render.c',
    'report.c',
    'run.c',
    'settings.c',
    'sheet.c',
    'slides.c',
    'stats.c',
    'subject.c',
    'table.c',
    'tables.c',
    'verify.c',
    'window.c',
  ),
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
