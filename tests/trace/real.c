/* tests/trace/real.c: recordings of the real collector, and of real Go programs. */
#include "tests/trace/real.h"

#include <unistd.h>

#include "lessons/scenario.h"
#include "samples/recordings/recordings.h"
#include "samples/reenact.h"
#include "tests/trace/tape.h"
#include "trace/go/import.h"

const char real_specials[] = "global saved\n"
                             "go G1 {\n"
                             "    a = new A; a.f = new F\n"
                             "    finalizer a as x { saved = x }\n"
                             "    b = new B; w = weak b\n"
                             "    d = new D; cleanup d\n"
                             "    a = nil; b = nil; d = nil\n"
                             "    gc; gc leaks\n"
                             "    b = get w\n"
                             "}\n"
                             "go G2 { c = chan; <-c }\n";

/* Returns the words, which the settings may point into. */
static char **apply(struct tri_settings *settings, const char *text)
{
    char **words = g_strsplit_set(text, " =", -1);
    for (char **word = words; *word; word += 2)
        g_assert_true(tri_settings_set(settings, word[0], word[1], &(struct tri_error){}));
    settings->ignore_environment = true;
    settings->trace_fd = tri_spool_new(nullptr);
    return words;
}

static struct tri_recording *index_whole(struct tri_input *input)
{
    g_assert_nonnull(input);
    struct tri_recording *recording = recording_of(input);
    g_assert_no_error(tri_recording_problem(recording));
    tri_input_unref(input);
    return recording;
}

static struct tri_recording *index_fd(int64_t fd)
{
    return index_whole(tri_input_open_fd((int)fd, "test", nullptr, nullptr));
}

struct tri_recording *real_scenario(const char *name_or_text, const char *settings)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriScenario) scenario =
        strchr(name_or_text, '{')
            ? tri_scenario_parse("test", name_or_text, strlen(name_or_text), &error)
            : tri_scenario_load(name_or_text, &error);
    g_assert_no_error(error);
    struct tri_settings chosen;
    tri_scenario_settings(scenario, &chosen);
    [[maybe_unused]] g_auto(GStrv) words = apply(&chosen, settings);
    [[maybe_unused]] g_autoptr(TriOutcome) outcome = tri_scenario_run(scenario, &chosen, &error);
    g_assert_no_error(error);
    return index_fd(chosen.trace_fd);
}

struct tri_recording *real_dump(const char *settings)
{
    g_autoptr(TriInput) input = tri_open_file_or_shipped("go-dump", nullptr, nullptr);
    struct tri_go_dump *dump = tri_go_dump_read(input, nullptr);
    g_assert_nonnull(dump);
    struct tri_settings chosen;
    tri_settings_init(&chosen);
    chosen.detail = TRI_DETAIL_GRAPH;
    [[maybe_unused]] g_auto(GStrv) words = apply(&chosen, settings);
    g_assert_true(tri_reenact(dump, &chosen, &(struct tri_stats){}, nullptr));
    tri_go_dump_free(dump);
    return index_fd(chosen.trace_fd);
}

struct tri_recording *real_cache(const char *settings)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    g_auto(GStrv) words = g_strsplit_set(settings, " =", -1);
    for (char **word = words; *word; word += 2) {
        g_autofree char *name = g_ascii_strup(word[0], -1);
        g_autofree char *variable = g_strconcat("TRICOLOR_", name, nullptr);
        g_subprocess_launcher_setenv(launcher, variable, word[1], true);
    }
    g_autofree char *path = nullptr;
    close(g_file_open_tmp("cache-XXXXXX.tri", &path, nullptr));
    g_subprocess_launcher_setenv(launcher, "TRICOLOR_TRACE", path, true);
    g_autoptr(GSubprocess) cache =
        g_subprocess_launcher_spawn(launcher, nullptr, CACHE_SAMPLE, "5000", "2000", nullptr);
    g_assert_true(cache && g_subprocess_wait_check(cache, nullptr, nullptr));
    struct tri_recording *recording = index_whole(tri_input_open(path, nullptr, nullptr));
    g_assert_cmpint(unlink(path), ==, 0);
    return recording;
}

struct tri_recording *real_go_file(const char *name)
{
    g_autoptr(TriInput) input = tri_open_file_or_shipped(name, nullptr, nullptr);
    return index_whole(tri_go_import(input, nullptr, nullptr));
}
