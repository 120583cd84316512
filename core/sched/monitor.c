/* core/sched/monitor.c: the one thread without a P. It wakes sleepers, preempts long runs, starts
 * a cycle after two minutes without one, and notices deadlock. Go's counterpart: sysmon. */
#include "core/runtime.h"

constexpr int64_t TICK = 5 * MILLISECOND;
constexpr int64_t TIME_SLICE = 10 * MILLISECOND;
constexpr int64_t RESTING_TICK = SECOND;

/* Sleepers form a pairing heap, earliest on top. */
static struct tri_g *meld(struct tri_g *a, struct tri_g *b)
{
    if (!a || !b)
        return a ? a : b;
    struct tri_g *top = b->wake_at < a->wake_at ? b : a, *below = top == a ? b : a;
    below->next = top->later;
    top->later = below;
    return top;
}

static struct tri_g *meld_children(struct tri_g *child)
{
    struct tri_g *pairs = nullptr, *top = nullptr;
    while (child) {
        struct tri_g *second = child->next, *rest = second ? second->next : nullptr;
        struct tri_g *pair = meld(child, second);
        pair->next = pairs;
        pairs = pair;
        child = rest;
    }
    for (struct tri_g *rest; pairs; pairs = rest) {
        rest = pairs->next;
        top = meld(top, pairs);
    }
    return top;
}

void tri_sleep(struct tri_g *g, int64_t ns)
{
    struct scheduler *sched = &g->heap->sched;
    if (is_directed(g->heap)) { /* a director decides when each G goes on */
        tri_poll(g);
        return;
    }
    if (ckd_add(&g->wake_at, now(g->heap), MAX(ns, 0)))
        g->wake_at = NEVER;
    g->later = nullptr;
    lock(&sched->lock);
    sched->sleepers = meld(sched->sleepers, g);
    sched->outside += g->kind != TRI_G_SCAVENGER;
    if (sched->sleepers == g)
        note_post(&sched->monitor_call);
    park_locked(g, TRI_STOP_SLEEP);
}

int64_t tri_now(const struct tri_heap *heap)
{
    return now(heap);
}

static void wake_sleepers(struct scheduler *sched, int64_t time)
{
    while (sched->sleepers && sched->sleepers->wake_at <= time) {
        struct tri_g *g = sched->sleepers;
        sched->sleepers = meld_children(g->later);
        sched->outside -= g->kind != TRI_G_SCAVENGER;
        ready_locked(g, nullptr);
    }
}

static void preempt_long_runs(struct tri_heap *heap, int64_t time)
{
    FOR_EACH_P (p, heap) {
        if (p->idle || p->switches != p->switches_seen) {
            p->switches_seen = p->switches;
            p->seen_at = time;
        }
        if (time - p->seen_at >= TIME_SLICE || fractional_is_due_locked(p))
            fetch_or_seq_cst(&p->head.requests, REQUEST_PREEMPT);
    }
}

static void timer_main(struct tri_g *g, [[maybe_unused]] void *arg)
{
    for (;;) {
        gc_start(g, TRI_TRIGGER_TIME, 0);
        lock(&g->heap->sched.lock);
        park_locked(g, TRI_STOP_NO_WORK);
    }
}

static void start_overdue_cycle(struct tri_heap *heap)
{
    if (heap->sched.stopping || !trigger_holds(heap, TRI_TRIGGER_TIME, 0))
        return;
    if (!heap->timer_g) {
        unlock(&heap->sched.lock);
        struct tri_g *g = g_new(heap, nullptr, TRI_G_TIMER, timer_main, nullptr);
        lock(&heap->sched.lock);
        heap->timer_g = g;
    }
    struct tri_g *g = heap->timer_g;
    if (g && g->status == G_WAITING && g->stopped_for == TRI_STOP_NO_WORK)
        ready_locked(g, nullptr);
}

/* Returns whether there is nothing to watch until a sleeper wakes or a P is taken. */
static bool inspect(struct tri_heap *heap, int64_t time)
{
    struct scheduler *sched = &heap->sched;
    wake_sleepers(sched, time);
    start_overdue_cycle(heap);
    if (sched->stopping)
        return false;
    preempt_long_runs(heap, time);
    store_relaxed(&heap->mark.held_by_stress, false); /* its G may never poll again */
    /* Work that a failed thread creation or a fractional worker's rest has left waiting. */
    bool marking = heap->mark.blacken_enabled;
    if (sched->runnable || marking)
        wake_idle_p_locked(heap);
    bool at_rest = sched->idle_ps == heap->procs && !sched->runnable && !marking;
    if (at_rest && !sched->outside && !sched->deadlocked) {
        sched->deadlocked = true;
        note_post(&sched->finished);
    }
    return at_rest;
}

static void monitor_main(void *arg)
{
    struct tri_heap *heap = arg;
    struct scheduler *sched = &heap->sched;
    for (lock(&sched->lock); !sched->exiting; lock(&sched->lock)) {
        uint32_t seen = note_read(&sched->monitor_call);
        int64_t time = now(heap);
        sched->monitor_resting = inspect(heap, time);
        int64_t deadline = time + (sched->monitor_resting ? RESTING_TICK : TICK);
        if (sched->sleepers)
            deadline = MIN(deadline, sched->sleepers->wake_at);
        unlock(&sched->lock);
        note_wait(&heap->driver, &sched->monitor_call, seen, deadline);
    }
    unlock(&sched->lock);
}

bool monitor_start(struct tri_heap *heap)
{
    struct scheduler *sched = &heap->sched;
    lock(&sched->lock);
    bool started = sched->monitor_started || is_directed(heap) ||
                   start_thread_locked(heap, &heap->monitor, monitor_main, heap);
    sched->monitor_started = started;
    unlock(&sched->lock);
    return started;
}
