/* lessons/explore/search.h: look for a schedule that reaches a goal. */
#pragma once

#include "lessons/explore.h"
#include "lessons/run/machine.h"

struct explorer;

/* Its findings add up over its searches. The machine and the bounds must outlive it. */
struct explorer *explorer_new(struct machine *machine, const struct tri_search *search,
                              struct goal goal);
void explorer_free(struct explorer *explorer);

/* Searches from where the machine stands, and leaves it there. The verdict is lost if the goal was
 * reached, and safe if it cannot be. Only after a safe one may the explorer search again: it then
 * skips the states that it has seen. */
struct tri_findings explorer_search(struct explorer *explorer);

/* After a search: a short schedule to the goal, or else to a restart, or else an empty one. */
GArray *explorer_schedule(struct explorer *explorer);

typedef struct explorer Explorer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explorer, explorer_free)
