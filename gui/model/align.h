/* gui/model/align.h: the same moment in two recordings of one program. */
#pragma once

#include "trace/replay/timeline.h"

/* The step of `other` that is in the same stage of the same cycle as `step`, and as far through
 * that stage. Step numbers themselves say nothing: each collector takes its own number. */
uint64_t tri_align(struct tri_recording *recording, uint64_t step, struct tri_recording *other);
