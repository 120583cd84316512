#include "tests/lessons/support.h"

#include <unistd.h>

#include "cli/pacer_model.h"
#include "trace/check/check.h"

struct tri_scenario *parse(const char *text)
{
    g_autoptr(GError) error = nullptr;
    struct tri_scenario *scenario = tri_scenario_parse("s", text, strlen(text), &error);
    g_assert_no_error(error);
    return scenario;
}

struct tri_scenario *load(const char *name)
{
    g_autoptr(GError) error = nullptr;
    struct tri_scenario *scenario = tri_scenario_load(name, &error);
    g_assert_no_error(error);
    return scenario;
}

struct tri_settings settings_for(const struct tri_scenario *scenario, const char *options)
{
    struct tri_settings settings;
    tri_scenario_settings(scenario, &settings);
    g_auto(GStrv) words = g_strsplit_set(options, " =", -1);
    for (char **word = words; *word; word += 2) {
        struct tri_error error;
        if (!tri_settings_set(&settings, word[0], word[1], &error))
            g_error("%s", error.message);
    }
    return settings;
}

struct tri_session *start(const struct tri_scenario *scenario, const char *options)
{
    struct tri_settings settings = settings_for(scenario, options);
    g_autoptr(GError) error = nullptr;
    struct tri_session *session = tri_session_new(scenario, &settings, &error);
    g_assert_no_error(error);
    return session;
}

static struct tri_outcome *run_into(const struct tri_scenario *scenario, const char *options,
                                    int fd)
{
    struct tri_settings settings = settings_for(scenario, options);
    settings.trace_fd = fd;
    g_autoptr(GError) error = nullptr;
    struct tri_outcome *outcome = tri_scenario_run(scenario, &settings, &error);
    g_assert_no_error(error);
    return outcome;
}

struct tri_outcome *run(const struct tri_scenario *scenario, const char *options)
{
    return run_into(scenario, options, -1);
}

struct tri_input *record(const struct tri_scenario *scenario, const char *options,
                         struct tri_outcome **outcome)
{
    g_autoptr(GError) error = nullptr;
    int fd = tri_spool_new(&error);
    g_assert_no_error(error);
    *outcome = run_into(scenario, options, fd);
    struct tri_input *input = tri_input_open_fd(fd, "recording", nullptr, &error);
    g_assert_no_error(error);
    return input;
}

void assert_invariants_hold(struct tri_input *recording)
{
    g_autoptr(TriInput) input = recording;
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriReport) report = tri_check(input, &cli_pacer_model, &error);
    g_assert_no_error(error);
    g_assert_no_error(report->problem);
    for (size_t i = 0; i < TRI_INVARIANTS; i++) {
        const struct tri_finding *finding = &report->findings[i];
        if (tri_finding_is_fault(finding))
            g_error("%s, step %" G_GUINT64_FORMAT ": %s", finding->name,
                    finding->violations[0].step, finding->violations[0].message);
    }
}

struct tri_outcome *run_checked(const struct tri_scenario *scenario, const char *options)
{
    struct tri_outcome *outcome;
    assert_invariants_hold(record(scenario, options, &outcome));
    return outcome;
}

struct tri_findings explore(struct tri_session *session)
{
    return tri_explore(session, &(struct tri_search){.max_states = TRI_DEFAULT_MAX_STATES});
}

const char *choose(struct tri_session *session, const char *who)
{
    for (size_t i = 0; i < tri_session_choices(session); i++) {
        struct tri_choice choice = tri_session_choice(session, i);
        if (g_str_equal(choice.who, who)) {
            tri_session_move(session, i);
            return choice.what;
        }
    }
    g_error("%s cannot move", who);
}

void assert_strings(const GPtrArray *strings, const char *expected)
{
    g_autofree char *joined = g_strjoinv("|", (char **)strings->pdata);
    g_assert_cmpstr(joined, ==, expected);
}
