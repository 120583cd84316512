/* gui/course/puzzle.h: the student as the scheduler, of a puzzle or of the playground's text. */
#pragma once

#include "gui/course/guide.h"
#include "gui/course/play.h"

void tri_open_puzzle(struct tri_course *course, const char *name); /* or its path */

/* For the playground, to which it leads back. */
gboolean tri_schedule_by_hand(struct tri_course *course, struct tri_play *play, GError **error);

/* What a puzzle's progress is kept under. */
char *tri_puzzle_key(const char *name);
