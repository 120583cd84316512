/* cli/tables.c: cycles, utilisation and assists, cell by cell. */
#include "cli/tables.h"

#include <glib/gi18n.h>
#include <math.h>

static struct cli_cell cycle_cell(const void *data, size_t row, size_t index)
{
    const struct tri_cycle_column *column = &tri_cycle_columns[index];
    const GPtrArray *cycles = data;
    return (struct cli_cell){nullptr, column->value(cycles->pdata[row]), column->unit};
}

struct cli_table cli_cycle_table(const GPtrArray *cycles)
{
    struct cli_table table = {.row_count = cycles->len, .cell = cycle_cell, .data = cycles};
    for (size_t i = 0; i < tri_cycle_column_count; i++)
        cli_table_add_column(&table, tri_cycle_columns[i].key, _(tri_cycle_columns[i].title));
    return table;
}

static int largest_first(const void *a, const void *b, void *data)
{
    const struct tri_cycle_column *column = data;
    double left = fmax(column->value(*(const struct tri_cycle *const *)a), -1); /* NAN goes last */
    double right = fmax(column->value(*(const struct tri_cycle *const *)b), -1);
    return (left < right) - (left > right);
}

GPtrArray *cli_sorted_cycles(const struct tri_analysis *analysis,
                             const struct tri_cycle_column *column)
{
    GPtrArray *cycles = g_ptr_array_sized_new(analysis->cycles->len);
    for (size_t i = 0; i < analysis->cycles->len; i++)
        g_ptr_array_add(cycles, (void *)tri_analysis_cycle(analysis, i));
    if (column)
        g_ptr_array_sort_with_data(cycles, largest_first, (void *)column);
    return cycles;
}

static struct cli_cell mmu_cell(const void *points, size_t row, size_t column)
{
    const struct tri_mmu_point *point = (const struct tri_mmu_point *)points + row;
    return (struct cli_cell[]){
        {nullptr, (double)point->window_ns, TRI_UNIT_NS},
        {nullptr, point->utilisation, TRI_UNIT_SHARE},
        {nullptr, (double)point->worst_at, TRI_UNIT_NS},
    }[column];
}

struct cli_table cli_mmu_table(const struct tri_analysis *analysis)
{
    struct cli_table table = {
        .row_count = analysis->mmu->len, .cell = mmu_cell, .data = analysis->mmu->data};
    cli_table_add_column(&table, "window_ns", _("Window"));
    cli_table_add_column(&table, "utilisation", _("Least utilisation"));
    cli_table_add_column(&table, "worst_at_ns", _("Worst at"));
    return table;
}

static struct cli_cell assist_cell(const void *groups, size_t row, size_t column)
{
    const struct tri_assist_group *group = (const struct tri_assist_group *)groups + row;
    return (struct cli_cell[]){
        {nullptr, (double)group->assists.total_ns, TRI_UNIT_NS},
        {nullptr, (double)group->assists.count, TRI_UNIT_COUNT},
        {nullptr, (double)group->assists.max_ns, TRI_UNIT_NS},
        {.text = group->name},
    }[column];
}

struct cli_table cli_assist_table(const struct tri_analysis *analysis, enum tri_grouping by,
                                  size_t most_rows)
{
    const GArray *groups = analysis->delays.assists_by[by];
    struct cli_table table = {
        .row_count = MIN(groups->len, most_rows), .cell = assist_cell, .data = groups->data};
    cli_table_add_column(&table, "total_ns", _("In all"));
    cli_table_add_column(&table, "assists", _("Assists"));
    cli_table_add_column(&table, "max_ns", _("Longest"));
    cli_table_add_column(&table, "name", _("Name"));
    return table;
}
