/* trace/story/tell-cycle.c: sentences about the recording, pauses, phases and the pacer. */
#include "trace/story/teller.h"

static bool in_one_pause(const struct tri_teller *t)
{
    return t->setup->termination == TRI_PROTOCOL_ONE_PAUSE;
}

static void tell_import(const struct tri_teller *t)
{
    if (t->setup->imported == TRI_IMPORTED_LOG) {
        tri_headline(t, _("This is a Go program's gctrace log."));
        tri_reason(t, _("It tells each cycle's times and sizes. What each P and goroutine did "
                        "takes an execution trace."));
    } else {
        tri_headline(t, _("This is a Go program's execution trace."));
        tri_reason(t, _("It tells cycles, pauses, workers and assists. Objects and pointers take a "
                        "heap dump."));
    }
}

static void tell_ready(const struct tri_teller *t)
{
    uint64_t objects = t->after->objects;
    if (t->setup->detail == TRI_LEVEL_PHASES || objects == 0)
        tri_headline(t, _("The program is ready to run."));
    else
        tri_headline(t,
                     ngettext("The heap is ready, with %s object.",
                              "The heap is ready, with %s objects.", objects),
                     COUNT(objects));
    if (t->setup->reenactment)
        tri_reason(t, _("This is a re-enactment: the heap is another program's, and the marking "
                        "is Tricolor's."));
    else if (t->setup->detail == TRI_LEVEL_PHASES)
        tri_reason(t, _("This recording holds cycles, pauses and workers, but no single objects."));
    else
        tri_reason(t, _("An object starts out white. Those still white when a cycle's marking "
                        "ends are freed."));
}

static void tell_fault(const struct tri_teller *t)
{
    tri_headline(t, _("%s is lost: it is reachable, but marking missed it."),
                 OBJECT_NAME(t->field[0]));
    if (t->field[1])
        tri_reason(t, _("%s still points to it, yet the sweep will take it for garbage."),
                   OBJECT_NAME(t->field[1]));
    else
        tri_reason(t, _("A root still points to it, yet the sweep will take it for garbage."));
}

static void tell_pause_begin(const struct tri_teller *t)
{
    tri_headline(t, _("%s asks every P to stop."), t->p);
    if (t->field[0] == TRI_PAUSE_OTHER)
        tri_reason(t, _("This pause is no part of a collection: something else needs the program "
                        "to hold still."));
    else if (in_one_pause(t))
        tri_reason(t, _("This collector does all its marking while the program stands still."));
    else if (t->field[0] == TRI_PAUSE_SWEEP_TERMINATION)
        tri_reason(t,
                   _("A cycle starts with a pause, so that all Ps enter the mark phase together."));
    else
        tri_reason(t,
                   _("Marking looks finished, but only a stopped program cannot make more work."));
}

static void tell_pause_end(const struct tri_teller *t)
{
    const struct tri_state *state = t->after;
    if (t->before->pausing && t->setup->threaded) /* a stepped run's clock is virtual */
        tri_headline(t, _("The world starts again, after a pause of %s."),
                     tri_label_time(state->time - state->pause_began).text);
    else
        tri_headline(t, _("The world starts again."));
    if (state->pause == TRI_PAUSE_OTHER)
        tri_reason(t, _("The program carries on where it was."));
    else if (state->phase != TRI_PHASE_OFF && state->pause == TRI_PAUSE_MARK_TERMINATION)
        tri_reason(t, _("Marking was not finished after all, so this cycle needs another pause."));
    else if (state->phase != TRI_PHASE_OFF)
        tri_reason(t, _("From here the program and the marking run at the same time."));
    else if (state->sweeping)
        tri_reason(t, _("The garbage is still there. Spans are swept while the program runs."));
    else
        tri_reason(t, _("The sweep was done inside the pause, so the cycle is over."));
}

static void tell_gap(const struct tri_teller *t)
{
    uint64_t cycles = t->after->gap_cycles;
    if (t->after->gap == TRI_GAP_MID_CYCLE)
        tri_reason(t, _("It was under way when the trace began, so its start is not in the file."));
    else if (t->after->gap == TRI_GAP_RESTART)
        tri_reason(t, _("The program was started again, so this is another process."));
    else if (t->after->gap == TRI_GAP_INTERLEAVED)
        tri_reason(t, _("This line of the log is from another process than the last."));
    else
        tri_reason(t,
                   ngettext("Before it, %s cycle is missing from the log or cannot be read.",
                            "Before it, %s cycles are missing from the log or cannot be read.",
                            cycles),
                   COUNT(cycles));
}

static void tell_cycle_begin(const struct tri_teller *t)
{
    if (t->after->after_gap && t->after->gap == TRI_GAP_MID_CYCLE)
        tri_headline(t, _("Cycle %lu is in progress."), t->field[0]);
    else if (t->field[1] == TRI_TRIGGER_HEAP)
        tri_headline(t, _("Cycle %lu begins: the heap has grown to %s."), t->field[0],
                     BYTES(t->field[2]));
    else if (t->field[1] == TRI_TRIGGER_TIME)
        tri_headline(t, _("Cycle %lu begins: two minutes have passed without one."), t->field[0]);
    else
        tri_headline(t, _("Cycle %lu begins, at the program's request."), t->field[0]);
    if (t->after->after_gap)
        tell_gap(t);
    else if (t->field[3])
        tri_reason(t, _("It also looks for leaked goroutines: those blocked on something that "
                        "nobody who can run can reach."));
    else
        tri_reason(t, _("Every object is white, and no root has been scanned."));
}

static void tell_mark_phase(const struct tri_teller *t)
{
    const struct tri_setup *setup = t->setup;
    if (!tri_state_barrier_on(t->after)) {
        tri_headline(t, _("The mark phase begins, without a write barrier."));
        tri_reason(t, in_one_pause(t)
                          ? _("None is needed, as no pointer changes until marking is over.")
                          : _("The program will move pointers, and the collector will not hear "
                              "of it."));
        return;
    }
    tri_headline(t, _("The mark phase begins, and the write barrier turns on."));
    if (tri_lacks(t, "barrier-first"))
        tri_reason(t, _("But marking does not wait for every P to see that, so some stores may "
                        "go unrecorded."));
    else if (setup->deletion_barrier && setup->insertion_barrier)
        tri_reason(t, _("A store to the heap or a global now reports both the pointer it "
                        "overwrites and the one it writes."));
    else if (setup->deletion_barrier)
        tri_reason(t, _("A store to the heap or a global now reports the pointer it overwrites, "
                        "but not the one it writes."));
    else
        tri_reason(t, _("A store to the heap or a global now reports the pointer it writes, but "
                        "not the one it overwrites."));
}

static void tell_phase(const struct tri_teller *t)
{
    if (t->field[0] == TRI_PHASE_MARK) {
        tell_mark_phase(t);
    } else if (t->field[0] == TRI_PHASE_TERMINATION) {
        tri_headline(t, _("Mark termination begins."));
        if (t->setup->imported)
            tri_reason(t, _("Marking is complete, and only bookkeeping is left for this pause."));
        else if (t->setup->termination == TRI_PROTOCOL_RAGGED)
            tri_reason(t, _("Nothing more is marked or rescanned, so this pause does not grow "
                            "with the heap."));
        else
            tri_reason(
                t,
                _("This pause has done the marking that was left, and only bookkeeping remains."));
    } else {
        tri_headline(t, tri_state_barrier_on(t->before)
                            ? _("The write barrier turns off, and the sweep begins.")
                            : _("Marking is over, and the sweep begins."));
        tri_reason(t,
                   _("Every span now counts as unswept, and its white objects count as garbage."));
    }
}

static void tell_root_jobs(const struct tri_teller *t)
{
    uint64_t jobs = t->field[0];
    if (jobs == 0) {
        tri_headline(t, _("%s has no root job to add."), t->p);
        tri_reason(t, _("No stack is left that needs a scan."));
        return;
    }
    if (jobs == t->field[1])
        tri_headline(t, ngettext("%s lists %s stack to scan.", "%s lists %s stacks to scan.", jobs),
                     t->p, COUNT(jobs));
    else
        tri_headline(t,
                     ngettext("%s lists %s root job, %s of them for stacks.",
                              "%s lists %s root jobs, %s of them for stacks.", jobs),
                     t->p, COUNT(jobs), COUNT(t->field[1]));
    if (t->before->root_jobs && t->setup->termination == TRI_PROTOCOL_RAGGED &&
        t->after->finds_leaks)
        tri_reason(t,
                   _("These stacks were held back while their goroutines might have been leaked."));
    else if (t->before->root_jobs)
        tri_reason(t, _("Stacks have no barrier, so this collector scans roots again, and the "
                        "pause grows with them."));
    else if (in_one_pause(t))
        tri_reason(t, _("Marking starts from the roots: the globals and every goroutine's stack."));
    else if (t->setup->stacks == TRI_STACKS_FIRST_PAUSE)
        tri_reason(t, _("This collector scans all stacks before the pause ends, as its snapshot."));
    else
        tri_reason(t, _("The pause only numbers them. They are scanned while the program runs."));
}

static void tell_cycle_end(const struct tri_teller *t)
{
    const struct tri_cycle_totals *totals = &t->after->pacer.totals;
    if (totals->marked_objects)
        tri_headline(t,
                     ngettext("Cycle %lu has marked %s object, %s in all.",
                              "Cycle %lu has marked %s objects, %s in all.",
                              totals->marked_objects),
                     totals->cycle, COUNT(totals->marked_objects), BYTES(totals->marked_bytes));
    else if (!totals->marked_bytes && t->setup->imported == TRI_IMPORTED_LOG) /* it rounds down */
        tri_headline(t, _("Cycle %lu has marked less than 1 MiB."), totals->cycle);
    else if (!totals->marked_bytes)
        tri_headline(t, _("Cycle %lu has found nothing to mark."), totals->cycle);
    else
        tri_headline(t, _("Cycle %lu has marked %s."), totals->cycle, BYTES(totals->marked_bytes));
    tri_reason(t, _("That is the live heap as far as the collector knows, and the next goal is "
                    "set from it."));
}

void tri_tell_cycle(const struct tri_teller *t)
{
    switch (t->code) {
    case TRI_EV_READY:
        (t->setup->imported ? tell_import : tell_ready)(t);
        break;
    case TRI_EV_NOTE:
        tri_headline(t, "%s", tri_translate_remark(t->after->note));
        break;
    case TRI_EV_FAULT:
        tell_fault(t);
        break;
    case TRI_EV_PAUSE_BEGIN:
        tell_pause_begin(t);
        break;
    case TRI_EV_WORLD_STOPPED:
        tri_headline(t, _("The world is stopped."));
        tri_reason(t, _("Every P has reached a safepoint, and the program changes no pointer "
                        "until the pause ends."));
        break;
    case TRI_EV_PAUSE_END:
        tell_pause_end(t);
        break;
    case TRI_EV_CYCLE_BEGIN:
        tell_cycle_begin(t);
        break;
    case TRI_EV_PHASE:
        tell_phase(t);
        break;
    case TRI_EV_ROOT_JOBS:
        tell_root_jobs(t);
        break;
    case TRI_EV_CYCLE_END:
        tell_cycle_end(t);
        break;
    default:
        tri_headline(t, _("The recording begins."));
        tri_reason(t, _("Each step from here is something that the collector or the program did."));
        break;
    }
}

static void tell_commit(const struct tri_teller *t)
{
    const struct tri_pacer_commit *commit = &t->after->pacer.commit;
    if (commit->goal == TRI_NO_BOUND) {
        tri_headline(t, _("The pacer sets no heap goal."));
        tri_reason(t, _("GOGC is off and there is no memory limit, so growth starts no cycle."));
        return;
    }
    if (commit->trigger == TRI_NO_BOUND || t->setup->imported)
        tri_headline(t, _("The pacer sets the heap goal to %s."), BYTES(commit->goal));
    else
        tri_headline(t, _("The pacer sets the heap goal to %s and the trigger to %s."),
                     BYTES(commit->goal), BYTES(commit->trigger));
    if (commit->goal == commit->limit_goal)
        tri_reason(t, _("The memory limit sets this goal, as GOGC alone would allow more."));
    else if (t->setup->imported)
        tri_reason(t, _("The next cycle should finish marking before the heap passes it."));
    else if (t->setup->pacer == TRI_PACING_NONE)
        tri_reason(t, _("The next cycle starts when the heap reaches the goal."));
    else
        tri_reason(t, _("The next cycle starts at the trigger, early enough to finish marking "
                        "by the goal."));
}

void tri_tell_pacer(const struct tri_teller *t)
{
    if (t->code == TRI_EV_PACER_COMMIT) {
        tell_commit(t);
    } else if (t->code == TRI_EV_SCAVENGE) {
        tri_headline(t,
                     t->field[2] ? _("The scavenger gives %s back to the operating system.")
                                 : _("%s of free pages go back to the operating system at once."),
                     BYTES(t->field[1] * TRI_PAGE_BYTES));
        tri_reason(
            t, _("Sweeping only makes memory reusable. This is what makes the process smaller."));
    } else if (t->field[0]) {
        tri_headline(t, _("The CPU limiter turns on."));
        tri_reason(t, _("Collection has been taking over half the CPU. Assists are suspended, "
                        "even if the heap passes its goal."));
    } else {
        tri_headline(t, _("The CPU limiter turns off."));
        tri_reason(t, _("The program has its share of the CPU again, so assists may resume."));
    }
}
