/* tests/fuzz/scenario.c: scenarios, which are run, replayed and explored a little. */
#include <unistd.h>

#include "lessons/puzzle.h"
#include "tests/fuzz/fuzz.h"

static void run_and_replay(const struct tri_scenario *scenario)
{
    struct tri_settings settings;
    tri_scenario_settings(scenario, &settings);
    int fd = tri_spool_new(nullptr);
    settings.trace_fd = fd;
    g_autoptr(TriOutcome) outcome = tri_scenario_run(scenario, &settings, nullptr);
    if (!outcome) {
        close(fd);
        return;
    }
    g_autoptr(TriInput) input = tri_input_open_fd(fd, "recording", nullptr, nullptr);
    fuzz_replay(input);
}

/* Whatever a session writes must be a scenario again, with the same ending. */
static void explore_and_write(const struct tri_scenario *scenario)
{
    enum { MOST_PROCS = 4, MOST_HEAP = 6 << 20, MOST_STATES = 60 }; /* for speed alone */
    struct tri_settings settings;
    tri_scenario_settings(scenario, &settings);
    if (settings.procs > MOST_PROCS || settings.max_heap > MOST_HEAP)
        return;
    g_autoptr(TriSession) session = tri_session_new(scenario, nullptr, nullptr);
    if (!session)
        return;
    tri_explore(session, &(struct tri_search){.max_states = MOST_STATES});
    tri_session_finish(session);
    g_autoptr(TriOutcome) played = tri_session_outcome(session);

    g_autofree char *text = tri_session_write(session);
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriScenario) written = tri_scenario_parse("written", text, strlen(text), &error);
    g_assert_no_error(error);
    tri_scenario_settings(written, &settings);
    g_autoptr(TriOutcome) rerun = tri_scenario_run(written, &settings, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(rerun->lost->len, ==, played->lost->len);
    g_assert_cmpuint(rerun->stats.pauses, ==, played->stats.pauses);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(TriScenario) scenario = tri_scenario_parse("fuzz", (const char *)data, size, nullptr);
    if (scenario) {
        run_and_replay(scenario);
        explore_and_write(scenario);
    }
    return 0;
}

static void add_text(GPtrArray *seeds, char *text)
{
    g_ptr_array_add(seeds, g_bytes_new_take(text, strlen(text)));
}

void fuzz_add_seeds(GPtrArray *seeds)
{
    g_auto(GStrv) names = tri_scenario_list_shipped();
    for (char **name = names; *name; name++)
        add_text(seeds, tri_scenario_read(*name, nullptr));
    add_text(seeds, tri_scenario_read("11-the-open-gate", nullptr));
    add_text(seeds, g_strdup("collector go1.5\nassists\ngogc 1\nbackground-sweep on\n"
                             "workbuf-size 2\nglobal s\nglobal c = chan 1\n"
                             "go G { a = new; finalizer a as x { s = x }; c <- a; gc; close c }\n"
                             "go H { repeat 2 { b = new size 900 }; w = weak b; cleanup b\n"
                             "if b != nil { b = <-c } else { b = get w }; gc leaks }\n"));
}
