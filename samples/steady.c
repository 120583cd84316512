/* samples/steady.c: a server whose live heap stays the same size, and whose requests compute more
 * than they allocate. Its heap draws the pacer's sawtooth, on a virtual clock as on a real one. */
#include <inttypes.h>
#include <stdio.h>

#include "samples/workload.h"

enum { SESSIONS = 5000, SAFEPOINTS_PER_REQUEST = 24 };

struct session {
    struct session *parent;
    char data[1000];
};

static const struct tri_type session_type = {
    .name = "session",
    .size = sizeof(struct session),
    .pointers = TRI_POINTER(struct session, parent),
};

static void run(struct tri_g *g, int64_t requests)
{
    struct session **sessions = need(tri_new_array(g, &tri_pointer_type, SESSIONS));
    TRI_ROOTS(g, &sessions);
    for (int64_t request = 0; request < requests; request++) {
        tri_store(g, &sessions[request % SESSIONS], need(tri_new(g, &session_type)));
        /* These stand for computing: a virtual clock moves only at a safepoint. */
        for (int i = 0; i < SAFEPOINTS_PER_REQUEST; i++)
            tri_poll(g);
    }
    printf("cycles=%" PRIu64 "\n", stats_of(g).cycles);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of requests",
        .default_size = 5000000,
        .max_size = INT64_MAX / 2,
    };
    return workload_main(&workload, argc, argv);
}
