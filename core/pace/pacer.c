/* core/pace/pacer.c: the formulas of the runway pacer (Go 1.18 on) and its two forerunners. */
#include "core/pace/pacer.h"

#include <math.h>

#include "core/platform/basics.h"

constexpr double RATIO_PACER_SHARE = 0.30; /* the ratio pacer plans for 5% of assists on top */
constexpr uint64_t MIN_HEAP = 4 * MIB;

uint64_t tri_pacer_saturate(double value)
{
    if (value >= 0x1p64)
        return UINT64_MAX;
    return value > 0 ? (uint64_t)value : 0;
}

static uint64_t percent_of(uint64_t bytes, int64_t percent)
{
    return (uint64_t)MIN((unsigned __int128)bytes * (uint64_t)percent / 100, UINT64_MAX / 2);
}

void tri_pacer_init(struct tri_pacer *pacer, enum tri_pacer_kind kind, int64_t gogc,
                    int64_t memory_limit)
{
    *pacer = (struct tri_pacer){.kind = kind,
                                .gogc = gogc,
                                .memory_limit = memory_limit,
                                .trigger_ratio = 7.0 / 8,
                                .triggered = TRI_PACER_NONE};
    tri_pacer_commit(pacer, 0, true);
}

uint64_t tri_pacer_expected_work(const struct tri_pacer *pacer)
{
    return pacer->heap_scan + pacer->stack_scan + pacer->globals_scan;
}

static uint64_t percent_goal(const struct tri_pacer *pacer)
{
    if (pacer->gogc == TRI_OFF)
        return TRI_PACER_NONE;
    /* Roots are work too, so they earn room to grow; only the runway pacer knows that. */
    uint64_t roots = pacer->kind == TRI_RUNWAY_PACER ? pacer->stack_scan + pacer->globals_scan : 0;
    return MAX(pacer->heap_marked + percent_of(pacer->heap_marked + roots, pacer->gogc),
               percent_of(MIN_HEAP, pacer->gogc));
}

void tri_pacer_commit(struct tri_pacer *pacer, uint64_t heap_live, bool sweep_done)
{
    pacer->percent_goal = percent_goal(pacer);
    pacer->sweep_min = sweep_done ? 0 : heap_live + MIB;
    /* What the program allocates, on its share of the CPU, while the workers do the work. */
    pacer->runway =
        tri_pacer_saturate(pacer->cons_mark * ((1 - TRI_BACKGROUND_SHARE) / TRI_BACKGROUND_SHARE) *
                           (double)tri_pacer_expected_work(pacer));
    if (pacer->gogc != TRI_OFF) {
        double growth = (double)pacer->gogc / 100;
        pacer->trigger_ratio = fmin(fmax(pacer->trigger_ratio, 0.6 * growth), 0.95 * growth);
    }
}

uint64_t tri_pacer_limit_goal(const struct tri_pacer *pacer, struct tri_pacer_memory memory)
{
    if (pacer->memory_limit == TRI_OFF)
        return TRI_PACER_NONE;
    uint64_t limit = (uint64_t)pacer->memory_limit;
    uint64_t other = sub_or_zero(memory.mapped, memory.free + memory.objects);
    uint64_t room = sub_or_zero(limit, other + sub_or_zero(memory.mapped, limit));
    if (room == 0)
        return pacer->heap_marked;
    uint64_t headroom = MAX(room / 100 * 3, MIB);
    uint64_t goal = MAX(sub_or_zero(room, headroom), headroom);
    return MAX(goal, pacer->heap_marked);
}

static uint64_t runway_trigger(const struct tri_pacer *pacer, uint64_t goal, uint64_t sweep_min)
{
    if (pacer->heap_marked >= goal)
        return goal;
    /* Too early, and black allocation bloats the heap; too late, and assists do all the work. */
    uint64_t sixty_fourth = (goal - pacer->heap_marked) / 64;
    uint64_t low = MAX(pacer->heap_marked + 45 * sixty_fourth, sweep_min);
    uint64_t high = MAX(pacer->heap_marked + 61 * sixty_fourth, sub_or_zero(goal, MIN_HEAP));
    uint64_t trigger = MIN(sub_or_zero(goal, pacer->runway), high);
    return MAX(trigger, low);
}

static uint64_t ratio_trigger(const struct tri_pacer *pacer)
{
    uint64_t trigger = tri_pacer_saturate((double)pacer->heap_marked * (1 + pacer->trigger_ratio));
    uint64_t least = MAX(percent_of(MIN_HEAP, pacer->gogc), pacer->sweep_min);
    return MAX(trigger, least);
}

struct tri_pacer_targets tri_pacer_targets(const struct tri_pacer *pacer, uint64_t limit_goal)
{
    if (limit_goal < pacer->percent_goal)
        return (struct tri_pacer_targets){limit_goal, runway_trigger(pacer, limit_goal, 0)};
    if (pacer->gogc == TRI_OFF)
        return (struct tri_pacer_targets){TRI_PACER_NONE, TRI_PACER_NONE};

    uint64_t goal = MAX(pacer->percent_goal, pacer->sweep_min);
    if (pacer->kind == TRI_NO_PACER)
        return (struct tri_pacer_targets){goal, goal};
    /* A cycle that starts late still gets some room, or its assists would be endless. */
    if (pacer->triggered != TRI_PACER_NONE)
        goal = MAX(goal, pacer->triggered + (pacer->kind == TRI_RATIO_PACER ? MIB : 64 * KIB));
    uint64_t trigger = pacer->kind == TRI_RATIO_PACER
                           ? ratio_trigger(pacer)
                           : runway_trigger(pacer, goal, pacer->sweep_min);
    return (struct tri_pacer_targets){MAX(goal, trigger), trigger};
}

struct tri_pacer_workers tri_pacer_workers(int procs)
{
    double wanted = TRI_BACKGROUND_SHARE * procs;
    int dedicated = (int)floor(wanted + 0.5);
    if (fabs(dedicated / wanted - 1) <= 0.3)
        return (struct tri_pacer_workers){dedicated, 0};
    if (dedicated > wanted)
        dedicated--;
    return (struct tri_pacer_workers){dedicated, (wanted - dedicated) / procs};
}

/* There is more live heap than last time: stretch the runway in proportion, within a bound. */
static double stretched_goal(const struct tri_pacer *pacer, struct tri_pacer_progress progress,
                             double gogc)
{
    double bound = (double)progress.goal * (1 + gogc / 100);
    double expected = (double)tri_pacer_expected_work(pacer), start = (double)pacer->triggered;
    if (expected == 0)
        return bound;
    return fmin(start + ((double)progress.goal - start) / expected * (double)progress.most_work,
                bound);
}

double tri_pacer_assist_ratio(const struct tri_pacer *pacer, struct tri_pacer_progress progress)
{
    double gogc = pacer->gogc == TRI_OFF ? 100000 : (double)pacer->gogc;
    double work = (double)progress.work, most_work = (double)progress.most_work;
    double live = (double)progress.heap_live, target = (double)progress.goal;
    bool by_ratio = pacer->kind == TRI_RATIO_PACER;
    double expected =
        by_ratio ? most_work * 100 / (100 + gogc) : (double)tri_pacer_expected_work(pacer);

    bool more_than_expected = work > expected;
    if (more_than_expected && !by_ratio) {
        target = stretched_goal(pacer, progress, gogc);
        expected = most_work;
    }
    if (live > target || (more_than_expected && by_ratio)) {
        target *= 1.1;
        expected = most_work;
    }
    return fmax(expected - work, 1000) / fmax(target - live, 1);
}

static bool sample_cons_mark(struct tri_pacer *pacer, struct tri_pacer_cycle cycle, double share)
{
    if (cycle.heap_live <= pacer->triggered || cycle.work == 0 || share >= 1)
        return false;
    double sample = (double)(cycle.heap_live - pacer->triggered) * (share + cycle.idle_share) /
                    ((double)cycle.work * (1 - share));
    /* The largest recent sample: starting early costs less than assisting. */
    double *samples = pacer->cons_mark_samples;
    pacer->cons_mark = sample;
    for (size_t i = 0; i < COUNT_OF(pacer->cons_mark_samples); i++) {
        pacer->cons_mark = fmax(pacer->cons_mark, samples[i]);
        samples[i] = i + 1 < COUNT_OF(pacer->cons_mark_samples) ? samples[i + 1] : sample;
    }
    return true;
}

static bool steer_trigger_ratio(struct tri_pacer *pacer, struct tri_pacer_cycle cycle, double share)
{
    if (cycle.forced || pacer->heap_marked == 0)
        return false;
    double ratio = pacer->trigger_ratio;
    double intended = (double)cycle.goal / (double)pacer->heap_marked - 1;
    double actual = (double)cycle.heap_live / (double)pacer->heap_marked - 1;
    pacer->trigger_ratio += 0.5 * (intended - ratio - share / RATIO_PACER_SHARE * (actual - ratio));
    return true;
}

bool tri_pacer_end_cycle(struct tri_pacer *pacer, struct tri_pacer_cycle cycle)
{
    double share = TRI_BACKGROUND_SHARE + cycle.assist_share;
    bool sampled = (pacer->kind == TRI_RUNWAY_PACER && sample_cons_mark(pacer, cycle, share)) ||
                   (pacer->kind == TRI_RATIO_PACER && steer_trigger_ratio(pacer, cycle, share));
    pacer->triggered = TRI_PACER_NONE;
    return sampled;
}
