/* samples/mark-tree.c: forced cycles over a full binary tree. A subtree's nodes are neighbours in
 * memory, which is the best case for marking a span at a time. */
#include "samples/workload.h"

static void run(struct tri_g *g, int64_t depth)
{
    struct tree *tree = tree_new(g, depth);
    TRI_ROOTS(g, &tree);
    time_forced_cycles(g);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the depth",
        .default_size = 23,
        .max_size = 30,
        .forces_cycles = true,
    };
    return workload_main(&workload, argc, argv);
}
