/* tests/trace/analysis/test-findings.c: each malady gets its finding, and its look-alikes do not.
 */
#include "tests/trace/analysis/logs.h"
#include "tests/trace/tape.h"
#include "trace/analysis/findings.h"

static const struct story {
    const char *name, *findings;
    struct program program;
} stories[] = {
    {"healthy", "", {}},
    {"one-final-forced-cycle", "", {.forced_every = 40}},
    {"a-rare-forced-cycle", "", {.cycles = 400, .forced_every = 100}},
    {"forced", "forced-cycles", {.forced_every = 3}},
    {"frequent", "frequent-cycles", {.period = 40}},
    {"frequent-but-cheap-each", "frequent-cycles", {.period = 10, .mark = 1}},
    {"low-gogc-is-no-limit", "frequent-cycles", {.period = 25, .gogc = 10}},
    {"limit-with-room", "", {.most_goal = 220, .growth = 4, .grows_until = 10}},
    {"tight-limit-but-idle", "", {.most_goal = 220, .live = 100, .growth = 10, .grows_until = 10}},
    {"tight-limit",
     "memory-limit",
     {.period = 25, .most_goal = 110, .live = 40, .growth = 4, .grows_until = 15, .cycles = 400}},
    {"over-the-limit-throughout", "memory-limit", {.period = 25, .most_goal = 50}},
    {"leak", "heap-growth", {.growth = 5}},
    {"warm-up", "", {.growth = 5, .grows_until = 20}},
    {"small-leak", "", {.live = 4, .growth = 0.25}},
    {"assists", "assists", {.period = 200, .assist = 25}},
    {"long-pauses", "long-pauses", {.pause = 6}},
    {"too-short", "", {.cycles = 3, .period = 22}},
};

static char *ids_of(const struct tri_analysis *analysis)
{
    g_autoptr(GArray) findings = tri_diagnose(analysis);
    GString *ids = g_string_new(nullptr);
    for (guint i = 0; i < findings->len; i++) {
        const struct tri_diagnosis *finding = &g_array_index(findings, struct tri_diagnosis, i);
        g_string_append_printf(ids, "%s%s", i ? " " : "", finding->id);
        g_assert_cmpuint(finding->worst.time, >=, analysis->period.from);
        g_assert_cmpuint(finding->worst.time, <=, analysis->period.to);
        g_assert_cmpuint(finding->worst.step, >, 0);
    }
    return g_string_free(ids, FALSE);
}

static void test_story(const void *data)
{
    const struct story *story = data;
    g_autoptr(TriAnalysis) analysis = analyse_program(story->program);
    g_autofree char *ids = ids_of(analysis);
    g_assert_cmpstr(ids, ==, story->findings);

    g_autoptr(GArray) findings = tri_diagnose(analysis);
    g_autofree char *verdict = tri_verdict(analysis, findings);
    bool acquitted = !*ids && !g_str_equal(story->name, "too-short");
    g_assert_cmpint(g_str_has_prefix(verdict, "The collector is not the problem."), ==, acquitted);
}

static void test_each_run_may_end_with_a_forced_cycle(void)
{
    g_autoptr(GString) log = g_string_new(nullptr);
    for (int run = 0; run < 4; run++)
        write_log(log,
                  (struct program){.cycles = 6, .forced_every = 6, .first_number = 1, .live = 2});
    g_autoptr(TriAnalysis) analysis = analyse_log(log, TRI_ALL_TIME);
    g_assert_cmpuint(analysis->processes, ==, 4);
    g_autofree char *ids = ids_of(analysis);
    g_assert_cmpstr(ids, ==, "");
}

static void test_a_leak_outlives_a_restart(void)
{
    g_autoptr(GString) log = g_string_new(nullptr);
    write_log(log, (struct program){.growth = 5});
    write_log(log, (struct program){.cycles = 6, .first_number = 1, .live = 2});
    g_autoptr(TriAnalysis) analysis = analyse_log(log, TRI_ALL_TIME);
    g_autofree char *ids = ids_of(analysis);
    g_assert_cmpstr(ids, ==, "heap-growth");
}

/* An execution trace gives no goal when GOGC is off, even under a limit. */
static void test_a_limit_without_goals(void)
{
    struct tape tape = tape_new();
    tape_setting(&tape, "source=go-trace");
    for (int cycle = 1; cycle <= 10; cycle++) {
        PUT(&tape, 0, CYCLE_BEGIN, cycle, TRI_TRIGGER_HEAP, 41 << 20);
        PUT(&tape, 0, WORKER_BEGIN, 1, TRI_WORKER_DEDICATED);
        PUT(&tape, 0, WORKER_END, 0);
        PUT(&tape, 0, CYCLE_END, cycle, 44 << 20, 40 << 20);
        PUT(&tape, 0, PACER_COMMIT, 40 << 20, 0, 0, 0, (uint64_t)-1, 0, 0, TRI_NO_BOUND,
            TRI_NO_BOUND, TRI_NO_BOUND);
    }
    g_autoptr(TriInput) recording = tape_input(&tape);
    g_autoptr(TriAnalysis) analysis = tri_analyse(recording, TRI_ALL_TIME, nullptr, nullptr);
    g_assert_cmpint(analysis->gogc, <, 0);
    g_assert_cmpuint(analysis->limited_cycles, ==, 9); /* the first one's goal is unknown */
    g_autofree char *ids = ids_of(analysis);
    g_assert_cmpstr(ids, ==, "memory-limit");
}

static void test_a_verdict_near_a_threshold_says_so(void)
{
    static const struct {
        double pause;
        const char *words;
    } cases[] = {
        {4, "not the problem"}, {4.7, "just under"}, {5.2, "just over"}, {6, "needs attention"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TriAnalysis) analysis =
            analyse_program((struct program){.pause = cases[i].pause});
        g_autoptr(GArray) findings = tri_diagnose(analysis);
        g_autofree char *verdict = tri_verdict(analysis, findings);
        g_assert_nonnull(strstr(verdict, cases[i].words));
    }
}

static void test_gogc_is_inferred(void)
{
    const int settings[] = {10, 25, 50, 75, 100, 130, 200, 400, 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(TriAnalysis) analysis =
            analyse_program((struct program){.gogc = settings[i], .live = 200.3, .growth = 1.7});
        g_assert_cmpint(analysis->gogc, ==, settings[i]);
        g_assert_cmpuint(analysis->limited_cycles, ==, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(stories); i++) {
        g_autofree char *path = g_strconcat("/findings/", stories[i].name, nullptr);
        g_test_add_data_func(path, &stories[i], test_story);
    }
    g_test_add_func("/findings/each-run-may-end-with-a-forced-cycle",
                    test_each_run_may_end_with_a_forced_cycle);
    g_test_add_func("/findings/a-leak-outlives-a-restart", test_a_leak_outlives_a_restart);
    g_test_add_func("/findings/a-limit-without-goals", test_a_limit_without_goals);
    g_test_add_func("/findings/near-a-threshold", test_a_verdict_near_a_threshold_says_so);
    g_test_add_func("/gogc/is-inferred", test_gogc_is_inferred);
    return g_test_run();
}
