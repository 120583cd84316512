/* core/mark/done.c: gcMarkDone, which decides that marking is over.
 *
 * Empty global queues prove nothing: each P may hold gray objects and barrier entries of its own.
 * So a ragged barrier has every P publish what it holds, again and again until a round finds
 * nothing. Even that is no proof, since a P can record a pointer just after its visit. Only the
 * re-check, with the world stopped, is one; the rounds make it nearly always pass first time.
 *
 * Each node of the flowchart is a function that returns the edge to follow. */
#include "core/runtime.h"

void follow_edge(struct tri_g *g, enum tri_edge edge)
{
    g->node = tri_edge_ends[edge].to;
    RECORD(p_of(g), EDGE, g->id, edge);
}

bool global_work_exists(struct tri_heap *heap)
{
    /* Sequentially consistent, against a P that publishes and then looks for idle ones. */
    struct marker *mark = &heap->mark;
    if (load_seq_cst(&mark->full) || load_seq_cst(&mark->next_job) < mark->job_count)
        return true;
    for (int i = 0; i * 64 < heap->procs; i++)
        if (load_seq_cst(&mark->chain_mask[i]))
            return true;
    return false;
}

bool mark_work_available(struct tri_p *p)
{
    return !gc_work_is_empty(p) || global_work_exists(p->heap);
}

void gc_begin_work(struct tri_heap *heap)
{
    add_seq_cst(&heap->mark.marking, 1);
}

/* Returns whether this worker or assist was the last, and so must call gc_mark_done(). */
bool gc_end_work(struct tri_g *g)
{
    struct marker *mark = &g->heap->mark;
    if (load_relaxed(&mark->in_mark_2))
        gc_work_dispose(p_of(g));
    follow_edge(g, TRI_EDGE_STOPPED_WORK);
    bool last = sub_seq_cst(&mark->marking, 1) == 0 && !global_work_exists(g->heap);
    follow_edge(g, last ? TRI_EDGE_LAST : TRI_EDGE_NOT_LAST);
    return last;
}

static enum tri_edge check(struct tri_heap *heap, enum tri_edge arrived_by)
{
    if (heap->mark.phase != TRI_PHASE_MARK)
        return TRI_EDGE_BUSY;
    bool skipped = arrived_by == TRI_EDGE_FLUSHED && !has_safeguard(heap, TRI_GLOBAL_CHECK);
    if (!skipped && (load_seq_cst(&heap->mark.marking) || global_work_exists(heap)))
        return TRI_EDGE_BUSY;
    return heap->settings.termination == TRI_RAGGED ? TRI_EDGE_QUIET : TRI_EDGE_RAN_DRY;
}

static enum tri_edge give_up(struct tri_g *g)
{
    sema_release(p_of(g), &g->heap->mark.done_sema);
    enlist_worker(p_of(g));
    return TRI_EDGE_RETURNED;
}

/* An upgrade makes gray objects out of nothing, and could fail round after round. */
static enum tri_edge block_weak(struct tri_g *g)
{
    sema_acquire(g, &g->heap->mark.world_sema);
    set_weak_gate(p_of(g), true);
    store_relaxed(&g->heap->mark.any_flushed, false);
    return TRI_EDGE_BLOCKED;
}

static void visit(struct tri_p *p)
{
    if (has_safeguard(p->heap, TRI_RAGGED_FLUSH))
        barrier_flush(p, TRI_FLUSH_RAGGED);
    gc_work_dispose(p);
    if (p->work.flushed_work)
        store_relaxed(&p->heap->mark.any_flushed, true);
    RECORD(p, RAGGED_VISIT, p->id, p->work.flushed_work);
    p->work.flushed_work = false;
}

static enum tri_edge ragged(struct tri_g *g)
{
    for_each_p(g, visit);
    return TRI_EDGE_VISITED;
}

static enum tri_edge tally(struct tri_g *g)
{
    struct marker *mark = &g->heap->mark;
    if (!load_relaxed(&mark->any_flushed) || !has_safeguard(g->heap, TRI_FLUSHED_WORK))
        return TRI_EDGE_CLEAN;
    sema_release(p_of(g), &mark->world_sema);
    return TRI_EDGE_FLUSHED;
}

static enum tri_edge stop(struct tri_g *g)
{
    stop_the_world(g, TRI_PAUSE_MARK_TERMINATION);
    return TRI_EDGE_STOPPED;
}

static bool find_residue(struct tri_p *own)
{
    FOR_EACH_P (p, own->heap) {
        barrier_flush(p, TRI_FLUSH_RECHECK);
        if (!gc_work_is_empty(p)) {
            RECORD(own, RESIDUE, p->id, false);
            return true;
        }
    }
    if (!global_work_exists(own->heap))
        return false;
    RECORD(own, RESIDUE, 0, true);
    return true;
}

static enum tri_edge recheck(struct tri_g *g)
{
    if (has_safeguard(g->heap, TRI_RECHECK) && find_residue(p_of(g)))
        return TRI_EDGE_RESIDUE;
    return g->heap->mark.finds_leaks && !g->heap->mark.leaks_settled ? TRI_EDGE_LEAK_PENDING
                                                                     : TRI_EDGE_EMPTY;
}

static enum tri_edge restart(struct tri_g *g)
{
    g->heap->pace.totals.restarts++;
    start_the_world(g);
    sema_release(p_of(g), &g->heap->mark.world_sema);
    return TRI_EDGE_RESUMED;
}

static enum tri_edge do_node(struct tri_g *g, enum tri_edge arrived_by)
{
    switch (g->node) {
    case TRI_NODE_LOCK:
        sema_acquire(g, &g->heap->mark.done_sema);
        return TRI_EDGE_LOCKED;
    case TRI_NODE_CHECK:
        return check(g->heap, arrived_by);
    case TRI_NODE_GIVE_UP:
        return give_up(g);
    case TRI_NODE_BLOCK_WEAK:
        return block_weak(g);
    case TRI_NODE_RAGGED:
        return ragged(g);
    case TRI_NODE_TALLY:
        return tally(g);
    case TRI_NODE_STOP:
        return stop(g);
    case TRI_NODE_RECHECK:
        return recheck(g);
    case TRI_NODE_LEAKS:
        return leak_round(p_of(g));
    case TRI_NODE_RESTART:
        return restart(g);
    default:
        return do_ancestral_node(g);
    }
}

/* Other Ps can act between any two nodes, but only before the first and after these edges can it
 * matter. */
static bool lets_others_in(enum tri_edge edge)
{
    return edge == TRI_EDGE_QUIET || edge == TRI_EDGE_VISITED || edge == TRI_EDGE_FLUSHED ||
           edge == TRI_EDGE_RESUMED || edge == TRI_EDGE_RAN_DRY || edge == TRI_EDGE_CACHES_FLUSHED;
}

/* Follows the flowchart from the node that `edge` has led to. */
void gc_mark_done(struct tri_g *g, enum tri_edge edge)
{
    stack_lend(g);
    while (g->node != TRI_NODE_MARKING && g->node != TRI_NODE_FINISH) {
        p_of(g)->trail = edge;
        if (edge == TRI_EDGE_LAST)
            step_openly(g, TRI_AT_MARK_DONE);
        else if (lets_others_in(edge))
            step(p_of(g), TRI_AT_MARK_DONE);
        edge = do_node(g, edge);
        follow_edge(g, edge);
    }
    if (g->node == TRI_NODE_FINISH)
        gc_mark_termination(g);
    g->node = TRI_NODE_MARKING;
    stack_reclaim(g);
}
