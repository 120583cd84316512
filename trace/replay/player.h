/* trace/replay/player.h: one pass over a recording, each event with the state before it.
 *
 *     while ((event = tri_player_next(player)))
 *         judge(tri_player_state(player), event);
 *     problem = tri_player_problem(player);
 *
 * Nothing is copied or indexed, so this is the fast way for a checker or an analysis. */
#pragma once

#include "trace/read/reader.h"
#include "trace/replay/state.h"

struct tri_player;

struct tri_player *tri_player_new(struct tri_input *input, GCancellable *cancel, GError **error);
void tri_player_free(struct tri_player *player);

/* Applies the event last given, and gives the next, quiet ones included; nullptr at the end. A
 * batch comes unfolded, as in struct tri_step. If tri_event_steps() is 1, it is the step that
 * follows state->step. */
const struct tri_event *tri_player_next(struct tri_player *player);

/* The same, but a batch comes whole. */
const struct tri_event *tri_player_next_batch(struct tri_player *player);

/* Changes in place at the next call, unless you take a reference. After the end, the last state. */
const struct tri_state *tri_player_state(const struct tri_player *player);

/* What cut the recording short, or nullptr. */
const GError *tri_player_problem(const struct tri_player *player);

typedef struct tri_player TriPlayer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriPlayer, tri_player_free)
