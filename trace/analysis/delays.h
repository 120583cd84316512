/* trace/analysis/delays.h: what holds goroutines up: pauses and assists. Each counts once it has
 * ended, if it ends within the period. */
#pragma once

#include "trace/analysis/cpu.h"
#include "trace/replay/timeline.h"

struct tri_delay_total {
    uint64_t count, total_ns, max_ns;
    struct tri_moment worst; /* the end of the longest */
};

struct tri_percentiles {
    uint64_t p50, p90, p99, max;
};

enum tri_grouping { TRI_BY_GOROUTINE, TRI_BY_TASK, TRI_BY_REGION, TRI_BY_STACK };
enum { TRI_GROUPINGS = TRI_BY_STACK + 1 };

/* Pass `title` through _(). */
extern const struct tri_grouping_name {
    const char *key, *title;
} tri_groupings[TRI_GROUPINGS];

struct tri_assist_group {
    char *name; /* the program's own text */
    struct tri_delay_total assists;
};

struct tri_delays {
    struct tri_delay_total pauses; /* the collector's, from the request to stop */
    struct tri_percentiles pause;
    /* The two parts of a pause, where the file tells them apart. */
    bool tells_stopping;
    struct tri_percentiles stopping, stopped;

    /* In a Go trace an assist includes its wait for credit; in ours the waits are apart. */
    struct tri_delay_total assists, assist_waits;
    GArray *assists_by[TRI_GROUPINGS]; /* of struct tri_assist_group, the most time first */
};

struct tri_delay_gatherer;

struct tri_delay_gatherer *tri_delays_begin(struct tri_period period);
void tri_delays_see(struct tri_delay_gatherer *gatherer, const struct tri_state *state,
                    const struct tri_event *event);
struct tri_delays tri_delays_end(struct tri_delay_gatherer *gatherer); /* frees it */
void tri_delays_clear(struct tri_delays *delays);
