/* lessons/run/machine.c: give a scenario a heap, set it up, and make moves on it. */
#include "lessons/run/machine.h"

#include <glib/gi18n.h>

static void list_moves(struct machine *machine)
{
    machine->move_count = tri_list_moves(machine->heap, machine->moves, machine->move_capacity);
    if (machine->move_count > machine->move_capacity) {
        machine->move_capacity = 2 * machine->move_count;
        machine->moves = g_renew(struct tri_move, machine->moves, machine->move_capacity);
        tri_list_moves(machine->heap, machine->moves, machine->move_capacity);
    }
}

void machine_move(struct machine *machine, size_t index)
{
    tri_make_move(machine->heap, &machine->moves[index]);
    list_moves(machine);
}

struct tri_snapshot *machine_save(struct machine *machine, struct tri_snapshot *reuse)
{
    struct tri_snapshot *snapshot = tri_save(machine->heap, reuse);
    if (!snapshot)
        g_error("out of memory for a snapshot");
    return snapshot;
}

void machine_restore(struct machine *machine, const struct tri_snapshot *snapshot)
{
    tri_restore(machine->heap, snapshot);
    list_moves(machine);
}

uint64_t machine_fingerprint(const struct machine *machine)
{
    enum { MOST_STORES_AN_OP = 8 }; /* generous: a channel operation makes a few */
    return tri_fingerprint(machine->heap, (size_t)machine->scenario->op_count * MOST_STORES_AN_OP);
}

struct tri_stats machine_stats(const struct machine *machine)
{
    struct tri_stats stats;
    tri_read_stats(machine->heap, &stats);
    return stats;
}

struct mover machine_mover(const struct machine *machine, size_t index)
{
    const struct tri_move *move = &machine->moves[index];
    struct mover mover = {.actor = move->actor};
    while (move->actor == TRI_ACTOR_PROGRAM && machine->ids[mover.index] != move->g)
        mover.index++;
    for (size_t i = 0; move->actor == TRI_ACTOR_FINALIZER && i < index; i++)
        mover.index += machine->moves[i].actor == TRI_ACTOR_FINALIZER;
    if (move->actor == TRI_ACTOR_WORKER) {
        mover.index = (unsigned)move->p;
        /* A running worker is offered twice. */
        for (size_t i = 0; i < index; i++)
            mover.stops |= machine->moves[i].g == move->g;
    }
    return mover;
}

bool machine_find_move(const struct machine *machine, struct mover mover, size_t *index)
{
    for (*index = 0; *index < machine->move_count; ++*index) {
        if (same_mover(machine_mover(machine, *index), mover))
            return true;
    }
    return false;
}

/* ---- Set-up ---- */

static bool fail_at(const struct tri_scenario *scenario, struct position at, const char *cause,
                    const char *hint, GError **error)
{
    g_autofree char *message = tri_scenario_message(scenario, at, cause, hint);
    g_set_error_literal(error, TRI_SCENARIO_ERROR, TRI_SCENARIO_ERROR_TEXT, message);
    return false;
}

static bool fail(const struct tri_scenario *scenario, const char *cause, GError **error)
{
    g_set_error(error, TRI_SCENARIO_ERROR, TRI_SCENARIO_ERROR_RUN, "%s: %s", scenario->name, cause);
    return false;
}

static bool check_pinning(const struct machine *machine, GError **error)
{
    for (unsigned i = 0; i < machine->scenario->routines->len; i++) {
        const struct routine *routine = routine_at(machine->scenario, i);
        if (routine->p >= machine->settings.procs) {
            g_autofree char *cause =
                g_strdup_printf(_("%s is on P%d, which does not exist"), routine->name, routine->p);
            return fail_at(machine->scenario, routine->at, cause,
                           _("Ps count from P0; 'procs 3' gives P0 to P2"), error);
        }
    }
    return true;
}

static bool place_state(struct machine *machine)
{
    const struct tri_scenario *scenario = machine->scenario;
    size_t size = sizeof *machine->shared + scenario->globals->len * sizeof *machine->globals +
                  scenario->objects->len * sizeof *machine->records +
                  scenario->routines->len * sizeof *machine->progress;
    machine->shared = tri_program_state(machine->heap, size);
    if (!machine->shared)
        return false;
    machine->shared->machine = machine;
    machine->globals = (void **)(machine->shared + 1);
    machine->records = (struct record *)(machine->globals + scenario->globals->len);
    machine->progress = (struct progress *)(machine->records + scenario->objects->len);
    return true;
}

static void note_text(const struct machine *machine)
{
    const struct tri_scenario *scenario = machine->scenario;
    g_auto(GStrv) lines = g_strsplit(scenario->text, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        if (*lines[i])
            tri_note_source(machine->heap, i + 1, lines[i]);
    }
    for (unsigned i = 0; i < scenario->fields->len; i++)
        tri_name_field(machine->heap, i, g_ptr_array_index(scenario->fields, i));
}

/* Takes a goroutine to the safepoint before its first statement. */
static bool set_up_goroutine(struct machine *machine, unsigned routine, GError **error)
{
    const struct tri_scenario *scenario = machine->scenario;
    unsigned before = machine->set_up_count;
    size_t index = 0; /* at first, the main G's move is the only one */
    if (routine == MAIN_ROUTINE || machine_find_move(machine, goroutine_mover(routine), &index))
        machine_move(machine, index);
    if (machine->failed_set_up) {
        g_autofree char *cause = describe_panic(machine, routine);
        return fail_at(scenario, machine->failed_set_up->at, cause,
                       _("the heap block runs from top to bottom, and fields start as nil"), error);
    }
    if (machine->set_up_count == before || machine_stats(machine).pauses > 0)
        return fail(scenario, _("the heap block alone fills the heap; raise gogc or memory-limit"),
                    error);
    return true;
}

static bool set_up(struct machine *machine, GError **error)
{
    const struct tri_scenario *scenario = machine->scenario;
    note_text(machine);
    if (!place_state(machine) || tri_run(machine->heap, interpret_main, machine) != TRI_OK)
        return fail(scenario, _("out of memory"), error);
    list_moves(machine);
    for (unsigned i = 0; i < scenario->routines->len; i++) {
        if (!routine_at(scenario, i)->is_finalizer && !set_up_goroutine(machine, i, error))
            return false;
    }
    tri_note_ready(machine->heap);
    return true;
}

struct machine *machine_new(const struct tri_scenario *scenario,
                            const struct tri_settings *settings, GError **error)
{
    g_autofree struct machine *machine = g_new0(struct machine, 1);
    machine->scenario = scenario;
    machine->settings = *settings;
    machine->settings.driver = TRI_DIRECTED;
    machine->settings.checkmark = true;
    machine->settings.on_fault = note_fault;
    machine->settings.fault_context = machine;
    if (settings->stress) {
        fail(scenario, _("stress would start cycles that the schedule has no say in"), error);
        return nullptr;
    }
    if (!check_pinning(machine, error))
        return nullptr;
    struct tri_error refusal;
    machine->heap = tri_heap_new(&machine->settings, &refusal);
    if (!machine->heap) {
        fail(scenario, refusal.message, error);
        return nullptr;
    }
    if (!set_up(machine, error)) {
        machine_free(g_steal_pointer(&machine), nullptr);
        return nullptr;
    }
    return g_steal_pointer(&machine);
}

bool machine_free(struct machine *machine, GError **error)
{
    bool complete = tri_heap_free(machine->heap) ||
                    fail(machine->scenario, _("the recording could not be written in full"), error);
    g_free(machine->moves);
    g_free(machine);
    return complete;
}
