/* trace/analysis/tally.h: a bag of numbers, each with a count. All zero is the empty bag. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct tri_tally {
    GHashTable *counts;
};

size_t tri_tally_of(const struct tri_tally *tally, uint64_t key);
void tri_tally_set(struct tri_tally *tally, uint64_t key, size_t count);
size_t tri_tally_add(struct tri_tally *tally, uint64_t key); /* returns the new count */
bool tri_tally_take(struct tri_tally *tally, uint64_t key);  /* false if there was none */
size_t tri_tally_keys(const struct tri_tally *tally);
void tri_tally_clear(struct tri_tally *tally); /* frees its memory too */
