/* cli/period.c: times as people write them, and the analysis of the stretch between two. */
#include "cli/period.h"

#include <signal.h>

#include "cli/command.h"

static bool parse_time(const char *text, uint64_t *ns)
{
    static const struct {
        const char *word;
        double ns;
    } units[] = {{"ns", 1},  {"us", 1e3}, {"µs", 1e3},   {"ms", 1e6},
                 {"s", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}};
    char *unit;
    double number = g_ascii_strtod(text, &unit);
    for (size_t i = 0; unit != text && i < G_N_ELEMENTS(units); i++) {
        double value = number * units[i].ns;
        if ((g_str_equal(unit + (*unit == ' '), units[i].word) || (!*unit && value == 0)) &&
            value >= 0 && value < 0x1p62) {
            *ns = (uint64_t)(value + 0.5);
            return true;
        }
    }
    return false;
}

static gboolean on_time(const char *option, const char *text, void *data, GError **error)
{
    struct tri_period *period = data;
    if (!parse_time(text, g_str_equal(option, "--from") ? &period->from : &period->to))
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "%s takes a time with its unit, such as 250ms, 1.5s or 10m, not '%s'", option,
                    text);
    else if (period->to <= period->from)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--to must come after --from");
    else
        return true;
    return false;
}

GOptionGroup *cli_period_options(struct tri_period *period)
{
    static const GOptionEntry entries[] = {
        {"from", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_time,
         "Leave out what came before, such as 1.5s", "TIME"},
        {"to", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_time,
         "Leave out what came after", "TIME"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new(nullptr, nullptr, nullptr, period, nullptr);
    g_option_group_add_entries(group, entries);
    return group;
}

static void carry_on([[maybe_unused]] int number)
{
}

/* Ctrl+C ends a writer that would go on for ever, and we stay to report. A second one ends us. */
static void outlive_the_writer(void)
{
    struct sigaction once = {.sa_handler = carry_on, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &once, nullptr);
}

struct tri_analysis *cli_analyse(const struct cli_subject *subject, struct tri_period period)
{
    g_autoptr(TriInput) recording = cli_subject_recording(subject);
    if (!recording)
        return nullptr;
    if (tri_input_is_pipe(recording))
        outlive_the_writer();
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriAnalysis) analysis = tri_analyse(recording, period, nullptr, &error);
    if (!analysis) {
        cli_fail(error);
        return nullptr;
    }
    if (analysis->problem)
        cli_say("%s", analysis->problem->message);
    bool is_whole = period.from == 0 && period.to == UINT64_MAX;
    if (!is_whole && !tri_analysis_duration(analysis)) {
        cli_say("%s holds nothing from that stretch of time", subject->name);
        return nullptr;
    }
    return g_steal_pointer(&analysis);
}

struct tri_analysis *cli_analyse_file(const char *path, struct tri_period period)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(CliSubject) subject = cli_subject_open(path, &error);
    if (!subject)
        cli_fail(error);
    return subject ? cli_analyse(subject, period) : nullptr;
}
