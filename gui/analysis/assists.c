/* gui/analysis/assists.c: whose allocations were made to pay for marking. */
#include "gui/analysis/pages.h"

#include <glib/gi18n.h>

enum { MOST_ROWS = 12 };

static void add_row(GtkGrid *table, int row, const struct tri_assist_group *group, uint64_t most_ns,
                    int side)
{
    const struct tri_delay_total *assists = &group->assists;
    GtkWidget *name = tri_table_text(table, 0, row, group->name, nullptr);
    g_object_set(name, "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 20,
                 "tooltip-text", group->name, nullptr);
    tri_table_bar(table, 1, row, tri_share((double)assists->total_ns, (double)most_ns));
    tri_table_number(table, 2, row, tri_label_time(assists->total_ns).text, nullptr);
    tri_table_number(table, 3, row, tri_label_count(assists->count).text, nullptr);
    GtkWidget *longest =
        tri_show_step_button_new(tri_label_time(assists->max_ns).text, side, assists->worst.step);
    g_object_set(longest, "has-frame", FALSE, "halign", GTK_ALIGN_END, "tooltip-text",
                 _("Show this assist on the timeline"), nullptr);
    gtk_widget_add_css_class(longest, "step-link");
    gtk_grid_attach(table, longest, 4, row, 1, 1);
}

static GtkWidget *grouping_new(const char *title, const GArray *groups, int side)
{
    GtkWidget *sheet = tri_sheet_new(title);
    GtkGrid *table = tri_table_add(sheet);
    tri_table_number(table, 2, 0, _("In all"), "hint");
    tri_table_number(table, 3, 0, _("Assists"), "hint");
    tri_table_number(table, 4, 0, _("Longest"), "hint");
    const struct tri_assist_group *first = (const struct tri_assist_group *)groups->data;
    for (int i = 0; i < (int)MIN(groups->len, MOST_ROWS); i++)
        add_row(table, i + 1, first + i, first->assists.total_ns, side);
    return sheet;
}

GtkWidget *tri_assists_page_new(struct tri_study *study, int side)
{
    /* A stack names the code to change, so it comes first. */
    static const enum tri_grouping order[] = {TRI_BY_STACK, TRI_BY_TASK, TRI_BY_REGION,
                                              TRI_BY_GOROUTINE};
    GtkBox *page = tri_stack_of_sheets_new();
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        const GArray *groups = study->analysis->delays.assists_by[order[i]];
        if (groups->len)
            gtk_box_append(page, grouping_new(_(tri_groupings[order[i]].title), groups, side));
    }
    if (!gtk_widget_get_first_child(GTK_WIDGET(page)))
        gtk_box_append(page,
                       tri_text_new(study->analysis->last->setup.imported == TRI_IMPORTED_LOG
                                        ? _("A gctrace log has only each cycle's total of assists. "
                                            "To see who assists, record an execution trace with "
                                            "runtime/trace, or fetch /debug/pprof/trace.")
                                        : _("No goroutine had to assist."),
                                    "sheet"));
    return GTK_WIDGET(page);
}
