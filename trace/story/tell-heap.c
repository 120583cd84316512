/* trace/story/tell-heap.c: sentences about allocation, the sweep, and what attaches to objects. */
#include "trace/story/teller.h"

static void tell_span_new(const struct tri_teller *t)
{
    uint64_t slots = t->field[3];
    tri_headline(t,
                 ngettext("Span %lu is made, with %s slot of %s.",
                          "Span %lu is made, with %s slots of %s.", slots),
                 t->field[0], COUNT(slots), BYTES(t->field[2]));
    if (t->field[4])
        tri_reason(t, _("Its objects hold no pointers, so they never need scanning."));
    else if (t->field[5])
        tri_reason(t, _("Its objects are small, so Green Tea will queue the span and scan them "
                        "together."));
    else
        tri_reason(t,
                   _("Its objects hold pointers, and will be queued and scanned one at a time."));
}

static void tell_alloc(const struct tri_teller *t)
{
    /* Below graph detail allocations are reported late, so the P's G may be another by now. */
    const char *who = t->setup->detail == TRI_LEVEL_GRAPH ? t->actor : t->p;
    bool black = t->field[2];
    tri_headline(t, black ? _("%s allocates %s, black.") : _("%s allocates %s."), who,
                 OBJECT_NAME(t->field[0]));
    if (black)
        tri_reason(t, _("An object made during marking is born marked, and survives this cycle "
                        "whatever becomes of it."));
    else if (t->after->phase == TRI_PHASE_OFF)
        tri_reason(t,
                   _("It is white, and will survive the next cycle only if marking reaches it."));
    else if (tri_rescans_stacks(t->setup))
        tri_reason(t, _("It is white although marking is under way. The barrier or the stack "
                        "rescan has to find it."));
    else
        tri_reason(t, _("It is white although marking is under way. If only a scanned stack "
                        "holds it, nothing will find it."));
}

static void tell_tiny(const struct tri_teller *t)
{
    tri_headline(t, _("%s carves %s from the tiny block %s."), t->actor, BYTES(t->field[1]),
                 OBJECT_NAME(t->field[0]));
    if (t->after->phase != TRI_PHASE_OFF && !tri_state_bit(t->after, TRI_BITS_MARK, t->field[0]))
        tri_reason(t,
                   _("Carving marks nothing, and the block is white: the new piece is in danger."));
    else
        tri_reason(t,
                   _("To the collector the block is one object, alive as long as any piece is."));
}

void tri_tell_allocation(const struct tri_teller *t)
{
    if (t->code == TRI_EV_SPAN_NEW)
        tell_span_new(t);
    else if (t->code == TRI_EV_ALLOC)
        tell_alloc(t);
    else
        tell_tiny(t);
}

static void tell_sweep_span(const struct tri_teller *t)
{
    static const char *const reasons[] = {
        [TRI_SWEEP_BACKGROUND] = N_("The background sweeper works through the spans while the "
                                    "program runs."),
        [TRI_SWEEP_ON_DEMAND] = N_("The program needs this span now, and it must be swept before "
                                   "it is used."),
        [TRI_SWEEP_PROPORTIONAL] = N_("Allocation pays for some sweeping, so that the sweep ends "
                                      "before the next cycle is due."),
        [TRI_SWEEP_RECLAIM] = N_("Before the heap takes more pages, it tries to win back as many."),
        [TRI_SWEEP_FORCED] = N_("The program asked for a whole collection, and that includes the "
                                "sweep."),
        [TRI_SWEEP_LEFTOVER] = N_("A new cycle is due, and cannot start until the old marks are "
                                  "gone."),
        [TRI_SWEEP_IN_PAUSE] =
            N_("This sweep falls inside the pause, so the program waits for it."),
    };
    tri_headline(t, _("%s sweeps span %lu."), t->p, t->field[0]);
    tri_reason(t, "%s", _(reasons[t->field[1]]));
}

static void tell_free(const struct tri_teller *t)
{
    tri_headline(t, _("%s is freed."), OBJECT_NAME(t->field[0]));
    const char *without = tri_state_setting(t->after, "without");
    if (t->field[0] == t->after->fault_object)
        tri_reason(t, _("The program can still reach it. This is the bug that a collector must "
                        "never have."));
    else if (t->after->faults || (without && *without))
        tri_reason(t, _("Marking never reached it, so the sweep takes it for garbage."));
    else
        tri_reason(t, _("Marking never reached it, so the program cannot either. Its slot can be "
                        "used again."));
}

void tri_tell_sweep(const struct tri_teller *t)
{
    switch (t->code) {
    case TRI_EV_SWEEP_SPAN:
        tell_sweep_span(t);
        break;
    case TRI_EV_FREE:
        tell_free(t);
        break;
    case TRI_EV_SWEPT:
        tri_headline(t,
                     ngettext("Span %lu is swept, with %s survivor.",
                              "Span %lu is swept, with %s survivors.", t->field[1]),
                     t->field[0], COUNT(t->field[1]));
        tri_reason(t, _("Its mark bits become its alloc bits and are cleared, so any survivor is "
                        "white again."));
        break;
    case TRI_EV_SPAN_FREE:
        tri_headline(t, _("Span %lu is empty, and gives up its pages."), t->field[0]);
        tri_reason(t, _("They can now hold objects of any size, but the process still has them."));
        break;
    default:
        tri_headline(t, _("The sweep of cycle %lu is complete."), t->field[0]);
        tri_reason(t, _("No mark is left, so the next cycle is free to start."));
        break;
    }
}

static void tell_special_add(const struct tri_teller *t)
{
    struct tri_label object = tri_label_object(t->after, t->field[2]);
    if (t->field[1] == TRI_SPECIAL_FINALIZER) {
        tri_headline(t, _("%s sets a finalizer on %s."), t->actor, object.text);
        tri_reason(t, _("All that %s points to now stays alive, as the finalizer may need it."),
                   object.text);
    } else if (t->field[1] == TRI_SPECIAL_CLEANUP) {
        tri_headline(t, _("%s adds a cleanup to %s."), t->actor, object.text);
        tri_reason(t, _("It will run after %s is freed. Until then its argument stays alive."),
                   object.text);
    } else {
        tri_headline(t, _("%s makes a weak pointer to %s."), t->actor, object.text);
        tri_reason(t, _("Marking does not follow it, so it does not keep %s alive."), object.text);
    }
}

static void tell_special_queue(const struct tri_teller *t)
{
    if (t->field[1] == TRI_SPECIAL_FINALIZER) {
        tri_headline(t, _("%s is unmarked, but is revived for its finalizer."),
                     OBJECT_NAME(t->field[2]));
        tri_reason(t, _("The finalizer is given the object, so only a later cycle can free it."));
    } else {
        tri_headline(t, _("%s is unmarked, so its cleanup is queued."), OBJECT_NAME(t->field[2]));
        tri_reason(t, _("A cleanup never sees its object, which is freed in this same sweep."));
    }
}

static void tell_special_run(const struct tri_teller *t)
{
    if (t->field[1] == TRI_SPECIAL_FINALIZER) {
        tri_headline(t, _("%s runs the finalizer of %s."), t->actor, OBJECT_NAME(t->field[2]));
        tri_reason(t,
                   _("It runs only once. If it stores the object somewhere, the object lives on."));
    } else {
        tri_headline(t, _("%s runs a cleanup."), t->actor);
        tri_reason(t, _("Its object is gone already, and cannot be brought back."));
    }
}

static void tell_weak_get(const struct tri_teller *t)
{
    uint64_t object = t->field[1];
    tri_headline(t, _("%s upgrades a weak pointer, and gets %s."), t->actor, OBJECT_NAME(object));
    if (!object)
        tri_reason(t, _("A cycle has left its target unmarked, and it stays nil for good."));
    else if (t->after->phase == TRI_PHASE_OFF)
        tri_reason(t, _("This is an ordinary pointer, which keeps the object alive again."));
    else if (tri_lacks(t, "weak-shade"))
        tri_reason(t, _("The upgrade's shade is knocked out, so the collector does not hear of "
                        "this new pointer."));
    else
        tri_reason(t, _("No barrier sees this pointer appear, so the upgrade itself shades the "
                        "object."));
}

void tri_tell_specials(const struct tri_teller *t)
{
    switch (t->code) {
    case TRI_EV_SPECIAL_ADD:
        tell_special_add(t);
        break;
    case TRI_EV_SPECIAL_REMOVE:
        tri_headline(t, _("%s removes the finalizer of %s."), t->actor, OBJECT_NAME(t->field[1]));
        tri_reason(t, _("It no longer needs an extra cycle to be freed."));
        break;
    case TRI_EV_SPECIAL_QUEUE:
        tell_special_queue(t);
        break;
    case TRI_EV_SPECIAL_RUN:
        tell_special_run(t);
        break;
    case TRI_EV_WEAK_CLEAR:
        tri_headline(t, _("%s is unmarked, so the weak pointers to it turn nil."),
                     OBJECT_NAME(t->field[1]));
        tri_reason(t, _("They share one handle, and clearing that clears them all."));
        break;
    case TRI_EV_WEAK_GET:
        tell_weak_get(t);
        break;
    default:
        tri_headline(t, _("Each pool drops its victim cache, and its other items become victims."));
        tri_reason(t, _("So an item that nobody takes outlives one cycle, and is dropped by the "
                        "second."));
        break;
    }
}
