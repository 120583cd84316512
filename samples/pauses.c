/* samples/pauses.c: the history of Go's pauses, on one workload.
 *
 * It times the pauses of a forced cycle three times: as it is, with ten times the heap, and with
 * ten times the running goroutines. Go 1.0 marks the whole heap in its pause. Go 1.5 marks
 * concurrently, but scans the stacks again in its second pause. Go 1.26 does neither.
 *
 * Choose a collector, or ask for a recording, and only that one collector runs. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "samples/workload.h"

enum { GROWTH = 10, NODES_PER_GOROUTINE = 500, FRAMES = 64, CYCLES = 5 };

struct crowd {
    struct list *list;
    struct tri_wait_group *moving; /* counts the goroutines that are on their way in, or out */
    atomic_bool dismissed;
};

/* Every frame points at the same list, so that more stacks do not mean more heap. */
static void descend(struct tri_g *g, struct crowd *crowd, int frames)
{
    struct list *list = crowd->list;
    TRI_ROOTS(g, &list);
    if (frames > 1) {
        descend(g, crowd, frames - 1);
        return;
    }
    tri_wait_group_add(g, crowd->moving, -1);
    while (!crowd->dismissed)
        tri_yield(g);
}

static void stay_active(struct tri_g *g, void *arg)
{
    struct crowd *crowd = arg;
    descend(g, crowd, FRAMES);
    tri_wait_group_add(g, crowd->moving, -1);
}

/* How long the world is stopped in one cycle, in microseconds: the median of a few. */
static double measure_pauses(struct tri_g *g, int64_t nodes, int64_t goroutines)
{
    struct crowd crowd = {.list = list_new(g, nodes)};
    TRI_ROOTS(g, &crowd.list, &crowd.moving);
    crowd.moving = need(tri_wait_group_new(g));
    tri_wait_group_add(g, crowd.moving, goroutines);
    for (int64_t i = 0; i < goroutines; i++)
        start(g, stay_active, &crowd);
    tri_wait_group_wait(g, crowd.moving);

    int64_t paused[CYCLES];
    for (size_t i = 0; i < CYCLES; i++) {
        uint64_t before = stats_of(g).pause_total_ns;
        tri_collect(g);
        paused[i] = (int64_t)(stats_of(g).pause_total_ns - before);
    }

    tri_wait_group_add(g, crowd.moving, goroutines);
    crowd.dismissed = true;
    tri_wait_group_wait(g, crowd.moving);
    return median(paused, CYCLES) / 1e3;
}

static void run(struct tri_g *g, int64_t nodes);

static struct workload workload = {
    .run = run,
    .size_meaning = "the number of nodes",
    .default_size = 500000,
    .max_size = INT32_MAX / GROWTH,
    .forces_cycles = true,
};

static void run(struct tri_g *g, int64_t nodes)
{
    struct tri_heap *heap = tri_heap_of(g);
    int64_t goroutines = (nodes + NODES_PER_GOROUTINE - 1) / NODES_PER_GOROUTINE;
    double base = measure_pauses(g, nodes, goroutines);
    tri_note(heap, "Now with ten times the heap.");
    double more_heap = measure_pauses(g, GROWTH * nodes, goroutines);
    /* Last, because a rescan also looks in on every goroutine that has ended. */
    tri_note(heap, "Now with ten times the goroutines, and the heap as at first.");
    double more_stacks = measure_pauses(g, nodes, GROWTH * goroutines);
    if (workload.collector)
        printf("collector=%-6s ", workload.collector);
    printf("pause_us=%.1f heap_x10_us=%.1f stacks_x10_us=%.1f\n", base, more_heap, more_stacks);
}

int main(int argc, char **argv)
{
    if (getenv("TRICOLOR_COLLECTOR") || getenv("TRICOLOR_TRACE") || getenv("TRICOLOR_TRACE_FD"))
        return workload_main(&workload, argc, argv);

    const char *const history[] = {"go1.0", "go1.5", "go1.26"};
    int status = 0;
    for (size_t i = 0; i < sizeof history / sizeof *history && status == 0; i++) {
        workload.collector = history[i];
        status = workload_main(&workload, argc, argv);
    }
    return status;
}
