/* cli/report.c: the verdict first, then the figures behind it. */
#include "cli/report.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/estimates.h"
#include "cli/heap.h"
#include "cli/tables.h"
#include "trace/analysis/findings.h"
#include "trace/analysis/measures.h"
#include "trace/check/check.h"

enum { ASSIST_ROWS = 5 };

static void show_file(struct cli_sheet sheet, const char *name, enum tri_format format,
                      bool truncated)
{
    if (sheet.json) {
        cli_sheet_text(sheet, "file", nullptr, name);
    } else {
        g_autofree char *printable = cli_printable(name);
        puts(printable);
    }
    cli_sheet_text(sheet, "format", _("Format"), tri_format_word(format));
    cli_sheet_flag(sheet, "truncated", _("Cut short"), truncated);
}

static void show_setup(struct cli_sheet sheet, const struct tri_state *last)
{
    cli_sheet_text(sheet, "title", _("Title"), tri_state_setting(last, "title"));
    cli_sheet_flag(sheet, "reenactment", _("Re-enacts another program's heap"),
                   last->setup.reenactment);
    cli_sheet_text(sheet, "collector", _("Collector"), tri_state_setting(last, "collector"));
    cli_sheet_text(sheet, "marker", _("Marker"), tri_state_setting(last, "marker"));
    cli_sheet_text(sheet, "without", _("Without"), tri_state_setting(last, "without"));
    cli_sheet_text(sheet, "driver", _("Driver"), last->setup.threaded ? "threaded" : "stepped");
    cli_sheet_flag(sheet, "virtual_time", _("Times are virtual"), !last->setup.threaded);
    cli_sheet_text(sheet, "detail", _("Detail"), tri_level_word(last->setup.detail));
    cli_sheet_number(sheet, "steps", _("Steps"), CLI_COUNT, last->step);
}

static void show_finding(struct cli_sheet sheet, const struct tri_diagnosis *finding)
{
    if (sheet.json) {
        json_array_append_new(json_object_get(sheet.json, "findings"),
                              json_pack("{ss ss ss ss ss sI sI}", "id", finding->id, "title",
                                        finding->title, "evidence", finding->evidence, "advice",
                                        finding->advice, "lesson", finding->lesson, "worst_ns",
                                        (json_int_t)finding->worst.time, "worst_step",
                                        (json_int_t)finding->worst.step));
        return;
    }
    printf("\n  %s [%s]\n", finding->title, finding->id);
    cli_print_paragraph(4, finding->evidence);
    cli_print_paragraph(4, finding->advice);
    g_autofree char *more = g_strdup_printf(
        _("Worst at %1$s, step %2$lu. To learn more: tricolor lesson %3$s"),
        tri_label_time(finding->worst.time).text, finding->worst.step, finding->lesson);
    cli_print_paragraph(4, more);
}

static void show_findings(struct cli_sheet sheet, const struct tri_analysis *analysis)
{
    g_autoptr(GArray) findings = tri_diagnose(analysis);
    g_autofree char *verdict = tri_verdict(analysis, findings);
    cli_sheet_heading(sheet, _("Verdict"));
    if (sheet.json) {
        cli_sheet_text(sheet, "verdict", nullptr, verdict);
        json_object_set_new(sheet.json, "findings", json_array());
    } else {
        cli_print_paragraph(2, verdict);
    }
    for (guint i = 0; i < findings->len; i++)
        show_finding(sheet, &g_array_index(findings, struct tri_diagnosis, i));
}

static void show_measures(struct cli_sheet sheet, const struct tri_analysis *analysis)
{
    g_autoptr(GArray) measures = tri_measures(analysis);
    for (guint i = 0; i < measures->len; i++) {
        const struct tri_measure *row = &g_array_index(measures, struct tri_measure, i);
        if (i == 0 || row->section != row[-1].section)
            cli_sheet_heading(sheet, row->section);
        g_autofree char *label = g_strconcat(row->is_part ? "  " : "", row->label, nullptr);
        if (sheet.json)
            json_object_set_new(sheet.json, row->key,
                                cli_cell_json((struct cli_cell){nullptr, row->value, row->unit}));
        else
            cli_sheet_text(sheet, nullptr, label, tri_measure_text(row).text);
    }
}

static void show_assists(struct cli_sheet sheet, const struct tri_analysis *analysis)
{
    for (int by = 0; by < TRI_GROUPINGS; by++) {
        struct cli_table table = cli_assist_table(analysis, by, ASSIST_ROWS);
        if (!table.row_count)
            continue;
        g_autofree char *key = g_strconcat("assists_by_", tri_groupings[by].key, nullptr);
        cli_sheet_heading(sheet, _(tri_groupings[by].title));
        if (sheet.json)
            json_object_set_new(sheet.json, key, cli_table_json(&table));
        else
            cli_table_print(&table, CLI_TEXT);
    }
}

void cli_report_analysis(struct cli_sheet sheet, const char *name,
                         const struct tri_analysis *analysis)
{
    static const enum tri_format formats[] = {
        [TRI_NOT_IMPORTED] = TRI_FORMAT_TRICOLOR,
        [TRI_IMPORTED_TRACE] = TRI_FORMAT_GO_TRACE,
        [TRI_IMPORTED_LOG] = TRI_FORMAT_GCTRACE,
    };
    show_file(sheet, name, formats[analysis->last->setup.imported], analysis->problem);
    if (tri_analysis_is_blank(analysis))
        cli_sheet_number(sheet, "steps", _("Steps"), CLI_COUNT, 0);
    else if (!analysis->last->setup.imported)
        show_setup(sheet, analysis->last);
    show_findings(sheet, analysis);
    show_measures(sheet, analysis);
    show_assists(sheet, analysis);
    if (analysis->has_estimates)
        cli_show_estimates(sheet, analysis);
}

int cli_report_dump(struct cli_sheet sheet, const char *name, const struct tri_go_dump *dump)
{
    show_file(sheet, name, TRI_FORMAT_GO_HEAPDUMP, dump->truncated);
    cli_sheet_text(sheet, "go_version", _("Written by"), dump->version);
    cli_sheet_text(sheet, "arch", _("Architecture"), dump->arch);
    cli_sheet_number(sheet, "goroutines", _("Goroutines"), CLI_COUNT, dump->goroutine_count);
    cli_sheet_number(sheet, "objects", _("Objects, garbage included"), CLI_COUNT,
                     dump->object_count - dump->phantom_count);
    cli_sheet_number(sheet, "reachable_objects", _("Reachable objects"), CLI_COUNT,
                     dump->reachable_objects);
    cli_sheet_number(sheet, "reachable_bytes", _("Reachable bytes"), CLI_BYTES,
                     dump->reachable_bytes);
    if (sheet.json)
        json_object_set_new(sheet.json, "findings", json_array());
    return cli_show_heap(sheet, dump);
}
