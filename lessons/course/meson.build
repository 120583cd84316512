course_dep = declare_dependency(dependencies: lessons_dep)
