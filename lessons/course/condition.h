/* lessons/course/condition.h: what a lesson can claim about a moment, and the moments it can go to.
 */
#pragma once

#include "lessons/course/formula.h"

/* "C is gray", "G1 is not scanned", "gray == 0" or "every schedule is safe". If the claim is
 * false, *instead says what was found; otherwise it is nullptr. */
bool tri_claim_judge(const char *text, const struct tri_scope *scope, char **instead,
                     GError **error);

/* Moves on to "start", "end", "C is gray", "shade object=C", "3rd pause-end" or "last free". */
bool tri_anchor_follow(const char *text, struct tri_spot *spot, GError **error);

/* The object that has this name at the spot. */
bool tri_object_at(const char *name, struct tri_spot spot, uint64_t *object, GError **error);
