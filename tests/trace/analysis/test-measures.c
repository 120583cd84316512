/* tests/trace/analysis/test-measures.c: CPU, utilisation and pauses, against counting by hand. */
#include <math.h>

#include "tests/trace/analysis/logs.h"
#include "tests/trace/tape.h"
#include "trace/analysis/measures.h"
#include "trace/story/glossary.h"

enum { PROCS = 3, TICKS = 3000, TICK = 1000 };

/* A recording, and for each tick of it how many Ps the program lacked. */
struct noise {
    struct tri_input *recording;
    int lost[TICKS];
};

#define AT(tape, tick, p, ...) \
    ((tape)->time = (uint64_t)(tick) * TICK - TAPE_TICK, PUT(tape, p, __VA_ARGS__))

static void toggle_p(struct tape *tape, int tick, int p, int *use, GRand *random)
{
    if (*use == TRI_CPU_ASSIST)
        AT(tape, tick, p, ASSIST_END, 0);
    else if (*use >= 0)
        AT(tape, tick, p, WORKER_END, 0);
    static const int uses[] = {TRI_CPU_DEDICATED, TRI_CPU_FRACTIONAL, TRI_CPU_IDLE, TRI_CPU_ASSIST};
    *use = *use >= 0 ? -1 : uses[g_rand_int_range(random, 0, 4)];
    if (*use == TRI_CPU_ASSIST)
        AT(tape, tick, p, ASSIST_BEGIN, 1 + p);
    else if (*use >= 0)
        AT(tape, tick, p, WORKER_BEGIN, 9, *use);
}

static void make_noise(struct noise *noise, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct tape tape = tape_new();
    tape_setting(&tape, "procs=3");
    AT(&tape, 1, 0, READY, 0);
    int use[PROCS] = {-1, -1, -1};
    bool paused = false;
    for (int tick = 1; tick < TICKS; tick++) {
        int dice = g_rand_int_range(random, 0, paused ? 4 : 100);
        if (dice == 0 && paused)
            AT(&tape, tick, 0, PAUSE_END, 0);
        else if (dice == 0)
            AT(&tape, tick, 0, PAUSE_BEGIN, TRI_PAUSE_MARK_TERMINATION);
        else if (dice <= PROCS && !paused)
            toggle_p(&tape, tick, dice - 1, &use[dice - 1], random);
        paused ^= dice == 0;
        noise->lost[tick] = 0;
        for (int p = 0; p < PROCS; p++)
            noise->lost[tick] += paused || (use[p] >= 0 && use[p] != TRI_CPU_IDLE);
    }
    AT(&tape, TICKS, 0, HEAP_LIVE, 0);
    noise->recording = tape_input(&tape);
}

static int lost_in(const struct noise *noise, int from, int to)
{
    int lost = 0;
    for (int tick = from; tick < to; tick++)
        lost += noise->lost[tick];
    return lost;
}

static void check_period(const struct noise *noise, int from, int to)
{
    g_autoptr(TriAnalysis) analysis = tri_analyse(
        noise->recording, (struct tri_period){from * TICK, to * TICK}, nullptr, nullptr);
    g_assert_cmpuint(tri_collector_ns(analysis->cpu_ns), ==, lost_in(noise, from, to) * TICK);
    g_assert_cmpuint(analysis->mmu->len, >=, 4);
    for (guint i = 0; i < analysis->mmu->len; i++) {
        const struct tri_mmu_point *point = &g_array_index(analysis->mmu, struct tri_mmu_point, i);
        int window = (int)(point->window_ns / TICK), at = (int)(point->worst_at / TICK), most = 0;
        for (int start = from; start + window <= to; start++)
            most = MAX(most, lost_in(noise, start, start + window));
        g_assert_cmpfloat_with_epsilon(point->utilisation, 1 - (double)most / window / PROCS, 1e-9);
        g_assert_cmpint(lost_in(noise, at, at + window), ==, most);
    }
}

static void test_cpu_and_utilisation(void)
{
    for (guint32 seed = 0; seed < 5; seed++) {
        struct noise noise;
        make_noise(&noise, seed);
        check_period(&noise, 1, TICKS);
        check_period(&noise, 777, 1234);
        tri_input_unref(noise.recording);
    }
}

static double measure(const struct tri_analysis *analysis, const char *key)
{
    g_autoptr(GArray) measures = tri_measures(analysis);
    for (guint i = 0; i < measures->len; i++) {
        const char *term = g_array_index(measures, struct tri_measure, i).term;
        g_assert_true(!term || tri_glossary_find(term));
    }
    return tri_measure_find(measures, key) ? tri_measure_find(measures, key)->value : NAN;
}

static void test_pause_percentiles(void)
{
    struct tape tape = tape_new();
    for (int i = 1; i <= 200; i++) {
        int length = 1 + i * 77 % 200; /* each of 1 to 200 once */
        AT(&tape, 1000 * i, 0, PAUSE_BEGIN, TRI_PAUSE_SWEEP_TERMINATION);
        AT(&tape, 1000 * i + 1, 0, WORLD_STOPPED, 0);
        AT(&tape, 1000 * i + length, 0, PAUSE_END, 0);
        AT(&tape, 1000 * i + 300, 0, PAUSE_BEGIN, TRI_PAUSE_OTHER);
        AT(&tape, 1000 * i + 900, 0, PAUSE_END, 0);
    }
    g_autoptr(TriInput) recording = tape_input(&tape);
    g_autoptr(TriAnalysis) analysis = tri_analyse(recording, TRI_ALL_TIME, nullptr, nullptr);
    g_assert_cmpfloat(measure(analysis, "pauses"), ==, 200);
    g_assert_cmpfloat(measure(analysis, "pause_p50_ns"), ==, 100 * TICK);
    g_assert_cmpfloat(measure(analysis, "pause_p99_ns"), ==, 198 * TICK);
    g_assert_cmpfloat(measure(analysis, "pause_max_ns"), ==, 200 * TICK);
    g_assert_cmpfloat(measure(analysis, "stopping_max_ns"), ==, TICK);
    g_assert_cmpfloat(measure(analysis, "stopped_p90_ns"), ==, 179 * TICK);
}

/* Marking runs from 2001 to 2021 ms, on a quarter of two Ps. */
static void test_a_stretch_of_a_log_gets_its_part(void)
{
    g_autoptr(GString) log = g_string_new(nullptr);
    write_log(log, (struct program){.pause = 1, .assist = 8});
    g_autoptr(TriAnalysis) analysis = analyse_log(log, (struct tri_period){2006000000, 2011000000});
    g_assert_cmpfloat(measure(analysis, "background_ns"), ==, 2.5e6);
    g_assert_cmpfloat(measure(analysis, "assist_cpu_ns"), ==, 2e6);
    g_assert_cmpfloat_with_epsilon(measure(analysis, "mmu_1ms"), 0.55, 1e-6);
    g_assert_cmpfloat(measure(analysis, "cycles"), ==, 0);
    g_assert_true(isnan(measure(analysis, "stopping_max_ns")));
}

static void test_allocation_rate(void)
{
    g_autoptr(TriAnalysis) analysis = analyse_program((struct program){.period = 500});
    g_assert_cmpfloat(measure(analysis, "allocated_bytes_per_s"), ==, 2 * 90 << 20);
}

static void assert_change(double before, double after, const char *text)
{
    struct tri_label label = tri_label_change(before, after);
    g_assert_cmpstr(label.text, ==, text);
}

static void test_changes(void)
{
    assert_change(100, 32, "−68%");
    assert_change(100, 150, "+50%");
    assert_change(100, 310, "×3.1");
    assert_change(100, 100, "");
    assert_change(0, 5, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/measures/cpu-and-utilisation", test_cpu_and_utilisation);
    g_test_add_func("/measures/pause-percentiles", test_pause_percentiles);
    g_test_add_func("/measures/a-stretch-of-a-log-gets-its-part",
                    test_a_stretch_of_a_log_gets_its_part);
    g_test_add_func("/measures/allocation-rate", test_allocation_rate);
    g_test_add_func("/measures/changes", test_changes);
    return g_test_run();
}
