course_test_sources = files('support.c', 'test-lessons.c', 'test-playground.c', 'test-puzzles.c')
