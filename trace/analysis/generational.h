/* trace/analysis/generational.h: an estimate for the generational collector that Go tried.
 *
 * It did not move objects. Marks stayed set to mean "old", so that a minor cycle traced only young
 * objects, and a barrier that was always on remembered the old objects that pointed to them. The
 * estimate takes each recorded cycle but the first for a minor one. */
#pragma once

#include "trace/replay/state.h"

enum { TRI_AGES = 4 }; /* the last stands for itself and older */

/* Summed over cycles. An object's age is the number of cycles that it has survived, not counting
 * one that it was born black in. Age 0 is young. */
struct tri_generational {
    uint64_t tested[TRI_AGES], survived[TRI_AGES];
    uint64_t traced_bytes;     /* of all survivors */
    uint64_t old_traced_bytes; /* saved: minor cycles would not have traced these */
    uint64_t old_dead_bytes;   /* cost: nor would they have freed these */
    uint64_t old_to_young_stores;
    uint64_t remembered_objects; /* cost: the old objects of those stores, to be scanned again */
};

/* Give it each event of a graph recording, with the state before it. Ending frees the model. */
struct tri_generational_model *tri_generational_begin(void);
void tri_generational_see(struct tri_generational_model *model, const struct tri_state *state,
                          const struct tri_event *event);
struct tri_generational tri_generational_end(struct tri_generational_model *model);
