/* core/heap/heap.h: pages, spans, and the caches that allocation takes slots from.
 *
 * The heap is one run of 8 KiB pages. What Go keeps in arenas, or at the end of a span, lies here
 * in dense tables indexed by page, so that marking stays in few cache lines. */
#pragma once

#include <tricolor.h>

#include "core/platform/driver.h"
#include "trace/format/event.h"

struct tri_p;

enum {
    PAGE_BYTES = TRI_PAGE_BYTES,
    CHUNK_PAGES = 512,
    WORD_BYTES = 8,
    SIZE_CLASSES = TRI_SPAN_CLASSES / 2,
    MAX_SMALL_BYTES = 32768,
    HEADER_BYTES = 8,
    TINY_BYTES = 16,
    SLOT_WORDS = TRI_MAX_SLOTS / 64, /* of a bitmap with a bit for each slot */
    SET_BLOCK_SPANS = 61,
    PAGE_CACHE_LIMIT = 16, /* requests of fewer pages try the P's cache */
};

struct size_class {
    uint16_t bytes, pages;
    uint32_t reciprocal; /* offset * reciprocal >> 32 is offset / bytes, within a span */
};

extern const struct size_class size_classes[SIZE_CLASSES]; /* class 0 means large */
unsigned search_size_classes(size_t bytes);

static inline unsigned size_class_of(size_t bytes)
{
    return bytes <= TRI_MAX_HEADERLESS ? tri_size_class_by_words[divide_up(bytes, WORD_BYTES)]
                                       : search_size_classes(bytes);
}

static inline unsigned span_class_of(unsigned size_class, bool noscan)
{
    return 2 * size_class + noscan;
}

static inline bool is_noscan(unsigned span_class)
{
    return span_class & 1;
}

/* All that marking needs to know of a span, by its first page. From 48-byte objects up it fits
 * one cache line, so shading and scanning each cost one miss. */
struct span_bits {
    /* The pointer mask of every object in a headerless span, until one with another mask makes
     * it `mixed`. From then on its page's pointer bitmap tells. */
    uint64_t layout;
    bool mixed;
    uint8_t owner;              /* whether it is in a span queue: see core/mark/shade.h */
    uint16_t slots;             /* as in the span's record */
    uint32_t reciprocal;        /* likewise */
    uint64_t words[SLOT_WORDS]; /* marks and scans in turn: see mark_word() */
} CACHE_ALIGNED;

/* Only the 8-byte class has more than 512 slots. It has no scan bits, so it uses their words. */
static inline uint64_t *mark_word(struct span_bits *bits, size_t word)
{
    return &bits->words[(2 * word + word / (SLOT_WORDS / 2)) % SLOT_WORDS];
}

static inline uint64_t *scan_word(struct span_bits *bits, size_t word)
{
    return &bits->words[2 * word + 1];
}

struct span {
    const struct tri_type *large_type; /* nullptr until a large object is zeroed */
    size_t slot_size;
    uint32_t reciprocal;
    uint32_t pages;
    uint32_t sweepgen; /* see core/sweep/sweep.h; 0 if these pages are no span */
    uint16_t slots, allocated;
    uint8_t span_class;
    uint8_t cursor; /* words of alloc_bits before this one are full */
    bool needs_zero;
    struct special *specials;
    uint64_t alloc_bits[SLOT_WORDS]; /* includes the slots of an open window */
} CACHE_ALIGNED;

struct pages {
    char *base;
    size_t limit; /* pages reserved */

    /* A row for each page. */
    struct span *spans;
    uint32_t *first_page; /* of the span that holds it, or 0 */
    struct span_bits *bits;
    uint64_t (*pointer_bits)[SLOT_WORDS]; /* a bit a word */
    uint8_t *queued_class;                /* the span class if Green Tea queues it, else 0 */

    /* A bit for each page, under the lock. Released pages are free, and read as zero. */
    uint64_t *used, *released;
    uint8_t *chunk_flags;

    CACHE_ALIGNED struct lock lock;
    size_t mapped;                            /* pages handed to the allocator: whole chunks */
    size_t frontier;                          /* no page from here on was ever allocated */
    size_t search_from[PAGE_CACHE_LIMIT + 1]; /* no free run of this length starts below */
    size_t scavenge_below;
    size_t in_use, unreleased; /* counts; unreleased includes those in use */
};

/* Free pages of one aligned block of 64 that a P allocates from without the lock. */
struct page_cache {
    size_t first;
    uint64_t free, released;
};

/* Go's spanSet is a stack of these. A list through the spans would miss the cache at each link. */
struct set_block {
    struct set_block *below;
    uint32_t count; /* never 0 in a set */
    uint32_t pages[SET_BLOCK_SPANS];
};

/* Sets of spans by [sweepgen / 2 % 2][full], so that advancing sweepgen makes all unswept. */
struct central {
    struct lock lock;
    struct set_block *sets[2][2], *spare;
} CACHE_ALIGNED;

/* The private half of a struct tri_window. */
struct cached_span {
    struct span *span;
    uint64_t unreported;  /* slots of the window that no event has yet shown as allocated */
    int64_t until_sample; /* bytes, for the heap profile; 0 before the next draw */
    bool black;
};

struct mcache {
    struct cached_span classes[TRI_SPAN_CLASSES];
    uint64_t cached[3]; /* a bit for each class with a span */
    char *tiny;
    size_t tiny_used;
    struct page_cache page_cache;
};

/* Moved by spans, not objects: a cached span counts as full. */
struct heap_counts {
    uint64_t live;      /* Go's heapLive */
    uint64_t scannable; /* Go's heapScan */
    uint64_t allocated, freed;
    uint64_t last_recorded;
} CACHE_ALIGNED;

/* pages.c. A page number of 0 means that the heap is full. */
size_t pages_alloc(struct tri_p *p, size_t count, bool *zeroed);
void pages_free(struct pages *pages, size_t first, size_t count); /* with the lock held */
void page_cache_flush(struct tri_p *p);
void pages_new_generation(struct pages *pages);
size_t pages_scavenge(struct tri_p *p, size_t count, bool background, bool even_dense);

/* span.c */
struct span *span_new(struct tri_p *p, unsigned span_class, size_t large_pages);
void spans_free(struct tri_p *p, struct span **spans, size_t count);
void span_set_layout(struct tri_heap *heap, struct span *span, uint64_t slots, uint64_t layout);

/* central.c */
void central_put(struct tri_heap *heap, struct span **spans, size_t count); /* swept; one class */
size_t central_claim(struct tri_heap *heap, unsigned span_class, bool full, struct span **spans,
                     size_t most);
struct span *central_find_span(struct tri_p *p, unsigned span_class);

/* mcache.c */
bool mcache_refill(struct tri_p *p, unsigned span_class);
bool window_open(struct tri_p *p, unsigned span_class, uint64_t layout, size_t most_slots);
void windows_report(struct tri_p *p);
void windows_close(struct tri_p *p);
void mcache_flush(struct tri_p *p);
void blacken_new(struct tri_p *p, struct span *span, uint64_t slots);
void count_allocated(struct tri_p *p, unsigned span_class, int64_t bytes);

/* profile.c */
struct profile {
    struct lock lock;
    struct profile_row *rows;
};

size_t profile_slots_before_sample(struct tri_p *p, unsigned span_class, size_t slot_size);
void profile_charge(struct tri_p *p, unsigned span_class, size_t bytes, void *object,
                    const struct tri_type *type);
void profile_freed(struct tri_heap *heap, const struct special *sample, size_t slot_size);
void profile_publish(struct tri_heap *heap);
