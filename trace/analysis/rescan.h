/* trace/analysis/rescan.h: an estimate for concurrent stack rescanning, which Go never built.
 *
 * Without a deletion barrier, a stack is dirty again once its G runs. The design would have
 * rescanned dirty stacks while the program ran. The estimate lets the rescans begin when the
 * recorded marking ends, gives each stack the time that a stack took in that cycle, and sees which
 * Gs the recording goes on to run meanwhile. */
#pragma once

#include "trace/replay/state.h"

enum { TRI_RESCANS = 3 };

/* Stacks of the program's Gs, summed over cycles. */
struct tri_rescan_estimate {
    uint64_t scanned;
    uint64_t dirty;                      /* when marking ended */
    uint64_t dirtied_again[TRI_RESCANS]; /* during each rescan */
};

/* Give it each event of a graph recording, with the state before it. Ending frees the model. */
struct tri_rescan_model *tri_rescan_begin(void);
void tri_rescan_see(struct tri_rescan_model *model, const struct tri_state *state,
                    const struct tri_event *event);
struct tri_rescan_estimate tri_rescan_end(struct tri_rescan_model *model);
