/* trace/story/text.h: events as terse lines, straight from the event table. Not translated. */
#pragma once

#include <stdio.h>

#include "trace/replay/player.h"

/* Appends, for example, "shade object=C". Names come from `state`. */
void tri_event_text(GString *text, const struct tri_state *state, const struct tri_event *event);

/* Writes steps `first` to `last`, a line each: number, time, P, the event, and after "; " each
 * quiet event that follows it. Step 0 is the settings. False if writing failed. */
bool tri_print_steps(struct tri_player *player, uint64_t first, uint64_t last, FILE *out);
