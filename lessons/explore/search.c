/* lessons/explore/search.c: depth-first search over the moves of a real heap.
 *
 * Invariant [safe-means-finished]: the verdict is safe only if every move of every state reached
 * was tried. Whatever ends the search sooner is a loss, or names a bound.
 *
 * Schedules that differ only in the order of independent moves meet in the same state, which the
 * heap's fingerprint recognises, so the search goes on from it once.
 *
 * A search too large to finish stays near its first schedule, so it also takes random walks. */
#include "lessons/explore/search.h"

#include <malloc.h>

#include "lessons/explore/shorten.h"
#include "lessons/run/history.h"

enum {
    MOVES_BETWEEN_WALKS = 4096,
    MOVES_BETWEEN_REPORTS = 4096,
    LONGEST_SILENCE = 50 * G_TIME_SPAN_MILLISECOND, /* moves on a large heap are slow */
    MAX_SNAPSHOT_BYTES = 1 << 30,
};

/* A state on the schedule being tried. */
struct level {
    struct tri_snapshot *snapshot; /* its memory is kept for the next state at this depth */
    size_t first, next, end;       /* the moves to try */
};

struct explorer {
    struct machine *machine;
    const struct tri_search *search;
    struct goal goal;
    struct tri_findings findings;
    struct tri_snapshot *start;
    GHashTable *seen; /* fingerprints */
    GArray *levels;
    GArray *path; /* struct mover: the move being tried at each level */
    size_t snapshot_bytes;
    GArray *witness; /* the path to the goal, or else to a restart */
    GRand *random;
    gint64 reported_at;
};

static const struct goal restart = {.kind = GOAL_RESTART};

/* Notes what the path has led to. Returns whether that is the goal. */
static bool judge(struct explorer *explorer, const GArray *path)
{
    struct tri_findings *findings = &explorer->findings;
    bool first_restart = !findings->restart_possible && goal_is_reached(explorer->machine, restart);
    bool reached = goal_is_reached(explorer->machine, explorer->goal);
    if (first_restart || reached) {
        g_array_set_size(explorer->witness, 0);
        g_array_append_vals(explorer->witness, path->data, path->len);
    }
    findings->restart_possible |= first_restart;
    if (reached)
        findings->verdict = TRI_VERDICT_LOST;
    return reached;
}

static bool is_new_state(struct explorer *explorer)
{
    return explorer->search->keep_equivalent ||
           g_hash_table_add(explorer->seen,
                            GSIZE_TO_POINTER(machine_fingerprint(explorer->machine)));
}

static struct level *level_at(struct explorer *explorer, unsigned depth)
{
    if (depth >= explorer->levels->len)
        g_array_set_size(explorer->levels, depth + 1);
    return &g_array_index(explorer->levels, struct level, depth);
}

/* A `use` of a stack slot that is not nil changes nothing that another move looks at. If the object
 * can be lost, the slot still holds it at the next safepoint, where checkmark will find it. */
static bool is_independent(const struct machine *machine, size_t index)
{
    const struct tri_move *move = &machine->moves[index];
    if (move->actor != TRI_ACTOR_PROGRAM || move->point != TRI_AT_SAFEPOINT || move->visits ||
        move->preempts)
        return false;
    return machine->progress[machine_mover(machine, index).index].only_uses_slot;
}

/* Whatever can happen before an independent move can also happen after it. */
static void choose_moves(const struct explorer *explorer, struct level *level)
{
    const struct machine *machine = explorer->machine;
    size_t only = explorer->search->keep_equivalent ? machine->move_count : 0;
    while (only < machine->move_count && !is_independent(machine, only))
        only++;
    level->first = level->next = only < machine->move_count ? only : 0;
    level->end = only < machine->move_count ? only + 1 : machine->move_count;
}

/* Judges the state that the path leads to. Returns whether to go on from it. */
static bool enter_state(struct explorer *explorer)
{
    struct machine *machine = explorer->machine;
    struct tri_findings *findings = &explorer->findings;
    if (judge(explorer, explorer->path) || !is_new_state(explorer))
        return false;
    if (findings->states == explorer->search->max_states) {
        findings->bound = TRI_BOUND_STATES;
        return false;
    }
    findings->states++;
    if (machine->move_count == 0 && tri_is_marking(machine->heap))
        findings->bound = TRI_BOUND_DEADLOCK;

    struct level *level = level_at(explorer, explorer->path->len);
    choose_moves(explorer, level);
    if (level->end - level->first > 1) {
        explorer->snapshot_bytes -= malloc_usable_size(level->snapshot);
        level->snapshot = machine_save(machine, level->snapshot);
        explorer->snapshot_bytes += malloc_usable_size(level->snapshot);
    }
    if (explorer->snapshot_bytes > MAX_SNAPSHOT_BYTES)
        findings->bound = TRI_BOUND_MEMORY;
    return true;
}

static void try_next_move(struct explorer *explorer, struct level *level)
{
    if (level->next > level->first)
        machine_restore(explorer->machine, level->snapshot);
    struct mover mover = machine_mover(explorer->machine, level->next);
    g_array_append_val(explorer->path, mover);
    machine_move(explorer->machine, level->next++);
    if (!enter_state(explorer))
        g_array_set_size(explorer->path, explorer->path->len - 1);
    explorer->findings.moves++;
}

/* Real faults need a few switches at the right places, so each walk draws how rarely to switch. */
static unsigned walk_randomly(struct explorer *explorer)
{
    struct machine *machine = explorer->machine;
    g_autoptr(GArray) path = movers_new();
    double stays = g_rand_double_range(explorer->random, 0.2, 0.9);
    struct mover mover = goroutine_mover(MAIN_ROUTINE);
    machine_restore(machine, explorer->start);
    while (!judge(explorer, path) && machine->move_count > 0) {
        size_t index;
        if (g_rand_double(explorer->random) > stays || !machine_find_move(machine, mover, &index))
            index = (size_t)g_rand_int_range(explorer->random, 0, (gint32)machine->move_count);
        mover = machine_mover(machine, index);
        g_array_append_val(path, mover);
        machine_move(machine, index);
    }
    return path->len;
}

static void take_walks(struct explorer *explorer)
{
    struct tri_snapshot *here = machine_save(explorer->machine, nullptr);
    for (unsigned moves = 0;
         moves < MOVES_BETWEEN_WALKS && explorer->findings.verdict != TRI_VERDICT_LOST;)
        moves += walk_randomly(explorer);
    machine_restore(explorer->machine, here);
    free(here);
}

static void report_if_due(struct explorer *explorer)
{
    const struct tri_search *search = explorer->search;
    if (!search->on_progress)
        return;
    gint64 now = g_get_monotonic_time();
    if (explorer->findings.moves % MOVES_BETWEEN_REPORTS &&
        now - explorer->reported_at < LONGEST_SILENCE)
        return;
    explorer->reported_at = now;
    if (!search->on_progress(&explorer->findings, search->context))
        explorer->findings.bound = TRI_BOUND_STOPPED;
}

static void search_all(struct explorer *explorer)
{
    struct tri_findings *findings = &explorer->findings;
    if (!enter_state(explorer))
        level_at(explorer, 0)->end = 0;
    while (findings->verdict == TRI_VERDICT_INCOMPLETE && findings->bound == TRI_BOUND_NONE) {
        struct level *level = level_at(explorer, explorer->path->len);
        if (level->next < level->end) {
            try_next_move(explorer, level);
            if (findings->moves % MOVES_BETWEEN_WALKS == 0)
                take_walks(explorer);
            report_if_due(explorer);
        } else if (explorer->path->len > 0) {
            g_array_set_size(explorer->path, explorer->path->len - 1);
        } else {
            findings->verdict = TRI_VERDICT_SAFE; /* see [safe-means-finished] */
        }
    }
    if (findings->verdict == TRI_VERDICT_LOST)
        findings->bound = TRI_BOUND_NONE;
}

static void free_level(void *level)
{
    free(((struct level *)level)->snapshot);
}

struct explorer *explorer_new(struct machine *machine, const struct tri_search *search,
                              struct goal goal)
{
    struct explorer *explorer = g_new(struct explorer, 1);
    *explorer = (struct explorer){
        .machine = machine,
        .search = search,
        .goal = goal,
        .seen = g_hash_table_new(nullptr, nullptr),
        .levels = g_array_new(false, true, sizeof(struct level)),
        .path = movers_new(),
        .witness = movers_new(),
        .random = g_rand_new_with_seed(1),
    };
    g_array_set_clear_func(explorer->levels, free_level);
    return explorer;
}

void explorer_free(struct explorer *explorer)
{
    free(explorer->start);
    g_hash_table_unref(explorer->seen);
    g_array_unref(explorer->levels);
    g_array_unref(explorer->path);
    g_array_unref(explorer->witness);
    g_rand_free(explorer->random);
    g_free(explorer);
}

struct tri_findings explorer_search(struct explorer *explorer)
{
    explorer->start = machine_save(explorer->machine, explorer->start);
    explorer->findings.verdict = TRI_VERDICT_INCOMPLETE;
    explorer->reported_at = g_get_monotonic_time();
    search_all(explorer);
    machine_restore(explorer->machine, explorer->start);
    return explorer->findings;
}

GArray *explorer_schedule(struct explorer *explorer)
{
    bool reached = explorer->findings.verdict == TRI_VERDICT_LOST;
    GArray *schedule = shorten_schedule(explorer->machine, explorer->start, explorer->witness,
                                        reached ? explorer->goal : restart);
    machine_restore(explorer->machine, explorer->start);
    return schedule;
}

struct tri_findings tri_explore(struct tri_session *session, const struct tri_search *search)
{
    g_autoptr(Explorer) explorer =
        explorer_new(session->machine, search, (struct goal){.kind = GOAL_ANY_LOSS});
    struct tri_findings findings = explorer_search(explorer);
    g_autoptr(GArray) schedule = explorer_schedule(explorer);
    session_play(session, schedule);
    return findings;
}
