subdir('scene')

if not build_window
  subdir_done()
endif

gui_resources = import('gnome').compile_resources(
  'resources',
  'resources.xml',
  c_name: 'tri_gui',
  extra_args: '--manual-register',
)

subdir('course')

gui_deps = course_gui_deps + [
  scene_dep,
  language_dep,
  go_files_dep,
  lessons_dep,
  predict_dep,
  reenact_dep,
  sample_catalog_dep,
  shipped_recordings_dep,
  libm,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]

# Everything but main(), so that the tests drive the same code.
gui_dep = declare_dependency(
  link_with: static_library(
    'tricolor-gui',
    files(
      'analysis/assists.c',
      'analysis/cycles.c',
      'analysis/heap.c',
      'analysis/measures.c',
      'analysis/prediction.c',
      'analysis/report.c',
      'analysis/table.c',
      'analysis/verdict.c',
      'app.c',
      'dialogs/dialogs.c',
      'dialogs/export-dialog.c',
      'dialogs/run-dialog.c',
      'model/align.c',
      'model/deck.c',
      'model/document.c',
      'model/errand.c',
      'model/job.c',
      'model/marks.c',
      'model/moving.c',
      'model/page.c',
      'model/preferences.c',
      'model/process.c',
      'model/study.c',
      'panel/event-list.c',
      'panel/inspector.c',
      'panel/stops.c',
      'widgets/banner.c',
      'widgets/parts.c',
      'widgets/stage.c',
      'widgets/start-page.c',
      'widgets/transport.c',
      'widgets/view.c',
      'widgets/words.c',
      'window/analysis-commands.c',
      'window/collector-commands.c',
      'window/file-commands.c',
      'window/keys.c',
      'window/look-commands.c',
      'window/move-commands.c',
      'window/window.c',
    ),
    course_gui_sources,
    gui_resources,
    dependencies: gui_deps,
  ),
  dependencies: gui_deps,
)

tricolor_gui = executable('tricolor-gui', 'main.c', dependencies: gui_dep, install: true)
