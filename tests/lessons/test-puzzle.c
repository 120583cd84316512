/* tests/lessons/test-puzzle.c: every puzzle can be won, and only because its safeguard is off. */
#include "lessons/puzzle.h"
#include "tests/lessons/support.h"

static void follow_hints(struct tri_session *session)
{
    while (!tri_puzzle_is_solved(session)) {
        struct tri_hint hint = tri_puzzle_hint(session, nullptr);
        g_assert_cmpint(hint.kind, ==, TRI_HINT_MOVE);
        tri_session_move(session, hint.choice);
        g_assert_cmpuint(tri_session_moves_made(session), <, 40);
    }
    g_assert_cmpint(tri_puzzle_hint(session, nullptr).kind, ==, TRI_HINT_NONE);
}

static void test_hints_win(const void *name)
{
    g_autoptr(TriScenario) puzzle = tri_puzzle_load(name, nullptr);
    g_assert_null(tri_scenario_warnings(puzzle)[0]);
    g_assert_cmpstr(tri_puzzle_moral(puzzle), !=, "");
    g_autoptr(TriSession) session = start(puzzle, "");
    follow_hints(session);

    g_autofree char *text = tri_session_write(session);
    g_autoptr(TriScenario) solution = parse(text);
    g_autoptr(TriScenario) found = tri_puzzle_find(solution);
    g_assert_true(tri_puzzle_check(found, solution, nullptr));

    g_autoptr(TriSession) guarded = tri_puzzle_replay_guarded(session, nullptr);
    g_autoptr(TriOutcome) outcome = tri_session_outcome(guarded);
    assert_strings(outcome->lost, "");
    g_assert_false(outcome->solved);
    g_assert_cmpuint(outcome->stats.cycles, ==, 1);
}

static void test_safeguard_prevents_winning(const void *name)
{
    g_autoptr(TriScenario) puzzle = tri_puzzle_load(name, nullptr);
    struct tri_settings settings = settings_for(puzzle, "");
    g_assert_cmpint(__builtin_popcountll((uint64_t)settings.without), ==, 1);
    settings.without = 0;
    g_autoptr(TriSession) session = tri_session_new(puzzle, &settings, nullptr);
    g_assert_cmpint(tri_puzzle_hint(session, nullptr).kind, ==, TRI_HINT_NONE);
}

static void test_doing_nothing_does_not_win(const void *name)
{
    g_autoptr(TriScenario) puzzle = tri_puzzle_load(name, nullptr);
    g_autoptr(TriSession) session = start(puzzle, "");
    tri_session_finish(session);
    g_assert_false(tri_puzzle_is_solved(session));
}

static void test_hint_says_how_far_to_go_back(void)
{
    g_autoptr(TriScenario) puzzle = load("02-the-steal");
    g_autoptr(TriSession) session = start(puzzle, "");
    choose(session, "main");
    choose(session, "G1"); /* loads C before its stack is scanned, which saves C */
    choose(session, "P0");
    choose(session, "P0");
    g_autoptr(TriSession) copy = tri_session_copy(session, nullptr);
    struct tri_hint hint = tri_puzzle_hint(copy, nullptr);
    g_assert_cmpint(hint.kind, ==, TRI_HINT_UNDO);
    g_assert_cmpuint(hint.moves, ==, 3);
    g_assert_cmpuint(tri_session_moves_made(copy), ==, 4);
    g_assert_cmpstr(tri_session_choice(copy, 0).what, ==, tri_session_choice(session, 0).what);

    struct tri_search too_small = {.max_states = 3};
    g_assert_cmpint(tri_puzzle_hint(copy, &too_small).kind, ==, TRI_HINT_UNKNOWN);
}

static void test_moves_say_what_they_do(void)
{
    static const char *const moves[][2] = {
        {"main", "start the cycle"},
        {"P0", "scan the globals"},
        {"P0", "queue the span of what it shaded"},
        {"P0", "scan the stack of G1"},
        {"P0", "take a span from the queue"},
        {"P0", "read the marks of the span"},
        {"P0", "read the pointers in A"},
        {"P0", "shade C"},
        {"P0", "queue the span of what it shaded"},
        {"G1", "r = cfg.f"},
    };
    g_autoptr(TriScenario) puzzle = load("02-the-steal");
    g_autoptr(TriSession) session = start(puzzle, "");
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        g_assert_cmpstr(choose(session, moves[i][0]), ==, moves[i][1]);
        g_assert_cmpstr(tri_session_move_made(session, i).what, ==, moves[i][1]);
    }
}

static void test_solutions_are_played_on_the_original(void)
{
#define STEAL "procs 1; heap { global cfg = A; A.f = C }\n"
    static const char *const cases[][2] = {
        {STEAL "go G1 { }\nschedule { gc; P0 until G1 is scanned; G1 2 }", nullptr},
        {STEAL "go G1 { }", "it has no schedule"},
        {STEAL "go G1 { }\nschedule { gc }", "its schedule does not reach the goal"},
        {STEAL "go G2 { }\nschedule { G2 }",
         "its schedule names something that the puzzle does not have"},
        /* This one wins, but on a program of its own. */
        {"procs 1; without allocate-black; goal lose C; go G1 { r = new C; use r }\n"
         "schedule { gc; P0 until G1 is scanned; G1 }",
         "its schedule does not reach the goal"},
    };
    g_autoptr(TriScenario) puzzle = load("02-the-steal");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TriScenario) solution = parse(cases[i][0]);
        g_autoptr(GError) error = nullptr;
        g_assert_cmpint(tri_puzzle_check(puzzle, solution, &error), ==, !cases[i][1]);
        g_assert_cmpstr(error ? error->message : nullptr, ==, cases[i][1]);
    }
}

static void test_a_puzzle_needs_a_goal(void)
{
    g_autoptr(GError) error = nullptr;
    g_assert_null(tri_puzzle_load("deletion-barrier", &error));
    g_assert_error(error, TRI_SCENARIO_ERROR, TRI_SCENARIO_ERROR_TEXT);
}

static void add_puzzle(const char *name, const char *test, GTestDataFunc run_test)
{
    g_autofree char *path = g_strjoin("/", "/puzzle", name, test, nullptr);
    g_test_add_data_func(path, name, run_test);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_auto(GStrv) names = tri_puzzle_list();
    for (char **name = names; *name; name++) {
        add_puzzle(*name, "hints-win", test_hints_win);
        add_puzzle(*name, "safeguard-on", test_safeguard_prevents_winning);
        add_puzzle(*name, "doing-nothing", test_doing_nothing_does_not_win);
    }
    g_test_add_func("/puzzle/undo-hint", test_hint_says_how_far_to_go_back);
    g_test_add_func("/puzzle/moves-in-words", test_moves_say_what_they_do);
    g_test_add_func("/puzzle/solutions", test_solutions_are_played_on_the_original);
    g_test_add_func("/puzzle/no-goal", test_a_puzzle_needs_a_goal);
    return g_test_run();
}
