/* samples/trees.c: two goroutines build and drop binary trees beside one that stays alive. Nearly
 * everything dies young, so this measures allocation, the barrier and sweeping. */
#include <inttypes.h>
#include <stdio.h>

#include "samples/workload.h"

enum { BUILDERS = 2, DEPTH_STEP = 4 };

struct builder {
    struct tri_wait_group *done;
    int64_t max_depth;
    int64_t check;
};

/* The caller's root keeps the whole tree alive across the polls. */
static int64_t count_nodes(struct tri_g *g, const struct tree *tree)
{
    if (!tree->left)
        return 1;
    tri_poll(g);
    return 1 + count_nodes(g, tree->left) + count_nodes(g, tree->right);
}

static int64_t build_and_count(struct tri_g *g, int64_t depth)
{
    struct tree *tree = tree_new(g, depth);
    TRI_ROOTS(g, &tree);
    return count_nodes(g, tree);
}

static void build_trees(struct tri_g *g, void *arg)
{
    struct builder *builder = arg;
    int64_t check = 0;
    for (int64_t depth = DEPTH_STEP; depth <= builder->max_depth; depth += DEPTH_STEP)
        for (int64_t left = INT64_C(1) << (builder->max_depth - depth + 3); left > 0; left--)
            check += build_and_count(g, depth);
    builder->check = check;
    tri_wait_group_add(g, builder->done, -1);
}

static void run(struct tri_g *g, int64_t depth)
{
    int64_t began = tri_now(tri_heap_of(g));
    struct tree *long_lived = tree_new(g, depth);
    struct tri_wait_group *done = nullptr;
    TRI_ROOTS(g, &long_lived, &done);
    done = need(tri_wait_group_new(g));

    struct builder builders[BUILDERS];
    tri_wait_group_add(g, done, BUILDERS);
    for (size_t i = 0; i < BUILDERS; i++) {
        builders[i] = (struct builder){.done = done, .max_depth = depth};
        start(g, build_trees, &builders[i]);
    }
    tri_wait_group_wait(g, done);

    int64_t check = count_nodes(g, long_lived);
    for (size_t i = 0; i < BUILDERS; i++)
        check += builders[i].check;
    printf("check=%" PRId64 " wall_ms=%.3f cycles=%" PRIu64 "\n", check,
           (tri_now(tri_heap_of(g)) - began) / 1e6, stats_of(g).cycles);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the depth",
        .default_size = 18,
        .max_size = 30,
    };
    return workload_main(&workload, argc, argv);
}
