boehm = dependency('bdw-gc', required: get_option('boehm'), include_type: 'system')
if not boehm.found()
  subdir_done()
endif

boehm_twins = executable(
  'boehm-twins',
  files('boehm/churn.c', 'boehm/main.c', 'boehm/parked.c', 'boehm/shapes.c'),
  dependencies: [boehm, measure_dep, threads],
  build_by_default: false,
)

bench_plan = static_library(
  'tricolor-bench-plan',
  files('plan.c', 'report.c'),
  include_directories: root_include,
  dependencies: [glib, libm],
  build_by_default: false,
)

bench_runner = executable(
  'tricolor-bench',
  files('launch.c', 'main.c'),
  c_args: [
    '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
    '-DSOURCE_FOLDER="@0@"'.format(meson.current_source_dir()),
  ],
  include_directories: root_include,
  link_with: bench_plan,
  dependencies: [glib, libm],
  build_by_default: false,
)

# Every program that a run in plan.c starts.
bench_programs = [
  bench_runner,
  boehm_twins,
  executable('import', 'import.c', dependencies: go_files_dep, build_by_default: false),
  executable('scenes', 'scenes.c', dependencies: scene_dep, build_by_default: false),
  executable('replay', 'replay.c', dependencies: trace_dep, build_by_default: false),
  executable(
    'calls',
    'calls.c',
    link_with: workload_library,
    dependencies: [core_dep, measure_dep],
    build_by_default: false,
  ),
  executable(
    'shapes',
    'shapes.c',
    link_with: workload_library,
    dependencies: [core_dep, measure_dep],
    build_by_default: false,
  ),
  sample_programs,
  tricolor_cli,
]
alias_target('bench', bench_programs)

test(
  'bench-report',
  executable(
    'test-report',
    'test-report.c',
    include_directories: root_include,
    link_with: bench_plan,
    dependencies: [glib, libm],
  ),
  protocol: 'tap',
  suite: 'bench',
)

# Fails if a run does, or if a twin does other work than its sample. Go is left out.
test(
  'bench-smoke',
  bench_runner,
  args: ['--smoke', '--rounds', '1'],
  env: {'TRICOLOR_GO': 'false'},
  depends: bench_programs,
  timeout: 300,
  suite: 'bench',
)
