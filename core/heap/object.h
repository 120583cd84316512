/* core/heap/object.h: from a pointer to its span and slot, and from an object to its pointers. */
#pragma once

#include "core/runtime.h"

static inline size_t page_of_span(const struct tri_heap *heap, const struct span *span)
{
    return (size_t)(span - heap->pages.spans);
}

static inline char *span_base(const struct tri_heap *heap, const struct span *span)
{
    return heap->pages.base + page_of_span(heap, span) * PAGE_BYTES;
}

static inline struct span_bits *bits_of(const struct tri_heap *heap, const struct span *span)
{
    return &heap->pages.bits[page_of_span(heap, span)];
}

static inline size_t heap_offset(const struct tri_heap *heap, const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)heap->pages.base;
}

static inline bool in_heap(const struct tri_heap *heap, const void *pointer)
{
    return heap_offset(heap, pointer) < heap->pages.limit * PAGE_BYTES;
}

/* nullptr outside the heap and in free pages. */
static inline struct span *span_of(const struct tri_heap *heap, const void *pointer)
{
    if (!in_heap(heap, pointer))
        return nullptr;
    /* Acquire, paired with span_new(): the span's record is filled in. */
    uint32_t page = load_acquire(&heap->pages.first_page[heap_offset(heap, pointer) / PAGE_BYTES]);
    return page ? &heap->pages.spans[page] : nullptr;
}

/* The span that starts at `page`, or nullptr. */
static inline struct span *span_starting_at(const struct tri_heap *heap, size_t page)
{
    bool starts = page && load_acquire(&heap->pages.first_page[page]) == page;
    return starts ? &heap->pages.spans[page] : nullptr;
}

static inline size_t slot_at(size_t offset, uint32_t reciprocal)
{
    return offset * reciprocal >> 32;
}

static inline size_t slot_of(const struct tri_heap *heap, const struct span *span,
                             const void *pointer)
{
    return slot_at((size_t)((const char *)pointer - span_base(heap, span)), span->reciprocal);
}

static inline char *slot_address(const struct tri_heap *heap, const struct span *span, size_t slot)
{
    return span_base(heap, span) + slot * span->slot_size;
}

static inline bool slot_is_allocated(const struct span *span, size_t slot)
{
    return slot < span->slots && load_relaxed(&span->alloc_bits[slot / 64]) & bit(slot);
}

static inline size_t bitmap_words(const struct span *span)
{
    return divide_up(span->slots, 64);
}

static inline bool has_header(const struct span *span)
{
    return span->slot_size > TRI_MAX_HEADERLESS && span->reciprocal && !is_noscan(span->span_class);
}

/* What the program was given for this slot. */
static inline char *object_address(const struct tri_heap *heap, const struct span *span,
                                   size_t slot)
{
    return slot_address(heap, span, slot) + (has_header(span) ? HEADER_BYTES : 0);
}

/* 0 if the pointer is to no span. */
static inline uint64_t object_id(const struct tri_heap *heap, const void *pointer)
{
    const struct span *span = span_of(heap, pointer);
    return span ? tri_object_id(page_of_span(heap, span), slot_of(heap, span, pointer)) : 0;
}

static inline bool id_is_marked(const struct tri_heap *heap, uint64_t id)
{
    unsigned slot = tri_object_slot(id);
    return load_relaxed(mark_word(&heap->pages.bits[tri_object_span(id)], slot / 64)) & bit(slot);
}

static inline bool is_white_address(const struct tri_heap *heap, uint64_t address)
{
    uint64_t id = object_id(heap, (const void *)address);
    return id && !id_is_marked(heap, id);
}

/* The pointer mask of an object of `words` words, from its page's bitmap. */
static inline uint64_t mixed_layout(const uint64_t *bitmap, size_t slot, size_t words)
{
    size_t first = slot * words;
    uint64_t layout = load_relaxed(&bitmap[first / 64]) >> first % 64;
    if (first % 64 + words > 64)
        layout |= load_relaxed(&bitmap[first / 64 + 1]) << (64 - first % 64);
    return layout & low_bits(words);
}

static inline uint64_t layout_of(const struct tri_heap *heap, const struct span *span, size_t slot)
{
    /* Acquire, paired with make_mixed(): the bitmap is filled in. */
    if (!load_acquire(&bits_of(heap, span)->mixed))
        return bits_of(heap, span)->layout;
    return mixed_layout(heap->pages.pointer_bits[page_of_span(heap, span)], slot,
                        span->slot_size / WORD_BYTES);
}

/* The mask of words 64 * index and up. */
static inline uint64_t type_mask(const struct tri_type *type, size_t index)
{
    if (index == 0)
        return type->pointers;
    return type->more_pointers ? type->more_pointers[index - 1] : 0;
}

static inline bool type_has_pointers(const struct tri_type *type)
{
    return type && (type->pointers || (type->more_pointers && type->size > TRI_MAX_HEADERLESS));
}

typedef void slot_visitor(void *context, void **slot);

/* Visits the pointer slots among words [from, to) of an array of `type`. Returns the word after
 * the last slot, or `from`. */
TEMPLATE size_t visit_typed(const struct tri_type *type, void **array, size_t from, size_t to,
                            slot_visitor *visit, void *context)
{
    size_t words = type->size / WORD_BYTES, end = from;
    if (words <= 64 && type->pointers == low_bits(words)) {
        for (; end < to; end++)
            visit(context, &array[end]);
        return end;
    }
    for (size_t element = from - from % words; element < to; element += words) {
        size_t last = MIN(words, to - element);
        for (size_t i = sub_or_zero(from, element) / 64; i * 64 < last; i++) {
            size_t first = element + i * 64;
            uint64_t in_range = low_bits(last - i * 64) & ~low_bits(sub_or_zero(from, first));
            FOR_EACH_BIT (word, type_mask(type, i) & in_range) {
                visit(context, &array[first + word]);
                end = first + word + 1;
            }
        }
    }
    return end;
}

/* As visit_typed(), for the words [from, to) of an object; `to` may lie past its end. */
TEMPLATE size_t visit_object(const struct tri_heap *heap, const struct span *span, size_t slot,
                             size_t from, size_t to, slot_visitor *visit, void *context)
{
    if (is_noscan(span->span_class))
        return from;
    void **object = (void **)slot_address(heap, span, slot);
    size_t words = span->slot_size / WORD_BYTES;
    if (span->slot_size <= TRI_MAX_HEADERLESS) {
        uint64_t layout = layout_of(heap, span, slot);
        FOR_EACH_BIT (word, layout)
            visit(context, &object[word]);
        return bit_length(layout);
    }
    /* Acquire, paired with malloc_large(): a typed object is zeroed. */
    const struct tri_type *type = load_acquire(&span->large_type);
    if (has_header(span)) {
        type = *object++;
        words--;
    }
    if (!type)
        return from;
    return visit_typed(type, object, from, MIN(to, words), visit, context);
}

/* Visits the slots of a G's frames, innermost first. */
TEMPLATE void visit_frames(const struct tri_g *g, slot_visitor *visit, void *context)
{
    for (const struct tri_frame *frame = g->head.frames; frame; frame = frame->caller)
        for (size_t i = frame->count; i-- > 0;)
            visit(context, frame->slots[i]);
}

TEMPLATE void visit_stack(struct tri_g *g, slot_visitor *visit, void *context)
{
    for (size_t i = 0; i < TRI_REGISTER_COUNT; i++)
        visit(context, &g->registers[i]);
    visit_frames(g, visit, context);
}

/* Visits the globals numbered [from, to). */
TEMPLATE void visit_globals(const struct tri_heap *heap, size_t from, size_t to,
                            slot_visitor *visit, void *context)
{
    /* Acquire, paired with tri_add_globals(): the range is filled in. */
    const struct global_range *range = load_acquire(&heap->mark.globals);
    for (; range && range->first + range->count > from; range = range->next)
        for (size_t i = sub_or_zero(from, range->first); i < range->count && range->first + i < to;
             i++)
            visit(context, &range->slots[i]);
}
