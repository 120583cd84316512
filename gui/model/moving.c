/* gui/model/moving.c: jumping, striding, playing and the animation between two steps.
 *
 * Anything that needs a search is a move, which runs as an errand. Moves asked for meanwhile wait
 * their turn, so three quick key presses are three strides. */
#include "gui/model/deck.h"

#include <glib/gi18n.h>

#include "gui/model/align.h"
#include "gui/model/errand.h"

enum {
    FRAME_MS = 16,
    ANIMATION_US = 450000,
    SHORTEST_ANIMATION_US = 80000,
    LONGEST_CATCH_UP_US = 200000,
    MOST_WAITING_MOVES = 16,
    MOST_STRIDES_A_MOVE = 4096,
};

const double tri_speeds[] = {0.5, 1, 2, 4, 10, 30, 100, 1e3, 1e4, 1e5, 1e6};
const int tri_speed_count = G_N_ELEMENTS(tri_speeds);

uint64_t tri_deck_position(const TriDeck *deck)
{
    return tri_document_step(deck->sides[0])->number;
}

/* ---- Animation ---- */

static void end_animation(TriDeck *deck)
{
    for (int side = 0; side < TRI_SIDES; side++) {
        g_clear_pointer(&deck->animation.undone[side].before, tri_state_unref);
        g_clear_pointer(&deck->animation.undone[side].after, tri_state_unref);
    }
    deck->animation.length = 0;
}

static gboolean tick(gpointer data);

static void keep_ticking(TriDeck *deck)
{
    if (!deck->tick && (deck->playing || deck->animation.length))
        deck->tick = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, FRAME_MS, tick, deck, nullptr);
}

static void begin_animation(TriDeck *deck)
{
    gint64 length = ANIMATION_US;
    if (deck->playing)
        length = MIN(length, (gint64)(0.8 * G_USEC_PER_SEC / tri_speeds[deck->speed]));
    if (deck->reduced_motion || length < SHORTEST_ANIMATION_US) {
        end_animation(deck);
        return;
    }
    deck->animation.began = g_get_monotonic_time();
    deck->animation.length = length;
    deck->animation.progress = 0;
    keep_ticking(deck);
}

static void keep_for_undoing(struct tri_step *undone, const struct tri_step *step)
{
    if (tri_event_has_text(&tri_event_specs[step->event.code]))
        return; /* the text does not outlive the cursor's move */
    *undone = *step;
    tri_state_ref(undone->before);
    tri_state_ref(undone->after);
}

struct tri_shot tri_deck_shot(const TriDeck *deck, int side)
{
    const struct tri_animation *animation = &deck->animation;
    struct tri_shot shot = {
        .recording = deck->sides[side]->recording,
        .step = tri_document_step(deck->sides[side]),
        .progress = 1,
        .selection = tri_deck_selection(deck, side),
        .stretch_from = deck->sides[side]->stretch.from,
        .stretch_to = deck->sides[side]->stretch.to,
        .bookmarks = (const uint64_t *)deck->bookmarks->data,
        .bookmark_count = side == 0 ? deck->bookmarks->len : 0,
    };
    if (animation->undone[side].after) {
        shot.step = &animation->undone[side];
        shot.progress = 1 - animation->progress;
    } else if (animation->length && animation->advanced[side]) {
        shot.progress = animation->progress;
    }
    return shot;
}

/* ---- Arriving ---- */

static void arrive(TriDeck *deck, const uint64_t steps[TRI_SIDES], gboolean animated)
{
    end_animation(deck);
    for (int side = 0; side < TRI_SIDES && deck->sides[side]; side++) {
        const struct tri_step *step = tri_document_step(deck->sides[side]);
        uint64_t from = step->number;
        if (animated && steps[side] + 1 == from)
            keep_for_undoing(&deck->animation.undone[side], step);
        deck->animation.advanced[side] =
            tri_cursor_seek(deck->sides[side]->cursor, steps[side]) > from;
    }
    if (animated)
        begin_animation(deck);
    tri_deck_changed(deck, TRI_CHANGED_STEP | TRI_CHANGED_CONTROLS);
}

static void arrive_aligned(TriDeck *deck, int side, uint64_t step, gboolean animated)
{
    uint64_t steps[TRI_SIDES] = {step, step};
    if (deck->sides[1])
        steps[!side] = tri_align(deck->sides[side]->recording, step, deck->sides[!side]->recording);
    arrive(deck, steps, animated);
}

/* ---- Moves ---- */

struct move {
    struct tri_recording *recordings[TRI_SIDES];
    uint64_t steps[TRI_SIDES]; /* where each side starts, and then where it ends */
    enum tri_direction direction;
    struct tri_query *queries; /* these own their text */
    size_t query_count;
    size_t strides; /* 0 for a find, which moves only the first side, and only to a match */
    gboolean found;
};

static struct move *move_new(const struct tri_query *queries, size_t count,
                             enum tri_direction direction, size_t strides)
{
    struct move *move = g_new0(struct move, 1);
    move->queries = g_memdup2(queries, count * sizeof *queries);
    for (size_t i = 0; i < count; i++)
        move->queries[i].text = g_strdup(queries[i].text);
    move->query_count = count;
    move->direction = direction;
    move->strides = strides;
    return move;
}

static struct move *stride_new(const TriDeck *deck, enum tri_match size,
                               enum tri_direction direction, size_t strides)
{
    gboolean personal = size == TRI_MATCH_ANY || size == TRI_MATCH_ACTION;
    struct tri_query query = personal ? deck->stride : (struct tri_query){};
    query.match = size; /* a phase or a cycle belongs to no P or G */
    return move_new(&query, 1, direction, strides);
}

static void move_free(void *data)
{
    struct move *move = data;
    for (int side = 0; side < TRI_SIDES; side++)
        g_clear_pointer(&move->recordings[side], tri_recording_unref);
    for (size_t i = 0; i < move->query_count; i++)
        g_free((char *)move->queries[i].text);
    g_free(move->queries);
    g_free(move);
}

static void place_move(TriDeck *deck, struct move *move)
{
    int sides = move->strides && deck->sides[1] ? 2 : 1;
    for (int side = 0; side < sides; side++) {
        move->recordings[side] = tri_recording_ref(deck->sides[side]->recording);
        move->steps[side] = tri_document_step(deck->sides[side])->number;
    }
}

static gboolean needs_search(const struct move *move)
{
    const struct tri_query *query = move->queries;
    return !move->strides || query->match != TRI_MATCH_ANY || query->one_p || query->g;
}

static uint64_t search_side(struct move *move, int side, GCancellable *cancel)
{
    uint64_t from = move->steps[side], last = tri_recording_progress(move->recordings[side]).steps;
    gboolean forward = move->direction == TRI_FORWARD;
    if (!needs_search(move))
        return forward ? MIN(from + move->strides, last) : from - MIN(from, move->strides);

    size_t most = CLAMP(move->strides, 1, MOST_STRIDES_A_MOVE);
    g_autofree uint64_t *matches = g_new(uint64_t, most);
    size_t count = tri_search(move->recordings[side], from, move->direction, move->queries,
                              move->query_count, matches, most, cancel);
    move->found = count > 0;
    if (count)
        return matches[count - 1];
    return forward ? last : 0;
}

static void search(void *data, GCancellable *cancel)
{
    struct move *move = data;
    for (int side = 0; side < TRI_SIDES && move->recordings[side]; side++)
        move->steps[side] = search_side(move, side, cancel);
}

static void stop_at_breakpoint(TriDeck *deck)
{
    uint64_t step = deck->next_break;
    tri_deck_halt(deck);
    arrive_aligned(deck, 0, step, TRUE);
    tri_deck_notice(deck, _("Stopped at a breakpoint"));
}

static void complete(TriDeck *deck, const struct move *move)
{
    if (deck->playing && deck->next_break && move->steps[0] >= deck->next_break) {
        stop_at_breakpoint(deck);
    } else if (move->strides) {
        arrive(deck, move->steps, TRUE);
    } else if (move->found) {
        deck->jumped_from = tri_deck_position(deck);
        arrive_aligned(deck, 0, move->steps[0], TRUE);
    } else {
        tri_deck_notice(deck, move->direction == TRI_FORWARD ? _("No later step matches")
                                                             : _("No earlier step matches"));
    }
}

static void run_moves(TriDeck *deck);

static void finish_search(void *data, void *owner)
{
    complete(owner, data);
    run_moves(owner);
}

static void run_moves(TriDeck *deck)
{
    static const struct tri_errand errand = {search, finish_search, move_free};
    while (!deck->search && !g_queue_is_empty(&deck->moves)) {
        struct move *move = g_queue_pop_head(&deck->moves);
        place_move(deck, move);
        if (needs_search(move)) {
            tri_errand_start(&deck->search, &errand, move, deck);
        } else {
            search(move, nullptr);
            complete(deck, move);
            move_free(move);
        }
    }
    tri_deck_changed(deck, TRI_CHANGED_CONTROLS);
}

static void ask_for(TriDeck *deck, struct move *move)
{
    if (deck->playing || deck->following)
        tri_deck_halt(deck);
    deck->untouched = FALSE;
    if (deck->moves.length < MOST_WAITING_MOVES)
        g_queue_push_tail(&deck->moves, move);
    else
        move_free(move); /* a key held down must not run on after it is let go */
    run_moves(deck);
}

void tri_deck_stride(TriDeck *deck, enum tri_match size, enum tri_direction direction)
{
    ask_for(deck, stride_new(deck, size, direction, 1));
}

void tri_deck_find(TriDeck *deck, const struct tri_query *queries, size_t count,
                   enum tri_direction direction)
{
    ask_for(deck, move_new(queries, count, direction, 0));
}

void tri_deck_halt(TriDeck *deck)
{
    tri_errand_cancel(&deck->search);
    tri_errand_cancel(&deck->lookout);
    g_queue_clear_full(&deck->moves, move_free);
    g_clear_handle_id(&deck->tick, g_source_remove);
    end_animation(deck);
    deck->playing = deck->following = FALSE;
}

void tri_deck_scrub(TriDeck *deck, int side, uint64_t step)
{
    tri_deck_halt(deck);
    deck->untouched = FALSE;
    arrive_aligned(deck, side, MIN(step, deck->sides[side]->progress.steps), FALSE);
}

void tri_deck_jump(TriDeck *deck, int side, uint64_t step)
{
    deck->jumped_from = tri_deck_position(deck);
    tri_deck_scrub(deck, side, step);
}

void tri_deck_follow_live(TriDeck *deck)
{
    tri_deck_halt(deck);
    deck->jumped_from = tri_deck_position(deck);
    deck->untouched = FALSE;
    deck->following = tri_deck_is_live(deck);
    arrive(deck, (uint64_t[]){UINT64_MAX, UINT64_MAX}, FALSE);
}

/* ---- Playing ---- */

static void finish_lookout(void *data, void *owner)
{
    const struct move *move = data;
    TriDeck *deck = owner;
    deck->looked_to = move->steps[0];
    deck->next_break = move->found ? move->steps[0] : 0;
    if (move->found && tri_deck_position(deck) >= deck->next_break)
        stop_at_breakpoint(deck);
}

/* Playing does not wait for this search, which is far faster, and goes back if it overshot. */
static void look_for_breakpoint(TriDeck *deck)
{
    static const struct tri_errand errand = {search, finish_lookout, move_free};
    if (!deck->breakpoints->len || deck->lookout || deck->next_break ||
        deck->looked_to >= deck->sides[0]->progress.steps)
        return;
    struct move *move = move_new((const struct tri_query *)deck->breakpoints->data,
                                 deck->breakpoints->len, TRI_FORWARD, 0);
    place_move(deck, move);
    move->steps[0] = deck->looked_to;
    tri_errand_start(&deck->lookout, &errand, move, deck);
}

static gboolean is_at_end(const TriDeck *deck)
{
    for (int side = 0; side < TRI_SIDES && deck->sides[side]; side++) {
        const struct tri_document *document = deck->sides[side];
        if (!document->progress.done ||
            tri_document_step(document)->number < document->progress.steps)
            return FALSE;
    }
    return TRUE;
}

static void play_on(TriDeck *deck, gint64 now)
{
    look_for_breakpoint(deck);
    if (deck->search || now < deck->next_play)
        return;
    if (is_at_end(deck)) {
        deck->playing = deck->lookout != nullptr;
        tri_deck_changed(deck, TRI_CHANGED_CONTROLS);
        return;
    }
    double speed = tri_speeds[deck->speed];
    double late = (double)MIN(now - deck->next_play, LONGEST_CATCH_UP_US) / G_USEC_PER_SEC;
    size_t strides = 1 + (speed > 10 ? (size_t)(late * speed) : 0);
    deck->next_play = now + (gint64)(G_USEC_PER_SEC / speed);
    g_queue_push_tail(&deck->moves, stride_new(deck, deck->stride.match, TRI_FORWARD, strides));
    run_moves(deck);
}

static gboolean tick(gpointer data)
{
    TriDeck *deck = data;
    struct tri_animation *animation = &deck->animation;
    gint64 now = g_get_monotonic_time();
    deck->tick = 0;
    if (animation->length) {
        animation->progress = (double)(now - animation->began) / (double)animation->length;
        if (animation->progress >= 1)
            end_animation(deck);
        tri_deck_changed(deck, TRI_CHANGED_FRAME);
    }
    if (deck->playing)
        play_on(deck, now);
    keep_ticking(deck);
    return G_SOURCE_REMOVE;
}

void tri_deck_play(TriDeck *deck, gboolean playing)
{
    tri_deck_halt(deck);
    if (playing && is_at_end(deck))
        tri_deck_jump(deck, 0, deck->sides[0]->progress.ready_step);
    deck->untouched = FALSE;
    deck->playing = playing;
    deck->next_play = g_get_monotonic_time();
    deck->looked_to = tri_deck_position(deck);
    deck->next_break = 0;
    keep_ticking(deck);
    tri_deck_changed(deck, TRI_CHANGED_CONTROLS | TRI_CHANGED_FRAME);
}

void tri_deck_set_speed(TriDeck *deck, int speed)
{
    deck->speed = CLAMP(speed, 0, tri_speed_count - 1);
    deck->speed_chosen = TRUE;
    deck->next_play = MIN(deck->next_play, g_get_monotonic_time() +
                                               (gint64)(G_USEC_PER_SEC / tri_speeds[deck->speed]));
    tri_deck_changed(deck, TRI_CHANGED_CONTROLS);
}
