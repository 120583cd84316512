/* core/heap/central.c: the spans of each class that no P has cached.
 *
 * A span that was swept by another path stays in its unswept set, and is skipped when it comes up.
 * Go's counterpart: runtime/mcentral.go. */
#include "core/heap/object.h"

enum { REFILL_SWEEP_BUDGET = 100 }; /* spans; past that a new one is cheaper than looking on */

static struct set_block **set_of(struct tri_heap *heap, unsigned span_class, bool swept, bool full)
{
    return &heap->centrals[span_class].sets[(heap->sweep.sweepgen / 2 + swept) % 2][full];
}

static void push(struct tri_heap *heap, struct central *central, struct set_block **set,
                 const struct span *span)
{
    if (!*set || (*set)->count == SET_BLOCK_SPANS) {
        struct set_block *block = central->spare;
        if (block)
            central->spare = block->below;
        else
            block = &heap->set_blocks[add_relaxed(&heap->set_blocks_made, 1) - 1];
        block->below = *set;
        store_relaxed(set, block);
    }
    (*set)->pages[(*set)->count++] = (uint32_t)page_of_span(heap, span);
}

static void prefetch_records(const struct tri_heap *heap, size_t page)
{
    prefetch_to_write(&heap->pages.spans[page]);
    prefetch_to_write(&heap->pages.spans[page].alloc_bits[2]);
    prefetch_to_write(&heap->pages.bits[page]);
}

/* Takes up to `most` spans, and sends for the records of these and of the next. */
static size_t pop(struct tri_heap *heap, struct central *central, struct set_block **set,
                  struct span **spans, size_t most)
{
    if (!load_relaxed(set))
        return 0;
    size_t count = 0;
    lock(&central->lock);
    for (struct set_block *block; count < most && (block = *set); count++) {
        spans[count] = &heap->pages.spans[block->pages[--block->count]];
        if (block->count == 0) {
            store_relaxed(set, block->below);
            block->below = central->spare;
            central->spare = block;
        }
    }
    if (*set && most == 1)
        prefetch_records(heap, (*set)->pages[(*set)->count - 1]);
    unlock(&central->lock);
    for (size_t i = 0; i < count; i++)
        prefetch_records(heap, page_of_span(heap, spans[i]));
    return count;
}

void central_put(struct tri_heap *heap, struct span **spans, size_t count)
{
    unsigned span_class = spans[0]->span_class;
    struct central *central = &heap->centrals[span_class];
    lock(&central->lock);
    for (size_t i = 0; i < count; i++) {
        bool full = spans[i]->allocated == spans[i]->slots;
        push(heap, central, set_of(heap, span_class, true, full), spans[i]);
    }
    unlock(&central->lock);
}

/* 0 means that the set is empty, and nothing joins an unswept set. */
size_t central_claim(struct tri_heap *heap, unsigned span_class, bool full, struct span **spans,
                     size_t most)
{
    struct set_block **set = set_of(heap, span_class, false, full);
    size_t claimed = 0, count;
    while (!claimed && (count = pop(heap, &heap->centrals[span_class], set, spans, most)))
        for (size_t i = 0; i < count; i++)
            if (claim_for_sweep(heap, spans[i]))
                spans[claimed++] = spans[i];
    return claimed;
}

static struct span *take_swept(struct tri_heap *heap, unsigned span_class)
{
    struct span *span = nullptr;
    pop(heap, &heap->centrals[span_class], set_of(heap, span_class, true, false), &span, 1);
    return span;
}

static struct span *sweep_for_room(struct tri_p *p, unsigned span_class)
{
    struct span *span;
    for (int budget = REFILL_SWEEP_BUDGET; budget > 0; budget--) {
        if (!central_claim(p->heap, span_class, false, &span, 1) &&
            !central_claim(p->heap, span_class, true, &span, 1))
            break;
        sweep_span(p, span, TRI_SWEEP_ON_DEMAND);
        add_relaxed(&p->heap->sweep.pages_swept, span->pages);
        if (span->allocated < span->slots)
            return span;
        central_put(p->heap, &span, 1);
    }
    return nullptr;
}

/* A swept span with a free slot, or nullptr if the heap is full. */
struct span *central_find_span(struct tri_p *p, unsigned span_class)
{
    pay_sweep_debt(p, (size_t)size_classes[span_class / 2].pages * PAGE_BYTES, 0);
    struct span *span = take_swept(p->heap, span_class);
    if (!span && sweeper_register(p->heap)) {
        span = sweep_for_room(p, span_class);
        sweeper_deregister(p);
    }
    return span ? span : span_new(p, span_class, 0);
}
