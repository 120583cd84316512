/* trace/analysis/request_oriented.h: an estimate for the request-oriented collector that Go tried.
 *
 * An object is private to the G that allocated it until another G could see it. A G's private
 * objects are freed when it exits, without any marking. The barrier is always on, and a store that
 * makes an object public must do the same for all that the object reaches. */
#pragma once

#include "trace/replay/state.h"

struct tri_request_oriented {
    uint64_t allocated_objects, allocated_bytes;
    uint64_t published_objects;   /* cost: the barrier visits each; the others stayed private */
    uint64_t publications;        /* stores and hand-overs that published something */
    uint64_t largest_publication; /* cost: the most objects that one of those had to visit */
    uint64_t exit_freed_objects, exit_freed_bytes; /* saved: private until their G exited */
};

/* Give it each event of a graph recording, with the state before it. Ending frees the model. */
struct tri_request_oriented_model *tri_request_oriented_begin(void);
void tri_request_oriented_see(struct tri_request_oriented_model *model,
                              const struct tri_state *state, const struct tri_event *event);
struct tri_request_oriented tri_request_oriented_end(struct tri_request_oriented_model *model);
