/* core/sweep/specials.c: attaching specials to objects, and acting on those of the dead. */
#include "core/heap/object.h"

/* Returns the object's span, swept, with the lock held; or nullptr, without, if it is in none. */
struct span *lock_specials_of(struct tri_p *p, const void *object)
{
    struct span *span = span_of(p->heap, object);
    if (span) {
        ensure_swept(p, span);
        lock_on(p, &p->heap->sweep.specials_lock);
    }
    return span;
}

/* The list is in falling order of address, so a new object's place is usually the first. */
static struct special **place_of(struct span *span, const char *object)
{
    struct special **link = &span->specials;
    while (*link && (*link)->object > object)
        link = &(*link)->next;
    return link;
}

/* The link to the object's special of that kind, or nullptr. */
struct special **special_find(struct span *span, const void *object, unsigned kind)
{
    for (struct special **link = place_of(span, object); *link && (*link)->object == object;
         link = &(*link)->next)
        if ((*link)->kind == kind)
            return link;
    return nullptr;
}

struct special *special_add(struct tri_p *p, struct span *span, struct special contents)
{
    struct tri_heap *heap = p->heap;
    struct sweeper *sweep = &heap->sweep;
    struct special *special = sweep->spare_specials;
    if (special)
        sweep->spare_specials = special->next;
    else if (!(special = metadata_alloc(heap, sizeof *special)))
        return nullptr;
    *special = contents;
    struct special **place = place_of(span, special->object);
    special->next = *place;
    *place = special;
    size_t page = page_of_span(heap, span);
    fetch_or_seq_cst(&sweep->has_specials[page / 64], bit(page));
    if (special->kind == SPECIAL_SAMPLE)
        return special;

    special->id = ++sweep->last_special;
    windows_report(p);
    RECORD_NOW(p, SPECIAL_ADD, special->id, special->kind, object_id(heap, special->object),
               object_id(heap, special->keeps));
    /* The root job for this span may be over. */
    if (heap->mark.phase != TRI_PHASE_OFF) {
        shade_directly(p, special->keeps, TRI_SHADE_SPECIAL);
        if (special->kind == TRI_SPECIAL_FINALIZER)
            shade_children(p, special->object);
    }
    return special;
}

void special_drop(struct tri_heap *heap, struct special *special)
{
    special->next = heap->sweep.spare_specials;
    heap->sweep.spare_specials = special;
}

/* Acts on a special of an unmarked object, and returns whether it is used up. */
typedef bool special_action(struct tri_p *p, struct span *span, struct special *special);

static bool clear_weak(struct tri_p *p, [[maybe_unused]] struct span *span, struct special *special)
{
    if (special->kind != TRI_SPECIAL_WEAK)
        return false;
    store_relaxed(&((struct tri_weak *)special->keeps)->target, nullptr);
    RECORD_NOW(p, WEAK_CLEAR, special->id, object_id(p->heap, special->object),
               object_id(p->heap, special->keeps));
    special_drop(p->heap, special);
    return true;
}

static bool queue_finalizer(struct tri_p *p, struct span *span, struct special *special)
{
    if (special->kind != TRI_SPECIAL_FINALIZER)
        return false;
    size_t slot = slot_of(p->heap, span, special->object);
    /* Revived; its children were kept for this. */
    *mark_word(bits_of(p->heap, span), slot / 64) |= bit(slot);
    special->keeps = special->object;
    queue_due(p, special);
    return true;
}

static bool let_go(struct tri_p *p, struct span *span, struct special *special)
{
    if (special->kind == TRI_SPECIAL_CLEANUP) {
        queue_due(p, special);
    } else {
        profile_freed(p->heap, special, span->slot_size);
        special_drop(p->heap, special);
    }
    return true;
}

static void act_on_unmarked(struct tri_p *p, struct span *span, special_action *act)
{
    /* A copy, since one tiny block can hold several objects with finalizers. */
    struct span_bits before = *bits_of(p->heap, span);
    for (struct special **link = &span->specials; *link;) {
        struct special *special = *link, *next = special->next;
        size_t slot = slot_of(p->heap, span, special->object);
        if (!(*mark_word(&before, slot / 64) & bit(slot)) && act(p, span, special))
            *link = next;
        else
            link = &special->next;
    }
}

/* In this order: a finalizer must not find its object through a weak pointer, and the cleanups
 * of an object that a finalizer has revived wait for a later cycle. */
void sweep_specials(struct tri_p *p, struct span *span)
{
    struct sweeper *sweep = &p->heap->sweep;
    lock_on(p, &sweep->specials_lock);
    act_on_unmarked(p, span, clear_weak);
    act_on_unmarked(p, span, queue_finalizer);
    act_on_unmarked(p, span, let_go);
    size_t page = page_of_span(p->heap, span);
    if (!span->specials)
        fetch_and_seq_cst(&sweep->has_specials[page / 64], ~bit(page));
    wake_runners(p);
    unlock_on(p, &sweep->specials_lock);
}
