/* gui/scene/listing.h: the lines of a scenario that are its program.
 *
 * Its title, schedule and expectations are left out: they would give away what is to happen. So
 * are its knock-outs, which the run may have overridden. */
#pragma once

#include "trace/replay/state.h"

/* The numbers of those lines, as uint32_t, with no blank one first, last or after another. */
GArray *tri_list_program(const struct tri_state *state);

/* How many bytes of a line come before its comment. */
size_t tri_code_length(const char *line);
