/* core/sweep/sweep.c: turn the unmarked slots of a span back into free slots.
 *
 * Invariant [swept-before-use]: once marking ends, nothing is allocated from a span until that
 * span is swept. An object placed there sooner would carry no mark, and be freed while in use.
 *
 * Dead objects are not touched: the marks simply become the alloc bits.
 * Go's counterpart: runtime/mgcsweep.go. */
#include <string.h>

#include "core/heap/object.h"

enum { POISON = 0xdb };

bool sweep_is_done(const struct tri_heap *heap)
{
    return load_seq_cst(&heap->sweep.active) == SWEEP_DRAINED;
}

bool sweeper_register(struct tri_heap *heap)
{
    uint32_t active = load_relaxed(&heap->sweep.active);
    while (!(active & SWEEP_DRAINED))
        if (cas_seq_cst(&heap->sweep.active, &active, active + 1))
            return true;
    return false;
}

static void finish_sweep(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    RECORD(p, SWEEP_DONE, heap->mark.cycle);
    if (heap->settings.gcpacertrace)
        print_sweep_done(heap);
    profile_publish(heap);
    workbufs_release(heap);
    scavenger_wake(p);
    lock(&heap->sched.lock);
    heap->sweep.finished_cycle = heap->mark.cycle;
    ready_all_locked(&heap->sweep.waiters, p);
    unlock(&heap->sched.lock);
}

void sweeper_deregister(struct tri_p *p)
{
    if (sub_seq_cst(&p->heap->sweep.active, 1) == SWEEP_DRAINED)
        finish_sweep(p);
}

/* Until this returns true the span may be swept, freed and made anew at any time. */
bool claim_for_sweep(struct tri_heap *heap, struct span *span)
{
    uint32_t unswept = heap->sweep.sweepgen - 2;
    return cas_seq_cst(&span->sweepgen, &unswept, unswept + 1);
}

static void poison(const struct tri_heap *heap, const struct span *span, size_t word,
                   uint64_t slots)
{
    FOR_EACH_BIT (slot, slots)
        memset(slot_address(heap, span, word * 64 + slot), POISON, span->slot_size);
}

/* Returns how many objects under one word of bits have died. */
static inline size_t sweep_word(struct tri_p *p, struct span *span, uint64_t marks, size_t word)
{
    struct tri_heap *heap = p->heap;
    uint64_t allocated = span->alloc_bits[word], dead = allocated & ~marks;
    FOR_EACH_BIT (slot, marks & ~allocated)
        report_fault(heap, slot_address(heap, span, word * 64 + slot), nullptr,
                     "marking found a pointer to a free slot");
    store_relaxed(&span->alloc_bits[word], allocated & ~dead);
    if (dead) {
        RECORD(p, FREE, tri_object_id(page_of_span(heap, span), word * 64), dead);
        if (UNLIKELY(heap->settings.stress))
            poison(heap, span, word, dead);
    }
    span->allocated = (uint16_t)(span->allocated + count_bits(allocated & ~dead));
    return count_bits(dead);
}

/* Only the words that a pointer into this span can have set, to leave other cache lines alone. */
static inline void clear_bits(const struct span *span, struct span_bits *bits)
{
    size_t last_word = slot_at((size_t)span->pages * PAGE_BYTES - 1, span->reciprocal) / 64;
    for (size_t word = 0; word <= MIN(last_word, SLOT_WORDS / 2 - 1); word++)
        *mark_word(bits, word) = *scan_word(bits, word) = 0;
}

/* The caller has claimed the span, and files or caches it afterwards. */
HOT void sweep_span(struct tri_p *p, struct span *span, enum tri_sweep_path path)
{
    struct tri_heap *heap = p->heap;
    size_t page = page_of_span(heap, span), freed = 0;
    struct span_bits *bits = bits_of(heap, span);
    RECORD(p, SWEEP_SPAN, page, path);
    if (load_relaxed(&heap->sweep.has_specials[page / 64]) & bit(page))
        sweep_specials(p, span);
    span->allocated = 0;
    for (size_t word = 0; word < bitmap_words(span); word++)
        freed += sweep_word(p, span, *mark_word(bits, word), word);
    clear_bits(span, bits);
    span->cursor = 0;
    span->needs_zero |= freed > 0;
    if (span->allocated == 0)
        bits->mixed = false;
    if (freed)
        add_relaxed(&heap->counts.freed, freed * span->slot_size);
    RECORD_NOW(p, SWEPT, page, span->allocated);
    /* Release, paired with ensure_swept(): the specials are dealt with, the weak handles cleared.
     */
    store_release(&span->sweepgen, heap->sweep.sweepgen);
}

/* For spans of one class. Returns how many pages came free. */
size_t sweep_and_file(struct tri_p *p, struct span **spans, size_t count, enum tri_sweep_path path)
{
    size_t kept = 0, pages = 0, freed_pages = 0;
    for (size_t i = 0; i < count; i++) {
        struct span *span = spans[i];
        sweep_span(p, span, path);
        pages += span->pages;
        if (span->allocated) { /* survivors to the front */
            spans[i] = spans[kept];
            spans[kept++] = span;
        } else {
            freed_pages += span->pages;
        }
    }
    add_relaxed(&p->heap->sweep.pages_swept, pages);
    if (kept)
        central_put(p->heap, spans, kept);
    if (kept < count)
        spans_free(p, spans + kept, count - kept);
    return freed_pages;
}

/* Specials and weak handles mean nothing until their span has been swept. */
void ensure_swept(struct tri_p *p, struct span *span)
{
    struct tri_heap *heap = p->heap;
    uint32_t swept = heap->sweep.sweepgen;
    if (load_acquire(&span->sweepgen) == swept - 2 && sweeper_register(heap)) {
        if (claim_for_sweep(heap, span))
            sweep_and_file(p, &(struct span *){span}, 1, TRI_SWEEP_ON_DEMAND);
        sweeper_deregister(p);
    }
    for (uint32_t state;
         (state = load_acquire(&span->sweepgen)) == swept - 1 || state == swept - 2;)
        spin_while(&heap->driver, &span->sweepgen, state);
}
