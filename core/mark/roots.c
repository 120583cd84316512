/* core/mark/roots.c: the root jobs, which are claimed one by one while the program runs.
 *
 * Each root is scanned once a cycle. Go's counterpart: markroot in runtime/mgcmark.go. */
#include "core/mark/shade.h"

enum {
    FIXED_JOBS = TRI_ROOT_CLEANUPS + 1,
    STACK_BATCH = 16, /* jobs claimed together while there are a great many stacks to go */
    MANY_STACKS = 1024,
    PREFETCHED_STACK_BYTES = 2048,
};

size_t global_slot_count(const struct tri_heap *heap)
{
    const struct global_range *newest = load_acquire(&heap->mark.globals);
    return newest ? newest->first + newest->count : 0;
}

bool tri_add_globals(struct tri_g *g, void *slots, size_t count)
{
    struct tri_heap *heap = g->heap;
    struct tri_p *p = p_of(g);
    struct global_range *range = metadata_alloc(heap, sizeof *range);
    if (!range)
        return false;
    lock(&heap->sched.lock);
    *range = (struct global_range){heap->mark.globals, slots, global_slot_count(heap), count};
    RECORD(p, GLOBALS, range->first, count);
    store_release(&heap->mark.globals, range);
    unlock(&heap->sched.lock);
    /* This cycle has no job for them, so what they hold already must pass the barrier. */
    for (size_t i = 0; p->head.watches_store && i < count; i++)
        if (range->slots[i])
            tri_store(g, &range->slots[i], range->slots[i]);
    return true;
}

/* Counting only: the pause does not grow with the number of Gs. */
struct root_plan plan_all_roots(struct tri_heap *heap)
{
    size_t global_slots = global_slot_count(heap);
    return (struct root_plan){.fixed = FIXED_JOBS,
                              .globals = (uint32_t)divide_up(global_slots, GLOBALS_PER_SHARD),
                              .specials = (uint32_t)(heap->pages.mapped / CHUNK_PAGES),
                              .stacks = load_acquire(&heap->sched.g_count),
                              .global_slots = global_slots};
}

/* Adds jobs, with the world stopped and all earlier ones done. */
void plan_roots(struct tri_p *p, struct root_plan plan)
{
    struct marker *mark = &p->heap->mark;
    uint32_t added = plan.fixed + plan.globals + plan.specials + plan.stacks;
    plan.first = mark->job_count;
    mark->plan = plan;
    mark->job_count += added;
    RECORD(p, ROOT_JOBS, added, plan.stacks);
}

static void mark_due_queue(struct tri_p *p, enum tri_special_kind kind)
{
    struct sweeper *sweep = &p->heap->sweep;
    lock_on(p, &sweep->specials_lock);
    for (struct special *special = sweep->due[kind].head; special; special = special->next) {
        find_pointer(p, &special->keeps);
        p->work.scan_work += WORD_BYTES;
    }
    shade_found(p);
    unlock_on(p, &sweep->specials_lock);
}

static void mark_span_specials(struct tri_p *p, const struct span *span)
{
    lock_on(p, &p->heap->sweep.specials_lock);
    for (struct special *special = span->specials; special; special = special->next) {
        if (special->kind == TRI_SPECIAL_FINALIZER) {
            shade_children(p, special->object);
        } else if (special->keeps) {
            find_pointer(p, &special->keeps);
            p->work.scan_work += WORD_BYTES;
        }
    }
    shade_found(p);
    unlock_on(p, &p->heap->sweep.specials_lock);
}

static void mark_specials(struct tri_p *p, size_t first_page)
{
    for (size_t page = first_page; page < first_page + CHUNK_PAGES; page += 64)
        FOR_EACH_BIT (i, load_acquire(&p->heap->sweep.has_specials[page / 64]))
            mark_span_specials(p, &p->heap->pages.spans[page + i]);
}

static int64_t mark_globals(struct tri_p *p, uint32_t job, size_t first)
{
    size_t count = MIN(p->heap->mark.plan.global_slots - first, GLOBALS_PER_SHARD);
    RECORD(p, ROOT_BEGIN, job, TRI_ROOT_GLOBALS, first, count);
    visit_globals(p->heap, first, first + count, find_pointer, p);
    if (p->observed)
        before_shading(p, false);
    shade_found(p);
    add_relaxed(&p->heap->mark.globals_work, (int64_t)(count * WORD_BYTES));
    return (int64_t)(count * WORD_BYTES);
}

struct stack_scan {
    struct tri_p *p;
    int64_t work;
};

static inline void find_in_stack(void *context, void **slot)
{
    struct stack_scan *scan = context;
    scan->work += WORD_BYTES;
    find_pointer(scan->p, slot);
}

static bool needs_scan(const struct marker *mark, const struct tri_g *g)
{
    return mark->plan.rescan ? g->dirty : g->scanned_in != mark->cycle;
}

/* Stops one G, and nobody else. */
static int64_t mark_stack(struct tri_p *p, uint32_t job, struct tri_g *g)
{
    struct marker *mark = &p->heap->mark;
    if (p->heap->driver.stepped && p->heap->procs > 1 && g->head.frames) {
        remember(p, job);
        step(p, TRI_AT_SCAN_STACK); /* another P may get further with later jobs first */
    }
    stack_suspend(p, g);
    uint32_t id = needs_scan(mark, g) ? load_relaxed(&g->id) : 0;
    RECORD_NOW(p, ROOT_BEGIN, job, TRI_ROOT_STACK, id, 0);
    struct stack_scan scan = {p, 0};
    if (id) {
        p->locks++;
        if (g->dirty || g->shrink_due)
            stack_shrink(p, g);
        for (size_t i = 0; i < TRI_REGISTER_COUNT; i++)
            find_pointer(p, &g->registers[i]);
        visit_frames(g, find_in_stack, &scan);
        shade_found(p);
        g->scanned_in = mark->cycle;
        g->dirty = false;
        p->locks--;
    }
    RECORD_NOW(p, ROOT_END, scan.work);
    stack_resume(g);
    return scan.work;
}

static struct tri_g *g_of_job(const struct tri_heap *heap, uint32_t index)
{
    const struct root_plan *plan = &heap->mark.plan;
    return plan->listed ? heap->mark.stack_list[plan->list_from + index] : &heap->gs[index];
}

static void prefetch_stack(const struct tri_g *g)
{
    size_t bytes = MIN(load_relaxed(&g->frame_bytes), PREFETCHED_STACK_BYTES);
    for (const char *at = g->fiber.stack.high - bytes; at < g->fiber.stack.high; at += 64)
        __builtin_prefetch(at);
}

static int64_t mark_stacks(struct tri_p *p, uint32_t job, uint32_t index, uint32_t count)
{
    enum { AHEAD = 2 };
    int64_t work = 0;
    for (uint32_t i = 0; i < count + AHEAD; i++) {
        if (i < count)
            prefetch_stack(g_of_job(p->heap, index + i));
        if (i >= AHEAD)
            work += mark_stack(p, job + i - AHEAD, g_of_job(p->heap, index + i - AHEAD));
    }
    add_relaxed(&p->heap->mark.stack_work, work);
    return work;
}

static int64_t mark_other_root(struct tri_p *p, uint32_t job)
{
    const struct root_plan *plan = &p->heap->mark.plan;
    size_t index = job - plan->first;
    int64_t work = 0;
    if (index < plan->fixed) {
        RECORD(p, ROOT_BEGIN, job, index, 0, 0);
        if (index == TRI_ROOT_DEAD_STACKS)
            release_dead_stacks(p->heap);
        else
            mark_due_queue(p, index == TRI_ROOT_FINALIZERS ? TRI_SPECIAL_FINALIZER
                                                           : TRI_SPECIAL_CLEANUP);
    } else if (index - plan->fixed < plan->globals) {
        work = mark_globals(p, job, (index - plan->fixed) * GLOBALS_PER_SHARD);
    } else {
        size_t first_page = (index - plan->fixed - plan->globals) * CHUNK_PAGES;
        RECORD(p, ROOT_BEGIN, job, TRI_ROOT_SPECIALS, first_page, CHUNK_PAGES);
        mark_specials(p, first_page);
    }
    RECORD(p, ROOT_END, work);
    return work;
}

/* Claims and does the next job, adding to `work`. False if none is left. */
HOT bool mark_next_roots(struct tri_p *p, int64_t *work)
{
    struct marker *mark = &p->heap->mark;
    uint32_t first_stack = mark->job_count - mark->plan.stacks;
    uint32_t job = load_relaxed(&mark->next_job), count;
    do { /* not an add, which would run past a job count that a leak round may yet raise */
        if (job >= mark->job_count)
            return false;
        count = job >= first_stack && mark->job_count - job > MANY_STACKS ? STACK_BATCH : 1;
    } while (!cas_seq_cst(&mark->next_job, &job, job + count));
    *work += job >= first_stack ? mark_stacks(p, job, job - first_stack, count)
                                : mark_other_root(p, job);
    return true;
}
