/* trace/heap/dominators.c: find each object's keeper, by Lengauer and Tarjan's semidominators.
 *
 * Here a node goes by its number in a depth-first search, so the top is 0 and an ancestor has a
 * lower number. Nothing recurses: a linked list may be millions long. */
#include "trace/heap/graph.h"

#define UNSEEN UINT32_MAX

struct search {
    uint32_t count;
    uint32_t *number;        /* by node; the rest are by number */
    uint32_t *node, *parent; /* in the search's tree */
    uint32_t *first_source, *sources;

    /* The lowest node with a path to this one that stays above it in number all the way. */
    uint32_t *semi;
    /* A shortcut up the tree, and the lowest `semi` of the nodes that it skips and this one. */
    uint32_t *ancestor, *lowest;
    uint32_t *path;
};

static void number_depth_first(struct search *search, const struct tri_heap_graph *graph)
{
    g_autofree uint32_t *next_edge =
        g_memdup2(graph->first_edge, graph->node_count * sizeof(uint32_t));
    memset(search->number, 0xff, graph->node_count * sizeof(uint32_t));
    search->number[TRI_HEAP_TOP] = search->count++;

    for (uint32_t at = 0;;) {
        uint32_t node = search->node[at];
        if (next_edge[node] == graph->first_edge[node + 1]) {
            if (at == 0)
                return;
            at = search->parent[at];
            continue;
        }
        uint32_t to = graph->edges[next_edge[node]++];
        if (search->number[to] == UNSEEN) {
            search->node[search->count] = to;
            search->parent[search->count] = at;
            at = search->number[to] = search->count++;
        }
    }
}

/* A counting sort of the edges by their target. */
static void reverse_edges(struct search *search, const struct tri_heap_graph *graph)
{
    uint32_t *first = search->first_source;
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (search->number[node] != UNSEEN)
            for (uint32_t i = graph->first_edge[node]; i < graph->first_edge[node + 1]; i++)
                first[search->number[graph->edges[i]]]++;
    for (uint32_t at = 1; at <= search->count; at++)
        first[at] += first[at - 1];
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (search->number[node] != UNSEEN)
            for (uint32_t i = graph->first_edge[node]; i < graph->first_edge[node + 1]; i++)
                search->sources[--first[search->number[graph->edges[i]]]] = search->number[node];
}

/* The lowest `semi` from `at` up the tree, among the nodes above `limit` in number. */
static uint32_t lowest_semi(struct search *search, uint32_t at, uint32_t limit)
{
    size_t length = 0;
    for (; search->ancestor[at] > limit; at = search->ancestor[at])
        search->path[length++] = at;
    while (length > 0) {
        uint32_t below = search->path[--length];
        search->lowest[below] = MIN(search->lowest[below], search->lowest[at]);
        search->ancestor[below] = search->ancestor[at];
        at = below;
    }
    return search->lowest[at];
}

static void find_semidominators(struct search *search)
{
    for (uint32_t at = search->count - 1; at > 0; at--) {
        uint32_t semi = search->parent[at];
        for (uint32_t i = search->first_source[at]; i < search->first_source[at + 1]; i++) {
            uint32_t source = search->sources[i];
            uint32_t candidate = source <= at ? source : lowest_semi(search, source, at);
            semi = MIN(semi, candidate);
        }
        search->semi[at] = search->lowest[at] = semi;
        search->ancestor[at] = search->parent[at];
    }
}

/* A node's immediate dominator is the nearest that its parent and its semidominator have in
 * common. So it has their keeper if they share one, and otherwise it is a keeper itself. */
static uint32_t *assign_keepers(const struct search *search, uint32_t node_count)
{
    uint32_t *keepers = g_new0(uint32_t, node_count);
    for (uint32_t at = 1; at < search->count; at++) {
        uint32_t keeper = keepers[search->node[search->semi[at]]];
        bool shared = keeper != TRI_HEAP_TOP && keeper == keepers[search->node[search->parent[at]]];
        keepers[search->node[at]] = shared ? keeper : search->node[at];
    }
    return keepers;
}

uint32_t *tri_heap_keepers(const struct tri_heap_graph *graph)
{
    struct search search = {0};
    uint32_t **arrays[] = {&search.number, &search.node,     &search.parent, &search.first_source,
                           &search.semi,   &search.ancestor, &search.lowest, &search.path};
    size_t length = (size_t)graph->node_count + 1;
    g_autofree uint32_t *memory = g_new0(uint32_t, length * G_N_ELEMENTS(arrays));
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        *arrays[i] = memory + i * length;
    g_autofree uint32_t *sources = g_new(uint32_t, graph->first_edge[graph->node_count]);
    search.sources = sources;

    number_depth_first(&search, graph);
    reverse_edges(&search, graph);
    find_semidominators(&search);
    return assign_keepers(&search, graph->node_count);
}
