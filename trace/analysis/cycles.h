/* trace/analysis/cycles.h: the table of a recording's finished cycles. */
#pragma once

#include "trace/analysis/cpu.h"
#include "trace/analysis/quantity.h"
#include "trace/replay/timeline.h"

/* How a cycle follows on the one before it in the table. */
enum tri_sequence {
    TRI_FOLLOWS,
    TRI_FOLLOWS_A_GAP,    /* `skipped` cycles between them are not in the file */
    TRI_FIRST_OF_PROCESS, /* the heap was empty before it */
    TRI_FIRST_SEEN,       /* what came before it is unknown */
};

struct tri_cycle {
    uint64_t number;
    struct tri_moment begin; /* the request for its first pause */
    uint64_t end;            /* the time at the end of its last pause */
    uint64_t since;          /* the end of the cycle before, or else the start of the period */
    enum tri_trigger trigger;
    enum tri_sequence sequence;
    uint32_t skipped, restarts;
    bool partial;    /* it began before the file or the period did */
    bool knows_goal; /* a trace tells a goal only as it is set, at the end of the cycle before */
    bool limited;    /* a memory limit, not GOGC, set its goal; inferred for Go's files */

    uint64_t pause_ns, cpu_ns[TRI_CPU_USES];     /* without its sweep */
    uint64_t heap_begin, heap_end, marked, goal; /* goal is TRI_NO_BOUND if there is none */
    uint64_t marked_before, roots, other_memory; /* the goal's inputs, or 0 */
    uint64_t allocated;                          /* from `since` to `end` */
};

/* Pass `title` through _(), and a value through tri_label_quantity(). */
struct tri_cycle_column {
    const char *key, *title;
    enum tri_unit unit;
    double (*value)(const struct tri_cycle *cycle);
};

extern const struct tri_cycle_column tri_cycle_columns[];
extern const size_t tri_cycle_column_count;

/* Fills the table from events. All zero but the first three is its start. */
struct tri_cycle_gatherer {
    GArray *cycles; /* of struct tri_cycle */
    struct tri_cpu_meter *meter;
    struct tri_period period;

    struct tri_cycle open; /* the one under way, or else what is known of the next */
    bool begun, ended, seen_goal;
    struct tri_moment pause_began;
    uint64_t cpu_before[TRI_CPU_USES];
};

/* `state` is before the event, and the meter has seen it. */
void tri_cycles_see(struct tri_cycle_gatherer *gatherer, const struct tri_state *state,
                    const struct tri_event *event);
void tri_cycles_finish(struct tri_cycle_gatherer *gatherer, const struct tri_state *state);
