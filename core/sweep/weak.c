/* core/sweep/weak.c: weak pointers.
 *
 * All weak pointers to one address are one handle, which holds the address where marking does not
 * look. The sweep clears it. Go's counterpart: the weak handles of runtime/mheap.go. */
#include "core/heap/object.h"

static const struct tri_type weak_type = {.name = "weak handle", .size = sizeof(struct tri_weak)};

/* The object's handle: the one it has, or else `fresh`, which may be nullptr. */
static struct tri_weak *find_or_attach(struct tri_p *p, void *object, struct tri_weak *fresh)
{
    struct span *span = lock_specials_of(p, object);
    if (!span)
        return fresh; /* not in the heap, so it never dies */
    struct special **link = special_find(span, object, TRI_SPECIAL_WEAK);
    struct special *special = link ? *link : nullptr;
    if (!special && fresh)
        special = special_add(
            p, span, (struct special){.object = object, .kind = TRI_SPECIAL_WEAK, .keeps = fresh});
    struct tri_weak *weak = special ? special->keeps : nullptr;
    unlock_on(p, &p->heap->sweep.specials_lock);
    return weak;
}

struct tri_weak *tri_weak_new(struct tri_g *g, void *object)
{
    struct tri_weak *weak = find_or_attach(p_of(g), object, nullptr);
    if (weak)
        return weak;
    set_register(p_of(g), g, TRI_REGISTER_IN_TRANSIT, object);
    weak = tri_new(g, &weak_type);
    if (weak) {
        weak->target = object;
        weak = find_or_attach(p_of(g), object, weak);
    }
    set_register(p_of(g), g, TRI_REGISTER_IN_TRANSIT, nullptr);
    return weak;
}

void set_weak_gate(struct tri_p *p, bool closed)
{
    struct tri_heap *heap = p->heap;
    if (closed == heap->mark.weak_gate_closed || !has_safeguard(heap, TRI_WEAK_GATE))
        return;
    /* Relaxed: a P need only see it after its ragged visit, which synchronises. */
    store_relaxed(&heap->mark.weak_gate_closed, closed);
    RECORD(p, WEAK_GATE, closed);
    if (!closed)
        ready_all(&heap->mark.weak_waiters, p);
}

/* The gate opens only with the world stopped, so it cannot between our look and our parking. */
static void wait_at_gate(struct tri_g *g, struct tri_weak *weak)
{
    while (load_relaxed(&g->heap->mark.weak_gate_closed)) {
        set_register(p_of(g), g, TRI_REGISTER_WAITS_ON, weak);
        lock(&g->heap->sched.lock);
        park_on_locked(g, &g->heap->mark.weak_waiters, TRI_STOP_WEAK_GATE);
        set_register(p_of(g), g, TRI_REGISTER_WAITS_ON, nullptr);
    }
}

void *tri_weak_get(struct tri_g *g, struct tri_weak *weak)
{
    struct tri_heap *heap = g->heap;
    wait_at_gate(g, weak);
    struct tri_p *p = p_of(g);
    /* The target may be dead and merely not yet swept. */
    struct span *span = span_of(heap, load_relaxed(&weak->target));
    if (span)
        ensure_swept(p, span);
    void *target = load_relaxed(&weak->target);
    RECORD(p, WEAK_GET, object_id(heap, weak), object_id(heap, target));
    /* No barrier will see this pointer arrive on a stack that may already be scanned. */
    if (target && heap->mark.phase != TRI_PHASE_OFF && has_safeguard(heap, TRI_WEAK_SHADE))
        shade_directly(p, target, TRI_SHADE_WEAK);
    return target;
}
