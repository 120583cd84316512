/* tests/fuzz/fuzz.h: what a harness defines, and what it can use.
 *
 * To add a harness, write NAME.c with the first two functions and add a row to meson.build. It then
 * gets a short seeded run among the tests, and `tests/fuzz/run.sh NAME SECONDS` runs it under
 * libFuzzer. A harness fails by crashing, hanging, leaking or failing an assertion. */
#pragma once

#include "trace/read/input.h"
#include "trace/replay/recording.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Adds a few small, valid inputs, as GBytes. */
void fuzz_add_seeds(GPtrArray *seeds);

/* The bytes as a file that is known to have this format. */
struct tri_input *fuzz_input(const uint8_t *data, size_t size, enum tri_format format);

/* For choices that depend on the input alone, so that a failure can be repeated. */
static inline uint64_t fuzz_dice(uint64_t value)
{
    return value * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

/* Seeks in an indexed recording, steps and narrates, and for some throws of the dice draws. */
void fuzz_visit(struct tri_recording *recording, uint64_t dice);

/* Indexes a recording, or a Go trace or log, and visits it. */
void fuzz_replay(struct tri_input *input);
