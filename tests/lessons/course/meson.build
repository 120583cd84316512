course_environment = shell_environment
course_environment.set('SOURCE', meson.project_source_root())

# The first calls the library; the second types commands, since samples are found from `tricolor`.
foreach name : ['engine', 'command']
  test(
    'course-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [course_dep, shell_dep]),
    env: course_environment,
    depends: [tricolor_cli, sample_programs],
    protocol: 'tap',
    suite: 'course',
    timeout: 300,
  )
endforeach
