/* trace/analysis/figures.h: what a recording adds up to. */
#pragma once

#include "trace/analysis/generational.h"
#include "trace/analysis/request_oriented.h"
#include "trace/analysis/rescan.h"
#include "trace/read/input.h"

/* A cycle, pause or assist counts once it has ended. */
struct tri_figures {
    const struct tri_state *last; /* the state at the end, with the settings */
    GError *problem;              /* what cut the recording short, or NULL */

    uint64_t cycles, forced_cycles, ragged_rounds, restarts;
    uint64_t pauses, pause_total_ns, pause_max_ns; /* the collector's, from the request to stop */
    uint64_t assists, assist_total_ns;
    uint64_t worker_ns[TRI_WORKER_IN_PAUSE]; /* by enum tri_worker_mode */
    uint64_t heap_peak_bytes, scavenged_bytes;
    uint64_t lost_objects, leaked_goroutines;

    /* From objects detail on. */
    uint64_t allocated_objects, freed_objects, span_scans, span_scan_objects;

    /* At graph detail. Set-up, which ends with a ready event, is left out of these. */
    uint64_t stores, stores_while_marking;
    struct tri_generational generational;
    struct tri_request_oriented request_oriented;
    struct tri_rescan_estimate rescan;
};

struct tri_figures *tri_figures_new(struct tri_input *input, GError **error);
void tri_figures_free(struct tri_figures *figures);

typedef struct tri_figures TriFigures;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriFigures, tri_figures_free)
