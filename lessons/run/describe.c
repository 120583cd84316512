/* lessons/run/describe.c: say what a move will do.
 *
 * Where a marker stands does not tell what it will find next. So its move is tried, the heap is
 * put back, and the words come from what changed. */
#include <glib/gi18n.h>

#include "lessons/run/history.h"
#include "trace/format/vocabulary.h"

/* The part of the state that a marker's move is described by. */
struct marks {
    uint64_t pauses;
    bool globals;
    bool stacks[MAX_ROUTINES + 1];
    bool objects[MAX_OBJECTS];
};

struct effect {
    bool paused, scanned_globals;
    const char *scanned, *shaded; /* the name of a goroutine and of an object, or nullptr */
    bool goes_on;
    struct tri_move next; /* if it goes on */
};

static void read_marks(const struct machine *machine, struct marks *marks)
{
    const struct tri_scenario *scenario = machine->scenario;
    marks->pauses = machine_stats(machine).pauses;
    marks->globals = scenario->globals->len > 0 && tri_are_globals_scanned(machine->heap);
    for (unsigned i = MAIN_ROUTINE + 1; i < scenario->routines->len; i++)
        marks->stacks[i] = machine->ids[i] && tri_is_stack_scanned(machine->heap, machine->ids[i]);
    for (unsigned i = 0; i < scenario->objects->len; i++)
        marks->objects[i] =
            condition_holds(machine, &(struct condition){.kind = IS_MARKED, .number = i});
}

static struct effect try_move(struct machine *machine, size_t index)
{
    const struct tri_scenario *scenario = machine->scenario;
    struct mover mover = machine_mover(machine, index);
    struct marks before = {};
    struct marks after = {};
    struct tri_snapshot *snapshot = machine_save(machine, nullptr);
    read_marks(machine, &before);
    machine_move(machine, index);
    read_marks(machine, &after);

    struct effect effect = {.paused = after.pauses > before.pauses,
                            .scanned_globals = after.globals && !before.globals};
    for (unsigned i = 0; i < scenario->routines->len; i++) {
        if (after.stacks[i] && !before.stacks[i])
            effect.scanned = routine_at(scenario, i)->name;
    }
    for (unsigned i = 0; i < scenario->objects->len && !effect.shaded; i++) {
        if (after.objects[i] && !before.objects[i])
            effect.shaded = object_at(scenario, i)->name;
    }
    effect.goes_on = machine_find_move(machine, mover, &index);
    if (effect.goes_on)
        effect.next = machine->moves[index];
    machine_restore(machine, snapshot);
    free(snapshot);
    return effect;
}

static const char *name_at(const struct machine *machine, const void *address)
{
    unsigned object;
    return object_of_address(machine, address, &object) ? object_at(machine->scenario, object)->name
                                                        : _("a channel's buffer");
}

static char *describe_drain(const struct machine *machine, const struct effect *effect)
{
    if (effect->scanned_globals)
        return g_strdup(_("scan the globals"));
    if (effect->shaded)
        return g_strdup_printf(_("look for work, which shades %s"), effect->shaded);
    switch (effect->goes_on ? effect->next.point : TRI_AT_MARK_DONE) {
    case TRI_AT_SCAN_STACK:
        return g_strdup(_("claim a stack to scan"));
    case TRI_AT_SPAN_IN_HAND:
        return g_strdup(_("take a span from the queue"));
    case TRI_AT_READ_SLOTS:
        return g_strdup_printf(_("take %s from the queue"), name_at(machine, effect->next.object));
    case TRI_AT_MARK_DONE:
        return g_strdup(_("find no more work"));
    default:
        return g_strdup(_("look for work"));
    }
}

static char *describe_marking(struct machine *machine, size_t index)
{
    enum tri_point point = machine->moves[index].point;
    struct effect effect = try_move(machine, index);
    if (effect.scanned)
        return g_strdup_printf(_("scan the stack of %s"), effect.scanned);
    if (point == TRI_AT_DRAIN)
        return describe_drain(machine, &effect);
    if (point == TRI_AT_SCAN_STACK)
        return g_strdup(_("go on with the stack it claimed"));
    return effect.shaded ? g_strdup_printf(_("shade %s"), effect.shaded)
                         : g_strdup(_("find that what it read has been marked meanwhile"));
}

static const char *describe_node(struct machine *machine, size_t index)
{
    switch (machine->moves[index].node) {
    case TRI_NODE_LOCK:
    case TRI_NODE_CHECK:
        return _("check whether any work is left");
    case TRI_NODE_BLOCK_WEAK:
        return _("start a ragged round");
    case TRI_NODE_RAGGED:
        return _("go on with the ragged round");
    case TRI_NODE_TALLY:
        return try_move(machine, index).paused ? _("find the round clean, and stop the world")
                                               : _("tally the round");
    default:
        return _("go on with gcMarkDone");
    }
}

static char *describe_statement(const struct machine *machine, struct mover mover)
{
    if (mover.actor != TRI_ACTOR_PROGRAM)
        return g_strdup(_("go on"));
    if (mover.index == MAIN_ROUTINE)
        return g_strdup(_("start the cycle"));
    const struct op *op = next_op(machine, mover.index);
    if (op->code == OP_RETURN)
        return g_strdup("return");
    return g_strndup(machine->scenario->text + op->source.start, op->source.end - op->source.start);
}

static char *describe_step(struct machine *machine, size_t index)
{
    struct tri_move move = machine->moves[index];
    struct mover mover = machine_mover(machine, index);
    if (mover.stops)
        return g_strdup(_("stop marking for now"));
    if (move.visits)
        return g_strdup(_("answer the ragged barrier"));
    switch (move.point) {
    case TRI_AT_SAFEPOINT:
        return describe_statement(machine, mover);
    case TRI_AT_READ_SLOTS:
        return g_strdup_printf(_("read the pointers in %s"), name_at(machine, move.object));
    case TRI_AT_QUEUE_SPAN:
        return g_strdup(_("queue the span of what it shaded"));
    case TRI_AT_SPAN_IN_HAND:
        return g_strdup(machine->settings.without & TRI_SPAN_RELEASE_ORDER
                            ? _("give up the span, having read its marks")
                            : _("read the marks of the span"));
    case TRI_AT_STORE:
        return g_strdup(_("finish the store"));
    case TRI_AT_START_BARRIER:
        return g_strdup(_("turn the barrier on"));
    case TRI_AT_MARK_DONE:
        return g_strdup(describe_node(machine, index));
    case TRI_AT_SWEEP:
        return g_strdup(_("sweep"));
    default:
        return describe_marking(machine, index);
    }
}

struct tri_choice describe_move(struct machine *machine, size_t index, GStringChunk *strings)
{
    struct mover mover = machine_mover(machine, index);
    const struct op *op =
        mover.actor == TRI_ACTOR_PROGRAM ? next_op(machine, mover.index) : nullptr;
    g_autofree char *who =
        mover_name(machine->scenario, (struct mover){.actor = mover.actor, .index = mover.index});
    g_autofree char *what = describe_step(machine, index);
    return (struct tri_choice){
        .who = g_string_chunk_insert_const(strings, who),
        .what = g_string_chunk_insert_const(strings, what),
        .actor = mover.actor,
        .p = machine->moves[index].p,
        .line = op ? op->at.line : 0,
    };
}
