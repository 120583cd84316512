/* trace/replay/player.c: apply a reader's events to a state, whole or a step at a time. */
#include <glib/gi18n.h>

#include "trace/replay/playback.h"
#include "trace/replay/table.h"

struct tri_player *tri_player_new(struct tri_input *input, GCancellable *cancel, GError **error)
{
    struct tri_reader *reader = tri_reader_new(input, cancel, error);
    return reader ? tri_player_of(reader) : nullptr;
}

struct tri_player *tri_player_of(struct tri_reader *reader)
{
    struct tri_player *player = g_new0(struct tri_player, 1);
    player->reader = reader;
    player->balance_at_start = tri_block_balance();
    player->state = tri_state_new();
    return player;
}

void tri_player_free(struct tri_player *player)
{
    tri_state_unref(player->state);
    tri_reader_free(player->reader);
    g_free(player);
}

const struct tri_state *tri_player_state(const struct tri_player *player)
{
    return player->state;
}

const GError *tri_player_problem(const struct tri_player *player)
{
    return tri_reader_problem(player->reader);
}

int64_t tri_player_memory(const struct tri_player *player)
{
    return tri_block_balance() - player->balance_at_start;
}

/* Events that are each within their limits can still add up to too much. */
static void check_limits(struct tri_player *player)
{
    if (player->state->bulk_work >
        TRI_BULK_ALLOWANCE + player->events_read * TRI_MAX_BULK_PER_EVENT)
        tri_reader_refuse(
            player->reader,
            _("its events cover far more pages, globals or queue entries than a collector's do"));
    if (tri_player_memory(player) > (int64_t)TRI_MAX_STATE_GIB << 30) {
        g_autofree char *cause =
            g_strdup_printf(_("replaying it takes more than %d GiB of memory"), TRI_MAX_STATE_GIB);
        tri_reader_refuse(player->reader, cause);
    }
}

/* The object that an event names first, or slot 0 of its span; 0 if it names neither. */
static uint64_t subject_of(const struct tri_event *event)
{
    enum tri_field_kind kind = tri_event_specs[event->code].fields[0].kind;
    uint64_t is_object = kind == TRI_FIELD_OBJECT, is_span = kind == TRI_FIELD_SPAN;
    return is_object * event->field[0] + is_span * tri_object_id(event->field[0], 0);
}

/* Marking a large heap jumps between spans, and waiting for each in turn would be half the time.
 * The first pass fetches the table's cells, and the second the spans that they lead to. */
static void prefetch_spans(const struct tri_table *spans, const struct tri_event *run, size_t count)
{
    const union tri_cell *cells[TRI_RUN_EVENTS];
    unsigned words[TRI_RUN_EVENTS];
    size_t found = 0;
    for (uint64_t i = 0, last = 0; i < count; i++) {
        uint64_t object = subject_of(&run[i]);
        words[found] = tri_object_slot(object) / 64;
        cells[found] = tri_table_prefetch(spans, tri_object_span(object));
        found += cells[found] && object / 64 != last;
        last = object / 64;
    }
    for (size_t i = 0; i < found; i++) {
        const struct tri_span_state *span = cells[i]->block;
        if (span) {
            __builtin_prefetch(tri_block_header(span));
            __builtin_prefetch(&span->slots);
            __builtin_prefetch(&span->bits[words[i]][TRI_BITS_MARK]);
        }
    }
}

bool tri_player_read_run(struct tri_player *player)
{
    enum { SPANS_THAT_STAY_CACHED = 2048 };
    if (!player->trusts_input)
        check_limits(player);
    player->run_taken = 0;
    player->run_length = tri_reader_next_run(player->reader, &player->run);
    player->events_read += player->run_length;
    if (player->state->span_count > SPANS_THAT_STAY_CACHED)
        prefetch_spans(player->state->spans, player->run, player->run_length);
    return player->run_length > 0;
}

static void keep_only(struct tri_player *player, uint64_t bits)
{
    if (player->next != &player->rest)
        player->rest = *player->next;
    player->rest.field[1] = bits;
    player->next = &player->rest;
}

const struct tri_event *tri_player_first_step(struct tri_player *player)
{
    const struct tri_event *next = player->next;
    if (!tri_is_batch(next) || next->field[1] == 1 || tri_steps_of(next) == 0)
        return next;
    player->single = *next;
    player->single.field[0] += (unsigned)__builtin_ctzll(next->field[1]);
    player->single.field[1] = 1;
    return &player->single;
}

void tri_player_apply_steps(struct tri_player *player, uint64_t most)
{
    if (tri_steps_of(player->next) <= most) {
        tri_player_apply(player);
        return;
    }
    uint64_t bits = player->next->field[1], now = tri_lowest_bits(bits, most);
    keep_only(player, now);
    tri_state_apply(&player->state, player->next);
    keep_only(player, bits ^ now);
}

static const struct tri_event *advance(struct tri_player *player, uint64_t steps)
{
    if (player->next)
        tri_player_apply_steps(player, player->steps_owed);
    player->steps_owed = steps;

    return tri_player_peek(player);
}

const struct tri_event *tri_player_next(struct tri_player *player)
{
    return advance(player, 1) ? tri_player_first_step(player) : nullptr;
}

const struct tri_event *tri_player_next_batch(struct tri_player *player)
{
    return advance(player, UINT64_MAX);
}

struct tri_bookmark tri_player_bookmark(const struct tri_player *player)
{
    struct tri_place place = tri_reader_place(player->reader);
    size_t applied = player->run_taken - (player->next != nullptr);
    if (applied < player->run_length) {
        place = tri_reader_last_place(player->reader);
        place.event += (uint32_t)applied;
    }
    return (struct tri_bookmark){
        .state = tri_state_ref(player->state),
        .place = place,
        .bits_left = player->next == &player->rest ? player->rest.field[1] : 0,
    };
}

void tri_player_resume(struct tri_player *player, const struct tri_bookmark *bookmark)
{
    struct tri_state *state = tri_block_ref(bookmark->state); /* shared, so copied when changed */
    tri_state_unref(player->state);
    player->state = state;
    player->next = nullptr;
    player->run_taken = player->run_length = 0;
    tri_reader_seek(player->reader, bookmark->place);
    if (bookmark->bits_left && tri_player_peek(player) && tri_is_batch(player->next))
        keep_only(player, player->next->field[1] & bookmark->bits_left);
}
