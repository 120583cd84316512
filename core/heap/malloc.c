/* core/heap/malloc.c: allocation when the inline path of tri_new() cannot serve.
 *
 * No safepoint lies between taking a slot and having it in a root: an object that must live
 * through one waits in the G's "new" register. Go's counterpart: runtime/malloc.go. */
#include <string.h>

#include "core/heap/object.h"

constexpr uint64_t ZEROING_STEP = 256 * KIB;

/* What every request for no bytes gets. Nothing may be written there. */
static const uint64_t zero_base;

/* A director's statements are atomic, so allocation polls only under the other drivers. */
static void before_allocating(struct tri_g *g, size_t bytes)
{
    if (!is_directed(g->heap))
        tri_poll(g);
    if (g->heap->mark.blacken_enabled)
        assist_charge(g, bytes);
    if (g->heap->driver.stepped)
        record_roots(p_of(g), g);
}

static void *test_trigger(struct tri_g *g, void *object)
{
    if (g->heap->mark.blacken_enabled)
        give_way_past_goal(p_of(g));
    if (trigger_holds(g->heap, TRI_TRIGGER_HEAP, 0)) {
        set_register(p_of(g), g, TRI_REGISTER_NEW, object);
        gc_start(g, TRI_TRIGGER_HEAP, 0);
        set_register(p_of(g), g, TRI_REGISTER_NEW, nullptr);
    }
    return object;
}

static bool has_window(struct tri_p *p, unsigned span_class, uint64_t layout)
{
    if (p->head.windows[span_class].free)
        return true; /* another G opened it while this one was at a safepoint */
    size_t slot_size = size_classes[span_class / 2].bytes;
    size_t most =
        p->heap->one_slot_windows ? 1 : profile_slots_before_sample(p, span_class, slot_size);
    return window_open(p, span_class, layout, most);
}

/* `header` is the type of an object that has one, and otherwise nullptr. */
static inline void *take_slot(struct tri_p *p, unsigned span_class, uint64_t layout,
                              const struct tri_type *header)
{
    struct tri_window *window = &p->head.windows[span_class];
    if (window->layout != layout)
        span_set_layout(p->heap, p->cache.classes[span_class].span, window->free & -window->free,
                        layout);
    const struct tri_type **slot = tri_window_take(window);
    if (header)
        *slot++ = header;
    return slot;
}

[[gnu::noinline]] static void *malloc_from_new_window(struct tri_g *g, unsigned span_class,
                                                      uint64_t layout, const struct tri_type *type)
{
    size_t slot_size = size_classes[span_class / 2].bytes;
    before_allocating(g, slot_size);
    bool refilled = false, collected = false;
    while (!has_window(p_of(g), span_class, layout)) {
        refilled = mcache_refill(p_of(g), span_class);
        if (refilled)
            continue;
        if (collected)
            return nullptr;
        tri_collect(g);
        collected = true;
    }

    struct tri_p *p = p_of(g);
    size_t bytes = count_bits(p->head.windows[span_class].free) * slot_size;
    void *object = take_slot(p, span_class, layout,
                             has_header(p->cache.classes[span_class].span) ? type : nullptr);
    if (g->heap->one_slot_windows)
        windows_report(p);
    if (g->heap->mark.blacken_enabled)
        *assist_balance(g) -= (int64_t)(bytes - slot_size);
    profile_charge(p, span_class, bytes, object, type);
    return refilled ? test_trigger(g, object) : object;
}

static inline void *malloc_small(struct tri_g *g, size_t bytes, uint64_t layout,
                                 const struct tri_type *type, bool with_header)
{
    unsigned span_class = span_class_of(size_class_of(bytes), !layout && !with_header);
    if (!g->head.p->windows[span_class].free)
        return malloc_from_new_window(g, span_class, layout, type);
    return take_slot(p_of(g), span_class, layout, with_header ? type : nullptr);
}

/* Packs pointer-free scraps into a block that is one object to the collector. Carving marks
 * nothing, which is why the first pause marks each P's current block. */
static void *malloc_tiny(struct tri_g *g, size_t bytes, const struct tri_type *type)
{
    struct tri_heap *heap = g->heap;
    struct mcache *cache = &p_of(g)->cache;
    size_t start = round_up(cache->tiny_used, MIN(bytes & -bytes, WORD_BYTES));
    if (cache->tiny && start + bytes <= TINY_BYTES) {
        cache->tiny_used = start + bytes;
        RECORD(p_of(g), TINY, object_id(heap, cache->tiny), bytes);
        return cache->tiny + start;
    }
    char *block = malloc_small(g, TINY_BYTES, 0, type, false);
    if (!block)
        return nullptr;
    cache = &p_of(g)->cache;
    /* If this allocation started a cycle, the block was not current when that pause came. */
    bool missed_pause =
        load_relaxed(&heap->mark.allocate_black) && !id_is_marked(heap, object_id(heap, block));
    if (!missed_pause && (!cache->tiny || bytes < cache->tiny_used)) {
        cache->tiny = block;
        cache->tiny_used = bytes;
    }
    return block;
}

static struct span *new_large_span(struct tri_g *g, unsigned span_class, size_t pages)
{
    pay_sweep_debt(p_of(g), pages * PAGE_BYTES, pages);
    struct span *span = span_new(p_of(g), span_class, pages);
    if (span)
        return span;
    tri_collect(g);
    return span_new(p_of(g), span_class, pages);
}

static void zero_preemptibly(struct tri_g *g, char *object, size_t bytes)
{
    set_register(p_of(g), g, TRI_REGISTER_NEW, object);
    for (size_t done = 0; done < bytes; done += ZEROING_STEP) {
        memset(object + done, 0, MIN(ZEROING_STEP, bytes - done));
        if (!is_directed(g->heap))
            collector_safepoint(g);
    }
    set_register(p_of(g), g, TRI_REGISTER_NEW, nullptr);
}

static void *malloc_large(struct tri_g *g, size_t bytes, const struct tri_type *type)
{
    struct tri_heap *heap = g->heap;
    if (bytes >= heap->pages.limit * PAGE_BYTES)
        return nullptr;
    bytes = round_up(bytes, PAGE_BYTES);
    before_allocating(g, bytes);
    unsigned span_class = span_class_of(0, !type_has_pointers(type));
    struct span *span = new_large_span(g, span_class, bytes / PAGE_BYTES);
    if (!span)
        return nullptr;

    struct tri_p *p = p_of(g);
    char *object = span_base(heap, span);
    bool needs_zero = span->needs_zero, black = load_relaxed(&heap->mark.allocate_black);
    span->alloc_bits[0] = span->allocated = 1;
    if (black)
        blacken_new(p, span, 1);
    RECORD_NOW(p, ALLOC, object_id(heap, object), 1, black);
    central_put(heap, &span, 1);
    count_allocated(p, span_class, (int64_t)bytes);
    profile_charge(p, span_class, bytes, object, type);
    if (needs_zero)
        zero_preemptibly(g, object, bytes);
    /* Release, paired with visit_object(), which takes the object for pointer-free until now. */
    store_release(&span->large_type, type);
    return test_trigger(g, object);
}

static inline void *malloc_noscan(struct tri_g *g, size_t bytes, const struct tri_type *type)
{
    if (UNLIKELY(bytes < TINY_BYTES))
        return bytes ? malloc_tiny(g, bytes, type) : (void *)&zero_base;
    if (UNLIKELY(bytes > MAX_SMALL_BYTES - HEADER_BYTES))
        return malloc_large(g, bytes, type);
    return malloc_small(g, bytes, 0, type, false);
}

void *tri_new_bytes(struct tri_g *g, size_t size)
{
    return malloc_noscan(g, size, nullptr);
}

void *tri_new_array(struct tri_g *g, const struct tri_type *type, size_t count)
{
    size_t bytes, words = type->size / WORD_BYTES;
    if (ckd_mul(&bytes, type->size, count))
        return nullptr;
    if (!type_has_pointers(type) || bytes == 0)
        return malloc_noscan(g, bytes, type);
    REQUIRE(type->size % WORD_BYTES == 0 && (type->pointers & ~low_bits(words)) == 0,
            "a type with pointers must be whole words, and its mask must lie within them");
    if (bytes > MAX_SMALL_BYTES - HEADER_BYTES)
        return malloc_large(g, bytes, type);
    if (bytes > TRI_MAX_HEADERLESS)
        return malloc_small(g, bytes + HEADER_BYTES, 0, type, true);
    uint64_t layout = type->pointers;
    for (size_t i = 1; i < count; i++)
        layout |= type->pointers << i * words;
    return malloc_small(g, bytes, layout, type, false);
}

bool tri_is_allocated(struct tri_heap *heap, const void *pointer)
{
    const struct span *span = span_of(heap, pointer);
    if (!span)
        return false;
    size_t slot = slot_of(heap, span, pointer);
    FOR_EACH_P (p, heap) /* on real threads another P's windows cannot be looked at */
        if (heap->driver.stepped && p->cache.classes[span->span_class].span == span &&
            slot / 64 == span->cursor && p->head.windows[span->span_class].free & bit(slot))
            return false;
    return slot_is_allocated(span, slot);
}

bool tri_is_marked(struct tri_heap *heap, const void *pointer)
{
    return tri_is_allocated(heap, pointer) && id_is_marked(heap, object_id(heap, pointer));
}
