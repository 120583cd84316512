/* lessons/session.h: a scenario in which the caller is the scheduler, with undo.
 *
 * A session is not recorded. To watch one, parse and run what tri_session_write() gives. */
#pragma once

#include "lessons/scenario.h"

struct tri_session;

/* Stands just after the set-up, and ignores any written schedule. The scenario must outlive it. */
struct tri_session *tri_session_new(const struct tri_scenario *scenario,
                                    const struct tri_settings *settings, GError **error);
void tri_session_free(struct tri_session *session);

/* The moves possible now are numbered from 0. With none, the scenario is over. */
size_t tri_session_choices(const struct tri_session *session);

/* Who makes a move, as a schedule calls them, and a phrase for what it begins with. */
char *tri_session_who(const struct tri_session *session, size_t choice);
char *tri_session_what(const struct tri_session *session, size_t choice);

void tri_session_move(struct tri_session *session, size_t choice);
size_t tri_session_moves_made(const struct tri_session *session);

/* Takes moves back until only this many have been made. */
void tri_session_rewind(struct tri_session *session, size_t moves_made);

/* How things stand. Expectations are not checked. */
struct tri_outcome *tri_session_outcome(const struct tri_session *session);

/* The scenario's text, with this session's settings, and its moves as the schedule. */
char *tri_session_write(const struct tri_session *session);

typedef struct tri_session TriSession;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriSession, tri_session_free)
