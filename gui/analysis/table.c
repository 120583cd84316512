/* gui/analysis/table.c: the tables and links that the report's pages share. */
#include "gui/analysis/pages.h"

GtkBox *tri_stack_of_sheets_new(void)
{
    return GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 8));
}

GtkGrid *tri_table_add(GtkWidget *sheet)
{
    GtkWidget *table = g_object_new(GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 3, nullptr);
    gtk_box_append(GTK_BOX(sheet), table);
    return GTK_GRID(table);
}

GtkWidget *tri_table_text(GtkGrid *table, int column, int row, const char *text,
                          const char *css_class)
{
    GtkWidget *cell = tri_text_new(text, css_class);
    gtk_grid_attach(table, cell, column, row, 1, 1);
    return cell;
}

GtkWidget *tri_table_number(GtkGrid *table, int column, int row, const char *text,
                            const char *css_class)
{
    GtkWidget *cell = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 1.0, nullptr);
    gtk_widget_add_css_class(cell, "numeric");
    if (css_class)
        gtk_widget_add_css_class(cell, css_class);
    gtk_grid_attach(table, cell, column, row, 1, 1);
    return cell;
}

GtkWidget *tri_table_bar(GtkGrid *table, int column, int row, double share)
{
    GtkWidget *cell = g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction", CLAMP(share, 0, 1), "valign",
                                   GTK_ALIGN_CENTER, nullptr);
    gtk_grid_attach(table, cell, column, row, 1, 1);
    return cell;
}

GtkWidget *tri_show_step_button_new(const char *label, int side, uint64_t step)
{
    GtkWidget *button = gtk_button_new_with_label(label);
    gtk_widget_set_focus_on_click(button, FALSE);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "(it)", side, (guint64)step);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.show-step");
    return button;
}
