/* core/mark/barrier.c: the hybrid write barrier.
 *
 * While marking is on, a store first records the slot's old value and its new one. The old value
 * (deletion, after Yuasa) stops a G from hiding an object by moving it to its scanned stack. The
 * new value (insertion, after Dijkstra) stops a G that is not yet scanned from hiding one in a
 * black object. No colour is tested: that would need a fence between the store and the test.
 *
 * Recording only appends to the P's buffer. The entries are shaded when it is flushed.
 * Go's counterparts: runtime/mbarrier.go and mwbbuf.go. */
#include <string.h>

#include "core/heap/object.h"

void barrier_set(struct tri_p *p, bool on)
{
    const struct tri_heap *heap = p->heap;
    int64_t kind = heap->settings.barrier;
    p->barrier.on = on && kind != TRI_NO_BARRIER;
    p->barrier.deletion = kind != TRI_INSERTION && has_safeguard(heap, TRI_DELETION_BARRIER);
    p->barrier.insertion = kind != TRI_DELETION && has_safeguard(heap, TRI_INSERTION_BARRIER);
    p->head.watches_store = p->barrier.on || RECORDS(p, STORE);
}

void barrier_flush(struct tri_p *p, enum tri_flush reason)
{
    struct barrier_buffer *buffer = &p->barrier;
    size_t count = (size_t)(buffer->next - buffer->entries);
    if (count == 0)
        return;
    RECORD(p, FLUSH, p->id, reason, count);
    remember(p, reason);
    if (reason != TRI_FLUSH_DISCARD)
        shade_all(p, buffer->entries, count, true);
    buffer->next = buffer->entries;
    RECORD_NOW(p, FLUSH_END, p->id);
}

static uint64_t recorded_target(struct tri_p *p, const void *pointer)
{
    uint64_t id = object_id(p->heap, pointer);
    return id && (RECORDS(p, STORE) || !id_is_marked(p->heap, id)) ? id : 0;
}

static void record_barrier(struct tri_p *p, const void *old, const void *value)
{
    uint64_t old_id = recorded_target(p, old), new_id = recorded_target(p, value);
    if (old_id || new_id || RECORDS(p, STORE))
        RECORD(p, BARRIER, old_id, new_id);
}

static void flush_for_program(struct tri_p *p, enum tri_flush reason)
{
    barrier_flush(p, reason);
    if (load_relaxed(&p->heap->mark.in_mark_2))
        gc_work_dispose(p);
    if (p->work.wants_worker)
        enlist_worker(p);
}

static inline void record_pair(struct tri_p *p, void *old, void *value)
{
    struct barrier_buffer *buffer = &p->barrier;
    if (UNLIKELY(buffer->next + 2 > buffer->end))
        flush_for_program(p, TRI_FLUSH_FULL);
    old = buffer->deletion ? old : nullptr;
    value = buffer->insertion ? value : nullptr;
    *buffer->next++ = (uintptr_t)old;
    *buffer->next++ = (uintptr_t)value;
    if (RECORDS(p, BARRIER))
        record_barrier(p, old, value);
    if (UNLIKELY(!p->heap->settings.buffered_barrier))
        flush_for_program(p, TRI_FLUSH_AT_ONCE);
}

void barrier_record(struct tri_p *p, void *old, void *value)
{
    if (p->barrier.on)
        record_pair(p, old, value);
}

/* The barrier of a store, then what a watcher needs before the store itself. */
static void before_store(struct tri_g *g, void *slot, void *value)
{
    struct tri_p *p = p_of(g);
    void *old = tri_load(slot);
    if (g->heap->driver.stepped) {
        record_roots(p, g);
        remember(p, mix((uintptr_t)old, (uintptr_t)slot) ^ (uintptr_t)value);
    }
    if (p->barrier.on) {
        record_pair(p, old, value);
        step(p, TRI_AT_STORE);
    }
    if (RECORDS(p, STORE))
        lock(&g->heap->recording.store_lock);
}

static void after_store(struct tri_p *p, void *slot, void *value, bool stored)
{
    if (!RECORDS(p, STORE))
        return;
    if (stored)
        record_store(p, slot, value);
    unlock(&p->heap->recording.store_lock);
}

void tri_store_watched(struct tri_g *g, void *slot, void *value)
{
    struct tri_p *p = p_of(g);
    if (UNLIKELY(p->observed) && (g->heap->driver.stepped || RECORDS(p, STORE))) {
        tri_swap(g, slot, value);
        return;
    }
    record_pair(p, tri_load(slot), value);
    store_release((void **)slot, value);
}

void *tri_swap(struct tri_g *g, void *slot, void *value)
{
    before_store(g, slot, value);
    void *old = swap_seq_cst((void **)slot, value);
    after_store(p_of(g), slot, value, true);
    return old;
}

bool tri_compare_and_swap(struct tri_g *g, void *slot, void *expected, void *value)
{
    before_store(g, slot, value);
    bool swapped = cas_seq_cst((void **)slot, &expected, value);
    after_store(p_of(g), slot, value, swapped);
    return swapped;
}

static bool is_pointer_word(const struct tri_type *type, size_t word)
{
    return type_mask(type, word / 64) & bit(word);
}

/* The bulk barrier. Word by word, because a scanner may be reading and must never see half a
 * pointer. `from` is nullptr for a clear. */
static void copy_words(struct tri_g *g, const struct tri_type *type, void **to, void *const *from,
                       size_t count)
{
    size_t words = type->size / WORD_BYTES, total = words * count;
    bool backwards = from && from < to;
    size_t word = backwards ? words - 1 : 0;
    for (size_t done = 0; done < total; done++) {
        size_t i = backwards ? total - 1 - done : done;
        if (is_pointer_word(type, word))
            tri_store(g, &to[i], from ? tri_load(&from[i]) : nullptr);
        else
            memmove(&to[i], from ? &from[i] : &(void *){nullptr}, WORD_BYTES);
        if (backwards)
            word = (word ? word : words) - 1;
        else
            word = word + 1 < words ? word + 1 : 0;
    }
}

/* With the barrier off nobody is scanning, and no cycle can start before the next safepoint. */
static bool needs_bulk_barrier(const struct tri_g *g, const struct tri_type *type)
{
    return type_has_pointers(type) && g->head.p->watches_store;
}

void tri_copy(struct tri_g *g, const struct tri_type *type, void *to, const void *from,
              size_t count)
{
    if (needs_bulk_barrier(g, type))
        copy_words(g, type, to, from, count);
    else if (count)
        memmove(to, from, type->size * count);
}

void tri_clear(struct tri_g *g, const struct tri_type *type, void *to, size_t count)
{
    if (needs_bulk_barrier(g, type))
        copy_words(g, type, to, nullptr, count);
    else if (count)
        memset(to, 0, type->size * count);
}

/* A G's own registers are stack slots like any other, and need no barrier. */
void set_register(struct tri_p *p, struct tri_g *g, enum tri_register which, void *value)
{
    if (RECORDS(p, REGISTER) && g->registers[which] != value)
        RECORD(p, REGISTER, g->id, which, object_id(p->heap, value));
    store_release(&g->registers[which], value);
}

/* A copy between two stacks, of which either may be scanned and the other not. */
void set_other_register(struct tri_p *p, struct tri_g *g, enum tri_register which, void *value)
{
    p->locks++;
    if (in_heap(p->heap, value))
        barrier_record(p, value, value);
    p->locks--;
    set_register(p, g, which, value);
}
