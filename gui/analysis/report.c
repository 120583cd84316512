#include "gui/analysis/report.h"

#include <glib/gi18n.h>

#include "gui/analysis/pages.h"
#include "gui/model/errand.h"

enum { SETTLE_MS = 150 }; /* a stretch is studied once the drag pauses */

enum { READABLE_WIDTH = 1260 };

static const struct topic {
    const char *title;
    GtkWidget *(*page_new)(struct tri_study *study, int side); /* nullptr for the measures */
    gboolean scrolls_itself;
} topics[] = {
    {N_("Verdict"), tri_verdict_page_new, FALSE},
    {N_("Measures"), nullptr, FALSE},
    {N_("Cycles"), tri_cycles_page_new, TRUE},
    {N_("Assists"), tri_assists_page_new, FALSE},
    {N_("Prediction"), tri_prediction_page_new, FALSE},
};

struct studies {
    struct tri_study *sides[TRI_SIDES];
};

struct report {
    TriDeck *deck;
    GtkWidget *root, *tabs, *refresh, *whole;
    GtkLabel *scope;
    GtkSpinner *spinner;
    AdwBin *content;

    const struct topic *topic;
    struct studies shown;
    GCancellable *studying;
    guint timer;
    gboolean outdated; /* `shown` is not of what the deck has now */
    gboolean was_live, was_stopped;
};

static void clear_studies(struct studies *studies)
{
    for (int side = 0; side < TRI_SIDES; side++)
        g_clear_pointer(&studies->sides[side], tri_study_unref);
}

/* ---- Pages ---- */

static GtkWidget *side_new(const struct topic *topic, struct tri_study *study, int side)
{
    if (study->error)
        return tri_text_new(study->error->message, "sheet");
    if (study->heap)
        return tri_heap_page_new(study, side);
    return topic->page_new ? topic->page_new(study, side) : tri_measures_page_new(study, nullptr);
}

static GtkWidget *comparison_new(const struct topic *topic, struct tri_study *const *sides)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, "column-spacing", 8,
                                 "row-spacing", 4, nullptr);
    g_autofree char *before = g_strdup_printf(_("Before: %s"), sides[0]->name);
    g_autofree char *after = g_strdup_printf(_("After: %s"), sides[1]->name);
    if (!topic->page_new && sides[0]->analysis && sides[1]->analysis) {
        g_autofree char *both = g_strjoin("  →  ", before, after, nullptr);
        tri_table_text(grid, 0, 0, both, "sheet-heading");
        gtk_grid_attach(grid, tri_measures_page_new(sides[0], sides[1]), 0, 1, 1, 1);
        return GTK_WIDGET(grid);
    }
    for (int side = 0; side < TRI_SIDES; side++) {
        tri_table_text(grid, side, 0, side ? after : before, "sheet-heading");
        gtk_grid_attach(grid, side_new(topic, sides[side], side), side, 1, 1, 1);
    }
    return GTK_WIDGET(grid);
}

static void show_page(struct report *report)
{
    struct tri_study **sides = report->shown.sides;
    if (!sides[0])
        return;
    gboolean analysed = sides[0]->analysis || (sides[1] && sides[1]->analysis);
    GtkWidget *page =
        sides[1] ? comparison_new(report->topic, sides) : side_new(report->topic, sides[0], 0);
    if (!report->topic->scrolls_itself || !sides[0]->analysis ||
        (sides[1] && !sides[1]->analysis)) {
        gtk_widget_set_valign(page, GTK_ALIGN_START);
        int width = sides[1] ? 2 * READABLE_WIDTH : READABLE_WIDTH;
        page = g_object_new(ADW_TYPE_CLAMP, "child", page, "maximum-size", width,
                            "tightening-threshold", width, nullptr);
        page = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", page, "overlay-scrolling", FALSE,
                            nullptr);
    }
    adw_bin_set_child(report->content, page);
    gtk_widget_set_visible(report->tabs, analysed);
}

static void on_tab(GtkToggleButton *tab, struct report *report)
{
    if (!gtk_toggle_button_get_active(tab))
        return;
    report->topic = g_object_get_data(G_OBJECT(tab), "topic");
    show_page(report);
}

/* ---- Studying ---- */

static void fill_studies(void *data, GCancellable *cancel)
{
    struct studies *studies = data;
    for (int side = 0; side < TRI_SIDES && studies->sides[side]; side++)
        tri_study_fill(studies->sides[side], cancel);
}

static void finish_studies(void *data, void *owner)
{
    struct report *report = owner;
    clear_studies(&report->shown);
    report->shown = *(struct studies *)data;
    *(struct studies *)data = (struct studies){};
    report->outdated = FALSE;
    tri_spin(report->spinner, FALSE);
    show_page(report);
}

static void free_studies(void *data)
{
    clear_studies(data);
    g_free(data);
}

static gboolean start_studies(gpointer data)
{
    static const struct tri_errand errand = {fill_studies, finish_studies, free_studies};
    struct report *report = data;
    report->timer = 0;
    struct studies *studies = g_new0(struct studies, 1);
    for (int side = 0; side < TRI_SIDES && report->deck->sides[side]; side++)
        studies->sides[side] = tri_study_new(report->deck->sides[side]);
    tri_errand_start(&report->studying, &errand, studies, report);
    return G_SOURCE_REMOVE;
}

static void stop_studies(struct report *report)
{
    tri_errand_cancel(&report->studying);
    g_clear_handle_id(&report->timer, g_source_remove);
}

static void study_after(struct report *report, guint delay_ms)
{
    stop_studies(report);
    report->outdated = TRUE;
    if (!gtk_widget_get_mapped(report->root))
        return;
    tri_spin(report->spinner, TRUE);
    report->timer = g_timeout_add(delay_ms, start_studies, report);
}

static void refresh(struct report *report)
{
    study_after(report, 0);
}

static void on_map(struct report *report)
{
    if (report->outdated || report->was_live)
        refresh(report);
}

/* ---- Keeping up with the deck ---- */

static void show_scope(struct report *report)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    gboolean any = FALSE;
    for (int side = 0; side < TRI_SIDES && report->deck->sides[side]; side++) {
        const struct tri_document *document = report->deck->sides[side];
        struct tri_steps stretch = document->stretch;
        uint64_t from = tri_timeline_time_of(document->recording, stretch.from);
        uint64_t to = tri_timeline_time_of(document->recording, stretch.to);
        g_autofree char *text =
            g_strdup_printf(_("A stretch of %1$s, from %2$s"), tri_label_time(to - from).text,
                            tri_label_time(from).text);
        g_strv_builder_add(parts, stretch.from < stretch.to ? text : _("The whole recording"));
        any |= stretch.from < stretch.to;
    }
    g_auto(GStrv) list = g_strv_builder_end(parts);
    g_autofree char *scope = g_strjoinv(" · ", list);
    gboolean of_heap = tri_document_step(report->deck->sides[0])->after->setup.reenactment;
    gtk_label_set_text(report->scope, of_heap ? _("The heap in this dump")
                                      : any ? scope
                                            : _("Ctrl+drag on the timeline to analyse a stretch"));
    tri_set_css_class(GTK_WIDGET(report->scope), "change", any);
    gtk_widget_set_visible(report->whole, any);
}

static void update(void *data, unsigned changes)
{
    struct report *report = data;
    gboolean live = tri_deck_is_live(report->deck), stopped = report->deck->sides[0]->stopped;
    if (changes & TRI_CHANGED_DOCUMENTS) {
        clear_studies(&report->shown);
        adw_bin_set_child(report->content,
                          g_object_new(ADW_TYPE_STATUS_PAGE, "title", _("Analysing…"), nullptr));
    }
    if (changes & (TRI_CHANGED_DOCUMENTS | TRI_CHANGED_STRETCH) || live != report->was_live ||
        stopped != report->was_stopped) {
        show_scope(report);
        study_after(report, changes == TRI_CHANGED_STRETCH ? SETTLE_MS : 0);
    }
    report->was_live = live;
    report->was_stopped = stopped;
    gtk_widget_set_visible(report->refresh, live);
}

static void add_tabs(struct report *report)
{
    GtkToggleButton *first = nullptr;
    for (const struct topic *topic = topics; topic < topics + G_N_ELEMENTS(topics); topic++) {
        GtkToggleButton *tab =
            g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _(topic->title), "group", first, "active",
                         first == nullptr, "focus-on-click", FALSE, nullptr);
        g_object_set_data(G_OBJECT(tab), "topic", (gpointer)topic);
        g_signal_connect(tab, "toggled", G_CALLBACK(on_tab), report);
        gtk_box_append(GTK_BOX(report->tabs), GTK_WIDGET(tab));
        first = first ? first : tab;
    }
}

static void free_report(void *data)
{
    clear_studies(&((struct report *)data)->shown);
    g_free(data);
}

GtkWidget *tri_report_new(TriDeck *deck)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("report");
    struct report *report = g_new(struct report, 1);
    *report = (struct report){
        .deck = deck,
        .root = tri_part(builder, "root"),
        .tabs = tri_part(builder, "tabs"),
        .refresh = tri_part(builder, "refresh"),
        .whole = tri_part(builder, "whole"),
        .scope = tri_part(builder, "scope"),
        .spinner = tri_part(builder, "spinner"),
        .content = tri_part(builder, "content"),
        .topic = topics,
    };
    add_tabs(report);
    g_signal_connect_swapped(report->root, "map", G_CALLBACK(on_map), report);
    g_signal_connect_swapped(report->root, "unmap", G_CALLBACK(stop_studies), report);
    g_signal_connect_swapped(report->refresh, "clicked", G_CALLBACK(refresh), report);
    update(report, TRI_CHANGED_DOCUMENTS);
    return tri_part_attach(builder, deck, report, update, free_report);
}
