/* core/mark/shade.c: turning white objects gray.
 *
 * Green Tea: for an object of 16 to 512 bytes it is the span that is queued, and only once, so
 * that gray objects gather in it while it waits and are then scanned in one sweep of one page.
 * Any other object is queued by itself, in a workbuf.
 * Go's counterparts: greyobject, and tryDeferToSpanScan in runtime/mgcmark_greenteagc.go. */
#include "core/mark/shade.h"

/* With an offset into the heap, in place of an id. */
constexpr uint64_t BY_ITSELF = UINT64_C(1) << 63;

static void shade_by_itself(struct tri_p *p, size_t offset, bool in_batch)
{
    struct tri_heap *heap = p->heap;
    /* Acquire, paired with span_new(): the span's records are filled in. */
    size_t page = load_acquire(&heap->pages.first_page[offset / PAGE_BYTES]);
    const struct span *span = &heap->pages.spans[page];
    struct span_bits *bits = &heap->pages.bits[page];
    size_t slot = slot_at(offset - page * PAGE_BYTES, bits->reciprocal);
    /* Free pages lead to page 0, which has no slots. */
    if (UNLIKELY(slot >= bits->slots ||
                 (heap->settings.checkmark && !slot_is_allocated(span, slot)))) {
        report_fault(heap, heap->pages.base + offset, nullptr,
                     "marking found a pointer to memory that is not allocated");
        return;
    }
    uint64_t *marks = mark_word(bits, slot / 64);
    if (load_relaxed(marks) & bit(slot) || fetch_or_seq_cst(marks, bit(slot)) & bit(slot))
        return;
    uint64_t id = tri_object_id(page, slot);
    RECORD(p, SHADE, id, 1);
    if (is_noscan(span->span_class)) {
        count_black(p, 1, span->slot_size);
    } else {
        __builtin_prefetch(slot_address(heap, span, slot));
        workbuf_push(p, id, in_batch);
    }
}

/* Whoever raises the byte from zero must queue the span. Sequentially consistent, as are the
 * marks before it and the scanner's release: if we find the span owned, its scanner has not yet
 * released it, and so will see our marks. */
TEMPLATE bool acquire_span(struct tri_p *p, uint8_t *owner, bool many, bool observed)
{
    uint8_t seen = load_seq_cst(owner);
    if (seen & OWNED_FOR_MANY)
        return false;
    if (observed && seen) { /* the scanner may release it now */
        remember(p, seen);
        step(p, TRI_AT_QUEUE_SPAN);
    }
    if (!seen && !many && fetch_or_seq_cst(owner, OWNED_FOR_ONE) == 0)
        return true;
    return fetch_or_seq_cst(owner, OWNED_FOR_MANY) == 0;
}

/* Shades `slots`, which lie under one word of marks; `first` is the id of bit 0. */
TEMPLATE void shade_in_span(struct tri_p *p, uint64_t first, uint64_t slots, bool observed)
{
    struct tri_heap *heap = p->heap;
    size_t page = tri_object_span(first);
    struct span_bits *bits = &heap->pages.bits[page];
    slots &= ~fetch_or_seq_cst(mark_word(bits, tri_object_slot(first) / 64), slots);
    if (!slots)
        return;
    uint64_t id = first + lowest_bit(slots);
    if (observed)
        RECORD(p, SHADE, id, slots >> id % 64);
    unsigned span_class = heap->pages.queued_class[page];
    if (is_noscan(span_class)) {
        count_black(p, count_bits(slots), size_classes[span_class / 2].bytes);
        return;
    }
    if (observed) {
        remember(p, first ^ mix(0, slots));
        step(p, TRI_AT_QUEUE_SPAN);
    }
    if (acquire_span(p, &bits->owner, slots & (slots - 1), observed))
        span_queue_push(p, id);
}

static inline uint64_t *mark_word_of(struct span_bits *bits, uint64_t id)
{
    return mark_word(&bits[tri_object_span(id)], id / 64 % (SLOT_WORDS / 2));
}

/* Replaces addresses by ids, dropping those outside the heap. */
TEMPLATE size_t find_ids(const struct pages *pages, uint64_t *addresses, size_t count)
{
    const uint8_t *queued_class = pages->queued_class;
    struct span_bits *bits = pages->bits;
    size_t base = (uintptr_t)pages->base, limit = pages->limit, ids = 0;
    for (size_t i = 0; i < count; i++) {
        size_t offset = addresses[i] - base, page = offset / PAGE_BYTES;
        if (page >= limit)
            continue;
        if (queued_class[page]) {
            uint32_t reciprocal = size_classes[queued_class[page] / 2].reciprocal;
            addresses[ids] = tri_object_id(page, slot_at(offset % PAGE_BYTES, reciprocal));
            __builtin_prefetch(mark_word_of(bits, addresses[ids++]));
        } else {
            addresses[ids++] = BY_ITSELF | offset;
            __builtin_prefetch(&bits[load_relaxed(&pages->first_page[page])]);
        }
    }
    return ids;
}

/* Keeps the white objects that are queued by span, and shades those that are not. For the first
 * kind no branch depends on the mark, since it would be wrong half the time. */
TEMPLATE size_t keep_white(struct tri_p *p, uint64_t *ids, size_t count, bool in_batch)
{
    struct span_bits *bits = p->heap->pages.bits;
    size_t white = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t id = ids[white] = ids[i];
        if (id & BY_ITSELF)
            shade_by_itself(p, id & ~BY_ITSELF, in_batch);
        else
            white += ~load_relaxed(mark_word_of(bits, id)) >> id % 64 & 1;
    }
    return white;
}

/* In passes, each of which sends for the cache lines of the next, so that misses overlap. */
TEMPLATE void shade_all_as(struct tri_p *p, uint64_t *ids, size_t count, bool in_batch,
                           bool observed)
{
    struct span_bits *bits = p->heap->pages.bits;
    count = keep_white(p, ids, find_ids(&p->heap->pages, ids, count), in_batch);
    for (size_t i = 0; i < count; i++)
        prefetch_to_write(mark_word_of(bits, ids[i]));
    for (size_t i = 0; i < count;) {
        /* Neighbours are often found together, and then share one atomic operation. */
        uint64_t word = ids[i] / 64, slots = 0;
        for (; i < count && ids[i] / 64 == word; i++)
            slots |= bit(ids[i]);
        shade_in_span(p, word * 64, slots, observed);
    }
}

HOT void shade_all(struct tri_p *p, uint64_t *addresses, size_t count, bool in_batch)
{
    if (p->observed)
        shade_all_as(p, addresses, count, in_batch, true);
    else
        shade_all_as(p, addresses, count, in_batch, false);
}

void shade_directly(struct tri_p *p, const void *pointer, enum tri_direct_shade cause)
{
    uint64_t address = (uintptr_t)pointer;
    RECORD(p, SHADE_DIRECT, cause);
    remember(p, address);
    shade_all(p, &address, 1, false);
    if (load_relaxed(&p->heap->mark.in_mark_2))
        gc_work_dispose(p);
    record_commit_batch(p);
}
