/* samples/mark-list.c: forced cycles over a linked list. Only one node is ever gray, so a second
 * worker is of no help. */
#include "samples/workload.h"

static void run(struct tri_g *g, int64_t length)
{
    struct list *list = list_new(g, length);
    TRI_ROOTS(g, &list);
    time_forced_cycles(g);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of nodes",
        .default_size = 8 << 20,
        .max_size = INT32_MAX,
        .forces_cycles = true,
    };
    return workload_main(&workload, argc, argv);
}
