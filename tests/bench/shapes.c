/* tests/bench/shapes.c: heaps that the seven workloads leave out. The twins are in go/shapes.go.
 *
 *     shapes SHAPE SIZE */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "samples/workload.h"

enum { WIDE_EDGES = 32, WIDE_NUMBERS = 95, CELLS_A_SPAN = 128, STORES_A_NODE = 64 };

struct wide {
    struct wide *edges[WIDE_EDGES];
    int64_t numbers[WIDE_NUMBERS]; /* with its header, the object fills 1 KiB */
};

struct cell {
    struct cell *other;
    int64_t numbers[7];
};

static const struct tri_type wide_type = {
    .name = "wide",
    .size = sizeof(struct wide),
    .pointers = (UINT64_C(1) << WIDE_EDGES) - 1,
};

static const struct tri_type cell_type = {
    .name = "cell",
    .size = sizeof(struct cell),
    .pointers = TRI_POINTER(struct cell, other),
};

static struct list **nodes_new(struct tri_g *g, int64_t count)
{
    struct list **nodes = need(tri_new_array(g, &tri_pointer_type, count));
    TRI_ROOTS(g, &nodes);
    for (int64_t i = 0; i < count; i++) {
        tri_store(g, &nodes[i], list_new(g, 1));
        nodes[i]->value = i;
    }
    return nodes;
}

/* One huge array of pointers, which is scanned in oblets. */
static void array(struct tri_g *g, int64_t count)
{
    struct list **nodes = nodes_new(g, count);
    TRI_ROOTS(g, &nodes);
    time_forced_cycles(g);
}

/* A random graph of objects too large for Green Tea. */
static void wide(struct tri_g *g, int64_t count)
{
    struct wide **all = need(tri_new_array(g, &tri_pointer_type, count));
    TRI_ROOTS(g, &all);
    for (int64_t i = 0; i < count; i++)
        tri_store(g, &all[i], need(tri_new(g, &wide_type)));
    uint64_t random = 0;
    for (int64_t i = 0; i < count; i++) {
        for (size_t edge = 0; edge < WIDE_EDGES; edge++)
            tri_store(g, &all[i]->edges[edge], all[next_random(&random) % count]);
        tri_poll(g);
    }
    time_forced_cycles(g);
}

/* One live object a span, so that Green Tea has nothing to gather. */
static void sparse(struct tri_g *g, int64_t count)
{
    struct cell **kept = need(tri_new_array(g, &tri_pointer_type, count));
    TRI_ROOTS(g, &kept);
    for (int64_t i = 0; i < count * CELLS_A_SPAN; i++)
        tri_store(g, &kept[i / CELLS_A_SPAN], need(tri_new(g, &cell_type)));
    uint64_t random = 0;
    for (int64_t i = 0; i < count; i++)
        tri_store(g, &kept[i]->other, kept[next_random(&random) % count]);
    time_forced_cycles(g);
}

static void collect_for_ever(struct tri_g *g, [[maybe_unused]] void *arg)
{
    for (;;)
        tri_collect(g);
}

/* Nothing but pointer stores, while one cycle follows another. */
static void stores(struct tri_g *g, int64_t count)
{
    struct list **nodes = nodes_new(g, count);
    TRI_ROOTS(g, &nodes);
    start(g, collect_for_ever, nullptr);

    uint64_t random = 0;
    int64_t began = tri_now(tri_heap_of(g));
    for (int pass = 0; pass < STORES_A_NODE; pass++) {
        for (int64_t i = 0; i < count; i++) {
            tri_store(g, &nodes[i]->next, nodes[next_random(&random) % count]);
            tri_poll(g);
        }
    }
    int64_t wall = tri_now(tri_heap_of(g)) - began, check = 0;
    for (int64_t i = 0; i < count; i++)
        check += nodes[i]->next->value;
    printf("check=%" PRId64 " wall_ms=%.3f cycles=%" PRIu64 "\n", check, wall / 1e6,
           stats_of(g).cycles);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(struct tri_g *g, int64_t size);
    } shapes[] = {{"array", array}, {"wide", wide}, {"sparse", sparse}, {"stores", stores}};

    for (size_t i = 0; argc == 3 && i < sizeof shapes / sizeof *shapes; i++) {
        struct workload workload = {
            .run = shapes[i].run,
            .size_meaning = "the size",
            .max_size = INT32_MAX,
            .forces_cycles = true,
        };
        if (strcmp(argv[1], shapes[i].name) == 0)
            return workload_main(&workload, argc - 1, argv + 1);
    }
    fputs("usage: shapes array|wide|sparse|stores SIZE\n", stderr);
    return 2;
}
