/* core/mark/worker.c: background mark workers, which are Gs that a P picks like any other.
 *
 * Marking gets a quarter of the CPU: whole Ps (dedicated) and, where a quarter is no whole number,
 * a share of each P's time (fractional). A P with nothing else to do marks too (idle). */
#include "core/runtime.h"

constexpr int64_t LIMITER_INTERVAL = 10 * MILLISECOND;

static double fractional_share(const struct tri_p *p, int64_t running_for)
{
    int64_t elapsed = now(p->heap) - p->heap->mark.times.mark_start;
    return elapsed > 0 ? (double)(p->fractional_time + running_for) / (double)elapsed : 0;
}

/* A director stands in for the clock: it starts and stops fractional workers as it likes. */
bool fractional_should_stop(struct tri_p *p)
{
    return !is_directed(p->heap) && fractional_share(p, now(p->heap) - p->worker_start) >
                                        1.2 * p->heap->mark.fractional_goal;
}

/* For the monitor. Paying a P's share in small parts keeps each wait of its G short. */
bool fractional_is_due_locked(struct tri_p *p)
{
    const struct marker *mark = &p->heap->mark;
    return mark->blacken_enabled && p->g && p->g->kind != TRI_G_WORKER &&
           fractional_share(p, 0) < mark->fractional_goal;
}

static bool choose_mode(struct tri_p *p, bool p_is_idle, enum tri_worker_mode *mode)
{
    struct marker *mark = &p->heap->mark;
    if (load_relaxed(&mark->dedicated_places) > 0)
        *mode = TRI_WORKER_DEDICATED;
    else if (mark->fractional_goal > 0 &&
             (is_directed(p->heap) || fractional_share(p, 0) <= mark->fractional_goal))
        *mode = TRI_WORKER_FRACTIONAL;
    else if (p_is_idle && load_relaxed(&mark->idle_workers) < mark->idle_limit)
        *mode = TRI_WORKER_IDLE;
    else
        return false;
    return true;
}

/* The P's own if it is free, for its warm stack. A director knows a worker by its P. */
static struct tri_g *free_worker(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    for (int i = 0; i < (is_directed(heap) ? 1 : heap->procs); i++) {
        struct tri_g *g = heap->ps[(p->id + i) % heap->procs].worker;
        if (g->status == G_WAITING && g->stopped_for == TRI_STOP_NO_WORK)
            return g;
    }
    return nullptr;
}

static struct tri_g *worker_for(struct tri_p *p, bool p_is_idle, enum tri_worker_mode *mode)
{
    struct marker *mark = &p->heap->mark;
    bool wanted = mark->blacken_enabled && !load_relaxed(&mark->held_by_stress) &&
                  (mark_work_available(p) || load_relaxed(&mark->owes_worker));
    return wanted && choose_mode(p, p_is_idle, mode) ? free_worker(p) : nullptr;
}

bool worker_could_start(struct tri_p *p, bool p_is_idle)
{
    enum tri_worker_mode mode;
    return worker_for(p, p_is_idle, &mode) != nullptr;
}

struct tri_g *find_worker_locked(struct tri_p *p, bool p_is_idle)
{
    struct tri_heap *heap = p->heap;
    if (heap->mark.blacken_enabled && now(heap) - heap->pace.limiter.updated_at > LIMITER_INTERVAL)
        update_limiter_locked(p, false);
    struct tri_g *g = worker_for(p, p_is_idle, &p->worker_mode);
    if (g && p->worker_mode == TRI_WORKER_DEDICATED)
        sub_relaxed(&heap->mark.dedicated_places, 1);
    if (g && p->worker_mode == TRI_WORKER_IDLE)
        add_relaxed(&heap->mark.idle_workers, 1);
    return g;
}

static void preempt_another_locked(struct tri_p *own)
{
    for (int tries = 0; tries < 5; tries++) {
        struct tri_p *p = &own->heap->ps[next_random(&own->random) % (uint64_t)own->heap->procs];
        if (p != own && p->g && p->g->kind != TRI_G_WORKER) {
            fetch_or_seq_cst(&p->head.requests, REQUEST_PREEMPT);
            return;
        }
    }
}

/* There is more work than this P needs: get another P onto it, if a worker's place is free. */
void enlist_worker(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    p->work.wants_worker = false;
    bool any_idle = load_seq_cst(&heap->sched.idle_ps) > 0;
    bool place_free = load_relaxed(&heap->mark.dedicated_places) > 0;
    if (!heap->mark.blacken_enabled || is_directed(heap) || (!any_idle && !place_free))
        return;
    lock(&heap->sched.lock);
    if (heap->sched.idle_ps)
        wake_idle_p_locked(heap);
    else if (place_free)
        preempt_another_locked(p);
    unlock(&heap->sched.lock);
}

/* An assist near the end of marking can buy a G megabytes, while the last gray objects lie on its
 * own P. A worker should not wait for the end of that G's time slice. */
void give_way_past_goal(struct tri_p *p)
{
    const struct tri_heap *heap = p->heap;
    if (!is_directed(heap) && *assist_balance(p->g) > (int64_t)MIB &&
        load_relaxed(&heap->counts.live) > current_targets(heap).goal && mark_work_available(p))
        fetch_or_seq_cst(&p->head.requests, REQUEST_PREEMPT);
}

static void work_a_while(struct tri_p *p, const struct tri_g *g)
{
    struct tri_heap *heap = p->heap;
    enum tri_worker_mode mode = p->worker_mode;
    p->worker_start = now(heap);
    gc_begin_work(heap);
    if (heap->settings.stress)
        store_relaxed(&heap->mark.owes_worker, false);
    RECORD(p, WORKER_BEGIN, g->id, mode);
    int64_t work = gc_drain(p, mode);
    RECORD(p, WORKER_END, work);

    int64_t time = now(heap) - p->worker_start;
    add_relaxed(&heap->mark.times.by_mode[mode], time);
    if (mode == TRI_WORKER_DEDICATED) {
        add_relaxed(&heap->mark.dedicated_places, 1);
    } else if (mode == TRI_WORKER_FRACTIONAL) {
        p->fractional_time += time;
    } else {
        sub_relaxed(&heap->mark.idle_workers, 1);
        report_cpu(p, 0, time);
    }
}

void worker_main(struct tri_g *g, [[maybe_unused]] void *arg)
{
    for (;;) {
        work_a_while(p_of(g), g);
        if (gc_end_work(g))
            gc_mark_done(g, TRI_EDGE_LAST);
        lock(&g->heap->sched.lock);
        park_locked(g, TRI_STOP_NO_WORK);
    }
}
