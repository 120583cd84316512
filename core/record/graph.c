/* core/record/graph.c: the events that let a reader rebuild the object graph. */
#include <errno.h>
#include <stdlib.h>

#include "core/heap/object.h"

bool find_global(const struct tri_heap *heap, const void *slot, uint64_t *number)
{
    for (const struct global_range *range = load_acquire(&heap->mark.globals); range;
         range = range->next) {
        size_t index = ((uintptr_t)slot - (uintptr_t)range->slots) / WORD_BYTES;
        if (index < range->count) {
            *number = range->first + index;
            return true;
        }
    }
    return false;
}

/* A slot that is neither in the heap nor a global is on a stack, and record_roots() sees to it. */
void record_store(struct tri_p *p, const void *slot, const void *value)
{
    struct tri_heap *heap = p->heap;
    if (!RECORDS(p, STORE))
        return;
    const struct span *span = span_of(heap, slot);
    uint64_t number;
    if (span) {
        size_t offset =
            (size_t)((const char *)slot - object_address(heap, span, slot_of(heap, span, slot)));
        RECORD(p, STORE, object_id(heap, slot), offset / WORD_BYTES, object_id(heap, value));
    } else if (find_global(heap, slot, &number)) {
        RECORD(p, GLOBAL, number, object_id(heap, value));
    }
}

static bool resize_recorded(struct tri_p *p, struct tri_g *g, size_t count)
{
    if (count > g->recorded_capacity) {
        uint64_t *roots = realloc(g->recorded_roots, 2 * count * sizeof *roots);
        if (!roots) {
            tri_recorder_fail(p->heap->recording.recorder, ENOMEM);
            return false;
        }
        g->recorded_roots = roots;
        g->recorded_capacity = 2 * count;
    }
    for (size_t i = g->recorded_count; i < count; i++)
        g->recorded_roots[i] = 0;
    g->recorded_count = count;
    RECORD(p, STACK_SIZE, g->id, count);
    return true;
}

struct comparison {
    struct tri_p *p;
    struct tri_g *g;
    size_t index;
};

static void compare_root(void *context, void **slot)
{
    struct comparison *at = context;
    uint64_t id = object_id(at->p->heap, *slot), *recorded = &at->g->recorded_roots[--at->index];
    if (!id && in_heap(at->p->heap, *slot) &&
        !span_starting_at(at->p->heap, tri_object_span(*recorded)))
        return; /* it dangles into a span that is gone, and has not turned nil */
    if (*recorded != id)
        RECORD(at->p, STACK_SLOT, at->g->id, at->index, id);
    *recorded = id;
}

/* Stack writes have no hook, so the stack is compared with what was last recorded of it. */
void record_roots(struct tri_p *p, struct tri_g *g)
{
    if (!RECORDS(p, STACK_SLOT))
        return;
    size_t count = 0;
    for (const struct tri_frame *frame = g->head.frames; frame; frame = frame->caller)
        count += frame->count;
    /* Shrinking comes last, so that a result is seen to arrive before its frame is seen to go. */
    if (count > g->recorded_count && !resize_recorded(p, g, count))
        return;
    visit_frames(g, compare_root, &(struct comparison){p, g, count});
    if (count < g->recorded_count)
        resize_recorded(p, g, count);
}
