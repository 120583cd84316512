/* core/pace/limiter.h: a leaky bucket that caps the collector at about half of the CPU.
 *
 * Under a memory limit that the live heap nearly fills, cycles run back to back and assists would
 * starve the program. Numbers in, numbers out. Go's counterpart: runtime/mgclimit.go. */
#pragma once

#include "core/platform/basics.h"

struct limiter {
    int64_t fill, capacity;
    int64_t updated_at;
    int procs;
};

/* CPU time since the last update, summed over all Ps. */
struct limiter_window {
    int64_t now;
    int64_t assisting;
    int64_t idle; /* idle marking included */
    bool marking;
    bool paused;
};

static inline struct limiter limiter_new(int procs)
{
    return (struct limiter){.capacity = procs * SECOND, .procs = procs};
}

/* Returns whether the limiter is on. */
static inline bool limiter_update(struct limiter *limiter, struct limiter_window window)
{
    int64_t total = MAX(window.now - limiter->updated_at, 0) * limiter->procs;
    int64_t collector = window.paused ? total : window.assisting + (window.marking ? total / 4 : 0);
    int64_t program = window.paused ? 0 : total - window.idle - collector;
    /* Assists are heard of a time slice late. Go forgets what overflows meanwhile; keeping a little
     * of it makes the program's turn as long as the collector's was. */
    int64_t brim = limiter->capacity + limiter->capacity / 16;
    int64_t fill = MIN(limiter->fill + collector - program, brim);
    limiter->fill = MAX(fill, 0);
    limiter->updated_at = MAX(window.now, limiter->updated_at);
    return limiter->fill >= limiter->capacity;
}
