/* tests/cli/test-workloads.c: what an engineer does with Go's files, on the shipped ones. */
#include "tests/cli/shell.h"

#define LINE(number, forced)                                                                     \
    "gc " number " @" number ".000s 1%%%%: 0.10+2.0+0.20 ms clock, 0.20+0.5/1.0/0+0.40 ms cpu, " \
    "7->8->4 MB, 8 MB goal, 0 MB stacks, 0 MB globals, 2 P" forced "\\n"
#define CALM_LOG LINE("5", "") LINE("6", "") LINE("7", "") LINE("8", "") LINE("9", " (forced)")

static void test_report(void)
{
    shell(0, "printf '" CALM_LOG "' | tricolor stats -");
    assert_contains(shell_out, "The collector is not the problem.");
    g_assert_null(strstr(shell_out, "time to stop")); /* a log does not tell */

    shell(0, "tricolor stats go-trace");
    const char *const parts[] = {"[frequent-cycles]",  "tricolor lesson pacer", "time to stop",
                                 "Assists by task",    "Assists by region",     "main.newItem",
                                 "mutator utilisation"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(shell_out, parts[i]);
    shell(0, "tricolor stats --json go-dump | jq -e '.heap | length == 5'");
    shell(2, "tricolor check go-log");
    assert_contains(shell_err, "tricolor stats");
}

static void test_findings_name_real_lessons(void)
{
    shell(0, "tricolor lesson --list >lessons; tricolor stats --json go-log go-trace | "
             "jq -r '.findings[].lesson' | while read -r name; do grep -qw \"$name\" lessons || "
             "exit 1; done");
}

static void test_ranking(void)
{
    shell(0, "printf '" CALM_LOG "' >'=calm,\"one\".log'; tricolor stats =calm* go-log");
    g_assert_true(strstr(shell_out, "go-log") < strstr(shell_out, "=calm"));
    shell(0, "tricolor stats --json =calm* go-log | jq -j .rank");
    g_assert_cmpstr(shell_out, ==, "21");
    shell(0, "tricolor stats --csv =calm* go-log");
    g_assert_true(g_str_has_prefix(shell_out, "file,format,"));
    assert_contains(shell_out, "\n\"'=calm,\"\"one\"\".log\",gctrace,false,");
}

static void test_tables(void)
{
    shell(0, "printf '" CALM_LOG "' | tricolor stats - --table cycles --csv | sed -n '1p;3p'");
    g_assert_cmpstr(
        shell_out, ==,
        "cycle,start_ns,trigger,duration_ns,pause_ns,collector_cpu_ns,assist_ns,idle_ns,"
        "heap_start_bytes,heap_end_bytes,live_bytes,goal_bytes,allocated_bytes_per_s\n"
        "6,1000000000,heap,2300000,300000,2100000,500000,0,"
        "7340032,8388608,4194304,8388608,4194304\n");
    shell(0, "tricolor stats go-log --table cycles --sort pause_ns --json | "
             "jq -se 'map(.pause_ns) | . == (sort | reverse) and length > 10'");
    shell(0, "tricolor stats go-trace --table mmu --json | jq -se 'last.utilisation > 0.5'");

    json_int_t total = figure("go-trace", "assist_total_ns");
    shell(0,
          "tricolor stats go-trace --table assists-by-goroutine --json | "
          "jq -se 'map(.total_ns) | add == %" JSON_INTEGER_FORMAT "'",
          total);
}

static void test_stretch(void)
{
    shell(0, "printf '" CALM_LOG "' >log; tricolor stats --json log --from 0.5s --to 2500ms");
    json_auto_t *stretch = shell_json();
    g_assert_cmpfloat(number_in(stretch, "cycles"), ==, 2);
    g_assert_cmpfloat(number_in(stretch, "duration_ns"), ==, 2e9);
    g_assert_cmpfloat(number_in(stretch, "collector_cpu_ns"), ==, 2 * 2.1e6);
}

static void test_predict(void)
{
    shell(0, "tricolor predict go-log --gogc 400");
    assert_contains(shell_out, "This is a prediction");
    shell(0, "tricolor predict --json go-log | jq -e '.cycles == .measured_cycles'");
    shell(0,
          "tricolor predict --json go-trace --gogc off --memory-limit 64MiB | "
          "jq -e '.gogc == null and .heap_peak_bytes < 67108864 and .cycles < .measured_cycles'");
    shell(0, "tricolor predict go-log --memory-limit 1MiB");
    assert_contains(shell_out, "does not fit");
    shell(0, "tricolor predict --csv go-log --gogc off | cut -d, -f5");
    g_assert_cmpstr(shell_out, ==, "cycles\n0\n");
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"stats go-log --json --csv", "one of"},
        {"stats go-log --from 3", "with its unit"},
        {"stats go-log --from 2s --to 1s", "after --from"},
        {"stats go-log --from 1h", "holds nothing"},
        {"stats go-log --table pauses", "no table 'pauses'"},
        {"stats go-log --table cycles --sort size", "pause_ns"},
        {"stats go-log --sort pause_ns", "--table cycles"},
        {"stats go-log go-trace --table cycles", "one file"},
        {"stats go-log --table assists-by-stack", "execution trace"},
        {"predict go-log --gogc lots", "lots"},
        {"predict go-log --memory-limit 5parsecs", "5parsecs"},
        {"predict go-dump --gogc 200", "one moment"},
        {"predict steal.scenario --gogc 200", "three finished cycles"},
        {"run --go trees", "after --"},
        {"run --go --collector go1.5 -- true", "Go's own collector"},
        {"run -- go run .", "go build"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        shell(2, "tricolor %s", cases[i][0]);
        g_assert_cmpstr(shell_out, ==, "");
        assert_contains(shell_err, cases[i][1]);
    }
}

/* A script stands in for the service, and bears the mark of Go's linker. */
static void test_go_program(void)
{
    shell(0, "printf '" CALM_LOG "' >lines; cat >service <<'END'\n"
             "#!/bin/sh\n"
             "echo \"$GODEBUG $GOGC $GOMEMLIMIT $GOMAXPROCS\"\n"
             "echo secret >&2; echo 'GC forced' >&2\n"
             "printf 'prompt: %%s' \"$(head -c 30 lines)\" >&2; sleep 0.1\n"
             "tail -c +31 lines >&2; printf gc >&2\n"
             "exit 3\n"
             "END\n"
             "printf '\\377 Go buildinf:' >>service; chmod +x service");
    shell(3, "GODEBUG=madvdontneed=1 tricolor run --gogc off --memory-limit 1KiB --procs 3 "
             "-o gc.log -- ./service");
    g_assert_cmpstr(shell_out, ==, "madvdontneed=1,gctrace=1 off 1024 3\n");
    g_assert_true(g_str_has_prefix(shell_err, "secret\nprompt: gctricolor: The collector is not"));
    shell(0, "(echo 'GC forced'; cat lines) | cmp - gc.log");

    shell(1, "tricolor run --go -o gc.log -- true");
    assert_contains(shell_err, "before its first collection");
    g_assert_cmpint(figure("gc.log", "cycles"), ==, 5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    shell_add_test("/stats/report", test_report);
    shell_add_test("/stats/findings-name-real-lessons", test_findings_name_real_lessons);
    shell_add_test("/stats/ranking", test_ranking);
    shell_add_test("/stats/tables", test_tables);
    shell_add_test("/stats/stretch", test_stretch);
    shell_add_test("/predict/settings", test_predict);
    shell_add_test("/workloads/refusals", test_refusals);
    shell_add_test("/run/go-program", test_go_program);
    return g_test_run();
}
