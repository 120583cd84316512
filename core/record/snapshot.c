/* core/record/snapshot.c: the events that would have built a heap that is already there, for a
 * recording that starts late. The world is stopped, the sweep complete and the mcaches empty. */
#include "core/heap/object.h"

static void record_pointer(void *context, void **slot)
{
    if (*slot)
        record_store(context, slot, *slot);
}

static void record_span(struct tri_p *p, const struct span *span)
{
    size_t page = page_of_span(p->heap, span);
    RECORD(p, SPAN_NEW, page, span->pages, span->slot_size, span->slots,
           is_noscan(span->span_class), p->heap->pages.queued_class[page] != 0);
    for (size_t word = 0; word < bitmap_words(span); word++)
        if (span->alloc_bits[word])
            RECORD(p, ALLOC, tri_object_id(page, word * 64), span->alloc_bits[word], false);
}

static void record_specials(struct tri_p *p, const struct special *special)
{
    for (; special; special = special->next)
        if (special->kind != SPECIAL_SAMPLE)
            RECORD(p, SPECIAL_ADD, special->id, special->kind, object_id(p->heap, special->object),
                   object_id(p->heap, special->keeps));
}

/* A due cleanup's object is gone, so a due special is shown as attached to what it keeps. */
static void record_due(struct tri_p *p, const struct special *special)
{
    for (; special; special = special->next) {
        uint64_t kept = object_id(p->heap, special->keeps);
        bool finalizes = special->kind == TRI_SPECIAL_FINALIZER;
        RECORD(p, SPECIAL_ADD, special->id, special->kind, kept, finalizes ? 0 : kept);
        RECORD(p, SPECIAL_QUEUE, special->id, special->kind, kept);
    }
}

static void record_contents(struct tri_p *p, const struct span *span)
{
    record_specials(p, span->specials);
    for (size_t slot = 0; RECORDS(p, STORE) && slot < span->slots; slot++)
        if (slot_is_allocated(span, slot))
            visit_object(p->heap, span, slot, 0, SIZE_MAX, record_pointer, p);
}

static void for_each_span(struct tri_p *p, void (*visit)(struct tri_p *p, const struct span *span))
{
    for (size_t page = 0; page < p->heap->pages.frontier; page++)
        if (span_starting_at(p->heap, page))
            visit(p, span_starting_at(p->heap, page));
}

static void record_g(struct tri_g *g, void *context)
{
    struct tri_p *p = context;
    stack_suspend(nullptr, g);
    g->recorded_count = 0;
    if (g->id) {
        RECORD(p, G_CREATE, g->id, g->kind, 0);
        record_roots(p, g);
        for (unsigned i = 0; i < TRI_REGISTER_COUNT; i++)
            if (g->registers[i])
                RECORD(p, REGISTER, g->id, i, object_id(p->heap, g->registers[i]));
    }
    stack_resume(g);
}

void record_snapshot(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    if (RECORDS(p, ALLOC)) {
        for_each_span(p, record_span);
        for_each_span(p, record_contents);
        for (size_t kind = 0; kind < COUNT_OF(heap->sweep.due); kind++)
            record_due(p, heap->sweep.due[kind].head);
        RECORD(p, GLOBALS, 0, global_slot_count(heap));
        visit_globals(heap, 0, SIZE_MAX, record_pointer, p);
        for_each_g(heap, record_g, p);
    }
    record_commit(p);
    FOR_EACH_P (each, heap)
        if (each->g)
            RECORD_NOW(each, G_START, each->g->id);
    RECORD(p, READY, heap->pace.totals.cycles);
}
