/* trace/story/history.h: an object's story up to a step, for the inspector. */
#pragma once

#include "trace/replay/cursor.h"

struct tri_history_line {
    char *text;      /* plain text */
    uint64_t step;   /* to jump to; 0 if there is none */
    uint64_t object; /* another object that the line is about, or 0 */
};

/* Each array holds struct tri_history_line. */
struct tri_history {
    enum tri_color color;
    GArray *why_color; /* "why this colour?" */
    GArray *why_alive; /* "why did it survive?", or why it will not or did not */
    GArray *path;      /* from a root, a pointer a line; the middle of a long one is left out */
    GArray *events;    /* oldest first, back to its allocation */
    bool complete;     /* false if earlier events are left out */
    bool floating;     /* marked though unreachable */
};

/* Replays backwards from `step` with a cursor of its own, so on a long recording call it from a
 * thread. nullptr if cancelled. */
struct tri_history *tri_history_new(struct tri_recording *recording, uint64_t step, uint64_t object,
                                    GCancellable *cancel);
void tri_history_free(struct tri_history *history);

typedef struct tri_history TriHistory;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriHistory, tri_history_free)
