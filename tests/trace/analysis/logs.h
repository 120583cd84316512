/* tests/trace/analysis/logs.h: gctrace logs of made-up programs, analysed. */
#pragma once

#include "trace/analysis/analysis.h"

/* Sizes are in MiB and times in ms. What is left at zero is as in a healthy program. */
struct program {
    int cycles;
    double period, mark, pause, assist; /* of each cycle */
    double live, growth;                /* at the start, and added by each cycle */
    int grows_until;                    /* a cycle's number */
    double gogc, most_goal;
    int forced_every;
    int first_number;
};

/* Appends the lines of one run, on two Ps. */
void write_log(GString *log, struct program program);

struct tri_analysis *analyse_log(const GString *log, struct tri_period period);
struct tri_analysis *analyse_program(struct program program);
