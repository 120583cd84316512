#include "gui/course/travel.h"

enum { JOURNEY_MS = 1500, MOST_HOPS = 30, SLOWEST_HOP_MS = 450 };

void tri_travel_stop(struct tri_travel *travel)
{
    g_clear_handle_id(&travel->timer, g_source_remove);
}

/* The deck would align the second side with the first, but here it has a moment of its own. */
static void settle_second_side(const struct tri_travel *travel)
{
    if (travel->deck->sides[1])
        tri_cursor_seek(travel->deck->sides[1]->cursor, travel->to[1]);
    tri_deck_changed(travel->deck, TRI_CHANGED_STEP);
}

/* Returns whether there is further to go. The last step is always shown in motion. */
static gboolean hop(struct tri_travel *travel)
{
    travel->at = MIN(travel->at + travel->hop, travel->to[0]);
    tri_deck_scrub(travel->deck, 0, travel->at - 1);
    struct tri_query stride = travel->deck->stride;
    travel->deck->stride = (struct tri_query){}; /* whichever P or G is being followed */
    tri_deck_stride(travel->deck, TRI_MATCH_ANY, TRI_FORWARD);
    travel->deck->stride = stride;
    return travel->at < travel->to[0];
}

static gboolean on_timer(gpointer data)
{
    struct tri_travel *travel = data;
    gboolean undisturbed = tri_deck_position(travel->deck) == travel->at && !travel->deck->playing;
    if (undisturbed && hop(travel))
        return G_SOURCE_CONTINUE;
    travel->timer = 0;
    if (undisturbed)
        settle_second_side(travel);
    return G_SOURCE_REMOVE;
}

static void aim(struct tri_travel *travel, TriDeck *deck, const uint64_t to[TRI_SIDES])
{
    tri_travel_stop(travel);
    *travel = (struct tri_travel){deck, {to[0], to[1]}, .at = tri_deck_position(deck)};
}

void tri_travel_jump(struct tri_travel *travel, TriDeck *deck, const uint64_t to[TRI_SIDES])
{
    aim(travel, deck, to);
    tri_deck_scrub(deck, 0, to[0]);
    settle_second_side(travel);
}

void tri_travel_start(struct tri_travel *travel, TriDeck *deck, const uint64_t to[TRI_SIDES])
{
    if (deck->reduced_motion || to[0] <= tri_deck_position(deck)) {
        tri_travel_jump(travel, deck, to);
        return;
    }
    aim(travel, deck, to);
    uint64_t distance = to[0] - travel->at, hops = MIN(distance, MOST_HOPS);
    travel->hop = (distance + hops - 1) / hops;
    travel->timer = g_timeout_add_full(
        G_PRIORITY_DEFAULT_IDLE, MIN(SLOWEST_HOP_MS, JOURNEY_MS / hops), on_timer, travel, nullptr);
    if (!hop(travel)) {
        tri_travel_stop(travel);
        settle_second_side(travel);
    }
}
