scene_fixtures_dep = declare_dependency(
  link_with: static_library(
    'scene-fixtures',
    files('easel.c', 'tapes.c'),
    dependencies: [scene_dep, real_dep],
  ),
  dependencies: [scene_dep, real_dep],
)

scene_tests = {}
foreach name : ['export', 'legibility', 'views']
  program = executable('test-' + name, 'test-@0@.c'.format(name), dependencies: scene_fixtures_dep)
  scene_tests += {name: program}
  test(name, program, depends: sample_programs, protocol: 'tap', suite: 'scene', timeout: 300)
endforeach

foreach language : languages
  test(
    'legibility-' + language,
    scene_tests['legibility'],
    args: meson.project_build_root() / 'po',
    env: {'LANGUAGE': language},
    depends: [sample_programs, catalogs],
    protocol: 'tap',
    suite: 'scene',
    timeout: 300,
  )
endforeach
