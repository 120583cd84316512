/* trace/analysis/findings.c: the rules. docs/go-workloads.md gives the reason for each threshold.
 *
 * A rule multiplies its thresholds by `bar`. That is 1, except to ask how near a miss was. */
#include "trace/analysis/findings.h"

#include <glib/gi18n.h>

constexpr uint64_t MS = 1000000;
constexpr uint64_t MIB = 1 << 20;

/* Less than this is a program's start or a single event, and shows no habit. */
constexpr int FEW_CYCLES = 5;
constexpr uint64_t SHORT_NS = 100 * MS;

constexpr double TIGHT_ROOM = 0.5; /* of the live heap, between it and the goal */
constexpr double THRASHING_CPU = 0.15;
constexpr double COSTLY_CPU = 0.10;
constexpr int FREQUENT_PER_S = 50;
constexpr double ASSIST_CPU = 0.05;
constexpr uint64_t LONG_ASSIST_NS = 10 * MS;
constexpr int FORCED_CYCLES = 2;
constexpr double FORCED_SHARE = 0.10; /* of all cycles */
constexpr double FORCED_CPU = 0.01;
constexpr uint64_t LONG_PAUSE_NS = 5 * MS;
constexpr double PAUSED_SHARE = 0.05;
constexpr double QUARTER_GROWTH = 0.05;
constexpr uint64_t GROWTH_BYTES = 16 * MIB;
constexpr double BORDER = 0.15; /* of a threshold, on either side of it */

#define BYTES(value) tri_label_bytes(value).text
#define COUNT(value) tri_label_count(value).text
#define TIME(value) tri_label_time(value).text
#define SHARE(value) tri_label_quantity(value, TRI_UNIT_SHARE).text

/* Some of the cycles, each with the time since the one before. */
struct selection {
    uint64_t count, cpu_ns, time;
    double cpu_share;
    const struct tri_cycle *worst; /* the one that took the largest share of its time */
};

typedef bool cycle_test(const struct tri_analysis *analysis, size_t index);

static struct selection select_cycles(const struct tri_analysis *analysis, cycle_test *test)
{
    struct selection selection = {};
    double worst = -1;
    for (size_t i = 0; i < analysis->cycles->len; i++) {
        const struct tri_cycle *cycle = tri_analysis_cycle(analysis, i);
        if (!test(analysis, i))
            continue;
        uint64_t cpu_ns = tri_collector_ns(cycle->cpu_ns);
        uint64_t time = (cycle->end - cycle->since) / (1 + (uint64_t)cycle->skipped);
        selection.count++;
        selection.cpu_ns += cpu_ns;
        selection.time += time;
        double share = cycle->sequence == TRI_FIRST_SEEN ? 0 : tri_share(cpu_ns, time);
        if (share > worst) {
            worst = share;
            selection.worst = cycle;
        }
    }
    selection.cpu_share =
        tri_share(selection.cpu_ns, (double)selection.time * analysis->last->procs);
    return selection;
}

static bool shows_habits(const struct tri_analysis *analysis)
{
    return analysis->cycles->len >= FEW_CYCLES && tri_analysis_duration(analysis) >= SHORT_NS;
}

static bool find_lost_objects(const struct tri_analysis *analysis, [[maybe_unused]] double bar,
                              struct tri_diagnosis *finding)
{
    if (!analysis->lost_objects)
        return false;
    finding->title = _("Reachable objects were lost");
    finding->evidence =
        g_strdup_printf(ngettext("Marking missed %s object that the program could still reach.",
                                 "Marking missed %s objects that the program could still reach.",
                                 analysis->lost_objects),
                        COUNT(analysis->lost_objects));
    finding->advice = _("Put back any safeguard that was knocked out, and look for a pointer that "
                        "is stored without the barrier or kept outside the roots. `tricolor check` "
                        "shows which invariant broke first.");
    finding->worst = analysis->first_loss;
    return true;
}

static bool is_squeezed(const struct tri_analysis *analysis, size_t index)
{
    const struct tri_cycle *cycle = tri_analysis_cycle(analysis, index);
    uint64_t goal = cycle->goal == TRI_NO_BOUND ? cycle->heap_end : cycle->goal;
    return cycle->limited && cycle->trigger == TRI_TRIGGER_HEAP &&
           (double)goal < (1 + TIGHT_ROOM) * (double)cycle->marked_before;
}

static bool find_memory_limit(const struct tri_analysis *analysis, double bar,
                              struct tri_diagnosis *finding)
{
    struct selection squeezed = select_cycles(analysis, is_squeezed);
    if (squeezed.count < FEW_CYCLES || squeezed.cpu_share < bar * THRASHING_CPU)
        return false;
    finding->title = _("The collector is thrashing against the memory limit");
    finding->evidence = g_strdup_printf(
        _("In %1$s of %2$s cycles a memory limit left the heap little room to grow."
          " During those cycles the collector took %3$s of the CPU. At the worst, %4$s was "
          "live and the next cycle began at %5$s."),
        COUNT(squeezed.count), COUNT(analysis->cycles->len), SHARE(squeezed.cpu_share),
        BYTES(squeezed.worst->marked_before), BYTES(squeezed.worst->heap_begin));
    finding->advice = _("Raise GOMEMLIMIT to about twice the live heap, or keep less alive. A "
                        "higher GOGC cannot help while the limit sets the goal.");
    finding->worst = squeezed.worst->begin;
    return true;
}

/* One last runtime.GC() is how programs tidy up before a profile or an exit. */
static bool is_forced_early(const struct tri_analysis *analysis, size_t index)
{
    if (tri_analysis_cycle(analysis, index)->trigger != TRI_TRIGGER_FORCED ||
        index + 1 == analysis->cycles->len)
        return false;
    enum tri_sequence next = tri_analysis_cycle(analysis, index + 1)->sequence;
    return next == TRI_FOLLOWS || next == TRI_FOLLOWS_A_GAP;
}

static bool find_forced_cycles(const struct tri_analysis *analysis, double bar,
                               struct tri_diagnosis *finding)
{
    struct selection forced = select_cycles(analysis, is_forced_early);
    double cpu_share = tri_cpu_share(analysis, forced.cpu_ns);
    if (forced.count < FORCED_CYCLES ||
        (forced.count < bar * FORCED_SHARE * analysis->cycles->len && cpu_share < bar * FORCED_CPU))
        return false;
    finding->title = _("The program forces collections");
    finding->evidence = g_strdup_printf(
        _("%1$s of %2$s cycles were asked for by the program, not by the pacer. Each caller waits "
          "for a whole cycle and its sweep."),
        COUNT(analysis->forced_cycles), COUNT(analysis->cycles->len));
    finding->advice = _("Remove the calls of runtime.GC and debug.FreeOSMemory, and look for a "
                        "monitor that fetches heap profiles with gc=1. To bound memory, set "
                        "GOMEMLIMIT instead.");
    finding->worst = forced.worst->begin;
    return true;
}

static double mean_live(const struct tri_analysis *analysis, size_t *index, size_t end,
                        uint64_t until)
{
    double sum = 0;
    size_t first = *index;
    for (; *index < end && tri_analysis_cycle(analysis, *index)->end <= until; ++*index)
        sum += (double)tri_analysis_cycle(analysis, *index)->marked;
    return tri_share(sum, (double)(*index - first));
}

/* Whether the live heap is higher in each quarter of the time that these cycles cover. */
static bool keeps_growing(const struct tri_analysis *analysis, double bar, size_t first, size_t end)
{
    if (end - first < FEW_CYCLES)
        return false;
    const struct tri_cycle *oldest = tri_analysis_cycle(analysis, first);
    const struct tri_cycle *newest = tri_analysis_cycle(analysis, end - 1);
    uint64_t quarter = (newest->end - oldest->end) / 4 + 1;
    double before = 0;
    for (uint64_t i = 1; i <= 4; i++) {
        double mean = mean_live(analysis, &first, end, oldest->end + i * quarter);
        /* Cycles grow rarer as the heap grows, so a quarter may have none. */
        if (mean > 0 && mean < (1 + bar * QUARTER_GROWTH) * before)
            return false;
        before = MAX(before, mean);
    }
    return (double)newest->marked >= (double)oldest->marked + bar * GROWTH_BYTES;
}

static bool find_heap_growth(const struct tri_analysis *analysis, double bar,
                             struct tri_diagnosis *finding)
{
    for (size_t end = analysis->cycles->len, first; end > 0; end = first) {
        for (first = end - 1; first > 0; first--)
            if (tri_analysis_cycle(analysis, first)->sequence >= TRI_FIRST_OF_PROCESS)
                break;
        if (!keeps_growing(analysis, bar, first, end))
            continue;
        const struct tri_cycle *oldest = tri_analysis_cycle(analysis, first);
        const struct tri_cycle *newest = tri_analysis_cycle(analysis, end - 1);
        finding->title = _("The live heap keeps growing");
        finding->evidence = g_strdup_printf(
            _("It grew from %1$s to %2$s in %3$s, and was still growing in the last quarter of "
              "that time."),
            BYTES(oldest->marked), BYTES(newest->marked), TIME(newest->end - oldest->end));
        finding->advice =
            _("If the program was still warming up, record for longer. Otherwise something holds "
              "on to memory, and no setting will help: compare two heap profiles, or open a heap "
              "dump to see which roots retain most.");
        finding->worst = newest->begin;
        return true;
    }
    return false;
}

static bool is_paced(const struct tri_analysis *analysis, size_t index)
{
    return tri_analysis_cycle(analysis, index)->trigger == TRI_TRIGGER_HEAP &&
           !is_squeezed(analysis, index);
}

static bool find_frequent_cycles(const struct tri_analysis *analysis, double bar,
                                 struct tri_diagnosis *finding)
{
    struct selection paced = select_cycles(analysis, is_paced);
    double per_s = 1e9 * tri_share(paced.count, tri_analysis_duration(analysis));
    double cpu_share = tri_cpu_share(analysis, paced.cpu_ns);
    if (!shows_habits(analysis) || paced.count < FEW_CYCLES ||
        (cpu_share < bar * COSTLY_CPU && per_s < bar * FREQUENT_PER_S))
        return false;
    finding->title = _("Cycles come too often");
    finding->evidence = g_strdup_printf(
        _("The heap reached its goal %1$s times, once every %2$s, and those cycles took %3$s of "
          "the CPU."),
        COUNT(paced.count), TIME(paced.time / paced.count), SHARE(cpu_share));
    finding->advice =
        _("Trade memory for CPU: doubling GOGC halves the cycles, as long as GOMEMLIMIT leaves "
          "room. A prediction shows what it costs in memory. Allocating less has the same effect.");
    finding->worst = paced.worst->begin;
    return true;
}

static struct tri_moment most_assisted(const struct tri_analysis *analysis)
{
    const struct tri_cycle *worst = tri_analysis_cycle(analysis, 0);
    for (size_t i = 1; i < analysis->cycles->len; i++)
        if (tri_analysis_cycle(analysis, i)->cpu_ns[TRI_CPU_ASSIST] > worst->cpu_ns[TRI_CPU_ASSIST])
            worst = tri_analysis_cycle(analysis, i);
    return worst->begin;
}

/* Appends a sentence, with the space between sentences that the language has. */
G_GNUC_PRINTF(2, 3) static void go_on(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments), *before = *text;
    va_end(arguments);
    *text = g_strdup_printf(C_("two sentences", "%s %s"), before, sentence);
}

/* The program's own calls also pass through runtime/trace, so the package's name is not enough. */
static bool is_tracer(const char *stack)
{
    static const char *const frames[] = {
        "runtime.(*traceAdvancerState).",
        "runtime.traceAdvance",
        "runtime.traceStartReadCPU",
        "runtime.ReadTrace",
        "runtime/trace.Start.",
        "runtime/trace.(*traceMultiplexer).",
        "runtime/trace.(*FlightRecorder).",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++)
        if (strstr(stack, frames[i]))
            return true;
    return false;
}

/* Go's tracer assists too, but only while someone traces, and no request waits for it. */
struct blame {
    uint64_t tracer_ns;
    const struct tri_delay_total *longest; /* holds the program's longest assist */
    const char *stack;                     /* the program's with the most time, or nullptr */
};

static struct blame blame_assists(const struct tri_delays *delays)
{
    static const struct tri_delay_total none;
    struct blame blame = {.longest = &none};
    uint64_t tracer_max_ns = 0;
    const GArray *stacks = delays->assists_by[TRI_BY_STACK];
    for (guint i = 0; i < stacks->len; i++) {
        const struct tri_assist_group *group = &g_array_index(stacks, struct tri_assist_group, i);
        if (is_tracer(group->name)) {
            blame.tracer_ns += group->assists.total_ns;
            tracer_max_ns = MAX(tracer_max_ns, group->assists.max_ns);
            continue;
        }
        blame.stack = blame.stack ?: group->name;
        if (group->assists.max_ns > blame.longest->max_ns)
            blame.longest = &group->assists;
    }
    const struct tri_delay_total *of_all = delays->assist_waits.max_ns > delays->assists.max_ns
                                               ? &delays->assist_waits
                                               : &delays->assists;
    if (of_all->max_ns > tracer_max_ns)
        blame.longest = of_all;
    return blame;
}

static bool find_assists(const struct tri_analysis *analysis, double bar,
                         struct tri_diagnosis *finding)
{
    struct blame blame = blame_assists(&analysis->delays);
    const struct tri_delay_total *longest = blame.longest;
    uint64_t held_ns = analysis->delays.assists.total_ns;
    double cpu_share = tri_cpu_share(analysis, analysis->cpu_ns[TRI_CPU_ASSIST]);
    double own_share = cpu_share * (1 - tri_share(blame.tracer_ns, held_ns));
    if (longest->max_ns < bar * LONG_ASSIST_NS &&
        !(shows_habits(analysis) && own_share >= bar * ASSIST_CPU))
        return false;
    finding->title = _("Goroutines are held up by assists");
    finding->evidence = g_strdup_printf(
        _("Goroutines that allocated during marking had to mark too, for %1$s, which is %2$s of "
          "the CPU. This delay is in no pause."),
        TIME(analysis->cpu_ns[TRI_CPU_ASSIST]), SHARE(cpu_share));
    if (blame.tracer_ns)
        go_on(&finding->evidence,
              _("Go's own tracer accounts for %1$s of the %2$s that goroutines were held, and is "
                "left out from here on."),
              TIME(blame.tracer_ns), TIME(held_ns));
    if (longest->count)
        go_on(&finding->evidence, _("The longest held a goroutine for %s."), TIME(longest->max_ns));
    if (blame.stack) {
        const char *callers = strstr(blame.stack, " < ");
        g_autofree char *frame =
            g_strndup(blame.stack, callers ? (size_t)(callers - blame.stack) : strlen(blame.stack));
        go_on(&finding->evidence, _("Most time went to allocations in %s."), frame);
    }
    finding->advice = _("Allocate less in the goroutines that assist most, or give marking more "
                        "room with a higher GOGC or GOMEMLIMIT.");
    finding->worst = longest->count ? longest->worst : most_assisted(analysis);
    return true;
}

static bool find_long_pauses(const struct tri_analysis *analysis, double bar,
                             struct tri_diagnosis *finding)
{
    const struct tri_delays *delays = &analysis->delays;
    double share = tri_share(delays->pauses.total_ns, tri_analysis_duration(analysis));
    if (delays->pauses.max_ns < bar * LONG_PAUSE_NS &&
        !(shows_habits(analysis) && share >= bar * PAUSED_SHARE))
        return false;
    finding->title = _("Pauses are long");
    finding->evidence = g_strdup_printf(
        _("The longest pause took %1$s and the median %2$s. The world was stopped for %3$s of the "
          "time."),
        TIME(delays->pauses.max_ns), TIME(delays->pause.p50), SHARE(share));
    if (delays->tells_stopping)
        go_on(&finding->evidence, _("The longest wait for every P to stop was %s."),
              TIME(delays->stopping.max));
    const struct tri_setup *setup = &analysis->last->setup;
    finding->advice =
        setup->termination == TRI_PROTOCOL_RAGGED && setup->stacks == TRI_STACKS_ONCE
            ? _("A pause does little work, so a long one usually waits for a thread that is not "
                "running. Keep GOMAXPROCS within the container's CPU quota, and look for "
                "throttling, swapping or an overloaded machine.")
            : _("This older design scans stacks or marks inside its pauses. Compare it with the "
                "collector of Go 1.26.");
    finding->worst = delays->pauses.worst;
    return true;
}

static void clear_finding(void *finding)
{
    g_free(((struct tri_diagnosis *)finding)->evidence);
}

static GArray *diagnose(const struct tri_analysis *analysis, double bar)
{
    static const struct {
        const char *id, *lesson;
        bool (*find)(const struct tri_analysis *analysis, double bar,
                     struct tri_diagnosis *finding);
    } rules[] = {
        {"lost-objects", "hybrid-barrier", find_lost_objects},
        {"memory-limit", "memory-limit", find_memory_limit},
        {"heap-growth", "roots", find_heap_growth},
        {"forced-cycles", "cycle", find_forced_cycles},
        {"frequent-cycles", "pacer", find_frequent_cycles},
        {"assists", "assists", find_assists},
        {"long-pauses", "first-pause", find_long_pauses},
    };
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(struct tri_diagnosis));
    g_array_set_clear_func(findings, clear_finding);
    /* A re-enactment has no behaviour to judge, but it can lose objects. */
    size_t count = analysis->last->setup.reenactment ? 1 : G_N_ELEMENTS(rules);
    for (size_t i = 0; i < count; i++) {
        struct tri_diagnosis finding = {.id = rules[i].id, .lesson = rules[i].lesson};
        if (rules[i].find(analysis, bar, &finding))
            g_array_append_val(findings, finding);
    }
    return findings;
}

GArray *tri_diagnose(const struct tri_analysis *analysis)
{
    return diagnose(analysis, 1);
}

/* Two runs of one program can fall on either side of a threshold, so both are told it is near. */
static char *headline(const struct tri_analysis *analysis, const GArray *findings, double share)
{
    g_autoptr(GArray) moved = diagnose(analysis, findings->len ? 1 + BORDER : 1 - BORDER);
    if (findings->len)
        return g_strdup(
            moved->len
                ? _("The collector needs attention.")
                : _("The collector is borderline: each finding is just over its threshold."));
    if (moved->len)
        return g_strdup_printf(
            _("The collector is borderline: it is just under the threshold for “%s”."),
            g_array_index(moved, struct tri_diagnosis, 0).title);
    if (shows_habits(analysis) ||
        (share < COSTLY_CPU && tri_analysis_duration(analysis) >= SHORT_NS))
        return g_strdup(_("The collector is not the problem."));
    return g_strdup(_("Nothing stands out about the collector, but this is too short to tell."));
}

static char *judge(const struct tri_analysis *analysis, const GArray *findings)
{
    if (analysis->lost_objects)
        return g_strdup(_("The collector lost objects that were still reachable."));
    if (analysis->last->setup.reenactment)
        return g_strdup(_("This re-enacts a heap, so there is no program's behaviour to judge."));
    if (!findings->len && !analysis->delays.pauses.count)
        return g_strdup_printf(_("No cycle began or ended in these %s."),
                               TIME(tri_analysis_duration(analysis)));
    double share = tri_cpu_share(analysis, tri_collector_ns(analysis->cpu_ns));
    char *verdict = headline(analysis, findings, share);
    go_on(&verdict, _("It took %1$s of the CPU, and its longest pause was %2$s."), SHARE(share),
          TIME(analysis->delays.pauses.max_ns));
    return verdict;
}

char *tri_verdict(const struct tri_analysis *analysis, const GArray *findings)
{
    if (tri_analysis_is_blank(analysis))
        return g_strdup(
            _("The recording breaks off before its first step, so there is nothing to judge."));
    char *verdict = judge(analysis, findings);
    if (analysis->interleaved)
        go_on(&verdict, "%s",
              _("The log mixes the lines of several processes, so its rates mean little: give "
                "each process a file of its own."));
    if (!analysis->last->setup.threaded)
        go_on(&verdict, "%s", _("These times come from a virtual clock."));
    return verdict;
}
