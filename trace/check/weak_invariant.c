/* trace/check/weak_invariant.c: marking can still get to every reachable white object: from a gray
 * or pending object or an unscanned root, through white objects alone.
 *
 * This takes a search of the whole heap. One is made after each step that could break the
 * invariant while a budget lasts, and the budget grows with the steps replayed. So a small heap is
 * searched every time, and on a big one the checker's time stays linear. */
#include "trace/check/invariant.h"

enum { FIRST_BUDGET = 1 << 20, BUDGET_PER_STEP = 2 }; /* in objects and pointers looked at */

struct memory {
    uint64_t doubted_at; /* the last step that could have broken it, or 0 */
    uint64_t spent;
};

struct search {
    const struct tri_state *state;
    struct tri_tally covered; /* white objects that marking will get to */
    GArray *frontier;
    uint64_t cost;
};

static void cover(struct search *search, uint64_t object)
{
    search->cost++;
    if (tri_state_color(search->state, object) == TRI_COLOR_WHITE &&
        tri_tally_add(&search->covered, object) == 1)
        g_array_append_val(search->frontier, object);
}

static bool will_be_scanned(const struct tri_state *state, const struct tri_link *root)
{
    switch (root->holder) {
    case TRI_HELD_BY_GLOBAL:
        return !tri_state_global_scanned(state, root->index);
    case TRI_HELD_BY_SPECIAL:
        /* The first pause may finish the stacks' jobs before it numbers the others. */
        return (state->pausing && state->pause == TRI_PAUSE_SWEEP_TERMINATION) ||
               state->root_jobs_done < state->root_jobs;
    default:
        return state->setup.stacks == TRI_STACKS_ALL ||
               tri_g_stack(state, tri_state_g(state, root->owner)) != TRI_STACK_SCANNED;
    }
}

static void cover_root(const struct tri_link *root, void *data)
{
    struct search *search = data;
    search->cost++;
    if (will_be_scanned(search->state, root))
        cover(search, root->target);
}

static void find_covered(struct search *search)
{
    const struct tri_state *state = search->state;
    tri_visit_roots(state, cover_root, search);
    for (enum tri_color color = TRI_COLOR_PENDING; color <= TRI_COLOR_GRAY; color++)
        for (uint64_t at = 0; (at = tri_next_colored(state, at, color)); at++)
            g_array_append_val(search->frontier, at);
    for (unsigned i = 0; i < search->frontier->len; i++) {
        uint64_t object = g_array_index(search->frontier, uint64_t, i);
        for (uint64_t word = 0, to; (to = tri_state_next_pointer(state, object, &word)); word++)
            cover(search, to);
    }
}

/* Returns what the search cost. */
static uint64_t audit(struct tri_probe *probe)
{
    const struct tri_state *state = probe->state;
    g_autoptr(GArray) frontier = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    struct search search = {.state = state, .frontier = frontier};
    find_covered(&search);

    g_autoptr(TriReach) reach = tri_reach_new(state);
    for (size_t i = 0; i < tri_reach_count(reach); i++) {
        uint64_t object = tri_reach_object(reach, i);
        for (uint64_t word = 0; tri_state_next_pointer(state, object, &word); word++)
            search.cost++;
        if (tri_state_color(state, object) == TRI_COLOR_WHITE &&
            !tri_tally_of(&search.covered, object)) {
            tri_violated(probe, "%s is reachable and white, and marking has no way left to find it",
                         OBJECT(probe, object));
            break;
        }
    }
    tri_tally_clear(&search.covered);
    return search.cost + tri_reach_count(reach) + state->span_count + state->g_count;
}

static void doubt(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    if (tri_in_cycle(probe) && tri_is_exact(probe))
        memory->doubted_at = probe->step;
}

static void settle(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    if (!memory->doubted_at)
        return;
    if (memory->spent > FIRST_BUDGET + BUDGET_PER_STEP * probe->step) {
        probe->sampled = true;
    } else if (probe->state->phase == TRI_PHASE_MARK && !probe->finding->count) {
        /* Once broken it stays so for a while, and only the first step is news. */
        probe->step = memory->doubted_at;
        memory->spent += audit(probe);
    }
    memory->doubted_at = 0;
}

/* One move of a pointer can take several of these events, and is judged when it is complete. */
static void postpone([[maybe_unused]] struct tri_probe *probe,
                     [[maybe_unused]] const struct tri_event *event)
{
}

static void world_stopped(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    if (tri_in_cycle(probe) && !probe->finding->count)
        audit(probe);
}

static const char *design_lacks(const struct tri_setup *setup)
{
    if (setup->termination == TRI_PROTOCOL_ONE_PAUSE)
        return nullptr;
    if (!setup->insertion_barrier && setup->stacks != TRI_STACKS_FIRST_PAUSE)
        return "insertion barrier";
    bool rescans = setup->stacks == TRI_STACKS_DIRTY || setup->stacks == TRI_STACKS_ALL;
    return setup->deletion_barrier || rescans ? nullptr : "deletion barrier";
}

const struct tri_invariant tri_weak_invariant = {
    .name = "weak-invariant",
    .statement = "Marking can still get to every white object that the program can reach.",
    .some_from = TRI_LEVEL_GRAPH,
    .all_from = TRI_LEVEL_GRAPH,
    .needs_exact_order = true,
    .safeguards = (const char *const[]){"deletion-barrier", "insertion-barrier", "allocate-black",
                                        "weak-shade", "barrier-first", "tiny-mark", nullptr},
    .design_lacks = design_lacks,
    .memory_size = sizeof(struct memory),
    .before_any = settle,
    .before =
        {
            [TRI_EV_STACK_SIZE] = postpone,
            [TRI_EV_STACK_SLOT] = postpone,
            [TRI_EV_REGISTER] = postpone,
            [TRI_EV_BARRIER] = postpone,
            [TRI_EV_SHADE_DIRECT] = postpone,
            [TRI_EV_SHADE] = postpone,
        },
    .after =
        {
            [TRI_EV_STORE] = doubt,
            [TRI_EV_GLOBAL] = doubt,
            [TRI_EV_STACK_SIZE] = doubt,
            [TRI_EV_STACK_SLOT] = doubt,
            [TRI_EV_REGISTER] = doubt,
            [TRI_EV_BLACKEN] = doubt,
            [TRI_EV_ROOT_END] = doubt,
            [TRI_EV_FLUSH_END] = doubt,
            [TRI_EV_G_STOP] = doubt,
            [TRI_EV_WORLD_STOPPED] = world_stopped,
        },
};
