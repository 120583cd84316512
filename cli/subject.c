/* cli/subject.c: open a file by its content, and run scenarios and heap dumps in this process. */
#include "cli/subject.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/settings.h"
#include "samples/recordings/recordings.h"
#include "samples/reenact.h"
#include "trace/go/import.h"

/* Any text without a gctrace line is tried as a scenario, but most such text is a service's log. */
static bool is_meant_as_scenario(const char *name, GBytes *text)
{
    enum { SEARCHED_BYTES = 1 << 20 };
    if (g_str_has_suffix(name, ".scenario"))
        return true;
    g_autoptr(GRegex) opening = g_regex_new(
        "^(\\xef\\xbb\\xbf)?[ \\t]*(heap\\s*\\{|go +\\w[^\\n{]*\\{|title +\"|procs +\\d)",
        G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, nullptr);
    return g_regex_match_full(opening, g_bytes_get_data(text, nullptr) ?: "",
                              (gssize)MIN(g_bytes_get_size(text), SEARCHED_BYTES), 0, 0, nullptr,
                              nullptr);
}

static bool read_scenario(struct cli_subject *subject, struct tri_input *input, GError **error)
{
    g_autoptr(GError) broken = nullptr;
    g_autoptr(GBytes) bytes = tri_input_bytes(input, nullptr, &broken);
    if (broken) {
        g_propagate_error(error, g_steal_pointer(&broken));
        return false;
    }
    subject->scenario = tri_scenario_parse(subject->name, g_bytes_get_data(bytes, nullptr),
                                           g_bytes_get_size(bytes), error);
    if (!subject->scenario && !is_meant_as_scenario(subject->name, bytes)) {
        g_clear_error(error);
        g_set_error(
            error, TRI_READ_ERROR, TRI_READ_UNKNOWN,
            _("%s: this text has no gctrace lines, and is not a scenario. To log a Go program's "
              "collections, run it with GODEBUG=gctrace=1 and capture its standard error."),
            subject->name);
    }
    return subject->scenario;
}

static bool read_input(struct cli_subject *subject, struct tri_input *input, GError **error)
{
    switch (tri_input_format(input)) {
    case TRI_FORMAT_SCENARIO:
        return read_scenario(subject, input, error);
    case TRI_FORMAT_GO_HEAPDUMP:
        subject->dump = tri_go_dump_read(input, error);
        return subject->dump;
    default:
        subject->recording = tri_go_import(input, nullptr, error);
        return subject->recording;
    }
}

struct cli_subject *cli_subject_open(const char *path, GError **error)
{
    g_autoptr(CliSubject) subject = g_new0(struct cli_subject, 1);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && tri_scenario_is_shipped(path)) {
        subject->name = g_strdup(path);
        subject->scenario = tri_scenario_load(path, error);
        return subject->scenario ? g_steal_pointer(&subject) : nullptr;
    }
    g_autoptr(TriInput) input = tri_open_file_or_shipped(path, nullptr, error);
    if (!input)
        return nullptr;
    subject->name = g_strdup(tri_input_name(input));
    return read_input(subject, input, error) ? g_steal_pointer(&subject) : nullptr;
}

void cli_subject_free(struct cli_subject *subject)
{
    g_clear_pointer(&subject->recording, tri_input_unref);
    g_clear_pointer(&subject->scenario, tri_scenario_free);
    g_clear_pointer(&subject->dump, tri_go_dump_free);
    g_free(subject->name);
    g_free(subject);
}

static void say_each(void *message, [[maybe_unused]] void *data)
{
    cli_say("%s", (const char *)message);
}

static int run_scenario(const struct tri_scenario *scenario, const struct tri_settings *settings,
                        struct tri_stats *stats)
{
    for (const char *const *warning = tri_scenario_warnings(scenario); *warning; warning++)
        cli_say("%s", *warning);
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriOutcome) outcome = tri_scenario_run(scenario, settings, &error);
    if (!outcome)
        return cli_fail(error);
    g_ptr_array_foreach(outcome->remarks, say_each, nullptr);
    g_ptr_array_foreach(outcome->failures, say_each, nullptr);
    *stats = outcome->stats;
    return outcome->failures->len ? CLI_FAULT : CLI_OK;
}

int cli_subject_run(const struct cli_subject *subject, const GPtrArray *chosen, int trace_fd,
                    struct tri_stats *stats)
{
    g_autofree char *title = g_path_get_basename(subject->name);
    struct tri_settings settings;
    if (subject->scenario) {
        tri_scenario_settings(subject->scenario, &settings);
    } else {
        tri_settings_init(&settings);
        settings.detail = TRI_DETAIL_GRAPH;
        settings.title = title;
    }
    /* A variable left over from other work would silently win over the file and the options. */
    settings.ignore_environment = true;
    settings.trace_fd = trace_fd;

    g_autoptr(GError) error = nullptr;
    if (!cli_settings_apply(chosen, &settings, &error))
        return cli_fail(error);
    if (subject->scenario)
        return run_scenario(subject->scenario, &settings, stats);
    return tri_reenact(subject->dump, &settings, stats, &error) ? CLI_OK : cli_fail(error);
}

struct tri_input *cli_subject_recording(const struct cli_subject *subject)
{
    if (subject->recording)
        return tri_input_ref(subject->recording);
    g_autoptr(GError) error = nullptr;
    int fd = tri_spool_new(&error);
    if (fd < 0) {
        cli_fail(error);
        return nullptr;
    }
    /* Stepped, so that a step's number means the same from one command to the next. */
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    if (subject->dump)
        g_ptr_array_add(chosen, (char *)"seed=1");
    struct tri_stats stats;
    if (cli_subject_run(subject, chosen, fd, &stats) == CLI_BAD_INPUT) {
        close(fd);
        return nullptr;
    }
    struct tri_input *recording = tri_input_open_fd(fd, subject->name, nullptr, &error);
    if (!recording)
        cli_fail(error);
    return recording;
}

struct tri_input *cli_open_recording(const char *path)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(CliSubject) subject = cli_subject_open(path, &error);
    if (!subject)
        cli_fail(error);
    return subject ? cli_subject_recording(subject) : nullptr;
}
