/* lessons/run/policy.h: ways to choose moves. All of them end, as every scenario does. */
#pragma once

#include "lessons/run/machine.h"

/* Makes one move of the mover's, after any that others owe it first: their part of a ragged
 * barrier, or the rest of a step that cannot be interrupted. False if it still cannot move. */
bool policy_advance(struct machine *machine, struct mover mover);

/* Makes only the first of those moves. False if there is none. */
bool policy_nudge(struct machine *machine, struct mover mover);

/* Runs a goroutine until its statement is finished or has to wait. False if it cannot move. */
bool policy_run_statement(struct machine *machine, unsigned routine);

/* The fixed policy: the collector goes first, and then the goroutines take turns. `last` made the
 * move before. There must be a move. */
size_t policy_choose_fairly(const struct machine *machine, struct mover last);

/* These run the scenario to its end. */
void policy_finish_fairly(struct machine *machine);
void policy_finish_randomly(struct machine *machine, uint64_t seed);
void policy_finish_showing_barrier(struct machine *machine);
