/* gui/scene/formulas.h: the pacer's formulas, with the recorded numbers in them. */
#pragma once

#include "trace/replay/timeline.h"

enum { TRI_MOST_FORMULAS = 4 };

struct tri_formula {
    const char *name, *term, *rule;
    char *numbers; /* the caller frees it */
};

/* Returns how many there are. A Go program's file holds too few of the pacer's inputs, and gets
 * the figures of its current cycle instead. */
size_t tri_list_formulas(struct tri_recording *recording, const struct tri_state *state,
                         struct tri_formula formulas[TRI_MOST_FORMULAS]);
