/* lessons/explore/search.c: depth-first search over the moves of a real heap.
 *
 * Invariant [safe-means-finished]: the verdict is safe only if every move of every state reached
 * was tried. Whatever ends the search sooner is a loss, or names a bound.
 *
 * Schedules that differ only in the order of independent moves meet in the same state, which the
 * heap's fingerprint recognises, so the search goes on from it once. */
#include "lessons/explore.h"

#include <malloc.h>

#include "lessons/explore/shorten.h"
#include "lessons/run/history.h"

enum { MOVES_BETWEEN_REPORTS = 4096, MAX_SNAPSHOT_BYTES = 1 << 30 };

/* A state on the schedule being tried. */
struct level {
    struct tri_snapshot *snapshot; /* its memory is kept for the next state at this depth */
    size_t choices, tried;
};

struct explorer {
    struct machine *machine;
    const struct tri_search *search;
    struct tri_findings findings;
    GHashTable *seen; /* fingerprints */
    GArray *levels;
    GArray *path; /* struct mover: the move being tried at each level */
    size_t snapshot_bytes;
    GArray *witness; /* the path to a loss, or else to a restart */
};

static bool has_lost(const struct machine *machine)
{
    return machine->shared->lost_any;
}

static bool has_restarted(const struct machine *machine)
{
    return machine_stats(machine).restarts > 0;
}

static void keep_witness(struct explorer *explorer)
{
    g_array_set_size(explorer->witness, 0);
    g_array_append_vals(explorer->witness, explorer->path->data, explorer->path->len);
}

static bool is_new_state(struct explorer *explorer)
{
    return explorer->search->keep_equivalent ||
           g_hash_table_add(explorer->seen,
                            GSIZE_TO_POINTER(tri_fingerprint(explorer->machine->heap)));
}

static struct level *level_at(struct explorer *explorer, unsigned depth)
{
    if (depth >= explorer->levels->len)
        g_array_set_size(explorer->levels, depth + 1);
    return &g_array_index(explorer->levels, struct level, depth);
}

/* Judges the state that the path leads to. Returns whether to go on from it. */
static bool enter_state(struct explorer *explorer)
{
    struct machine *machine = explorer->machine;
    struct tri_findings *findings = &explorer->findings;
    if (!findings->restart_possible && has_restarted(machine)) {
        findings->restart_possible = true;
        keep_witness(explorer);
    }
    if (has_lost(machine)) {
        findings->verdict = TRI_VERDICT_LOST;
        keep_witness(explorer);
        return false;
    }
    if (!is_new_state(explorer))
        return false;
    if (findings->states == explorer->search->max_states) {
        findings->bound = TRI_BOUND_STATES;
        return false;
    }
    findings->states++;
    if (machine->move_count == 0 && tri_is_marking(machine->heap))
        findings->bound = TRI_BOUND_DEADLOCK;

    struct level *level = level_at(explorer, explorer->path->len);
    level->choices = machine->move_count;
    level->tried = 0;
    if (level->choices > 1) {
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
    const struct tri_search *search = explorer->search;
    if (level->tried > 0)
        machine_restore(explorer->machine, level->snapshot);
    struct mover mover = machine_mover(explorer->machine, level->tried);
    g_array_append_val(explorer->path, mover);
    machine_move(explorer->machine, level->tried++);
    if (!enter_state(explorer))
        g_array_set_size(explorer->path, explorer->path->len - 1);
    if (++explorer->findings.moves % MOVES_BETWEEN_REPORTS == 0 && search->on_progress &&
        !search->on_progress(&explorer->findings, search->context))
        explorer->findings.bound = TRI_BOUND_STOPPED;
}

static void search_all(struct explorer *explorer)
{
    struct tri_findings *findings = &explorer->findings;
    enter_state(explorer);
    while (findings->verdict == TRI_VERDICT_INCOMPLETE && findings->bound == TRI_BOUND_NONE) {
        struct level *level = level_at(explorer, explorer->path->len);
        if (level->tried < level->choices)
            try_next_move(explorer, level);
        else if (explorer->path->len > 0)
            g_array_set_size(explorer->path, explorer->path->len - 1);
        else
            findings->verdict = TRI_VERDICT_SAFE; /* see [safe-means-finished] */
    }
    if (findings->verdict == TRI_VERDICT_LOST)
        findings->bound = TRI_BOUND_NONE;
}

static void free_level(void *level)
{
    free(((struct level *)level)->snapshot);
}

struct tri_findings tri_explore(struct tri_session *session, const struct tri_search *search)
{
    struct machine *machine = session->machine;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) levels = g_array_new(false, true, sizeof(struct level));
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(struct mover));
    g_autoptr(GArray) witness = g_array_new(false, false, sizeof(struct mover));
    g_array_set_clear_func(levels, free_level);
    struct explorer explorer = {
        .machine = machine,
        .search = search,
        .findings.verdict = TRI_VERDICT_INCOMPLETE,
        .seen = seen,
        .levels = levels,
        .path = path,
        .witness = witness,
    };
    struct tri_snapshot *start = machine_save(machine, NULL);
    search_all(&explorer);

    bool lost = explorer.findings.verdict == TRI_VERDICT_LOST;
    g_autoptr(GArray) shortened =
        shorten_schedule(machine, start, witness, lost ? has_lost : has_restarted);
    machine_restore(machine, start);
    free(start);
    session_play(session, shortened);
    return explorer.findings;
}
