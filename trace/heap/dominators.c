/* trace/heap/dominators.c: find each object's keeper, by Lengauer and Tarjan's semidominators.
 *
 * Here a node goes by its number in a depth-first search, so the top is 0 and an ancestor has a
 * lower number. Nothing recurses: a linked list may be millions long. */
#include "trace/heap/graph.h"

/* A large heap fits no cache, so memory is asked for this many edges or nodes before its use. */
enum { AHEAD = 8 };

/* An edge to a lower number. Those to one node make a list, which ends at index 0. */
struct back_edge {
    uint32_t source, next;
};

struct search {
    uint32_t count;
    uint32_t *number;        /* by node; the rest are by number */
    uint32_t *node, *parent; /* in the search's tree */
    uint32_t *first_back_edge;
    struct back_edge *back_edges;
    uint32_t back_edge_count;

    /* The lowest node with a path to this one that stays above it in number all the way. */
    uint32_t *semi;
    /* A shortcut up the tree, and the lowest `semi` of the nodes that it skips and this one. */
    uint32_t *ancestor, *lowest;
    uint32_t *path; /* room to work in */
};

static void note_edge(struct search *search, uint32_t from, uint32_t to)
{
    if (from < to) {
        search->semi[to] = MIN(search->semi[to], from);
    } else {
        search->back_edges[++search->back_edge_count] =
            (struct back_edge){from, search->first_back_edge[to]};
        search->first_back_edge[to] = search->back_edge_count;
    }
}

static void number_depth_first(struct search *search, const struct tri_heap_graph *graph)
{
    uint32_t *next_edge = search->path, *end_edge = search->lowest; /* not in use yet */
    end_edge[0] = graph->first_edge[1];
    search->count = 1;
    for (uint32_t at = 0;;) {
        if (next_edge[at] == end_edge[at]) {
            if (at == 0)
                return;
            at = search->parent[at];
            continue;
        }
        uint32_t to = graph->edges[next_edge[at]++];
        if (search->number[to]) {
            note_edge(search, at, search->number[to]);
            continue;
        }
        search->parent[search->count] = search->semi[search->count] = at;
        at = search->number[to] = search->count++;
        search->node[at] = to;
        next_edge[at] = graph->first_edge[to];
        end_edge[at] = graph->first_edge[to + 1];
        for (uint32_t i = next_edge[at]; i < MIN(end_edge[at], next_edge[at] + AHEAD); i++) {
            __builtin_prefetch(&search->number[graph->edges[i]]);
            __builtin_prefetch(&graph->first_edge[graph->edges[i]]);
        }
    }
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
        if (at > 2 * AHEAD) {
            uint32_t soon = search->back_edges[search->first_back_edge[at - AHEAD]].source;
            __builtin_prefetch(&search->back_edges[search->first_back_edge[at - 2 * AHEAD]]);
            __builtin_prefetch(&search->ancestor[soon]);
            __builtin_prefetch(&search->lowest[soon]);
        }
        uint32_t semi = search->semi[at];
        for (uint32_t i = search->first_back_edge[at]; i; i = search->back_edges[i].next) {
            uint32_t source = search->back_edges[i].source;
            uint32_t candidate = source == at ? semi : lowest_semi(search, source, at);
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
    struct search search = {};
    uint32_t **arrays[] = {&search.number,          &search.node, &search.parent,
                           &search.first_back_edge, &search.semi, &search.ancestor,
                           &search.lowest,          &search.path};
    size_t length = graph->node_count;
    g_autofree uint32_t *memory =
        tri_heap_new_scattered(length * G_N_ELEMENTS(arrays), sizeof *memory);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        *arrays[i] = memory + i * length;
    g_autofree struct back_edge *back_edges =
        tri_heap_new_scattered(graph->first_edge[graph->node_count] + 1, sizeof *back_edges);
    search.back_edges = back_edges;

    number_depth_first(&search, graph);
    find_semidominators(&search);
    return assign_keepers(&search, graph->node_count);
}
