/* gui/course/trial.h: one run or one exploration of the playground's text, and its verdict. */
#pragma once

#include <stdatomic.h>

#include "gui/course/play.h"

struct tri_trial {
    struct tri_play *play;
    gboolean explores;
    _Atomic uint64_t states; /* so far; all that another thread may read meanwhile */

    /* Afterwards. */
    struct tri_recording *recording; /* nullptr if there is nothing to show */
    char *schedule; /* a scenario that repeats what the explorer found, or nullptr */
    char *verdict;
    GString *details;
    const char *tone; /* a CSS class */
};

struct tri_trial *tri_trial_new(struct tri_play *play, gboolean explores);
void tri_trial_make(struct tri_trial *trial, GCancellable *cancel); /* blocks */
void tri_trial_free(struct tri_trial *trial);
