/* tests/gui/course/support.h: what the tests of lessons, puzzles and the playground share. */
#pragma once

#include "tests/gui/driver.h"

/* Opens a window as `tricolor lesson NAME` does, or as `tricolor` does if `name` is nullptr. */
void open_course(const char *name);

char *state_path(const char *name);
char *read_file(const char *path);
gboolean says(const char *text); /* the topmost dialog, or else the window */

void add_lesson_tests(void);
void add_puzzle_tests(void);
void add_playground_tests(void);
