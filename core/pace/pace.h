/* core/pace/pace.h: the pacer, the limiter and the scavenger, connected to a running heap. */
#pragma once

#include "core/pace/limiter.h"
#include "core/pace/pacer.h"
#include "core/sched/sched.h"

/* Steers the scavenger's ratio of work to sleep. */
struct pi_controller {
    double ratio, integral;
    int64_t rest; /* ns left at the starting ratio after an overflow */
};

struct scavenger {
    uint64_t retained_goal, mapped_goal; /* or TRI_PACER_NONE */
    uint64_t last_in_use;
    struct pi_controller controller;
    struct tri_g *g;
    struct g_queue idle;
};

struct pace {
    struct tri_pacer pacer; /* changed only with the world stopped */
    uint64_t last_goal;
    int64_t last_cycle_end; /* or 0 */
    struct scavenger scavenger;
    struct tri_stats totals;

    /* Under the scheduler's lock; `limited` is also read without it. */
    CACHE_ALIGNED struct limiter limiter;
    struct limiter_window pending;
    bool limited;
};

/* What a finished cycle prints. */
struct cycle_report {
    uint64_t live_at_start, live_at_end, goal;
};

/* control.c */
uint64_t mapped_bytes(const struct tri_heap *heap);
struct tri_pacer_targets current_targets(const struct tri_heap *heap);
double current_assist_ratio(const struct tri_heap *heap);
void pace_start_cycle(struct tri_p *p);
struct cycle_report pace_end_cycle(struct tri_p *p);
void pace_commit(struct tri_p *p);
void record_commit(struct tri_p *p);
void record_heap_live(struct tri_p *p);
void update_limiter_locked(struct tri_p *p, bool paused);
void report_cpu(struct tri_p *p, int64_t assisting, int64_t idle);

/* scavenger.c */
void scavenger_commit(struct tri_heap *heap, uint64_t goal);
void scavenger_wake(struct tri_p *p);
void scavenge_for_allocation(struct tri_p *p, size_t growth_pages);
int64_t scavenger_sleep_time(const struct pi_controller *controller, int64_t worked);
void scavenger_steer(struct pi_controller *controller, int64_t worked, int64_t slept, int procs);

/* gctrace.c */
void format_milliseconds(char text[static 24], int64_t ns);
void format_shortest(char text[static 32], double value);
void print_cycle(struct tri_heap *heap, struct cycle_report report);
void print_pacer_start(const struct tri_heap *heap, struct tri_pacer_workers workers);
void print_pacer_sample(const struct tri_heap *heap, const struct tri_pacer *before,
                        struct tri_pacer_cycle cycle);
void print_sweep_done(const struct tri_heap *heap);
