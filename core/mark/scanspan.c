/* core/mark/scanspan.c: Green Tea's scan of all the gray objects of one span.
 *
 * Gray is marks minus scans. Setting an object's scan bit claims it, so two Ps that scan one span
 * at once divide its objects between them. Go's counterpart: scanSpan. */
#include "core/mark/lookahead.h"
#include "core/mark/shade.h"

struct span_scan {
    struct span_bits *bits;
    size_t words;
    size_t objects; /* claimed */
    struct span_hand hand;
};

/* Sets scan bits, and returns those that nobody had set before. */
TEMPLATE uint64_t claim(struct span_scan *scan, size_t word, uint64_t slots)
{
    slots &= ~fetch_or_seq_cst(scan_word(scan->bits, word), slots);
    scan->objects += count_bits(slots);
    return slots;
}

static void note_in_hand(struct tri_p *p, const struct span_scan *scan, size_t word, uint64_t slots)
{
    if (!slots)
        return;
    p->work.hand[word] |= slots;
    remember(p, word ^ mix(0, slots));
    RECORD(p, SCAN_BITS, tri_object_id(scan->hand.page, word * 64), slots);
}

/* If the span was owned for one object, the queue entry names it and the marks need no search. */
TEMPLATE void take_gray(struct tri_p *p, struct span_scan *scan, uint64_t entry, bool only_one,
                        bool observed)
{
    size_t first = only_one ? tri_object_slot(entry) / 64 : 0;
    size_t end = only_one ? first + 1 : scan->words;
    for (size_t word = first; word < end; word++) {
        uint64_t gray = gray_in(scan->bits, word) & (only_one ? bit(entry) : UINT64_MAX);
        if (!gray)
            continue;
        scan->hand.reached[word] = scan->hand.taken[word] = claim(scan, word, gray);
        scan->hand.unread_words |= 1U << word;
    }
    if (!observed)
        return;
    RECORD(p, SPAN_SCAN, scan->hand.page, only_one ? TRI_SCAN_SINGLE : TRI_SCAN_SPARSE,
           scan->objects);
    p->work.hand_span = scan->hand.page;
    for (size_t word = first; word < end; word++)
        note_in_hand(p, scan, word, scan->hand.taken[word]);
}

TEMPLATE uint8_t release_span(struct tri_p *p, const struct span_scan *scan, bool observed)
{
    if (observed)
        RECORD(p, SPAN_RELEASE, scan->hand.page);
    return swap_seq_cst(&scan->bits->owner, 0);
}

static inline uint64_t followed_in(const struct span_scan *scan, size_t word)
{
    return scan->hand.reached[word] & ~scan->hand.taken[word];
}

/* Marks one word of what was followed, and returns the part that no other P claimed meanwhile. */
TEMPLATE uint64_t mark_followed(struct tri_p *p, struct span_scan *scan, size_t word, bool observed)
{
    uint64_t slots = followed_in(scan, word);
    if (!slots)
        return 0;
    scan->hand.taken[word] |= slots;
    uint64_t claimed = claim(scan, word, slots);
    uint64_t shaded = slots & ~fetch_or_seq_cst(mark_word(scan->bits, word), slots);
    if (observed && shaded)
        RECORD(p, SHADE, tri_object_id(scan->hand.page, word * 64), shaded);
    if (observed)
        note_in_hand(p, scan, word, claimed);
    return claimed;
}

TEMPLATE void scan_all_at_once(struct tri_p *p, struct span_scan *scan, bool observed)
{
    size_t gray = scan->objects;
    read_all_reached(p, &scan->hand);
    for (size_t word = 0; word < scan->words; word++)
        mark_followed(p, scan, word, observed);
    p->work.last_followed = scan->objects - gray;
    shade_found(p);
    for (size_t word = 0; observed && word < scan->words; word++) {
        if (p->work.hand[word])
            RECORD(p, BLACKEN, tri_object_id(scan->hand.page, word * 64), p->work.hand[word]);
        p->work.hand[word] = 0;
    }
}

static size_t list_slots(uint16_t *list, size_t count, size_t word, uint64_t slots)
{
    FOR_EACH_BIT (slot, slots)
        list[count++] = (uint16_t)(word * 64 + slot);
    return count;
}

/* The same work, finishing each object before the next, so that each shade has its source. */
static void scan_one_by_one(struct tri_p *p, struct span_scan *scan)
{
    uint16_t list[BIT_WORDS * 64];
    size_t count = 0;
    for (size_t word = 0; word < scan->words; word++)
        count = list_slots(list, count, word, scan->hand.taken[word]);
    for (size_t next = 0; next < count; next++) {
        size_t slot = list[next];
        if (!p->heap->mark.follow_in_span)
            p->trail = 0; /* all that is left to do is what is in hand, in order */
        before_reading(p, tri_object_id(scan->hand.page, slot));
        read_one(p, &scan->hand, slot);
        bool followed_any = false;
        for (size_t word = 0; word < scan->words; word++) {
            remember(p, followed_in(scan, word));
            followed_any |= followed_in(scan, word) != 0;
        }
        before_shading(p, followed_any || found_white(p));
        for (size_t word = 0; word < scan->words; word++)
            count = list_slots(list, count, word, mark_followed(p, scan, word, true));
        shade_found(p);
        p->work.hand[slot / 64] &= ~bit(slot);
        RECORD(p, BLACKEN, tri_object_id(scan->hand.page, slot), 1);
    }
}

TEMPLATE void count_scan(struct tri_p *p, const struct span_scan *scan, bool observed)
{
    struct tri_heap *heap = p->heap;
    count_black(p, scan->objects, queued_size_class(heap, scan->hand.page)->bytes);
    if (!observed || heap->settings.gctrace < 2)
        return;
    struct scan_counts *counts =
        &heap->mark.scan_counts[heap->pages.queued_class[scan->hand.page] / 2];
    bool single = scan->objects == 1;
    add_relaxed(single ? &counts->single_objects : &counts->sparse_objects, scan->objects);
    add_relaxed(&counts->sparse_spans, scan->objects > 1);
}

/* Field by field, since one initialiser would compile to a slow string instruction. */
TEMPLATE void begin_scan(struct span_scan *scan, const struct pages *pages, size_t page)
{
    scan->bits = &pages->bits[page];
    scan->words = divide_up(scan->bits->slots, 64);
    scan->objects = scan->hand.unread_words = 0;
    scan->hand.page = page;
    __builtin_memset(scan->hand.taken, 0, sizeof scan->hand.taken);
    __builtin_memset(scan->hand.reached, 0, sizeof scan->hand.reached);
    __builtin_memset(scan->hand.read, 0, sizeof scan->hand.read);
}

TEMPLATE void scan_span(struct tri_p *p, bool observed)
{
    struct span_queue *queue = &p->work.spans;
    prefetch_queued(p);
    uint64_t entry = queue->ring[queue->head++ & queue->mask];
    struct span_scan scan;
    begin_scan(&scan, &p->heap->pages, tri_object_span(entry));
    if (observed)
        RECORD(p, SPAN_POP, scan.hand.page);

    /* Release first. An object marked after that queues the span again; one marked between a
     * reading of the marks and a later release would be in no queue at all. */
    bool reversed = observed && !has_safeguard(p->heap, TRI_SPAN_RELEASE_ORDER);
    uint8_t owner = reversed ? OWNED_FOR_MANY : release_span(p, &scan, observed);
    if (reversed)
        take_gray(p, &scan, entry, false, true);
    if (observed) {
        remember(p, entry << 2 | owner);
        step(p, TRI_AT_SPAN_IN_HAND);
    }
    if (reversed)
        release_span(p, &scan, true);
    else
        take_gray(p, &scan, entry, owner == OWNED_FOR_ONE, observed);

    if (observed && (p->heap->driver.stepped || RECORDS(p, SCAN_OBJECT)))
        scan_one_by_one(p, &scan);
    else
        scan_all_at_once(p, &scan, observed);
    count_scan(p, &scan, observed);
}

HOT void scan_next_span(struct tri_p *p)
{
    if (p->observed)
        scan_span(p, true);
    else
        scan_span(p, false);
}
