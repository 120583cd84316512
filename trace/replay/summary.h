/* trace/replay/summary.h: the series behind the timeline, as the indexer gathers them.
 *
 * Every element begins with its struct tri_moment, and a series is in order on both axes. One
 * that fills up is coarsened, so a summary's size is bounded. Pauses and cycles are all kept. */
#pragma once

#include "trace/replay/archive.h"

struct tri_pause_span {
    struct tri_moment begin, end;
};

/* Stands for one reading or several in a row. */
struct tri_heap_sample {
    struct tri_moment at;
    uint64_t first, last; /* heapLive */
    struct tri_heap_column column;
};

struct tri_visit_sample {
    struct tri_moment at;
    uint64_t object;
};

struct tri_cycle_entry {
    struct tri_moment at;
    struct tri_cycle_summary cycle;
};

enum { TRI_HEAP_BLOCK = 64 };

struct tri_summary {
    GPtrArray *lanes; /* by P: an array of struct tri_stretch */
    struct tri_archive *archive;
    GArray *pauses, *cycles, *clock, *visits, *heap;
    GArray *heap_blocks; /* each merges TRI_HEAP_BLOCK samples of `heap` */
    uint64_t ready_step;

    uint64_t stretches, lane_grain;
    uint64_t clock_readings, clock_stride, heap_readings, heap_stride;
    uint64_t next_visit, visit_stride;
    enum tri_stage stage;
    bool blended; /* the lanes have been coarsened */
};

void tri_summary_init(struct tri_summary *summary);
void tri_summary_clear(struct tri_summary *summary);

/* For both, `state` is after the event. Adding fails if there are too many cycles or pauses. */
static inline bool tri_summary_wants(const struct tri_summary *summary,
                                     const struct tri_state *state, const struct tri_event *event)
{
    if (event->code == TRI_EV_BLACKEN)
        return state->step >= summary->next_visit && event->field[1];
    return tri_event_specs[event->code].flags & TRI_EVENT_TIMED;
}

bool tri_summary_add(struct tri_summary *summary, const struct tri_state *state,
                     const struct tri_event *event);

/* How many elements of a series lie at or before a position. */
size_t tri_series_count(GArray *series, enum tri_axis axis, uint64_t at);

/* Stretches `first` to `end` - 1 as one, with the activity that takes up most of them. Stretch
 * `end` exists. Adds each activity's share, out of TRI_BAR_PARTS, to `parts`. */
struct tri_stretch tri_blend_stretches(GArray *lane, size_t first, size_t end, enum tri_axis axis,
                                       uint8_t parts[TRI_ACTIVITIES]);

void tri_merge_heap_sample(struct tri_heap_sample *into, const struct tri_heap_sample *later);
