/* trace/story/narration.h: a step in plain words. */
#pragma once

#include "trace/replay/state.h"

/* Plain text, never markup. */
struct tri_narration {
    char headline[1024]; /* what happened, in one sentence */
    char reason[1024];   /* why it matters; empty only after a note */
};

/* Takes time bounded by the size of a span or a buffer, whatever the heap. */
void tri_narrate(const struct tri_step *step, struct tri_narration *narration);
