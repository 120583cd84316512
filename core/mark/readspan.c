/* core/mark/readspan.c: reading the pointers of the objects in hand, all of one span.
 *
 * A pointer that leaves the span is put by, to be shaded with the others. One that stays within
 * it is followed at once, with no atomic operation and no trip through the queue. */
#include "core/mark/readspan.h"

enum { PREFETCH_BELOW = 1024, PREFETCH_BYTES = 1024 };

/* Each is a copy of the loop. With a constant number of pointers, the loop over them unrolls. */
enum shape { ONE_POINTER = 1, TWO_POINTERS = 2, UNIFORM, MIXED };

/* For the objects under one word of bits; small enough to stay in registers. */
struct reader {
    char *first;
    size_t first_slot, slot_size;
    size_t near; /* a pointer less than this far past `first` is followed */
    uint32_t reciprocal;
    uint64_t layout;
    const uint64_t *pointer_bits, *marks;
    uint64_t *found;
    size_t words_read;
};

static inline size_t followed_bytes(const struct tri_heap *heap, size_t page)
{
    size_t bytes = heap->pages.bits[page].slots * (size_t)queued_size_class(heap, page)->bytes;
    return heap->mark.follow_in_span ? bytes : 0;
}

TEMPLATE struct reader start_reading(struct tri_p *p, size_t page, size_t word)
{
    const struct pages *pages = &p->heap->pages;
    const struct size_class *class = queued_size_class(p->heap, page);
    size_t word_bytes = 64 * (size_t)class->bytes, start = word * word_bytes;
    return (struct reader){.first = pages->base + page * PAGE_BYTES + start,
                           .first_slot = word * 64,
                           .slot_size = class->bytes,
                           .near =
                               MIN(sub_or_zero(followed_bytes(p->heap, page), start), word_bytes),
                           .reciprocal = class->reciprocal,
                           .layout = pages->bits[page].layout,
                           .pointer_bits = pages->pointer_bits[page],
                           .marks = mark_word(&pages->bits[page], word),
                           .found = p->work.found + p->work.found_count};
}

/* Returns the bit of a near target. */
TEMPLATE uint64_t read_pointer(struct reader *reader, void **slot)
{
    uintptr_t address = (uintptr_t)tri_load(slot), offset = address - (uintptr_t)reader->first;
    if (offset < reader->near)
        return bit(slot_at(offset, reader->reciprocal));
    if (address)
        *reader->found++ = address;
    return 0;
}

/* Returns the white objects near it that it points to. */
TEMPLATE uint64_t read_object(struct reader *reader, size_t index, enum shape shape)
{
    void **object = (void **)(reader->first + index * reader->slot_size);
    uint64_t targets = 0, layout = reader->layout;
    if (shape == MIXED) {
        layout = mixed_layout(reader->pointer_bits, reader->first_slot + index,
                              reader->slot_size / WORD_BYTES);
        reader->words_read += bit_length(layout);
    }
    if (shape <= TWO_POINTERS)
        targets = read_pointer(reader, &object[lowest_bit(layout)]);
    if (shape == TWO_POINTERS)
        targets |= read_pointer(reader, &object[lowest_bit(layout & (layout - 1))]);
    if (shape > TWO_POINTERS)
        FOR_EACH_BIT (field, layout)
            targets |= read_pointer(reader, &object[field]);
    /* Marks after pointers, so that an object allocated black meanwhile is never followed. */
    return targets & ~load_relaxed(reader->marks);
}

/* Downwards, since objects mostly point to older ones. Going on to the next lower slot is then a
 * branch, which the processor predicts, and not a wait for the pointer that leads there. */
TEMPLATE void read_word_as(struct tri_p *p, struct span_hand *hand, size_t word, uint64_t allowed,
                           enum shape shape)
{
    struct reader reader = start_reading(p, hand->page, word);
    uint64_t reached = hand->reached[word], unread = allowed & ~hand->read[word];
    while (reached & unread) {
        size_t index = bit_length(reached & unread) - 1;
        for (uint64_t next = bit(index); reached & unread & next; next >>= 1, index--) {
            unread ^= next;
            reached |= read_object(&reader, index, shape);
        }
    }
    uint64_t read = allowed & ~unread & ~hand->read[word];
    if (shape != MIXED)
        reader.words_read = (size_t)count_bits(read) * bit_length(reader.layout);
    hand->read[word] |= read;
    hand->reached[word] = reached;
    p->work.found_count = (size_t)(reader.found - p->work.found);
    p->work.scan_work += (int64_t)(reader.words_read * WORD_BYTES);
}

/* Of the pointers found since `from`, follows those that lead under other words of this span. */
static inline void follow_found(struct tri_p *p, struct span_hand *hand, size_t from)
{
    const struct tri_heap *heap = p->heap;
    uintptr_t base = (uintptr_t)heap->pages.base + hand->page * PAGE_BYTES;
    size_t within = followed_bytes(heap, hand->page), end = p->work.found_count, kept = from;
    uint64_t *found = p->work.found;
    for (size_t i = from; i < end; i++) {
        if (found[i] - base >= within) {
            found[kept++] = found[i];
            continue;
        }
        size_t slot = slot_at(found[i] - base, queued_size_class(heap, hand->page)->reciprocal);
        hand->reached[slot / 64] |=
            bit(slot) & ~load_relaxed(mark_word(&heap->pages.bits[hand->page], slot / 64));
        hand->unread_words |= 1U << slot / 64;
    }
    p->work.found_count = kept;
}

/* Reads those of the `allowed` objects under a word that are reached, or come to be. */
TEMPLATE void read_word(struct tri_p *p, struct span_hand *hand, size_t word, uint64_t allowed)
{
    const struct span_bits *bits = &p->heap->pages.bits[hand->page];
    size_t from = p->work.found_count;
    /* Acquire, paired with make_mixed(): the bitmap is filled in. */
    if (load_acquire(&bits->mixed))
        read_word_as(p, hand, word, allowed, MIXED);
    else if (count_bits(bits->layout) == 1)
        read_word_as(p, hand, word, allowed, ONE_POINTER);
    else if (count_bits(bits->layout) == 2)
        read_word_as(p, hand, word, allowed, TWO_POINTERS);
    else
        read_word_as(p, hand, word, allowed, UNIFORM);
    follow_found(p, hand, from);
}

/* A trail that has crossed into this word will probably go on to the ones below. */
static inline void prefetch_below(const struct tri_heap *heap, size_t page, size_t word)
{
    const char *first =
        heap->pages.base + page * PAGE_BYTES + word * 64 * queued_size_class(heap, page)->bytes;
    for (size_t at = 0; at < PREFETCH_BYTES; at += 64)
        __builtin_prefetch(first - PREFETCH_BELOW - at);
}

HOT void read_all_reached(struct tri_p *p, struct span_hand *hand)
{
    while (hand->unread_words) {
        size_t word = bit_length(hand->unread_words) - 1;
        hand->unread_words &= ~(1U << word);
        if (hand->reached[word] && !hand->taken[word] && !hand->read[word])
            prefetch_below(p->heap, hand->page, word);
        read_word(p, hand, word, UINT64_MAX);
    }
}

void read_one(struct tri_p *p, struct span_hand *hand, size_t slot)
{
    read_word(p, hand, slot / 64, bit(slot));
}
