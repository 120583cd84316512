/* core/mark/leaks.c: finding Gs that can never run again.
 *
 * A blocked G's stack is not a root until the G could be woken, that is, until marking from
 * elsewhere reaches what it waits on. Gs still left out when marking runs dry are leaked. */
#include "core/heap/object.h"

static bool is_blocked(const struct tri_g *g)
{
    return g->status == G_WAITING &&
           (g->stopped_for == TRI_STOP_SEND || g->stopped_for == TRI_STOP_RECEIVE ||
            g->stopped_for == TRI_STOP_MUTEX || g->stopped_for == TRI_STOP_WAIT_GROUP);
}

static void list_stack(struct marker *mark, struct tri_g *g)
{
    g->withheld = false;
    mark->stack_list[mark->listed_stacks++] = g;
}

/* The scheduler's lock is against a thread that is attaching, which needs no P to get a G. */
void withhold_leak_candidates(struct tri_p *p, struct root_plan *plan)
{
    struct tri_heap *heap = p->heap;
    lock(&heap->sched.lock);
    for (struct tri_g *g = heap->gs; g < heap->gs + plan->stacks; g++) {
        if (is_blocked(g)) {
            g->withheld = true;
            RECORD(p, LEAK_CANDIDATE, g->id, object_id(heap, g->registers[TRI_REGISTER_WAITS_ON]));
        } else {
            list_stack(&heap->mark, g);
        }
    }
    unlock(&heap->sched.lock);
    plan->listed = true;
    plan->stacks = heap->mark.listed_stacks;
}

static bool may_run(const struct tri_heap *heap, const struct tri_g *g)
{
    if (!is_blocked(g))
        return true;
    uint64_t id = object_id(heap, g->registers[TRI_REGISTER_WAITS_ON]);
    return id && id_is_marked(heap, id);
}

enum tri_edge leak_round(struct tri_p *p)
{
    struct tri_heap *heap = p->heap;
    struct marker *mark = &heap->mark;
    uint32_t from = mark->listed_stacks;
    lock(&heap->sched.lock);
    struct tri_g *end = heap->gs + heap->sched.g_count;
    for (struct tri_g *g = heap->gs; g < end; g++)
        if (g->withheld && may_run(heap, g))
            list_stack(mark, g);
    mark->leaks_settled = mark->listed_stacks == from;
    /* Leaks are reported, not collected: these stacks become roots too. */
    for (struct tri_g *g = heap->gs; mark->leaks_settled && g < end; g++) {
        if (g->withheld) {
            g->leaked = true;
            RECORD(p, LEAK, g->id, g->stopped_for);
            list_stack(mark, g);
        }
    }
    unlock(&heap->sched.lock);
    plan_roots(p, (struct root_plan){
                      .listed = true, .list_from = from, .stacks = mark->listed_stacks - from});
    return mark->leaks_settled ? TRI_EDGE_VERDICT : TRI_EDGE_MORE_ROOTS;
}

size_t tri_find_leaks(struct tri_g *g, uint32_t *ids, size_t capacity)
{
    struct tri_heap *heap = g->heap;
    if (heap->settings.termination != TRI_RAGGED || heap->settings.stacks != TRI_SCAN_ONCE)
        return 0;
    /* No safepoint lies between this and tri_collect()'s choice of cycle, so that one has it. */
    store_seq_cst(&heap->mark.leaks_wanted, true);
    tri_collect(g);

    size_t count = 0;
    lock(&heap->sched.lock);
    for (const struct tri_g *each = heap->gs; each < heap->gs + heap->sched.g_count; each++)
        if (each->leaked && is_blocked(each) && count++ < capacity)
            ids[count - 1] = each->id;
    unlock(&heap->sched.lock);
    return count;
}
