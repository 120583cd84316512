/* gui/window/move-commands.c: stepping, playing, breakpoints and bookmarks.
 * A target of 1 or -1 is a direction. */
#include "gui/window/window.h"

#include <glib/gi18n.h>

#include "gui/dialogs/dialogs.h"
#include "gui/widgets/words.h"

static const char *const stride_names[] = {
    [TRI_MATCH_ANY] = "event",
    [TRI_MATCH_ACTION] = "action",
    [TRI_MATCH_STAGE] = "phase",
    [TRI_MATCH_CYCLE] = "cycle",
};

static enum tri_match stride_named(const char *name)
{
    size_t size = G_N_ELEMENTS(stride_names) - 1;
    while (size && !g_str_equal(stride_names[size], name))
        size--;
    return size;
}

static void step(TriWindow *window, GVariant *direction)
{
    tri_deck_stride(window->deck, window->deck->stride.match, g_variant_get_int32(direction));
}

static void step_by(TriWindow *window, GVariant *target)
{
    const char *size;
    int direction;
    g_variant_get(target, "(&si)", &size, &direction);
    tri_deck_stride(window->deck, stride_named(size), direction);
}

static void set_stride(TriWindow *window, GVariant *size)
{
    window->deck->stride.match = stride_named(g_variant_get_string(size, nullptr));
    tri_deck_changed(window->deck, TRI_CHANGED_CONTROLS);
}

static void next_stride(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    window->deck->stride.match = (window->deck->stride.match + 1) % G_N_ELEMENTS(stride_names);
    tri_deck_changed(window->deck, TRI_CHANGED_CONTROLS);
}

static void play(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_deck_play(window->deck, !window->deck->playing && !window->deck->following);
}

static void set_speed(TriWindow *window, GVariant *speed)
{
    tri_deck_set_speed(window->deck, g_variant_get_int32(speed));
}

static void change_speed(TriWindow *window, GVariant *direction)
{
    tri_deck_set_speed(window->deck, window->deck->speed + g_variant_get_int32(direction));
}

/* First to where the story starts, and from there to the set-up before it. */
static void go_to_start(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    uint64_t ready = window->deck->sides[0]->progress.ready_step;
    tri_deck_jump(window->deck, 0, tri_deck_position(window->deck) > ready ? ready : 0);
}

static void go_to_end(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_deck_follow_live(window->deck);
}

static void jump(TriWindow *window, GVariant *target)
{
    int side;
    guint64 number;
    g_variant_get(target, "(it)", &side, &number);
    if (window->deck->sides[side])
        tri_deck_jump(window->deck, side, number);
}

static void jump_back(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_deck_jump(window->deck, 0, window->deck->jumped_from);
}

static void go_to_step(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_show_go_to_dialog(GTK_WINDOW(window), window->deck);
}

static void follow(TriWindow *window, GVariant *target)
{
    guint32 kind;
    guint64 id;
    g_variant_get(target, "(ut)", &kind, &id);
    tri_deck_follow(window->deck, (struct tri_thing){kind, id});
}

static gboolean follows_selection(const TriDeck *deck)
{
    struct tri_thing followed = tri_deck_followed(deck);
    return followed.kind != TRI_THING_NONE && followed.kind == deck->selection.kind &&
           followed.id == deck->selection.id;
}

static void follow_selection(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    TriDeck *deck = window->deck;
    gboolean can = deck->selection.kind == TRI_THING_P || deck->selection.kind == TRI_THING_G;
    if (!can && tri_deck_followed(deck).kind == TRI_THING_NONE)
        tri_window_notice(window, _("Select a P or a G to follow"));
    tri_deck_follow(deck, follows_selection(deck) ? (struct tri_thing){} : deck->selection);
}

static void break_on_selection(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    TriDeck *deck = window->deck;
    struct tri_thing thing = tri_deck_selection(deck, 0);
    enum tri_match match = tri_breakpoint_match(thing);
    if (match == TRI_MATCH_ANY) {
        tri_window_notice(window, _("Select an object, or a node or edge of the flowchart"));
        return;
    }
    tri_deck_toggle_breakpoint(deck, match, thing.id);
    g_autofree char *title =
        tri_breakpoint_title(tri_document_step(deck->sides[0])->after, match, thing.id);
    g_autofree char *text = g_strdup_printf(tri_deck_has_breakpoint(deck, match, thing.id)
                                                ? _("Breakpoint set: %s")
                                                : _("Breakpoint cleared: %s"),
                                            title);
    tri_window_notice(window, text);
}

static void run_to_breakpoint(TriWindow *window, GVariant *direction)
{
    const GArray *breakpoints = window->deck->breakpoints;
    if (breakpoints->len) {
        tri_deck_find(window->deck, (const struct tri_query *)breakpoints->data, breakpoints->len,
                      g_variant_get_int32(direction));
    } else {
        gtk_widget_activate_action(GTK_WIDGET(window), "win.panel", "s", "stops");
        tri_window_notice(window, _("Choose a breakpoint first"));
    }
}

static void bookmark(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    guint had = window->deck->bookmarks->len;
    tri_deck_toggle_bookmark(window->deck, tri_deck_position(window->deck));
    tri_window_notice(window, window->deck->bookmarks->len > had ? _("Bookmark added")
                                                                 : _("Bookmark removed"));
}

static void bookmark_step(TriWindow *window, GVariant *number)
{
    tri_deck_toggle_bookmark(window->deck, g_variant_get_uint64(number));
}

static void go_to_bookmark(TriWindow *window, GVariant *direction)
{
    tri_deck_go_to_bookmark(window->deck, g_variant_get_int32(direction));
}

static void on_changed(TriWindow *window, unsigned changes)
{
    const TriDeck *deck = window->deck;
    if (!(changes & (TRI_CHANGED_CONTROLS | TRI_CHANGED_SELECTION)))
        return;
    struct tri_thing followed = tri_deck_followed(deck);
    tri_window_set_state(window, "stride", g_variant_new_string(stride_names[deck->stride.match]));
    tri_window_set_state(window, "speed", g_variant_new_int32(deck->speed));
    tri_window_set_state(window, "follow",
                         g_variant_new("(ut)", followed.kind, (guint64)followed.id));
    tri_window_set_state(window, "follow-selection",
                         g_variant_new_boolean(follows_selection(deck)));
}

void tri_move_commands_init(TriWindow *window)
{
    static const struct tri_command commands[] = {
        {"step", step, "i", nullptr, TRUE},
        {"step-by", step_by, "(si)", nullptr, TRUE},
        {"stride", set_stride, "s", "'event'", TRUE},
        {"next-stride", next_stride, nullptr, nullptr, TRUE},
        {"play", play, nullptr, nullptr, TRUE},
        {"speed", set_speed, "i", "1", TRUE},
        {"change-speed", change_speed, "i", nullptr, TRUE},
        {"start", go_to_start, nullptr, nullptr, TRUE},
        {"end", go_to_end, nullptr, nullptr, TRUE},
        {"jump", jump, "(it)", nullptr, TRUE},
        {"jump-back", jump_back, nullptr, nullptr, TRUE},
        {"go-to-step", go_to_step, nullptr, nullptr, TRUE},
        {"follow", follow, "(ut)", "(uint32 0, uint64 0)", TRUE},
        {"follow-selection", follow_selection, nullptr, "false", TRUE},
        {"break-on-selection", break_on_selection, nullptr, nullptr, TRUE},
        {"run-to-breakpoint", run_to_breakpoint, "i", nullptr, TRUE},
        {"bookmark", bookmark, nullptr, nullptr, TRUE},
        {"bookmark-step", bookmark_step, "t", nullptr, TRUE},
        {"go-to-bookmark", go_to_bookmark, "i", nullptr, TRUE},
    };
    tri_window_add_commands(window, commands, G_N_ELEMENTS(commands));
    g_signal_connect_swapped(window->deck, "changed", G_CALLBACK(on_changed), window);
}
