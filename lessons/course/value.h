/* lessons/course/value.h: a figure taken from a run. */
#pragma once

#include "trace/analysis/quantity.h"

struct tri_value {
    double number; /* NaN for text that is not a number */
    enum tri_unit unit;
    const char *text; /* as a sample printed it, or nullptr */
};
