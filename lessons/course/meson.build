course_deps = [lessons_dep, trace_dep, analysis_dep, sample_catalog_dep, libm]

course_dep = declare_dependency(
  link_with: static_library(
    'tricolor-course',
    files(
      'catalog.c',
      'condition.c',
      'formula.c',
      'lesson.c',
      'markup.c',
      'measure.c',
      'pattern.c',
      'progress.c',
      'script.c',
      'take.c',
      'tour.c',
    ),
    lesson_texts,
    dependencies: [course_deps, dependency('libcmark', include_type: 'system')],
  ),
  dependencies: course_deps,
)
