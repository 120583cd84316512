/* tests/lessons/test-explore.c: the explorer finds what each safeguard prevents, unaided. */
#include "tests/lessons/support.h"

/* Each has a shipped scenario of its name. Without `lost`, the price is a restart. */
static const struct knock_out {
    const char *name, *lost;
} knock_outs[] = {
    {"deletion-barrier", "C"}, {"insertion-barrier", "C"}, {"allocate-black", "N"},
    {"ragged-flush", nullptr}, {"flushed-work", nullptr},  {"global-check", nullptr},
    {"recheck", "C"},          {"weak-gate", nullptr},     {"weak-shade", "C"},
    {"barrier-first", "C"},    {"tiny-mark", "T"},         {"span-release-order", "D"},
};

/* Runs what the session writes, as someone who was sent that file would. */
static struct tri_outcome *run_written(const struct tri_session *session)
{
    g_autofree char *text = tri_session_write(session);
    g_autoptr(TriScenario) written = parse(text);
    struct tri_outcome *outcome = run(written, "");
    assert_strings(outcome->failures, "");
    return outcome;
}

static void test_knocked_out(const void *data)
{
    const struct knock_out *knock_out = data;
    g_autoptr(TriScenario) scenario = load(knock_out->name);
    g_autofree char *options = g_strconcat("without=", knock_out->name, nullptr);
    g_autoptr(TriSession) session = start(scenario, options);
    struct tri_findings findings = explore(session);
    g_assert_cmpint(findings.verdict, ==, knock_out->lost ? TRI_VERDICT_LOST : TRI_VERDICT_SAFE);
    g_assert_cmpuint(tri_session_moves_made(session), <, 60);

    g_autoptr(TriOutcome) outcome = run_written(session);
    assert_strings(outcome->lost, knock_out->lost ? knock_out->lost : "");
    if (!knock_out->lost) {
        g_assert_true(findings.restart_possible);
        g_assert_cmpuint(outcome->stats.restarts, >, 0);
    }

    g_autoptr(TriOutcome) as_narrated = run(scenario, options);
    assert_strings(as_narrated->failures, "");
    g_assert_cmpuint(as_narrated->expectations_checked, >, 0);
}

static void test_intact(const void *data)
{
    const struct knock_out *knock_out = data;
    g_autoptr(TriScenario) scenario = load(knock_out->name);
    g_autoptr(TriSession) session = start(scenario, "");
    struct tri_findings findings = explore(session);
    g_assert_cmpint(findings.verdict, ==, TRI_VERDICT_SAFE);
    g_assert_cmpint(findings.restart_possible, ==, g_str_equal(knock_out->name, "recheck"));
}

static void test_every_safeguard_is_covered(void)
{
    size_t count = 0;
    for (; tri_setting_word("without", count); count++)
        g_assert_cmpstr(tri_setting_word("without", count), ==, knock_outs[count].name);
    g_assert_cmpuint(count, ==, G_N_ELEMENTS(knock_outs));
}

static void test_recheck_is_the_backstop(void)
{
    static const char *const cases[][2] = {
        {"ragged-flush", "C|D"}, {"flushed-work", "D"}, {"global-check", "D"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TriScenario) scenario = load(cases[i][0]);
        g_autofree char *options = g_strconcat("without=recheck,", cases[i][0], nullptr);
        g_autoptr(TriSession) session = start(scenario, options);
        g_assert_cmpint(explore(session).verdict, ==, TRI_VERDICT_LOST);
        g_autoptr(TriOutcome) outcome = tri_session_outcome(session);
        assert_strings(outcome->lost, cases[i][1]);
    }
}

static bool stop([[maybe_unused]] const struct tri_findings *so_far, [[maybe_unused]] void *context)
{
    return false;
}

static void test_unfinished_is_never_safe(void)
{
    g_autoptr(TriScenario) scenario = load("deletion-barrier");
    g_autoptr(TriSession) session = start(scenario, "");
    struct tri_search search = {.max_states = explore(session).states};
    g_assert_cmpint(tri_explore(session, &search).verdict, ==, TRI_VERDICT_SAFE);
    search.max_states--;
    struct tri_findings findings = tri_explore(session, &search);
    g_assert_cmpint(findings.verdict, ==, TRI_VERDICT_INCOMPLETE);
    g_assert_cmpint(findings.bound, ==, TRI_BOUND_STATES);

    g_autoptr(TriSession) larger = start(scenario, "procs=3");
    search = (struct tri_search){.max_states = TRI_DEFAULT_MAX_STATES, .on_progress = stop};
    findings = tri_explore(larger, &search);
    g_assert_cmpint(findings.verdict, ==, TRI_VERDICT_INCOMPLETE);
    g_assert_cmpint(findings.bound, ==, TRI_BOUND_STOPPED);
}

static void test_search_starts_where_the_session_stands(void)
{
    g_autoptr(TriScenario) scenario = load("deletion-barrier");
    g_autoptr(TriSession) session = start(scenario, "without=deletion-barrier");
    for (unsigned made = 0; made < 2; made++) { /* the pointer moves before the cycle starts */
        choose(session, "G1");
    }
    g_assert_cmpint(explore(session).verdict, ==, TRI_VERDICT_SAFE);
    g_assert_cmpuint(tri_session_moves_made(session), ==, 2);
    tri_session_rewind(session, 0);
    g_assert_cmpint(explore(session).verdict, ==, TRI_VERDICT_LOST);
}

/* Depth first, the search would be millions of states from the nearest such loss. */
static void test_losses_are_found_in_large_scenarios(void)
{
    g_autoptr(TriScenario) scenario =
        parse("procs 3; without insertion-barrier\n"
              "heap { global g = A; A.f = B; B.f = C; global h = X; X.f = Y; global k }\n"
              "go G1(p = E) { k = p; p = nil; use k; q = h.f; h.f = q }\n"
              "go G2 { r = g.f.f; g.f.f = nil; n = new; n.f = h; use r }\n"
              "go G3 { a = h.f; h.f = a; b = new tiny; h.f.f = nil; use a }");
    g_autoptr(TriSession) session = start(scenario, "");
    struct tri_search search = {.max_states = 50000};
    g_assert_cmpint(tri_explore(session, &search).verdict, ==, TRI_VERDICT_LOST);
    g_autoptr(TriOutcome) outcome = run_written(session);
    assert_strings(outcome->lost, "E");
}

/* What the window shows of a session must be what happened in it. */
static void test_recording_a_session_changes_nothing(void)
{
    g_autoptr(TriScenario) scenario = load("recheck");
    g_autoptr(TriSession) session = start(scenario, "without=recheck");
    explore(session);
    for (size_t made = tri_session_moves_made(session); made-- > 0;) {
        tri_session_rewind(session, made);
        int fd = tri_spool_new(nullptr);
        g_assert_true(tri_session_record(session, fd, nullptr));
        assert_invariants_hold(tri_input_open_fd(fd, "recording", nullptr, nullptr));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(knock_outs); i++) {
        g_autofree char *without = g_strconcat("/explore/without/", knock_outs[i].name, nullptr);
        g_autofree char *intact = g_strconcat("/explore/intact/", knock_outs[i].name, nullptr);
        g_test_add_data_func(without, &knock_outs[i], test_knocked_out);
        g_test_add_data_func(intact, &knock_outs[i], test_intact);
    }
    g_test_add_func("/explore/every-safeguard", test_every_safeguard_is_covered);
    g_test_add_func("/explore/backstop", test_recheck_is_the_backstop);
    g_test_add_func("/explore/unfinished", test_unfinished_is_never_safe);
    g_test_add_func("/explore/from-a-position", test_search_starts_where_the_session_stands);
    g_test_add_func("/explore/large", test_losses_are_found_in_large_scenarios);
    g_test_add_func("/explore/recorded", test_recording_a_session_changes_nothing);
    return g_test_run();
}
