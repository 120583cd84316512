/* lessons/run/conditions.c: what an `until` waits for and an `expect` claims, asked of the heap. */
#include "lessons/run/machine.h"

static bool object_is(const struct machine *machine, unsigned object, enum condition_kind kind)
{
    const struct record *record = &machine->records[object];
    bool freed = object_is_freed(machine, object);
    bool live = record->address && !freed;
    bool marked = live && tri_is_marked(machine->heap, record->address);
    bool black = marked && tri_is_black(machine->heap, record->address);
    const bool holds[] = {
        [IS_WHITE] = live && !marked,
        [IS_GRAY] = marked && !black,
        [IS_BLACK] = black,
        [IS_MARKED] = marked,
        [IS_LIVE] = live,
        [IS_FREED] = freed,
        [IS_LOST] = record->lost,
        [IS_FINALIZED] = record->finalized,
        [IS_CLEANED] = record->cleaned,
    };
    return holds[kind];
}

static bool has_visit_to_make(const struct machine *machine)
{
    for (size_t i = 0; i < machine->move_count; i++) {
        if (machine->moves[i].visits)
            return true;
    }
    return false;
}

static bool mover_is(const struct machine *machine, const struct condition *condition)
{
    struct mover mover = condition->mover;
    size_t index;
    bool can_move = machine_find_move(machine, mover, &index);
    const struct op *op =
        mover.actor == TRI_ACTOR_PROGRAM ? next_op(machine, mover.index) : nullptr;
    switch (condition->kind) {
    case IS_SCANNED:
        return op && tri_is_stack_scanned(machine->heap, machine->ids[mover.index]);
    case IS_AT_LINE:
        return op && op->at.line == condition->number;
    case IS_AT_NODE:
        return can_move && machine->moves[index].point == TRI_AT_MARK_DONE &&
               condition->number >> machine->moves[index].node & 1;
    case IS_WAITING:
        return !can_move && (op || mover.actor != TRI_ACTOR_PROGRAM);
    default:
        return mover.actor == TRI_ACTOR_PROGRAM ? !op : !can_move && !has_visit_to_make(machine);
    }
}

static bool plain_condition_holds(const struct machine *machine, const struct condition *condition)
{
    switch (condition->kind) {
    case IS_MARKING:
        return tri_is_marking(machine->heap);
    case GLOBALS_SCANNED:
        return tri_are_globals_scanned(machine->heap);
    case NOTHING_LOST:
        return !machine->shared->lost_any;
    case HAS_CYCLES:
        return machine_stats(machine).cycles == condition->number;
    case HAS_RESTARTS:
        return machine_stats(machine).restarts == condition->number;
    default:
        return condition->kind < IS_SCANNED ? object_is(machine, condition->number, condition->kind)
                                            : mover_is(machine, condition);
    }
}

bool condition_holds(const struct machine *machine, const struct condition *condition)
{
    return plain_condition_holds(machine, condition) != condition->negated;
}

bool goal_is_reached(const struct machine *machine, struct goal goal)
{
    switch (goal.kind) {
    case GOAL_ANY_LOSS:
        return machine->shared->lost_any;
    case GOAL_LOSS:
        return machine->records[goal.object].lost;
    case GOAL_RESTART:
        return machine_stats(machine).restarts > 0;
    default:
        return false;
    }
}
