/* core/sched/directed.c: step points, and letting a director choose who gets past one next.
 *
 * The director stands in for the clock and for the kernel's scheduler, and for nothing else: a
 * move sets the same request flags that the monitor would, and the same code answers them. */
#include "core/heap/object.h"

enum { PREEMPT_ONE_IN = 64 };

void step_slowly(struct tri_p *p, enum tri_point point)
{
    struct tri_heap *heap = p->heap;
    bool alone = heap->sched.stopped && (!heap->sched.pause_task || is_directed(heap));
    if (p->locks || p->borrowed || alone)
        return;
    if (point == TRI_AT_SAFEPOINT || point == TRI_AT_SWEEP)
        p->trail = 0;
    if (p->g && !p->g->lent)
        record_roots(p, p->g);
    p->point = point;
    /* Time slices are long, and a seeded run should try many schedules in few steps. */
    if (point == TRI_AT_SAFEPOINT && !is_directed(heap) &&
        next_random(&p->random) % PREEMPT_ONE_IN == 0)
        p->head.requests |= REQUEST_PREEMPT;
    stepper_wait(&heap->driver, nullptr, 0, NEVER);
}

/* A step point in the collector's own code at which the G holds nothing of its P's, so that Go
 * could preempt it. A director may, and can then run the program between the last scan and
 * gcMarkDone on a single P. The caller has lent its stack. */
void step_openly(struct tri_g *g, enum tri_point point)
{
    struct tri_p *p = p_of(g);
    if (!g->heap->driver.stepped)
        return;
    g->open_at = point;
    if (!p->directed_g)
        step(p, point);
    if (p->directed_g)
        yield(g);
    g->open_at = 0;
}

struct tri_g *take_directed_locked(struct tri_p *p)
{
    struct tri_g *wanted = p->directed_g;
    p->directed_g = nullptr;
    p->trail = 0;
    if (!wanted)
        return nullptr;
    if (wanted->status == G_WAITING)
        return find_worker_locked(p, !p->run_queue.head);
    struct g_queue others = {};
    for (struct tri_g *g; (g = g_queue_pop(&p->run_queue));)
        if (g != wanted)
            g_queue_push(&others, g);
    p->run_queue = others;
    p->heap->sched.runnable--;
    return wanted;
}

static bool is_marking_worker(const struct tri_p *p)
{
    return p->g == p->worker && p->point == TRI_AT_DRAIN;
}

static bool at_safepoint(const struct tri_p *p)
{
    return p->m && p->g && !p->m->thread.waits_on &&
           (p->point == TRI_AT_SAFEPOINT || p->point == TRI_AT_SWEEP || is_marking_worker(p));
}

static enum tri_actor actor_of(const struct tri_g *g)
{
    if (!g || g->kind == TRI_G_WORKER)
        return TRI_ACTOR_WORKER;
    if (g->kind == TRI_G_PROGRAM)
        return TRI_ACTOR_PROGRAM;
    return g->kind == TRI_G_SWEEPER ? TRI_ACTOR_SWEEPER : TRI_ACTOR_FINALIZER;
}

static enum tri_point resumes_at(const struct tri_g *g)
{
    if (g->open_at)
        return g->open_at;
    if (g->node != TRI_NODE_MARKING)
        return TRI_AT_MARK_DONE;
    if (g->kind == TRI_G_WORKER)
        return TRI_AT_DRAIN;
    return g->kind == TRI_G_SWEEPER || g->awaited_cycle ? TRI_AT_SWEEP : TRI_AT_SAFEPOINT;
}

struct move_list {
    struct tri_move *moves;
    size_t count, capacity;
};

static void *object_in_hand(const struct tri_p *p)
{
    const struct span *span = &p->heap->pages.spans[tri_object_span(p->scanning)];
    return object_address(p->heap, span, tri_object_slot(p->scanning));
}

/* `g` is nullptr for a P that is being visited between two Gs. */
static void offer(struct move_list *list, const struct tri_p *p, const struct tri_g *g,
                  bool preempts)
{
    if (list->count++ >= list->capacity)
        return;
    bool continues = p->m && !preempts;
    list->moves[list->count - 1] = (struct tri_move){
        .g = g ? g->id : p->worker->id, /* NOLINT(*NullDereference): each P has a worker */
        .p = p->id,
        .actor = actor_of(g),
        .point = continues || !g ? p->point : resumes_at(g),
        .node = (int)(g ? g->node : TRI_NODE_MARKING),
        .object = continues && p->point == TRI_AT_READ_SLOTS ? object_in_hand(p) : nullptr,
        .preempts = preempts,
        .visits = continues && requests_of(p) & REQUEST_VISIT && (at_safepoint(p) || p->visiting)};
}

static void offer_moves_of(struct move_list *list, struct tri_p *p)
{
    if (p->m && stepper_can_run(&p->m->thread))
        offer(list, p, p->g, false);
    bool holds_on = is_marking_worker(p) && p->worker_mode == TRI_WORKER_DEDICATED;
    bool preemptible = (at_safepoint(p) && !holds_on) || (p->g && p->g->open_at);
    bool can_switch = p->idle ? !p->heap->sched.stopping : preemptible && !requests_of(p);
    if (!can_switch)
        return;
    for (const struct tri_g *g = p->run_queue.head; g; g = g->next)
        if (!p->heap->sched.program_held || g->kind == TRI_G_WORKER)
            offer(list, p, g, !p->idle);
    if (is_marking_worker(p) || worker_could_start(p, p->idle && !p->run_queue.head))
        offer(list, p, p->worker, !p->idle);
}

size_t tri_list_moves(struct tri_heap *heap, struct tri_move *moves, size_t capacity)
{
    struct move_list list = {moves, 0, capacity};
    FOR_EACH_P (p, heap)
        offer_moves_of(&list, p);
    return list.count;
}

/* Waking from a wait, and stopping when asked to, leave nothing to choose and touch nothing
 * shared before the next step point. Doing them at once spares the director those moves. */
static struct thread *find_forced_move(struct tri_heap *heap)
{
    for (struct thread *thread = heap->driver.threads; thread; thread = thread->next)
        if (thread->waits_on && stepper_can_run(thread))
            return thread;
    FOR_EACH_P (p, heap) {
        uint32_t requests = requests_of(p);
        if (at_safepoint(p) && !(requests & REQUEST_VISIT) &&
            (requests & REQUEST_STOP ||
             (p->g != p->worker && requests & (REQUEST_STACK | REQUEST_PREEMPT))))
            return &p->m->thread;
    }
    return nullptr;
}

static struct tri_g *find_g(struct tri_p *p, uint32_t id)
{
    struct tri_g *g = p->run_queue.head;
    while (g && g->id != id)
        g = g->next;
    return g ? g : p->worker;
}

void tri_make_move(struct tri_heap *heap, const struct tri_move *move)
{
    struct tri_p *p = &heap->ps[move->p];
    struct tri_g *g = find_g(p, move->g);
    if (p->idle) {
        p->directed_g = g;
        REQUIRE(start_p_locked(p), "no memory for a thread of the directed driver");
    } else if (move->preempts) {
        p->directed_g = g == p->g ? nullptr : g;
        p->head.requests |= REQUEST_PREEMPT;
    }
    stepper_run(&p->m->thread);
    p->directed_g = nullptr;
    for (struct thread *thread; (thread = find_forced_move(heap));)
        stepper_run(thread);
}

static bool holds(const struct workbuf *buf, uint64_t id)
{
    for (size_t i = 0; buf && i < buf->count; i++)
        if ((buf->entries[i] & low_bits(OBLET_SHIFT)) == id)
            return true;
    return false;
}

bool tri_is_black(struct tri_heap *heap, const void *pointer)
{
    if (!tri_is_marked(heap, pointer))
        return false;
    uint64_t id = object_id(heap, pointer);
    size_t page = tri_object_span(id), slot = tri_object_slot(id);
    unsigned queued_class = heap->pages.queued_class[page];
    if (queued_class && !is_noscan(queued_class) &&
        !(*scan_word(&heap->pages.bits[page], slot / 64) & bit(slot)))
        return false;
    for (const struct workbuf *buf = heap->mark.full; buf; buf = buf->next)
        if (holds(buf, id))
            return false;
    FOR_EACH_P (p, heap)
        if (holds(p->work.primary, id) || holds(p->work.secondary, id) ||
            (p->work.hand_span == page && p->work.hand[slot / 64] & bit(slot)))
            return false;
    return true;
}

bool tri_is_stack_scanned(struct tri_heap *heap, uint32_t id)
{
    for (uint32_t i = 0; i < heap->sched.g_count; i++)
        if (heap->gs[i].id == id)
            return heap->mark.cycle && heap->gs[i].scanned_in == heap->mark.cycle;
    return false;
}

bool tri_are_globals_scanned(const struct tri_heap *heap)
{
    const struct root_plan *plan = &heap->mark.plan;
    return heap->mark.cycle && heap->mark.next_job >= plan->first + plan->fixed + plan->globals;
}

void *tri_program_state(struct tri_heap *heap, size_t size)
{
    if (!heap->program_state && (heap->program_state = metadata_alloc(heap, size)))
        heap->program_state_bytes = size;
    return size <= heap->program_state_bytes ? heap->program_state : nullptr;
}
