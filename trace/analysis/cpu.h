/* trace/analysis/cpu.h: the processor time that the collector takes from the program. */
#pragma once

#include "trace/replay/state.h"

/* The first three are enum tri_worker_mode. A pause takes every P. */
enum tri_cpu_use {
    TRI_CPU_DEDICATED,
    TRI_CPU_FRACTIONAL,
    TRI_CPU_IDLE,
    TRI_CPU_PAUSE,
    TRI_CPU_ASSIST,
    TRI_CPU_SWEEP,
};
enum { TRI_CPU_USES = TRI_CPU_SWEEP + 1 };

/* What gctrace's percentage counts: neither idle marking, which displaces nothing, nor the sweep,
 * which a log does not time. */
static inline uint64_t tri_collector_ns(const uint64_t cpu_ns[TRI_CPU_USES])
{
    return cpu_ns[TRI_CPU_DEDICATED] + cpu_ns[TRI_CPU_FRACTIONAL] + cpu_ns[TRI_CPU_PAUSE] +
           cpu_ns[TRI_CPU_ASSIST];
}

/* A stretch of a recording's time, in ns. */
struct tri_period {
    uint64_t from, to;
};

#define TRI_ALL_TIME ((struct tri_period){0, UINT64_MAX})

/* Minimum mutator utilisation: the least share of the CPU that the program had in any window of
 * this length, and where that window begins. */
struct tri_mmu_point {
    uint64_t window_ns, worst_at;
    double utilisation;
};

struct tri_cpu_meter;

struct tri_cpu_meter *tri_cpu_meter_new(struct tri_period period);
void tri_cpu_meter_free(struct tri_cpu_meter *meter);

/* `state` is before the event. */
void tri_cpu_meter_see(struct tri_cpu_meter *meter, const struct tri_state *state,
                       const struct tri_event *event);

/* The totals from the start of the period up to `now`, by enum tri_cpu_use. */
const uint64_t *tri_cpu_meter_read(struct tri_cpu_meter *meter, uint64_t now);

/* An array of struct tri_mmu_point, for windows of 10 µs, 30 µs, 100 µs... that fit in `period`. */
GArray *tri_cpu_meter_mmu(struct tri_cpu_meter *meter, struct tri_period period);
