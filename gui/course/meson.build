course_gui_sources = []
course_gui_deps = [course_dep]
