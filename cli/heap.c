/* cli/heap.c: the tables that explain a heap dump. */
#include "cli/heap.h"

#include "cli/command.h"
#include "cli/table.h"
#include "samples/explain.h"

static struct cli_cell heap_cell(const void *data, size_t row, size_t column)
{
    static const enum tri_unit units[] = {[TRI_HEAP_COUNT] = TRI_UNIT_COUNT,
                                          [TRI_HEAP_BYTES] = TRI_UNIT_BYTES,
                                          [TRI_HEAP_NS] = TRI_UNIT_NS};
    const struct tri_heap_table *heap = data;
    const struct tri_heap_row *cells = &g_array_index(heap->rows, struct tri_heap_row, row);
    return column == 0 ? (struct cli_cell){.text = cells->label}
                       : (struct cli_cell){nullptr, (double)cells->values[column - 1],
                                           units[heap->columns[column - 1].unit]};
}

static void show_heap_table(struct cli_sheet sheet, const struct tri_heap_table *heap)
{
    struct cli_table table = {.row_count = heap->rows->len, .cell = heap_cell, .data = heap};
    cli_table_add_column(&table, "label", heap->label_title);
    for (size_t i = 0; i < heap->column_count; i++)
        cli_table_add_column(&table, heap->columns[i].key, heap->columns[i].title);
    if (!sheet.json) {
        cli_sheet_heading(sheet, heap->title);
        cli_print_paragraph(2, heap->reading);
        cli_table_print(&table, CLI_TEXT);
        return;
    }
    json_auto_t *rows = cli_table_json(&table);
    struct cli_sheet group = cli_sheet_group(sheet, heap->key);
    for (size_t i = 0; i < heap->rows->len; i++)
        json_object_set(group.json, g_array_index(heap->rows, struct tri_heap_row, i).key,
                        json_array_get(rows, i));
}

int cli_show_heap(struct cli_sheet sheet, const struct tri_go_dump *dump)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(GPtrArray) tables = tri_explain_dump(dump, nullptr, &error);
    if (!tables)
        return cli_fail(error);
    struct cli_sheet heap = cli_sheet_group(sheet, "heap");
    for (guint i = 0; i < tables->len; i++)
        show_heap_table(heap, tables->pdata[i]);
    return CLI_OK;
}
