/* gui/course/course.h: lessons, puzzles and the playground, added to a window. */
#pragma once

#include "gui/window/window.h"

/* Gives the window the commands win.lessons and win.playground. */
void tri_course_attach(TriWindow *window);

/* Opens a lesson or a puzzle by its name or path; the first lesson if `name` is NULL. */
void tri_course_open(TriWindow *window, const char *name);
