/* lessons/course/take.c: run a scenario here, or a sample as a child. Both are stepped, so a
 * lesson shows the same steps and figures every time. */
#include "lessons/course/take.h"

#include <glib/gi18n.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lessons/course/script.h"
#include "samples/catalog.h"

enum { CHILD_TRACE_FD = 3, MOST_SECONDS = 60, MOST_RECORDED_MIB = 64 };

/* Where the recording goes, and that it can be repeated, are not a lesson's to choose. */
static const char *const reserved[] = {"trace", "trace-fd", "title", "driver", "max-heap", nullptr};

/* The name in NAME=VALUE, or nullptr for another word. */
static char *setting_name(const char *word, const char **value)
{
    const char *equals = strchr(word, '=');
    if (!equals)
        return nullptr;
    *value = equals + 1;
    return g_strdelimit(g_ascii_strdown(word, equals - word), "_", '-');
}

static bool apply_settings(struct tri_take *take, GError **error)
{
    struct tri_error problem;
    for (char **word = take->words + 1; *word; word++) {
        const char *value;
        g_autofree char *name = setting_name(*word, &value);
        if (!name && take->scenario)
            return tri_lesson_fail(error, _("“%s” is not a setting such as procs=2"), *word);
        if (name && g_strv_contains(reserved, name))
            return tri_lesson_fail(error, _("a lesson cannot set “%s”"), name);
        if (name && !tri_settings_set(&take->settings, name, value, &problem))
            return tri_lesson_fail(error, "%s", problem.message);
    }
    return tri_settings_check(&take->settings, &problem) ||
           tri_lesson_fail(error, "%s", problem.message);
}

/* ---- Scenarios ---- */

static struct tri_scenario *load_scenario(const char *name, GFile *folder, GError **error)
{
    g_auto(GStrv) shipped = tri_scenario_list_shipped();
    g_autofree char *uri =
        g_strconcat("resource:///tricolor/scenarios/", name, ".scenario", nullptr);
    g_autoptr(GFile) file = g_strv_contains((const char *const *)shipped, name)
                                ? g_file_new_for_uri(uri)
                                : g_file_resolve_relative_path(folder, name);
    if (g_file_query_file_type(file, 0, nullptr) != G_FILE_TYPE_REGULAR) {
        tri_lesson_fail(
            error, _("“%s” is not a file beside the lesson, a shipped scenario or a sample"), name);
        return nullptr;
    }
    g_autofree char *text = tri_lesson_read(file, error);
    return text ? tri_scenario_parse(name, text, strlen(text), error) : nullptr;
}

static bool run_scenario(struct tri_take *take, GFile *folder, int trace_fd, GError **error)
{
    take->scenario = load_scenario(take->words[0], folder, error);
    if (!take->scenario)
        return false;
    tri_scenario_settings(take->scenario, &take->settings);
    if (!apply_settings(take, error))
        return false;
    struct tri_settings recorded = take->settings;
    recorded.trace_fd = trace_fd;
    take->outcome = tri_scenario_run(take->scenario, &recorded, error);
    return take->outcome;
}

/* ---- Samples ---- */

static void limit_child([[maybe_unused]] void *data)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_RECORDED_MIB << 20, MOST_RECORDED_MIB << 20});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static void export_setting(GSubprocessLauncher *launcher, const char *name, const char *value)
{
    g_autofree char *upper = g_strdelimit(g_ascii_strup(name, -1), "-", '_');
    g_autofree char *variable = g_strconcat("TRICOLOR_", upper, nullptr);
    g_subprocess_launcher_setenv(launcher, variable, value, true);
}

static GSubprocess *start_sample(const struct tri_take *take, const char *program, int trace_fd,
                                 GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_auto(GStrv) variables = g_listenv();
    for (char **variable = variables; *variable; variable++)
        if (g_str_has_prefix(*variable, "TRICOLOR_"))
            g_subprocess_launcher_unsetenv(launcher, *variable);
    g_subprocess_launcher_set_child_setup(launcher, limit_child, nullptr, nullptr);
    g_subprocess_launcher_take_fd(launcher, dup(trace_fd), CHILD_TRACE_FD);
    export_setting(launcher, "trace-fd", (char[]){'0' + CHILD_TRACE_FD, '\0'});
    export_setting(launcher, "max-heap", "1GiB");
    export_setting(launcher, "seed", "1");

    g_autoptr(GPtrArray) argv = g_ptr_array_new_null_terminated(1, nullptr, true);
    g_ptr_array_add(argv, (char *)program);
    for (char **word = take->words + 1; *word; word++) {
        const char *value;
        g_autofree char *name = setting_name(*word, &value);
        if (name)
            export_setting(launcher, name, value);
        else
            g_ptr_array_add(argv, *word);
    }
    return g_subprocess_launcher_spawnv(launcher, (const char *const *)argv->pdata, error);
}

static bool run_sample(struct tri_take *take, const struct tri_sample *sample, int trace_fd,
                       GCancellable *cancel, GError **error)
{
    g_autofree char *program = tri_sample_path(sample);
    if (!program)
        return tri_lesson_fail(error, _("the sample “%s” was not built or installed"),
                               sample->name);
    tri_settings_init(&take->settings);
    if (!apply_settings(take, error))
        return false;
    g_autoptr(GSubprocess) child = start_sample(take, program, trace_fd, error);
    if (!child)
        return false;
    if (!g_subprocess_communicate_utf8(child, nullptr, cancel, &take->printed, nullptr, error)) {
        g_subprocess_force_exit(child);
        return false;
    }
    if (g_subprocess_get_if_signaled(child))
        return tri_lesson_fail(error,
                               _("the sample was stopped (%1$s); a lesson's run has %2$d seconds, "
                                 "and records at most %3$d MiB"),
                               g_strsignal(g_subprocess_get_term_sig(child)), MOST_SECONDS,
                               MOST_RECORDED_MIB);
    return g_subprocess_get_successful(child) ||
           tri_lesson_fail(error, _("the sample failed: %s"), g_strchomp(take->printed));
}

/* ---- Either ---- */

static bool record(struct tri_take *take, GFile *folder, GCancellable *cancel, GError **error)
{
    if (!take->words[0])
        return tri_lesson_fail(error, _("say what to run: a scenario or a sample"));
    int fd = tri_spool_new(error);
    if (fd < 0)
        return false;
    const struct tri_sample *sample = tri_sample_find(take->words[0]);
    if (sample ? !run_sample(take, sample, fd, cancel, error)
               : !run_scenario(take, folder, fd, error)) {
        close(fd);
        return false;
    }
    g_autoptr(TriInput) input = tri_input_open_fd(fd, take->words[0], cancel, error);
    take->recording = input ? tri_recording_new(input, error) : nullptr;
    if (!take->recording)
        return false;
    tri_recording_index(take->recording);
    GError *problem = tri_recording_problem(take->recording);
    if (problem)
        g_propagate_error(error, problem);
    return !problem;
}

struct tri_take *tri_take_new(const char *what, GFile *folder, GCancellable *cancel, GError **error)
{
    struct tri_take *take = g_new0(struct tri_take, 1);
    take->words = g_strsplit(what, " ", -1);
    if (record(take, folder, cancel, error))
        return take;
    tri_take_free(take);
    return nullptr;
}

void tri_take_free(struct tri_take *take)
{
    g_clear_pointer(&take->recording, tri_recording_unref);
    g_clear_pointer(&take->outcome, tri_outcome_free);
    g_clear_pointer(&take->scenario, tri_scenario_free);
    g_strfreev(take->words);
    g_free(take->printed);
    g_free(take);
}

bool tri_take_find_name(const struct tri_take *take, enum tri_named what, const char *name,
                        struct tri_naming *naming, GError **error)
{
    g_autoptr(TriPlayer) player =
        tri_player_new(tri_recording_input(take->recording), nullptr, error);
    if (!player)
        return false;
    for (const struct tri_event *event; (event = tri_player_next_batch(player));) {
        if (event->code == TRI_EV_NAME && event->field[0] == what &&
            event->field[2] == strlen(name) && memcmp(event->text, name, event->field[2]) == 0) {
            *naming = (struct tri_naming){event->field[1], tri_player_state(player)->step};
            return true;
        }
    }
    return tri_lesson_fail(error,
                           what == TRI_NAMED_G ? _("%1$s has no goroutine called “%2$s”")
                                               : _("%1$s has no object called “%2$s”"),
                           take->words[0], name);
}
