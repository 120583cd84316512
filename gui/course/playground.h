/* gui/course/playground.h: write a scenario, and run it, schedule it by hand or explore it. */
#pragma once

#include "gui/course/guide.h"

/* At first it holds the newest unsaved draft, or else a scenario to start from. */
void tri_open_playground(struct tri_course *course);

/* What it held before stays among the drafts, if it was unsaved. */
void tri_open_playground_on(struct tri_course *course, const char *text);
void tri_open_playground_on_shown(struct tri_course *course); /* that recording's scenario */

/* False, once, if the text could not be kept; the user has then been told. */
gboolean tri_playground_may_close(struct tri_playground *playground);
void tri_playground_free(struct tri_playground *playground);
