/* lessons/session.h: a scenario in which the caller is the scheduler, with undo.
 *
 * One thread at a time may use a session. To search in the background, hand a copy to the other
 * thread. */
#pragma once

#include "lessons/scenario.h"

struct tri_session;

/* Stands just after the set-up, and ignores any written schedule. The scenario must outlive it.
 * nullptr settings mean the scenario's own. */
struct tri_session *tri_session_new(const struct tri_scenario *scenario,
                                    const struct tri_settings *settings, GError **error);
struct tri_session *tri_session_copy(const struct tri_session *session, GError **error);
void tri_session_free(struct tri_session *session);

/* A move, in words. */
struct tri_choice {
    const char *who;  /* as a schedule calls the mover: G1, P0, main, sweeper */
    const char *what; /* a statement as written, or a translated phrase */
    enum tri_actor actor;
    int p;         /* where it runs */
    unsigned line; /* of the statement, or 0 */
};

/* The moves possible now are numbered from 0. With none, the scenario is over. The strings of a
 * choice last as long as the session. */
size_t tri_session_choices(const struct tri_session *session);
struct tri_choice tri_session_choice(const struct tri_session *session, size_t choice);

void tri_session_move(struct tri_session *session, size_t choice);

/* Makes the remaining moves: the collector goes first, and then the goroutines take turns. */
void tri_session_finish(struct tri_session *session);

size_t tri_session_moves_made(const struct tri_session *session);
struct tri_choice tri_session_move_made(const struct tri_session *session, size_t index);

/* Takes moves back until only this many have been made. */
void tri_session_rewind(struct tri_session *session, size_t moves_made);

/* How things stand. Expectations are not checked. */
struct tri_outcome *tri_session_outcome(const struct tri_session *session);

/* Writes a whole recording of the moves made so far to `fd`, which stays open. Its last step is
 * where the session stands, and one more move only adds steps. */
bool tri_session_record(const struct tri_session *session, int fd, GError **error);

/* The scenario's text, with the settings in force and the moves made as its schedule. */
char *tri_session_write(const struct tri_session *session);

typedef struct tri_session TriSession;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriSession, tri_session_free)
