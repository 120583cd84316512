/* trace/analysis/findings.h: is it the collector, and what should change? */
#pragma once

#include "trace/analysis/analysis.h"

/* The text is translated, and plain: it may quote the program's own names. */
struct tri_diagnosis {
    const char *id; /* such as "memory-limit" */
    const char *title;
    char *evidence;
    const char *advice;
    const char *lesson; /* the name of the one that explains it */
    struct tri_moment worst;
};

/* An array of struct tri_diagnosis, causes before their effects. Empty for a healthy file. */
GArray *tri_diagnose(const struct tri_analysis *analysis);

/* The answer in a sentence or two, given those findings. */
char *tri_verdict(const struct tri_analysis *analysis, const GArray *findings);
