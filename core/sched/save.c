/* core/sched/save.c: saving and restoring a directed heap, by copying its memory.
 *
 * That works because all its state is in its reservation, on its fibers' stacks and in its
 * globals, and all go back to the addresses they came from. */
#include <stdlib.h>
#include <string.h>

#include "core/runtime.h"

/* Then each region's description and its bytes, padded to whole words. */
struct tri_snapshot {
    size_t capacity, size;
    char data[];
};

struct saver {
    struct tri_snapshot *snapshot; /* nullptr while measuring */
    size_t size;
};

static void save_region(struct saver *saver, struct region region)
{
    if (saver->snapshot) {
        memcpy(saver->snapshot->data + saver->size, &region, sizeof region);
        memcpy(saver->snapshot->data + saver->size + sizeof region, region.start, region.bytes);
    }
    saver->size += sizeof region + round_up(region.bytes, WORD_BYTES);
}

static void save_fiber(struct saver *saver, const struct fiber *fiber)
{
    fiber_expose(fiber);
    save_region(saver, (struct region){fiber->sp, (size_t)(fiber->stack.high - (char *)fiber->sp)});
}

static void save_g(struct tri_g *g, void *saver)
{
    save_fiber(saver, &g->fiber);
}

static void save_all(struct tri_heap *heap, struct saver *saver)
{
    struct region regions[HEAP_REGIONS];
    list_regions(heap, regions);
    for (size_t i = 0; i < HEAP_REGIONS; i++)
        save_region(saver, regions[i]);
    for (const struct global_range *range = heap->mark.globals; range; range = range->next)
        save_region(saver, (struct region){(char *)range->slots, range->count * WORD_BYTES});
    for (const struct thread *thread = heap->driver.threads; thread; thread = thread->next)
        save_fiber(saver, &thread->home);
    for_each_g(heap, save_g, saver);
}

struct tri_snapshot *tri_save(struct tri_heap *heap, struct tri_snapshot *reuse)
{
    REQUIRE(is_directed(heap) && !heap->recording.recorder,
            "tri_save: the heap must be directed, and not recorded");
    struct saver saver = {};
    save_all(heap, &saver);
    if (!reuse || reuse->capacity < saver.size) {
        free(reuse);
        size_t capacity = saver.size + saver.size / 8;
        if (!(reuse = malloc(sizeof *reuse + capacity)))
            return nullptr;
        reuse->capacity = capacity;
    }
    reuse->size = saver.size;
    save_all(heap, &(struct saver){.snapshot = reuse});
    return reuse;
}

void tri_restore(struct tri_heap *heap, const struct tri_snapshot *snapshot)
{
    struct region current[HEAP_REGIONS], region;
    list_regions(heap, current);
    save_all(heap, &(struct saver){}); /* for its fiber_expose() calls */
    for (size_t at = 0, i = 0; at < snapshot->size; at += round_up(region.bytes, WORD_BYTES), i++) {
        memcpy(&region, snapshot->data + at, sizeof region);
        at += sizeof region;
        memcpy(region.start, snapshot->data + at, region.bytes);
        /* What came into use since must look untouched again. */
        if (i < HEAP_REGIONS && current[i].bytes > region.bytes)
            memset(region.start + region.bytes, 0, current[i].bytes - region.bytes);
    }
}
