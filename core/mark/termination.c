/* core/mark/termination.c: gcMarkTermination, the rest of the last pause. It marks nothing. */
#include "core/runtime.h"

/* Only a knocked-out safeguard can leave work behind. Dropping it is what loses the objects. */
static void drop_leftover_work(struct tri_heap *heap)
{
    struct marker *mark = &heap->mark;
    REQUIRE(heap->settings.without || !global_work_exists(heap), "marking ended with work left");
    for (struct workbuf *buf; (buf = mark->full);) {
        mark->full = buf->next;
        buf->count = 0;
        buf->next = mark->empty;
        mark->empty = buf;
    }
    FOR_EACH_P (p, heap) {
        struct span_queue *queue = &p->work.spans;
        for (uint64_t entry = queue->chain_head; queue->chain_length; queue->chain_length--) {
            heap->pages.bits[tri_object_span(entry)].owner = 0;
            entry = mark->span_links[tri_object_span(entry)];
        }
        mark->chain_mask[p->id / 64] = 0;
        p->work.flushed_work = p->work.wants_worker = false;
    }
}

static void end_marking(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    heap->mark.times.last_pause_start = heap->sched.pause_start;
    enable_blackening(p, false);
    wake_all_assists(p);
    set_weak_gate(p, false);
    if (heap->settings.termination != TRI_ONE_PAUSE)
        sema_release(p, &heap->mark.done_sema);
    if (heap->settings.gcstoptheworld)
        hold_program(p, false);

    set_phase(p, TRI_PHASE_TERMINATION);
    FOR_EACH_P (each, heap) {
        barrier_flush(each, TRI_FLUSH_DISCARD);
        mcache_flush(each);
        gc_work_dispose(each);
    }
    drop_leftover_work(heap);
}

/* The caller has stopped the world, and the cycle holds gcsema and worldsema. */
void gc_mark_termination(struct tri_g *g)
{
    struct tri_p *p = p_of(g);
    struct tri_heap *heap = g->heap;
    end_marking(p);
    if (heap->settings.checkmark)
        checkmark(p);
    struct cycle_report report = pace_end_cycle(p);
    set_phase(p, TRI_PHASE_OFF);
    sweep_begin(p);
    pace_commit(p);
    ready_all(&heap->mark.cycle_waiters, p);
    start_the_world(g);

    if (heap->settings.gctrace)
        print_cycle(heap, report);
    sema_release(p, &heap->mark.world_sema);
    sema_release(p, &heap->mark.gc_sema);
}
