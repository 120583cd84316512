/* trace/story/tell-marking.c: sentences about roots, scans and the queues of gray work. */
#include "trace/story/teller.h"

static void tell_stack_job(const struct tri_teller *t)
{
    if (!t->field[2]) {
        tri_headline(t, _("%s skips a stack that needs no scan."), t->p);
        tri_reason(t, tri_rescans_stacks(t->setup) && t->after->stopped
                          ? _("Its goroutine has ended, or has not run since it was scanned.")
                          : _("Its goroutine has ended, or it counts as scanned already."));
        return;
    }
    struct tri_label g = tri_label_g(t->after, t->field[2]);
    tri_headline(t, _("%s scans the stack of %s."), t->p, g.text);
    if (t->after->stopped)
        tri_reason(t, _("This falls inside the pause, so every goroutine waits for it."));
    else if (tri_rescans_stacks(t->setup))
        tri_reason(t,
                   _("Only %s has to hold still. If it runs afterwards, its stack must be "
                     "scanned again."),
                   g.text);
    else
        tri_reason(t,
                   _("Only %s has to hold still, and its stack is not looked at again in this "
                     "cycle."),
                   g.text);
}

static void tell_root_job(const struct tri_teller *t)
{
    switch (t->field[1]) {
    case TRI_ROOT_FINALIZERS:
        tri_headline(t, _("%s scans the finalizer queue."), t->p);
        tri_reason(t, _("It is a root: an object waiting for its finalizer must stay alive."));
        break;
    case TRI_ROOT_DEAD_STACKS:
        tri_headline(t, _("%s frees the stacks of goroutines that have ended."), t->p);
        tri_reason(t, _("This root job is housekeeping, and marks nothing."));
        break;
    case TRI_ROOT_CLEANUPS:
        tri_headline(t, _("%s scans the cleanup queue."), t->p);
        tri_reason(t, _("It is a root: a cleanup that has yet to run needs its argument."));
        break;
    case TRI_ROOT_GLOBALS:
        tri_headline(t, _("%s scans the globals."), t->p);
        tri_reason(t, _("They are roots: the program can always reach what they point to."));
        break;
    case TRI_ROOT_SPECIALS:
        tri_headline(t, _("%s looks for finalizers, cleanups and weak pointers."), t->p);
        tri_reason(t, _("They keep alive what they will need, but not the objects that they are "
                        "attached to."));
        break;
    default:
        tell_stack_job(t);
        break;
    }
}

static void tell_shade(const struct tri_teller *t)
{
    uint64_t id = t->field[0];
    const struct tri_span_state *span = tri_state_span(t->after, tri_object_span(id));
    struct tri_label object = tri_label_object(t->after, id);
    tri_headline(t, "%s", tri_tell_origin(t->before, t->p_index, id).text);
    if (tri_state_bit(t->before, TRI_BITS_MARK, id))
        tri_reason(t, _("Another P marked it at the same moment, which does no harm."));
    else if (span && span->noscan)
        tri_reason(t, _("%s holds no pointers, so it turns black at once."), object.text);
    else if (tri_state_color(t->after, id) != TRI_COLOR_GRAY)
        tri_reason(t, _("%s will survive this cycle."), object.text);
    else if (t->on->source == TRI_FROM_FLUSH)
        tri_reason(t,
                   _("%s turns gray. The barrier cannot tell whether it is still needed, so it "
                     "survives this cycle."),
                   object.text);
    else
        tri_reason(t,
                   _("%s turns gray: it will survive, and its own pointers have yet to be "
                     "followed."),
                   object.text);
}

/* Looks at no more slots than a small object has. */
static uint64_t first_unmarked_target(const struct tri_state *state, uint64_t object, bool *more)
{
    enum { MOST_POINTERS = 64 };
    uint64_t word = 0, target = 0;
    for (int seen = 0; seen < MOST_POINTERS; seen++, word++) {
        target = tri_state_next_pointer(state, object, &word);
        if (!target || !tri_state_bit(state, TRI_BITS_MARK, target))
            return target;
    }
    *more = true;
    return 0;
}

static void tell_scan(const struct tri_teller *t)
{
    uint64_t word = 0;
    bool more = false;
    uint64_t unmarked = first_unmarked_target(t->after, t->field[0], &more);
    tri_headline(t, _("%s reads the pointers in %s."), t->p, OBJECT_NAME(t->field[0]));
    if (t->on->root.active || tri_state_color(t->after, t->field[0]) == TRI_COLOR_WHITE)
        tri_reason(t, _("It has a finalizer, which will need all that it points to. This does not "
                        "mark the object itself."));
    else if (!tri_state_next_pointer(t->after, t->field[0], &word))
        tri_reason(t,
                   _("None of them points to an object just now, so there is nothing to shade."));
    else if (unmarked)
        tri_reason(t, _("Each unmarked object that they point to will be shaded, such as %s."),
                   OBJECT_NAME(unmarked));
    else if (more)
        tri_reason(t, _("Each unmarked object that they point to at this moment will be shaded."));
    else
        tri_reason(t, _("All that they point to is marked already, so there is nothing to shade."));
}

static void tell_blacken(const struct tri_teller *t)
{
    if (tri_state_color(t->after, t->field[0]) == TRI_COLOR_GRAY) {
        tri_headline(t, _("%s finishes one oblet of %s."), t->p, OBJECT_NAME(t->field[0]));
        tri_reason(t, _("A large object is scanned 128 KiB at a time, and stays gray until the "
                        "last piece is done."));
    } else {
        tri_headline(t, _("%s turns black."), OBJECT_NAME(t->field[0]));
        tri_reason(t,
                   _("%s has shaded all that it found there. A black object is not scanned "
                     "again."),
                   t->p);
    }
}

void tri_tell_marking(const struct tri_teller *t)
{
    if (t->code == TRI_EV_ROOT_BEGIN)
        tell_root_job(t);
    else if (t->code == TRI_EV_SHADE)
        tell_shade(t);
    else if (t->code == TRI_EV_SCAN_OBJECT)
        tell_scan(t);
    else
        tell_blacken(t);
}

/* ---- Workbufs ---- */

static void tell_push(const struct tri_teller *t)
{
    if (t->field[1]) {
        tri_headline(t, _("%s queues oblet %lu of %s."), t->p, t->field[1],
                     OBJECT_NAME(t->field[0]));
        tri_reason(t, _("A large object is cut into pieces, so that Ps can share it and no one "
                        "scan takes long."));
    } else {
        tri_headline(t, _("%s pushes %s onto a workbuf."), t->p, OBJECT_NAME(t->field[0]));
        tri_reason(t, _("It waits there to be scanned, out of other Ps' sight until the workbuf "
                        "is published."));
    }
}

static void tell_pop(const struct tri_teller *t)
{
    if (t->field[1])
        tri_headline(t, _("%s pops oblet %lu of %s from its workbuf."), t->p, t->field[1],
                     OBJECT_NAME(t->field[0]));
    else
        tri_headline(t, _("%s pops %s from its workbuf."), t->p, OBJECT_NAME(t->field[0]));
    tri_reason(t, _("A workbuf is last in, first out, so this marking goes depth first."));
}

static void tell_why_published(const struct tri_teller *t, enum tri_publication reason)
{
    if (reason == TRI_PUBLISH_FULL)
        tri_reason(t, _("It has no room for more. Any P can now take this work."));
    else if (reason == TRI_PUBLISH_ORDER)
        tri_reason(t, _("Many spans have waited longer, so these go behind them and gather more "
                        "gray objects meanwhile."));
    else if (reason == TRI_PUBLISH_BALANCE)
        tri_reason(t, _("None of this kind of work was on offer, so it shares some with Ps that "
                        "may have none."));
    else if (t->setup->termination == TRI_PROTOCOL_RAGGED && !tri_lacks(t, "flushed-work"))
        tri_reason(t, _("It must give up its private work. That sets its flushedWork, which the "
                        "ragged barrier asks about."));
    else
        tri_reason(t, _("It must give up its private work, so that any P can take it."));
}

static void tell_publish(const struct tri_teller *t)
{
    const struct tri_list *workbuf = tri_state_workbuf(t->after, t->field[1]);
    size_t length = tri_list_length(workbuf);
    if (length == 1)
        tri_headline(t, _("%s publishes a workbuf that holds %s."), P_NAME(t->field[0]),
                     OBJECT_NAME(tri_work_object(tri_list_last(workbuf))));
    else
        tri_headline(t,
                     ngettext("%s publishes a workbuf of %s entry.",
                              "%s publishes a workbuf of %s entries.", length),
                     P_NAME(t->field[0]), COUNT(length));
    tell_why_published(t, t->field[2]);
}

/* ---- Span queues ---- */

static void tell_span_scan(const struct tri_teller *t)
{
    uint64_t objects = t->field[2];
    tri_headline(t,
                 ngettext("%s finds %s gray object in span %lu.",
                          "%s finds %s gray objects in span %lu.", objects),
                 t->p, COUNT(objects), t->field[0]);
    if (objects == 0)
        tri_reason(t, _("An earlier visit has scanned them already."));
    else if (t->field[1] == TRI_SCAN_SINGLE)
        tri_reason(t,
                   _("No other was marked while the span waited, so this one is scanned alone."));
    else if (t->field[1] == TRI_SCAN_DENSE)
        tri_reason(t,
                   _("That is enough to read the span's pointers in bulk, not object by object."));
    else
        tri_reason(t, _("Gray is marks minus scans. Those that lie in one span are scanned in one "
                        "visit."));
}

static void tell_spill(const struct tri_teller *t)
{
    uint64_t spans = t->field[1];
    if (spans)
        tri_headline(t,
                     ngettext("%s moves %s span to where other Ps can steal it.",
                              "%s moves %s spans to where other Ps can steal them.", spans),
                     P_NAME(t->field[0]), COUNT(spans));
    else
        tri_headline(t, _("%s announces that it still has spans to steal."), P_NAME(t->field[0]));
    tell_why_published(t, t->field[2]);
}

static void tell_span_take(const struct tri_teller *t)
{
    uint64_t spans = t->field[1];
    if ((int)t->field[0] == t->p_index) {
        tri_headline(t,
                     ngettext("%s takes back %s span from its own chain.",
                              "%s takes back %s spans from its own chain.", spans),
                     t->p, COUNT(spans));
        tri_reason(t, _("Its ring is empty, and nobody has stolen this work."));
    } else {
        tri_headline(t,
                     ngettext("%s steals %s span from %s.", "%s steals %s spans from %s.", spans),
                     t->p, COUNT(spans), P_NAME(t->field[0]));
        tri_reason(t, _("There is no global span queue. A P without work takes the oldest of "
                        "another's."));
    }
}

void tri_tell_queues(const struct tri_teller *t)
{
    switch (t->code) {
    case TRI_EV_PUSH:
        tell_push(t);
        break;
    case TRI_EV_POP:
        tell_pop(t);
        break;
    case TRI_EV_PUBLISH:
        tell_publish(t);
        break;
    case TRI_EV_TAKE:
        tri_headline(t, _("%s takes a workbuf from the global list."), P_NAME(t->field[0]));
        tri_reason(t, _("This work is private again, and no longer counts as global work."));
        break;
    case TRI_EV_HANDOFF:
        tri_headline(t, _("%s splits its workbuf in two."), t->p);
        tri_reason(t, _("The global list is empty, so it keeps the newer half and will publish "
                        "the older."));
        break;
    case TRI_EV_SPAN_PUSH:
        tri_headline(t, _("Span %lu joins %s's span queue."), t->field[0], P_NAME(t->field[1]));
        tri_reason(t, _("Green Tea queues the span, not the object. More of its objects may turn "
                        "gray while it waits."));
        break;
    case TRI_EV_SPAN_POP:
        tri_headline(t, _("%s takes span %lu from its span queue."), t->p, t->field[0]);
        if (tri_lacks(t, "span-release-order"))
            tri_reason(t, _("It reads the marks before it releases the span, so an object marked "
                            "in between is in no queue."));
        else
            tri_reason(t, _("The queue is first in, first out, which gives each span time to "
                            "gather gray objects."));
        break;
    case TRI_EV_SPAN_SCAN:
        tell_span_scan(t);
        break;
    case TRI_EV_SPAN_SPILL:
        tell_spill(t);
        break;
    default:
        tell_span_take(t);
        break;
    }
}
