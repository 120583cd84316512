/* core/heap/mcache.c: a P's own span of each class, and the window that it allocates through.
 *
 * A window is the free slots under one word of a span's alloc bits. Opening it does for all of
 * them at once what Go does for each object: zeroing, pointer bits and, during marking, the mark.
 * That leaves tri_new() a count of trailing zeros. Both pauses close every window, so a window is
 * white or black throughout. Go's counterpart: runtime/mcache.go. */
#include <string.h>

#include "core/heap/object.h"

static void report_window(struct tri_p *p, unsigned span_class)
{
    struct cached_span *cached = &p->cache.classes[span_class];
    uint64_t taken = cached->unreported & ~p->head.windows[span_class].free;
    cached->unreported &= ~taken;
    if (taken)
        RECORD(
            p, ALLOC,
            tri_object_id(page_of_span(p->heap, cached->span), cached->span->cursor * UINT64_C(64)),
            taken, cached->black);
}

static void for_each_cached(struct tri_p *p, void (*visit)(struct tri_p *p, unsigned span_class))
{
    for (unsigned i = 0; i < COUNT_OF(p->cache.cached); i++)
        FOR_EACH_BIT (span_class, p->cache.cached[i])
            visit(p, i * 64 + (unsigned)span_class);
}

void windows_report(struct tri_p *p)
{
    if (RECORDS(p, ALLOC)) {
        for_each_cached(p, report_window);
        record_commit_batch(p);
    }
}

static void count_marked(struct tri_p *p, const struct span *span, int64_t objects)
{
    p->work.marked_objects += objects;
    p->work.marked_bytes += objects * (int64_t)span->slot_size;
}

/* Makes slots under the span's cursor black. */
void blacken_new(struct tri_p *p, struct span *span, uint64_t slots)
{
    size_t page = page_of_span(p->heap, span);
    struct span_bits *bits = &p->heap->pages.bits[page];
    /* Scan bits first, or a P that is scanning this span would take the new objects for gray. */
    if (p->heap->pages.queued_class[page] && !is_noscan(span->span_class))
        fetch_or_seq_cst(scan_word(bits, span->cursor), slots);
    fetch_or_seq_cst(mark_word(bits, span->cursor), slots);
    count_marked(p, span, count_bits(slots));
}

static void window_close(struct tri_p *p, unsigned span_class)
{
    struct cached_span *cached = &p->cache.classes[span_class];
    struct span *span = cached->span;
    report_window(p, span_class);
    uint64_t unused = p->head.windows[span_class].free;
    p->head.windows[span_class].free = cached->unreported = 0;
    if (!unused)
        return;
    store_relaxed(&span->alloc_bits[span->cursor], span->alloc_bits[span->cursor] & ~unused);
    span->allocated = (uint16_t)(span->allocated - count_bits(unused));
    if (cached->until_sample)
        cached->until_sample += (int64_t)(count_bits(unused) * span->slot_size);
    if (cached->black) { /* the scan bits can wait for the sweep */
        fetch_and_seq_cst(mark_word(bits_of(p->heap, span), span->cursor), ~unused);
        count_marked(p, span, -(int64_t)count_bits(unused));
    }
}

void windows_close(struct tri_p *p)
{
    for_each_cached(p, window_close);
    record_commit_batch(p);
}

static void prefetch_run(char *start, size_t bytes)
{
    for (char *line = start - (uintptr_t)start % 64; line < start + bytes; line += 64)
        prefetch_to_write(line);
}

static void zero_run(char *start, size_t bytes)
{
    memset(start, 0, bytes);
}

TEMPLATE void for_each_run(char *base, uint64_t slots, size_t slot_size,
                           void (*visit)(char *start, size_t bytes))
{
    while (slots) {
        unsigned start = lowest_bit(slots), length = run_length(slots, start);
        visit(base + start * slot_size, length * slot_size);
        slots &= ~low_bits(start + length);
    }
}

/* Stores miss the cache one after another, while prefetches miss together. One long run needs
 * none, since the processor sees it coming. */
static void zero_slots(char *base, uint64_t slots, size_t slot_size)
{
    if (run_length(slots, lowest_bit(slots)) < (unsigned)count_bits(slots))
        for_each_run(base, slots, slot_size, prefetch_run);
    for_each_run(base, slots, slot_size, zero_run);
}

static uint64_t next_free_slots(struct span *span, size_t most)
{
    while (span->alloc_bits[span->cursor] == UINT64_MAX)
        span->cursor++;
    uint64_t free = ~span->alloc_bits[span->cursor] & low_bits(span->slots - span->cursor * 64U);
    if (most >= 64)
        return free;
    uint64_t surplus = free;
    while (surplus && most-- > 0)
        surplus &= surplus - 1;
    return free & ~surplus;
}

/* Replaces the exhausted window of a class. False if the P has no span with a free slot. */
HOT bool window_open(struct tri_p *p, unsigned span_class, uint64_t layout, size_t most_slots)
{
    struct cached_span *cached = &p->cache.classes[span_class];
    struct span *span = cached->span;
    if (!span || span->allocated == span->slots)
        return false;
    if (RECORDS(p, ALLOC))
        report_window(p, span_class);

    uint64_t free = next_free_slots(span, most_slots);
    char *base = slot_address(p->heap, span, (size_t)span->cursor * 64);
    if (span->needs_zero)
        zero_slots(base, free, span->slot_size);
    if (layout)
        span_set_layout(p->heap, span, free, layout);
    store_relaxed(&span->alloc_bits[span->cursor], span->alloc_bits[span->cursor] | free);
    span->allocated = (uint16_t)(span->allocated + count_bits(free));
    cached->unreported = free;
    cached->black = load_relaxed(&p->heap->mark.allocate_black);
    if (cached->black)
        blacken_new(p, span, free);
    p->head.windows[span_class] = (struct tri_window){free, layout, base, span->slot_size};
    return true;
}

void count_allocated(struct tri_p *p, unsigned span_class, int64_t bytes)
{
    struct heap_counts *counts = &p->heap->counts;
    uint64_t live = add_relaxed(&counts->live, (uint64_t)bytes);
    add_relaxed(&counts->allocated, (uint64_t)bytes);
    /* What is allocated during marking is not scanned in that cycle. */
    if (!is_noscan(span_class) && p->heap->mark.phase == TRI_PHASE_OFF)
        add_relaxed(&counts->scannable, (uint64_t)bytes);
    if (RECORDS(p, HEAP_LIVE)) {
        uint64_t last = load_relaxed(&counts->last_recorded);
        if (live > last + last / 32)
            record_heap_live(p);
    }
}

static int64_t free_bytes(const struct span *span)
{
    return (int64_t)((size_t)(span->slots - span->allocated) * span->slot_size);
}

static void uncache(struct tri_p *p, unsigned span_class)
{
    struct cached_span *cached = &p->cache.classes[span_class];
    window_close(p, span_class);
    if (free_bytes(cached->span))
        count_allocated(p, span_class, -free_bytes(cached->span));
    RECORD_NOW(p, SPAN_CACHE, page_of_span(p->heap, cached->span), p->id, false);
    central_put(p->heap, &cached->span, 1);
    cached->span = nullptr;
    p->cache.cached[span_class / 64] &= ~bit(span_class);
}

bool mcache_refill(struct tri_p *p, unsigned span_class)
{
    if (p->cache.classes[span_class].span)
        uncache(p, span_class);
    struct span *span = central_find_span(p, span_class);
    if (!span)
        return false;
    p->cache.classes[span_class].span = span;
    p->cache.cached[span_class / 64] |= bit(span_class);
    RECORD_NOW(p, SPAN_CACHE, page_of_span(p->heap, span), p->id, true);
    count_allocated(p, span_class, free_bytes(span));
    return true;
}

void mcache_flush(struct tri_p *p)
{
    for_each_cached(p, uncache);
    p->cache.tiny = nullptr;
    page_cache_flush(p);
}

/* Hiding a span's free slots files it as full, until a sweep counts them again. */
static void close_span(struct tri_p *p, unsigned span_class)
{
    struct span *span = p->cache.classes[span_class].span;
    window_close(p, span_class);
    count_allocated(p, span_class, -free_bytes(span));
    span->allocated = span->slots;
    uncache(p, span_class);
}

void tri_close_spans(struct tri_g *g)
{
    for_each_cached(p_of(g), close_span);
}
