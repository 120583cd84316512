#include "gui/widgets/banner.h"

#include <glib/gi18n.h>

#include "trace/story/label.h"

/* What opens sooner than this shows no banner, which would only make the views jump. */
enum { PATIENCE_US = 400000 };

struct banner {
    TriDeck *deck;
    GtkWidget *root, *bar, *live_controls, *follow, *stop, *dismiss;
    GtkLabel *text;
    char *dismissed;
};

enum state { QUIET, OPENING, LOADING, LIVE, TROUBLE };

static enum state describe(const struct banner *banner, const struct tri_document *document,
                           char **text)
{
    struct tri_label steps = tri_label_count(document->progress.steps);
    if (document->problem) {
        *text = g_strdup(document->problem);
        return g_strcmp0(banner->dismissed, document->problem) == 0 ? QUIET : TROUBLE;
    }
    if (document->progress.done)
        return QUIET;
    if (!tri_document_is_live(document)) {
        *text = g_strdup_printf(_("Reading %1$s: %2$s steps so far"), document->name, steps.text);
        return LOADING;
    }
    *text = g_strdup_printf(document->held ? _("The program is held after %s steps")
                                           : _("The program is running: %s steps so far"),
                            steps.text);
    return LIVE;
}

static enum state find_state(const struct banner *banner, char **text)
{
    const TriDeck *deck = banner->deck;
    if (!deck->sides[0])
        return QUIET;
    enum state state = QUIET;
    if (tri_deck_incoming(deck)) {
        *text = g_strdup_printf(_("Opening %s…"), tri_deck_incoming(deck)->name);
        state = OPENING;
    }
    for (int side = 0; state == QUIET && side < TRI_SIDES && deck->sides[side]; side++) {
        g_clear_pointer(text, g_free);
        state = describe(banner, deck->sides[side], text);
    }
    gboolean early = g_get_monotonic_time() - deck->opened_at < PATIENCE_US;
    return early && state != TROUBLE ? QUIET : state;
}

static void update(void *data, unsigned changes)
{
    struct banner *banner = data;
    if (changes & TRI_CHANGED_DOCUMENTS)
        g_clear_pointer(&banner->dismissed, g_free);
    if (!(changes & (TRI_CHANGED_PROGRESS | TRI_CHANGED_CONTROLS)))
        return;
    g_autofree char *text = nullptr;
    enum state state = find_state(banner, &text);
    gtk_widget_set_visible(banner->root, state != QUIET);
    if (state == QUIET)
        return;

    gtk_label_set_text(banner->text, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(banner->text), state == TROUBLE ? text : nullptr);
    gtk_widget_set_visible(banner->bar, state == LOADING || state == OPENING);
    gtk_widget_set_visible(banner->live_controls, state == LIVE);
    gtk_widget_set_sensitive(banner->follow, !banner->deck->following);
    gtk_widget_set_visible(banner->stop, state != TROUBLE);
    gtk_widget_set_visible(banner->dismiss, state == TROUBLE);
    tri_set_css_class(banner->root, "trouble", state == TROUBLE);
    if (state == OPENING)
        gtk_progress_bar_pulse(GTK_PROGRESS_BAR(banner->bar));
    else if (state == LOADING)
        gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(banner->bar),
                                      banner->deck->sides[0]->progress.fraction);
}

static void dismiss(struct banner *banner)
{
    g_free(banner->dismissed);
    banner->dismissed = g_strdup(gtk_label_get_text(banner->text));
    update(banner, TRI_CHANGED_PROGRESS);
}

static void free_banner(void *data)
{
    g_free(((struct banner *)data)->dismissed);
    g_free(data);
}

GtkWidget *tri_banner_new(TriDeck *deck)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("banner");
    struct banner *banner = g_new(struct banner, 1);
    *banner = (struct banner){
        .deck = deck,
        .root = tri_part(builder, "root"),
        .bar = tri_part(builder, "bar"),
        .live_controls = tri_part(builder, "live_controls"),
        .follow = tri_part(builder, "follow"),
        .stop = tri_part(builder, "stop"),
        .dismiss = tri_part(builder, "dismiss"),
        .text = tri_part(builder, "text"),
    };
    g_signal_connect_swapped(banner->dismiss, "clicked", G_CALLBACK(dismiss), banner);
    return tri_part_attach(builder, deck, banner, update, free_banner);
}

const char *tri_banner_text(GtkWidget *banner)
{
    const struct banner *state = tri_part_state(banner);
    return gtk_widget_get_visible(banner) ? gtk_label_get_text(state->text) : nullptr;
}
