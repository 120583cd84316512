/* trace/story/tell-goroutines.c: sentences about goroutines, mark workers and assists. */
#include "trace/story/teller.h"

static void tell_worker_begin(const struct tri_teller *t)
{
    switch (t->field[1]) {
    case TRI_WORKER_DEDICATED:
        tri_headline(t, _("%s starts a dedicated mark worker."), t->p);
        tri_reason(t, _("This P belongs to the collector until it runs out of work."));
        break;
    case TRI_WORKER_FRACTIONAL:
        tri_headline(t, _("%s starts a fractional mark worker."), t->p);
        tri_reason(t, _("The collector's quarter of the CPU is no whole number of Ps, so this P "
                        "marks part of the time."));
        break;
    case TRI_WORKER_IDLE:
        tri_headline(t, _("%s has nothing to run, and starts an idle mark worker."), t->p);
        tri_reason(t, _("This marking uses time that would go to waste, and gives way to any "
                        "goroutine that can run."));
        break;
    default:
        tri_headline(t, _("%s marks inside the pause."), t->p);
        tri_reason(t, _("The program waits for all of this work."));
        break;
    }
}

static void tell_worker_end(const struct tri_teller *t)
{
    if (t->field[0])
        tri_headline(t, _("%s's mark worker stops, having scanned %s."), t->p, BYTES(t->field[0]));
    else
        tri_headline(t, _("%s's mark worker stops."), t->p);
    uint32_t others = t->after->workers;
    if (others)
        tri_reason(t,
                   ngettext("%s other worker or assist is still marking.",
                            "%s other workers or assists are still marking.", others),
                   COUNT(others));
    else if (t->after->stopped)
        tri_reason(t, _("Nobody is marking now, and the stopped program cannot make more work."));
    else
        tri_reason(t, _("Nobody is marking now, but that does not show that no work is left."));
}

static void tell_assist_begin(const struct tri_teller *t)
{
    if (t->field[1])
        tri_headline(t, _("%s is %s in debt, and must help to mark."), G_NAME(t->field[0]),
                     BYTES(t->field[1]));
    else
        tri_headline(t, _("%s is in debt, and must help to mark."), G_NAME(t->field[0]));
    if (t->field[4])
        tri_reason(t,
                   _("Allocation is paid for with scanning, here %s of it, so that the "
                     "program cannot outrun the collector."),
                   BYTES(t->field[4]));
    else
        tri_reason(t, _("Allocation is paid for with scanning, so that the program cannot outrun "
                        "the collector."));
}

static void tell_assist_end(const struct tri_teller *t)
{
    if (t->field[0])
        tri_headline(t, _("%s stops assisting, having scanned %s."), t->actor, BYTES(t->field[0]));
    else
        tri_headline(t, _("%s stops assisting."), t->actor);
    int64_t balance = (int64_t)t->field[1];
    if (balance > 0)
        tri_reason(t, _("It may allocate %s before it has to help again."), BYTES(t->field[1]));
    else if (balance < 0)
        tri_reason(t, _("It still owes for %s of allocation."), BYTES(0 - t->field[1]));
    else
        tri_reason(t, _("The time that it spent marking was taken from its own work."));
}

void tri_tell_workers(const struct tri_teller *t)
{
    switch (t->code) {
    case TRI_EV_WORKER_BEGIN:
        tell_worker_begin(t);
        break;
    case TRI_EV_WORKER_END:
        tell_worker_end(t);
        break;
    case TRI_EV_ASSIST_BEGIN:
        tell_assist_begin(t);
        break;
    case TRI_EV_ASSIST_END:
        tell_assist_end(t);
        break;
    case TRI_EV_ASSIST_PARK:
        tri_headline(t, _("%s is still in debt, finds nothing to scan, and waits."),
                     G_NAME(t->field[0]));
        tri_reason(t, _("It stays blocked until the workers earn credit for it, or marking ends."));
        break;
    case TRI_EV_ASSIST_WAKE:
        tri_headline(t,
                     t->field[1] ? _("The workers' credit pays off %s's debt.")
                                 : _("Marking has ended, so %s's debt is forgiven."),
                     G_NAME(t->field[0]));
        tri_reason(t, _("It can go on with the allocation that it was held up in."));
        break;
    default:
        tri_headline(t, _("%s pays a debt of %s from the workers' credit."), G_NAME(t->field[0]),
                     BYTES(t->field[1]));
        tri_reason(t,
                   _("The workers are ahead of the program, so it need not mark anything itself."));
        break;
    }
}

static void tell_create(const struct tri_teller *t)
{
    static const char *const purposes[] = {
        [TRI_G_WORKER] = N_("It is a mark worker, and sleeps until a P has marking for it to do."),
        [TRI_G_SWEEPER] = N_("It is the background sweeper, and runs after each cycle's marking."),
        [TRI_G_FINALIZER] = N_("It runs finalizers, one at a time."),
        [TRI_G_CLEANUP] = N_("It runs the cleanups of objects that have been freed."),
        [TRI_G_SCAVENGER] =
            N_("It is the scavenger, and returns free pages to the operating system."),
        [TRI_G_TIMER] = N_("It starts a cycle if two minutes pass without one."),
        [TRI_G_THREAD] = N_("It stands for an ordinary thread that has attached to the heap."),
    };
    if (t->field[2] && t->field[1] == TRI_G_PROGRAM)
        tri_headline(t, _("%s starts goroutine %s."), G_NAME(t->field[2]), G_NAME(t->field[0]));
    else
        tri_headline(t, _("Goroutine %s is created."), G_NAME(t->field[0]));
    if (t->field[1] < G_N_ELEMENTS(purposes) && purposes[t->field[1]])
        tri_reason(t, "%s", _(purposes[t->field[1]]));
    else if (t->after->phase == TRI_PHASE_OFF)
        tri_reason(t, _("Its stack is a root: whatever it points to must stay alive."));
    else if (tri_rescans_stacks(t->setup))
        tri_reason(
            t, _("Marking is under way, so its stack is left to the rescan in the last pause."));
    else
        tri_reason(t, _("Marking is under way, so its new stack counts as scanned already."));
}

void tri_tell_goroutines(const struct tri_teller *t)
{
    if (t->code == TRI_EV_G_CREATE) {
        tell_create(t);
    } else if (t->code == TRI_EV_STACK_DIRTY) {
        tri_headline(t, _("%s runs, so its stack is gray again."), G_NAME(t->field[0]));
        tri_reason(t, _("It may pick up white pointers that no barrier reports, so the last pause "
                        "must scan it again."));
    } else {
        tri_headline(t, _("%s's stack gives back %s."), G_NAME(t->field[0]), BYTES(t->field[1]));
        tri_reason(t, _("The goroutine was once deep in calls, and now uses far less."));
    }
}
