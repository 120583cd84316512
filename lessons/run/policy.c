/* lessons/run/policy.c: choose moves where no person and no written schedule does. */
#include "lessons/run/policy.h"

static bool is_mid_step(const struct tri_move *move)
{
    return move->point != TRI_AT_SAFEPOINT && move->point != TRI_AT_DRAIN &&
           move->point != TRI_AT_MARK_DONE && move->point != TRI_AT_SWEEP;
}

/* Whether this is a worker that a goroutine of its P cannot preempt. */
static bool is_in_the_way(const struct machine *machine, const struct tri_move *move,
                          struct mover mover)
{
    return mover.actor == TRI_ACTOR_PROGRAM && !machine->progress[mover.index].in_statement &&
           next_op(machine, mover.index) && move->p == machine->home_ps[mover.index];
}

static bool make_owed_move(struct machine *machine, struct mover to)
{
    for (size_t i = 0; i < machine->move_count; i++) {
        const struct tri_move *move = &machine->moves[i];
        if (move->visits || is_mid_step(move) || is_in_the_way(machine, move, to)) {
            machine_move(machine, i);
            return true;
        }
    }
    return false;
}

bool policy_advance(struct machine *machine, struct mover mover)
{
    size_t index;
    while (!machine_find_move(machine, mover, &index)) {
        if (!make_owed_move(machine, mover))
            return false;
    }
    machine_move(machine, index);
    return true;
}

bool policy_nudge(struct machine *machine, struct mover mover)
{
    size_t index;
    if (!machine_find_move(machine, mover, &index))
        return make_owed_move(machine, mover);
    machine_move(machine, index);
    return true;
}

bool policy_run_statement(struct machine *machine, unsigned routine)
{
    struct mover mover = goroutine_mover(routine);
    const struct op *op = next_op(machine, routine);
    size_t unused;
    do {
        if (!op || !policy_advance(machine, mover))
            return false;
    } while (next_op(machine, routine) == op && (!machine->progress[routine].in_statement ||
                                                 machine_find_move(machine, mover, &unused)));
    return true;
}

static bool serves_collector(const struct machine *machine, size_t index)
{
    const struct tri_move *move = &machine->moves[index];
    return move->actor != TRI_ACTOR_PROGRAM || move->point != TRI_AT_SAFEPOINT || move->visits ||
           move->g == machine->ids[MAIN_ROUTINE];
}

/* Lower is sooner. Keeping to one of the collector's Gs makes a story that is easy to follow. */
static unsigned fair_rank(const struct machine *machine, size_t index, struct mover last)
{
    struct mover mover = machine_mover(machine, index);
    if (mover.stops)
        return G_MAXUINT;
    if (same_mover(mover, last) && serves_collector(machine, index))
        return 0;
    if (serves_collector(machine, index))
        return machine->moves[index].visits ? 1 : 2;
    bool had_turn = last.actor == TRI_ACTOR_PROGRAM && mover.index <= last.index;
    return 3 + mover.index + (had_turn ? MAX_ROUTINES : 0);
}

size_t policy_choose_fairly(const struct machine *machine, struct mover last)
{
    size_t best = 0;
    for (size_t i = 1; i < machine->move_count; i++) {
        if (fair_rank(machine, i, last) < fair_rank(machine, best, last))
            best = i;
    }
    return best;
}

static void move_fairly(struct machine *machine, struct mover *last)
{
    size_t index = policy_choose_fairly(machine, *last);
    *last = machine_mover(machine, index);
    machine_move(machine, index);
}

void policy_finish_fairly(struct machine *machine)
{
    for (struct mover last = goroutine_mover(MAIN_ROUTINE); machine->move_count > 0;)
        move_fairly(machine, &last);
}

void policy_finish_randomly(struct machine *machine, uint64_t seed)
{
    const guint32 halves[] = {(guint32)seed, (guint32)(seed >> 32)};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(halves, G_N_ELEMENTS(halves));
    /* A cycle is many more moves than a goroutine, which at even odds would be over before
     * marking got anywhere. So each seed also draws how often goroutines give way. */
    double gives_way = g_rand_double_range(random, 0.3, 0.95);
    while (machine->move_count > 0) {
        size_t index = (size_t)g_rand_int_range(random, 0, (gint32)machine->move_count);
        if (serves_collector(machine, index) || g_rand_double(random) > gives_way)
            machine_move(machine, index);
    }
}

/* ---- The default: goroutines do their work just after their stacks have been scanned ---- */

static bool all_stacks_scanned(const struct machine *machine)
{
    for (unsigned i = MAIN_ROUTINE + 1; i < machine->scenario->routines->len; i++) {
        if (machine->ids[i] && next_op(machine, i) &&
            !tri_is_stack_scanned(machine->heap, machine->ids[i]))
            return false;
    }
    return true;
}

/* The uses that end a goroutine are kept for after the sweep, where they prove something. */
static bool has_work_left(const struct machine *machine, unsigned index)
{
    const struct routine *routine = routine_at(machine->scenario, index);
    if (!machine->ids[index] || !next_op(machine, index))
        return false;
    for (unsigned pc = machine->progress[index].pc; pc < routine->ops->len; pc++) {
        if (op_at(routine, pc)->code != OP_USE && op_at(routine, pc)->code != OP_RETURN)
            return true;
    }
    return false;
}

static bool give_goroutines_a_turn(struct machine *machine)
{
    enum { STATEMENTS_A_TURN = 3 };
    bool moved = false;
    for (unsigned i = MAIN_ROUTINE + 1; i < machine->scenario->routines->len; i++) {
        for (int n = 0; n < STATEMENTS_A_TURN && has_work_left(machine, i); n++)
            moved |= policy_run_statement(machine, i);
    }
    return moved;
}

static void interleave_marking(struct machine *machine)
{
    const struct mover worker = {.actor = TRI_ACTOR_WORKER};
    while (tri_is_marking(machine->heap) && !all_stacks_scanned(machine)) {
        if (!policy_advance(machine, worker))
            break;
    }
    while (tri_is_marking(machine->heap) && give_goroutines_a_turn(machine))
        policy_advance(machine, worker);
    for (struct mover last = worker; tri_is_marking(machine->heap) && machine->move_count > 0;)
        move_fairly(machine, &last);
}

void policy_finish_showing_barrier(struct machine *machine)
{
    for (struct mover last = goroutine_mover(MAIN_ROUTINE); machine->move_count > 0;) {
        move_fairly(machine, &last);
        interleave_marking(machine);
    }
}
