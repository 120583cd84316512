/* core/pace/pacer.h: when a cycle starts, and how hard allocators must help to end it in time.
 *
 * Numbers in, numbers out: no heap, clock or lock, so that analyses can run it on recorded
 * figures. Sizes and scan work are in bytes. Go's counterpart: runtime/mgcpacer.go. */
#pragma once

#include <tricolor.h>

constexpr uint64_t TRI_PACER_NONE = UINT64_MAX; /* no goal, no trigger, not triggered */

/* Of all CPU, for dedicated and fractional workers. */
constexpr double TRI_BACKGROUND_SHARE = 0.25;

struct tri_pacer {
    enum tri_pacer_kind kind;
    int64_t gogc;         /* or TRI_OFF */
    int64_t memory_limit; /* or TRI_OFF */

    /* What the last cycle found. */
    uint64_t heap_marked, heap_scan, stack_scan, globals_scan;
    double cons_mark; /* bytes allocated for each byte scanned, at equal CPU */
    double cons_mark_samples[4];
    double trigger_ratio; /* the ratio pacer's one parameter */

    /* Fixed by tri_pacer_commit(). */
    uint64_t percent_goal, sweep_min, runway;

    uint64_t triggered; /* heapLive at the first pause, while marking */
};

struct tri_pacer_memory {
    uint64_t mapped;  /* all that the runtime holds and has not released */
    uint64_t free;    /* unreleased free pages */
    uint64_t objects; /* allocated objects, dead or alive */
};

struct tri_pacer_targets {
    uint64_t goal, trigger;
};

struct tri_pacer_workers {
    int dedicated;
    double fractional_goal; /* each P's share of time */
};

struct tri_pacer_progress {
    uint64_t goal, heap_live;
    uint64_t work;      /* done so far in this cycle */
    uint64_t most_work; /* if everything scannable were live */
};

struct tri_pacer_cycle {
    uint64_t goal, heap_live, work;
    double assist_share, idle_share; /* of all CPU time while marking */
    bool forced;
};

void tri_pacer_init(struct tri_pacer *pacer, enum tri_pacer_kind kind, int64_t gogc,
                    int64_t memory_limit);

/* Call after changing any input above. */
void tri_pacer_commit(struct tri_pacer *pacer, uint64_t heap_live, bool sweep_done);

uint64_t tri_pacer_limit_goal(const struct tri_pacer *pacer, struct tri_pacer_memory memory);
struct tri_pacer_targets tri_pacer_targets(const struct tri_pacer *pacer, uint64_t limit_goal);
struct tri_pacer_workers tri_pacer_workers(int procs);
uint64_t tri_pacer_expected_work(const struct tri_pacer *pacer);

/* Go's revise: the scan work that each allocated byte must pay for. */
double tri_pacer_assist_ratio(const struct tri_pacer *pacer, struct tri_pacer_progress progress);

/* Learns from a cycle whose marking just ended. Returns false if it gave no sample. */
bool tri_pacer_end_cycle(struct tri_pacer *pacer, struct tri_pacer_cycle cycle);

/* Converts without overflow: NaN and negative numbers give 0. */
uint64_t tri_pacer_saturate(double value);
