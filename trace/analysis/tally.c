/* trace/analysis/tally.c: numbers as the keys and values of a hash table. */
#include "trace/analysis/tally.h"

size_t tri_tally_of(const struct tri_tally *tally, uint64_t key)
{
    return tally->counts
               ? GPOINTER_TO_SIZE(g_hash_table_lookup(tally->counts, GSIZE_TO_POINTER(key)))
               : 0;
}

void tri_tally_set(struct tri_tally *tally, uint64_t key, size_t count)
{
    if (!tally->counts)
        tally->counts = g_hash_table_new(nullptr, nullptr);
    if (count)
        g_hash_table_insert(tally->counts, GSIZE_TO_POINTER(key), GSIZE_TO_POINTER(count));
    else
        g_hash_table_remove(tally->counts, GSIZE_TO_POINTER(key));
}

size_t tri_tally_add(struct tri_tally *tally, uint64_t key)
{
    size_t count = tri_tally_of(tally, key) + 1;
    tri_tally_set(tally, key, count);
    return count;
}

bool tri_tally_take(struct tri_tally *tally, uint64_t key)
{
    size_t count = tri_tally_of(tally, key);
    if (count)
        tri_tally_set(tally, key, count - 1);
    return count;
}

size_t tri_tally_keys(const struct tri_tally *tally)
{
    return tally->counts ? g_hash_table_size(tally->counts) : 0;
}

void tri_tally_clear(struct tri_tally *tally)
{
    g_clear_pointer(&tally->counts, g_hash_table_unref);
}
