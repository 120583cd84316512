/* cli/stats.c: `tricolor stats`: a report on one file, one of its tables, or a ranking of many. */
#include "cli/command.h"
#include "cli/period.h"
#include "cli/ranking.h"
#include "cli/report.h"
#include "cli/tables.h"

struct request {
    struct tri_period period;
    enum cli_style style;
    char *table, *sort;
};

static void request_clear(struct request *request)
{
    g_free(request->table);
    g_free(request->sort);
}

static int report(struct cli_sheet sheet, const char *path, struct tri_period period)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(CliSubject) subject = cli_subject_open(path, &error);
    if (!subject)
        return cli_fail(error);
    if (subject->dump)
        return cli_report_dump(sheet, subject->name, subject->dump);
    g_autoptr(TriAnalysis) analysis = cli_analyse(subject, period);
    if (analysis)
        cli_report_analysis(sheet, subject->name, analysis);
    return analysis ? CLI_OK : CLI_BAD_INPUT;
}

static int rank(char **files, const struct request *request)
{
    json_auto_t *reports = json_array();
    int worst = CLI_OK;
    for (; *files; files++) {
        json_auto_t *json = json_object();
        int status = report((struct cli_sheet){json}, *files, request->period);
        if (status == CLI_OK)
            json_array_append(reports, json);
        worst = MAX(worst, status);
    }
    cli_print_ranking(reports, request->style);
    return worst;
}

static const struct tri_cycle_column *find_column(const char *key)
{
    g_autoptr(GString) keys = g_string_new(nullptr);
    for (size_t i = 0; i < tri_cycle_column_count; i++) {
        if (g_str_equal(tri_cycle_columns[i].key, key))
            return &tri_cycle_columns[i];
        g_string_append_printf(keys, " %s", tri_cycle_columns[i].key);
    }
    cli_say("there is no column '%s'. --sort takes one of:%s", key, keys->str);
    return nullptr;
}

static int find_grouping(const char *key)
{
    for (int by = 0; by < TRI_GROUPINGS; by++)
        if (g_str_has_prefix(key, "assists-by-") &&
            g_str_equal(key + strlen("assists-by-"), tri_groupings[by].key))
            return by;
    return -1;
}

static int print_table(const struct cli_command *command, const char *path,
                       const struct request *request)
{
    int by = find_grouping(request->table);
    bool of_cycles = g_str_equal(request->table, "cycles");
    if (!of_cycles && by < 0 && !g_str_equal(request->table, "mmu"))
        return cli_misuse(command, "there is no table '%s'", request->table);
    const struct tri_cycle_column *column = request->sort ? find_column(request->sort) : nullptr;
    if (request->sort && !column)
        return CLI_BAD_INPUT;
    g_autoptr(TriAnalysis) analysis = cli_analyse_file(path, request->period);
    if (!analysis)
        return CLI_BAD_INPUT;

    enum tri_imported source = analysis->last->setup.imported;
    if (by >= 0 && source != TRI_IMPORTED_TRACE && (source || by != TRI_BY_GOROUTINE)) {
        cli_say("%s does not tell assists by %s; a Go execution trace does", path,
                tri_groupings[by].key);
        return CLI_BAD_INPUT;
    }
    g_autoptr(GPtrArray) cycles = cli_sorted_cycles(analysis, column);
    struct cli_table table = of_cycles ? cli_cycle_table(cycles)
                             : by < 0  ? cli_mmu_table(analysis)
                                       : cli_assist_table(analysis, by, SIZE_MAX);
    cli_table_print(&table, request->style);
    return CLI_OK;
}

static int stats(const struct cli_command *command, char **args)
{
    [[gnu::cleanup(request_clear)]] struct request request = {.period = TRI_ALL_TIME};
    gboolean json = FALSE, csv = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object a file, a line each",
         nullptr},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "Print CSV, a row a file", nullptr},
        {"table", 0, 0, G_OPTION_ARG_FILENAME, &request.table,
         "Print one table of one file in full", "NAME"},
        {"sort", 0, 0, G_OPTION_ARG_FILENAME, &request.sort,
         "Order the cycles by a column, the largest first", "COLUMN"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) files =
        cli_parse(command, args, entries, cli_period_options(&request.period), 1, UINT_MAX);
    if (!files || !cli_choose_style(json, csv, &request.style))
        return CLI_BAD_INPUT;
    if (request.sort && g_strcmp0(request.table, "cycles") != 0)
        return cli_misuse(command, "--sort goes with --table cycles");
    if (request.table && files[1])
        return cli_misuse(command, "--table takes one file");
    if (request.table)
        return print_table(command, files[0], &request);
    if (request.style == CLI_TEXT && !files[1])
        return report((struct cli_sheet){nullptr}, files[0], request.period);
    return rank(files, &request);
}

const struct cli_command cli_stats_command = {
    .name = "stats",
    .operands = "FILE...|-",
    .summary = "Measure the collector in a file, and say whether it is the problem.",
    .details = "It reads recordings, scenarios, and Go's gctrace logs, execution traces and heap\n"
               "dumps. Given many files, it ranks them.\n\n"
               "Tables: cycles mmu assists-by-goroutine assists-by-task assists-by-region\n"
               "        assists-by-stack\n\n"
               "Examples:\n"
               "  tricolor stats gc.log\n"
               "  tricolor stats pods/*.log\n"
               "  tricolor stats trace.out --from 20ms --to 50ms\n"
               "  tricolor stats gc.log --table cycles --sort pause_ns --csv\n"
               "  tricolor stats --json heap.dump | jq .reachable_objects\n"
               "  tricolor run trees --size 12 --gogc 25 --detail graph -o - | tricolor stats -\n",
    .main = stats,
};
