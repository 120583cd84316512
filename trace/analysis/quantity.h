/* trace/analysis/quantity.h: a number with its unit, and how it is written. */
#pragma once

#include "trace/story/label.h"

enum tri_unit {
    TRI_UNIT_COUNT,
    TRI_UNIT_BYTES,
    TRI_UNIT_NS,
    TRI_UNIT_SHARE, /* 1 is all */
    TRI_UNIT_PER_SECOND,
    TRI_UNIT_BYTES_PER_SECOND,
    TRI_UNIT_TRIGGER, /* enum tri_trigger */
    TRI_UNIT_GOGC,
};

/* A value that the file does not hold is NAN, and is written as a dash. INFINITY is "none", or
 * "off". */
struct tri_label tri_label_quantity(double value, enum tri_unit unit);

/* part / whole, or 0 if the whole is. */
static inline double tri_share(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}
