/* trace/analysis/gogc.h: the settings of a Go program, read back from its heap goals. */
#pragma once

#include "trace/analysis/cycles.h"

/* Gives the GOGC that explains the goals, negative for off, and sets `limited` in each cycle whose
 * goal is lower than that GOGC asks for. Returns false if the goals do not tell. */
bool tri_infer_gogc(GArray *cycles, enum tri_imported source, int64_t *gogc);
