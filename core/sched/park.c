/* core/sched/park.c: a G stops running, and is made runnable again. */
#include "core/runtime.h"

/* A nullptr P means the global queue. */
static void enqueue_locked(struct tri_g *g, struct tri_p *p)
{
    struct tri_heap *heap = g->heap;
    if (is_directed(heap))
        p = &heap->ps[g->home_p];
    g->status = G_RUNNABLE;
    g_queue_push(p ? &p->run_queue : &heap->sched.global, g);
    add_relaxed(&heap->sched.runnable, 1);
}

void ready_locked(struct tri_g *g, struct tri_p *waker)
{
    enqueue_locked(g, waker);
    wake_idle_p_locked(g->heap);
}

void ready(struct tri_g *g, struct tri_p *waker)
{
    lock(&g->heap->sched.lock);
    ready_locked(g, waker);
    unlock(&waker->heap->sched.lock);
}

void ready_all_locked(struct g_queue *queue, struct tri_p *waker)
{
    for (struct tri_g *g; (g = g_queue_pop(queue));)
        ready_locked(g, waker);
}

void ready_all(struct g_queue *queue, struct tri_p *waker)
{
    lock(&waker->heap->sched.lock);
    ready_all_locked(queue, waker);
    unlock(&waker->heap->sched.lock);
}

/* For a P that will not look at its queue for a while. */
void share_run_queue(struct tri_p *p)
{
    struct scheduler *sched = &p->heap->sched;
    lock(&sched->lock);
    fetch_and_seq_cst(&p->head.requests, ~(uint32_t)REQUEST_PREEMPT);
    for (struct tri_g *g; !is_directed(p->heap) && (g = g_queue_pop(&p->run_queue));)
        g_queue_push(&sched->global, g);
    unlock(&sched->lock);
}

void end_running_locked(struct tri_g *g, enum tri_stop reason)
{
    struct tri_p *p = p_of(g);
    if (RECORDS(p, G_STOP)) {
        windows_report(p);
        if (!g->lent)
            record_roots(p, g);
        RECORD_NOW(p, G_STOP, g->id, reason);
    }
    if (reason == TRI_STOP_EXIT)
        store_relaxed(&g->id, 0);
    g->stopped_for = reason;
    p->g = nullptr;
    stack_lend(g);
}

/* Gives up the thread, and the P if it has one, until some P picks this G. */
static void wait_for_p_locked(struct tri_g *g)
{
    struct m *m = g->m;
    if (g->kind != TRI_G_THREAD) {
        thread_switch(&m->thread, &m->thread.home);
    } else {
        if (m->p)
            hand_off_p_locked(m->p);
        wait_locked(g->heap, &m->given_p);
        unlock(&g->heap->sched.lock);
    }
    stack_reclaim(g);
}

void park_locked(struct tri_g *g, enum tri_stop reason)
{
    end_running_locked(g, reason);
    g->status = G_WAITING;
    wait_for_p_locked(g);
}

void park_on_locked(struct tri_g *g, struct g_queue *queue, enum tri_stop reason)
{
    g_queue_push(queue, g);
    park_locked(g, reason);
}

void yield(struct tri_g *g)
{
    lock(&g->heap->sched.lock);
    end_running_locked(g, TRI_STOP_YIELD);
    enqueue_locked(g, nullptr);
    wait_for_p_locked(g);
}

void tri_yield(struct tri_g *g)
{
    if (!is_directed(g->heap))
        yield(g);
    tri_poll(g);
}

void tri_blocking_begin(struct tri_g *g)
{
    if (is_directed(g->heap))
        return;
    lock(&g->heap->sched.lock);
    end_running_locked(g, TRI_STOP_BLOCKING_CALL);
    g->heap->sched.outside++;
    hand_off_p_locked(p_of(g));
    unlock(&g->heap->sched.lock);
}

void tri_blocking_end(struct tri_g *g)
{
    struct scheduler *sched = &g->heap->sched;
    if (is_directed(g->heap))
        return;
    lock(&sched->lock);
    sched->outside--;
    struct tri_p *p = sched->program_held ? nullptr : take_idle_p_locked(g->heap);
    if (p) {
        begin_running_locked(p, g);
        unlock(&sched->lock);
        stack_reclaim(g);
    } else {
        enqueue_locked(g, nullptr);
        wait_for_p_locked(g);
    }
}

void sema_acquire(struct tri_g *g, struct sema *sema)
{
    struct lock *mutex = &g->heap->sched.lock;
    for (lock(mutex); sema->taken; lock(mutex))
        park_on_locked(g, &sema->waiters, TRI_STOP_SEMA);
    sema->taken = true;
    unlock(mutex);
}

/* Wakes every waiter instead of handing over, since a held program's G could not use it. */
void sema_release(struct tri_p *p, struct sema *sema)
{
    lock(&p->heap->sched.lock);
    sema->taken = false;
    ready_all_locked(&sema->waiters, p);
    unlock(&p->heap->sched.lock);
}

void hold_program(struct tri_p *p, bool held)
{
    struct tri_heap *heap = p->heap;
    lock(&heap->sched.lock);
    heap->sched.program_held = held;
    ready_all_locked(&heap->sched.held, nullptr);
    FOR_EACH_P (other, heap)
        if (held && !other->idle)
            fetch_or_seq_cst(&other->head.requests, REQUEST_PREEMPT);
    unlock(&heap->sched.lock);
}
