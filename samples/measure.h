/* samples/measure.h: arguments, random numbers and percentiles. Nothing here knows the collector,
 * so the benchmark's twins in C share it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { FORCED_CYCLES = 9 }; /* timed, after one as warm-up */

/* A whole number from 1 to `most`. Anything else ends the program with a message and status 2. */
int64_t parse_count(const char *text, const char *meaning, int64_t most);

[[noreturn]] void out_of_memory(void);

/* These programs can do nothing useful without memory, so an allocation that fails ends them. */
static inline void *need(void *memory)
{
    if (__builtin_expect(!memory, 0))
        out_of_memory();
    return memory;
}

/* splitmix64. Every workload starts from a state of 0. */
static inline uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

/* These two sort their durations, which are in nanoseconds. */
int64_t median(int64_t *durations, size_t count);
void print_latencies(int64_t *durations, size_t count); /* the start of a key=value line */
