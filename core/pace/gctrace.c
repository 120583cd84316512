/* core/pace/gctrace.c: the lines of gctrace and gcpacertrace, in Go's formats, on standard error.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/platform/os.h"
#include "core/runtime.h"

#define PRINT(...) ((void)fprintf(stderr, __VA_ARGS__))
#define FORMAT(text, size, ...) ((void)snprintf(text, size, __VA_ARGS__))

/* Whole from 10 ms up; below that two significant digits, cut, and at most three decimals. */
void format_milliseconds(char text[static 24], int64_t ns)
{
    int64_t us = ns / MICROSECOND;
    if (us >= 10000 || us == 0)
        FORMAT(text, 24, "%" PRId64, us / 1000);
    else if (us >= 1000)
        FORMAT(text, 24, "%d.%d", (int)(us / 1000), (int)(us / 100 % 10));
    else if (us >= 100)
        FORMAT(text, 24, "0.%d", (int)(us / 10));
    else
        FORMAT(text, 24, "0.%03d", (int)us);
}

/* The fewest digits that read back exactly, with an exponent outside 0.0001 to 1e6. */
void format_shortest(char text[static 32], double value)
{
    int digits = 0;
    do
        FORMAT(text, 32, "%.*e", digits++, value);
    while (digits < 17 && strtod(text, nullptr) != value);
    const char *exponent = strchr(text, 'e');
    int power = exponent ? (int)strtol(exponent + 1, nullptr, 10) : 6;
    if (power >= -4 && power < 6)
        FORMAT(text, 32, "%.*f", MAX(digits - 1 - power, 0), value);
    /* The program's locale may have a decimal comma. */
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
}

static void print_scan_line(const char *heading, struct scan_counts counts)
{
    PRINT("scan: %s %" PRIu64 "+%" PRIu64 "+0=%" PRIu64 " objs, %" PRIu64 "+0=%" PRIu64 " spans\n",
          heading, counts.single_objects, counts.sparse_objects,
          counts.single_objects + counts.sparse_objects, counts.sparse_spans, counts.sparse_spans);
}

static void print_scan_counts(struct scan_counts counts[static SIZE_CLASSES])
{
    struct scan_counts total = {};
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        total.single_objects += counts[i].single_objects;
        total.sparse_objects += counts[i].sparse_objects;
        total.sparse_spans += counts[i].sparse_spans;
    }
    print_scan_line("total", total);
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        char heading[24] = "class L";
        if (i)
            FORMAT(heading, sizeof heading, "class %uB", size_classes[i].bytes);
        if (counts[i].single_objects + counts[i].sparse_objects)
            print_scan_line(heading, counts[i]);
        counts[i] = (struct scan_counts){};
    }
}

/* After the last pause, and before the next cycle can start. */
void print_cycle(struct tri_heap *heap, struct cycle_report report)
{
    struct marker *mark = &heap->mark;
    const struct cycle_times *times = &mark->times;
    struct tri_stats stats;
    tri_read_stats(heap, &stats);
    bool one_pause = heap->settings.termination == TRI_ONE_PAUSE;
    int64_t first = one_pause ? 0 : (int64_t)stats.first_pause_ns,
            last = (int64_t)stats.last_pause_ns;
    int64_t cpus = heap->driver.stepped ? heap->procs : MIN(heap->procs, os_cpu_count());
    int64_t values[] = {first,
                        MAX(times->last_pause_start - times->start - first, 0),
                        last,
                        first * cpus,
                        times->assist,
                        times->by_mode[TRI_WORKER_DEDICATED] +
                            times->by_mode[TRI_WORKER_FRACTIONAL],
                        times->by_mode[TRI_WORKER_IDLE],
                        last * cpus};
    char ms[COUNT_OF(values)][24];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        format_milliseconds(ms[i], values[i]);

    PRINT("%sgc %" PRIu32 " @%" PRId64 ".%03" PRId64
          "s %d%%%s: %s+%s+%s ms clock, %s+%s/%s/%s+%s ms cpu, %" PRIu64 "->%" PRIu64 "->%" PRIu64
          " MB, %" PRIu64 " MB goal, %" PRIu64 " MB stacks, %" PRIu64 " MB globals, %d P%s\n",
          mark->trigger == TRI_TRIGGER_TIME ? "GC forced\n" : "", mark->cycle,
          times->start / SECOND, times->start / MILLISECOND % 1000,
          (int)(stats.gc_cpu_fraction * 100),
          mark->finds_leaks ? " (checking for goroutine leaks)" : "", ms[0], ms[1], ms[2], ms[3],
          ms[4], ms[5], ms[6], ms[7], report.live_at_start / MIB, report.live_at_end / MIB,
          stats.marked_bytes / MIB, MIN(report.goal, INT64_MAX) / MIB,
          heap->pace.pacer.stack_scan / MIB, heap->pace.pacer.globals_scan / MIB, heap->procs,
          mark->trigger == TRI_TRIGGER_FORCED ? " (forced)" : "");
    if (heap->settings.gctrace > 1)
        print_scan_counts(mark->scan_counts);
}

void print_pacer_start(const struct tri_heap *heap, struct tri_pacer_workers workers)
{
    char ratio[32], fraction[32];
    format_shortest(ratio, current_assist_ratio(heap));
    format_shortest(fraction, workers.fractional_goal);
    PRINT("pacer: assist ratio=%s (scan %" PRIu64 " MB in %" PRIu64 "->%" PRIu64
          " MB) workers=%d+%s\n",
          ratio, heap->counts.scannable / MIB, heap->counts.live / MIB,
          MIN(current_targets(heap).goal, INT64_MAX) / MIB, workers.dedicated, fraction);
}

void print_pacer_sample(const struct tri_heap *heap, const struct tri_pacer *before,
                        struct tri_pacer_cycle cycle)
{
    const struct marker *mark = &heap->mark;
    char cons_mark[32];
    format_shortest(cons_mark, before->cons_mark);
    PRINT("pacer: %d%% CPU (25 exp.) for %" PRId64 "+%" PRId64 "+%" PRId64 " B work (%" PRIu64
          " B exp.) in %" PRIu64 " B -> %" PRIu64 " B (∆goal %" PRId64 ", cons/mark %s)\n",
          (int)(25 + 100 * cycle.assist_share), mark->heap_work, mark->stack_work,
          mark->globals_work, tri_pacer_expected_work(before), before->triggered, cycle.heap_live,
          (int64_t)(cycle.heap_live - MIN(cycle.goal, INT64_MAX)), cons_mark);
}

void print_sweep_done(const struct tri_heap *heap)
{
    uint64_t live = load_relaxed(&heap->counts.live);
    char rate[32];
    format_shortest(rate, heap->sweep.pages_per_byte);
    PRINT("pacer: sweep done at heap size %" PRIu64 "MB; allocated %" PRIu64
          "MB during sweep; swept %" PRIu64 " pages at %s pages/byte\n",
          live / MIB, sub_or_zero(live, heap->sweep.live_basis) / MIB,
          load_relaxed(&heap->sweep.pages_swept), rate);
}
