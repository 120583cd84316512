/* lessons/run/history.h: the inside of a session, which the explorer and puzzles work on too. */
#pragma once

#include "lessons/run/machine.h"
#include "lessons/session.h"

struct tri_session {
    struct machine *machine;
    struct tri_snapshot *start;
    GArray *history; /* struct mover, one for each move made */
    GArray *told;    /* struct tri_choice, the same moves in words */
    GStringChunk *strings;
};

/* Makes a move for each of these, which must be possible. */
void session_play(struct tri_session *session, const GArray *movers);

/* Puts the machine where it stood after this many moves, and leaves the history alone. */
void session_revisit(const struct tri_session *session, size_t moves_made);

/* describe.c */

struct tri_choice describe_move(struct machine *machine, size_t index, GStringChunk *strings);
