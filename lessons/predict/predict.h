/* lessons/predict/predict.h: what a recorded program would do at other settings.
 *
 * It is here, above the collector, because it runs the collector's own pacer. */
#pragma once

#include "trace/analysis/analysis.h"

struct tri_knobs {
    int64_t gogc;          /* negative: off */
    uint64_t memory_limit; /* or TRI_NO_BOUND */
};

struct tri_cost {
    uint64_t cycles, collector_cpu_ns, heap_peak_bytes;
    double collector_cpu_share;
};

struct tri_prediction {
    struct tri_cost measured, predicted;
    const char *caveat; /* a translated sentence about this prediction, or nullptr */
};

/* The recorded settings, as far as the file tells, or else the defaults. */
struct tri_knobs tri_recorded_knobs(const struct tri_analysis *analysis);

/* Why nothing can be predicted from this analysis, translated; nullptr if something can. */
const char *tri_predict_obstacle(const struct tri_analysis *analysis);

/* There must be no obstacle. Any thread may call it; the time follows the recorded cycles. */
struct tri_prediction tri_predict(const struct tri_analysis *analysis, struct tri_knobs knobs);
