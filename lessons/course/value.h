/* lessons/course/value.h: a figure taken from a run. */
#pragma once

enum tri_unit { TRI_UNIT_PLAIN, TRI_UNIT_BYTES, TRI_UNIT_NS, TRI_UNIT_SHARE };

struct tri_value {
    double number; /* NaN for text that is not a number */
    enum tri_unit unit;
    const char *text; /* as a sample printed it, or NULL */
};
