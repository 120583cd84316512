/* gui/model/deck.c: opening recordings, and keeping up with them as they grow. */
#include "gui/model/deck.h"

#include "gui/model/align.h"

enum { EAGER_POLL_MS = 10, POLL_MS = 100 };
enum { CHANGED, NOTICE, FAILED, SIGNALS };

static guint signals[SIGNALS];

G_DEFINE_FINAL_TYPE(TriDeck, tri_deck, G_TYPE_OBJECT)

void tri_deck_changed(TriDeck *deck, unsigned changes)
{
    g_signal_emit(deck, signals[CHANGED], 0, changes);
}

void tri_deck_notice(TriDeck *deck, const char *text)
{
    g_signal_emit(deck, signals[NOTICE], 0, text);
}

static void free_documents(struct tri_document *documents[TRI_SIDES])
{
    for (int side = 0; side < TRI_SIDES; side++)
        g_clear_pointer(&documents[side], tri_document_free);
}

/* Fast enough to get through a long recording in a minute or two, and slow for a short one. */
static int suitable_speed(const struct tri_progress *progress)
{
    double steps = (double)(progress->steps - progress->ready_step);
    int speed = 1;
    while (steps > 2000 && speed + 1 < tri_speed_count && steps / tri_speeds[speed] > 120)
        speed++;
    return speed;
}

/* A scenario or a re-enactment is over in a moment, so it is watched from its start. */
static gboolean is_staged(const struct tri_document *document)
{
    const struct tri_state *state = tri_document_step(document)->after;
    return state->source_lines || state->setup.reenactment;
}

/* Puts the cursors where they belong now that more has been indexed. */
static void settle(TriDeck *deck)
{
    const struct tri_document *first = deck->sides[0];
    g_assert(first);
    for (int side = 0; side < TRI_SIDES && deck->sides[side]; side++) {
        struct tri_document *document = deck->sides[side];
        if (deck->following)
            tri_cursor_seek(document->cursor, document->progress.steps);
        if (deck->untouched && is_staged(document))
            deck->following = FALSE;
        if (!deck->following)
            tri_cursor_seek(document->cursor, deck->untouched
                                                  ? document->progress.ready_step
                                                  : tri_document_step(document)->number);
    }
    deck->following = deck->following && tri_deck_is_live(deck);
    if (!deck->speed_chosen)
        deck->speed = suitable_speed(&first->progress);

    /* `tricolor run DUMP --live` is a wish to see it marked. */
    if (deck->untouched && !first->job && !first->path && first->progress.ready_step &&
        tri_document_step(first)->after->setup.reenactment)
        tri_deck_play(deck, TRUE);
}

static void forget_first_side(TriDeck *deck)
{
    deck->stride = (struct tri_query){.match = deck->stride.match};
    deck->speed_chosen = FALSE;
    deck->jumped_from = 0;
    g_array_set_size(deck->bookmarks, 0);
    for (guint i = deck->breakpoints->len; i--;) {
        const struct tri_query *query = &g_array_index(deck->breakpoints, struct tri_query, i);
        if (query->which && query->match != TRI_MATCH_NODE && query->match != TRI_MATCH_EDGE)
            g_array_remove_index(deck->breakpoints, i); /* its object is no more */
    }
}

/* A program that was to be watched live, and was over before the window could follow it. */
static gboolean ended_unseen(const TriDeck *deck)
{
    const struct tri_document *first = deck->sides[0];
    const struct tri_setup *setup = &tri_document_step(first)->after->setup;
    return deck->untouched && first->progress.done && !deck->sides[1] && !first->path &&
           !first->titled && setup->threaded && !setup->imported;
}

static void take_over(TriDeck *deck)
{
    tri_deck_halt(deck);
    deck->selection = (struct tri_thing){};
    deck->selection_side = 0;
    g_clear_pointer(&deck->sides[1], tri_document_free);
    deck->sides[1] = g_steal_pointer(&deck->incoming[1]);
    deck->untouched = deck->incoming[0] || deck->untouched;
    if (deck->incoming[0]) {
        g_clear_pointer(&deck->sides[0], tri_document_free);
        deck->sides[0] = g_steal_pointer(&deck->incoming[0]);
        deck->following = tri_deck_is_live(deck);
        forget_first_side(deck);
    } else {
        tri_cursor_seek(deck->sides[1]->cursor,
                        tri_align(deck->sides[0]->recording, tri_deck_position(deck),
                                  deck->sides[1]->recording));
    }
    settle(deck);
    if (ended_unseen(deck))
        tri_deck_play(deck, TRUE);
    tri_deck_changed(deck, ~0U);
}

static void poll_incoming(TriDeck *deck)
{
    gboolean ready = TRUE;
    for (int side = 0; side < TRI_SIDES; side++) {
        struct tri_document *document = deck->incoming[side];
        if (!document)
            continue;
        tri_document_poll(document);
        if (document->failure) {
            g_autofree char *failure = g_steal_pointer(&document->failure);
            free_documents(deck->incoming);
            g_signal_emit(deck, signals[FAILED], 0, failure);
            tri_deck_changed(deck, TRI_CHANGED_PROGRESS);
            return;
        }
        ready = ready && tri_document_can_show(document);
    }
    if (ready)
        take_over(deck);
}

static void schedule_poll(TriDeck *deck);

static gboolean poll_documents(gpointer data)
{
    TriDeck *deck = data;
    deck->poll = 0;
    if (tri_deck_incoming(deck))
        poll_incoming(deck);

    gboolean news = FALSE, unfinished = tri_deck_incoming(deck) != nullptr;
    for (int side = 0; side < TRI_SIDES && deck->sides[side]; side++) {
        news |= tri_document_poll(deck->sides[side]);
        unfinished |= !deck->sides[side]->progress.done;
    }
    if (news) {
        settle(deck);
        tri_deck_changed(deck, TRI_CHANGED_PROGRESS | TRI_CHANGED_STEP | TRI_CHANGED_CONTROLS);
    } else if (unfinished) {
        tri_deck_changed(deck, TRI_CHANGED_PROGRESS);
    }
    schedule_poll(deck);
    return G_SOURCE_REMOVE;
}

/* Timed from the end of the last poll and below input and drawing, so it cannot starve them. */
static void schedule_poll(TriDeck *deck)
{
    gboolean eager = g_get_monotonic_time() - deck->opened_at < G_TIME_SPAN_SECOND;
    g_clear_handle_id(&deck->poll, g_source_remove);
    deck->poll = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE,
                                    eager && tri_deck_incoming(deck) ? EAGER_POLL_MS : POLL_MS,
                                    poll_documents, deck, nullptr);
}

void tri_deck_load(TriDeck *deck, struct tri_document *first, struct tri_document *second)
{
    free_documents(deck->incoming);
    deck->incoming[0] = first;
    deck->incoming[1] = second;
    deck->opened_at = g_get_monotonic_time();
    schedule_poll(deck);
    tri_deck_changed(deck, TRI_CHANGED_PROGRESS);
}

void tri_deck_show(TriDeck *deck, struct tri_document *first, struct tri_document *second)
{
    tri_deck_load(deck, first, second);
    poll_incoming(deck);
}

void tri_deck_take_from(TriDeck *deck, TriDeck *old)
{
    deck->untouched = old->untouched;
    deck->following = old->following;
    tri_deck_halt(old);
    for (int side = 0; side < TRI_SIDES && old->sides[side]; side++) {
        deck->sides[side] = g_steal_pointer(&old->sides[side]);
        tri_scene_free(deck->sides[side]->scene); /* it keeps pictures with words in them */
        deck->sides[side]->scene = tri_scene_new();
    }
    deck->stride = old->stride;
    deck->speed = old->speed;
    deck->speed_chosen = old->speed_chosen;
    deck->selection = old->selection;
    deck->selection_side = old->selection_side;
    g_array_append_vals(deck->breakpoints, old->breakpoints->data, old->breakpoints->len);
    g_array_append_vals(deck->bookmarks, old->bookmarks->data, old->bookmarks->len);
    schedule_poll(deck);
    tri_deck_changed(deck, ~0U);
}

void tri_deck_end_comparison(TriDeck *deck)
{
    tri_deck_halt(deck);
    deck->selection = tri_deck_selection(deck, 0);
    deck->selection_side = 0;
    g_clear_pointer(&deck->sides[1], tri_document_free);
    tri_deck_changed(deck, ~0U);
}

const struct tri_document *tri_deck_incoming(const TriDeck *deck)
{
    return deck->incoming[0] ? deck->incoming[0] : deck->incoming[1];
}

gboolean tri_deck_is_live(const TriDeck *deck)
{
    for (int side = 0; side < TRI_SIDES && deck->sides[side]; side++)
        if (tri_document_is_live(deck->sides[side]))
            return TRUE;
    return FALSE;
}

void tri_deck_stop_loading(TriDeck *deck)
{
    if (tri_deck_incoming(deck))
        free_documents(deck->incoming);
    else
        for (int side = 0; side < TRI_SIDES && deck->sides[side]; side++)
            tri_document_stop(deck->sides[side]);
    tri_deck_changed(deck, TRI_CHANGED_PROGRESS);
}

void tri_deck_hold(TriDeck *deck, gboolean held)
{
    for (int side = 0; side < TRI_SIDES && deck->sides[side]; side++)
        tri_document_hold(deck->sides[side], held);
    tri_deck_changed(deck, TRI_CHANGED_PROGRESS);
}

static void tri_deck_dispose(GObject *object)
{
    TriDeck *deck = TRI_DECK(object);
    tri_deck_halt(deck);
    g_clear_handle_id(&deck->poll, g_source_remove);
    free_documents(deck->incoming);
    free_documents(deck->sides);
    G_OBJECT_CLASS(tri_deck_parent_class)->dispose(object);
}

static void tri_deck_finalize(GObject *object)
{
    g_array_unref(TRI_DECK(object)->breakpoints);
    g_array_unref(TRI_DECK(object)->bookmarks);
    G_OBJECT_CLASS(tri_deck_parent_class)->finalize(object);
}

static guint new_signal(const char *name, GType argument)
{
    return g_signal_new(name, TRI_TYPE_DECK, G_SIGNAL_RUN_LAST, 0, nullptr, nullptr, nullptr,
                        G_TYPE_NONE, 1, argument);
}

static void tri_deck_class_init(TriDeckClass *class)
{
    G_OBJECT_CLASS(class)->dispose = tri_deck_dispose;
    G_OBJECT_CLASS(class)->finalize = tri_deck_finalize;
    signals[CHANGED] = new_signal("changed", G_TYPE_UINT);
    signals[NOTICE] = new_signal("notice", G_TYPE_STRING);
    signals[FAILED] = new_signal("failed", G_TYPE_STRING);
}

static void tri_deck_init(TriDeck *deck)
{
    deck->breakpoints = g_array_new(FALSE, FALSE, sizeof(struct tri_query));
    deck->bookmarks = g_array_new(FALSE, FALSE, sizeof(uint64_t));
}

TriDeck *tri_deck_new(void)
{
    return g_object_new(TRI_TYPE_DECK, nullptr);
}
