/* core/mark/lookahead.h: fetching the memory of queued work before its turn comes.
 *
 * Nothing here changes what is marked. It is why a FIFO of spans beats a stack of objects: the
 * work to come is known, so its cache misses can overlap with the scan at hand. */
#pragma once

#include "core/mark/readspan.h"

enum { BITS_AHEAD = 6, GRAY_AHEAD = 2 };   /* places in the queue */
enum { SHORT_TRAIL = 4, LONG_TRAIL = 32 }; /* objects that the last scan followed */
enum { TRAIL_BYTES = 3072, OBJECT_BYTES = 320 };

static inline uint64_t span_queue_peek(const struct span_queue *queue, uint32_t place)
{
    return queue->ring[(queue->head + place) & queue->mask];
}

TEMPLATE void prefetch_bits(const struct tri_heap *heap, size_t page)
{
    const char *bits = (const char *)&heap->pages.bits[page];
    size_t bytes = queued_size_class(heap, page)->bytes < 48 ? sizeof(struct span_bits) : 64;
    for (size_t at = 0; at < bytes; at += 64)
        prefetch_to_write(bits + at);
}

/* An object's child was often allocated just after it, and so lies in the next slot. */
TEMPLATE void prefetch_gray(const struct tri_heap *heap, size_t page, bool with_next_slots)
{
    struct span_bits *bits = &heap->pages.bits[page];
    size_t size = queued_size_class(heap, page)->bytes;
    for (size_t word = 0; word * 64 < bits->slots; word++) {
        uint64_t gray = gray_in(bits, word);
        FOR_EACH_BIT (slot, gray | gray << with_next_slots)
            __builtin_prefetch(heap->pages.base + page * PAGE_BYTES + (word * 64 + slot) * size);
    }
}

/* The object that a workbuf will give next, unless the scan at hand pushes another. */
TEMPLATE void prefetch_next_object(const struct tri_heap *heap, const struct workbuf *buf)
{
    if (buf->count == 0)
        return;
    uint64_t id = buf->entries[buf->count - 1] & low_bits(OBLET_SHIFT);
    const struct span *span = &heap->pages.spans[tri_object_span(id)];
    for (size_t at = 0; at < MIN(span->slot_size, OBJECT_BYTES); at += 64)
        __builtin_prefetch(slot_address(heap, span, tri_object_slot(id)) + at);
}

/* Where pointers that stay within the span will probably lead. */
TEMPLATE void prefetch_trail(const struct tri_heap *heap, uint64_t id)
{
    const char *base = heap->pages.base + tri_object_span(id) * PAGE_BYTES;
    size_t offset =
        tri_object_slot(id) * (size_t)queued_size_class(heap, tri_object_span(id))->bytes;
    for (size_t below = 0; below <= MIN(offset, TRAIL_BYTES); below += 64)
        __builtin_prefetch(base + offset - below);
}

TEMPLATE void prefetch_queued(const struct tri_p *p)
{
    const struct span_queue *queue = &p->work.spans;
    uint32_t length = queue->tail - queue->head;
    if (length > BITS_AHEAD)
        prefetch_bits(p->heap, tri_object_span(span_queue_peek(queue, BITS_AHEAD)));
    if (length > GRAY_AHEAD)
        prefetch_gray(p->heap, tri_object_span(span_queue_peek(queue, GRAY_AHEAD)),
                      p->work.last_followed >= SHORT_TRAIL);
    if (length > 1 && p->work.last_followed >= LONG_TRAIL)
        prefetch_trail(p->heap, span_queue_peek(queue, 1));
}
