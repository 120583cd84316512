/* core/mark/scanobject.c: scanning one object from a workbuf. Go's counterpart: scanObject. */
#include "core/mark/lookahead.h"
#include "core/mark/shade.h"

enum { OBLET_WORDS = TRI_OBLET_BYTES / WORD_BYTES };

/* A huge object is scanned in pieces, so that Ps can share it and no scan delays a pause. */
static void queue_oblets(struct tri_p *p, uint64_t id, const struct span *span)
{
    for (uint64_t oblet = 1; oblet * TRI_OBLET_BYTES < span->slot_size; oblet++)
        workbuf_push(p, oblet << OBLET_SHIFT | id, false);
}

TEMPLATE void scan_object(struct tri_p *p, bool observed)
{
    struct workbuf *buf = p->work.primary;
    uint64_t entry = buf->entries[--buf->count];
    uint64_t id = entry & low_bits(OBLET_SHIFT), oblet = entry >> OBLET_SHIFT;
    const struct span *span = &p->heap->pages.spans[tri_object_span(id)];
    size_t slot = tri_object_slot(id), from = oblet * OBLET_WORDS;
    prefetch_next_object(p->heap, buf);
    if (observed)
        RECORD(p, POP, id, oblet, buf->id);
    if (oblet == 0) {
        count_black(p, 1, span->slot_size);
        queue_oblets(p, id, span);
    }
    if (observed) {
        p->work.hand_span = tri_object_span(id);
        p->work.hand[slot / 64] = bit(slot);
        remember(p, oblet);
        before_reading(p, id);
    }
    size_t end = visit_object(p->heap, span, slot, from, from + OBLET_WORDS, find_pointer, p);
    p->work.scan_work += (int64_t)((end - from) * WORD_BYTES);
    if (observed)
        before_shading(p, found_white(p));
    shade_found(p);
    if (observed) {
        p->work.hand[slot / 64] = 0;
        RECORD(p, BLACKEN, id, 1);
        if (p->heap->settings.gctrace > 1)
            add_relaxed(&p->heap->mark.scan_counts[span->span_class / 2].single_objects, 1);
    }
}

HOT void scan_next_object(struct tri_p *p)
{
    if (p->observed)
        scan_object(p, true);
    else
        scan_object(p, false);
}

/* For a finalizer: what its object points to must outlive the object, which stays as it is. */
void shade_children(struct tri_p *p, const void *object)
{
    const struct span *span = span_of(p->heap, object);
    shade_found(p);
    RECORD(p, SCAN_OBJECT, object_id(p->heap, object));
    size_t words =
        visit_object(p->heap, span, slot_of(p->heap, span, object), 0, SIZE_MAX, find_pointer, p);
    p->work.scan_work += (int64_t)(words * WORD_BYTES);
    shade_found(p);
}
