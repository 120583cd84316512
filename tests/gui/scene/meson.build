scene_fixtures_dep = declare_dependency(
  link_with: static_library(
    'scene-fixtures',
    files('easel.c', 'tapes.c'),
    dependencies: [scene_dep, real_dep],
  ),
  dependencies: [scene_dep, real_dep],
)

foreach name : ['export', 'legibility', 'views']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: scene_fixtures_dep),
    depends: sample_programs,
    protocol: 'tap',
    suite: 'scene',
    timeout: 300,
  )
endforeach
