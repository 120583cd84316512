/* gui/model/marks.c: the selection, the P or G that is followed, breakpoints and bookmarks. */
#include "gui/model/deck.h"

#include <glib/gi18n.h>

#include "trace/story/label.h"

void tri_deck_select(TriDeck *deck, int side, struct tri_thing thing)
{
    deck->selection = thing;
    deck->selection_side = side;
    tri_deck_changed(deck, TRI_CHANGED_SELECTION);
}

/* Another collector may put the same object in another slot, so it is matched by its name. */
struct tri_thing tri_deck_selection(const TriDeck *deck, int side)
{
    struct tri_thing thing = deck->selection;
    if (side == deck->selection_side || thing.kind != TRI_THING_OBJECT)
        return thing;
    struct tri_label label =
        tri_label_object(tri_document_step(deck->sides[!side])->after, thing.id);
    thing.id = tri_object_by_label(tri_document_step(deck->sides[side])->after, label.text);
    return thing.id ? thing : (struct tri_thing){};
}

void tri_deck_follow(TriDeck *deck, struct tri_thing thing)
{
    deck->stride.one_p = thing.kind == TRI_THING_P;
    deck->stride.p = deck->stride.one_p ? (int)thing.id : 0;
    deck->stride.g = thing.kind == TRI_THING_G ? (uint32_t)thing.id : 0;
    tri_deck_changed(deck, TRI_CHANGED_CONTROLS | TRI_CHANGED_MARKS);
}

struct tri_thing tri_deck_followed(const TriDeck *deck)
{
    if (deck->stride.one_p)
        return (struct tri_thing){TRI_THING_P, (uint64_t)deck->stride.p};
    return (struct tri_thing){deck->stride.g ? TRI_THING_G : TRI_THING_NONE, deck->stride.g};
}

static guint find_breakpoint(const TriDeck *deck, enum tri_match match, uint64_t which)
{
    const struct tri_query *queries = (const struct tri_query *)deck->breakpoints->data;
    guint i = 0;
    while (i < deck->breakpoints->len && (queries[i].match != match || queries[i].which != which))
        i++;
    return i;
}

gboolean tri_deck_has_breakpoint(const TriDeck *deck, enum tri_match match, uint64_t which)
{
    return find_breakpoint(deck, match, which) < deck->breakpoints->len;
}

void tri_deck_toggle_breakpoint(TriDeck *deck, enum tri_match match, uint64_t which)
{
    struct tri_query query = {.match = match, .which = which};
    guint at = find_breakpoint(deck, match, which);
    if (at < deck->breakpoints->len)
        g_array_remove_index(deck->breakpoints, at);
    else
        g_array_append_val(deck->breakpoints, query);
    if (deck->playing)
        tri_deck_play(deck, TRUE); /* to look ahead afresh */
    tri_deck_changed(deck, TRI_CHANGED_MARKS);
}

static guint bookmarks_before(const TriDeck *deck, uint64_t step)
{
    guint count = 0;
    while (count < deck->bookmarks->len && g_array_index(deck->bookmarks, uint64_t, count) < step)
        count++;
    return count;
}

void tri_deck_toggle_bookmark(TriDeck *deck, uint64_t step)
{
    guint at = bookmarks_before(deck, step);
    if (bookmarks_before(deck, step + 1) > at)
        g_array_remove_index(deck->bookmarks, at);
    else
        g_array_insert_val(deck->bookmarks, at, step);
    tri_deck_changed(deck, TRI_CHANGED_MARKS);
}

void tri_deck_go_to_bookmark(TriDeck *deck, enum tri_direction direction)
{
    uint64_t here = tri_deck_position(deck);
    gboolean forward = direction == TRI_FORWARD;
    guint at = forward ? bookmarks_before(deck, here + 1) : bookmarks_before(deck, here) - 1;
    if (at < deck->bookmarks->len)
        tri_deck_jump(deck, 0, g_array_index(deck->bookmarks, uint64_t, at));
    else
        tri_deck_notice(deck, forward ? _("No later bookmark") : _("No earlier bookmark"));
}

enum tri_match tri_breakpoint_match(struct tri_thing thing)
{
    switch (thing.kind) {
    case TRI_THING_OBJECT:
        return TRI_MATCH_COLOR;
    case TRI_THING_NODE:
        return TRI_MATCH_NODE;
    case TRI_THING_EDGE:
        return TRI_MATCH_EDGE;
    default:
        return TRI_MATCH_ANY;
    }
}

void tri_deck_select_stretch(TriDeck *deck, int side, uint64_t one_end, uint64_t other_end)
{
    deck->sides[side]->stretch =
        (struct tri_steps){MIN(one_end, other_end), MAX(one_end, other_end)};
    tri_deck_changed(deck, TRI_CHANGED_STRETCH);
}
