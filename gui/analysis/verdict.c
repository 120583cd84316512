/* gui/analysis/verdict.c: is it the collector, and what should change? */
#include "gui/analysis/pages.h"

#include <glib/gi18n.h>

static GtkWidget *figure_new(const char *title, const struct tri_measure *measure)
{
    GtkWidget *figure = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(figure),
                   tri_text_new(tri_label_quantity(measure->value, measure->unit).text, "figure"));
    gtk_box_append(GTK_BOX(figure), tri_text_new(title, "hint"));
    return figure;
}

static GtkWidget *figures_new(const GArray *measures)
{
    static const struct {
        const char *key, *title;
    } figures[] = {
        {"collector_cpu_share", N_("Collector CPU")}, {"pause_max_ns", N_("Longest pause")},
        {"assist_max_ns", N_("Longest assist")},      {"cycles", N_("Cycles")},
        {"heap_peak_bytes", N_("Peak heap")},
    };
    GtkWidget *row = g_object_new(GTK_TYPE_BOX, "spacing", 12, "homogeneous", TRUE, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const struct tri_measure *measure = tri_measure_find(measures, figures[i].key);
        if (measure)
            gtk_box_append(GTK_BOX(row), figure_new(_(figures[i].title), measure));
    }
    return row;
}

static GtkWidget *finding_new(const struct tri_diagnosis *finding, int side)
{
    GtkWidget *lesson = gtk_button_new_with_label(_("Open the Lesson"));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(lesson), "s", finding->lesson);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(lesson), "win.lesson");
    GtkWidget *links = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    gtk_box_append(GTK_BOX(links),
                   tri_show_step_button_new(_("Show the Worst Moment"), side, finding->worst.step));
    gtk_box_append(GTK_BOX(links), lesson);

    GtkWidget *sheet = tri_sheet_new(finding->title);
    gtk_widget_add_css_class(sheet, "finding");
    gtk_box_append(GTK_BOX(sheet), tri_text_new(finding->evidence, nullptr));
    gtk_box_append(GTK_BOX(sheet), tri_text_new(finding->advice, "advice"));
    gtk_box_append(GTK_BOX(sheet), links);
    return sheet;
}

/* The rows of the CPU's section that are a share of it, as bars of all the CPU time. */
static void add_cpu_bars(GtkBox *page, const GArray *measures)
{
    const struct tri_measure *total = tri_measure_find(measures, "collector_cpu_share");
    if (!total)
        return;
    GtkWidget *sheet = tri_sheet_new(total->section);
    gtk_box_append(page, sheet);
    GtkGrid *table = tri_table_add(sheet);
    for (int row = 0; row < (int)measures->len; row++) {
        const struct tri_measure *measure = &g_array_index(measures, struct tri_measure, row);
        if (!g_str_equal(measure->section, total->section) || isnan(measure->share))
            continue;
        gtk_widget_set_hexpand(tri_table_text(table, 0, row, measure->label, nullptr), FALSE);
        GtkWidget *bar = tri_table_bar(table, 1, row, measure->share);
        gtk_widget_set_hexpand(bar, TRUE);
        gtk_widget_add_css_class(bar, "of-all");
        tri_table_number(table, 2, row, tri_measure_text(measure).text, nullptr);
    }
}

GtkWidget *tri_verdict_page_new(struct tri_study *study, int side)
{
    GtkBox *page = tri_stack_of_sheets_new();
    GtkWidget *summary = tri_sheet_new(study->verdict);
    gtk_widget_add_css_class(summary, study->findings->len ? "trouble" : "healthy");
    gtk_box_append(GTK_BOX(summary), figures_new(study->measures));
    gtk_box_append(page, summary);
    for (guint i = 0; i < study->findings->len; i++)
        gtk_box_append(page,
                       finding_new(&g_array_index(study->findings, struct tri_diagnosis, i), side));
    add_cpu_bars(page, study->measures);
    return GTK_WIDGET(page);
}
