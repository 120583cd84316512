/* tests/core/mutator.h: random programs, and an oracle that knows what they can reach. */
#pragma once

#include <tricolor.h>

struct mutation {
    uint64_t seed;
    int rounds, steps; /* steps of each G in a round; the oracle looks after each round */
    bool specials;     /* also weak pointers, finalizers, cleanups, pools and leak detection */

    /* Made at the first use, and lasting as long as the heap. */
    void *globals;
    struct tri_pool *pool;

    /* Results. */
    uint64_t lost, leaked, checked, cycles;
};

/* A tri_func that takes a struct mutation. */
void mutate(struct tri_g *g, void *arg);
