/* trace/analysis/analysis.h: what a recording, or a period of it, adds up to.
 *
 * One pass fills it in, and it is read-only from then on. measures.h lists it as rows, and
 * findings.h judges it. */
#pragma once

#include "trace/analysis/cycles.h"
#include "trace/analysis/delays.h"
#include "trace/analysis/generational.h"
#include "trace/analysis/request_oriented.h"
#include "trace/analysis/rescan.h"

struct tri_analysis {
    const struct tri_state *last; /* the state at the end, with the settings */
    GError *problem;              /* what cut the recording short, or nullptr */
    struct tri_period period;     /* the part of the period asked for that the file covers */

    GArray *cycles; /* of struct tri_cycle: those that ended in the period */
    uint64_t forced_cycles, limited_cycles, unreadable_cycles, ragged_rounds, restarts;
    uint64_t processes; /* more than 1 in the log of a program that was restarted */
    bool interleaved;   /* the log mixes the lines of several processes */

    struct tri_delays delays;
    uint64_t cpu_ns[TRI_CPU_USES];
    GArray *mmu; /* of struct tri_mmu_point, the shortest window first */

    /* Go's files state neither setting. There GOGC is inferred, and the limit is TRI_NO_BOUND. */
    int64_t gogc; /* negative: off */
    bool knows_gogc;
    uint64_t memory_limit;

    uint64_t heap_peak_bytes, scavenged_bytes;
    uint64_t lost_objects, leaked_goroutines;
    struct tri_moment first_loss;

    /* From objects detail on. */
    uint64_t allocated_objects, freed_objects, span_scans, span_scan_objects;

    /* At graph detail, for a whole recording. Set-up, which ends with a ready event, is left out.
     */
    bool has_estimates;
    uint64_t stores, stores_while_marking;
    struct tri_generational generational;
    struct tri_request_oriented request_oriented;
    struct tri_rescan_estimate rescan;
};

/* Reads the input up to the end of `period`, which may be TRI_ALL_TIME. On a pipe it waits for
 * that, so give a live recording the time indexed so far. Any thread may call it. */
struct tri_analysis *tri_analyse(struct tri_input *input, struct tri_period period,
                                 GCancellable *cancel, GError **error);
void tri_analysis_free(struct tri_analysis *analysis);

static inline const struct tri_cycle *tri_analysis_cycle(const struct tri_analysis *analysis,
                                                         size_t index)
{
    return &g_array_index(analysis->cycles, struct tri_cycle, index);
}

static inline uint64_t tri_analysis_duration(const struct tri_analysis *analysis)
{
    return analysis->period.to - analysis->period.from;
}

/* A recording that was cut before its first step has not even told its settings. */
static inline bool tri_analysis_is_blank(const struct tri_analysis *analysis)
{
    return analysis->problem && analysis->last->step == 0;
}

/* CPU time as a share of all that the Ps had in the period. */
static inline double tri_cpu_share(const struct tri_analysis *analysis, uint64_t cpu_ns)
{
    return tri_share((double)cpu_ns,
                     (double)tri_analysis_duration(analysis) * analysis->last->procs);
}

typedef struct tri_analysis TriAnalysis;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriAnalysis, tri_analysis_free)
