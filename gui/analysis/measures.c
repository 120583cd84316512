/* gui/analysis/measures.c: every measure, or those of a before and an after with their change. */
#include "gui/analysis/pages.h"

#include <glib/gi18n.h>

#include "gui/widgets/words.h"

/* The measures of either study. One that only `after` has follows its neighbour there. */
static GPtrArray *merge(const struct tri_study *before, const struct tri_study *after)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < before->measures->len; i++)
        g_ptr_array_add(rows, &g_array_index(before->measures, struct tri_measure, i));
    for (guint i = 0, place = 0; after && i < after->measures->len; i++, place++) {
        struct tri_measure *measure = &g_array_index(after->measures, struct tri_measure, i);
        if (!g_ptr_array_find(rows, tri_measure_find(before->measures, measure->key), &place))
            g_ptr_array_insert(rows, (int)place, measure);
    }
    return rows;
}

static GtkGrid *add_section(GtkBox *column, const char *title, gboolean comparing)
{
    GtkWidget *sheet = tri_sheet_new(title);
    gtk_box_append(column, sheet);
    GtkGrid *table = tri_table_add(sheet);
    if (comparing) {
        tri_table_number(table, 1, 0, _("Before"), "hint");
        tri_table_number(table, 2, 0, _("After"), "hint");
        tri_table_number(table, 3, 0, _("Change"), "hint");
    }
    return table;
}

static const struct tri_measure *add_value(GtkGrid *table, int column, int row,
                                           const struct tri_study *study, const char *key)
{
    const struct tri_measure *measure = tri_measure_find(study->measures, key);
    struct tri_label text = measure ? tri_measure_text(measure) : (struct tri_label){"–"};
    tri_table_number(table, column, row, text.text, nullptr);
    return measure;
}

static void add_row(GtkGrid *table, int row, const struct tri_measure *measure,
                    const struct tri_study *before, const struct tri_study *after)
{
    GtkWidget *label =
        tri_table_text(table, 0, row, measure->label, measure->is_part ? "part" : nullptr);
    g_autofree char *meaning = tri_term_markup(measure->term);
    gtk_widget_set_tooltip_markup(label, meaning);
    const struct tri_measure *was = add_value(table, 1, row, before, measure->key);
    const struct tri_measure *is = after ? add_value(table, 2, row, after, measure->key) : nullptr;
    if (was && is)
        tri_table_number(table, 3, row, tri_label_change(was->value, is->value).text, "change");
}

GtkWidget *tri_measures_page_new(const struct tri_study *before, const struct tri_study *after)
{
    enum { HEADING_ROWS = 3 };
    g_autoptr(GPtrArray) rows = merge(before, after);
    GtkWidget *page = g_object_new(GTK_TYPE_BOX, "spacing", 8, "homogeneous", TRUE, nullptr);
    GtkBox *columns[3];
    int heights[3] = {}, count = after ? 2 : 3, column = 0;
    for (int i = 0; i < count; i++) {
        columns[i] = tri_stack_of_sheets_new();
        gtk_box_append(GTK_BOX(page), GTK_WIDGET(columns[i]));
    }

    GtkGrid *table = nullptr;
    const char *section = nullptr;
    for (int i = 0, row = 0; i < (int)rows->len; i++) {
        const struct tri_measure *measure = rows->pdata[i];
        if (g_strcmp0(section, measure->section) != 0) {
            for (int other = 0; other < count; other++)
                column = heights[other] < heights[column] ? other : column;
            section = measure->section;
            table = add_section(columns[column], section, after != nullptr);
            heights[column] += HEADING_ROWS;
            row = 0;
        }
        add_row(table, ++row, measure, before, after);
        heights[column]++;
    }
    return page;
}
