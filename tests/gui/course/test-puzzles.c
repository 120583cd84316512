/* tests/gui/course/test-puzzles.c: the student as the scheduler. */
#include "lessons/course/progress.h"
#include "lessons/puzzle.h"
#include "tests/gui/course/support.h"

#define STEAL "02-the-steal"

static uint64_t steps(void)
{
    return deck->sides[0]->progress.steps;
}

static void ask_for_hint(void)
{
    press("question");
    AWAIT(!says("Trying the schedules"));
}

static void follow_hints(void)
{
    while (!says("Solved!")) {
        ask_for_hint();
        g_assert_true(says("Make the starred move"));
        press("Return");
    }
}

static void test_moves_and_undoes(void)
{
    open_course(STEAL);
    g_assert_true(says("Goal:") && says("0 moves"));
    uint64_t start = steps();
    click(find_label(window, "start the cycle"));
    g_assert_true(says("1 move"));
    g_assert_cmpuint(steps(), >, start);
    AWAIT(position() == steps());

    press("9");
    g_assert_true(says("1 move"));
    press("1 1 ctrl+z BackSpace Page_Up Page_Up");
    g_assert_true(says("0 moves"));
    g_assert_cmpuint(steps(), ==, start);
}

static void test_hints_lead_out_of_a_dead_end(void)
{
    open_course(STEAL);
    click(find_label(window, "r = cfg.f"));
    click(find_label(window, "cfg.f = nil"));
    click(find_label(window, "start the cycle"));
    ask_for_hint();
    g_assert_true(says("No schedule wins from here"));
    while (says("Take back"))
        press("BackSpace");
    ask_for_hint();
    g_assert_true(says("Make the starred move") && says("★"));
}

static void test_solves_replays_and_saves(void)
{
    open_course(STEAL);
    follow_hints();
    g_assert_true(says("C is lost"));
    g_assert_true(tri_standing_of("puzzle/" STEAL).finished);
    g_assert_true(tri_state_without(step_on(0)->after, "deletion-barrier"));

    press("Return");
    g_assert_true(says("with the safeguard on") && says("Nothing was lost"));
    g_assert_false(tri_state_without(step_on(0)->after, "deletion-barrier"));

    g_autofree char *path = test_path("mine.scenario");
    press("ctrl+s");
    choose_file(path);
    g_autoptr(TriScenario) puzzle = tri_puzzle_load(STEAL, nullptr);
    g_autoptr(TriScenario) solution = tri_scenario_load(path, nullptr);
    g_assert_true(tri_puzzle_check(puzzle, solution, nullptr));

    press("Page_Down");
    g_assert_true(says("Behind the marker"));
    press("ctrl+l");
    g_assert_true(says("Solved"));
}

static void test_movers_keep_their_numbers(void)
{
    open_course("06-the-handover");
    press("1");
    g_assert_true(says("use r") && says("cfg.next.f = nil"));
    press("Tab Return");
    g_assert_false(says("use r"));
}

static void test_runs_to_the_end(void)
{
    open_course(STEAL);
    click(find_label(window, "start the cycle"));
    uint64_t started = steps();
    press("r");
    g_assert_true(says("short of the goal"));
    g_assert_false(tri_standing_of("puzzle/" STEAL).finished);
    press("ctrl+z");
    g_assert_true(says("1 move"));
    g_assert_cmpuint(steps(), ==, started);
}

static void test_refuses_a_scenario_without_a_goal(void)
{
    g_autofree char *path = write_file("plain.scenario", "go G1 { x = new }\n", -1);
    open_course(path);
    g_assert_true(says("a puzzle needs a line"));
}

void add_puzzle_tests(void)
{
    add_test("/course/puzzle/moves-and-undoes", test_moves_and_undoes);
    add_test("/course/puzzle/hints-lead-out-of-a-dead-end", test_hints_lead_out_of_a_dead_end);
    add_test("/course/puzzle/solves-replays-and-saves", test_solves_replays_and_saves);
    add_test("/course/puzzle/movers-keep-their-numbers", test_movers_keep_their_numbers);
    add_test("/course/puzzle/runs-to-the-end", test_runs_to_the_end);
    add_test("/course/puzzle/refuses-no-goal", test_refuses_a_scenario_without_a_goal);
}
