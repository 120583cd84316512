/* samples/mark-graph.c: forced cycles over a random graph. Three edges in four lead anywhere in
 * the heap, so a marker that follows them one by one waits for memory at each. */
#include "samples/workload.h"

enum { EDGES = 4 };

struct vertex {
    struct vertex *edges[EDGES];
    int64_t id, weight;
};

static const struct tri_type vertex_type = {
    .name = "vertex",
    .size = sizeof(struct vertex),
    .pointers = (1 << EDGES) - 1,
};

/* Returns vertex 0. Edge 0 leads to the next vertex, so all of them can be reached from it. */
static struct vertex *graph_new(struct tri_g *g, uint64_t count)
{
    struct vertex **vertices = need(tri_new_array(g, &tri_pointer_type, count));
    TRI_ROOTS(g, &vertices);
    for (uint64_t i = 0; i < count; i++)
        tri_store(g, &vertices[i], need(tri_new(g, &vertex_type)));

    uint64_t random = 0;
    for (uint64_t i = 0; i < count; i++) {
        struct vertex *vertex = vertices[i];
        vertex->id = (int64_t)i;
        tri_store(g, &vertex->edges[0], vertices[(i + 1) % count]);
        for (size_t edge = 1; edge < EDGES; edge++)
            tri_store(g, &vertex->edges[edge], vertices[next_random(&random) % count]);
        tri_poll(g);
    }
    return vertices[0];
}

static void run(struct tri_g *g, int64_t count)
{
    struct vertex *first = graph_new(g, count);
    TRI_ROOTS(g, &first);
    time_forced_cycles(g);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of vertices",
        .default_size = 4 << 20,
        .max_size = INT32_MAX,
        .forces_cycles = true,
    };
    return workload_main(&workload, argc, argv);
}
