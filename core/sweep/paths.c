/* core/sweep/paths.c: who sweeps, and when.
 *
 * A background G sweeps when there is CPU to spare. Allocation sweeps on demand, for a slot
 * (core/heap/central.c) or for pages (here). And allocation sweeps in proportion to what it takes,
 * so that the sweep is over before the next cycle is due. */
#include "core/heap/object.h"

enum { SETS = 2 * TRI_SPAN_CLASSES, BATCH = 32, SMALL_BATCH = 8, RECLAIM_PAGES = 512 };

constexpr uint64_t SWEEP_MARGIN = MIB;

/* With the world stopped. Advancing sweepgen is all it takes to make every span unswept. */
void sweep_begin(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    struct sweeper *sweep = &heap->sweep;
    sweep->sweepgen += 2;
    sweep->active = sweep->next_set = 0;
    sweep->pages_swept = sweep->reclaim_from = 0;
    sweep->reclaim_credit = 0;
    sweep->reclaim_end = heap->pages.frontier;
    sweep->pages_to_sweep = heap->pages.in_use;
    pages_new_generation(&heap->pages);
    if (!heap->settings.concurrent_sweep || heap->settings.gcstoptheworld == 2) {
        while (sweep_some(p, TRI_SWEEP_IN_PAUSE))
            continue;
    } else {
        ready_all(&sweep->idle, p);
    }
}

static size_t claim_next(struct tri_heap *heap, struct span **spans, size_t most)
{
    for (uint32_t set = load_relaxed(&heap->sweep.next_set); set < SETS; set++) {
        size_t count = central_claim(heap, set / 2, set % 2 == 0, spans, most);
        if (count) {
            /* Two sweepers may set this back, which only costs a look at an empty set. */
            if (load_relaxed(&heap->sweep.next_set) < set)
                store_relaxed(&heap->sweep.next_set, set);
            return count;
        }
    }
    fetch_or_seq_cst(&heap->sweep.active, SWEEP_DRAINED);
    return 0;
}

/* Sweeps a few spans, in order of class. False if none was left. */
bool sweep_some(struct tri_p *p, enum tri_sweep_path path)
{
    struct tri_heap *heap = p->heap;
    if (!sweeper_register(heap))
        return false;
    struct span *spans[BATCH];
    size_t most = path == TRI_SWEEP_PROPORTIONAL ? SMALL_BATCH : BATCH;
    size_t count = claim_next(heap, spans, heap->driver.stepped ? 1 : most);
    size_t freed = count ? sweep_and_file(p, spans, count, path) : 0;
    if (freed)
        add_relaxed(&heap->sweep.reclaim_credit, (int64_t)freed);
    sweeper_deregister(p);
    return count > 0;
}

void sweep_until_drained(struct tri_g *g, enum tri_sweep_path path)
{
    struct tri_heap *heap = g->heap;
    for (bool more = !sweep_is_done(heap); more;) {
        struct tri_p *p = p_of(g);
        bool gives_way = false;
        RECORD(p, SWEEPING, true);
        while ((more = sweep_some(p, path)) && !requests_of(p) && !is_directed(heap)) {
            gives_way = path == TRI_SWEEP_BACKGROUND && load_relaxed(&heap->sched.runnable) > 0;
            if (gives_way)
                break;
            step(p, TRI_AT_SWEEP);
        }
        RECORD(p, SWEEPING, false);
        if (gives_way)
            yield(g);
        else if (more)
            collector_safepoint(g);
    }
}

void sweeper_main(struct tri_g *g, [[maybe_unused]] void *arg)
{
    for (;;) {
        sweep_until_drained(g, TRI_SWEEP_BACKGROUND);
        lock(&g->heap->sched.lock);
        park_on_locked(g, &g->heap->sweep.idle, TRI_STOP_NO_WORK);
    }
}

void pace_sweep(struct tri_heap *heap, uint64_t trigger)
{
    struct sweeper *sweep = &heap->sweep;
    uint64_t distance = MAX(sub_or_zero(trigger, heap->counts.live + SWEEP_MARGIN), PAGE_BYTES);
    uint64_t unswept = sub_or_zero(sweep->pages_to_sweep, sweep->pages_swept);
    sweep->pages_per_byte = trigger == TRI_PACER_NONE ? 0 : (double)unswept / (double)distance;
    sweep->live_basis = heap->counts.live;
    sweep->swept_basis = sweep->pages_swept;
}

/* A large allocation is about to reclaim its own pages, which counts towards the debt. */
void pay_sweep_debt(struct tri_p *p, size_t span_bytes, size_t own_pages)
{
    struct sweeper *sweep = &p->heap->sweep;
    if (load_relaxed(&sweep->active) & SWEEP_DRAINED)
        return;
    uint64_t growth = sub_or_zero(load_relaxed(&p->heap->counts.live), sweep->live_basis);
    uint64_t due = tri_pacer_saturate(sweep->pages_per_byte * (double)(growth + span_bytes));
    while (load_relaxed(&sweep->pages_swept) - sweep->swept_basis + own_pages < due &&
           sweep_some(p, TRI_SWEEP_PROPORTIONAL))
        continue;
}

/* A hint, since another P may be sweeping the span; only the sweep itself decides. */
[[gnu::no_sanitize("thread")]] static bool looks_dead(const struct span_bits *bits)
{
    for (size_t word = 0; word < SLOT_WORDS; word++)
        if (((const volatile uint64_t *)bits->words)[word])
            return false;
    return true;
}

static size_t reclaim_range(struct tri_p *p, size_t first, size_t end)
{
    struct tri_heap *heap = p->heap;
    size_t freed = 0;
    for (size_t page = first; page < end; page++) {
        struct span *span = span_starting_at(heap, page);
        if (span && load_relaxed(&span->sweepgen) == heap->sweep.sweepgen - 2 &&
            looks_dead(&heap->pages.bits[page]) && claim_for_sweep(heap, span))
            freed += sweep_and_file(p, &span, 1, TRI_SWEEP_RECLAIM);
    }
    return freed;
}

/* Before the heap grows by some pages, as many must have come free, if dead spans can give them. */
void reclaim_pages(struct tri_p *p, size_t count)
{
    struct sweeper *sweep = &p->heap->sweep;
    if (load_relaxed(&sweep->reclaim_from) >= sweep->reclaim_end || !sweeper_register(p->heap))
        return;
    int64_t credit = sub_relaxed(&sweep->reclaim_credit, (int64_t)count);
    while (credit < 0) {
        size_t end = add_relaxed(&sweep->reclaim_from, RECLAIM_PAGES), first = end - RECLAIM_PAGES;
        if (first >= sweep->reclaim_end)
            break;
        size_t freed = reclaim_range(p, first, MIN(end, sweep->reclaim_end));
        credit = add_relaxed(&sweep->reclaim_credit, (int64_t)freed);
    }
    sweeper_deregister(p);
}
