/* core/sched/g.c: the birth and death of Gs. A dead G keeps its stack for the next one. */
#include <stdlib.h>

#include "core/platform/os.h"
#include "core/runtime.h"

static bool is_programs(enum tri_g_kind kind)
{
    return kind == TRI_G_PROGRAM || kind == TRI_G_THREAD;
}

/* Workers and the like hold no heap pointers, and so need no root job. */
static bool has_roots(enum tri_g_kind kind)
{
    return is_programs(kind) || kind == TRI_G_FINALIZER || kind == TRI_G_CLEANUP;
}

static struct tri_g *pop_dead(struct tri_g **list)
{
    struct tri_g *g = *list;
    if (g)
        *list = g->next;
    return g;
}

static struct tri_g *allocate_locked(struct tri_heap *heap, enum tri_g_kind kind)
{
    struct scheduler *sched = &heap->sched;
    if (has_roots(kind) && (sched->dead_with_memory || sched->dead))
        return pop_dead(sched->dead_with_memory ? &sched->dead_with_memory : &sched->dead);
    struct stack stack;
    if (sched->g_count == MAX_GS || !stack_pool_get(heap->stacks, sched->stacks_made, &stack))
        return nullptr;
    struct tri_g *g = has_roots(kind) ? &heap->gs[sched->g_count] : metadata_alloc(heap, sizeof *g);
    if (!g)
        return nullptr;
    g->heap = heap;
    g->fiber.stack = stack;
    sched->stacks_made++;
    /* Release, paired with whoever loops over all Gs: this entry is set up as a dead G. */
    store_release(&sched->g_count, sched->g_count + has_roots(kind));
    return g;
}

static void exit_locked(struct tri_g *g)
{
    struct tri_heap *heap = g->heap;
    if (heap->mark.blacken_enabled && *assist_balance(g) > 0)
        add_relaxed(&heap->mark.credit,
                    (int64_t)((double)*assist_balance(g) * current_assist_ratio(heap)));
    set_register(p_of(g), g, TRI_REGISTER_ARG, nullptr);
    end_running_locked(g, TRI_STOP_EXIT);
    g->status = G_DEAD;
    g->next = heap->sched.dead_with_memory;
    heap->sched.dead_with_memory = g;
    sub_relaxed(&heap->sched.program_gs, is_programs(g->kind));
    if (g->awaited)
        note_post(&heap->sched.finished);
}

static void g_main(void *arg)
{
    struct tri_g *g = arg;
    stack_reclaim(g);
    g->func(g, g->registers[TRI_REGISTER_ARG]);
    REQUIRE(!g->head.frames, "a goroutine ended without popping all its frames");
    lock(&g->heap->sched.lock);
    exit_locked(g);
    thread_switch(&g->m->thread, &g->m->thread.home);
}

static void announce(struct tri_g *g, struct tri_p *creator, void *arg)
{
    struct tri_heap *heap = g->heap;
    if (creator) {
        RECORD_NOW(creator, G_CREATE, g->id, g->kind, creator->g ? creator->g->id : 0);
        /* This stack will get no root job, so what it inherits passes through the barrier. */
        g->scanned_in = heap->mark.cycle;
        set_other_register(creator, g, TRI_REGISTER_ARG, arg);
    } else {
        g->registers[TRI_REGISTER_ARG] = arg;
        lock(&heap->sched.lock);
        record_without_p_locked(
            heap, (struct tri_event){.code = TRI_EV_G_CREATE, .field = {g->id, g->kind}});
        unlock(&heap->sched.lock);
    }
}

/* Returns a G that waits to be readied, or nullptr. `creator` is the caller's P, if it has one. */
struct tri_g *g_new(struct tri_heap *heap, struct tri_p *creator, enum tri_g_kind kind,
                    tri_func *func, void *arg)
{
    struct scheduler *sched = &heap->sched;
    lock(&sched->lock);
    struct tri_g *g = allocate_locked(heap, kind);
    sched->last_id += 1 + (sched->last_id == UINT32_MAX);
    uint32_t id = sched->last_id;
    if (g) {
        add_relaxed(&sched->program_gs, is_programs(kind));
        g->status = G_WAITING;
        g->stopped_for = TRI_STOP_NO_WORK;
        g->awaited = g->leaked = g->withheld = false;
    }
    unlock(&sched->lock);
    if (!g)
        return nullptr;

    stack_suspend(nullptr, g); /* a root job for the G that died here may be looking at it */
    store_relaxed(&g->id, id);
    g->kind = kind;
    g->func = func;
    g->home_p = 0;
    g->lent = 1;
    g->dirty = g->shrink_due = g->shrink_self = false;
    g->assist_bytes = 0;
    if (!g->stack_resident) {
        g->stack_resident = os_page_size();
        add_relaxed(&sched->stack_bytes, g->stack_resident);
    }
    fiber_prepare(&g->fiber, g_main, g);
    announce(g, creator, arg);
    stack_resume(g);
    return g;
}

void release_dead_stacks(struct tri_heap *heap)
{
    struct scheduler *sched = &heap->sched;
    lock(&sched->lock);
    for (struct tri_g *g; !is_directed(heap) && (g = pop_dead(&sched->dead_with_memory));) {
        unlock(&sched->lock);
        stack_suspend(nullptr, g);
        os_release(g->fiber.stack.low, (size_t)(g->fiber.stack.high - g->fiber.stack.low));
        sub_relaxed(&sched->stack_bytes, g->stack_resident);
        g->stack_resident = 0;
        stack_resume(g);
        lock(&sched->lock);
        g->next = sched->dead;
        sched->dead = g;
    }
    unlock(&sched->lock);
}

uint32_t tri_go_on(struct tri_g *g, int p, tri_func *func, void *arg)
{
    struct tri_heap *heap = g->heap;
    REQUIRE(p >= 0 && p < heap->procs, "tri_go_on: there is no such P");
    struct tri_g *child = g_new(heap, p_of(g), TRI_G_PROGRAM, func, arg);
    if (!child)
        return 0;
    uint32_t id = child->id;
    child->home_p = p;
    ready(child, &heap->ps[p]);
    return id;
}

uint32_t tri_go(struct tri_g *g, tri_func *func, void *arg)
{
    return tri_go_on(g, p_of(g)->id, func, arg);
}

static void step_until_finished(void *arg)
{
    struct tri_heap *heap = arg;
    const struct note *finished = &heap->sched.finished;
    for (uint32_t seen = note_read(finished); note_read(finished) == seen;)
        stepper_run_any(&heap->driver);
}

static enum tri_status await_locked(struct tri_heap *heap, const struct tri_g *g)
{
    struct scheduler *sched = &heap->sched;
    for (uint32_t id = g->id; load_relaxed(&g->id) == id;) {
        if (sched->deadlocked)
            return TRI_DEADLOCK;
        if (!heap->driver.stepped) {
            wait_locked(heap, &sched->finished);
            continue;
        }
        unlock(&sched->lock);
        with_overflow_report(step_until_finished, heap);
        lock(&sched->lock);
    }
    return TRI_OK;
}

enum tri_status tri_run(struct tri_heap *heap, tri_func *func, void *arg)
{
    struct tri_g *g =
        monitor_start(heap) ? g_new(heap, nullptr, TRI_G_PROGRAM, func, arg) : nullptr;
    if (!g)
        return TRI_NO_MEMORY;
    lock(&heap->sched.lock);
    heap->sched.deadlocked = false;
    g->awaited = true;
    ready_locked(g, nullptr);
    enum tri_status status = is_directed(heap) ? TRI_OK : await_locked(heap, g);
    unlock(&heap->sched.lock);
    return status;
}

/* To the scheduler, attaching is the end of a blocking call that the thread was always in. */
void attach_as(struct tri_g *g, struct m *m)
{
    struct scheduler *sched = &g->heap->sched;
    m->heap = g->heap;
    lock(&sched->lock);
    g->m = m;
    sched->outside += 2; /* the call, and the thread itself until it detaches */
    unlock(&sched->lock);
    tri_blocking_end(g);
}

struct tri_g *tri_attach(struct tri_heap *heap)
{
    struct m *m = !heap->driver.stepped && monitor_start(heap) ? calloc(1, sizeof *m) : nullptr;
    struct tri_g *g = m ? g_new(heap, nullptr, TRI_G_THREAD, nullptr, nullptr) : nullptr;
    if (g)
        attach_as(g, m);
    else
        free(m);
    return g;
}

void tri_detach(struct tri_g *g)
{
    REQUIRE(g->kind == TRI_G_THREAD && !g->head.frames,
            "tri_detach: this is no attached thread, or it still has roots");
    struct scheduler *sched = &g->heap->sched;
    struct m *m = g->m;
    lock(&sched->lock);
    exit_locked(g);
    sched->outside--;
    hand_off_p_locked(m->p);
    unlock(&sched->lock);
    free(m);
}

struct tri_heap *tri_heap_of(const struct tri_g *g)
{
    return g->heap;
}

uint32_t tri_id(const struct tri_g *g)
{
    return g->id;
}
