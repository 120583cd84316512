/* trace/heap/graph.h: a dump's roots and objects as one directed graph.
 *
 * Node 0 points to every root. The roots come next, and then the objects in the dump's order.
 * A root is a global variable, all the finalizers, or all the goroutines of one function: a
 * thousand handlers that each hold a little are one cause, not a thousand. */
#pragma once

#include "trace/go/heapdump.h"

enum { TRI_HEAP_TOP = 0 };

struct tri_heap_root {
    const char *function; /* nullptr unless it is goroutines */
    uint32_t goroutines;
    uint64_t address; /* of the global variable; 0 for the finalizers */
};

struct tri_heap_graph {
    const struct tri_go_dump *dump;
    uint32_t first_object, node_count;
    struct tri_heap_root *roots; /* by node */

    /* The edges of node n are edges[first_edge[n]] up to edges[first_edge[n + 1]]. */
    uint32_t *first_edge, *edges;

    /* By node: the nearest root, or TRI_HEAP_TOP for garbage, and the pointers from there. */
    uint32_t *nearest_root, *distance;
};

struct tri_heap_graph *tri_heap_graph_new(const struct tri_go_dump *dump);
void tri_heap_graph_free(struct tri_heap_graph *graph);

static inline const struct tri_go_object *tri_heap_object(const struct tri_heap_graph *graph,
                                                          uint32_t node)
{
    return &graph->dump->objects[node - graph->first_object];
}

/* A zeroed array that will be read in no order, so in huge pages where the system has them. */
void *tri_heap_new_scattered(size_t count, size_t size);

char *tri_heap_node_key(const struct tri_heap_graph *graph, uint32_t node);
char *tri_heap_node_label(const struct tri_heap_graph *graph, uint32_t node);

/* Stores the nodes of the greatest nonzero `scores`, greatest first, and returns how many. */
size_t tri_heap_rank(const uint64_t *scores, uint32_t node_count, uint32_t *best, size_t capacity);

/* By node, its keeper: the node nearest the top that every path to it passes through. That is a
 * root if only that root reaches it, or else an object, maybe itself. Garbage has TRI_HEAP_TOP. */
uint32_t *tri_heap_keepers(const struct tri_heap_graph *graph);

typedef struct tri_heap_graph TriHeapGraph;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriHeapGraph, tri_heap_graph_free)
