/* lessons/puzzle.h: a scenario with a safeguard off and a goal, which a student plays as a session.
 *
 * Its title and summary set the scene. tri_session_write() saves a solution. */
#pragma once

#include "lessons/explore.h"

/* The names of the shipped puzzles, easiest first. Free with g_strfreev(). */
char **tri_puzzle_list(void);

/* Reads a file or a shipped puzzle. It is an error if the scenario has no goal. */
struct tri_scenario *tri_puzzle_load(const char *path, GError **error);

/* A translated sentence, or nullptr if the scenario is not a puzzle. */
const char *tri_puzzle_goal(const struct tri_scenario *puzzle);

/* What to tell whoever has solved it, perhaps empty. */
const char *tri_puzzle_moral(const struct tri_scenario *puzzle);

bool tri_puzzle_is_solved(const struct tri_session *session);

enum tri_hint_kind {
    TRI_HINT_MOVE,    /* make `choice`; the goal is `moves` moves away */
    TRI_HINT_UNDO,    /* no schedule wins from here: take back `moves` moves */
    TRI_HINT_NONE,    /* it is solved already, or cannot be solved at all */
    TRI_HINT_UNKNOWN, /* the search hit a bound */
};

struct tri_hint {
    enum tri_hint_kind kind;
    size_t choice, moves;
};

/* Searches from where the session stands, and leaves it there. Following hints always wins.
 * `search` may be nullptr. */
struct tri_hint tri_puzzle_hint(struct tri_session *session, const struct tri_search *search);

/* A new session with every safeguard on, in which the same moves have been made as far as they
 * fit, and then the rest. */
struct tri_session *tri_puzzle_replay_guarded(const struct tri_session *session, GError **error);

/* The shipped puzzle that has the solution's title, or nullptr. */
struct tri_scenario *tri_puzzle_find(const struct tri_scenario *solution);

/* Whether the solution's schedule wins. It is played on the puzzle's own heap, code and settings,
 * so editing those in the solution gains nothing. If not, `error` says why. */
bool tri_puzzle_check(const struct tri_scenario *puzzle, const struct tri_scenario *solution,
                      GError **error);
