/* tests/cli/test-run.c: `tricolor run` and `view`, through the real program. */
#include "tests/cli/shell.h"

static void test_help(void)
{
    shell(0, "tricolor --help");
    assert_contains(shell_out, "Examples:");
    shell(0, "for c in view run stats predict check print render explore lesson verify; do "
             "tricolor $c --help | grep -q Examples: || "
             "exit 1; done");
    shell(0, "tricolor run --list");
    assert_contains(shell_out, "mark-tree");
}

static void test_bad_usage(void)
{
    static const char *const cases[][2] = {
        {"frobnicate", "no command 'frobnicate'"},
        {"steal.scenario", "tricolor view steal.scenario"},
        {"run", "run what?"},
        {"run --", "run what?"},
        {"run treees", "no sample, scenario or file called 'treees'"},
        {"run trees cache", "'cache' is one argument too many"},
        {"run trees -- true", "not both"},
        {"run trees --size big", "'big'"},
        {"run steal.scenario --size 3", "only for samples"},
        {"run trees --procs 0", "procs"},
        {"run trees --collector go2", "go1.26"},
        {"run trees --without luck", "luck"},
        {"run trees --set procs", "NAME=VALUE"},
        {"run trees --set colour=red", "colour"},
        {"run trees --set trace=x.tri", "use -o"},
        {"run trees --frob", "--frob"},
        {"run trees -o no/such/folder.tri", "no/such/folder.tri"},
        {"run -- ./no-such-program", "no-such-program"},
        {"view missing.tri", "missing.tri"},
        {"stats", "needs"},
        {"print steal.scenario --from 9 --to 2", "--from"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        shell(2, "tricolor %s", cases[i][0]);
        g_assert_cmpstr(shell_out, ==, "");
        assert_contains(shell_err, cases[i][1]);
    }
}

static void test_same_seed_same_bytes(void)
{
    const char *const subjects[] = {"trees --size 10 --gogc 5", "steal.scenario"};
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        shell(0, "tricolor run %s --procs 3 --seed 7 -o a.tri", subjects[i]);
        shell(0, "tricolor run %s --procs 3 --seed 7 -o - >b.tri; cmp a.tri b.tri", subjects[i]);
        shell(0, "tricolor run %s --procs 3 --seed 8 -o c.tri", subjects[i]);
        shell(1, "for f in a c; do tricolor print --from 1 $f.tri >$f; done; cmp a c");
    }
}

static void test_options_reach_the_collector(void)
{
    const char *const subjects[] = {"mark-tree --size 6", "steal.scenario"};
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        shell(0,
              "TRICOLOR_PROCS=7 tricolor run %s --marker green-tea --collector go1.24 --procs 3 "
              "--without weak-gate --without global-check --detail phases --set Workbuf_Size=9 "
              "-o a.tri",
              subjects[i]);
        g_assert_cmpint(figure("a.tri", "procs"), ==, 3);
        shell(0, "tricolor print --to 0 a.tri");
        const char *const settings[] = {"collector=go1.24", "marker=green-tea", "weak-gate",
                                        "global-check",     "detail=phases",    "workbuf-size=9"};
        for (size_t j = 0; j < G_N_ELEMENTS(settings); j++)
            assert_contains(shell_out, settings[j]);
    }
}

static void test_nothing_recorded_unless_asked(void)
{
    shell(0, "TRICOLOR_TRACE=stray.tri tricolor run mark-tree --size 6");
    assert_contains(shell_out, "objects=");
    shell(0, "ls");
    g_assert_cmpstr(shell_out, ==, "steal.scenario\n");
}

static void test_program(void)
{
    shell(7, "echo in | tricolor run --memory-limit 64MiB -- sh -c "
             "'cat; echo $TRICOLOR_MEMORY_LIMIT \"$1\"; exit 7' sh --live");
    g_assert_cmpstr(shell_out, ==, "in\n64MiB --live\n");
    shell(128 + 15, "tricolor run -- sh -c 'kill $$'");

    shell(0, "tricolor run -o - -- \"$SAMPLES/mark-tree\" 6 >a.tri");
    assert_contains(shell_err, "objects=");
    shell(0, "tricolor check a.tri");
}

static void test_output_is_spared(void)
{
    shell(0, "echo precious >a.tri; echo 'go {' >bad.scenario");
    shell(2, "tricolor run -o a.tri -- ./no-such-program");
    shell(2, "tricolor run -o a.tri bad.scenario");
    assert_contains(shell_err, "bad.scenario:1:");
    shell(2, "tricolor run -o a.tri -- true");
    assert_contains(shell_err, "recorded nothing");
    shell(2, "tricolor run -o new.tri -- true");
    shell(0, "cat a.tri; test ! -e new.tri");
    g_assert_cmpstr(shell_out, ==, "precious\n");

    shell(2, "ln -s steal.scenario link; tricolor run steal.scenario -o link");
    assert_contains(shell_err, "also the input");
    shell(0, "tricolor run steal.scenario");

    shell(0, "seq 100000 >long.tri; tricolor run steal.scenario -o long.tri");
    shell(0, "tricolor run steal.scenario -o short.tri; cmp long.tri short.tri");
}

static void test_full_disk(void)
{
    shell(1, "tricolor run mark-tree --size 6 -o /dev/full");
    assert_contains(shell_err, "cannot write /dev/full");
    assert_contains(shell_out, "objects=");
}

static void test_closed_pipe(void)
{
    shell(0, "{ tricolor run mark-graph --size 20000 --detail graph -o -; echo $? >status; } | "
             "head -c 1 >/dev/null; exit $(cat status)");
    assert_contains(shell_err, "the reader has closed");
    assert_contains(shell_err, "objects=");
    shell(1, "tricolor stats go-log >/dev/full");
    assert_contains(shell_err, "cannot write the result");
}

static void test_sample_with_a_file(void)
{
    shell(0, "echo '[1, {\"a\": []}]' >12; tricolor run json 12 -o a.tri; tricolor check a.tri");
    shell(2, "tricolor run json 12 -o 12");
    assert_contains(shell_err, "also the input");
    shell(2, "tricolor run json missing.json");
    assert_contains(shell_err, "missing.json");
}

/* A copy of `tricolor` beside a script that stands in for the window. */
static void install_window(const char *script)
{
    shell(0,
          "mkdir -p bin; cp \"$(command -v tricolor)\" bin; "
          "printf '#!/bin/sh\\n%%s\\n' '%s' >bin/tricolor-gui; chmod +x bin/tricolor-gui",
          script);
}

static void test_view(void)
{
    install_window("echo \"window:$*\"");
    shell(0, "bin/tricolor; bin/tricolor view steal.scenario; bin/tricolor view -");
    g_assert_cmpstr(shell_out, ==, "window:--\nwindow:-- steal.scenario\nwindow:-- -\n");
    shell(2, "rm bin/tricolor-gui; bin/tricolor");
    assert_contains(shell_err, "tricolor-gui");
    shell(1, "ldd bin/tricolor | grep gtk");
}

static void test_live(void)
{
    install_window("cat >seen.tri");
    shell(0, "bin/tricolor run steal.scenario --live -o a.tri; cmp a.tri seen.tri");

    install_window("exit 0"); /* closed at once */
    shell(0, "bin/tricolor run --live -o b.tri --detail graph -- \"$SAMPLES/mark-graph\" 100000");
    assert_contains(shell_out, "objects=");
    g_assert_cmpint(figure("b.tri", "marked_objects"), >=, 100000);

    install_window("exit 2"); /* no display */
    shell(2, "bin/tricolor run --live -o c.tri -- touch ran");
    assert_contains(shell_err, "nothing was run");
    shell(0, "test ! -e ran && test ! -e c.tri");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    shell_add_test("/cli/help", test_help);
    shell_add_test("/cli/bad-usage", test_bad_usage);
    shell_add_test("/run/same-seed-same-bytes", test_same_seed_same_bytes);
    shell_add_test("/run/options-reach-the-collector", test_options_reach_the_collector);
    shell_add_test("/run/nothing-recorded-unless-asked", test_nothing_recorded_unless_asked);
    shell_add_test("/run/program", test_program);
    shell_add_test("/run/output-is-spared", test_output_is_spared);
    shell_add_test("/run/full-disk", test_full_disk);
    shell_add_test("/run/closed-pipe", test_closed_pipe);
    shell_add_test("/run/sample-with-a-file", test_sample_with_a_file);
    shell_add_test("/run/live", test_live);
    shell_add_test("/view/starts-the-window", test_view);
    return g_test_run();
}
