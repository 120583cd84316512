/* tests/trace/analysis/test-predict.c: predictions against runs that were really made, and the
 * pacer against Go's. */
#include "core/pace/pacer.h"
#include "lessons/predict/predict.h"
#include "tests/trace/analysis/logs.h"
#include "tests/trace/check/busy.h"
#include "tests/trace/tape.h"
#include "trace/analysis/findings.h"
#include "trace/go/import.h"

enum { MIB = 1 << 20, SLOTS = 6000 };

static void replace_entries(struct tri_g *g, [[maybe_unused]] void *arg)
{
    void **slots = tri_new_array(g, &tri_pointer_type, SLOTS);
    TRI_ROOTS(g, &slots);
    for (int i = 0; i < 25 * SLOTS; i++) {
        void *entry = tri_new_bytes(g, 1024);
        tri_store(g, &slots[i % SLOTS], entry);
    }
}

static struct tri_analysis *really_run(const char *knobs)
{
    g_autofree char *settings = g_strconcat("seed=1 procs=4 detail=phases ", knobs, nullptr);
    g_autoptr(TriInput) recording = record_program(settings, replace_entries, nullptr);
    return tri_analyse(recording, TRI_ALL_TIME, nullptr, nullptr);
}

static void test_against_real_runs(void)
{
    const char *const others[] = {"gogc=50", "gogc=300", "gogc=off memory-limit=20MiB"};
    g_autoptr(TriAnalysis) recorded = really_run("gogc=100");
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(TriAnalysis) real = really_run(others[i]);
        struct tri_cost cost = tri_predict(recorded, tri_recorded_knobs(real)).predicted;
        g_assert_cmpfloat_with_epsilon(cost.cycles, real->cycles->len, 0.15 * real->cycles->len);
        g_assert_cmpfloat_with_epsilon(cost.heap_peak_bytes, real->heap_peak_bytes,
                                       0.15 * (double)real->heap_peak_bytes);
    }
}

static void test_more_room_never_costs_more(void)
{
    g_autoptr(TriAnalysis) analysis = analyse_program((struct program){.cycles = 200, .growth = 1});
    struct tri_cost before = {.cycles = UINT64_MAX};
    for (int64_t gogc = 1; gogc < 5000; gogc *= 2) {
        struct tri_cost cost =
            tri_predict(analysis, (struct tri_knobs){gogc, TRI_NO_BOUND}).predicted;
        g_assert_cmpuint(cost.cycles, <, before.cycles);
        g_assert_cmpuint(cost.heap_peak_bytes, >=, before.heap_peak_bytes);
        before = cost;
    }
}

static void test_the_timer_outlasts_any_gogc(void)
{
    g_autoptr(TriAnalysis) analysis =
        analyse_program((struct program){.cycles = 61, .period = 20000});
    struct tri_knobs knobs = {100000, TRI_NO_BOUND};
    g_assert_cmpfloat_with_epsilon(tri_predict(analysis, knobs).predicted.cycles, 11, 1.5);
    knobs.gogc = TRI_OFF;
    g_assert_cmpuint(tri_predict(analysis, knobs).predicted.cycles, ==, 1);
}

static void test_extreme_settings_end(void)
{
    g_autoptr(TriAnalysis) analysis =
        analyse_program((struct program){.live = 100000, .gogc = 1000, .period = 1e9});
    const struct tri_knobs extremes[] = {
        {0, 0}, {0, TRI_NO_BOUND}, {INT64_MAX, INT64_MAX}, {-1, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(extremes); i++)
        g_assert_cmpuint(tri_predict(analysis, extremes[i]).predicted.cycles, >, 1000);
}

static void test_nonsense_gives_sane_figures(void)
{
    const char *const sources[] = {"source=", "source=gctrace", "source=go-trace"};
    for (guint32 seed = 0; seed < (g_test_slow() ? 3000 : 60); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        struct tape tape = tape_new();
        tape_setting(&tape, sources[seed % 3]);
        tape_put_noise(&tape, random, 2000);
        g_autoptr(TriInput) recording = tape_input(&tape);
        struct tri_period period = seed % 2 ? TRI_ALL_TIME : (struct tri_period){3000, 15000};
        g_autoptr(TriAnalysis) analysis = tri_analyse(recording, period, nullptr, nullptr);
        g_autoptr(GArray) findings = tri_diagnose(analysis);
        g_autofree char *verdict = tri_verdict(analysis, findings);
        g_assert_true(g_utf8_validate(verdict, -1, nullptr));
        if (tri_predict_obstacle(analysis))
            continue;
        struct tri_cost cost =
            tri_predict(analysis, (struct tri_knobs){seed, 1 << seed % 30}).predicted;
        g_assert_true(cost.collector_cpu_share >= 0 && cost.collector_cpu_share <= 1);
    }
}

static uint64_t goal_in_mib(int64_t gogc, uint64_t marked, uint64_t roots)
{
    struct tri_pacer pacer;
    tri_pacer_init(&pacer, TRI_RUNWAY_PACER, gogc, TRI_OFF);
    pacer.heap_marked = marked;
    pacer.stack_scan = roots;
    tri_pacer_commit(&pacer, marked, true);
    return tri_pacer_targets(&pacer, TRI_PACER_NONE).goal / MIB;
}

/* A log rounds the bytes marked down to whole MiB. This program's roots are under a quarter. */
static void test_the_pacer_sets_gos_goals(const void *data)
{
    const char *corpus = g_getenv("TRICOLOR_CORPUS") ?: "";
    if (!*corpus) {
        g_test_skip("no corpus");
        return;
    }
    int gogc = GPOINTER_TO_INT(data);
    g_autofree char *path = g_strdup_printf("%s/gctrace/same-work-gogc%d-go1.26.log", corpus, gogc);
    g_autoptr(TriInput) log = tri_input_open(path, nullptr, nullptr);
    g_autoptr(TriInput) events = tri_go_import(log, nullptr, nullptr);
    g_autoptr(TriAnalysis) analysis = tri_analyse(events, TRI_ALL_TIME, nullptr, nullptr);
    g_assert_cmpuint(analysis->cycles->len, >=, 15);
    for (size_t i = 0; i < analysis->cycles->len; i++) {
        uint64_t marked = i ? tri_analysis_cycle(analysis, i - 1)->marked : 0;
        uint64_t goal = tri_analysis_cycle(analysis, i)->goal / MIB;
        g_assert_cmpuint(goal, >=, goal_in_mib(gogc, marked, 0));
        g_assert_cmpuint(goal, <=, goal_in_mib(gogc, marked + MIB - 1, MIB / 4));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/predict/against-real-runs", test_against_real_runs);
    g_test_add_func("/predict/more-room-never-costs-more", test_more_room_never_costs_more);
    g_test_add_func("/predict/the-timer-outlasts-any-gogc", test_the_timer_outlasts_any_gogc);
    g_test_add_func("/predict/nonsense-gives-sane-figures", test_nonsense_gives_sane_figures);
    g_test_add_func("/predict/extreme-settings-end", test_extreme_settings_end);
    g_test_add_data_func("/pacer/sets-gos-goals/100", GINT_TO_POINTER(100),
                         test_the_pacer_sets_gos_goals);
    g_test_add_data_func("/pacer/sets-gos-goals/300", GINT_TO_POINTER(300),
                         test_the_pacer_sets_gos_goals);
    return g_test_run();
}
