/* core/mark/readspan.h: the span that a P is scanning. */
#pragma once

#include "core/heap/object.h"

enum { BIT_WORDS = SLOT_WORDS / 2 };

/* Three sets of its objects, a bit each. */
struct span_hand {
    size_t page;
    unsigned unread_words;       /* a bit for each word where more may be reached than is read */
    uint64_t taken[BIT_WORDS];   /* their scan bits are set */
    uint64_t reached[BIT_WORDS]; /* those, and the white ones that they lead to */
    uint64_t read[BIT_WORDS];
};

static inline const struct size_class *queued_size_class(const struct tri_heap *heap, size_t page)
{
    return &size_classes[heap->pages.queued_class[page] / 2];
}

/* Marks before scans, the reverse of blacken_new(). */
static inline uint64_t gray_in(struct span_bits *bits, size_t word)
{
    uint64_t marks = load_seq_cst(mark_word(bits, word));
    return marks & ~load_relaxed(scan_word(bits, word));
}

/* Both add to what is reached, and put pointers that leave the span among the P's found ones. */
void read_all_reached(struct tri_p *p, struct span_hand *hand);
void read_one(struct tri_p *p, struct span_hand *hand, size_t slot);
