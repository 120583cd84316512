/* trace/replay/table.c: a sparse array that states share: a radix tree of blocks. */
#include "trace/replay/table.h"

#include <glib.h>

static unsigned shift_of(const struct tri_table *node)
{
    return tri_block_header(node)->tag;
}

static struct tri_table *new_node(enum tri_table_kind kind, unsigned shift)
{
    bool holds_blocks = shift > 0 || kind == TRI_TABLE_OF_BLOCKS;
    struct tri_table *node = tri_block_new(sizeof *node, holds_blocks ? TRI_TABLE_FANOUT : 0);
    tri_block_header(node)->tag = shift;
    return node;
}

static void grow_to_cover(struct tri_table **table, enum tri_table_kind kind, uint64_t key)
{
    if (!*table) {
        unsigned shift = 0;
        while (key >> shift >= TRI_TABLE_FANOUT)
            shift += TRI_TABLE_BITS;
        *table = new_node(kind, shift);
    }
    while (!tri_table_covers(*table, key)) {
        struct tri_table *root = new_node(kind, shift_of(*table) + TRI_TABLE_BITS);
        root->cells[0].block = *table;
        *table = root;
    }
}

union tri_cell *tri_table_make_cell(struct tri_table **table, enum tri_table_kind kind,
                                    uint64_t key)
{
    grow_to_cover(table, kind, key);
    struct tri_table *node = *table = tri_block_own(*table);
    for (unsigned shift = shift_of(node); shift > 0; shift -= TRI_TABLE_BITS) {
        union tri_cell *cell = &node->cells[(key >> shift) % TRI_TABLE_FANOUT];
        node = cell->block =
            cell->block ? tri_block_own(cell->block) : new_node(kind, shift - TRI_TABLE_BITS);
    }
    return &node->cells[key % TRI_TABLE_FANOUT];
}

void tri_table_put(struct tri_table **table, uint64_t key, void *block)
{
    union tri_cell *cell = tri_table_cell(table, TRI_TABLE_OF_BLOCKS, key);
    tri_block_unref(cell->block);
    cell->block = block;
}

void tri_table_set(struct tri_table **table, uint64_t key, uint64_t number)
{
    if (number)
        tri_table_cell(table, TRI_TABLE_OF_NUMBERS, key)->number = number;
    else
        tri_table_erase(table, key, key);
}

static bool is_empty(const struct tri_table *node)
{
    for (unsigned i = 0; i < TRI_TABLE_FANOUT; i++)
        if (node->cells[i].number)
            return false;
    return true;
}

/* Keys count from the node's first. Returns what takes the node's place. */
static struct tri_table *erase(struct tri_table *node, uint64_t first, uint64_t last)
{
    node = tri_block_own(node);
    unsigned shift = shift_of(node);
    uint64_t within = (UINT64_C(1) << shift) - 1;
    for (uint64_t i = first >> shift; i <= last >> shift && i < TRI_TABLE_FANOUT; i++) {
        union tri_cell *cell = &node->cells[i];
        if (shift > 0 && cell->block) {
            cell->block = erase(cell->block, i == first >> shift ? first & within : 0,
                                i == last >> shift ? last & within : within);
        } else if (shift == 0) {
            if (tri_block_header(node)->children)
                tri_block_unref(cell->block);
            cell->number = 0;
        }
    }
    if (!is_empty(node))
        return node;
    tri_block_unref(node);
    return nullptr;
}

void tri_table_erase(struct tri_table **table, uint64_t first, uint64_t last)
{
    if (tri_table_next(*table, &first).number && first <= last)
        *table = erase(*table, first, last);
}

void tri_table_clear(struct tri_table **table)
{
    tri_block_unref(*table);
    *table = nullptr;
}

/* *key counts from the node's first, and `direction` is 1 or -1. */
static union tri_cell find(const struct tri_table *node, uint64_t *key, int direction)
{
    unsigned shift = shift_of(node);
    uint64_t within = (UINT64_C(1) << shift) - 1, rest = *key & within;
    for (uint64_t i = *key >> shift; i < TRI_TABLE_FANOUT; i += (uint64_t)direction) {
        union tri_cell cell = node->cells[i];
        if (shift > 0 && cell.block)
            cell = find(cell.block, &rest, direction);
        if (cell.number) {
            *key = i << shift | rest;
            return cell;
        }
        rest = direction > 0 ? 0 : within;
    }
    return (union tri_cell){};
}

union tri_cell tri_table_next(const struct tri_table *table, uint64_t *key)
{
    return table ? find(table, key, 1) : (union tri_cell){};
}

union tri_cell tri_table_previous(const struct tri_table *table, uint64_t *key)
{
    if (!table)
        return (union tri_cell){};
    if (!tri_table_covers(table, *key))
        *key = ((uint64_t)TRI_TABLE_FANOUT << shift_of(table)) - 1;
    return find(table, key, -1);
}

/* The nodes hold the keys from `first` to `last`. */
static void compare(const struct tri_table *a, const struct tri_table *b, uint64_t first,
                    uint64_t last, uint64_t bounds[2])
{
    if (a == b)
        return;
    if (!a || !b || shift_of(a) != shift_of(b) || shift_of(a) == 0) {
        bounds[0] = MIN(bounds[0], first);
        bounds[1] = MAX(bounds[1], last);
        return;
    }
    uint64_t size = UINT64_C(1) << shift_of(a);
    for (unsigned i = 0; i < TRI_TABLE_FANOUT; i++, first += size)
        compare(a->cells[i].block, b->cells[i].block, first, first + size - 1, bounds);
}

void tri_table_difference(const struct tri_table *a, const struct tri_table *b, uint64_t bounds[2])
{
    compare(a, b, 0, UINT64_MAX, bounds);
}

uint64_t tri_table_fill_bits(struct tri_table **table, uint64_t first, uint64_t count, bool on)
{
    uint64_t changed = 0;
    for (uint64_t bit = first, end = first + count; bit < end && (on || *table);) {
        uint64_t width = MIN(64 - bit % 64, end - bit);
        uint64_t mask = UINT64_MAX >> (64 - width) << bit % 64;
        uint64_t old = tri_table_get(*table, bit / 64).number, new = on ? old | mask : old & ~mask;
        if (new != old) {
            tri_table_set(table, bit / 64, new);
            changed += (uint64_t)__builtin_popcountll(new ^ old);
        }
        bit += width;
    }
    return changed;
}
