/* gui/course/course.h: lessons, puzzles and the playground, added to a window. */
#pragma once

#include "gui/window/window.h"

/* Gives the window the commands win.lessons, win.lesson and win.playground. */
void tri_course_attach(TriWindow *window);

/* Opens a lesson or a puzzle by its name or path. If `name` is nullptr, it is the lesson that the
 * student has come to, which is at first the first. */
void tri_course_open(TriWindow *window, const char *name);

/* Opens the lesson, the puzzle or the playground that another window had, if it had one. */
gboolean tri_course_take_from(TriWindow *window, TriWindow *closed);
