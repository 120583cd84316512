/* lessons/explore/shorten.h: make a schedule that the search stumbled on fit to be read. */
#pragma once

#include "lessons/run/machine.h"

/* `movers` lead from `start` to the goal. Returns a schedule that does so too, with as few moves
 * and changes of mover as local edits can reach. Leaves the machine anywhere. */
GArray *shorten_schedule(struct machine *machine, const struct tri_snapshot *start,
                         const GArray *movers, struct goal goal);
