scene_fixtures_dep = declare_dependency(
  link_with: static_library(
    'scene-fixtures',
    files('easel.c', 'tapes.c'),
    dependencies: [scene_dep, tape_dep],
  ),
  dependencies: [scene_dep, tape_dep],
)

foreach name : ['export', 'legibility', 'views']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: scene_fixtures_dep),
    protocol: 'tap',
    suite: 'scene',
    timeout: 120,
  )
endforeach
