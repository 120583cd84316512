/* lessons/run/history.h: the inside of a session, which the explorer works on too. */
#pragma once

#include "lessons/run/machine.h"
#include "lessons/session.h"

struct tri_session {
    struct machine *machine;
    struct tri_snapshot *start;
    GArray *history; /* struct mover, one for each move made */
};

/* Makes a move for each of these, which must be possible. */
void session_play(struct tri_session *session, const GArray *movers);
