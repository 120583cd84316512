/* gui/course/browser.h: every lesson and puzzle, in groups, with pictures and progress. */
#pragma once

#include "gui/course/guide.h"

void tri_show_browser(struct tri_course *course);
