/* cli/ranking.c: sort the files' reports, and show a few figures of each. */
#include "cli/ranking.h"

#include <glib/gi18n.h>
#include <math.h>

static const struct {
    const char *key, *title;
    enum tri_unit unit;
} columns[] = {
    {"rank", N_("Rank"), TRI_UNIT_COUNT},
    {"file", N_("File"), TRI_UNIT_COUNT},
    {"collector_cpu_share", N_("CPU"), TRI_UNIT_SHARE},
    {"pause_max_ns", N_("Longest pause"), TRI_UNIT_NS},
    {"cycles", N_("Cycles"), TRI_UNIT_COUNT},
    {"heap_peak_bytes", N_("Peak heap"), TRI_UNIT_BYTES},
    {"findings", N_("Findings"), TRI_UNIT_COUNT},
};

static double urgency(const json_t *report)
{
    return 2 * (json_array_size(json_object_get(report, "findings")) > 0) +
           json_number_value(json_object_get(report, "collector_cpu_share"));
}

static int most_urgent_first(const void *a, const void *b)
{
    double left = urgency(*(const json_t *const *)a), right = urgency(*(const json_t *const *)b);
    return (left < right) - (left > right);
}

static json_t *finding_ids(const json_t *report)
{
    const json_t *findings = json_object_get(report, "findings");
    g_autoptr(GString) ids = g_string_new(nullptr);
    for (size_t i = 0; i < json_array_size(findings); i++)
        g_string_append_printf(
            ids, "%s%s", i ? " " : "",
            json_string_value(json_object_get(json_array_get(findings, i), "id")));
    return json_string(ids->str);
}

static struct cli_cell cell(const void *ranked, size_t row, size_t column)
{
    const json_t *value = json_object_get(json_array_get(ranked, row), columns[column].key);
    return (struct cli_cell){json_string_value(value), value ? json_number_value(value) : NAN,
                             columns[column].unit};
}

void cli_print_ranking(json_t *reports, enum cli_style style)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(reports); i++)
        g_ptr_array_add(order, json_array_get(reports, i));
    g_ptr_array_sort(order, most_urgent_first);

    json_auto_t *ranked = json_array();
    for (guint i = 0; i < order->len; i++) {
        json_t *report = order->pdata[i];
        json_object_set_new(report, "rank", json_integer(i + 1));
        if (style != CLI_JSON)
            json_object_set_new(report, "findings", finding_ids(report));
        json_array_append(ranked, report);
    }

    struct cli_table table = {.row_count = order->len, .cell = cell, .data = ranked};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        cli_table_add_column(&table, columns[i].key, _(columns[i].title));
    if (style == CLI_TEXT && order->len)
        cli_table_print(&table, style);
    if (style == CLI_CSV)
        cli_print_objects_as_csv(ranked);
    for (size_t i = 0; style == CLI_JSON && i < order->len; i++)
        cli_print_json(json_array_get(reports, i));
}
