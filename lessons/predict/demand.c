/* lessons/predict/demand.c: from a recorded cycle to a sample of demand. */
#include "lessons/predict/demand.h"

#include <math.h>

#include "core/pace/pacer.h"

constexpr double MIB = 1 << 20;
/* Even with room to spare: a cycle begins without credit. */
constexpr double USUAL_ASSIST_SHARE = 0.05;

/* Go's files do not tell the memory beside the objects: the runtime's tables, stacks, and the free
 * slots of spans in use. These were fitted to the goals of Go programs run under a limit. */
constexpr double GO_FIXED_MEMORY = 4.8 * MIB;
constexpr double GO_SHARE_OF_LIMIT = 0.075;

double tri_true_size(const struct tri_analysis *analysis, uint64_t bytes)
{
    return (double)bytes + (analysis->last->setup.imported == TRI_IMPORTED_LOG ? MIB / 2 : 0);
}

static void sample_marking(const struct tri_analysis *analysis, const struct tri_cycle *cycle,
                           double black, struct tri_demand *demand)
{
    const uint64_t *cpu_ns = cycle->cpu_ns;
    double marking_ns = (double)(cycle->end - cycle->begin.time) - (double)cycle->pause_ns;
    double capacity = marking_ns * analysis->last->procs;
    double assists = fmin(tri_share((double)cpu_ns[TRI_CPU_ASSIST], capacity), 0.7);
    demand->pause_cpu_ns = (double)cpu_ns[TRI_CPU_PAUSE];
    demand->mark_cpu_ns =
        (double)(tri_collector_ns(cpu_ns) + cpu_ns[TRI_CPU_IDLE]) - demand->pause_cpu_ns;
    demand->busy_share = TRI_BACKGROUND_SHARE + assists;
    demand->idle_share =
        demand->busy_share *
        fmin(tri_share((double)cpu_ns[TRI_CPU_IDLE],
                       fmax(demand->mark_cpu_ns - (double)cpu_ns[TRI_CPU_IDLE], 1)),
             100);
    demand->black = black;

    /* A cycle that reached its goal was held back by assists. Without them marking would have
     * taken longer, and the program would have run faster meanwhile. */
    if ((cycle->limited && cycle->goal == TRI_NO_BOUND) ||
        tri_true_size(analysis, cycle->heap_end) >= 0.98 * tri_true_size(analysis, cycle->goal)) {
        double held = demand->busy_share,
               unheld = TRI_BACKGROUND_SHARE + fmin(assists, USUAL_ASSIST_SHARE);
        demand->black *= (held + demand->idle_share) / (1 - held) /
                         ((unheld + demand->idle_share) / (1 - unheld));
        demand->busy_share = unheld;
    }
}

struct tri_demand tri_demand_at(const struct tri_analysis *analysis, const struct tri_cycle *cycle,
                                const struct tri_demand *before, double allocated_by_end)
{
    const struct tri_setup *setup = &analysis->last->setup;
    double black = fmax((double)cycle->heap_end - (double)cycle->heap_begin, 0);
    double marked = tri_true_size(analysis, cycle->marked);

    /* The program waits for a cycle that it forces, so that one says nothing about the others. */
    struct tri_demand demand = before ? *before : (struct tri_demand){};
    if (!before || (cycle->trigger != TRI_TRIGGER_FORCED && !cycle->partial))
        sample_marking(analysis, cycle, black, &demand);

    demand.allocated = fmax(allocated_by_end - black, demand.allocated);
    demand.time = (double)cycle->begin.time;
    demand.live = fmax(marked - (setup->allocate_white ? 0 : black), marked / 8);
    demand.roots = (double)cycle->roots + (setup->imported ? MIB / 4 : 0);
    demand.other_memory = (double)cycle->other_memory;
    return demand;
}

double tri_other_memory(const struct tri_analysis *analysis, const struct tri_demand *demand,
                        uint64_t limit)
{
    if (!analysis->last->setup.imported)
        return demand->other_memory;
    /* A stack is allocated about twice as big as the part that is scanned. */
    return GO_FIXED_MEMORY + GO_SHARE_OF_LIMIT * (double)limit + 2 * demand->roots;
}

struct tri_demand tri_demand_between(const struct tri_demand *from, const struct tri_demand *to,
                                     double part)
{
#define BLEND(field) .field = (from->field + part * (to->field - from->field))
    return (struct tri_demand){
        BLEND(allocated),    BLEND(time),        BLEND(live),         BLEND(roots),
        BLEND(other_memory), BLEND(mark_cpu_ns), BLEND(pause_cpu_ns), BLEND(busy_share),
        BLEND(idle_share),   BLEND(black),
    };
#undef BLEND
}
