/* trace/replay/timeline.h: a recording's summary, to draw at any zoom.
 *
 * A query takes a range [from, to) on either axis and a number of columns, usually pixels. Its
 * time and the size of its answer follow the columns, not the recording. */
#pragma once

#include "trace/replay/recording.h"
#include "trace/replay/state.h"

enum tri_axis { TRI_AXIS_TIME, TRI_AXIS_STEPS };

/* What step n changes holds from step n. */
struct tri_moment {
    uint64_t time, step;
};

#define TRI_NOT_YET ((struct tri_moment){UINT64_MAX, UINT64_MAX})

static inline uint64_t tri_moment_on(struct tri_moment moment, enum tri_axis axis)
{
    return axis == TRI_AXIS_TIME ? moment.time : moment.step;
}

struct tri_range {
    enum tri_axis axis;
    uint64_t from, to;
    unsigned columns;
};

enum { TRI_BAR_PARTS = 16 };

struct tri_bar {
    struct tri_moment begin, end; /* may reach outside the range */
    enum tri_activity activity;
    uint32_t g;
    bool mixed; /* stands for several stretches narrower than a column, and names the main one */
    uint8_t parts[TRI_ACTIVITIES]; /* in a lane: how many of its TRI_BAR_PARTS each takes up */
};

/* Arrays of struct tri_bar in order, at most two a column. Idle stretches are left out. No pause
 * is too short to show among the pauses, which count from the request to stop. A gctrace log
 * has lane 0 alone, for the collector as a whole. */
GArray *tri_timeline_lane(struct tri_recording *recording, int p, struct tri_range range);
GArray *tri_timeline_pauses(struct tri_recording *recording, struct tri_range range);

struct tri_heap_column {
    uint64_t low, high;            /* of heapLive within the column */
    uint64_t marked;               /* by the last cycle to end */
    uint64_t goal, trigger, limit; /* TRI_NO_BOUND if none */
    uint64_t debt;                 /* the most assist debt */
    bool known;                    /* false before the first sample and after the end */
};

/* Fills range.columns columns. */
void tri_timeline_heap(struct tri_recording *recording, struct tri_range range,
                       struct tri_heap_column *columns);

/* A part that has not ended yet ends at the last step indexed. */
struct tri_cycle_summary {
    uint64_t number;
    enum tri_trigger trigger;
    struct tri_moment begin, mark_begin, mark_end, sweep_begin, sweep_end; /* the four stages */
    bool after_gap; /* in a Go program's file, it does not follow on from the one before */
    bool finished;  /* its marking; if so, `totals` are filled in */
    uint32_t pauses, rounds, restarts;
    uint64_t pause_ns, triggered;
    struct tri_pacer_commit commit; /* in force when it began */
    struct tri_pacer_start start;
    struct tri_cycle_totals totals;
};

size_t tri_timeline_cycle_count(struct tri_recording *recording);
bool tri_timeline_cycle(struct tri_recording *recording, size_t index,
                        struct tri_cycle_summary *cycle);

/* How many cycles have begun at or before this position; the one in force has that index - 1. */
size_t tri_timeline_cycles_begun(struct tri_recording *recording, enum tri_axis axis, uint64_t at);

struct tri_visit {
    uint64_t step, object;
};

/* The order in which marking visited memory: an even sample of the objects blackened, as struct
 * tri_visit, about one a column. The range is in steps. */
GArray *tri_timeline_visits(struct tri_recording *recording, struct tri_range range);

/* Most steps carry no clock reading, and are spread evenly between those that do. */
uint64_t tri_timeline_time_of(struct tri_recording *recording, uint64_t step);
uint64_t tri_timeline_step_at(struct tri_recording *recording, uint64_t time);
