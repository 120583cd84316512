/* core/mark/scanspan.c: Green Tea's scan of all the gray objects of one span.
 *
 * Gray is marks minus scans. Setting an object's scan bit claims it, so two Ps that scan one span
 * at once divide its objects between them. Go's counterpart: scanSpan. */
#include "core/mark/shade.h"

enum { BIT_WORDS = SLOT_WORDS / 2, MOST_SLOTS = BIT_WORDS * 64, LOOK_AHEAD = 4 };

struct span_scan {
    size_t page;
    const struct span *span;
    union span_bits *bits;
    size_t next, count;
    uint64_t followed[BIT_WORDS]; /* white, found from within the span, and not yet marked */
    uint16_t slots[MOST_SLOTS];   /* the objects to scan; those before `next` have been read */
};

/* The spans behind this one are known, so their cache misses can overlap with its scan. */
static inline void prefetch_queued(const struct tri_p *p)
{
    const struct span_queue *queue = &p->work.spans;
    const struct pages *pages = &p->heap->pages;
    if (queue->tail - queue->head <= LOOK_AHEAD)
        return;
    uint64_t entry = queue->ring[(queue->head + LOOK_AHEAD) & queue->mask];
    size_t page = tri_object_span(entry);
    size_t offset =
        (size_t)tri_object_slot(entry) * size_classes[pages->queued_class[page] / 2].bytes;
    __builtin_prefetch(&pages->spans[page]);
    __builtin_prefetch(pages->bits[page].marks);
    __builtin_prefetch(pages->bits[page].scans, 1);
    __builtin_prefetch(pages->base + page * PAGE_BYTES + offset);
}

/* Sets scan bits, and returns those that nobody had set before. */
TEMPLATE uint64_t claim(struct tri_p *p, struct span_scan *scan, size_t word, uint64_t slots)
{
    slots &= ~fetch_or_seq_cst(&scan->bits->scans[word], slots);
    p->work.marked_objects += count_bits(slots);
    p->work.marked_bytes += (int64_t)(count_bits(slots) * scan->span->slot_size);
    return slots;
}

TEMPLATE void add_to_scan(struct span_scan *scan, size_t word, uint64_t slots)
{
    FOR_EACH_BIT (slot, slots)
        scan->slots[scan->count++] = (uint16_t)(word * 64 + slot);
}

static void note_in_hand(struct tri_p *p, const struct span_scan *scan, size_t word, uint64_t slots)
{
    if (!slots)
        return;
    p->work.hand[word] |= slots;
    remember(p, word ^ mix(0, slots));
    RECORD(p, SCAN_BITS, tri_object_id(scan->page, word * 64), slots);
}

/* If the span was owned for one object, the queue entry names it and the marks need no search. */
TEMPLATE void take_gray(struct tri_p *p, struct span_scan *scan, uint64_t entry, bool only_one,
                        bool observed)
{
    size_t first = only_one ? tri_object_slot(entry) / 64 : 0;
    size_t end = only_one ? first + 1 : bitmap_words(scan->span);
    uint64_t taken[BIT_WORDS];
    for (size_t word = first; word < end; word++) {
        /* Marks before scans, the reverse of blacken_new(). */
        uint64_t gray = only_one ? bit(entry) : load_seq_cst(&scan->bits->marks[word]);
        gray &= ~load_relaxed(&scan->bits->scans[word]);
        taken[word] = gray ? claim(p, scan, word, gray) : 0;
        add_to_scan(scan, word, taken[word]);
    }
    if (!observed)
        return;
    RECORD(p, SPAN_SCAN, scan->page, only_one ? TRI_SCAN_SINGLE : TRI_SCAN_SPARSE, scan->count);
    p->work.hand_span = scan->page;
    for (size_t word = first; word < end; word++)
        note_in_hand(p, scan, word, taken[word]);
}

TEMPLATE uint8_t release_span(struct tri_p *p, size_t page, bool observed)
{
    if (observed)
        RECORD(p, SPAN_RELEASE, page);
    return swap_seq_cst(&p->heap->mark.span_owners[page], 0);
}

/* Reads the pointers of the objects up to `end`. One that stays within the span is followed at
 * once, with no atomic operation and no trip through the queue. */
TEMPLATE void read_objects(struct tri_p *p, struct span_scan *scan, size_t end, bool mixed)
{
    const struct tri_heap *heap = p->heap;
    char *base = heap->pages.base + scan->page * PAGE_BYTES;
    const uint64_t *bitmap = heap->pages.pointer_bits[scan->page], *marks = scan->bits->marks;
    size_t size = scan->span->slot_size,
           within = heap->mark.follow_in_span ? scan->span->slots * size : 0;
    uint32_t reciprocal = scan->span->reciprocal;
    uint64_t layout = scan->span->layout, *found = p->work.found;
    size_t next = scan->next, count = scan->count, words_read = 0;

    for (; next < count && next < end; next++) {
        void **object = (void **)(base + scan->slots[next] * size);
        if (mixed)
            layout = mixed_layout(bitmap, scan->slots[next], size / WORD_BYTES);
        words_read += bit_length(layout);
        FOR_EACH_BIT (word, layout) {
            uintptr_t address = (uintptr_t)tri_load(&object[word]),
                      offset = address - (uintptr_t)base;
            if (offset >= within) {
                *found = address;
                found += address != 0;
                continue;
            }
            size_t slot = slot_at(offset, reciprocal);
            if (!((load_relaxed(&marks[slot / 64]) | scan->followed[slot / 64]) & bit(slot))) {
                scan->followed[slot / 64] |= bit(slot);
                scan->slots[count++] = (uint16_t)slot;
            }
        }
    }
    scan->next = next;
    scan->count = count;
    p->work.found_count = (size_t)(found - p->work.found);
    p->work.scan_work += (int64_t)(words_read * WORD_BYTES);
}

TEMPLATE void read_up_to(struct tri_p *p, struct span_scan *scan, size_t end)
{
    /* Acquire, paired with make_mixed(): the bitmap is filled in. */
    if (load_acquire(&scan->span->mixed))
        read_objects(p, scan, end, true);
    else
        read_objects(p, scan, end, false);
}

/* Marks one word of what was followed, and returns the part that no other P claimed meanwhile. */
TEMPLATE uint64_t mark_followed(struct tri_p *p, struct span_scan *scan, size_t word, bool observed)
{
    uint64_t slots = scan->followed[word];
    if (!slots)
        return 0;
    scan->followed[word] = 0;
    uint64_t claimed = claim(p, scan, word, slots);
    uint64_t shaded = slots & ~fetch_or_seq_cst(&scan->bits->marks[word], slots);
    if (observed && shaded)
        RECORD(p, SHADE, tri_object_id(scan->page, word * 64), shaded);
    if (observed)
        note_in_hand(p, scan, word, claimed);
    return claimed;
}

TEMPLATE void scan_all_at_once(struct tri_p *p, struct span_scan *scan, bool observed)
{
    const char *base = p->heap->pages.base + scan->page * PAGE_BYTES;
    size_t gray = scan->count;
    for (size_t i = 0; i < gray; i++)
        __builtin_prefetch(base + scan->slots[i] * scan->span->slot_size);
    read_up_to(p, scan, MOST_SLOTS);
    for (size_t word = 0; scan->count > gray && word < BIT_WORDS; word++)
        mark_followed(p, scan, word, observed);
    shade_found(p);
    for (size_t word = 0; observed && word < BIT_WORDS; word++) {
        if (p->work.hand[word])
            RECORD(p, BLACKEN, tri_object_id(scan->page, word * 64), p->work.hand[word]);
        p->work.hand[word] = 0;
    }
}

/* The same work, finishing each object before the next, so that each shade has its source. */
static void scan_one_by_one(struct tri_p *p, struct span_scan *scan)
{
    while (scan->next < scan->count) {
        size_t slot = scan->slots[scan->next], count = scan->count;
        before_reading(p, tri_object_id(scan->page, slot));
        read_up_to(p, scan, scan->next + 1);
        for (size_t i = count; i < scan->count; i++)
            remember(p, scan->slots[i]);
        before_shading(p, p->work.found_count || scan->count > count);
        scan->count = count;
        for (size_t word = 0; word < BIT_WORDS; word++)
            add_to_scan(scan, word, mark_followed(p, scan, word, true));
        shade_found(p);
        p->work.hand[slot / 64] &= ~bit(slot);
        RECORD(p, BLACKEN, tri_object_id(scan->page, slot), 1);
    }
}

static void count_span_scan(struct tri_heap *heap, const struct span_scan *scan)
{
    struct scan_counts *counts = &heap->mark.scan_counts[scan->span->span_class / 2];
    add_relaxed(scan->count == 1 ? &counts->single_objects : &counts->sparse_objects, scan->count);
    add_relaxed(&counts->sparse_spans, scan->count > 1);
}

TEMPLATE void scan_span(struct tri_p *p, bool observed)
{
    struct tri_heap *heap = p->heap;
    struct span_queue *queue = &p->work.spans;
    prefetch_queued(p);
    uint64_t entry = queue->ring[queue->head++ & queue->mask];
    struct span_scan scan; /* not cleared as a whole: `slots` is large */
    scan.page = tri_object_span(entry);
    scan.span = &heap->pages.spans[scan.page];
    scan.bits = &heap->pages.bits[scan.page];
    scan.next = scan.count = 0;
    __builtin_memset(scan.followed, 0, sizeof scan.followed);
    if (observed)
        RECORD(p, SPAN_POP, scan.page);

    /* Release first. An object marked after that queues the span again; one marked between a
     * reading of the marks and a later release would be in no queue at all. */
    bool reversed = observed && !has_safeguard(heap, TRI_SPAN_RELEASE_ORDER);
    uint8_t owner = reversed ? OWNED_FOR_MANY : release_span(p, scan.page, observed);
    if (reversed)
        take_gray(p, &scan, entry, false, true);
    if (observed) {
        remember(p, entry << 2 | owner);
        step(p, TRI_AT_SPAN_IN_HAND);
    }
    if (reversed)
        release_span(p, scan.page, true);
    else
        take_gray(p, &scan, entry, owner == OWNED_FOR_ONE, observed);

    if (observed && (heap->driver.stepped || RECORDS(p, SCAN_OBJECT)))
        scan_one_by_one(p, &scan);
    else
        scan_all_at_once(p, &scan, observed);
    if (observed && heap->settings.gctrace > 1)
        count_span_scan(heap, &scan);
}

HOT void scan_next_span(struct tri_p *p)
{
    if (p->observed)
        scan_span(p, true);
    else
        scan_span(p, false);
}
