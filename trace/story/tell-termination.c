/* trace/story/tell-termination.c: sentences about deciding that marking is done. */
#include "trace/story/teller.h"

/* What is said of an edge in the intact collector. Each headline has the P's label for its %s. */
static const struct {
    const char *headline, *reason;
} edges[] = {
    [TRI_EDGE_STOPPED_WORK] = {N_("%s has stopped marking, and asks whether it was the last."),
                               N_("Nobody is in charge of a cycle. Whoever stops last, with no "
                                  "global work left, tries to end it.")},
    [TRI_EDGE_NOT_LAST] = {N_("%s was not the last: marking goes on."),
                           N_("Someone else is still marking, or there is global work to take.")},
    [TRI_EDGE_LAST] =
        {N_("%s was the last, and calls gcMarkDone."),
         N_("All looks quiet, but that says nothing of what each P holds privately.")},
    [TRI_EDGE_LOCKED] = {N_("%s takes markDoneSema."),
                         N_("Several goroutines may think that they were last. Only one at a time "
                            "goes further.")},
    [TRI_EDGE_BUSY] =
        {N_("%s looks again, and cannot end the marking now."),
         N_("Someone is marking, there is global work, or the phase is already over.")},
    [TRI_EDGE_QUIET] = {N_("%s looks again: no workers, and no global work."),
                        N_("Gray objects may still hide in a P's own queues, and pointers in its "
                           "barrier buffer.")},
    [TRI_EDGE_RETURNED] = {N_("%s releases markDoneSema and gives up."),
                           N_("If marking goes on, whoever stops last next time will try again.")},
    [TRI_EDGE_BLOCKED] = {N_("%s blocks weak upgrades and starts a ragged barrier."),
                          N_("Each P will hand over its private work at its next safepoint, and "
                             "then carry on.")},
    [TRI_EDGE_VISITED] = {N_("%s has heard from every P."),
                          N_("What counts is whether any of them published work since the last "
                             "round.")},
    [TRI_EDGE_FLUSHED] = {N_("%s finds that work was published, so this round fails."),
                          N_("That work may lead to more white objects, so another round is "
                             "needed.")},
    [TRI_EDGE_CLEAN] = {N_("%s finds that no P published any work."),
                        N_("Marking is probably complete. But a P may have run the barrier again "
                           "since its visit.")},
    [TRI_EDGE_STOPPED] = {N_("%s checks every P once more, with the world stopped."),
                          N_("Nothing can change now, so this answer is exact.")},
    [TRI_EDGE_RESIDUE] = {N_("%s finds work left over, so marking must resume."),
                          N_("This pause was wasted, but no object is lost.")},
    [TRI_EDGE_LEAK_PENDING] = {N_("%s finds no work left, and turns to the blocked goroutines."),
                               N_("All that the scanned stacks can reach is marked. Is what the "
                                  "others wait on among it?")},
    [TRI_EDGE_EMPTY] =
        {N_("%s finds no work left: marking is complete."),
         N_("Nothing is gray or pending, so whatever is white is taken for garbage.")},
    [TRI_EDGE_MORE_ROOTS] = {N_("%s finds blocked goroutines that could still be woken."),
                             N_("Their stacks become roots, and may lead to what others wait on.")},
    [TRI_EDGE_VERDICT] = {N_("%s finds no more goroutines that could be woken."),
                          N_("Any still held back are leaked. They are reported, not collected, so "
                             "their stacks are marked too.")},
    [TRI_EDGE_RESUMED] = {N_("%s goes back to the top of gcMarkDone."),
                          N_("The remaining work is done while the program runs, not in a pause.")},
    [TRI_EDGE_RAN_DRY] = {N_("%s looks again: no workers, and no global work."),
                          N_("This collector waits for that to happen twice, in mark 1 and in "
                             "mark 2.")},
    [TRI_EDGE_MARK_1] =
        {N_("%s ends mark 1, and has every P flush its queues."),
         N_("From now on no P may keep work to itself, which makes mark 2 slower.")},
    [TRI_EDGE_CACHES_FLUSHED] = {N_("%s has heard from every P, and mark 2 begins."),
                                 N_("The next time that work runs out, the world stops.")},
    [TRI_EDGE_MARK_2] =
        {N_("%s ends mark 2."),
         N_("There is no way back: any work that was missed is done in the pause.")},
    [TRI_EDGE_RESCAN] = {N_("%s turns to the roots that need another look."),
                         N_("Whatever they lead to must be marked before the pause can end.")},
    [TRI_EDGE_ONE_PAUSE] = {N_("%s turns to the roots, with the world stopped."),
                            N_("All marking falls in this one pause, so it grows with the live "
                               "heap.")},
    [TRI_EDGE_ROOTS_QUEUED] = {N_("%s has the root jobs ready, and the draining starts."),
                               N_("The pause lasts until no root job or gray object is left.")},
    [TRI_EDGE_DRAINED] = {N_("%s finds no work left: marking is complete."),
                          N_("Nothing is gray, so whatever is white is taken for garbage.")},
};

/* What is said instead when a safeguard is knocked out. nullptr keeps the headline. */
static const struct {
    enum tri_edge edge;
    const char *safeguard, *headline, *reason;
} exceptions[] = {
    {TRI_EDGE_QUIET, "global-check", N_("%s goes on without looking for global work."),
     N_("That check is knocked out, so a round can start while published work lies waiting.")},
    {TRI_EDGE_BLOCKED, "weak-gate", N_("%s starts a ragged barrier."),
     N_("The weak gate is knocked out, so an upgrade can make work on a P that was already "
        "visited.")},
    {TRI_EDGE_VISITED, "flushed-work", nullptr,
     N_("flushedWork is knocked out, so nobody will ask whether they published any work.")},
    {TRI_EDGE_CLEAN, "flushed-work", N_("%s takes the round to be clean."),
     N_("With flushedWork knocked out, every round looks clean.")},
    {TRI_EDGE_STOPPED, "recheck", N_("%s has stopped the world."),
     N_("The re-check is knocked out, so the ragged barrier's answer is taken on trust.")},
    {TRI_EDGE_EMPTY, "recheck", N_("%s declares marking complete, without looking again."),
     N_("Work that appeared on a P after its visit is never done.")},
    {TRI_EDGE_LEAK_PENDING, "recheck", N_("%s turns to the blocked goroutines."),
     N_("Is what they wait on among the objects marked so far?")},
};

/* Adds who and what caused a retry, if the recording shows it. */
static void tell_retry(const struct tri_teller *t)
{
    const struct tri_retry *retry = tri_flow_retry(&t->after->flow, 0);
    bool restarts = retry->edge == TRI_EDGE_RESIDUE;
    if (retry->p == TRI_NO_P && restarts && retry->object)
        tri_reason(t,
                   _("%s is gray in the global queues. This pause was wasted, but no object is "
                     "lost."),
                   OBJECT_NAME(retry->object));
    else if (retry->p != TRI_NO_P && retry->object)
        tri_reason(t,
                   restarts ? _("%s holds %s, which is gray. This pause was wasted, but no object "
                                "is lost.")
                            : _("%s published %s, which may lead to more white objects. Another "
                                "round is needed."),
                   P_NAME(retry->p), OBJECT_NAME(retry->object));
    else if (retry->p != TRI_NO_P)
        tri_reason(t,
                   restarts
                       ? _("%s has gray objects. This pause was wasted, but no object is lost.")
                       : _("%s published work that may lead to more white objects. Another "
                           "round is needed."),
                   P_NAME(retry->p));
}

/* Says which of the things that keep marking going is true, if the recording shows it. */
static void tell_why_not_done(const struct tri_teller *t)
{
    const struct tri_state *state = t->after;
    uint64_t waiting = tri_queued_object(state, TRI_NO_P);
    if (state->phase != TRI_PHASE_MARK)
        tri_reason(t, _("Another goroutine has ended the mark phase already."));
    else if (state->setup.detail == TRI_LEVEL_PHASES || state->setup.threaded)
        return;
    else if (state->workers)
        tri_reason(t, _("Another worker or assist is still marking."));
    else if (state->root_jobs_begun < state->root_jobs)
        tri_reason(t, _("Some root jobs have not been started."));
    else if (waiting)
        tri_reason(t, _("%s is gray and on offer to any P, so there is global work."),
                   OBJECT_NAME(waiting));
}

/* The formats come from the two tables above, and a test narrates every row. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void tell_edge(const struct tri_teller *t, enum tri_edge edge)
{
    const char *headline = edges[edge].headline, *reason = edges[edge].reason;
    for (size_t i = 0; i < G_N_ELEMENTS(exceptions); i++) {
        if (exceptions[i].edge == edge && tri_lacks(t, exceptions[i].safeguard)) {
            headline = exceptions[i].headline ?: headline;
            reason = exceptions[i].reason;
        }
    }
    tri_headline(t, _(headline), t->p);
    tri_reason(t, "%s", _(reason));
    if (edge == TRI_EDGE_FLUSHED || edge == TRI_EDGE_RESIDUE)
        tell_retry(t);
    if (edge == TRI_EDGE_NOT_LAST || edge == TRI_EDGE_BUSY)
        tell_why_not_done(t);
}
#pragma GCC diagnostic pop

static void tell_visit(const struct tri_teller *t)
{
    bool flushed = t->field[1];
    if (t->setup->termination != TRI_PROTOCOL_RAGGED) {
        tri_headline(t, _("%s has flushed its queues."), P_NAME(t->field[0]));
        tri_reason(t, _("Any work that it held is now global, where all workers can see it."));
        return;
    }
    tri_headline(t,
                 flushed ? _("%s passes the ragged barrier, and reports that it published work.")
                         : _("%s passes the ragged barrier with nothing to report."),
                 P_NAME(t->field[0]));
    if (tri_lacks(t, "flushed-work"))
        tri_reason(t, _("flushedWork is knocked out, so the report changes nothing."));
    else if (flushed)
        tri_reason(t, _("Its flushedWork was set, so this round must fail. The flag is cleared "
                        "for the next one."));
    else if (tri_lacks(t, "ragged-flush"))
        tri_reason(t,
                   _("The flush is knocked out, so anything in its barrier buffer stays hidden."));
    else
        tri_reason(t, _("It carries on at once, without waiting for the other Ps."));
}

static void tell_residue(const struct tri_teller *t)
{
    const struct tri_retry *found = &t->after->flow.suspect;
    if (found->p == TRI_NO_P)
        tri_headline(t, _("The re-check finds work in the global queues."));
    else if (found->object)
        tri_headline(t, _("The re-check finds %s gray on %s."), OBJECT_NAME(found->object),
                     P_NAME(found->p));
    else
        tri_headline(t, _("The re-check finds work on %s."), P_NAME(found->p));
    tri_reason(t,
               _("The ragged barrier missed it. Ending now would free whatever only it leads to."));
}

void tri_tell_termination(const struct tri_teller *t)
{
    switch (t->code) {
    case TRI_EV_EDGE:
        tell_edge(t, t->field[1]);
        break;
    case TRI_EV_RAGGED_VISIT:
        tell_visit(t);
        break;
    case TRI_EV_RESIDUE:
        tell_residue(t);
        break;
    case TRI_EV_LEAK_CANDIDATE:
        if (t->field[1])
            tri_headline(t, _("%s is blocked on %s, and may be leaked."), G_NAME(t->field[0]),
                         OBJECT_NAME(t->field[1]));
        else
            tri_headline(t, _("%s is blocked, and may be leaked."), G_NAME(t->field[0]));
        tri_reason(
            t, _("Its stack is no root until marking reaches what it waits on some other way."));
        break;
    default:
        tri_headline(t, _("%s is leaked."), G_NAME(t->field[0]));
        tri_reason(
            t, _("No goroutine that can run can reach what it waits on, so it will never wake."));
        break;
    }
}
