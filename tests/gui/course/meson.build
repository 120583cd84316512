course_test_sources = files('tests.c')
