/* trace/check/completeness.c: what is garbage when a cycle begins does not survive it.
 *
 * Two things can bring garbage back: the marking of a tiny block that is still being carved, and
 * the upgrade of a weak pointer. That unmarked objects are then freed is part of safety. */
#include "trace/check/invariant.h"

struct memory {
    struct tri_tally doomed;
};

static void forget(void *data)
{
    struct memory *memory = data;
    tri_tally_clear(&memory->doomed);
}

static void phase_changes(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    if (event->field[0] != TRI_PHASE_MARK)
        return;
    g_autoptr(TriReach) reach = tri_reach_new(probe->state);
    for (uint64_t at = 0; (at = tri_state_next_object(probe->state, at)); at++)
        if (!tri_reach_has(reach, at))
            tri_tally_add(&memory->doomed, at);
}

static void spare(struct tri_probe *probe, uint64_t object)
{
    struct memory *memory = probe->memory;
    if (!tri_tally_take(&memory->doomed, object))
        return;
    g_autoptr(GArray) spared = g_array_new(FALSE, FALSE, sizeof object);
    g_array_append_val(spared, object);
    for (unsigned i = 0; i < spared->len; i++) {
        uint64_t from = g_array_index(spared, uint64_t, i);
        for (uint64_t word = 0, to; (to = tri_state_next_pointer(probe->state, from, &word));
             word++)
            if (tri_tally_take(&memory->doomed, to))
                g_array_append_val(spared, to);
    }
}

static void shades(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_p_state *proc = tri_state_p(probe->state, event->p);
    if (proc->source == TRI_FROM_DIRECT && proc->direct == TRI_SHADE_TINY_BLOCK)
        spare(probe, event->field[0]);
}

static void carves(struct tri_probe *probe, const struct tri_event *event)
{
    spare(probe, event->field[0]);
}

static void upgrades(struct tri_probe *probe, const struct tri_event *event)
{
    spare(probe, event->field[1]);
}

static void cycle_ends(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    for (uint64_t at = 0; (at = tri_next_colored(probe->state, at, TRI_COLOR_BLACK)); at++)
        REQUIRE(probe, !tri_tally_of(&memory->doomed, at),
                "%s was garbage when the cycle began, yet survives it", OBJECT(probe, at));
    forget(memory);
}

const struct tri_invariant tri_completeness = {
    .name = "completeness",
    .statement = "What is unreachable when a cycle begins is freed by that cycle.",
    .some_from = TRI_LEVEL_GRAPH,
    .all_from = TRI_LEVEL_GRAPH,
    .memory_size = sizeof(struct memory),
    .forget = forget,
    .before =
        {
            [TRI_EV_PHASE] = phase_changes,
            [TRI_EV_SHADE] = shades,
            [TRI_EV_TINY] = carves,
            [TRI_EV_WEAK_GET] = upgrades,
            [TRI_EV_CYCLE_END] = cycle_ends,
        },
};
