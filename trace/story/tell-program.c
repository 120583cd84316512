/* trace/story/tell-program.c: sentences about the program's stores, and the barrier on them. */
#include "trace/story/teller.h"

static bool is_white(const struct tri_state *state, uint64_t object)
{
    return tri_state_color(state, object) == TRI_COLOR_WHITE;
}

static bool is_unmarked(const struct tri_state *state, uint64_t object)
{
    return object && !tri_state_bit(state, TRI_BITS_MARK, object);
}

static void tell_barrier_entry(const struct tri_teller *t)
{
    uint64_t old = t->field[0], new = t->field[1];
    if (old && new)
        tri_headline(t, _("%s's write barrier records %s, the old pointer, and %s, the new one."),
                     t->p, OBJECT_NAME(old), OBJECT_NAME(new));
    else if (old)
        tri_headline(t, _("%s's write barrier records %s, the pointer about to be overwritten."),
                     t->p, OBJECT_NAME(old));
    else if (new)
        tri_headline(t, _("%s's write barrier records %s, the pointer about to be stored."), t->p,
                     OBJECT_NAME(new));
    else
        tri_headline(t, _("%s's write barrier runs, and has no object to record."), t->p);

    uint64_t unmarked = is_unmarked(t->before, old) ? old : is_unmarked(t->before, new) ? new : 0;
    if (!old && !new && !t->setup->deletion_barrier)
        tri_reason(t, _("It looks only at the pointer being stored, not at the one overwritten."));
    else if (!old && !new && !t->setup->insertion_barrier)
        tri_reason(t, _("It looks only at the pointer being overwritten, not at the one stored."));
    else if (!unmarked)
        tri_reason(t, _("Nothing here is white, but the barrier never looks at colours."));
    else if (!t->setup->buffered_barrier)
        tri_reason(t,
                   _("This collector has no buffer, so %s is shaded before the store goes ahead."),
                   OBJECT_NAME(unmarked));
    else if (unmarked == old)
        tri_reason(t,
                   _("A scanned stack may hold a copy, so %s is kept. It is pending until the "
                     "buffer is flushed."),
                   OBJECT_NAME(old));
    else
        tri_reason(t,
                   _("The slot may be scanned already, so %s is kept. It is pending until the "
                     "buffer is flushed."),
                   OBJECT_NAME(new));
}

static void tell_flush(const struct tri_teller *t)
{
    static const char *const reasons[] = {
        [TRI_FLUSH_FULL] = N_("The buffer is full. Each white object that it names is now shaded."),
        [TRI_FLUSH_DRAIN] = N_("The queues have run dry, and the buffer may name white objects."),
        [TRI_FLUSH_RAGGED] = N_("The ragged barrier has reached it. A white object named here is "
                                "work that no other P could see."),
        [TRI_FLUSH_RECHECK] = N_("The re-check leaves no buffer unread. If this makes anything "
                                 "gray, marking must resume."),
        [TRI_FLUSH_AT_ONCE] = N_("Without a buffer, every store during marking pays for this."),
        [TRI_FLUSH_DISCARD] = N_("Marking has been declared complete, so a white object named "
                                 "here stays white."),
    };
    enum tri_flush reason = t->field[1];
    if (reason == TRI_FLUSH_DISCARD)
        tri_headline(t, _("%s's barrier buffer is thrown away."), P_NAME(t->field[0]));
    else if (reason == TRI_FLUSH_AT_ONCE && !tri_state_p(t->after, (int)t->field[0])->being_flushed)
        tri_headline(t, _("%s's barrier finds nothing white to shade."), t->p);
    else if (reason == TRI_FLUSH_AT_ONCE)
        tri_headline(t, _("%s shades what its barrier recorded, at once."), t->p);
    else if ((int)t->field[0] == t->p_index)
        tri_headline(t, _("%s flushes its barrier buffer."), t->p);
    else
        tri_headline(t, _("%s flushes %s's barrier buffer for it."), t->p, P_NAME(t->field[0]));
    tri_reason(t, "%s", _(reasons[reason]));
}

void tri_tell_barrier(const struct tri_teller *t)
{
    if (t->code == TRI_EV_BARRIER) {
        tell_barrier_entry(t);
    } else if (t->code == TRI_EV_FLUSH) {
        tell_flush(t);
    } else {
        tri_headline(t, _("Only now does %s see that the write barrier is on."),
                     P_NAME(t->field[0]));
        tri_reason(t, _("Any store that it made since marking began went unrecorded."));
    }
}

/* The gray object, if any, that a barrier without a buffer has just looked at. */
static uint64_t shaded_at_once(const struct tri_teller *t, uint64_t old, uint64_t new)
{
    if (t->setup->buffered_barrier)
        return 0;
    if (t->setup->deletion_barrier && tri_state_color(t->after, old) == TRI_COLOR_GRAY)
        return old;
    return t->setup->insertion_barrier && tri_state_color(t->after, new) == TRI_COLOR_GRAY ? new
                                                                                           : 0;
}

static void tell_why_store_matters(const struct tri_teller *t, uint64_t old, uint64_t new,
                                   bool slot_scanned)
{
    const struct tri_state *state = t->after;
    bool hides_new = slot_scanned && is_white(state, new);
    bool hides_old = old != new && is_white(state, old);
    if (state->phase == TRI_PHASE_OFF)
        tri_reason(t, _("No marking is under way, so the store needs no barrier."));
    else if (hides_new && t->setup->stacks == TRI_STACKS_FIRST_PAUSE && t->setup->deletion_barrier)
        tri_reason(t,
                   _("%s is white in a scanned slot. It is safe, as all that was reachable in "
                     "the first pause will be marked."),
                   OBJECT_NAME(new));
    else if (hides_new)
        tri_reason(t,
                   _("%s is white, this slot will not be scanned now, and no barrier recorded "
                     "the store."),
                   OBJECT_NAME(new));
    else if (hides_old && tri_rescans_stacks(t->setup))
        tri_reason(t,
                   _("Nothing recorded that %s lost this pointer. If a stack has a copy, the "
                     "rescan will find it."),
                   OBJECT_NAME(old));
    else if (hides_old)
        tri_reason(t,
                   _("Nothing recorded that %s lost this pointer. If its only other one is on "
                     "a scanned stack, it is lost."),
                   OBJECT_NAME(old));
    else if (old != new && tri_state_color(state, old) == TRI_COLOR_PENDING)
        tri_reason(t, _("Marking can no longer reach %s this way, but a barrier buffer has it."),
                   OBJECT_NAME(old));
    else if (tri_state_color(state, new) == TRI_COLOR_PENDING)
        tri_reason(t, _("%s is unmarked, but a barrier buffer has it."), OBJECT_NAME(new));
    else if (is_white(state, new))
        tri_reason(t, _("%s is white, but this slot has not been scanned yet."), OBJECT_NAME(new));
    else if (shaded_at_once(t, old, new))
        tri_reason(t,
                   _("The barrier has made sure that %s is marked, so this store hides nothing."),
                   OBJECT_NAME(shaded_at_once(t, old, new)));
    else
        tri_reason(t, _("No white object is involved, so this store can hide nothing."));
}

static void tell_store(const struct tri_teller *t, struct tri_link link, uint64_t old,
                       bool slot_scanned)
{
    struct tri_label slot = tri_label_link(t->after, &link);
    if (old && !link.target)
        tri_headline(t, _("%s clears %s, which pointed to %s."), t->actor, slot.text,
                     OBJECT_NAME(old));
    else if (old && old != link.target)
        tri_headline(t, _("%s points %s at %s instead of %s."), t->actor, slot.text,
                     OBJECT_NAME(link.target), OBJECT_NAME(old));
    else
        tri_headline(t, _("%s sets %s to %s."), t->actor, slot.text, OBJECT_NAME(link.target));
    tell_why_store_matters(t, old, link.target, slot_scanned);
}

static void tell_stack_slot(const struct tri_teller *t)
{
    const struct tri_g_state *g = tri_state_g(t->before, t->field[0]);
    uint64_t old = tri_stack_target(g, t->field[1]), new = t->field[2];
    struct tri_label slot = tri_label_stack_slot(t->after, t->field[0], t->field[1]);
    if (old && !new)
        tri_headline(t, _("%s clears %s on its stack, which pointed to %s."), G_NAME(t->field[0]),
                     slot.text, OBJECT_NAME(old));
    else
        tri_headline(t, _("%s sets %s on its stack to %s."), G_NAME(t->field[0]), slot.text,
                     OBJECT_NAME(new));

    enum tri_stack_status status = tri_g_stack(t->after, g);
    if (t->after->phase == TRI_PHASE_OFF && !new)
        tri_reason(t, _("One root fewer: whatever only this slot led to is now garbage."));
    else if (t->after->phase == TRI_PHASE_OFF)
        tri_reason(t, _("A stack slot is a root, and keeps alive what it points to."));
    else if (status == TRI_STACK_UNSCANNED || status == TRI_STACK_SCANNING)
        tri_reason(t, _("Stack writes have no barrier. The scan of this stack sees only what it "
                        "holds at that moment."));
    else if (!is_white(t->after, new))
        tri_reason(t, _("Stack writes have no barrier, so the collector does not hear of this."));
    else if (tri_rescans_stacks(t->setup))
        tri_reason(t,
                   _("%s is white, and stack writes have no barrier. That is why this stack "
                     "will be scanned again."),
                   OBJECT_NAME(new));
    else
        tri_reason(t,
                   _("%s is white and this stack counts as scanned, so marking must reach it "
                     "some other way."),
                   OBJECT_NAME(new));
}

static void tell_use(const struct tri_teller *t)
{
    if (!t->field[1] && !t->field[2]) {
        tri_headline(t, _("%s follows a nil pointer."), G_NAME(t->field[0]));
        tri_reason(t,
                   _("That ends the goroutine, as a panic would. The collector is not at fault."));
    } else if (t->field[2]) {
        if (!t->field[1]) /* its span is gone too */
            tri_headline(t, _("%s uses an object that has been freed."), G_NAME(t->field[0]));
        else
            tri_headline(t, _("%s uses %s, which has been freed."), G_NAME(t->field[0]),
                         OBJECT_NAME(t->field[1]));
        tri_reason(t, _("The collector lost an object that was in use. A real program would now "
                        "corrupt its memory."));
    } else {
        tri_headline(t, _("%s uses %s."), G_NAME(t->field[0]), OBJECT_NAME(t->field[1]));
        tri_reason(t,
                   _("The object is still there, as it must be while the program can reach it."));
    }
}

void tri_tell_pointers(const struct tri_teller *t)
{
    const uint64_t *field = t->field;
    switch (t->code) {
    case TRI_EV_STORE:
        tell_store(t, (struct tri_link){TRI_HELD_BY_OBJECT, field[0], field[1], field[2]},
                   tri_state_pointer(t->before, field[0], field[1]),
                   tri_state_color(t->before, field[0]) == TRI_COLOR_BLACK);
        break;
    case TRI_EV_GLOBAL:
        tell_store(t, (struct tri_link){TRI_HELD_BY_GLOBAL, 0, field[0], field[1]},
                   tri_state_global(t->before, field[0]),
                   tri_state_global_scanned(t->before, field[0]));
        break;
    case TRI_EV_STACK_SLOT:
        tell_stack_slot(t);
        break;
    default:
        tell_use(t);
        break;
    }
}
