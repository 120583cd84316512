/* gui/course/lesson.h: a lesson in the window, a page at a time. */
#pragma once

#include "gui/course/guide.h"
#include "lessons/course/course.h"

/* Makes its runs in the background, and goes on from where the student left it. */
void tri_open_lesson(struct tri_course *course, struct tri_lesson *lesson);
