/* core/sched/sched.c: what a P runs next, and passing Ps between threads. */
#include "core/runtime.h"

enum { GLOBAL_QUEUE_TURN = 61 }; /* so that two Gs waking each other cannot starve the rest */

constexpr int64_t STEAL_DELAY = 3 * MICROSECOND; /* as for Go's runnext */

/* Waits with the lock let go, and returns with it held. */
void wait_locked(struct tri_heap *heap, struct note *note)
{
    uint32_t seen = note_read(note);
    unlock(&heap->sched.lock);
    note_wait(&heap->driver, note, seen, NEVER);
    lock(&heap->sched.lock);
}

static void acquire_p(struct tri_p *p)
{
    struct scheduler *sched = &p->heap->sched;
    p->idle = false;
    sub_seq_cst(&sched->idle_ps, 1);
    sched->idle_time += now(p->heap) - p->idle_since;
    sched->deadlocked = false;
    if (sched->monitor_resting) {
        sched->monitor_resting = false;
        note_post(&sched->monitor_call);
    }
}

static void release_p(struct tri_p *p)
{
    struct scheduler *sched = &p->heap->sched;
    windows_report(p);
    p->m->p = nullptr;
    p->m = nullptr;
    p->idle = true;
    p->idle_since = now(p->heap);
    add_seq_cst(&sched->idle_ps, 1);
    /* Going idle answers a stop. A visit it leaves to the initiator, who must hear of that. */
    uint32_t requests = fetch_and_seq_cst(&p->head.requests, REQUEST_VISIT | REQUEST_ALWAYS);
    if (requests & REQUEST_STOP)
        sched->awaited_ps--;
    if (requests & (REQUEST_STOP | REQUEST_VISIT))
        note_post(&sched->answered);
}

static struct tri_p *find_idle_p(struct tri_heap *heap)
{
    if (heap->sched.idle_ps == 0 || heap->sched.stopping)
        return nullptr;
    FOR_EACH_P (p, heap)
        if (p->idle && !p->borrowed)
            return p;
    return nullptr;
}

struct tri_p *take_idle_p_locked(struct tri_heap *heap)
{
    struct tri_p *p = find_idle_p(heap);
    if (p)
        acquire_p(p);
    return p;
}

void begin_running_locked(struct tri_p *p, struct tri_g *g)
{
    g->status = G_RUNNING;
    store_relaxed(&g->head.p, &p->head);
    p->g = g;
    p->m = g->m;
    p->m->p = p;
    p->switches++;
    RECORD_NOW(p, G_START, g->id);
}

static struct tri_g *pop_runnable(struct scheduler *sched, struct g_queue *queue)
{
    for (struct tri_g *g; (g = g_queue_pop(queue));) {
        sub_relaxed(&sched->runnable, 1);
        if (!sched->program_held || g->kind == TRI_G_WORKER)
            return g;
        g_queue_push(&sched->held, g);
    }
    return nullptr;
}

/* A G that wakes another often blocks a moment later, and its P then runs the other with a warm
 * cache. So a lone G is stolen only if its P has not switched since the last look. */
static bool may_steal_from(struct tri_p *victim)
{
    struct g_queue *queue = &victim->run_queue;
    bool stuck = victim->switches == victim->switches_seen_by_thief;
    victim->switches_seen_by_thief = victim->switches;
    return stuck || victim->idle || queue->head != queue->tail || victim->heap->driver.stepped;
}

static struct tri_g *find_queued(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    struct tri_g *g = nullptr;
    if (p->switches % GLOBAL_QUEUE_TURN == 0)
        g = pop_runnable(&heap->sched, &heap->sched.global);
    if (!g)
        g = pop_runnable(&heap->sched, &p->run_queue);
    if (!g)
        g = pop_runnable(&heap->sched, &heap->sched.global);
    for (int i = 1; !g && heap->sched.runnable && i < heap->procs; i++) {
        struct tri_p *victim = &heap->ps[(p->id + i) % heap->procs];
        if (may_steal_from(victim))
            g = pop_runnable(&heap->sched, &victim->run_queue);
    }
    return g;
}

/* The order is the collector's claim on the CPU: its quarter first, and then what is spare. */
static struct tri_g *find_work(struct tri_p *p)
{
    if (is_directed(p->heap))
        return take_directed_locked(p);
    struct tri_g *g = find_worker_locked(p, false);
    if (!g)
        g = find_queued(p);
    return g ? g : find_worker_locked(p, true);
}

static void give_p(struct m *m, struct tri_p *p)
{
    acquire_p(p);
    m->p = p;
    p->m = m;
}

static void go_idle(struct m *m)
{
    struct tri_p *p = m->p;
    release_p(p);
    /* Whoever published mark work a moment ago saw no idle P to wake, so look once more. */
    if (!is_directed(m->heap) && worker_could_start(p, true))
        give_p(m, p);
}

static void wait_to_steal(struct scheduler *sched)
{
    unlock(&sched->lock);
    spin_for(STEAL_DELAY);
    lock(&sched->lock);
}

/* nullptr when the heap is being freed. */
static struct tri_g *find_runnable(struct m *m)
{
    struct scheduler *sched = &m->heap->sched;
    while (!sched->exiting) {
        struct tri_p *p = m->p;
        if (!p) {
            m->next_idle = sched->idle_ms;
            sched->idle_ms = m;
            wait_locked(m->heap, &m->given_p);
        } else if (requests_of(p) & (REQUEST_STOP | REQUEST_VISIT)) {
            unlock(&sched->lock);
            serve_requests(p);
            lock(&sched->lock);
        } else {
            if (requests_of(p))
                fetch_and_seq_cst(&p->head.requests, REQUEST_ALWAYS);
            struct tri_g *g = find_work(p);
            if (g)
                return g;
            if (sched->runnable && !m->heap->driver.stepped)
                wait_to_steal(sched);
            else
                go_idle(m);
        }
    }
    return nullptr;
}

static void execute(struct m *m, struct tri_g *g)
{
    struct tri_p *p = m->p;
    if (m->heap->sched.runnable)
        wake_idle_p_locked(m->heap);
    if (g->kind == TRI_G_THREAD) { /* it runs on its own thread, so the P goes there */
        m->p = nullptr;
        begin_running_locked(p, g);
        note_post(&g->m->given_p);
        return;
    }
    g->m = m;
    begin_running_locked(p, g);
    unlock(&m->heap->sched.lock);
    thread_switch(&m->thread, &g->fiber);
}

static void m_main(void *arg)
{
    struct m *m = arg;
    lock(&m->heap->sched.lock);
    for (struct tri_g *g; (g = find_runnable(m));)
        execute(m, g);
    unlock(&m->heap->sched.lock);
}

bool start_thread_locked(struct tri_heap *heap, struct thread *thread, void (*main)(void *),
                         void *arg)
{
    if (heap->driver.stepped) {
        if (!stack_pool_get(heap->stacks, heap->sched.stacks_made, &thread->home.stack))
            return false;
        heap->sched.stacks_made++;
    }
    return thread_start(&heap->driver, thread, main, arg);
}

/* An M whose thread could not be started stays first in the idle list, for the next attempt. */
static struct m *take_m(struct tri_heap *heap)
{
    struct scheduler *sched = &heap->sched;
    if (!sched->idle_ms)
        sched->idle_ms = metadata_alloc(heap, sizeof(struct m));
    struct m *m = sched->idle_ms;
    if (!m)
        return nullptr;
    if (!m->heap) {
        m->heap = heap;
        if (!start_thread_locked(heap, &m->thread, m_main, m)) {
            m->heap = nullptr;
            return nullptr;
        }
    }
    sched->idle_ms = m->next_idle;
    return m;
}

/* If no thread can be had the P stays idle, and the monitor tries again. */
bool start_p_locked(struct tri_p *p)
{
    struct m *m = take_m(p->heap);
    if (m) {
        give_p(m, p);
        note_post(&m->given_p);
    }
    return m != nullptr;
}

void wake_idle_p_locked(struct tri_heap *heap)
{
    struct tri_p *p = find_idle_p(heap);
    if (p && !is_directed(heap))
        start_p_locked(p);
}

void hand_off_p_locked(struct tri_p *p)
{
    release_p(p);
    if (!p->heap->sched.stopping && (p->heap->sched.runnable || worker_could_start(p, true)))
        start_p_locked(p);
}
