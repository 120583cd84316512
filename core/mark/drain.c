/* core/mark/drain.c: the marking loop, for workers (gcDrain) and for assists (gcDrainN). */
#include "core/runtime.h"

enum {
    FLUSH_EVERY = 32000, /* units of scan work, between updates of the shared totals */
    CHECK_EVERY = 100000 /* between an idle or fractional worker's tests for leaving */
};

constexpr uint32_t MUST_LEAVE = REQUEST_STOP | REQUEST_VISIT;

static bool has_object(const struct tri_p *p)
{
    return p->work.primary && p->work.primary->count;
}

static bool has_span(const struct tri_p *p)
{
    return p->work.spans.head != p->work.spans.tail;
}

/* Nearest first. Whatever is found ends up in the primary workbuf or the span ring. */
static bool find_own_or_shared(struct tri_p *p)
{
    if (has_object(p))
        return true;
    span_queue_keep_order(p);
    return has_span(p) || workbuf_refill(p) || span_queue_take(p, p);
}

static bool find_work(struct tri_p *p)
{
    if (!load_relaxed(&p->heap->mark.full))
        workbuf_balance(p); /* others may be starving */
    if (find_own_or_shared(p))
        return true;
    barrier_flush(p, TRI_FLUSH_DRAIN);
    return find_own_or_shared(p);
}

static void scan_one(struct tri_p *p)
{
    if (has_object(p))
        scan_next_object(p);
    else
        scan_next_span(p);
    if (p->work.wants_worker)
        enlist_worker(p);
}

static int64_t flush_scan_work(struct tri_p *p)
{
    int64_t work = p->work.scan_work;
    p->work.scan_work = 0;
    add_relaxed(&p->heap->mark.heap_work, work);
    return work;
}

/* The point between two pieces of work, where nothing is in the P's hands. */
static bool asked_to_leave(struct tri_p *p, uint32_t requests)
{
    if (UNLIKELY(p->observed)) {
        p->trail = 0;
        step(p, TRI_AT_DRAIN);
    }
    return requests_of(p) & requests;
}

static bool worker_must_leave(struct tri_p *p, enum tri_worker_mode mode)
{
    if (!asked_to_leave(p, MUST_LEAVE | REQUEST_PREEMPT) || mode == TRI_WORKER_IN_PAUSE)
        return false;
    if (mode != TRI_WORKER_DEDICATED || requests_of(p) & MUST_LEAVE)
        return true;
    share_run_queue(p); /* a dedicated worker stays, and the Gs behind it go elsewhere */
    return false;
}

static bool worker_should_leave(struct tri_p *p, enum tri_worker_mode mode)
{
    if (mode == TRI_WORKER_IDLE)
        return load_relaxed(&p->heap->sched.runnable) > 0 && !is_directed(p->heap);
    return mode == TRI_WORKER_FRACTIONAL && fractional_should_stop(p);
}

static bool drain_roots(struct tri_p *p, enum tri_worker_mode mode, int64_t *done)
{
    for (int64_t work = 0; mark_next_roots(p, &work); work = 0) {
        if (p->work.wants_worker)
            enlist_worker(p);
        if (work == 0 && p->work.scan_work == 0 && !requests_of(p))
            continue; /* an empty job is not worth a step point */
        work += flush_scan_work(p);
        flush_background_credit(p, work);
        *done += work;
        if (worker_must_leave(p, mode) || worker_should_leave(p, mode))
            return false;
    }
    return true;
}

int64_t gc_drain(struct tri_p *p, enum tri_worker_mode mode)
{
    int64_t done = 0, next_check = CHECK_EVERY;
    bool staying = drain_roots(p, mode, &done);
    while (staying && (find_work(p) || span_queue_steal(p))) {
        scan_one(p);
        if (p->work.scan_work >= FLUSH_EVERY) {
            done += p->work.scan_work;
            flush_background_credit(p, flush_scan_work(p));
        }
        staying = !worker_must_leave(p, mode);
        if (done >= next_check) {
            next_check = done + CHECK_EVERY;
            staying = staying && !worker_should_leave(p, mode);
        }
    }
    done += p->work.scan_work;
    flush_background_credit(p, flush_scan_work(p));
    return done;
}

/* An assist wants to get back to its program, so it leaves root jobs, which can be long, to last.
 */
int64_t gc_drain_n(struct tri_p *p, int64_t budget)
{
    int64_t done = 0;
    while (done + p->work.scan_work < budget && !load_relaxed(&p->heap->pace.limited)) {
        if (find_work(p))
            scan_one(p);
        else if (!mark_next_roots(p, &done) && !span_queue_steal(p))
            break;
        if (asked_to_leave(p, MUST_LEAVE | REQUEST_PREEMPT))
            break;
    }
    return done + flush_scan_work(p);
}
