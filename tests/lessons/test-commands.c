/* tests/lessons/test-commands.c: `tricolor explore` and `verify`, through the real program. */
#include "tests/cli/shell.h"

static void test_explore_verdicts(void)
{
    shell(0, "tricolor explore --json deletion-barrier");
    assert_contains(shell_out, "\"verdict\": \"safe\", \"lost\": []");
    shell(1, "tricolor explore --json deletion-barrier --without deletion-barrier");
    assert_contains(shell_out, "\"verdict\": \"lost\", \"lost\": [\"C\"]");
    shell(1, "tricolor explore --json recheck --max-states 10");
    assert_contains(shell_out, "\"verdict\": \"incomplete\"");
    assert_contains(shell_out, "\"bound\": \"states\"");
    shell(1, "tricolor explore --json recheck --timeout 0.000001");
    assert_contains(shell_out, "\"bound\": \"time\"");
    shell(2, "tricolor explore recheck --seed 1");
}

static void test_counterexamples_are_saved(void)
{
    shell(1, "tricolor explore allocate-black --without allocate-black -o lost.tri");
    shell(1, "tricolor check lost.tri");
    assert_contains(shell_out, "VIOLATED");
    /* N's span is gone by the time it is used, which must not look like a store of nil. */
    shell(1, "tricolor print lost.tri | grep 'stack-slot.*target=nil'");
    shell(0, "tricolor explore weak-gate --without weak-gate --save-restart -o restart.tri");
    g_assert_cmpint(figure("restart.tri", "restarts"), ==, 1);

    shell(0, "echo mine > kept.tri; tricolor explore allocate-black -o kept.tri; cat kept.tri");
    assert_contains(shell_out, "mine");
}

static void test_verify_marks_a_folder(void)
{
    shell(1, "mkdir -p work/late && tricolor explore 02-the-steal -o work/late/Ann.SCENARIO");
    shell(0, "touch work/notes.pdf work/._Ann.scenario; tricolor verify work");
    g_assert_cmpstr(shell_out, ==, "solved  work/late/Ann.SCENARIO: The steal\n1 of 1 solved\n");
    assert_contains(shell_err, "skipped work/notes.pdf");

    shell(1, "grep -v 'scan the' work/late/Ann.SCENARIO > work/bo.scenario.txt;"
             "echo 'I give up' > work/cy.scenario; tricolor verify work");
    assert_contains(shell_out,
                    "FAILED  work/bo.scenario.txt: its schedule does not reach the goal");
    assert_contains(shell_out, "FAILED  work/cy.scenario:1:1: expected");
    assert_contains(shell_out, "1 of 3 solved");

    shell(1, "tricolor verify --puzzle 01-born-white work/late");
    shell(2, "tricolor verify --puzzle recheck work");
    shell(2, "tricolor verify work/late missing");
    shell(2, "mkdir empty; tricolor verify empty");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    shell_add_test("/commands/explore", test_explore_verdicts);
    shell_add_test("/commands/counterexamples", test_counterexamples_are_saved);
    shell_add_test("/commands/verify", test_verify_marks_a_folder);
    return g_test_run();
}
