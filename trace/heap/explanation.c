/* trace/heap/explanation.c: a table of figures with a paragraph on what they mean. */
#include "trace/heap/explanation.h"

#include "trace/story/label.h"

static void clear_row(void *data)
{
    struct tri_heap_row *row = data;
    g_free(row->key);
    g_free(row->label);
}

struct tri_heap_table *tri_heap_table_new(const char *key, const char *title,
                                          const char *label_title)
{
    struct tri_heap_table *table = g_new(struct tri_heap_table, 1);
    *table = (struct tri_heap_table){
        .key = key,
        .title = title,
        .label_title = label_title,
        .rows = g_array_new(FALSE, FALSE, sizeof(struct tri_heap_row)),
    };
    g_array_set_clear_func(table->rows, clear_row);
    return table;
}

void tri_heap_table_free(struct tri_heap_table *table)
{
    g_array_unref(table->rows);
    g_free(table->reading);
    g_free(table);
}

void tri_heap_table_add_column(struct tri_heap_table *table, const char *key, const char *title,
                               enum tri_heap_unit unit)
{
    g_assert(table->column_count < TRI_HEAP_MAX_COLUMNS);
    table->columns[table->column_count++] = (struct tri_heap_measure){key, title, unit};
}

uint64_t *tri_heap_table_add_row(struct tri_heap_table *table, char *key, char *label)
{
    g_array_append_vals(table->rows, &(struct tri_heap_row){.key = key, .label = label}, 1);
    return g_array_index(table->rows, struct tri_heap_row, table->rows->len - 1).values;
}

char *tri_heap_cell_text(const struct tri_heap_table *table, size_t row, size_t column)
{
    uint64_t value = g_array_index(table->rows, struct tri_heap_row, row).values[column];
    enum tri_heap_unit unit = table->columns[column].unit;
    struct tri_label label = unit == TRI_HEAP_BYTES ? tri_label_bytes(value)
                             : unit == TRI_HEAP_NS  ? tri_label_time(value)
                                                    : tri_label_count(value);
    return g_strdup(label.text);
}
