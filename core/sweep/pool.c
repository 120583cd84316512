/* core/sweep/pool.c: pools of spare objects that the collector empties in two stages.
 *
 * Emptying a pool at each cycle would make the program allocate everything anew just afterwards.
 * So the contents become the victim cache, which lasts one cycle more. Go's counterpart: sync.Pool.
 */
#include "core/runtime.h"

enum { CHUNK_ITEMS = 30, CURRENT = 0, VICTIM = 1 };

struct pool_chunk {
    struct pool_chunk *below;
    void *items[CHUNK_ITEMS];
    size_t count;
};

struct tri_pool {
    struct pool_chunk *stacks[2]; /* globals */
    struct lock lock;
    struct tri_pool *next;
};

static const struct tri_type chunk_type = {.name = "pool chunk",
                                           .size = sizeof(struct pool_chunk),
                                           .pointers = (UINT64_C(1) << (1 + CHUNK_ITEMS)) - 1};

struct tri_pool *tri_pool_new(struct tri_g *g)
{
    struct tri_pool *pool = metadata_alloc(g->heap, sizeof *pool);
    if (!pool || !tri_add_globals(g, pool->stacks, COUNT_OF(pool->stacks)))
        return nullptr;
    tri_name_global(g->heap, &pool->stacks[CURRENT], "pool");
    tri_name_global(g->heap, &pool->stacks[VICTIM], "victim");
    lock(&g->heap->sweep.specials_lock);
    pool->next = g->heap->sweep.pools;
    g->heap->sweep.pools = pool;
    unlock(&g->heap->sweep.specials_lock);
    return pool;
}

static bool try_put(struct tri_g *g, struct tri_pool *pool, void *item, struct pool_chunk *fresh)
{
    lock_on(p_of(g), &pool->lock);
    if (fresh) {
        tri_store(g, &fresh->below, pool->stacks[CURRENT]);
        tri_store(g, &pool->stacks[CURRENT], fresh);
    }
    struct pool_chunk *top = pool->stacks[CURRENT];
    bool fits = top && top->count < CHUNK_ITEMS;
    if (fits)
        tri_store(g, &top->items[top->count++], item);
    unlock_on(p_of(g), &pool->lock);
    return fits;
}

/* If memory has run out the item is dropped, which a pool is always free to do. */
void tri_pool_put(struct tri_g *g, struct tri_pool *pool, void *item)
{
    if (!item || try_put(g, pool, item, nullptr))
        return;
    TRI_ROOTS(g, &item);
    struct pool_chunk *fresh = tri_new(g, &chunk_type);
    if (fresh)
        try_put(g, pool, item, fresh);
}

static void *pop_item(struct tri_g *g, struct pool_chunk **stack)
{
    while (*stack && (*stack)->count == 0 && (*stack)->below)
        tri_store(g, stack, (*stack)->below);
    if (!*stack || (*stack)->count == 0)
        return nullptr;
    void **slot = &(*stack)->items[--(*stack)->count], *item = *slot;
    tri_store(g, slot, nullptr);
    return item;
}

void *tri_pool_get(struct tri_g *g, struct tri_pool *pool)
{
    lock_on(p_of(g), &pool->lock);
    void *item = pop_item(g, &pool->stacks[CURRENT]);
    if (!item)
        item = pop_item(g, &pool->stacks[VICTIM]);
    unlock_on(p_of(g), &pool->lock);
    return item;
}

/* In the first pause, before the barrier is on: it would keep what is being dropped. */
void age_pools(struct tri_p *p)
{
    size_t count = 0;
    for (struct tri_pool *pool = p->heap->sweep.pools; pool; pool = pool->next, count++) {
        pool->stacks[VICTIM] = pool->stacks[CURRENT];
        pool->stacks[CURRENT] = nullptr;
        record_store(p, &pool->stacks[VICTIM], pool->stacks[VICTIM]);
        record_store(p, &pool->stacks[CURRENT], nullptr);
    }
    if (count)
        RECORD(p, POOLS_AGE, count);
}
