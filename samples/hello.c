/* A first program: push nodes on a list, and drop the whole list at every thousandth. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tricolor.h>

struct node {
    struct node *next;
    long value;
};
static const struct tri_type node_type = {
    .name = "node", .size = sizeof(struct node), .pointers = TRI_POINTER(struct node, next)};

static void run(struct tri_g *g, void *count)
{
    struct node *list = nullptr;
    TRI_ROOTS(g, &list); /* `list` is held across allocations, so the collector must know it */

    for (long i = 0; i < *(long *)count; i++) {
        struct node *node = (struct node *)tri_new(g, &node_type);
        if (!node) {
            fputs("hello: out of memory\n", stderr);
            exit(1);
        }
        node->value = i;
        tri_store(g, &node->next, i % 1000 ? list : nullptr); /* pointers go through the barrier */
        list = node;
    }

    tri_collect(g);
    struct tri_stats stats;
    tri_read_stats(tri_heap_of(g), &stats);
    printf("objects=%" PRIu64 " cycles=%" PRIu64 "\n", stats.marked_objects, stats.cycles);
}

int main(int argc, char **argv)
{
    long count = argc > 1 ? strtol(argv[1], nullptr, 10) : 1000000;
    return tri_main(nullptr, run, &count);
}
