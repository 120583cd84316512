/* tests/core/test-pacer.c: the pacer's, the limiter's and the scavenger's formulas. */
#include "core/pace/pace.h"
#include "tests/core/harness.h"

static struct tri_pacer_targets targets_of(const struct tri_pacer *pacer)
{
    return tri_pacer_targets(pacer, TRI_PACER_NONE);
}

static struct tri_pacer with_64_mib_marked(enum tri_pacer_kind kind)
{
    struct tri_pacer pacer;
    tri_pacer_init(&pacer, kind, 100, TRI_OFF);
    pacer.heap_marked = 64 * MIB;
    pacer.heap_scan = 32 * MIB;
    tri_pacer_commit(&pacer, pacer.heap_marked, true);
    return pacer;
}

static uint64_t trigger_at(struct tri_pacer pacer, double cons_mark)
{
    pacer.cons_mark = cons_mark;
    tri_pacer_commit(&pacer, pacer.heap_marked, true);
    return targets_of(&pacer).trigger;
}

static void test_goal_and_trigger(void)
{
    struct tri_pacer pacer;
    tri_pacer_init(&pacer, TRI_RUNWAY_PACER, 100, TRI_OFF);
    g_assert_cmpuint(targets_of(&pacer).goal, ==, 4194304);
    g_assert_cmpuint(targets_of(&pacer).trigger, ==, 3997696);
    pacer.heap_scan = 1;
    g_assert_cmpuint(trigger_at(pacer, 1e300), ==, 2949120);

    pacer = with_64_mib_marked(TRI_RUNWAY_PACER);
    g_assert_cmpuint(targets_of(&pacer).goal, ==, 128 * MIB);
    g_assert_cmpuint(trigger_at(pacer, 0.125), ==, 116 * MIB);
    g_assert_cmpuint(trigger_at(pacer, 0), ==, 125 * MIB);
    g_assert_cmpuint(trigger_at(pacer, 100), ==, 109 * MIB);
}

static void test_limit_goal(void)
{
    struct tri_pacer pacer = with_64_mib_marked(TRI_RUNWAY_PACER);
    pacer.memory_limit = 110000000;
    struct tri_pacer_memory memory = {.mapped = 90000000, .free = 5000000, .objects = 75000000};
    g_assert_cmpuint(tri_pacer_limit_goal(&pacer, memory), ==, 97000000);
    g_assert_cmpuint(tri_pacer_targets(&pacer, 97000000).goal, ==, 97000000);
    g_assert_cmpuint(tri_pacer_targets(&pacer, 200 * MIB).goal, ==, 128 * MIB);
    pacer.memory_limit = MIB;
    g_assert_cmpuint(tri_pacer_limit_goal(&pacer, memory), ==, 64 * MIB);
}

static double ratio_at(uint64_t live, uint64_t work)
{
    struct tri_pacer pacer = with_64_mib_marked(TRI_RUNWAY_PACER);
    pacer.triggered = 112 * MIB;
    return tri_pacer_assist_ratio(
        &pacer, (struct tri_pacer_progress){128 * MIB, live * MIB, work * MIB, 64 * MIB});
}

static void test_assist_ratio(void)
{
    g_assert_cmpfloat(ratio_at(112, 0), ==, 2);
    g_assert_cmpfloat(ratio_at(120, 40), ==, 1); /* more work than expected: aims at 144 MiB */
    g_assert_cmpfloat_with_epsilon(ratio_at(130, 10), 54 / 10.8, 1e-9); /* past the goal */
}

static void test_cons_mark_is_a_maximum(void)
{
    struct tri_pacer pacer = with_64_mib_marked(TRI_RUNWAY_PACER);
    for (int cycle = 0; cycle < 6; cycle++) {
        pacer.triggered = 100;
        struct tri_pacer_cycle ended = {.heap_live = cycle ? 130 : 400, .work = 100};
        g_assert_true(tri_pacer_end_cycle(&pacer, ended));
        g_assert_cmpfloat_with_epsilon(pacer.cons_mark, cycle < 5 ? 1 : 0.1, 1e-9);
    }
    pacer.triggered = 100;
    g_assert_false(tri_pacer_end_cycle(&pacer, (struct tri_pacer_cycle){.heap_live = 400}));
}

static void test_older_pacers(void)
{
    struct tri_pacer pacer = with_64_mib_marked(TRI_NO_PACER);
    g_assert_cmpuint(targets_of(&pacer).trigger, ==, 128 * MIB);
    pacer = with_64_mib_marked(TRI_RATIO_PACER);
    g_assert_cmpuint(targets_of(&pacer).trigger, ==, 120 * MIB);
    tri_pacer_end_cycle(
        &pacer,
        (struct tri_pacer_cycle){.goal = 128 * MIB, .heap_live = 128 * MIB, .assist_share = .35});
    g_assert_cmpfloat_with_epsilon(pacer.trigger_ratio, 0.8125, 1e-9);
}

static void test_workers(void)
{
    const int dedicated[] = {0, 0, 0, 1, 1, 1, 2, 2, 2};
    const double fractional[] = {0.25, 0.25, 0.25, 0, 0, 1.0 / 12, 0, 0, 0};
    for (int i = 0; i < 9; i++) {
        g_assert_cmpint(tri_pacer_workers(i + 1).dedicated, ==, dedicated[i]);
        g_assert_cmpfloat_with_epsilon(tri_pacer_workers(i + 1).fractional_goal, fractional[i],
                                       1e-9);
    }
}

static uint64_t number_in(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return g_ascii_strtoull(text, nullptr, 10);
}

static uint64_t goal_after(int gogc, const uint64_t found[static 3], uint64_t cut_off)
{
    struct tri_pacer pacer;
    tri_pacer_init(&pacer, TRI_RUNWAY_PACER, gogc, TRI_OFF);
    pacer.heap_marked = found[0] * MIB + cut_off;
    pacer.stack_scan = found[1] * MIB + cut_off;
    pacer.globals_scan = found[2] * MIB;
    tri_pacer_commit(&pacer, pacer.heap_marked, false);
    return targets_of(&pacer).goal / MIB;
}

/* Go cuts each figure to whole MiB, so a line gives a range for the next one's goal. */
static void test_goals_of_go(const void *data)
{
    int gogc = GPOINTER_TO_INT(data), lines = 0;
    g_autofree char *text = nullptr,
                    *path = g_strdup_printf("%s/gctrace/same-work-gogc%d-go1.26.log",
                                            g_getenv("TRICOLOR_CORPUS"), gogc);
    if (!g_file_get_contents(path, &text, nullptr, nullptr)) {
        g_test_skip("no corpus");
        return;
    }
    g_autoptr(GRegex) line = g_regex_new(
        "->(\\d+) MB, (\\d+) MB goal, (\\d+) MB stacks, (\\d+) MB globals", 0, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    uint64_t found[3] = {};
    for (g_regex_match(line, text, 0, &match); g_match_info_matches(match); lines++) {
        g_assert_cmpuint(number_in(match, 2), >=, goal_after(gogc, found, 0));
        g_assert_cmpuint(number_in(match, 2), <=, goal_after(gogc, found, MIB - 1));
        for (int i = 0; i < 3; i++)
            found[i] = number_in(match, i ? i + 2 : 1);
        g_match_info_next(match, nullptr);
    }
    g_assert_cmpint(lines, >, 10);
}

static void test_limiter_bucket(void)
{
    struct limiter limiter = limiter_new(2);
    struct limiter_window half = {.now = 100 * SECOND, .assisting = 50 * SECOND, .marking = true};
    g_assert_false(limiter_update(&limiter, half));
    g_assert_cmpint(limiter.fill, ==, 0);
    g_assert_true(
        limiter_update(&limiter, (struct limiter_window){.now = 101 * SECOND, .paused = true}));
    g_assert_false(
        limiter_update(&limiter, (struct limiter_window){.now = 102 * SECOND, .marking = true}));
    g_assert_cmpint(limiter.fill, ==, SECOND);
}

static void test_scavenger_finds_one_percent(void)
{
    struct pi_controller controller = {};
    int64_t slept_in_all = 0;
    for (int burst = 0; burst < 2000; burst++) {
        int64_t slept = scavenger_sleep_time(&controller, MILLISECOND);
        scavenger_steer(&controller, MILLISECOND, slept, 4);
        slept_in_all += slept;
    }
    double share = 2000.0 * MILLISECOND / (4 * (2000.0 * MILLISECOND + (double)slept_in_all));
    g_assert_cmpfloat_with_epsilon(share, 0.01, 0.001);
}

void add_pacer_tests(void)
{
    g_test_add_func("/pacer/goal-and-trigger", test_goal_and_trigger);
    g_test_add_func("/pacer/limit-goal", test_limit_goal);
    g_test_add_func("/pacer/assist-ratio", test_assist_ratio);
    g_test_add_func("/pacer/cons-mark-is-a-maximum", test_cons_mark_is_a_maximum);
    g_test_add_func("/pacer/older-pacers", test_older_pacers);
    g_test_add_func("/pacer/workers", test_workers);
    g_test_add_data_func("/pacer/goals-of-go/100", GINT_TO_POINTER(100), test_goals_of_go);
    g_test_add_data_func("/pacer/goals-of-go/300", GINT_TO_POINTER(300), test_goals_of_go);
    g_test_add_func("/pacer/limiter-bucket", test_limiter_bucket);
    g_test_add_func("/pacer/scavenger-finds-one-percent", test_scavenger_finds_one_percent);
}
