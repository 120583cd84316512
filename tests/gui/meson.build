subdir('scene')

if not build_window
  subdir_done()
endif

subdir('course')

ticker = executable('ticker', 'ticker.c', dependencies: core_dep)

test(
  'window',
  executable(
    'test-window',
    files('driver.c', 'test-analysis.c', 'test-files.c', 'test-hall.c', 'test-live.c', 'test-story.c'),
    course_test_sources,
    dependencies: gui_dep,
  ),
  depends: [tricolor_cli, ticker, sample_programs],
  env: {
    'TRICOLOR': tricolor_cli.full_path(),
    'CATALOGS': meson.project_build_root() / 'po',
    'TICKER': ticker.full_path(),
    'TRICOLOR_CORPUS': get_option('corpus'),
    'DBUS_SESSION_BUS_ADDRESS': 'disabled:',
    'GDK_BACKEND': 'x11',
    'GSETTINGS_BACKEND': 'memory',
    'GTK_A11Y': 'test',
    'LC_ALL': 'C.UTF-8',
  },
  protocol: 'tap',
  suite: 'gui',
  timeout: 600,
)
