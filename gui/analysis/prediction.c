/* gui/analysis/prediction.c: sliders for GOGC and the memory limit, and what the pacer would do. */
#include "gui/analysis/pages.h"

#include <glib/gi18n.h>

#include "gui/model/errand.h"
#include "lessons/predict/predict.h"

/* A slider moves between round values. Its last is INFINITY: off, or no limit. */
struct slider {
    GArray *stops; /* of double, ascending */
    GtkRange *range;
    GtkLabel *value;
};

struct page {
    struct tri_study *study;
    struct slider gogc, limit;
    GtkWidget *outcome; /* a box */
    GCancellable *predicting;
    gboolean stale; /* a slider moved while the prediction was out */
};

struct forecast {
    struct tri_study *study;
    struct tri_knobs knobs;
    struct tri_prediction prediction;
};

static double value_of(const struct slider *slider)
{
    return g_array_index(slider->stops, double, lround(gtk_range_get_value(slider->range)));
}

static struct tri_knobs knobs_of(const struct page *page)
{
    double gogc = value_of(&page->gogc), limit = value_of(&page->limit);
    return (struct tri_knobs){isinf(gogc) ? -1 : (int64_t)gogc,
                              isinf(limit) ? TRI_NO_BOUND : (uint64_t)limit};
}

/* ---- The outcome ---- */

static void add_cost(GtkGrid *table, int row, const char *title, enum tri_unit unit,
                     double measured, double predicted)
{
    double most = MAX(measured, predicted);
    gtk_widget_set_hexpand(tri_table_text(table, 0, row, title, "change"), FALSE);
    tri_table_number(table, 1, row + 2, "", "gap");
    tri_table_number(table, 1, row, _("Measured"), "hint");
    gtk_widget_add_css_class(tri_table_bar(table, 2, row, tri_share(measured, most)), "measured");
    tri_table_number(table, 3, row, tri_label_quantity(measured, unit).text, "cost");
    tri_table_number(table, 1, row + 1, _("Predicted"), "hint");
    gtk_widget_set_hexpand(tri_table_bar(table, 2, row + 1, tri_share(predicted, most)), TRUE);
    tri_table_number(table, 3, row + 1, tri_label_quantity(predicted, unit).text, "cost");
    GtkWidget *change =
        tri_table_number(table, 4, row + 1, tri_label_change(measured, predicted).text, "change");
    gtk_label_set_width_chars(GTK_LABEL(change), 6);
}

static void show_outcome(struct page *page, const struct tri_prediction *prediction)
{
    const struct tri_cost *was = &prediction->measured, *would = &prediction->predicted;
    tri_box_clear(GTK_BOX(page->outcome));
    GtkGrid *table = tri_table_add(page->outcome);
    add_cost(table, 0, _("Cycles"), TRI_UNIT_COUNT, (double)was->cycles, (double)would->cycles);
    add_cost(table, 3, _("Collector CPU"), TRI_UNIT_SHARE, was->collector_cpu_share,
             would->collector_cpu_share);
    add_cost(table, 6, _("Peak heap"), TRI_UNIT_BYTES, (double)was->heap_peak_bytes,
             (double)would->heap_peak_bytes);
    if (prediction->caveat)
        gtk_box_append(GTK_BOX(page->outcome), tri_text_new(prediction->caveat, "advice"));
}

static void predict(void *data, [[maybe_unused]] GCancellable *cancel)
{
    struct forecast *forecast = data;
    forecast->prediction = tri_predict(forecast->study->analysis, forecast->knobs);
}

static void free_forecast(void *data)
{
    tri_study_unref(((struct forecast *)data)->study);
    g_free(data);
}

static void on_slid(struct page *page);

static void finish_forecast(void *data, void *owner)
{
    struct page *page = owner;
    show_outcome(page, &((struct forecast *)data)->prediction);
    if (page->stale)
        on_slid(page);
}

static void on_slid(struct page *page)
{
    static const struct tri_errand errand = {predict, finish_forecast, free_forecast};
    struct tri_knobs knobs = knobs_of(page);
    gtk_label_set_text(page->gogc.value,
                       tri_label_quantity(value_of(&page->gogc), TRI_UNIT_GOGC).text);
    gtk_label_set_text(page->limit.value, tri_label_bytes(knobs.memory_limit).text);
    page->stale = page->predicting != nullptr;
    if (page->stale)
        return;
    struct forecast *forecast = g_new(struct forecast, 1);
    *forecast = (struct forecast){.study = tri_study_ref(page->study), .knobs = knobs};
    tri_errand_start(&page->predicting, &errand, forecast, page);
}

/* ---- The sliders ---- */

static GArray *gogc_stops(void)
{
    static const double values[] = {10,  25,  50,  75,  100, 125,  150,  200,  250,
                                    300, 400, 500, 600, 800, 1200, 1600, 3200, INFINITY};
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(double)), values,
                               G_N_ELEMENTS(values));
}

/* Four to each doubling, from under a quarter of the peak to over eight times it. */
static GArray *limit_stops(uint64_t peak)
{
    enum { DOUBLINGS = 6 };
    GArray *stops = g_array_new(FALSE, FALSE, sizeof(double));
    int first = MAX((int)g_bit_storage(peak) - 3, 20);
    for (int i = 0; i <= 4 * DOUBLINGS; i++) {
        double stop = i < 4 * DOUBLINGS ? ldexp(1 + (i % 4) / 4.0, first + i / 4) : INFINITY;
        g_array_append_val(stops, stop);
    }
    return stops;
}

/* It starts on the recorded value, which is marked. */
static struct slider add_slider(GtkGrid *table, int row, const char *title, GArray *stops,
                                double recorded)
{
    guint start = 0;
    while (g_array_index(stops, double, start) < recorded)
        start++;
    if (g_array_index(stops, double, start) != recorded)
        g_array_insert_val(stops, start, recorded);

    GtkWidget *scale = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, stops->len - 1, 1);
    gtk_range_set_round_digits(GTK_RANGE(scale), 0);
    gtk_range_set_increments(GTK_RANGE(scale), 1, 4);
    gtk_range_set_value(GTK_RANGE(scale), start);
    gtk_scale_add_mark(GTK_SCALE(scale), start, GTK_POS_BOTTOM, nullptr);
    gtk_widget_set_hexpand(scale, TRUE);
    gtk_grid_attach(table, scale, 1, row, 1, 1);
    GtkWidget *label = tri_table_text(table, 0, row, title, "change");
    GtkWidget *value = tri_table_number(table, 2, row, "", "figure");
    g_object_set(label, "hexpand", FALSE, "wrap", FALSE, "mnemonic-widget", scale, nullptr);
    gtk_label_set_width_chars(GTK_LABEL(value), 8);
    gtk_accessible_update_relation(GTK_ACCESSIBLE(scale), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY,
                                   value, nullptr, -1);
    return (struct slider){stops, GTK_RANGE(scale), GTK_LABEL(value)};
}

static GtkWidget *settings_new(struct page *page)
{
    const struct tri_analysis *analysis = page->study->analysis;
    struct tri_knobs knobs = tri_recorded_knobs(analysis);
    GtkWidget *sheet = tri_sheet_new(_("What if the settings were different?"));
    GtkGrid *table = tri_table_add(sheet);
    page->gogc =
        add_slider(table, 0, "GOGC", gogc_stops(), knobs.gogc < 0 ? INFINITY : (double)knobs.gogc);
    page->limit =
        add_slider(table, 1, _("Memory limit"), limit_stops(analysis->heap_peak_bytes),
                   knobs.memory_limit == TRI_NO_BOUND ? INFINITY : (double)knobs.memory_limit);
    g_signal_connect_swapped(page->gogc.range, "value-changed", G_CALLBACK(on_slid), page);
    g_signal_connect_swapped(page->limit.range, "value-changed", G_CALLBACK(on_slid), page);
    return sheet;
}

static void free_page(void *data)
{
    struct page *page = data;
    tri_errand_cancel(&page->predicting);
    tri_study_unref(page->study);
    g_array_unref(page->gogc.stops);
    g_array_unref(page->limit.stops);
    g_free(page);
}

GtkWidget *tri_prediction_page_new(struct tri_study *study, [[maybe_unused]] int side)
{
    GtkBox *root = tri_stack_of_sheets_new();
    const char *obstacle = tri_predict_obstacle(study->analysis);
    if (obstacle) {
        gtk_box_append(root, tri_text_new(obstacle, "sheet"));
        return GTK_WIDGET(root);
    }
    struct page *page = g_new0(struct page, 1);
    page->study = tri_study_ref(study);
    page->outcome = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    gtk_widget_add_css_class(page->outcome, "outcome");
    g_object_set_data_full(G_OBJECT(root), "state", page, free_page);
    GtkWidget *sheet = settings_new(page);
    gtk_box_append(GTK_BOX(sheet), page->outcome);
    gtk_box_append(GTK_BOX(sheet),
                   tri_text_new(_("This is a prediction, from running the pacer over the recorded "
                                  "allocation and live heap. It assumes that the program does the "
                                  "same work."),
                                "hint"));
    gtk_box_append(root, sheet);
    on_slid(page);
    return GTK_WIDGET(root);
}
