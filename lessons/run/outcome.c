/* lessons/run/outcome.c: put what came of a run into words. */
#include "lessons/run/machine.h"

#include <glib/gi18n.h>

char *describe_panic(const struct machine *machine, unsigned routine)
{
    const struct progress *progress = &machine->progress[routine];
    if (progress->ending == FOLLOWED_NIL)
        return g_strdup(_("this follows nil"));
    if (progress->ending == USED_DAMAGED)
        return g_strdup(_("this relies on memory that has been lost"));
    const char *name = object_at(machine->scenario, progress->culprit)->name;
    switch (progress->ending) {
    case USED_FREED:
        return g_strdup_printf(_("this touches %s, which has been freed"), name);
    case NO_FIELDS:
        return g_strdup_printf(_("%s has no pointer fields"), name);
    case NOT_A_CHANNEL:
        return g_strdup_printf(_("%s is not a channel"), name);
    case NOT_WEAK:
        return g_strdup_printf(_("%s is not a weak pointer"), name);
    case ALREADY_CLOSED:
        return g_strdup_printf(_("the channel %s is closed"), name);
    case SECOND_FINALIZER:
        return g_strdup_printf(_("%s already has a finalizer"), name);
    default:
        return g_strdup_printf(_("there is no memory for %s"), name);
    }
}

struct tri_outcome *outcome_new(void)
{
    struct tri_outcome *outcome = g_new0(struct tri_outcome, 1);
    outcome->lost = g_ptr_array_new_null_terminated(1, g_free, true);
    outcome->remarks = g_ptr_array_new_null_terminated(1, g_free, true);
    outcome->failures = g_ptr_array_new_null_terminated(1, g_free, true);
    return outcome;
}

void tri_outcome_free(struct tri_outcome *outcome)
{
    g_ptr_array_unref(outcome->lost);
    g_ptr_array_unref(outcome->remarks);
    g_ptr_array_unref(outcome->failures);
    g_free(outcome);
}

static void add_losses(struct tri_outcome *outcome, const struct machine *machine)
{
    const struct tri_scenario *scenario = machine->scenario;
    if (!machine->shared->lost_any)
        return;
    for (unsigned i = 0; i < scenario->objects->len; i++) {
        if (machine->records[i].lost)
            g_ptr_array_add(outcome->lost, g_strdup(object_at(scenario, i)->name));
    }
    if (outcome->lost->len == 0)
        g_ptr_array_add(outcome->lost, g_strdup(_("an object of the runtime")));
    g_autofree char *names = g_strjoinv(", ", (char **)outcome->lost->pdata);
    g_ptr_array_add(
        outcome->remarks,
        g_strdup_printf(_("%s: lost %s: still reachable, but unmarked when marking ended"),
                        scenario->name, names));
}

static char *describe_ending(const struct machine *machine, unsigned index)
{
    const struct routine *routine = routine_at(machine->scenario, index);
    enum ending ending = machine->progress[index].ending;
    if (ending > RETURNED) {
        g_autofree char *cause = describe_panic(machine, index);
        return routine->is_finalizer ? g_strdup_printf(_("a finalizer panics: %s"), cause)
                                     : g_strdup_printf(_("%s panics: %s"), routine->name, cause);
    }
    if (ending == NOT_ENDED && !routine->is_finalizer && machine->move_count == 0)
        return g_strdup_printf(_("%s waits here for ever"), routine->name);
    return nullptr;
}

void outcome_fill(struct tri_outcome *outcome, const struct machine *machine)
{
    const struct tri_scenario *scenario = machine->scenario;
    outcome->stats = machine_stats(machine);
    outcome->solved = goal_is_reached(machine, scenario->goal);
    add_losses(outcome, machine);
    for (unsigned i = MAIN_ROUTINE + 1; i < scenario->routines->len; i++) {
        g_autofree char *ending = describe_ending(machine, i);
        if (ending) {
            const struct op *op = op_at(routine_at(scenario, i), machine->progress[i].pc);
            g_ptr_array_add(outcome->remarks,
                            tri_scenario_message(scenario, op->at, ending, nullptr));
        }
    }
}
