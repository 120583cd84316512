/* tests/cli/test-read.c: `tricolor stats`, `print` and `check`, through the real program. */
#include "tests/cli/shell.h"

static void test_stats_keys(void)
{
    shell(0, "tricolor run mark-tree --size 6 --procs 2 --seed 1 -o a.tri");
    g_assert_cmpint(figure("a.tri", "cycles"), ==, 10);
    g_assert_cmpint(figure("a.tri", "forced_cycles"), ==, 10);
    g_assert_cmpint(figure("a.tri", "pauses"), ==, 20 + figure("a.tri", "restarts"));
    g_assert_cmpint(figure("a.tri", "marked_objects"), ==, 127);
    g_assert_cmpint(figure("a.tri", "heap_peak_bytes"), >=, 127 * 16);
    g_assert_cmpint(figure("a.tri", "pause_max_ns"), <=, figure("a.tri", "pause_total_ns"));
    g_assert_cmpint(figure("a.tri", "assists") + figure("a.tri", "assist_total_ns"), ==, 0);
    assert_contains(shell_out, "\"format\": \"tricolor\", \"truncated\": false");
    assert_contains(shell_out, "\"id\": \"forced-cycles\"");
    g_assert_null(strstr(shell_out, "estimates"));
}

static void test_estimates_are_labelled(void)
{
    shell(0, "tricolor stats steal.scenario | grep -c '^Estimate: '");
    g_assert_cmpstr(shell_out, ==, "3\n");
}

static void test_stats_goes_on_past_a_bad_file(void)
{
    shell(2, "tricolor stats --json steal.scenario missing steal.scenario >out");
    assert_contains(shell_err, "missing");
    shell(0, "wc -l <out");
    g_assert_cmpstr(shell_out, ==, "2\n");
}

static void test_print_has_a_line_a_step(void)
{
    shell(0, "tricolor run steal.scenario -o a.tri; tricolor print --from 1 a.tri >lines");
    shell(0, "test $(wc -l <lines) = %" JSON_INTEGER_FORMAT, figure("a.tri", "steps"));
    shell(0, "gzip <a.tri | tricolor print --from 1 - | cmp - lines");
    shell(0, "tricolor print --from 1 - <steal.scenario | cmp - lines");
}

static void test_check_says_what_it_checked(void)
{
    shell(0, "tricolor check steal.scenario | grep -c ' holds$'");
    g_assert_cmpstr(shell_out, ==, "15\n");
    shell(0, "tricolor run mark-tree --size 6 -o - | tricolor check -");
    assert_contains(shell_out, "strong-invariant      not checked (needs graph detail)");
    assert_contains(shell_out, "no-lost-work          holds at pauses");
    shell(0, "tricolor run steal.scenario --set barrier=deletion --set stacks=first-pause -o - | "
             "tricolor check -");
    assert_contains(shell_out, "given up (this design has no insertion barrier)");
}

static void test_check_reports_a_lost_object(void)
{
    shell(0, "for seed in $(seq 200); do "
             "tricolor run steal.scenario --without deletion-barrier --seed $seed -o a.tri; "
             "tricolor check a.tri || exit 0; done >/dev/null; exit 1");
    shell(1, "tricolor check a.tri");
    assert_contains(shell_out, "C is reachable and white");
    assert_contains(shell_out, "safety                VIOLATED");
    assert_contains(shell_out, "C is lost");
}

static void test_cut_short(void)
{
    shell(0, "tricolor run mark-graph --size 20000 --seed 1 -o a.tri; "
             "head -c $(($(wc -c <a.tri) * 2 / 3)) a.tri >cut.tri");
    json_int_t steps = figure("a.tri", "steps");
    g_assert_cmpint(figure("cut.tri", "steps"), >, 0);
    g_assert_cmpint(figure("cut.tri", "steps"), <, steps);
    assert_contains(shell_out, "\"truncated\": true");
    assert_contains(shell_err, "cut.tri");
    shell(1, "tricolor check cut.tri");
    assert_contains(shell_out, "INCOMPLETE");
}

static void test_cut_before_the_settings(void)
{
    shell(0, "tricolor run mark-tree --size 6 -o a.tri; head -c 60 a.tri >cut.tri");
    shell(0, "tricolor stats --json cut.tri | jq -e '.truncated and .steps == 0 and "
             "([.driver, .virtual_time, .detail, .gogc, .procs] | all(. == null)) and "
             "(.verdict | endswith(\"nothing to judge.\"))'");
    shell(1, "tricolor check cut.tri");
    g_assert_cmpstr(
        shell_out, ==,
        "cut.tri: 0 steps\nINCOMPLETE: nothing could be read, so nothing was checked.\n");
}

static void test_stats_leads_with_a_loss(void)
{
    shell(0, "tricolor explore steal.scenario --without deletion-barrier -o a.tri >/dev/null; "
             "tricolor stats --json a.tri | jq -r '.findings[0].id, .verdict'");
    assert_contains(shell_out, "lost-objects\nThe collector lost objects");
}

static void test_log_without_gctrace(void)
{
    const char *const commands[] = {"stats app.log", "predict app.log", "stats - <app.log",
                                    "stats long.log", "print json.log"};
    shell(0, "echo '2024/01/01 12:00:00 server started' >app.log; seq 300000 >long.log; "
             "echo '{\"msg\": \"heap {ok}\"}' >json.log");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        shell(2, "tricolor %s", commands[i]);
        assert_contains(shell_err, "GODEBUG=gctrace=1");
    }
    shell(2, "printf 'My homework\\nheap { A }' | tricolor stats -");
    assert_contains(shell_err, ":1:1: expected heap");
    shell(2, "cp app.log a.scenario; tricolor stats a.scenario");
    assert_contains(shell_err, "a.scenario:1:5:");
}

static void test_estimates_example_collects(void)
{
    shell(0, "example=$(grep 'detail graph.*stats -$' \"$SOURCE/docs/command-line.md\"); "
             "tricolor stats --help | grep -qF \"${example#    }\" && "
             "eval \"$example --json\" | jq -e '.cycles >= 3'");
}

static void test_other_files(void)
{
    shell(2, "printf 'go 1.26 trace\\0\\0\\0' >t; tricolor stats t");
    assert_contains(shell_err, "cut short");
    shell(2, ": >empty; tricolor print empty");
    assert_contains(shell_err, "empty");
    shell(2, "tricolor run steal.scenario -o a.tri; tricolor run a.tri");
    assert_contains(shell_err, "tricolor view a.tri");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    shell_add_test("/stats/keys", test_stats_keys);
    shell_add_test("/stats/estimates-are-labelled", test_estimates_are_labelled);
    shell_add_test("/stats/goes-on-past-a-bad-file", test_stats_goes_on_past_a_bad_file);
    shell_add_test("/print/has-a-line-a-step", test_print_has_a_line_a_step);
    shell_add_test("/check/says-what-it-checked", test_check_says_what_it_checked);
    shell_add_test("/check/reports-a-lost-object", test_check_reports_a_lost_object);
    shell_add_test("/read/cut-short", test_cut_short);
    shell_add_test("/read/cut-before-the-settings", test_cut_before_the_settings);
    shell_add_test("/read/log-without-gctrace", test_log_without_gctrace);
    shell_add_test("/stats/leads-with-a-loss", test_stats_leads_with_a_loss);
    shell_add_test("/stats/estimates-example-collects", test_estimates_example_collects);
    shell_add_test("/read/other-files", test_other_files);
    return g_test_run();
}
