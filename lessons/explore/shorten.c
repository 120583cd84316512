/* lessons/explore/shorten.c: edit a schedule, keeping each edit that leaves it simpler and still
 * reaching its goal.
 *
 * An edited schedule need not be possible as it stands. Moves that cannot be made are dropped, and
 * the fair policy supplies any that are missing at the end. */
#include "lessons/explore/shorten.h"

#include <malloc.h>

#include "lessons/run/policy.h"

/* A long schedule has very many edits. Past this many moves, what we have will do. */
enum { MOVE_BUDGET = 300000, SNAPSHOT_BYTES_A_MOVE = 32 << 10 };

struct editor {
    struct machine *machine;
    const struct tri_snapshot *start;
    struct goal goal;
    GArray *best;
    size_t moves_made;
};

/* A turn is the moves of one mover in a row. */
static unsigned end_of_turn(const GArray *movers, unsigned first)
{
    unsigned end = first + 1;
    while (end < movers->len && same_mover(mover_at(movers, end), mover_at(movers, first)))
        end++;
    return end;
}

/* A reader pays more for a change of mover than for a move. */
static unsigned cost(const GArray *movers)
{
    unsigned total = movers->len;
    for (unsigned i = 0; i < movers->len; i = end_of_turn(movers, i))
        total += 3;
    return total;
}

static void make_move(struct editor *editor, GArray *made, size_t index)
{
    struct mover mover = machine_mover(editor->machine, index);
    g_array_append_val(made, mover);
    machine_move(editor->machine, index);
    editor->moves_made++;
}

static bool try_draft(struct editor *editor, const GArray *draft)
{
    struct machine *machine = editor->machine;
    if (editor->moves_made > MOVE_BUDGET)
        return false;
    g_autoptr(GArray) made = movers_new();
    machine_restore(machine, editor->start);
    editor->moves_made += malloc_usable_size((void *)editor->start) / SNAPSHOT_BYTES_A_MOVE;
    for (unsigned i = 0; i < draft->len && !goal_is_reached(machine, editor->goal); i++) {
        size_t index;
        if (machine_find_move(machine, mover_at(draft, i), &index))
            make_move(editor, made, index);
    }
    while (made->len > 0 && machine->move_count > 0 && !goal_is_reached(machine, editor->goal))
        make_move(editor, made, policy_choose_fairly(machine, mover_at(made, made->len - 1)));
    if (!goal_is_reached(machine, editor->goal) || cost(made) >= cost(editor->best))
        return false;
    g_array_unref(editor->best);
    editor->best = g_steal_pointer(&made);
    return true;
}

static bool try_dropping(struct editor *editor, unsigned first, unsigned end)
{
    g_autoptr(GArray) draft = g_array_copy(editor->best);
    g_array_remove_range(draft, first, end - first);
    return try_draft(editor, draft);
}

static bool try_shifting(struct editor *editor, unsigned first, unsigned end, unsigned to)
{
    g_autoptr(GArray) draft = g_array_copy(editor->best);
    g_array_remove_range(draft, first, end - first);
    g_array_insert_vals(draft, to > first ? to - (end - first) : to,
                        &g_array_index(editor->best, struct mover, first), end - first);
    return try_draft(editor, draft);
}

/* Gives a turn's moves to the mover before it, who may be able to do the same job. */
static bool try_handing_back(struct editor *editor, unsigned first, unsigned end)
{
    g_autoptr(GArray) draft = g_array_copy(editor->best);
    for (unsigned i = first; i < end; i++)
        g_array_index(draft, struct mover, i) = mover_at(draft, first - 1);
    return try_draft(editor, draft);
}

static bool try_editing_turn(struct editor *editor, unsigned first)
{
    const GArray *best = editor->best;
    unsigned end = end_of_turn(best, first);
    if (try_dropping(editor, first, best->len) || try_dropping(editor, first, end) ||
        try_dropping(editor, end - 1, end) || (first > 0 && try_handing_back(editor, first, end)))
        return true;
    /* Join it to the same mover's turn before, or to the one after. */
    unsigned before = first;
    while (before > 0 && !same_mover(mover_at(best, before - 1), mover_at(best, first)))
        before--;
    unsigned after = end;
    while (after < best->len && !same_mover(mover_at(best, after), mover_at(best, first)))
        after++;
    return try_shifting(editor, first, end, before) || try_shifting(editor, first, end, after);
}

GArray *shorten_schedule(struct machine *machine, const struct tri_snapshot *start,
                         const GArray *movers, struct goal goal)
{
    struct editor editor = {machine, start, goal, .best = g_array_copy((GArray *)movers)};
    for (bool improved = true; improved;) {
        improved = false;
        for (unsigned first = 0; first < editor.best->len && editor.moves_made <= MOVE_BUDGET;) {
            if (try_editing_turn(&editor, first))
                improved = true;
            else
                first = end_of_turn(editor.best, first);
        }
    }
    return editor.best;
}
