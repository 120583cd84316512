/* trace/analysis/measures.c: name each figure once. */
#include "trace/analysis/measures.h"

#include <glib/gi18n.h>
#include <math.h>

struct sheet {
    const struct tri_analysis *analysis;
    GArray *rows;
    const char *section;
};

/* The row stays valid until the next is added. */
static struct tri_measure *add(struct sheet *sheet, const char *key, const char *label,
                               enum tri_unit unit, double value)
{
    struct tri_measure row = {key, sheet->section, label, nullptr, false, unit, value, NAN};
    g_array_append_val(sheet->rows, row);
    return &g_array_index(sheet->rows, struct tri_measure, sheet->rows->len - 1);
}

static struct tri_measure *add_part(struct sheet *sheet, const char *key, const char *label,
                                    enum tri_unit unit, double value)
{
    struct tri_measure *row = add(sheet, key, label, unit, value);
    row->is_part = true;
    return row;
}

static bool is_log(const struct sheet *sheet)
{
    return sheet->analysis->last->setup.imported == TRI_IMPORTED_LOG;
}

static bool is_ours(const struct sheet *sheet)
{
    return !sheet->analysis->last->setup.imported;
}

static void add_cycles(struct sheet *sheet)
{
    const struct tri_analysis *analysis = sheet->analysis;
    double duration = (double)tri_analysis_duration(analysis);
    sheet->section = _("Run");
    add(sheet, "duration_ns", _("Duration"), TRI_UNIT_NS, duration);
    if (!tri_analysis_is_blank(analysis))
        add(sheet, "procs", _("Ps"), TRI_UNIT_COUNT, analysis->last->procs)->term = "p";
    if (analysis->processes > 1)
        add(sheet, "processes", _("Runs of the program"), TRI_UNIT_COUNT, analysis->processes);
    if (analysis->knows_gogc)
        add(sheet, "gogc", is_ours(sheet) ? _("GOGC") : _("GOGC, inferred from the goals"),
            TRI_UNIT_GOGC, analysis->gogc < 0 ? INFINITY : (double)analysis->gogc)
            ->term = "gogc";
    if (analysis->memory_limit != TRI_NO_BOUND)
        add(sheet, "memory_limit_bytes", _("Memory limit"), TRI_UNIT_BYTES, analysis->memory_limit)
            ->term = "memory-limit";

    sheet->section = _("Cycles");
    add(sheet, "cycles", _("Finished cycles"), TRI_UNIT_COUNT, analysis->cycles->len)->term =
        "cycle";
    add_part(sheet, "forced_cycles", _("Forced"), TRI_UNIT_COUNT, analysis->forced_cycles);
    add_part(sheet, "limited_cycles", _("With a goal set by a memory limit"), TRI_UNIT_COUNT,
             analysis->limited_cycles)
        ->term = "memory-limit";
    add_part(sheet, "cycles_per_s", _("Rate"), TRI_UNIT_PER_SECOND,
             1e9 * tri_share(analysis->cycles->len, duration));
    if (is_log(sheet))
        add(sheet, "unreadable_cycles", _("Unreadable lines"), TRI_UNIT_COUNT,
            analysis->unreadable_cycles);
    if (!is_ours(sheet))
        return;
    add(sheet, "ragged_rounds", _("Ragged rounds"), TRI_UNIT_COUNT, analysis->ragged_rounds)->term =
        "ragged-barrier";
    add(sheet, "restarts", _("Restarts"), TRI_UNIT_COUNT, analysis->restarts)->term =
        "node-restart";
}

static void add_percentiles(struct sheet *sheet, const char *const keys[3],
                            const struct tri_percentiles *lengths)
{
    add_part(sheet, keys[0], _("90th percentile"), TRI_UNIT_NS, lengths->p90);
    add_part(sheet, keys[1], _("99th percentile"), TRI_UNIT_NS, lengths->p99);
    add_part(sheet, keys[2], _("Longest"), TRI_UNIT_NS, lengths->max);
}

#define ADD_PERCENTILES(sheet, name, label, lengths)                                          \
    (add(sheet, name "_p50_ns", label, TRI_UNIT_NS, (lengths)->p50),                          \
     add_percentiles(sheet, (const char *[]){name "_p90_ns", name "_p99_ns", name "_max_ns"}, \
                     lengths))

static void add_pauses(struct sheet *sheet)
{
    const struct tri_delays *delays = &sheet->analysis->delays;
    sheet->section = _("Pauses");
    add(sheet, "pauses", _("Pauses"), TRI_UNIT_COUNT, delays->pauses.count)->term =
        "stop-the-world";
    add_part(sheet, "pause_total_ns", _("In all"), TRI_UNIT_NS, delays->pauses.total_ns)->share =
        tri_share(delays->pauses.total_ns, tri_analysis_duration(sheet->analysis));
    ADD_PERCENTILES(sheet, "pause", _("Median pause"), &delays->pause);
    if (!delays->tells_stopping)
        return;
    ADD_PERCENTILES(sheet, "stopping", _("Median time to stop"), &delays->stopping);
    ADD_PERCENTILES(sheet, "stopped", _("Median time stopped"), &delays->stopped);
}

static void add_use(struct sheet *sheet, const char *key, const char *label, const char *term,
                    enum tri_cpu_use use)
{
    uint64_t ns = sheet->analysis->cpu_ns[use];
    struct tri_measure *row = add(sheet, key, label, TRI_UNIT_NS, ns);
    row->is_part = use != TRI_CPU_IDLE && use != TRI_CPU_SWEEP;
    row->term = term;
    row->share = tri_cpu_share(sheet->analysis, ns);
}

static void add_cpu(struct sheet *sheet)
{
    uint64_t collector = tri_collector_ns(sheet->analysis->cpu_ns);
    double share = tri_cpu_share(sheet->analysis, collector);
    sheet->section = _("Where the CPU went");
    add(sheet, "collector_cpu_share", _("The collector's share"), TRI_UNIT_SHARE, share);
    add(sheet, "collector_cpu_ns", _("The collector's time"), TRI_UNIT_NS, collector);
    if (is_log(sheet)) {
        add_use(sheet, "background_ns", _("Dedicated and fractional workers"), "mark-worker",
                TRI_CPU_DEDICATED);
    } else {
        add_use(sheet, "dedicated_ns", _("Dedicated workers"), "dedicated-worker",
                TRI_CPU_DEDICATED);
        add_use(sheet, "fractional_ns", _("Fractional workers"), "fractional-worker",
                TRI_CPU_FRACTIONAL);
    }
    add_use(sheet, "assist_cpu_ns", _("Assists"), "assist", TRI_CPU_ASSIST);
    add_use(sheet, "pause_cpu_ns", _("Pauses, on every P"), "stop-the-world", TRI_CPU_PAUSE);
    add_use(sheet, "idle_ns", _("Marking on idle Ps"), "idle-worker", TRI_CPU_IDLE);
    if (!is_log(sheet))
        add_use(sheet, "sweep_ns", is_ours(sheet) ? _("Background sweeping") : _("Sweeping"),
                "sweep", TRI_CPU_SWEEP);
}

static void add_utilisation(struct sheet *sheet)
{
    static const struct {
        uint64_t window_ns;
        const char *key, *label;
    } shown[] = {
        {1000000, "mmu_1ms", N_("In any 1 ms")},
        {10000000, "mmu_10ms", N_("In any 10 ms")},
        {100000000, "mmu_100ms", N_("In any 100 ms")},
        {1000000000, "mmu_1s", N_("In any second")},
    };
    const GArray *mmu = sheet->analysis->mmu;
    sheet->section = _("Minimum mutator utilisation");
    for (guint i = 0; i < mmu->len; i++) {
        const struct tri_mmu_point *point = &g_array_index(mmu, struct tri_mmu_point, i);
        for (size_t j = 0; j < G_N_ELEMENTS(shown); j++)
            if (point->window_ns == shown[j].window_ns)
                add(sheet, shown[j].key, _(shown[j].label), TRI_UNIT_SHARE, point->utilisation)
                    ->term = "mutator";
    }
}

static void add_assists(struct sheet *sheet)
{
    const struct tri_delays *delays = &sheet->analysis->delays;
    if (is_log(sheet))
        return;
    sheet->section = _("Assists");
    add(sheet, "assists", _("Assists"), TRI_UNIT_COUNT, delays->assists.count)->term = "assist";
    add_part(sheet, "assist_total_ns", is_ours(sheet) ? _("In all") : _("In all, with waiting"),
             TRI_UNIT_NS, delays->assists.total_ns);
    add_part(sheet, "assist_max_ns", _("Longest"), TRI_UNIT_NS, delays->assists.max_ns);
    add(sheet, "assist_wait_ns", _("Waiting for the workers' credit"), TRI_UNIT_NS,
        delays->assist_waits.total_ns)
        ->term = "assist-debt";
}

static void add_live_heap(struct sheet *sheet)
{
    const struct tri_analysis *analysis = sheet->analysis;
    double allocated = 0, time = 0, most_live = 0;
    const struct tri_cycle *cycle = nullptr;
    for (size_t i = 0; i < analysis->cycles->len; i++) {
        cycle = tri_analysis_cycle(analysis, i);
        most_live = fmax(most_live, (double)cycle->marked);
        if (cycle->sequence != TRI_FIRST_SEEN) {
            allocated += (double)cycle->allocated;
            time += (double)(cycle->end - cycle->since);
        }
    }
    if (!cycle)
        return;
    add(sheet, "marked_bytes", _("Live after the last cycle"), TRI_UNIT_BYTES, cycle->marked)
        ->term = "heap-marked";
    if (is_ours(sheet))
        add_part(sheet, "marked_objects", _("Objects"), TRI_UNIT_COUNT,
                 analysis->last->pacer.totals.marked_objects);
    add(sheet, "live_peak_bytes", _("Most live after any cycle"), TRI_UNIT_BYTES, most_live);
    if (cycle->knows_goal)
        add(sheet, "goal_bytes", _("Goal of the last cycle"), TRI_UNIT_BYTES,
            cycle->goal == TRI_NO_BOUND ? INFINITY : (double)cycle->goal)
            ->term = "heap-goal";
    if (time > 0)
        add(sheet, "allocated_bytes_per_s", _("Allocation rate"), TRI_UNIT_BYTES_PER_SECOND,
            1e9 * allocated / time);
}

static void add_heap(struct sheet *sheet)
{
    const struct tri_analysis *analysis = sheet->analysis;
    sheet->section = _("Heap");
    add(sheet, "heap_peak_bytes", _("Peak"), TRI_UNIT_BYTES, analysis->heap_peak_bytes)->term =
        "heap-live";
    add_live_heap(sheet);
    if (!is_ours(sheet))
        return;
    add(sheet, "scavenged_bytes", _("Given back to the system"), TRI_UNIT_BYTES,
        analysis->scavenged_bytes)
        ->term = "scavenger";
    if (analysis->lost_objects)
        add(sheet, "lost_objects", _("Objects that checkmark found lost"), TRI_UNIT_COUNT,
            analysis->lost_objects)
            ->term = "checkmark";
    if (analysis->leaked_goroutines)
        add(sheet, "leaked_goroutines", _("Goroutines found leaked"), TRI_UNIT_COUNT,
            analysis->leaked_goroutines)
            ->term = "goroutine-leak";
    if (analysis->last->setup.detail == TRI_LEVEL_PHASES)
        return;
    add(sheet, "allocated_objects", _("Objects allocated"), TRI_UNIT_COUNT,
        analysis->allocated_objects);
    add(sheet, "freed_objects", _("Objects freed"), TRI_UNIT_COUNT, analysis->freed_objects);
    add(sheet, "span_scans", _("Span scans by Green Tea"), TRI_UNIT_COUNT, analysis->span_scans)
        ->term = "green-tea";
    add_part(sheet, "span_scan_objects", _("Gray objects that they began with"), TRI_UNIT_COUNT,
             analysis->span_scan_objects);
}

GArray *tri_measures(const struct tri_analysis *analysis)
{
    struct sheet sheet = {analysis, g_array_new(FALSE, FALSE, sizeof(struct tri_measure)), nullptr};
    add_cycles(&sheet);
    add_cpu(&sheet);
    add_pauses(&sheet);
    add_assists(&sheet);
    add_utilisation(&sheet);
    add_heap(&sheet);
    return sheet.rows;
}

const struct tri_measure *tri_measure_find(const GArray *measures, const char *key)
{
    for (guint i = 0; i < measures->len; i++)
        if (g_str_equal(g_array_index(measures, struct tri_measure, i).key, key))
            return &g_array_index(measures, struct tri_measure, i);
    return nullptr;
}

struct tri_label tri_measure_text(const struct tri_measure *measure)
{
    struct tri_label value = tri_label_quantity(measure->value, measure->unit), both;
    if (isnan(measure->share))
        return value;
    g_snprintf(both.text, sizeof both.text, "%s (%s)", value.text,
               tri_label_quantity(measure->share, TRI_UNIT_SHARE).text);
    return both;
}

struct tri_label tri_label_change(double before, double after)
{
    struct tri_label label = {""};
    double ratio = after / before;
    if (!isfinite(before) || !isfinite(ratio) || fabs(ratio - 1) < 0.005)
        return label;
    if (ratio >= 2)
        g_snprintf(label.text, sizeof label.text, ratio < 10 ? "×%.1f" : "×%.0f", ratio);
    else
        g_snprintf(label.text, sizeof label.text, "%s%.0f%%", ratio < 1 ? "−" : "+",
                   100 * fabs(ratio - 1));
    return label;
}
