/* core/sched/stack.c: who may touch a G's roots: the G, or one scanner, never both.
 *
 * A G lends its stack whenever it waits for anything, so a scanner never waits for a G that is
 * itself waiting. Go's counterpart: suspendG in runtime/preempt.go. */
#include "core/platform/os.h"
#include "core/runtime.h"

enum { STACK_SLACK = 800 };

/* Calls nest. The G goes on running, but leaves its roots alone until stack_reclaim(). */
void stack_lend(struct tri_g *g)
{
    if (g->lent++)
        return;
    if (RECORDS(p_of(g), STACK_SLOT))
        record_roots(p_of(g), g);
    if (g->head.frames)
        store_relaxed(&g->frame_bytes,
                      (uint32_t)((uintptr_t)g->fiber.stack.high - (uintptr_t)g->head.frames));
    /* Straight to a scanner that is waiting, or the G could take it back before it looks. */
    uint32_t state = STACK_IN_USE;
    if (!cas_seq_cst(&g->stack_state, &state, 0))
        store_seq_cst(&g->stack_state, STACK_SCANNING);
}

/* Halves the resident part of a stack if under a quarter of it lies above `sp`. */
static void halve_if_idle(struct tri_p *p, struct tri_g *g, const char *sp)
{
    struct stack *stack = &g->fiber.stack;
    size_t size = (size_t)(stack->high - stack->low), used = (size_t)(stack->high - sp);
    size_t resident = size - os_untouched_prefix(stack->low, size);
    /* Two spare pages, for the calls that a G makes to shrink its own stack. */
    size_t keep = round_up(MAX(resident / 2, used + 2 * os_page_size()), os_page_size());
    g->shrink_due = used + STACK_SLACK < resident / 4 && keep < resident; /* again next cycle */
    if (g->shrink_due) {
        os_release(stack->low, size - keep);
        RECORD(p, STACK_SHRINK, g->id, resident - keep);
        resident = keep;
    }
    add_relaxed(&g->heap->sched.stack_bytes, resident - g->stack_resident);
    g->stack_resident = resident;
}

/* A G that is off its stack is shrunk by its scanner. Any other does it when it next runs. What
 * is resident varies from run to run, so stepped drivers leave stacks be. */
void stack_shrink(struct tri_p *scanner, struct tri_g *g)
{
    struct tri_heap *heap = g->heap;
    if (heap->driver.stepped || g->kind == TRI_G_THREAD)
        return;
    lock(&heap->sched.lock);
    g->shrink_self = g->status == G_RUNNING;
    if (!g->shrink_self)
        halve_if_idle(scanner, g, g->fiber.sp);
    unlock(&heap->sched.lock);
}

void stack_reclaim(struct tri_g *g)
{
    if (--g->lent)
        return;
    for (uint32_t state = 0; !cas_seq_cst(&g->stack_state, &state, STACK_IN_USE); state = 0)
        spin_while(&g->heap->driver, &g->stack_state, state);
    if (UNLIKELY(g->shrink_self)) {
        g->shrink_self = false;
        halve_if_idle(p_of(g), g, __builtin_frame_address(0));
    }
    if (UNLIKELY(g->heap->settings.termination == TRI_MARK_1_AND_2))
        note_stack_dirty(g);
    g->dirty = true;
}

/* Stops this one G, at its next safepoint if it is running. */
void stack_suspend(struct tri_p *scanner, struct tri_g *g)
{
    struct driver *driver = &g->heap->driver;
    for (;;) {
        uint32_t state = 0;
        if (cas_seq_cst(&g->stack_state, &state, STACK_SCANNING))
            return;
        if (state != STACK_IN_USE) /* another scanner has it, or is next */
            spin_while(driver, &g->stack_state, state);
        else if (cas_seq_cst(&g->stack_state, &state, state | STACK_WANTED))
            break;
    }
    /* If the G has left this P by now, it lent its stack on the way. */
    fetch_or_seq_cst(&load_relaxed(&g->head.p)->requests, REQUEST_STACK);
    if (scanner && driver->stepped) {
        scanner->point = TRI_AT_SCAN_STACK;
        remember(scanner, g->id);
    }
    spin_while(driver, &g->stack_state, STACK_IN_USE | STACK_WANTED);
}

void stack_resume(struct tri_g *g)
{
    /* Release, paired with the next taker's compare-and-swap: our reads of the roots are over. */
    store_release(&g->stack_state, 0);
}
