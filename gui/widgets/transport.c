#include "gui/widgets/transport.h"

#include <glib/gi18n.h>

#include "gui/widgets/words.h"
#include "trace/story/label.h"

struct transport {
    TriDeck *deck;
    GtkButton *play;
    GtkMenuButton *stride, *speed;
    GtkLabel *position;
    GtkSpinner *searching;
    GMenu *follow;
};

static const char *stride_name(enum tri_match size)
{
    switch (size) {
    case TRI_MATCH_ACTION:
        return _("Action");
    case TRI_MATCH_STAGE:
        return _("Phase");
    case TRI_MATCH_CYCLE:
        return _("Cycle");
    default:
        return _("Event");
    }
}

static void show_stride(struct transport *transport, const struct tri_state *state)
{
    struct tri_thing followed = tri_deck_followed(transport->deck);
    const char *size = stride_name(transport->deck->stride.match);
    g_autofree char *who = tri_thing_title(state, followed);
    g_autofree char *text = *who ? g_strjoin(" · ", size, who, nullptr) : g_strdup(size);
    if (g_strcmp0(text, gtk_menu_button_get_label(transport->stride)) != 0)
        gtk_menu_button_set_label(transport->stride, text);
}

static void show_position(struct transport *transport)
{
    struct tri_label last = tri_label_count(transport->deck->sides[0]->progress.steps);
    g_autofree char *text = g_strdup_printf(
        "%s / %s", tri_label_count(tri_deck_position(transport->deck)).text, last.text);
    gtk_label_set_text(transport->position, text);
    /* Room for the widest, so that the narration beside it keeps still. */
    gtk_label_set_width_chars(transport->position, 2 * (int)strlen(last.text) + 2);
}

static void update(void *data, unsigned changes)
{
    struct transport *transport = data;
    TriDeck *deck = transport->deck;
    if (!deck->sides[0] || !(changes & TRI_CHANGED_CONTROLS))
        return;
    const char *icon = deck->playing || deck->following ? "media-playback-pause-symbolic"
                                                        : "media-playback-start-symbolic";
    if (!g_str_equal(icon, gtk_button_get_icon_name(transport->play)))
        gtk_button_set_icon_name(transport->play, icon);
    g_autofree char *speed = tri_speed_title(deck->speed);
    if (g_strcmp0(speed, gtk_menu_button_get_label(transport->speed)) != 0)
        gtk_menu_button_set_label(transport->speed, speed);
    tri_spin(transport->searching, deck->search && !deck->playing);
    show_stride(transport, tri_document_step(deck->sides[0])->after);
    show_position(transport);
}

static void add_follow_item(GMenu *menu, const struct tri_state *state, struct tri_thing thing)
{
    g_autofree char *title = tri_thing_title(state, thing);
    tri_menu_add(menu, thing.kind == TRI_THING_NONE ? _("Everything") : title, "win.follow",
                 g_variant_new("(ut)", thing.kind, (guint64)thing.id));
}

/* Any other P or G can be followed by selecting it. */
static void list_whom_to_follow([[maybe_unused]] GtkMenuButton *button, gpointer data)
{
    enum { MOST = 8 };
    struct transport *transport = data;
    const struct tri_state *state = tri_document_step(transport->deck->sides[0])->after;
    g_menu_remove_all(transport->follow);
    add_follow_item(transport->follow, state, (struct tri_thing){});
    for (int p = 0; p < MIN(state->procs, MOST); p++)
        add_follow_item(transport->follow, state, (struct tri_thing){TRI_THING_P, (uint64_t)p});
    const struct tri_g_state *g = tri_state_next_g(state, 0);
    for (int listed = 0; g && listed < MOST; g = tri_state_next_g(state, g->id + 1ULL)) {
        if (g->kind == TRI_G_PROGRAM) {
            add_follow_item(transport->follow, state, (struct tri_thing){TRI_THING_G, g->id});
            listed++;
        }
    }
}

GtkWidget *tri_transport_new(TriDeck *deck, GtkOrientation orientation)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("transport");
    struct transport *transport = g_new(struct transport, 1);
    *transport = (struct transport){
        .deck = deck,
        .play = tri_part(builder, "play"),
        .stride = tri_part(builder, "stride"),
        .speed = tri_part(builder, "speed"),
        .position = tri_part(builder, "position"),
        .searching = tri_part(builder, "searching"),
        .follow = tri_part(builder, "follow"),
    };
    gtk_orientable_set_orientation(tri_part(builder, "groups"), orientation);
    gtk_menu_button_set_create_popup_func(transport->stride, list_whom_to_follow, transport,
                                          nullptr);
    for (int speed = 0; speed < tri_speed_count; speed++) {
        g_autofree char *title = tri_speed_title(speed);
        tri_menu_add(tri_part(builder, "speeds"), title, "win.speed", g_variant_new_int32(speed));
    }
    return tri_part_attach(builder, deck, transport, update, g_free);
}
