/* core/mark/cycle.c: starting a cycle. A whole one goes like this:
 *
 * 1. A trigger fires: the heap has grown, two minutes have passed, or the program asks.
 * 2. First pause (here). Finish the last sweep, turn the barrier on, number the root jobs.
 *    Nothing is scanned.
 * 3. Concurrent marking. Workers (worker.c) and allocating Gs in debt (assist.c) drain (drain.c):
 *    root jobs first (roots.c), then queued spans (scanspan.c) and objects (scanobject.c). The
 *    program's stores pass through the barrier (barrier.c), and its new objects are black.
 * 4. Whoever stops marking last asks whether marking is done (done.c).
 * 5. Last pause (termination.c). Turn the barrier off and set the next goal. Nothing is marked.
 * 6. Concurrent sweep (core/sweep), by a background G and by allocation.
 *
 * No thread is in charge: whoever sees a transition's condition takes its semaphore, looks again,
 * and makes it. Go's counterpart: runtime/mgc.go. */
#include "core/heap/object.h"

constexpr int64_t LONGEST_WITHOUT_CYCLE = 120 * SECOND;

/* Cycle numbers wrap round. */
static bool is_before(uint32_t cycle, uint32_t other)
{
    return (int32_t)(cycle - other) < 0;
}

bool trigger_holds(struct tri_heap *heap, enum tri_trigger trigger, uint32_t cycle)
{
    if (heap->mark.phase != TRI_PHASE_OFF || load_relaxed(&heap->closing))
        return false;
    if (trigger == TRI_TRIGGER_HEAP)
        return load_relaxed(&heap->counts.live) >= current_targets(heap).trigger;
    if (trigger == TRI_TRIGGER_TIME)
        return heap->pace.pacer.gogc != TRI_OFF && heap->pace.totals.cycles > 0 &&
               now(heap) - heap->pace.last_cycle_end > LONGEST_WITHOUT_CYCLE;
    return is_before(heap->mark.cycle, cycle);
}

void set_phase(struct tri_p *p, enum tri_phase phase)
{
    struct tri_heap *heap = p->heap;
    bool late = phase == TRI_PHASE_MARK && !has_safeguard(heap, TRI_BARRIER_FIRST);
    heap->mark.phase = phase;
    heap->mark.allocate_black = phase != TRI_PHASE_OFF && !heap->settings.allocate_white &&
                                has_safeguard(heap, TRI_ALLOCATE_BLACK);
    /* Following pointers within a span relies on new objects being black: see make_mixed(). */
    heap->mark.follow_in_span = heap->settings.follow_in_span && heap->mark.allocate_black;
    FOR_EACH_P (each, heap)
        barrier_set(each, phase != TRI_PHASE_OFF && !late);
    RECORD(p, PHASE, phase);
}

void enable_blackening(struct tri_p *p, bool on)
{
    p->heap->mark.blacken_enabled = on;
    RECORD(p, BLACKEN_ENABLED, on);
}

static void begin_cycle(struct tri_p *p, enum tri_trigger trigger)
{
    struct tri_heap *heap = p->heap;
    struct marker *mark = &heap->mark;
    mark->cycle++;
    mark->trigger = trigger;
    mark->finds_leaks = swap_seq_cst(&mark->leaks_wanted, false);
    mark->in_mark_2 = mark->leaks_settled = false;
    mark->next_job = mark->job_count = mark->listed_stacks = 0;
    mark->marked_bytes = mark->marked_objects = mark->credit = 0;
    mark->heap_work = mark->stack_work = mark->globals_work = 0;
    mark->times = (struct cycle_times){.start = heap->sched.pause_start};
    RECORD(p, CYCLE_BEGIN, mark->cycle, trigger, heap->counts.live, mark->finds_leaks);
    pace_start_cycle(p);
}

/* Carving from a tiny block marks nothing, so each current one must be marked beforehand. */
static void mark_tiny_blocks(struct tri_heap *heap)
{
    FOR_EACH_P (p, heap)
        if (p->cache.tiny && has_safeguard(heap, TRI_TINY_MARK))
            shade_directly(p, p->cache.tiny, TRI_SHADE_TINY_BLOCK);
}

static void first_pause(struct tri_p *p, enum tri_trigger trigger)
{
    struct tri_heap *heap = p->heap;
    while (sweep_some(p, TRI_SWEEP_LEFTOVER))
        continue;
    FOR_EACH_P (each, heap)
        windows_close(each);
    age_pools(p);
    begin_cycle(p, trigger);
    set_phase(p, TRI_PHASE_MARK);
    mark_tiny_blocks(heap);
    enable_blackening(p, true);

    struct root_plan plan = plan_all_roots(heap);
    if (heap->mark.finds_leaks)
        withhold_leak_candidates(p, &plan);
    if (heap->settings.stacks == TRI_SCAN_IN_FIRST_PAUSE)
        scan_stacks_in_pause(p, &plan);
    plan_roots(p, plan);
    heap->mark.times.mark_start = now(heap);
}

static void start_barrier_late(struct tri_p *p)
{
    barrier_set(p, true);
    RECORD(p, BARRIER_LATE, p->id);
}

static void start_marking(struct tri_g *g)
{
    struct tri_heap *heap = g->heap;
    if (heap->settings.gcstoptheworld)
        hold_program(p_of(g), true);
    start_the_world(g);
    if (!has_safeguard(heap, TRI_BARRIER_FIRST)) {
        stack_lend(g);
        step_openly(g, TRI_AT_START_BARRIER);
        for_each_p(g, start_barrier_late);
        stack_reclaim(g);
    }
    sema_release(p_of(g), &heap->mark.world_sema);
}

void gc_start(struct tri_g *g, enum tri_trigger trigger, uint32_t cycle)
{
    struct tri_heap *heap = g->heap;
    struct marker *mark = &heap->mark;
    /* What is swept out here need not be swept in the pause. */
    while (trigger_holds(heap, trigger, cycle) && sweep_some(p_of(g), TRI_SWEEP_LEFTOVER))
        collector_safepoint(g);

    sema_acquire(g, &mark->start_sema);
    if (trigger_holds(heap, trigger, cycle)) {
        sema_acquire(g, &mark->gc_sema); /* until the last pause has ended */
        sema_acquire(g, &mark->world_sema);
        stop_the_world(g, TRI_PAUSE_SWEEP_TERMINATION);
        first_pause(p_of(g), trigger);
        if (heap->settings.termination == TRI_ONE_PAUSE)
            mark_in_one_pause(g);
        else
            start_marking(g);
    }
    sema_release(p_of(g), &mark->start_sema);
    if (requests_of(p_of(g)) & REQUEST_PREEMPT && !is_directed(heap))
        collector_safepoint(g); /* a worker needs this P */
}

static void wait_for_mark_end(struct tri_g *g, uint32_t cycle)
{
    struct marker *mark = &g->heap->mark;
    while (is_before(mark->cycle - (mark->phase != TRI_PHASE_OFF), cycle)) {
        store_relaxed(&mark->held_by_stress, false);
        lock(&g->heap->sched.lock);
        park_on_locked(g, &mark->cycle_waiters, TRI_STOP_CYCLE);
    }
}

static void wait_for_sweep_end(struct tri_g *g, uint32_t cycle)
{
    struct tri_heap *heap = g->heap;
    for (lock(&heap->sched.lock); is_before(heap->sweep.finished_cycle, cycle);
         lock(&heap->sched.lock))
        park_on_locked(g, &heap->sweep.waiters, TRI_STOP_CYCLE);
    unlock(&heap->sched.lock);
}

/* A cycle already under way may keep what died just now, so this waits for the one after. */
void tri_collect(struct tri_g *g)
{
    uint32_t cycle = g->heap->mark.cycle + 1;
    g->awaited_cycle = cycle;
    wait_for_mark_end(g, cycle - 1);
    gc_start(g, TRI_TRIGGER_FORCED, cycle);
    wait_for_mark_end(g, cycle);
    if (g->heap->mark.cycle == cycle)
        sweep_until_drained(g, TRI_SWEEP_FORCED);
    wait_for_sweep_end(g, cycle);
    g->awaited_cycle = 0;
}

bool tri_is_marking(const struct tri_heap *heap)
{
    return heap->mark.phase != TRI_PHASE_OFF;
}

/* A whole cycle frees, and poisons, what a forgotten root pointed to. Then the next one is held
 * open with the roots scanned and the heap not, which is when a forgotten barrier loses objects. */
void stress_collector(struct tri_g *g)
{
    struct marker *mark = &g->heap->mark;
    if (g->kind != TRI_G_PROGRAM && g->kind != TRI_G_THREAD)
        return;
    tri_collect(g);
    store_relaxed(&mark->held_by_stress, !g->heap->settings.gcstoptheworld);
    gc_start(g, TRI_TRIGGER_FORCED, mark->cycle + 1);
    if (mark->blacken_enabled)
        assist_with_roots(g);
}
