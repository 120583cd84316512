/* gui/panel/stops.c: the breakpoints and the bookmarks. */
#include "gui/panel/panel.h"

#include <glib/gi18n.h>

#include "gui/widgets/words.h"
#include "trace/story/narration.h"

/* Always offered; the others come from the inspector. */
static const enum tri_match general[] = {TRI_MATCH_BARRIER, TRI_MATCH_PAUSE, TRI_MATCH_STAGE,
                                         TRI_MATCH_FAULT};

struct stops {
    TriDeck *deck;
    GtkBox *particular, *bookmarks;
};

struct check {
    TriDeck *deck;
    GtkCheckButton *button;
    enum tri_match match;
    uint64_t which;
};

static void on_toggled(struct check *check)
{
    if (gtk_check_button_get_active(check->button) !=
        tri_deck_has_breakpoint(check->deck, check->match, check->which))
        tri_deck_toggle_breakpoint(check->deck, check->match, check->which);
}

static void update_check(GtkWidget *button, unsigned changes)
{
    const struct check *check = tri_part_state(button);
    if (changes & TRI_CHANGED_MARKS)
        gtk_check_button_set_active(
            check->button, tri_deck_has_breakpoint(check->deck, check->match, check->which));
}

GtkWidget *tri_breakpoint_check_new(TriDeck *deck, enum tri_match match, uint64_t which)
{
    const struct tri_state *state =
        deck->sides[0] ? tri_document_step(deck->sides[0])->after : nullptr;
    g_autofree char *title = tri_breakpoint_title(state, match, which);
    GtkWidget *button = gtk_check_button_new();
    gtk_check_button_set_child(GTK_CHECK_BUTTON(button), tri_text_new(title, nullptr));
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   -1);
    gtk_widget_set_focus_on_click(button, FALSE);

    struct check *check = g_new(struct check, 1);
    *check = (struct check){deck, GTK_CHECK_BUTTON(button), match, which};
    g_object_set_data_full(G_OBJECT(button), "state", check, g_free);
    update_check(button, TRI_CHANGED_MARKS);
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), check);
    g_signal_connect_object(deck, "changed", G_CALLBACK(update_check), button, G_CONNECT_SWAPPED);
    return button;
}

static GtkWidget *bookmark_row_new(struct tri_cursor *cursor, uint64_t step)
{
    struct tri_narration narration;
    tri_cursor_seek(cursor, step);
    tri_narrate(tri_cursor_step(cursor), &narration);

    GtkWidget *remove = gtk_button_new_from_icon_name("window-close-symbolic");
    gtk_widget_add_css_class(remove, "flat");
    gtk_widget_set_valign(remove, GTK_ALIGN_CENTER);
    gtk_widget_set_tooltip_text(remove, _("Remove this bookmark"));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(remove), "t", (guint64)step);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(remove), "win.bookmark-step");

    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_box_append(GTK_BOX(row), tri_step_link_new(narration.headline, 0, step));
    gtk_box_append(GTK_BOX(row), remove);
    uint64_t *kept = g_memdup2(&step, sizeof step);
    g_object_set_data_full(G_OBJECT(row), "state", kept, g_free);
    return row;
}

/* A new row costs a seek, so rows that are still wanted are kept. */
static void list_bookmarks(struct stops *stops)
{
    const GArray *steps = stops->deck->bookmarks;
    g_autoptr(TriCursor) cursor = nullptr;
    GtkWidget *previous = nullptr, *row = gtk_widget_get_first_child(GTK_WIDGET(stops->bookmarks));
    for (guint i = 0; i < steps->len || row;) {
        uint64_t wanted = i < steps->len ? g_array_index(steps, uint64_t, i) : UINT64_MAX;
        uint64_t listed = row ? *(uint64_t *)tri_part_state(row) : UINT64_MAX;
        GtkWidget *next = row ? gtk_widget_get_next_sibling(row) : nullptr;
        if (listed < wanted) {
            gtk_box_remove(stops->bookmarks, row);
            row = next;
            continue;
        }
        if (listed == wanted) {
            previous = row;
            row = next;
        } else {
            if (!cursor)
                cursor = tri_cursor_new(stops->deck->sides[0]->recording);
            GtkWidget *added = bookmark_row_new(cursor, wanted);
            gtk_box_insert_child_after(stops->bookmarks, added, previous);
            previous = added;
        }
        i++;
    }
}

static void update(void *data, unsigned changes)
{
    struct stops *stops = data;
    if (!(changes & TRI_CHANGED_MARKS))
        return;
    tri_box_clear(stops->particular);
    for (guint i = 0; i < stops->deck->breakpoints->len; i++) {
        const struct tri_query *query =
            &g_array_index(stops->deck->breakpoints, struct tri_query, i);
        if (query->which || query->match == TRI_MATCH_NODE || query->match == TRI_MATCH_EDGE)
            gtk_box_append(stops->particular,
                           tri_breakpoint_check_new(stops->deck, query->match, query->which));
    }
    list_bookmarks(stops);
}

GtkWidget *tri_stops_new(TriDeck *deck)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("stops");
    struct stops *stops = g_new(struct stops, 1);
    *stops = (struct stops){
        .deck = deck,
        .particular = tri_part(builder, "particular"),
        .bookmarks = tri_part(builder, "bookmarks"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(general); i++)
        gtk_box_append(tri_part(builder, "general"), tri_breakpoint_check_new(deck, general[i], 0));
    return tri_part_attach(builder, deck, stops, update, g_free);
}
