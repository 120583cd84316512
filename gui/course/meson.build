course_gui_sources = files('course.c')
course_gui_deps = [course_dep]
