/* samples/crowd.c: one forced cycle over goroutines that all wait on one channel. Each has a stack
 * to scan, and yet the pauses are as short as with one. */
#include <inttypes.h>
#include <stdio.h>

#include "samples/workload.h"

struct meeting {
    struct tri_chan *release;
    struct tri_wait_group *arriving;
};

static void wait_for_release(struct tri_g *g, void *arg)
{
    const struct meeting *meeting = arg;
    struct list *own = list_new(g, 1);
    TRI_ROOTS(g, &own);
    tri_wait_group_add(g, meeting->arriving, -1);
    tri_receive(g, meeting->release, nullptr);
}

static void run(struct tri_g *g, int64_t count)
{
    struct meeting meeting = {};
    TRI_ROOTS(g, &meeting.release, &meeting.arriving);
    meeting.release = need(tri_chan_new(g, 0));
    meeting.arriving = need(tri_wait_group_new(g));
    tri_wait_group_add(g, meeting.arriving, count);
    for (int64_t i = 0; i < count; i++)
        start(g, wait_for_release, &meeting);
    tri_wait_group_wait(g, meeting.arriving);

    tri_note_ready(tri_heap_of(g));
    tri_collect(g);
    struct tri_stats stats = stats_of(g);
    printf("pause_us=%.1f objects=%" PRIu64 "\n", stats.pause_total_ns / 1e3, stats.marked_objects);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of goroutines",
        .default_size = 100000,
        .max_size = 10000000,
        .forces_cycles = true,
        .stack_size = 32 << 10,
    };
    return workload_main(&workload, argc, argv);
}
