/* lessons/run/run.c: run a scenario from start to end, following its written schedule.
 *
 * Narration and expectations are claims about one run: the scenario as written. With a seed or
 * other settings they could be false, so they are left out, and the moves are followed as far as
 * they fit. */
#include <glib/gi18n.h>

#include "lessons/language/settings.h"
#include "lessons/run/policy.h"

struct run {
    struct machine *machine;
    struct tri_outcome *outcome;
    bool seeded;
    bool strayed; /* a line of the schedule did not fit */
};

static bool is_as_written(const struct run *run, int64_t also_without)
{
    struct tri_settings written = run->machine->scenario->settings;
    written.without |= also_without;
    return !run->seeded && same_settings(&written, &run->machine->settings);
}

static void check_expectation(struct run *run, const struct cue *cue)
{
    if (!is_as_written(run, cue->without))
        return;
    run->outcome->expectations_checked++;
    if (!condition_holds(run->machine, &cue->condition)) {
        g_autofree char *cause = g_strdup_printf(_("this does not hold: %s"), cue->text);
        g_ptr_array_add(run->outcome->failures,
                        tri_scenario_message(run->machine->scenario, cue->at, cause, nullptr));
    }
}

static bool make_moves(struct machine *machine, const struct cue *cue)
{
    if (cue->kind == CUE_UNTIL) {
        while (!condition_holds(machine, &cue->condition)) {
            if (!policy_nudge(machine, cue->mover))
                return false;
        }
    }
    for (unsigned i = 0; i < cue->count; i++) {
        if (cue->kind == CUE_MOVES ? !policy_advance(machine, cue->mover)
                                   : !policy_run_statement(machine, cue->mover.index))
            return false;
    }
    return true;
}

static void report_misfit(struct run *run, const struct cue *cue)
{
    g_autofree char *cause =
        g_strdup_printf(_("'%s' ran out of moves, so the schedule went on from there"), cue->text);
    g_ptr_array_add(is_as_written(run, 0) ? run->outcome->failures : run->outcome->remarks,
                    tri_scenario_message(run->machine->scenario, cue->at, cause, nullptr));
    run->strayed = true;
}

static void follow(struct run *run, const GArray *cues)
{
    for (unsigned i = 0; i < cues->len; i++) {
        const struct cue *cue = &g_array_index(cues, struct cue, i);
        if (cue->kind == CUE_EXPECT) {
            check_expectation(run, cue);
        } else if (cue->kind == CUE_SAY) {
            if (!run->strayed && is_as_written(run, cue->without))
                tri_note(run->machine->heap, cue->text);
        } else if (!make_moves(run->machine, cue) && !run->strayed) {
            report_misfit(run, cue);
        }
    }
}

/* A puzzle with a schedule claims to be a solution. */
static void check_goal(struct run *run)
{
    const struct tri_scenario *scenario = run->machine->scenario;
    if (scenario->goal.kind == NO_GOAL || scenario->schedule->len == 0 || !is_as_written(run, 0))
        return;
    run->outcome->expectations_checked++;
    if (!run->outcome->solved)
        g_ptr_array_add(run->outcome->failures,
                        tri_scenario_message(scenario, scenario->goal_at,
                                             _("the schedule does not reach this goal"), nullptr));
}

struct tri_outcome *tri_scenario_run(const struct tri_scenario *scenario,
                                     const struct tri_settings *settings, GError **error)
{
    struct machine *machine = machine_new(scenario, settings, error);
    if (!machine)
        return nullptr;
    g_autoptr(TriOutcome) outcome = outcome_new();
    struct run run = {machine, outcome, .seeded = settings->driver == TRI_SEEDED};
    if (run.seeded) {
        policy_finish_randomly(machine, (uint64_t)settings->seed);
    } else if (scenario->schedule->len > 0) {
        follow(&run, scenario->schedule);
        policy_finish_fairly(machine);
    } else {
        policy_finish_showing_barrier(machine);
    }
    follow(&run, scenario->expectations);
    outcome_fill(outcome, machine);
    check_goal(&run);
    return machine_free(machine, error) ? g_steal_pointer(&outcome) : nullptr;
}
