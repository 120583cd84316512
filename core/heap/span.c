/* core/heap/span.c: making pages into a span, unmaking it, and its objects' pointer masks. */
#include "core/heap/object.h"

static bool is_queued_by_span(const struct tri_heap *heap, size_t slot_size)
{
    return heap->settings.marker == TRI_GREEN_TEA && slot_size >= 16 &&
           slot_size <= TRI_MAX_HEADERLESS;
}

/* Field by field, since a reclaimer may be looking at the record of the span that lay here. */
static void span_init(struct tri_heap *heap, struct span *span, unsigned span_class, size_t pages)
{
    const struct size_class *class = &size_classes[span_class / 2];
    span->slot_size = class->bytes ? class->bytes : pages * PAGE_BYTES;
    span->reciprocal = class->reciprocal;
    span->pages = (uint32_t)pages;
    size_t fit = pages * PAGE_BYTES / span->slot_size;
    span->slots = (uint16_t)MIN(fit, (size_t)heap->settings.span_slots);
    span->allocated = 0;
    span->cursor = 0;
    bits_of(heap, span)->slots = span->slots;
    bits_of(heap, span)->reciprocal = span->reciprocal;
    span->large_type = nullptr;
    span->span_class = (uint8_t)span_class;
    store_relaxed(&span->sweepgen, heap->sweep.sweepgen);
}

/* Its alloc and mark bits are clear already: the last span here was freed for having none. */
struct span *span_new(struct tri_p *p, unsigned span_class, size_t large_pages)
{
    struct tri_heap *heap = p->heap;
    size_t pages = large_pages ? large_pages : size_classes[span_class / 2].pages;
    reclaim_pages(p, pages);
    bool zeroed;
    size_t first = pages_alloc(p, pages, &zeroed);
    if (!first)
        return nullptr;

    struct span *span = &heap->pages.spans[first];
    span_init(heap, span, span_class, pages);
    span->needs_zero = !zeroed;
    bool queued = is_queued_by_span(heap, span->slot_size);
    heap->pages.queued_class[first] = queued ? (uint8_t)span_class : 0;
    for (size_t i = 0; i < pages; i++)
        store_release(&heap->pages.first_page[first + i], (uint32_t)first);
    RECORD_NOW(p, SPAN_NEW, first, pages, span->slot_size, span->slots, is_noscan(span_class),
               queued);
    return span;
}

void spans_free(struct tri_p *p, struct span **spans, size_t count)
{
    struct pages *pages = &p->heap->pages;
    for (size_t i = 0; i < count; i++) {
        size_t first = page_of_span(p->heap, spans[i]);
        store_release(&spans[i]->sweepgen, 0);
        pages->queued_class[first] = 0;
        for (size_t page = first; page < first + spans[i]->pages; page++)
            store_release(&pages->first_page[page], 0);
        RECORD(p, SPAN_FREE, first);
    }
    record_commit_batch(p);
    lock(&pages->lock);
    for (size_t i = 0; i < count; i++)
        pages_free(pages, page_of_span(p->heap, spans[i]), spans[i]->pages);
    unlock(&pages->lock);
}

/* Only the P that caches the span writes its bitmap, but a scanner may be reading other bits. */
static void write_bits(uint64_t *word, uint64_t range, uint64_t bits)
{
    store_relaxed(word, (load_relaxed(word) & ~range) | bits);
}

static void write_layout(uint64_t *bitmap, size_t slot, size_t words, uint64_t layout)
{
    size_t first = slot * words, shift = first % 64;
    write_bits(&bitmap[first / 64], low_bits(words) << shift, layout << shift);
    if (shift && shift + words > 64)
        write_bits(&bitmap[first / 64 + 1], low_bits(words) >> (64 - shift),
                   layout >> (64 - shift));
}

static void make_mixed(const struct span *span, struct span_bits *bits, uint64_t *bitmap)
{
    for (size_t slot = 0; slot < span->slots; slot++)
        write_layout(bitmap, slot, span->slot_size / WORD_BYTES, bits->layout);
    /* Release, paired with layout_of(). A scanner that still sees the span as uniform is right
     * about every object it will scan: one of the new kind is black, or turns gray later. */
    store_release(&bits->mixed, true);
}

/* Gives some free slots under the span's cursor their pointer mask. */
void span_set_layout(struct tri_heap *heap, struct span *span, uint64_t slots, uint64_t layout)
{
    uint64_t *bitmap = heap->pages.pointer_bits[page_of_span(heap, span)];
    struct span_bits *bits = bits_of(heap, span);
    if (!bits->mixed) {
        if (span->allocated == 0)
            bits->layout = layout;
        if (bits->layout == layout)
            return;
        make_mixed(span, bits, bitmap);
    }
    FOR_EACH_BIT (slot, slots)
        write_layout(bitmap, span->cursor * UINT64_C(64) + slot, span->slot_size / WORD_BYTES,
                     layout);
}
