/* core/sched/world.c: safepoints, stopping the world, and the ragged barrier.
 *
 * Whoever starts a stop or a ragged barrier holds worldsema. A stopped P waits where it stands,
 * with its G and its thread, so that starting the world is one wake-up. */
#include "core/runtime.h"

static void answer_locked(struct tri_p *p, uint32_t request)
{
    fetch_and_seq_cst(&p->head.requests, ~request);
    if (--p->heap->sched.awaited_ps == 0)
        note_post(&p->heap->sched.answered);
}

static void await_answers_locked(struct tri_heap *heap)
{
    while (heap->sched.awaited_ps > 0)
        wait_locked(heap, &heap->sched.answered);
}

static void run_pause_task_locked(struct tri_p *p)
{
    p_func *task = p->heap->sched.pause_task;
    unlock(&p->heap->sched.lock);
    task(p);
    lock(&p->heap->sched.lock);
}

static void stay_stopped(struct tri_p *p)
{
    struct scheduler *sched = &p->heap->sched;
    windows_report(p);
    lock(&sched->lock);
    /* The request comes again for a task, or for the next pause if this thread is slow to wake. */
    while (sched->stopping && !sched->exiting) {
        if (!(requests_of(p) & REQUEST_STOP)) {
            wait_locked(p->heap, &sched->world);
            continue;
        }
        if (sched->pause_task)
            run_pause_task_locked(p);
        answer_locked(p, REQUEST_STOP);
    }
    if (sched->exiting && p->g)
        thread_switch(&p->m->thread, &p->m->thread.home); /* never to return */
    unlock(&sched->lock);
}

static void be_visited(struct tri_p *p)
{
    struct scheduler *sched = &p->heap->sched;
    p->visiting = true;
    sched->visit(p);
    p->visiting = false;
    lock(&sched->lock);
    p->borrowed = false;
    answer_locked(p, REQUEST_VISIT);
    unlock(&sched->lock);
}

/* Everything but preemption. The P's G, if it has one, is at a safepoint. */
void serve_requests(struct tri_p *p)
{
    struct tri_g *g = p->g;
    /* Cleared before lending, so that a scanner that asks after this is heard next time. */
    uint32_t requests = fetch_and_seq_cst(&p->head.requests, ~(uint32_t)REQUEST_STACK);
    if (g)
        stack_lend(g);
    if (requests & REQUEST_VISIT)
        be_visited(p);
    if (requests & REQUEST_STOP)
        stay_stopped(p);
    if (g)
        stack_reclaim(g);
}

/* A safepoint with no stress collection in it. */
void collector_safepoint(struct tri_g *g)
{
    for (;;) {
        struct tri_p *p = p_of(g);
        step(p, g->kind == TRI_G_SWEEPER || g->awaited_cycle ? TRI_AT_SWEEP : TRI_AT_SAFEPOINT);
        uint32_t requests = requests_of(p);
        if (!requests)
            return;
        if (requests != REQUEST_PREEMPT) {
            serve_requests(p);
            continue;
        }
        yield(g);
        if (!requests_of(p_of(g)))
            return; /* a director that picks this G again wants it to do something */
    }
}

void tri_safepoint(struct tri_g *g)
{
    if (g->heap->settings.stress)
        stress_collector(g);
    collector_safepoint(g);
}

static void request_locked(struct tri_p *own, uint32_t request, bool of_idle_ps)
{
    FOR_EACH_P (p, own->heap) {
        if (p != own && (of_idle_ps || !p->idle)) {
            fetch_or_seq_cst(&p->head.requests, request);
            own->heap->sched.awaited_ps++;
        }
    }
}

void stop_the_world(struct tri_g *g, enum tri_pause reason)
{
    struct tri_p *p = p_of(g);
    struct scheduler *sched = &g->heap->sched;
    stack_lend(g); /* a P that is waiting to scan it could not stop */
    windows_report(p);
    RECORD(p, PAUSE_BEGIN, reason);
    lock(&sched->lock);
    sched->pause_start = now(g->heap);
    sched->pause_reason = reason;
    update_limiter_locked(p, false);
    sched->stopping = true;
    request_locked(p, REQUEST_STOP, false);
    await_answers_locked(g->heap);
    sched->stopped = true;
    unlock(&sched->lock);
    RECORD(p, WORLD_STOPPED, 0);
}

static void count_pause(struct tri_heap *heap)
{
    struct tri_stats *totals = &heap->pace.totals;
    uint64_t length = (uint64_t)(now(heap) - heap->sched.pause_start);
    if (heap->sched.pause_reason == TRI_PAUSE_OTHER)
        return;
    totals->pauses++;
    totals->pause_total_ns += length;
    totals->pause_max_ns = MAX(totals->pause_max_ns, length);
    if (heap->sched.pause_reason == TRI_PAUSE_SWEEP_TERMINATION)
        totals->first_pause_ns = length;
    if (heap->mark.phase == TRI_PHASE_OFF)
        totals->last_pause_ns = length;
}

/* Idle Ps take the workers' places first. Only if some are left must a running G give way. */
static void put_ps_to_work_locked(struct tri_heap *heap)
{
    bool marking = heap->mark.blacken_enabled;
    int wanted = marking ? heap->sched.idle_ps : MIN(heap->sched.runnable, heap->sched.idle_ps);
    int places = marking ? MAX(heap->mark.dedicated_places, 1) - wanted : 0;
    FOR_EACH_P (p, heap)
        if (!p->idle && places-- > 0)
            fetch_or_seq_cst(&p->head.requests, REQUEST_PREEMPT);
    while (wanted-- > 0)
        wake_idle_p_locked(heap);
}

void start_the_world(struct tri_g *g)
{
    struct tri_p *p = p_of(g);
    struct scheduler *sched = &g->heap->sched;
    lock(&sched->lock);
    update_limiter_locked(p, sched->pause_reason != TRI_PAUSE_OTHER);
    count_pause(g->heap);
    RECORD(p, PAUSE_END, 0);
    sched->stopping = sched->stopped = false;
    if (!is_directed(g->heap))
        put_ps_to_work_locked(g->heap);
    unlock(&sched->lock);
    note_post(&sched->world);
    stack_reclaim(g);
}

/* Runs a task on every P at once, within a pause. */
void run_on_stopped_ps(struct tri_p *p, p_func *task)
{
    struct tri_heap *heap = p->heap;
    struct scheduler *sched = &heap->sched;
    lock(&sched->lock);
    sched->pause_task = task;
    /* With the program stopped the order of marking cannot matter, so a director is spared it. */
    if (!is_directed(heap)) {
        FOR_EACH_P (other, heap)
            if (other->idle)
                start_p_locked(other);
        request_locked(p, REQUEST_STOP, false);
        note_post(&sched->world);
    }
    run_pause_task_locked(p);
    await_answers_locked(heap);
    sched->pause_task = nullptr;
    unlock(&sched->lock);
}

static bool visit_an_idle_p_locked(struct tri_heap *heap)
{
    FOR_EACH_P (p, heap) {
        if (!p->idle || !(requests_of(p) & REQUEST_VISIT))
            continue;
        p->borrowed = true;
        unlock(&heap->sched.lock);
        be_visited(p);
        lock(&heap->sched.lock);
        if (heap->sched.runnable)
            wake_idle_p_locked(heap);
        return true;
    }
    return false;
}

/* The ragged barrier: each P runs `visit` at its next safepoint and carries on at once. */
void for_each_p(struct tri_g *g, p_func *visit)
{
    struct tri_heap *heap = g->heap;
    struct tri_p *p = p_of(g);
    stack_lend(g);
    lock(&heap->sched.lock);
    heap->sched.visit = visit;
    request_locked(p, REQUEST_VISIT, true);
    unlock(&heap->sched.lock);
    visit(p);
    lock(&heap->sched.lock);
    p->point = TRI_AT_MARK_DONE;
    while (heap->sched.awaited_ps > 0)
        if (!visit_an_idle_p_locked(heap))
            wait_locked(heap, &heap->sched.answered);
    unlock(&heap->sched.lock);
    stack_reclaim(g);
}

/* A pause that is not the collector's. It waits for any marking to end. */
void stop_between_cycles(struct tri_g *g)
{
    store_relaxed(&g->heap->mark.held_by_stress, false);
    sema_acquire(g, &g->heap->mark.gc_sema);
    sema_acquire(g, &g->heap->mark.world_sema);
    stop_the_world(g, TRI_PAUSE_OTHER);
}

void start_between_cycles(struct tri_g *g)
{
    start_the_world(g);
    sema_release(p_of(g), &g->heap->mark.world_sema);
    sema_release(p_of(g), &g->heap->mark.gc_sema);
}
