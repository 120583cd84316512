/* cli/explore.c: `tricolor explore`: try every schedule of a scenario, and say what was found. */
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/settings.h"
#include "cli/subject.h"
#include "lessons/explore.h"

struct options {
    gboolean json, no_prune, save_restart;
    gint64 max_states;
    double timeout;
    char *output;
};

struct watch {
    double timeout;
    gint64 began;
    double reported_at; /* seconds; 0 before the first report */
    bool on_terminal;
};

static const char *const verdict_words[] = {"safe", "lost", "incomplete"};

static const struct {
    const char *word, *meaning;
} bounds[] = {
    [TRI_BOUND_STATES] = {"states", "the search reached --max-states"},
    [TRI_BOUND_MEMORY] = {"memory", "the snapshots along one schedule outgrew 1 GiB"},
    [TRI_BOUND_STOPPED] = {"time", "the search reached --timeout"},
    [TRI_BOUND_DEADLOCK] = {"deadlock", "on one schedule marking can never end"},
};

static bool report_progress(const struct tri_findings *so_far, void *context)
{
    struct watch *watch = context;
    double seconds = (double)(g_get_monotonic_time() - watch->began) / G_USEC_PER_SEC;
    if (seconds - watch->reported_at >= (watch->on_terminal ? 0.25 : 2)) {
        watch->reported_at = seconds;
        (void)fprintf(stderr, "exploring: %" PRIu64 " states in %.0f s%c", so_far->states, seconds,
                      watch->on_terminal ? '\r' : '\n');
    }
    return seconds < watch->timeout;
}

static struct tri_findings search_watched(struct tri_session *session,
                                          const struct options *options)
{
    struct watch watch = {options->timeout, g_get_monotonic_time(), 0, isatty(STDERR_FILENO)};
    struct tri_search search = {options->no_prune, (uint64_t)options->max_states, report_progress,
                                &watch};
    struct tri_findings findings = tri_explore(session, &search);
    if (watch.on_terminal && watch.reported_at > 0)
        (void)fputs("\033[K", stderr);
    return findings;
}

static void print_json(FILE *out, const struct tri_findings *findings, const GPtrArray *lost)
{
    json_t *names = json_array();
    for (unsigned i = 0; i < lost->len; i++)
        json_array_append_new(names, json_string(lost->pdata[i]));
    bool restart_known = findings->restart_possible || findings->verdict == TRI_VERDICT_SAFE;
    json_t *result = json_pack(
        "{ss so so ss? sI sI}", "verdict", verdict_words[findings->verdict], "lost", names,
        "restart", restart_known ? json_boolean(findings->restart_possible) : json_null(), "bound",
        bounds[findings->bound].word, "states", (json_int_t)findings->states, "moves",
        (json_int_t)findings->moves);
    json_dumpf(result, out, 0);
    (void)fputc('\n', out);
    json_decref(result);
}

static void print_text(FILE *out, const struct tri_findings *findings, const GPtrArray *lost,
                       const char *example)
{
    g_autofree char *names = g_strjoinv(", ", (char **)lost->pdata);
    if (findings->verdict == TRI_VERDICT_LOST)
        (void)fprintf(out, "lost: %s\n", names);
    else if (findings->verdict == TRI_VERDICT_SAFE)
        (void)fprintf(out, "safe: no schedule loses an object (%" PRIu64 " states)\n",
                      findings->states);
    else
        (void)fprintf(out, "incomplete: %s; no loss in %" PRIu64 " states\n",
                      bounds[findings->bound].meaning, findings->states);
    if (findings->bound == TRI_BOUND_STATES || findings->bound == TRI_BOUND_STOPPED)
        (void)fputs("Each P and each goroutine multiplies the schedules: try fewer.\n", out);

    if (example)
        (void)fprintf(out, "%s\n%s",
                      findings->verdict == TRI_VERDICT_LOST
                          ? "Still reachable, but unmarked when marking ends, on this schedule:"
                          : "The collector has to restart on this schedule:",
                      g_strrstr(example, "\nschedule {"));
    else if (findings->verdict == TRI_VERDICT_SAFE)
        (void)fputs("No schedule makes the collector restart.\n", out);
}

static bool record(const char *text, const struct tri_settings *chosen, int fd, GError **error)
{
    g_autoptr(TriScenario) scenario = tri_scenario_parse("example", text, strlen(text), error);
    if (!scenario)
        return false;
    struct tri_settings settings;
    tri_scenario_settings(scenario, &settings);
    settings.title = chosen->title;
    settings.detail = chosen->detail;
    settings.trace_fd = fd;
    g_autoptr(TriOutcome) outcome = tri_scenario_run(scenario, &settings, error);
    return outcome != nullptr;
}

static bool save(struct cli_output *output, const char *text, const struct tri_settings *settings,
                 GError **error)
{
    if (!cli_output_begin(output, error))
        return false;
    g_autofree char *name = g_ascii_strdown(output->path, -1);
    if (!g_str_has_suffix(name, ".scenario"))
        return record(text, settings, output->fd, error);
    return dprintf(output->fd, "%s", text) >= 0 || cli_output_failed(output, error);
}

static int explore_scenario(const char *path, const struct tri_scenario *scenario,
                            const struct tri_settings *settings, const struct options *options)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriSession) session = tri_session_new(scenario, settings, &error);
    struct cli_output output;
    if (!session || (options->output && !cli_output_open(&output, options->output, path, &error)))
        return cli_fail(error);

    struct tri_findings findings = search_watched(session, options);
    g_autoptr(TriOutcome) outcome = tri_session_outcome(session);
    bool found = findings.verdict == TRI_VERDICT_LOST || findings.restart_possible;
    g_autofree char *example = found ? tri_session_write(session) : nullptr;
    FILE *out = g_strcmp0(options->output, "-") == 0 ? stderr : stdout;
    if (options->json)
        print_json(out, &findings, outcome->lost);
    else
        print_text(out, &findings, outcome->lost, example);

    if (options->output) {
        if (example && (findings.verdict == TRI_VERDICT_LOST || options->save_restart))
            save(&output, example, settings, &error);
        else
            cli_say("no counterexample, so nothing was written to %s", options->output);
        cli_output_close(&output, error ? nullptr : &error);
    }
    if (error)
        return cli_fail(error);
    return findings.verdict == TRI_VERDICT_SAFE ? CLI_OK : CLI_FAULT;
}

static int explore(const struct cli_command *command, char **args)
{
    struct options options = {.max_states = TRI_DEFAULT_MAX_STATES, .timeout = 120};
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &options.json, "Print the result as JSON", nullptr},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
         "Save the counterexample: a recording, or a scenario if FILE ends in .scenario", "FILE|-"},
        {"save-restart", 0, 0, G_OPTION_ARG_NONE, &options.save_restart,
         "If nothing is lost, let -o save a schedule that restarts the collector", nullptr},
        {"max-states", 0, 0, G_OPTION_ARG_INT64, &options.max_states,
         "Give up after this many states (" G_STRINGIFY(TRI_DEFAULT_MAX_STATES) ")", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options.timeout, "Give up after this long (120)",
         "SECONDS"},
        {"no-prune", 0, 0, G_OPTION_ARG_NONE, &options.no_prune,
         "Try equivalent schedules too; only for the smallest scenarios", nullptr},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) files = cli_parse(command, args, entries, cli_settings_options(chosen), 1, 1);
    [[maybe_unused]] g_autofree char *output_name = options.output;
    if (!files)
        return CLI_BAD_INPUT;
    if (options.max_states < 1 || !(options.timeout > 0))
        return cli_misuse(command, "--max-states and --timeout must be above zero");
    if (cli_settings_find(chosen, "seed"))
        return cli_misuse(command, "a seed picks one schedule, and explore tries them all");

    g_autoptr(GError) error = nullptr;
    g_autoptr(CliSubject) subject = cli_subject_open(files[0], &error);
    if (!subject)
        return cli_fail(error);
    const struct tri_scenario *scenario = subject->scenario;
    if (!scenario)
        return cli_misuse(command, "%s is not a scenario", subject->name);
    for (const char *const *warning = tri_scenario_warnings(scenario); *warning; warning++)
        cli_say("%s", *warning);
    struct tri_settings settings;
    tri_scenario_settings(scenario, &settings);
    if (!cli_settings_apply(chosen, &settings, &error))
        return cli_fail(error);
    return explore_scenario(files[0], scenario, &settings, &options);
}

const struct cli_command cli_explore_command = {
    .name = "explore",
    .operands = "SCENARIO",
    .summary = "Try every schedule of a scenario, looking for one that loses an object.",
    .details = "SCENARIO is a file, or the name of a shipped scenario. The verdict is safe (exit\n"
               "status 0), lost or incomplete (1).\n\n"
               "Examples:\n"
               "  tricolor explore deletion-barrier\n"
               "  tricolor explore deletion-barrier --without deletion-barrier -o lost.tri\n"
               "  tricolor explore mine.scenario --collector go1.5 --json\n",
    .main = explore,
};
