/* core/mark/assist.c: a G that allocates during marking pays for it in scan work, so that marking
 * ends before the heap reaches its goal however fast the program allocates. */
#include "core/runtime.h"

enum { LEAST_ASSIST_WORK = 64 << 10 }; /* paying ahead keeps assists from being many and tiny */

constexpr int64_t REPORT_AFTER = 5 * MICROSECOND;

/* Zeroed on first use in each cycle, so that the first pause need not visit every G. */
int64_t *assist_balance(struct tri_g *g)
{
    if (g->assist_cycle != g->heap->mark.cycle) {
        g->assist_cycle = g->heap->mark.cycle;
        g->assist_bytes = 0;
    }
    return &g->assist_bytes;
}

static int64_t scale(int64_t amount, double factor)
{
    return (int64_t)MIN(tri_pacer_saturate((double)amount * factor), (uint64_t)INT64_MAX / 4);
}

static void count_assist_time(struct tri_p *p, int64_t time)
{
    add_relaxed(&p->heap->mark.times.assist, time);
    p->unreported_assist_time += time;
    if (p->unreported_assist_time > REPORT_AFTER) {
        report_cpu(p, p->unreported_assist_time, 0);
        p->unreported_assist_time = 0;
    }
}

static void mark_for_debt(struct tri_g *g, int64_t debt, double work_per_byte, int64_t credit,
                          int64_t work)
{
    struct tri_p *p = p_of(g);
    int64_t start = now(g->heap);
    stack_lend(g); /* so that it can scan its own stack, and two assists each other's */
    gc_begin_work(g->heap);
    RECORD(p, ASSIST_BEGIN, g->id, debt, tri_field_from_real(work_per_byte), credit, work);
    int64_t done = gc_drain_n(p, work);
    g->assist_bytes += 1 + scale(done, 1 / work_per_byte);
    RECORD(p, ASSIST_END, done, g->assist_bytes);
    count_assist_time(p, now(g->heap) - start);
    if (gc_end_work(g))
        gc_mark_done(g, TRI_EDGE_LAST);
    stack_reclaim(g);
}

static void pay(struct tri_g *g)
{
    struct marker *mark = &g->heap->mark;
    double work_per_byte = current_assist_ratio(g->heap);
    int64_t debt = -g->assist_bytes, work = scale(debt, work_per_byte);
    int64_t covered = work < LEAST_ASSIST_WORK ? scale(LEAST_ASSIST_WORK, 1 / work_per_byte) : debt;
    work = MAX(work, LEAST_ASSIST_WORK);

    /* Two Gs may spend the same credit. The pool then goes negative, and the workers refill it. */
    int64_t credit = load_relaxed(&mark->credit);
    credit = MAX(MIN(credit, work), 0);
    if (credit)
        sub_relaxed(&mark->credit, credit);
    if (credit == work) {
        g->assist_bytes += MAX(covered, debt);
        RECORD(p_of(g), ASSIST_CREDIT, g->id, debt, credit);
        return;
    }
    if (credit)
        g->assist_bytes += 1 + scale(credit, 1 / work_per_byte);
    mark_for_debt(g, debt, work_per_byte, credit, work - credit);
}

static void wait_for_credit(struct tri_g *g)
{
    struct marker *mark = &g->heap->mark;
    lock(&g->heap->sched.lock);
    /* Sequentially consistent, against flush_background_credit(): one of us sees the other. */
    add_seq_cst(&mark->parked_assists, 1);
    if (load_seq_cst(&mark->credit) > 0) {
        sub_seq_cst(&mark->parked_assists, 1);
        unlock(&g->heap->sched.lock);
        return;
    }
    RECORD(p_of(g), ASSIST_PARK, g->id, -g->assist_bytes);
    park_on_locked(g, &mark->assists, TRI_STOP_ASSIST);
}

static bool must_assist(struct tri_g *g)
{
    return g->heap->mark.blacken_enabled && *assist_balance(g) < 0 &&
           !load_relaxed(&g->heap->pace.limited);
}

void assist_charge(struct tri_g *g, size_t bytes)
{
    if (!g->heap->settings.assists)
        return;
    *assist_balance(g) -= (int64_t)bytes;
    while (must_assist(g)) {
        pay(g);
        if (requests_of(p_of(g)))
            collector_safepoint(g);
        else if (must_assist(g))
            wait_for_credit(g);
    }
}

static void wake_assist_locked(struct tri_p *p, struct tri_g *g, bool paid)
{
    g->assist_bytes = 0;
    sub_seq_cst(&p->heap->mark.parked_assists, 1);
    RECORD(p, ASSIST_WAKE, g->id, paid);
    ready_locked(g, nullptr);
}

static int64_t pay_parked_assists(struct tri_p *p, int64_t work)
{
    struct marker *mark = &p->heap->mark;
    double work_per_byte = current_assist_ratio(p->heap);
    int64_t bytes = scale(work, 1 / work_per_byte);
    lock(&p->heap->sched.lock);
    for (struct tri_g *g; bytes > 0 && (g = g_queue_pop(&mark->assists));) {
        g->assist_bytes += bytes;
        bytes = MAX(g->assist_bytes, 0);
        if (g->assist_bytes >= 0)
            wake_assist_locked(p, g, true);
        else /* to the back, so that one huge debt does not hold up the small ones */
            g_queue_push(&mark->assists, g);
    }
    unlock(&p->heap->sched.lock);
    return scale(bytes, work_per_byte);
}

/* A worker's scan work goes to the Gs that wait for it, and the rest to the pool. */
void flush_background_credit(struct tri_p *p, int64_t work)
{
    if (work > 0 && load_seq_cst(&p->heap->mark.parked_assists))
        work = pay_parked_assists(p, work);
    if (work > 0)
        add_seq_cst(&p->heap->mark.credit, work);
}

void wake_all_assists(struct tri_p *p)
{
    lock(&p->heap->sched.lock);
    for (struct tri_g *g; (g = g_queue_pop(&p->heap->mark.assists));)
        wake_assist_locked(p, g, false);
    unlock(&p->heap->sched.lock);
}

/* For stress: scans the roots and stops there. A worker must follow even if nothing is gray. */
void assist_with_roots(struct tri_g *g)
{
    struct tri_p *p = p_of(g);
    int64_t done = 0;
    stack_lend(g);
    gc_begin_work(g->heap);
    RECORD(p, WORKER_BEGIN, g->id, TRI_WORKER_FRACTIONAL);
    while (mark_next_roots(p, &done))
        continue;
    RECORD(p, WORKER_END, done);
    sub_seq_cst(&g->heap->mark.marking, 1);
    store_relaxed(&g->heap->mark.owes_worker, true);
    stack_reclaim(g);
}
