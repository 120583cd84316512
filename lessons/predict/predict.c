/* lessons/predict/predict.c: let the pacer choose when to collect, along the recorded demand. */
#include "lessons/predict/predict.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/pace/pacer.h"
#include "lessons/predict/demand.h"

constexpr double TIMER_NS = 120e9;
constexpr double LIMITER_NS = 1e9;      /* the bucket's capacity for each P */
constexpr double HARD_GOAL = 1.1;       /* what assists aim for once the goal is passed */
constexpr double LEAST_ROOM = 131072.0; /* assists cannot keep a heap within less */
constexpr double LEAST_PROGRESS = 8192.0;

enum { EXACT_CYCLES = 16, LEAST_RECORDED_CYCLES = 3 };

struct model {
    const struct tri_analysis *analysis;
    struct tri_knobs knobs;
    struct tri_pacer pacer;
    double allocated, heap; /* where the program has got to */
    double last_cycle_time;
    double limiter_fill;

    double paced_cycles, paced_cpu_ns; /* those that the heap triggered */
    double other_cycles, other_cpu_ns;
    double peak;
    bool at_limit, over_limit;
};

static struct tri_pacer_targets targets(const struct model *model, const struct tri_demand *demand)
{
    /* Free pages are given back in time, so only the memory beside the objects counts. */
    double other = tri_other_memory(model->analysis, demand, model->knobs.memory_limit);
    struct tri_pacer_memory memory = {.mapped = tri_pacer_saturate(other)};
    return tri_pacer_targets(&model->pacer, tri_pacer_limit_goal(&model->pacer, memory));
}

static void allocate_up_to(struct model *model, double allocated)
{
    model->heap += fmax(allocated - model->allocated, 0);
    model->allocated = fmax(allocated, model->allocated);
    model->peak = fmax(model->peak, model->heap);
}

static void commit(struct model *model, const struct tri_demand *demand, double marked)
{
    model->heap = marked;
    model->last_cycle_time = demand->time;
    model->pacer.heap_marked = tri_pacer_saturate(marked);
    model->pacer.heap_scan = tri_pacer_saturate(demand->live);
    model->pacer.stack_scan = tri_pacer_saturate(demand->roots);
    tri_pacer_commit(&model->pacer, model->pacer.heap_marked, true);
}

/* The collector's share of the CPU while marking, and the bytes allocated meanwhile. */
struct marking {
    double share, black;
};

/* Assists take whatever share it needs to end the cycle at its goal, unless the limiter is on. */
static struct marking mark(const struct model *model, const struct tri_demand *demand, double goal)
{
    double room = goal - model->heap, idle = demand->idle_share;
    if (room < LEAST_ROOM)
        room = fmax(HARD_GOAL * goal - model->heap, LEAST_PROGRESS);
    if (demand->black <= room)
        return (struct marking){demand->busy_share, demand->black};

    /* black x (share + idle) / (1 - share) is the same at any share: cons/mark times the work. */
    double constant = demand->black * (demand->busy_share + idle) / (1 - demand->busy_share);
    double share = (constant - idle * room) / (constant + room);
    if (model->limiter_fill >= LIMITER_NS * model->analysis->last->procs)
        share = fmin(share, fmax(0.5, demand->busy_share));
    return (struct marking){share, constant * (1 - share) / (share + idle)};
}

/* Runs one cycle at this point, and returns its CPU time. */
static double collect(struct model *model, const struct tri_demand *demand)
{
    allocate_up_to(model, demand->allocated);
    model->pacer.triggered = tri_pacer_saturate(model->heap);
    uint64_t goal = targets(model, demand).goal;
    struct marking marking = mark(model, demand, (double)goal);
    model->at_limit |= goal < model->pacer.percent_goal;
    model->over_limit |= goal <= model->pacer.heap_marked;

    allocate_up_to(model, model->allocated + marking.black);
    tri_pacer_end_cycle(&model->pacer,
                        (struct tri_pacer_cycle){
                            .goal = goal,
                            .heap_live = tri_pacer_saturate(model->heap),
                            .work = tri_pacer_saturate(demand->live + demand->roots),
                            .assist_share = marking.share - 0.25,
                            .idle_share = fmin(demand->idle_share, 1 - marking.share),
                        });
    bool keeps_black = !model->analysis->last->setup.allocate_white;
    commit(model, demand, fmin(demand->live + keeps_black * marking.black, model->heap));
    return demand->pause_cpu_ns +
           demand->mark_cpu_ns * marking.share / (marking.share + demand->idle_share);
}

static void fill_limiter(struct model *model, double collector_ns, double program_ns)
{
    double capacity = LIMITER_NS * model->analysis->last->procs;
    model->limiter_fill = CLAMP(model->limiter_fill + collector_ns - program_ns, 0, capacity);
}

/* How far from `from` to `to` a value lies; more than 1 if it lies beyond. */
static double part_of(double value, double from, double to)
{
    return value > to ? INFINITY : fmax(tri_share(value - from, to - from), 0);
}

/* Runs the cycles that fall between two samples, where the program used `program_ns` of CPU. */
static void run_between(struct model *model, const struct tri_demand *from,
                        const struct tri_demand *to, double program_ns)
{
    for (double count = 0;;) {
        double before = model->allocated;
        double least = fmax(LEAST_PROGRESS, before * 1e-12); /* or the sum would not change */
        double due = before + fmax((double)targets(model, to).trigger - model->heap, least);
        double by_heap = part_of(due, from->allocated, to->allocated);
        double by_timer = model->knobs.gogc < 0
                              ? INFINITY
                              : part_of(model->last_cycle_time + TIMER_NS, from->time, to->time);
        if (isinf(fmin(by_heap, by_timer)))
            return;
        struct tri_demand here = tri_demand_between(from, to, fmin(by_heap, by_timer));
        double cpu_ns = collect(model, &here);

        /* Where cycles crowd, each stands for several like it, so that the time stays bounded. */
        double weight = fmax(floor(count / EXACT_CYCLES), 1);
        count += weight;
        if (by_timer < by_heap) {
            model->last_cycle_time += (weight - 1) * TIMER_NS;
            model->other_cycles += weight;
            model->other_cpu_ns += weight * cpu_ns;
            continue;
        }
        model->allocated += (weight - 1) * (model->allocated - before);
        model->paced_cycles += weight;
        model->paced_cpu_ns += weight * cpu_ns;
        fill_limiter(model, weight * cpu_ns,
                     program_ns *
                         tri_share(model->allocated - before, to->allocated - from->allocated));
    }
}

static void begin_process(struct model *model)
{
    static const enum tri_pacer_kind kinds[] = {
        [TRI_PACING_RUNWAY] = TRI_RUNWAY_PACER,
        [TRI_PACING_RATIO] = TRI_RATIO_PACER,
        [TRI_PACING_NONE] = TRI_NO_PACER,
    };
    uint64_t limit = model->knobs.memory_limit;
    tri_pacer_init(&model->pacer, kinds[model->analysis->last->setup.pacer],
                   MAX(model->knobs.gogc, TRI_OFF), limit > INT64_MAX ? TRI_OFF : (int64_t)limit);
    model->allocated = model->heap = model->limiter_fill = 0;
}

/* A cycle that happens at any setting: a forced one, or the first in a file that begins late. */
static void repeat_cycle(struct model *model, const struct tri_cycle *cycle,
                         const struct tri_demand *demand, double allocated_by_end)
{
    allocate_up_to(model, allocated_by_end);
    commit(model, demand, tri_true_size(model->analysis, cycle->marked));
    model->other_cycles++;
    model->other_cpu_ns += (double)tri_collector_ns(cycle->cpu_ns);
}

static struct model run_model(const struct tri_analysis *analysis, struct tri_knobs knobs)
{
    struct model model = {.analysis = analysis, .knobs = knobs};
    struct tri_demand before = {};
    double allocated = 0;
    for (size_t i = 0; i < analysis->cycles->len; i++) {
        const struct tri_cycle *cycle = tri_analysis_cycle(analysis, i);
        bool first = cycle->sequence >= TRI_FIRST_OF_PROCESS;
        allocated = first ? tri_true_size(analysis, cycle->allocated)
                          : allocated + (double)cycle->allocated;
        struct tri_demand demand =
            tri_demand_at(analysis, cycle, first ? nullptr : &before, allocated);
        if (first) {
            begin_process(&model);
            before = demand;
            before.allocated = before.live = 0;
            before.time = model.last_cycle_time = (double)cycle->since;
        }
        double capacity = (double)(cycle->end - cycle->since) * analysis->last->procs;
        if (cycle->sequence != TRI_FIRST_SEEN)
            run_between(&model, &before, &demand,
                        capacity - (double)tri_collector_ns(cycle->cpu_ns));
        if (cycle->sequence == TRI_FIRST_SEEN || cycle->trigger == TRI_TRIGGER_FORCED)
            repeat_cycle(&model, cycle, &demand, allocated);
        if (i + 1 == analysis->cycles->len || cycle[1].sequence >= TRI_FIRST_OF_PROCESS)
            allocate_up_to(&model, allocated);
        before = demand;
    }
    return model;
}

struct tri_knobs tri_recorded_knobs(const struct tri_analysis *analysis)
{
    return (struct tri_knobs){analysis->knows_gogc ? analysis->gogc : 100, analysis->memory_limit};
}

const char *tri_predict_obstacle(const struct tri_analysis *analysis)
{
    if (analysis->last->setup.reenactment)
        return _("A heap dump shows one moment, and a prediction needs allocation over time. "
                 "Capture a gctrace log or an execution trace.");
    if (analysis->interleaved)
        return _("The log mixes the lines of several processes. Give each a file of its own.");
    if (analysis->cycles->len < LEAST_RECORDED_CYCLES)
        return _("A prediction needs at least three finished cycles. Record for longer.");
    return nullptr;
}

static struct tri_cost measure(const struct tri_analysis *analysis)
{
    struct tri_cost cost = {
        .collector_cpu_ns = tri_collector_ns(analysis->cpu_ns),
        .collector_cpu_share = tri_cpu_share(analysis, tri_collector_ns(analysis->cpu_ns)),
        .heap_peak_bytes = analysis->heap_peak_bytes,
    };
    for (size_t i = 0; i < analysis->cycles->len; i++)
        cost.cycles += 1 + (uint64_t)tri_analysis_cycle(analysis, i)->skipped;
    return cost;
}

static bool hides_a_limit(const struct tri_analysis *analysis)
{
    return analysis->last->setup.imported && analysis->limited_cycles * 10 > analysis->cycles->len;
}

/* The factor by which the model is off at the recorded settings, within reason. */
static double correction(double measured, double modelled)
{
    return measured > 0 && modelled > 0 ? CLAMP(measured / modelled, 0.75, 1.33) : 1;
}

static const char *caveat_for(const struct model *model)
{
    if (model->over_limit)
        return _("The live heap does not fit under this limit. The collector would run without a "
                 "break, and the heap would pass the limit anyway.");
    if (hides_a_limit(model->analysis) && model->knobs.memory_limit == TRI_NO_BOUND)
        return _("The program seems to have run under a memory limit, which the file does not "
                 "state. This prediction is for no limit.");
    if (model->paced_cycles < LEAST_RECORDED_CYCLES)
        return _("At these settings the recording is too short for the heap to settle. A longer "
                 "run may reach a higher peak.");
    if (model->at_limit && model->analysis->last->setup.imported)
        return _("Go's files do not tell how fragmented the heap is. Under a limit, a fragmented "
                 "heap can need twice as many cycles as predicted.");
    return nullptr;
}

struct tri_prediction tri_predict(const struct tri_analysis *analysis, struct tri_knobs knobs)
{
    struct tri_cost measured = measure(analysis);
    struct model model = run_model(analysis, knobs);
    double cycles = model.paced_cycles, cpu_ns = model.paced_cpu_ns;
    if (analysis->knows_gogc && !hides_a_limit(analysis)) {
        struct model control = run_model(analysis, tri_recorded_knobs(analysis));
        cycles *= correction((double)measured.cycles - control.other_cycles, control.paced_cycles);
        cpu_ns *= correction((double)measured.collector_cpu_ns - control.other_cpu_ns,
                             control.paced_cpu_ns);
    }
    cpu_ns += model.other_cpu_ns;

    /* The program's own CPU time stays the same, and the run takes as long as both need. */
    double capacity = (double)tri_analysis_duration(analysis) * analysis->last->procs;
    double program_ns = fmax(capacity - (double)measured.collector_cpu_ns, 0);
    struct tri_cost predicted = {
        .cycles = tri_pacer_saturate(round(cycles + model.other_cycles)),
        .collector_cpu_ns = tri_pacer_saturate(cpu_ns),
        .collector_cpu_share = tri_share(cpu_ns, program_ns + cpu_ns),
        .heap_peak_bytes = tri_pacer_saturate(model.peak),
    };
    return (struct tri_prediction){measured, predicted, caveat_for(&model)};
}
