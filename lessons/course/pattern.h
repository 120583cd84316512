/* lessons/course/pattern.h: pick out events by what `tricolor print` shows of them.
 *
 *     P1 flush reason=ragged          root-begin kind=stack paused          cycle-end.scan_work */
#pragma once

#include "lessons/course/take.h"
#include "lessons/course/value.h"

/* The step of the n-th match after the spot, from 1; 0 asks for the last match. */
bool tri_pattern_find(const char *text, struct tri_spot after, uint64_t nth, uint64_t *step,
                      GError **error);

enum tri_tally { TRI_TALLY_COUNT, TRI_TALLY_SUM, TRI_TALLY_MAX, TRI_TALLY_MIN, TRI_TALLY_LAST };

/* Over the matches up to the spot. All but a count need EVENT.FIELD. */
bool tri_pattern_tally(const char *text, struct tri_spot until, enum tri_tally tally,
                       struct tri_value *value, GError **error);
