/* lessons/predict/demand.h: what a program asks of any collector, with the settings taken out.
 *
 * The program is assumed to do the same work at any setting. So its progress is measured in bytes
 * allocated, and each recorded cycle is a sample of what was true at that point. */
#pragma once

#include "trace/analysis/analysis.h"

struct tri_demand {
    double allocated, time; /* when the cycle began */
    double live;            /* reachable then */
    double roots;
    double other_memory; /* where the file tells; see tri_other_memory() */

    /* What a cycle that the pacer starts is like here. */
    double mark_cpu_ns, pause_cpu_ns;
    double busy_share, idle_share; /* of the CPU while marking, if assists need not hold it back */
    double black;                  /* bytes allocated during such marking */
};

/* The sample of a cycle. `before` is that of the cycle before in its process, or nullptr. */
struct tri_demand tri_demand_at(const struct tri_analysis *analysis, const struct tri_cycle *cycle,
                                const struct tri_demand *before, double allocated_by_end);

/* A size as the file gives it, with any rounding undone on average. */
double tri_true_size(const struct tri_analysis *analysis, uint64_t bytes);

/* What this limit would count besides objects. */
double tri_other_memory(const struct tri_analysis *analysis, const struct tri_demand *demand,
                        uint64_t limit);

struct tri_demand tri_demand_between(const struct tri_demand *from, const struct tri_demand *to,
                                     double part);
