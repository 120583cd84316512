/* samples/burst.c: why resident memory stays high after a burst. Sweeping frees pages for the
 * heap's own use; only the scavenger, slowly, or tri_free_os_memory() gives them back. */
#include <stdio.h>
#include <string.h>

#include "samples/workload.h"

enum { MIB = 1 << 20, BLOCK_BYTES = 8192, BLOCKS_A_MIB = MIB / BLOCK_BYTES, IDLE_TICKS = 30 };

constexpr int64_t TICK_NS = 100000000;

/* A page becomes resident only when it is written. */
static char *block_new(struct tri_g *g)
{
    return memset(need(tri_new_bytes(g, BLOCK_BYTES)), 1, BLOCK_BYTES);
}

static char **blocks_new(struct tri_g *g, int64_t count)
{
    char **blocks = need(tri_new_array(g, &tri_pointer_type, count));
    TRI_ROOTS(g, &blocks);
    for (int64_t i = 0; i < count; i++)
        tri_store(g, &blocks[i], block_new(g));
    return blocks;
}

static void idle(struct tri_g *g, char **kept)
{
    for (size_t tick = 0; tick < IDLE_TICKS; tick++) {
        tri_store(g, &kept[tick], block_new(g));
        tri_sleep(g, TICK_NS);
    }
}

static double retained_mib(struct tri_g *g)
{
    struct tri_stats stats = stats_of(g);
    return (double)(stats.heap_in_use + stats.heap_free) / MIB;
}

static void run(struct tri_g *g, int64_t mib)
{
    struct tri_heap *heap = tri_heap_of(g);
    char **kept = blocks_new(g, BLOCKS_A_MIB), **burst = nullptr;
    TRI_ROOTS(g, &kept, &burst);
    burst = blocks_new(g, mib * BLOCKS_A_MIB);
    double peak = retained_mib(g);

    tri_note(heap, "The burst is over.");
    burst = nullptr;
    tri_collect(g);
    double collected = retained_mib(g);
    tri_note(heap, "Collected.");

    /* The scavenger's target follows the heap goal, and so falls a cycle late. */
    tri_collect(g);
    idle(g, kept);
    double rested = retained_mib(g);

    tri_note(heap, "Asking for the rest.");
    tri_free_os_memory(g);
    printf("peak_mib=%.1f collected_mib=%.1f idle_mib=%.1f freed_mib=%.1f\n", peak, collected,
           rested, retained_mib(g));
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the burst in MiB",
        .default_size = 256,
        .max_size = 1 << 20,
    };
    return workload_main(&workload, argc, argv);
}
