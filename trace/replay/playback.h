/* trace/replay/playback.h: the inside of a player, which cursors and the indexer drive directly. */
#pragma once

#include "trace/read/batch.h"
#include "trace/replay/player.h"

struct tri_player {
    struct tri_reader *reader;
    struct tri_state *state;
    const struct tri_event *run; /* what the reader last gave */
    size_t run_length, run_taken;
    const struct tri_event *next; /* the last taken from the run if not yet applied, or nullptr */
    struct tri_event rest;        /* what `next` points to once part of a batch is applied */
    struct tri_event single;      /* the first step of `next` */
    uint64_t steps_owed;          /* of `next`, given out by the public functions */
    int64_t balance_at_start;     /* tri_block_balance() */
    uint64_t events_read;
    bool trusts_input; /* another player has been here first, and found it within the limits */
};

struct tri_player *tri_player_of(struct tri_reader *reader); /* takes it over */

/* All it takes to resume. It holds a reference to the state. */
struct tri_bookmark {
    const struct tri_state *state;
    struct tri_place place;
    uint64_t bits_left; /* if part of the batch at `place` has been applied */
};

struct tri_bookmark tri_player_bookmark(const struct tri_player *player);
void tri_player_resume(struct tri_player *player, const struct tri_bookmark *bookmark);

/* False at the end. */
bool tri_player_read_run(struct tri_player *player);

/* The next event to apply; nullptr at the end. */
static inline const struct tri_event *tri_player_peek(struct tri_player *player)
{
    if (!player->next && (player->run_taken < player->run_length || tri_player_read_run(player)))
        player->next = &player->run[player->run_taken++];
    return player->next;
}

/* These three need an event to have been peeked. */
const struct tri_event *tri_player_first_step(struct tri_player *player);
void tri_player_apply_steps(struct tri_player *player, uint64_t most);

static inline void tri_player_apply(struct tri_player *player)
{
    tri_state_apply(&player->state, player->next);
    player->next = nullptr;
}

/* Bytes of states that this thread has made since the player was, and still keeps. */
int64_t tri_player_memory(const struct tri_player *player);
