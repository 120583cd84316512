/* tests/trace/check/busy.h: record a program that uses every feature of the library at random. It
 * keeps no oracle of its own: the checker is the oracle. */
#pragma once

#include <tricolor.h>

#include "trace/check/check.h"

/* Runs `func` under settings such as "seed=3 procs=4 detail=graph", and returns the recording.
 * Lost objects do not end the run. */
struct tri_input *record_program(const char *settings, tri_func *func, void *arg);

struct tri_input *record_busy_program(const char *settings);

/* The same, but the recording starts after the first cycle, with a snapshot. */
struct tri_input *record_busy_program_late(const char *settings, enum tri_detail detail);
