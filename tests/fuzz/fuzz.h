/* tests/fuzz/fuzz.h: what a harness defines, and what it can use.
 *
 * To add a harness, write NAME.c with the first two functions and add a row to meson.build. It then
 * gets a short seeded run among the tests, and `tests/fuzz/run.sh NAME SECONDS` runs it under
 * libFuzzer. A harness fails by crashing, hanging, leaking or failing an assertion. */
#pragma once

#include "trace/read/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Adds a few small, valid inputs, as GBytes. */
void fuzz_add_seeds(GPtrArray *seeds);

/* The bytes as a file that is known to have this format. */
struct tri_input *fuzz_input(const uint8_t *data, size_t size, enum tri_format format);

/* Indexes a recording, or a Go trace or log. Then seeks, steps and narrates, and draws for some. */
void fuzz_replay(struct tri_input *input);
