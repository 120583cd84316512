/* trace/analysis/measures.h: an analysis as labelled rows, the same for every way of showing it. */
#pragma once

#include "trace/analysis/analysis.h"

/* All text is static, and already translated. */
struct tri_measure {
    const char *key; /* in JSON and CSV; two analyses are compared by it */
    const char *section, *label;
    const char *term; /* of the glossary, or nullptr */
    bool is_part;     /* of the nearest row above that is not, so indent it */
    enum tri_unit unit;
    double value;
    double share; /* of all CPU time, or of the duration; NAN if the row has none */
};

/* An array of struct tri_measure, section by section. What the file cannot tell has no row. */
GArray *tri_measures(const struct tri_analysis *analysis);

const struct tri_measure *tri_measure_find(const GArray *measures,
                                           const char *key);          /* or nullptr */
struct tri_label tri_measure_text(const struct tri_measure *measure); /* 412 ms (9.8%) */

/* How a value differs from an earlier one, such as "−68%" or "×3.1"; empty if it does not. */
struct tri_label tri_label_change(double before, double after);
