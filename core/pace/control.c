/* core/pace/control.c: feeding a running heap's figures to the pacer and the limiter. */
#include "core/runtime.h"

/* The side tables cost this much for each page in use. */
constexpr size_t TABLE_BYTES = sizeof(struct span) + sizeof(struct span_bits);

uint64_t mapped_bytes(const struct tri_heap *heap)
{
    return load_relaxed(&heap->pages.unreleased) * (PAGE_BYTES + TABLE_BYTES) +
           load_relaxed(&heap->metadata_used) + load_relaxed(&heap->sched.stack_bytes) +
           load_relaxed(&heap->mark.workbufs_made) * workbuf_bytes(heap);
}

static uint64_t free_page_bytes(const struct tri_heap *heap)
{
    return sub_or_zero(load_relaxed(&heap->pages.unreleased), load_relaxed(&heap->pages.in_use)) *
           PAGE_BYTES;
}

static uint64_t limit_goal(const struct tri_heap *heap)
{
    if (heap->pace.pacer.memory_limit == TRI_OFF)
        return TRI_PACER_NONE;
    struct tri_pacer_memory memory = {.mapped = mapped_bytes(heap),
                                      .free = free_page_bytes(heap),
                                      .objects = sub_or_zero(load_relaxed(&heap->counts.allocated),
                                                             load_relaxed(&heap->counts.freed))};
    return tri_pacer_limit_goal(&heap->pace.pacer, memory);
}

struct tri_pacer_targets current_targets(const struct tri_heap *heap)
{
    return tri_pacer_targets(&heap->pace.pacer, limit_goal(heap));
}

static struct tri_pacer_progress progress(const struct tri_heap *heap)
{
    const struct marker *mark = &heap->mark;
    return (struct tri_pacer_progress){
        .goal = current_targets(heap).goal,
        .heap_live = load_relaxed(&heap->counts.live),
        .work = (uint64_t)(load_relaxed(&mark->heap_work) + load_relaxed(&mark->stack_work) +
                           load_relaxed(&mark->globals_work)),
        .most_work = heap->counts.scannable + load_relaxed(&heap->sched.stack_bytes) +
                     heap->pace.pacer.globals_scan};
}

/* Go revises the ratio whenever an input changes. Computing it when needed comes to the same. */
double current_assist_ratio(const struct tri_heap *heap)
{
    return tri_pacer_assist_ratio(&heap->pace.pacer, progress(heap));
}

void record_heap_live(struct tri_p *p)
{
    struct heap_counts *counts = &p->heap->counts;
    uint64_t live = load_relaxed(&counts->live);
    store_relaxed(&counts->last_recorded, live);
    RECORD(p, HEAP_LIVE, live, load_relaxed(&counts->allocated), mapped_bytes(p->heap));
}

void pace_start_cycle(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    struct marker *mark = &heap->mark;
    heap->pace.pacer.triggered = heap->counts.live;
    struct tri_pacer_workers workers = tri_pacer_workers(heap->procs);
    if (heap->settings.gcstoptheworld)
        workers = (struct tri_pacer_workers){.dedicated = heap->procs};
    mark->dedicated_places = workers.dedicated;
    mark->fractional_goal = workers.fractional_goal;
    /* A periodic cycle should not keep an idle machine busy, but it does have to end. */
    mark->idle_limit = mark->trigger == TRI_TRIGGER_TIME ? workers.dedicated == 0
                                                         : heap->procs - workers.dedicated;
    FOR_EACH_P (each, heap)
        each->fractional_time = 0;

    record_heap_live(p);
    RECORD(p, PACER_START, workers.dedicated, tri_field_from_real(workers.fractional_goal),
           mark->idle_limit, progress(heap).goal, tri_pacer_expected_work(&heap->pace.pacer),
           progress(heap).most_work, tri_field_from_real(current_assist_ratio(heap)));
    if (heap->settings.gcpacertrace)
        print_pacer_start(heap, workers);
}

static void add_to_totals(struct tri_heap *heap)
{
    const struct marker *mark = &heap->mark;
    struct tri_stats *totals = &heap->pace.totals;
    totals->cycles++;
    totals->forced_cycles += mark->trigger == TRI_TRIGGER_FORCED;
    totals->marked_objects = (uint64_t)mark->marked_objects;
    totals->marked_bytes = (uint64_t)mark->marked_bytes;
    totals->assist_ns += (uint64_t)mark->times.assist;
    totals->dedicated_ns += (uint64_t)mark->times.by_mode[TRI_WORKER_DEDICATED];
    totals->fractional_ns += (uint64_t)mark->times.by_mode[TRI_WORKER_FRACTIONAL];
    totals->idle_ns += (uint64_t)mark->times.by_mode[TRI_WORKER_IDLE];
}

static void learn_from_cycle(struct tri_heap *heap, struct tri_pacer_progress final)
{
    const struct cycle_times *times = &heap->mark.times;
    double cpu = (double)MAX(times->last_pause_start - times->start, 1) * heap->procs;
    struct tri_pacer before = heap->pace.pacer;
    struct tri_pacer_cycle cycle = {.goal = final.goal,
                                    .heap_live = final.heap_live,
                                    .work = final.work,
                                    .assist_share = (double)times->assist / cpu,
                                    .idle_share = (double)times->by_mode[TRI_WORKER_IDLE] / cpu,
                                    .forced = heap->mark.trigger == TRI_TRIGGER_FORCED};
    if (tri_pacer_end_cycle(&heap->pace.pacer, cycle) && heap->settings.gcpacertrace)
        print_pacer_sample(heap, &before, cycle);
}

struct cycle_report pace_end_cycle(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    const struct marker *mark = &heap->mark;
    struct tri_pacer *pacer = &heap->pace.pacer;
    struct tri_pacer_progress final = progress(heap);
    struct cycle_report report = {pacer->triggered, final.heap_live, final.goal};
    record_heap_live(p);
    RECORD(p, CYCLE_END, mark->cycle, final.heap_live, mark->marked_bytes, mark->marked_objects,
           final.work, mark->times.assist, mark->times.by_mode[TRI_WORKER_DEDICATED],
           mark->times.by_mode[TRI_WORKER_FRACTIONAL], mark->times.by_mode[TRI_WORKER_IDLE]);
    learn_from_cycle(heap, final);
    add_to_totals(heap);

    heap->pace.last_goal = final.goal;
    heap->pace.last_cycle_end = now(heap);
    heap->pace.scavenger.last_in_use = heap->pages.in_use * PAGE_BYTES;
    heap->counts.live = pacer->heap_marked = (uint64_t)mark->marked_bytes;
    heap->counts.scannable = pacer->heap_scan = (uint64_t)mark->heap_work;
    pacer->stack_scan = (uint64_t)mark->stack_work;
    return report;
}

void record_commit(struct tri_p *p)
{
    const struct tri_pacer *pacer = &p->heap->pace.pacer;
    if (!RECORDS(p, PACER_COMMIT))
        return;
    uint64_t limit = limit_goal(p->heap);
    struct tri_pacer_targets targets = tri_pacer_targets(pacer, limit);
    double tuning = pacer->kind == TRI_RATIO_PACER ? pacer->trigger_ratio : pacer->cons_mark;
    RECORD(p, PACER_COMMIT, pacer->heap_marked, pacer->heap_scan, pacer->stack_scan,
           pacer->globals_scan, pacer->gogc, tri_field_from_real(tuning), pacer->sweep_min, limit,
           targets.goal, targets.trigger);
    record_heap_live(p);
}

/* With the world stopped, between cycles. */
void pace_commit(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    heap->pace.pacer.globals_scan = global_slot_count(heap) * WORD_BYTES;
    tri_pacer_commit(&heap->pace.pacer, heap->counts.live, sweep_is_done(heap));
    struct tri_pacer_targets targets = current_targets(heap);
    pace_sweep(heap, targets.trigger);
    scavenger_commit(heap, targets.goal);
    if (sweep_is_done(heap))
        scavenger_wake(p);
    record_commit(p);
}

static int64_t change_input(struct tri_g *g, const char *name, int64_t *setting, int64_t *input,
                            int64_t value)
{
    stop_between_cycles(g);
    int64_t old = *input;
    *input = *setting = MAX(value, TRI_OFF);
    record_setting(g->heap, name);
    pace_commit(p_of(g));
    start_between_cycles(g);
    return old;
}

int64_t tri_set_gogc(struct tri_g *g, int64_t percent)
{
    return change_input(g, "gogc", &g->heap->settings.gogc, &g->heap->pace.pacer.gogc, percent);
}

int64_t tri_set_memory_limit(struct tri_g *g, int64_t bytes)
{
    return change_input(g, "memory-limit", &g->heap->settings.memory_limit,
                        &g->heap->pace.pacer.memory_limit, bytes);
}

void update_limiter_locked(struct tri_p *p, bool paused)
{
    struct tri_heap *heap = p->heap;
    struct limiter_window window = heap->pace.pending;
    window.now = now(heap);
    window.idle += heap->sched.idle_time;
    window.marking = heap->mark.blacken_enabled;
    window.paused = paused;
    FOR_EACH_P (each, heap) {
        window.idle += each->idle ? window.now - each->idle_since : 0;
        each->idle_since = window.now;
    }
    heap->pace.pending = (struct limiter_window){};
    heap->sched.idle_time = 0;
    bool on = limiter_update(&heap->pace.limiter, window);
    if (on != heap->pace.limited) {
        store_relaxed(&heap->pace.limited, on);
        RECORD(p, LIMITER, on);
    }
}

void report_cpu(struct tri_p *p, int64_t assisting, int64_t idle)
{
    lock(&p->heap->sched.lock);
    p->heap->pace.pending.assisting += assisting;
    p->heap->pace.pending.idle += idle;
    update_limiter_locked(p, false);
    unlock(&p->heap->sched.lock);
}

void tri_read_stats(struct tri_heap *heap, struct tri_stats *stats)
{
    struct tri_pacer_targets targets = current_targets(heap);
    size_t unreleased = load_relaxed(&heap->pages.unreleased);
    *stats = heap->pace.totals;
    stats->goroutines = load_relaxed(&heap->sched.program_gs);
    stats->heap_live = load_relaxed(&heap->counts.live);
    stats->heap_trigger = targets.trigger;
    stats->heap_goal = targets.goal;
    stats->heap_in_use = load_relaxed(&heap->pages.in_use) * PAGE_BYTES;
    stats->heap_free = free_page_bytes(heap);
    stats->heap_released = sub_or_zero(load_relaxed(&heap->pages.mapped), unreleased) * PAGE_BYTES;
    stats->mapped = mapped_bytes(heap);
    stats->limiter_on = load_relaxed(&heap->pace.limited);
    uint64_t cpu = stats->assist_ns + stats->dedicated_ns + stats->fractional_ns +
                   stats->pause_total_ns * (uint64_t)heap->procs;
    stats->gc_cpu_fraction = (double)cpu / ((double)MAX(now(heap), 1) * heap->procs);
}
