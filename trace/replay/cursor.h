/* trace/replay/cursor.h: a position in a recording, which steps both ways and seeks.
 *
 * However a cursor comes to a step, it has the states that stepping forward would have given.
 * A cursor is for one thread at a time and never waits for a pipe. */
#pragma once

#include "trace/replay/recording.h"
#include "trace/replay/state.h"

struct tri_cursor;

struct tri_cursor *tri_cursor_new(struct tri_recording *recording); /* at step 0 */
void tri_cursor_free(struct tri_cursor *cursor);
struct tri_recording *tri_cursor_recording(const struct tri_cursor *cursor);

/* Valid until the cursor moves. tri_state_ref() keeps a state for longer. */
const struct tri_step *tri_cursor_step(const struct tri_cursor *cursor);

/* Goes to that step or the last one indexed, and returns which. Seeking to where the cursor is
 * picks up quiet events that have been indexed since, such as the settings at step 0. */
uint64_t tri_cursor_seek(struct tri_cursor *cursor, uint64_t step);

/* False if there is no step that way. */
bool tri_cursor_forward(struct tri_cursor *cursor);
bool tri_cursor_back(struct tri_cursor *cursor);

/* The step of the last snapshot at or before `step`: the cheap places to start a replay from. */
uint64_t tri_cursor_landmark(const struct tri_cursor *cursor, uint64_t step);

/* Asked first about a whole batch and then, if it agrees, about each of its steps. */
typedef bool tri_sieve(const struct tri_state *before, const struct tri_event *event, void *data);

/* Runs forward at full speed to the next step that passes the sieve. False if it came to step
 * `last`, or to the end, without finding one. */
bool tri_cursor_forward_to(struct tri_cursor *cursor, uint64_t last, tri_sieve *sieve, void *data);

typedef struct tri_cursor TriCursor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriCursor, tri_cursor_free)
