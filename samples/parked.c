/* samples/parked.c: forced cycles over goroutines that are blocked deep in calls, like a server's
 * idle connections. Nearly all the work is in scanning stacks. */
#include "samples/workload.h"

enum { FRAMES = 17 };

static struct {
    struct tri_chan *release;
    struct tri_wait_group *arriving;
} globals;

static void descend(struct tri_g *g, int frames)
{
    struct list *first = list_new(g, 1), *second = nullptr;
    TRI_ROOTS(g, &first, &second);
    second = list_new(g, 1);
    if (frames > 1) {
        descend(g, frames - 1);
        return;
    }
    tri_wait_group_add(g, globals.arriving, -1);
    tri_receive(g, globals.release, nullptr);
}

static void park(struct tri_g *g, [[maybe_unused]] void *arg)
{
    descend(g, FRAMES);
}

static void run(struct tri_g *g, int64_t count)
{
    if (!tri_add_globals(g, &globals, sizeof globals / sizeof(void *)))
        out_of_memory();
    tri_store(g, &globals.release, need(tri_chan_new(g, 0)));
    tri_store(g, &globals.arriving, need(tri_wait_group_new(g)));

    tri_wait_group_add(g, globals.arriving, count);
    for (int64_t i = 0; i < count; i++)
        start(g, park, nullptr);
    tri_wait_group_wait(g, globals.arriving);
    time_forced_cycles(g);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of goroutines",
        .default_size = 100000,
        .max_size = 10000000,
        .forces_cycles = true,
    };
    return workload_main(&workload, argc, argv);
}
