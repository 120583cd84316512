/* samples/pool.c: an item left in a pool outlives one cycle, and not two. */
#include <stdio.h>

#include "samples/workload.h"

static void put_new_item(struct tri_g *g, struct tri_pool *pool, int64_t bytes)
{
    void *item = need(tri_new_bytes(g, bytes));
    TRI_ROOTS(g, &item);
    tri_name_object(tri_heap_of(g), item, "Item");
    tri_pool_put(g, pool, item);
}

static void run(struct tri_g *g, int64_t bytes)
{
    struct tri_pool *pool = need(tri_pool_new(g));
    put_new_item(g, pool, bytes);
    tri_note_ready(tri_heap_of(g));
    tri_collect(g);
    tri_collect(g);
    printf("pool=%s\n", tri_pool_get(g, pool) ? "full" : "empty");
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the item's size in bytes",
        .default_size = 64,
        .max_size = INT32_MAX,
        .forces_cycles = true,
    };
    return workload_main(&workload, argc, argv);
}
