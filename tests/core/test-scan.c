/* tests/core/test-scan.c: every way of scanning a span keeps exactly what is reachable.
 *
 * On real threads a span's objects are read all at once, and under a seed one by one. */
#include "tests/core/harness.h"

enum { OBJECTS = 6000, ROOTS = 4, MOST_WORDS = 64 };

struct graph {
    uint64_t random;
    struct tri_type types[2]; /* of one size; they differ in a mixed span */
    size_t reach;             /* how far a pointer leads, in objects */
    void **objects[OBJECTS];
    bool reachable[OBJECTS];
    uint16_t edges[OBJECTS][MOST_WORDS]; /* the target's index plus one */
};

static size_t pick(struct graph *graph, size_t count)
{
    return next_random(&graph->random) % count;
}

static struct tri_type pick_type(struct graph *graph, size_t words)
{
    struct tri_type type = {.name = "node", .size = words * sizeof(void *)};
    for (size_t count = 1 + pick(graph, 4); count > 0; count--)
        type.pointers |= bit(pick(graph, words));
    return type;
}

/* Words that are no pointer slots hold addresses too, which must keep nothing. */
static void fill_object(struct tri_g *g, struct graph *graph, size_t index,
                        const struct tri_type *type)
{
    for (size_t word = 0; word < type->size / sizeof(void *); word++) {
        size_t target =
            (index + OBJECTS - graph->reach + pick(graph, graph->reach * 3 / 2)) % OBJECTS;
        char *inside =
            (char *)graph->objects[target] + (pick(graph, 4) ? 0 : pick(graph, type->size));
        if (!(type->pointers & bit(word))) {
            graph->objects[index][word] = inside;
        } else if (pick(graph, 16)) {
            tri_store(g, &graph->objects[index][word], inside);
            graph->edges[index][word] = (uint16_t)(target + 1);
        }
    }
}

static void find_reachable(struct graph *graph, size_t root)
{
    g_autofree size_t *stack = g_new(size_t, OBJECTS + 1);
    size_t depth = 0;
    graph->reachable[stack[depth++] = root] = true;
    while (depth) {
        const uint16_t *edges = graph->edges[stack[--depth]];
        for (size_t word = 0; word < MOST_WORDS; word++)
            if (edges[word] && !graph->reachable[edges[word] - 1])
                graph->reachable[stack[depth++] = edges[word] - 1] = true;
    }
}

/* With GOGC off, so nothing needs a root until the collection. */
static void mark_graph(struct tri_g *g, void *arg)
{
    struct graph *graph = arg;
    bool kinds[OBJECTS];
    for (size_t i = 0; i < OBJECTS; i++)
        graph->objects[i] = tri_new(g, &graph->types[kinds[i] = pick(graph, 2)]);
    for (size_t i = 0; i < OBJECTS; i++)
        fill_object(g, graph, i, &graph->types[kinds[i]]);
    void *roots[ROOTS];
    for (size_t i = 0; i < ROOTS; i++) {
        size_t root = pick(graph, OBJECTS);
        roots[i] = graph->objects[root];
        find_reachable(graph, root);
    }
    TRI_ROOTS(g, &roots[0], &roots[1], &roots[2], &roots[3]);
    tri_collect(g);

    size_t reachable = 0;
    for (size_t i = 0; i < OBJECTS; i++) {
        g_assert_cmpint(is_allocated(g, graph->objects[i]), ==, graph->reachable[i]);
        reachable += graph->reachable[i];
    }
    g_assert_cmpuint(stats(g).marked_objects, ==, reachable);
}

static void test_random_graphs(const void *settings)
{
    static const size_t sizes[] = {2, 3, 4, 6, 10, 22, MOST_WORDS};
    static const size_t reaches[] = {2, 40, OBJECTS / 3 * 2};
    for (size_t seed = 0; seed < G_N_ELEMENTS(sizes) * G_N_ELEMENTS(reaches) * 2; seed++) {
        g_autofree struct graph *graph = g_new0(struct graph, 1);
        size_t words = sizes[seed % G_N_ELEMENTS(sizes)];
        graph->random = seed;
        graph->reach = reaches[seed % G_N_ELEMENTS(reaches)];
        graph->types[0] = pick_type(graph, words);
        graph->types[1] = seed % 2 ? pick_type(graph, words) : graph->types[0];
        run_with(settings, mark_graph, graph);
    }
}

void add_scan_tests(void)
{
    g_test_add_data_func("/scan/all-at-once", "gogc=off", test_random_graphs);
    g_test_add_data_func("/scan/without-following", "gogc=off follow-in-span=off",
                         test_random_graphs);
    g_test_add_data_func("/scan/by-object", "gogc=off marker=object", test_random_graphs);
    if (!SEEKS_RACES)
        g_test_add_data_func("/scan/one-by-one", "gogc=off seed=1", test_random_graphs);
}
