/* trace/replay/table.h: a sparse array that states share: a radix tree of blocks.
 *
 * A table holds either blocks or numbers, by any 64-bit key. nullptr is the empty table, and a key
 * that was never set reads as nullptr or 0. The tree is only as tall as its largest key needs, and
 * a node's tag is the number of key bits below it. */
#pragma once

#include "trace/replay/block.h"

enum { TRI_TABLE_BITS = 6, TRI_TABLE_FANOUT = 1 << TRI_TABLE_BITS };

enum tri_table_kind { TRI_TABLE_OF_NUMBERS, TRI_TABLE_OF_BLOCKS };

union tri_cell {
    void *block;
    uint64_t number;
};

struct tri_table {
    union tri_cell cells[TRI_TABLE_FANOUT];
};

static inline bool tri_table_covers(const struct tri_table *table, uint64_t key)
{
    return table && key >> tri_block_header(table)->tag < TRI_TABLE_FANOUT;
}

static inline union tri_cell tri_table_get(const struct tri_table *node, uint64_t key)
{
    if (!tri_table_covers(node, key))
        return (union tri_cell){};
    for (unsigned shift = tri_block_header(node)->tag;; shift -= TRI_TABLE_BITS) {
        union tri_cell cell = node->cells[(key >> shift) % TRI_TABLE_FANOUT];
        if (shift == 0 || !cell.block)
            return cell;
        node = cell.block;
    }
}

/* Where the key's cell lies, or nullptr. Sends for what editing it will read, without waiting. */
static inline const union tri_cell *tri_table_prefetch(const struct tri_table *node, uint64_t key)
{
    if (!tri_table_covers(node, key))
        return nullptr;
    for (unsigned shift = tri_block_header(node)->tag; node && shift; shift -= TRI_TABLE_BITS)
        node = node->cells[(key >> shift) % TRI_TABLE_FANOUT].block;
    if (!node)
        return nullptr;
    __builtin_prefetch(tri_block_header(node));
    __builtin_prefetch(&node->cells[key % TRI_TABLE_FANOUT]);
    return &node->cells[key % TRI_TABLE_FANOUT];
}

union tri_cell *tri_table_make_cell(struct tri_table **table, enum tri_table_kind kind,
                                    uint64_t key);

/* The key's cell if the path to it exists and is not shared, or else nullptr. */
static inline union tri_cell *tri_table_own_cell(struct tri_table *node, uint64_t key)
{
    if (!tri_table_covers(node, key))
        return nullptr;
    for (unsigned shift = tri_block_header(node)->tag; node && !tri_block_is_shared(node);
         shift -= TRI_TABLE_BITS) {
        union tri_cell *cell = &node->cells[(key >> shift) % TRI_TABLE_FANOUT];
        if (shift == 0)
            return cell;
        node = cell->block;
    }
    return nullptr;
}

/* The key's cell, ready for writing. A block in it may still be shared. */
static inline union tri_cell *tri_table_cell(struct tri_table **table, enum tri_table_kind kind,
                                             uint64_t key)
{
    return tri_table_own_cell(*table, key) ?: tri_table_make_cell(table, kind, key);
}

/* The key's block, ready for writing; nullptr if it has none. */
static inline void *tri_table_edit(struct tri_table **table, uint64_t key)
{
    union tri_cell *cell = tri_table_own_cell(*table, key);
    if (!cell && tri_table_get(*table, key).block)
        cell = tri_table_make_cell(table, TRI_TABLE_OF_BLOCKS, key);
    if (cell && cell->block && tri_block_is_shared(cell->block))
        cell->block = tri_block_own(cell->block);
    return cell ? cell->block : nullptr;
}

void tri_table_put(struct tri_table **table, uint64_t key, void *block); /* takes the reference */
void tri_table_set(struct tri_table **table, uint64_t key, uint64_t number);

/* Empties the keys from `first` to `last`, and frees nodes left empty. */
void tri_table_erase(struct tri_table **table, uint64_t first, uint64_t last);
void tri_table_clear(struct tri_table **table);

/* The first cell in use at or after *key, or at or before it; *key becomes its key. */
union tri_cell tri_table_next(const struct tri_table *table, uint64_t *key);
union tri_cell tri_table_previous(const struct tri_table *table, uint64_t *key);

/* Widens the bounds, both included, to hold at least every key whose cell differs. Quick if the
 * tables share most nodes. */
void tri_table_difference(const struct tri_table *a, const struct tri_table *b, uint64_t bounds[2]);

/* A table of numbers as a bitmap. Returns how many bits changed. */
uint64_t tri_table_fill_bits(struct tri_table **table, uint64_t first, uint64_t count, bool on);

static inline bool tri_table_bit(const struct tri_table *table, uint64_t bit)
{
    return tri_table_get(table, bit / 64).number >> bit % 64 & 1;
}
