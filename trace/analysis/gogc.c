/* trace/analysis/gogc.c: solve the pacer's formula for GOGC, cycle by cycle, and take a vote.
 *
 *     goal = max(marked + (marked + roots) x GOGC / 100, 4 MiB x GOGC / 100)
 *
 * A log rounds each size down to whole MiB and a trace omits the roots, so a cycle gives a range.
 * A limit only ever lowers a goal, so GOGC is looked for among the highest ranges. */
#include "trace/analysis/gogc.h"

#include <math.h>

constexpr double MIB = 1 << 20;

enum { MOST_GOGC = 100000, WITNESSES = 3 };

struct range {
    double low, high;
    bool raised; /* the cycle began at or past its goal, which the pacer then moved up */
};

static double solve(double goal, double marked, double roots)
{
    return 100 * fmin((goal - marked) / fmax(marked + roots, 1), goal / (4 * MIB));
}

static bool range_of(const struct tri_cycle *cycle, enum tri_imported source, struct range *range)
{
    bool knows_marked = cycle->sequence == TRI_FOLLOWS || cycle->sequence == TRI_FIRST_OF_PROCESS;
    if (!knows_marked || cycle->goal == TRI_NO_BOUND)
        return false;
    double rounding = source == TRI_IMPORTED_LOG ? MIB : 0;
    double goal = (double)cycle->goal, roots = (double)cycle->roots;
    double marked = cycle->sequence == TRI_FOLLOWS ? (double)cycle->marked_before : 0;
    range->low = CLAMP(solve(goal, marked + rounding, roots + 2 * MIB), 0, MOST_GOGC);
    range->high = CLAMP(solve(goal + rounding, marked, roots), range->low, MOST_GOGC);
    range->raised = goal <= (double)cycle->heap_begin + (marked > 0 ? rounding : 0);
    return true;
}

/* Keeps the highest few of the values offered, the highest first. */
static void offer(double highest[WITNESSES], double value)
{
    for (int i = 0; i < WITNESSES; i++) {
        double lower = fmin(highest[i], value);
        highest[i] = fmax(highest[i], value);
        value = lower;
    }
}

/* People choose round numbers. */
static int roundness(int gogc)
{
    return (gogc % 100 == 0) + (gogc % 50 == 0) + (gogc % 25 == 0) + (gogc % 10 == 0) +
           (gogc % 5 == 0);
}

/* `changes` holds, for each GOGC, how many more ranges cover it than cover the one below. */
static int elect(const int *changes, double least, int *support)
{
    int winner = (int)ceil(least);
    double best = 0;
    for (int gogc = 0, votes = 0; gogc <= MOST_GOGC; gogc++) {
        votes += changes[gogc];
        double score = votes * (1 + 0.1 * roundness(gogc));
        if (gogc >= least && score > best) {
            best = score;
            winner = gogc;
            *support = votes;
        }
    }
    return winner;
}

static bool had_no_goal(const struct tri_cycle *cycle)
{
    return cycle->knows_goal && cycle->goal == TRI_NO_BOUND && !cycle->partial;
}

static void mark_limited(GArray *cycles, enum tri_imported source, double gogc)
{
    struct range range;
    for (guint i = 0; i < cycles->len; i++) {
        struct tri_cycle *cycle = &g_array_index(cycles, struct tri_cycle, i);
        /* No GOGC leaves a heap of some size without any room at all. */
        bool no_room = cycle->goal <= cycle->marked_before + (64 << 10) && cycle->goal >= 4 << 20;
        /* With GOGC off a trace gives no goal, and only a limit lets the heap trigger a cycle. */
        bool limit_only = had_no_goal(cycle) && cycle->trigger == TRI_TRIGGER_HEAP;
        cycle->limited =
            limit_only || (range_of(cycle, source, &range) && (range.high < 0.9 * gogc || no_room));
    }
}

bool tri_infer_gogc(GArray *cycles, enum tri_imported source, int64_t *gogc)
{
    g_autofree int *changes = g_new0(int, MOST_GOGC + 2);
    double highest[WITNESSES] = {}, first = 0;
    guint voters = 0, without_goal = 0;
    struct range range;
    for (guint i = 0; i < cycles->len; i++) {
        const struct tri_cycle *cycle = &g_array_index(cycles, struct tri_cycle, i);
        without_goal += had_no_goal(cycle);
        if (!range_of(cycle, source, &range))
            continue;
        voters++;
        changes[(int)ceil(range.low)]++;
        changes[(int)range.high + 1]--;
        if (!range.raised)
            offer(highest, range.low);
        /* Nothing but GOGC goes into a process's first goal, so one witness is enough there. Before
         * Go 1.18 that goal could be a quarter higher. */
        if (!range.raised && cycle->sequence == TRI_FIRST_OF_PROCESS)
            first = range.low / 1.25;
    }
    int support = 0;
    *gogc =
        without_goal > voters ? -1 : elect(changes, fmax(first, highest[WITNESSES - 1]), &support);
    mark_limited(cycles, source, *gogc < 0 ? INFINITY : (double)*gogc);
    return *gogc < 0 || (*gogc > 0 && support >= 2);
}
