/* core/sweep/finalizer.c: finalizers and cleanups, and the Gs that run them when they are due.
 *
 * Go's counterparts: runtime/mfinal.go and mcleanup.go. */
#include "core/heap/object.h"

void queue_due(struct tri_p *p, struct special *special)
{
    struct due_queue *queue = &p->heap->sweep.due[special->kind];
    RECORD_NOW(p, SPECIAL_QUEUE, special->id, special->kind, object_id(p->heap, special->object));
    special->next = nullptr;
    *(queue->head ? &queue->tail->next : &queue->head) = special;
    queue->tail = special;
}

/* With the specials' lock held, which also guards the idle runners. */
void wake_runners(struct tri_p *p)
{
    for (size_t kind = 0; kind < COUNT_OF(p->heap->sweep.due); kind++) {
        struct due_queue *queue = &p->heap->sweep.due[kind];
        if (queue->head && queue->idle.head)
            ready_all(&queue->idle, p);
    }
}

/* Moves the next due argument from the queue to the G's stack, and returns its function. */
static tri_func *take_due(struct tri_g *g, struct due_queue *queue)
{
    struct lock *specials_lock = &g->heap->sweep.specials_lock;
    for (lock_on(p_of(g), specials_lock); !queue->head; lock_on(p_of(g), specials_lock)) {
        g_queue_push(&queue->idle, g);
        lock(&g->heap->sched.lock);
        unlock_on(p_of(g), specials_lock);
        park_locked(g, TRI_STOP_NO_WORK);
    }
    struct tri_p *p = p_of(g);
    struct special *special = queue->head;
    tri_func *func = special->func;
    queue->head = special->next;
    set_other_register(p, g, TRI_REGISTER_ARG, special->keeps);
    RECORD_NOW(p, SPECIAL_RUN, special->id, special->kind, object_id(g->heap, special->keeps));
    special_drop(g->heap, special);
    unlock_on(p, specials_lock);
    return func;
}

static void runner_main(struct tri_g *g, [[maybe_unused]] void *arg)
{
    unsigned kind = g->kind == TRI_G_FINALIZER ? TRI_SPECIAL_FINALIZER : TRI_SPECIAL_CLEANUP;
    for (;;) {
        tri_func *func = take_due(g, &g->heap->sweep.due[kind]);
        func(g, g->registers[TRI_REGISTER_ARG]);
        set_register(p_of(g), g, TRI_REGISTER_ARG, nullptr);
        tri_poll(g);
    }
}

/* Started ahead of need, while a failure can still be reported. Finalizers run one at a time. */
static bool ensure_runners(struct tri_p *p, enum tri_special_kind kind)
{
    struct due_queue *queue = &p->heap->sweep.due[kind];
    bool cleans = kind == TRI_SPECIAL_CLEANUP;
    while (queue->runners < (cleans ? MAX(p->heap->procs / 4, 1) : 1)) {
        struct tri_g *g =
            g_new(p->heap, p, cleans ? TRI_G_CLEANUP : TRI_G_FINALIZER, runner_main, nullptr);
        if (!g)
            break;
        g_queue_push(&queue->idle, g);
        queue->runners++;
    }
    return queue->runners > 0;
}

static void remove_finalizer(struct tri_p *p, struct special **link)
{
    struct special *special = *link;
    *link = special->next;
    RECORD_NOW(p, SPECIAL_REMOVE, special->id, object_id(p->heap, special->object));
    special_drop(p->heap, special);
}

bool tri_set_finalizer(struct tri_g *g, void *object, tri_func *func)
{
    struct tri_p *p = p_of(g);
    struct span *span = lock_specials_of(p, object);
    if (!span)
        return false;
    struct special **link = special_find(span, object, TRI_SPECIAL_FINALIZER);
    struct special finalizer = {.object = object, .kind = TRI_SPECIAL_FINALIZER, .func = func};
    if (link && !func)
        remove_finalizer(p, link);
    bool done = !func || (!link && ensure_runners(p, TRI_SPECIAL_FINALIZER) &&
                          special_add(p, span, finalizer));
    unlock_on(p, &g->heap->sweep.specials_lock);
    return done;
}

bool tri_add_cleanup(struct tri_g *g, void *object, tri_func *func, void *arg)
{
    struct tri_p *p = p_of(g);
    struct span *span = lock_specials_of(p, object);
    if (!span)
        return false;
    struct special cleanup = {
        .object = object, .kind = TRI_SPECIAL_CLEANUP, .func = func, .keeps = arg};
    bool added = ensure_runners(p, TRI_SPECIAL_CLEANUP) && special_add(p, span, cleanup);
    unlock_on(p, &g->heap->sweep.specials_lock);
    return added;
}
