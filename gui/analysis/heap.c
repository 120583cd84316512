/* gui/analysis/heap.c: the tables that explain a Go heap dump. */
#include "gui/analysis/pages.h"

#include "trace/heap/explanation.h"

static const struct tri_heap_row *row_of(const struct tri_heap_table *source, guint row)
{
    return &g_array_index(source->rows, struct tri_heap_row, row);
}

static GtkWidget *sheet_new(const struct tri_heap_table *source)
{
    enum { LABEL, BAR, FIRST_VALUE };
    GtkWidget *sheet = tri_sheet_new(source->title);
    gtk_box_append(GTK_BOX(sheet), tri_text_new(source->reading, nullptr));
    GtkGrid *table = tri_table_add(sheet);
    tri_table_text(table, LABEL, 0, source->label_title, "hint");
    for (size_t column = 0; column < source->column_count; column++)
        tri_table_number(table, FIRST_VALUE + (int)column, 0, source->columns[column].title,
                         column == source->main_column ? "change" : "hint");

    uint64_t most = 0;
    for (guint row = 0; row < source->rows->len; row++)
        most = MAX(most, row_of(source, row)->values[source->main_column]);
    for (guint row = 0; row < source->rows->len; row++) {
        uint64_t value = row_of(source, row)->values[source->main_column];
        tri_table_text(table, LABEL, (int)row + 1, row_of(source, row)->label, nullptr);
        tri_table_bar(table, BAR, (int)row + 1, tri_share((double)value, (double)most));
        for (size_t column = 0; column < source->column_count; column++) {
            g_autofree char *text = tri_heap_cell_text(source, row, column);
            tri_table_number(table, FIRST_VALUE + (int)column, (int)row + 1, text, nullptr);
        }
    }
    return sheet;
}

GtkWidget *tri_heap_page_new(struct tri_study *study, [[maybe_unused]] int side)
{
    GtkBox *page = tri_stack_of_sheets_new();
    for (guint i = 0; i < study->heap->len; i++)
        gtk_box_append(page, sheet_new(study->heap->pdata[i]));
    return GTK_WIDGET(page);
}
