/* core/mark/ancestors.c: what earlier collectors did, and today's does not: mark in a pause.
 *
 * Up to Go 1.4 that was all marking. From 1.5 to 1.11 it was whatever mark 1 and mark 2 had left,
 * and up to 1.7 also whatever a rescan of the stacks turned up. */
#include "core/runtime.h"

/* Each P drains until all have run dry together. */
static void drain_in_pause(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    int64_t start = now(heap), work = 0;
    RECORD(p, WORKER_BEGIN, 0, TRI_WORKER_IN_PAUSE);
    while (mark_work_available(p) || load_seq_cst(&heap->mark.marking)) {
        gc_begin_work(heap);
        work += gc_drain(p, TRI_WORKER_IN_PAUSE);
        sub_seq_cst(&heap->mark.marking, 1);
        while (load_seq_cst(&heap->mark.marking) && !global_work_exists(heap))
            pause_briefly(&heap->driver);
    }
    RECORD(p, WORKER_END, work);
    add_relaxed(&heap->mark.times.by_mode[TRI_WORKER_IN_PAUSE], now(heap) - start);
}

static void flush_caches(struct tri_p *p)
{
    barrier_flush(p, TRI_FLUSH_RAGGED);
    gc_work_dispose(p);
    RECORD(p, RAGGED_VISIT, p->id, p->work.flushed_work);
    p->work.flushed_work = false;
}

/* From here on a P publishes its work after each use, so that quiet is more nearly the truth. */
static enum tri_edge begin_mark_2(struct tri_g *g)
{
    struct marker *mark = &g->heap->mark;
    sema_acquire(g, &mark->world_sema);
    store_relaxed(&mark->in_mark_2, true);
    store_relaxed(&mark->allocate_black, has_safeguard(g->heap, TRI_ALLOCATE_BLACK));
    for_each_p(g, flush_caches);
    sema_release(p_of(g), &mark->world_sema);
    return TRI_EDGE_CACHES_FLUSHED;
}

static void plan_rescan(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    struct root_plan plan = {.listed = true, .stacks = heap->mark.listed_stacks};
    if (heap->settings.stacks == TRI_RESCAN_ALL) {
        plan = plan_all_roots(heap);
        plan.fixed = plan.specials = 0;
    }
    plan.rescan = true;
    if (heap->settings.stacks == TRI_RESCAN_ALL || heap->settings.stacks == TRI_RESCAN_DIRTY)
        plan_roots(p, plan);
}

enum tri_edge do_ancestral_node(struct tri_g *g)
{
    struct tri_heap *heap = g->heap;
    switch (g->node) {
    case TRI_NODE_WHICH_MARK:
        return load_relaxed(&heap->mark.in_mark_2) ? TRI_EDGE_MARK_2 : TRI_EDGE_MARK_1;
    case TRI_NODE_FLUSH_CACHES:
        return begin_mark_2(g);
    case TRI_NODE_FINAL_STOP:
        sema_acquire(g, &heap->mark.world_sema);
        stop_the_world(g, TRI_PAUSE_MARK_TERMINATION);
        return TRI_EDGE_RESCAN;
    case TRI_NODE_SCAN_ROOTS:
        plan_rescan(p_of(g));
        return TRI_EDGE_ROOTS_QUEUED;
    default:
        FOR_EACH_P (p, heap) {
            barrier_flush(p, TRI_FLUSH_RECHECK);
            gc_work_dispose(p);
        }
        run_on_stopped_ps(p_of(g), drain_in_pause);
        return TRI_EDGE_DRAINED;
    }
}

void mark_in_one_pause(struct tri_g *g)
{
    follow_edge(g, TRI_EDGE_ONE_PAUSE);
    gc_mark_done(g, TRI_EDGE_ONE_PAUSE);
}

/* A deletion barrier alone is safe only if it starts from a snapshot of every stack. */
void scan_stacks_in_pause(struct tri_p *p, struct root_plan *plan)
{
    plan_roots(p, (struct root_plan){.stacks = plan->stacks});
    plan->stacks = 0;
    int64_t work = 0;
    RECORD(p, WORKER_BEGIN, 0, TRI_WORKER_IN_PAUSE);
    while (mark_next_roots(p, &work))
        continue;
    RECORD(p, WORKER_END, work);
}

/* Stack writes have no barrier, so without the deletion half a stack that runs is gray again. */
void note_stack_dirty(struct tri_g *g)
{
    struct tri_heap *heap = g->heap;
    struct marker *mark = &heap->mark;
    bool rescans =
        heap->settings.stacks == TRI_RESCAN_ALL || heap->settings.stacks == TRI_RESCAN_DIRTY;
    if (!rescans || mark->phase != TRI_PHASE_MARK || g < heap->gs || g >= heap->gs + MAX_GS)
        return;
    if (g->listed_in != mark->cycle)
        mark->stack_list[add_relaxed(&mark->listed_stacks, 1) - 1] = g;
    g->listed_in = mark->cycle;
    if (!g->dirty && g->scanned_in == mark->cycle)
        RECORD(p_of(g), STACK_DIRTY, g->id);
}
