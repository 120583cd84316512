/* core/heap/central.c: the spans of each class that no P has cached.
 *
 * Taking a span out of an unswept set is what claims it for sweeping.
 * Go's counterpart: runtime/mcentral.go. */
#include "core/heap/object.h"

enum { REFILL_SWEEP_BUDGET = 100 }; /* spans; past that a new one is cheaper than looking on */

static struct span **set_of(struct tri_heap *heap, unsigned span_class, bool swept, bool full)
{
    return &heap->centrals[span_class].sets[(heap->sweep.sweepgen / 2 + swept) % 2][full];
}

static void link_span(struct span **set, struct span *span)
{
    span->next = *set;
    if (span->next)
        span->next->link = &span->next;
    span->link = set;
    store_relaxed(set, span);
}

static void unlink_span(struct span *span)
{
    store_relaxed(span->link, span->next);
    if (span->next)
        span->next->link = span->link;
    span->link = NULL;
}

static void claim(struct tri_heap *heap, struct span *span)
{
    unlink_span(span);
    store_relaxed(&span->sweepgen, heap->sweep.sweepgen - 1);
}

void central_put(struct tri_heap *heap, struct span **spans, size_t count)
{
    unsigned span_class = spans[0]->span_class;
    lock(&heap->centrals[span_class].lock);
    for (size_t i = 0; i < count; i++)
        link_span(set_of(heap, span_class, true, spans[i]->allocated == spans[i]->slots), spans[i]);
    unlock(&heap->centrals[span_class].lock);
}

size_t central_claim(struct tri_heap *heap, unsigned span_class, bool full, struct span **spans,
                     size_t most)
{
    struct span **set = set_of(heap, span_class, false, full);
    if (!load_relaxed(set))
        return 0; /* and nothing joins an unswept set */
    size_t count = 0;
    lock(&heap->centrals[span_class].lock);
    for (; count < most && *set; count++) {
        spans[count] = *set;
        __builtin_prefetch(bits_of(heap, *set));
        claim(heap, *set);
    }
    unlock(&heap->centrals[span_class].lock);
    return count;
}

/* The span may be swept, freed and made anew at any time until this returns true. */
bool central_claim_span(struct tri_heap *heap, struct span *span)
{
    struct central *central = &heap->centrals[load_relaxed(&span->span_class)];
    lock(&central->lock);
    bool unswept = load_relaxed(&span->sweepgen) == heap->sweep.sweepgen - 2;
    if (unswept)
        claim(heap, span);
    unlock(&central->lock);
    return unswept;
}

static struct span *take_swept(struct tri_heap *heap, unsigned span_class)
{
    struct span **set = set_of(heap, span_class, true, false);
    if (!load_relaxed(set))
        return NULL;
    lock(&heap->centrals[span_class].lock);
    struct span *span = *set;
    if (span)
        unlink_span(span);
    unlock(&heap->centrals[span_class].lock);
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
    return NULL;
}

/* A swept span with a free slot, or NULL if the heap is full. */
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
