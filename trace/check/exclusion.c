/* trace/check/exclusion.c: the program stands still when it has to: all of it in a pause, and a G
 * while its stack is scanned. A P runs one G, and a G runs on one P. */
#include "trace/check/invariant.h"

static void program_acts(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_state *state = probe->state;
    REQUIRE(probe, !state->stopped, "%s on %s while the world is stopped", EVENT(event),
            PROC(event->p));
    const struct tri_g_state *g = tri_state_g(state, tri_state_p(state, event->p)->g);
    if (g && tri_is_exact(probe))
        REQUIRE(probe, tri_g_stack(state, g) != TRI_STACK_SCANNING,
                "%s by %s while its stack is being scanned", EVENT(event), GOROUTINE(probe, g->id));
}

/* The first pause ages the pools, which hang from globals. */
static void stores_global(struct tri_probe *probe, const struct tri_event *event)
{
    if (!probe->state->stopped || tri_in_cycle(probe) || event->p != probe->state->pause_p)
        program_acts(probe, event);
}

static void g_starts(struct tri_probe *probe, const struct tri_event *event)
{
    uint32_t running = tri_state_p(probe->state, event->p)->g;
    const struct tri_g_state *g = tri_state_g(probe->state, event->field[0]);
    REQUIRE(probe, !running, "%s starts %s while it runs %s", PROC(event->p),
            GOROUTINE(probe, event->field[0]), GOROUTINE(probe, running));
    REQUIRE(probe, !g || g->p == TRI_NO_P, "%s starts on %s while it runs on %s",
            GOROUTINE(probe, g->id), PROC(event->p), PROC(g->p));
}

static void g_stops(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, tri_state_p(probe->state, event->p)->g == event->field[0],
            "%s stops %s, which it was not running", PROC(event->p),
            GOROUTINE(probe, event->field[0]));
}

const struct tri_invariant tri_exclusion = {
    .name = "exclusion",
    .statement = "The program does nothing in a pause, nor a G while its stack is scanned.",
    .some_from = TRI_LEVEL_OBJECTS,
    .all_from = TRI_LEVEL_GRAPH,
    .needs_exact_order = true,
    .before =
        {
            [TRI_EV_ALLOC] = program_acts,
            [TRI_EV_TINY] = program_acts,
            [TRI_EV_STORE] = program_acts,
            [TRI_EV_GLOBAL] = stores_global,
            [TRI_EV_BARRIER] = program_acts,
            [TRI_EV_USE] = program_acts,
            [TRI_EV_WEAK_GET] = program_acts,
            [TRI_EV_SPECIAL_ADD] = program_acts,
            [TRI_EV_SPECIAL_REMOVE] = program_acts,
            [TRI_EV_SPECIAL_RUN] = program_acts,
            [TRI_EV_G_START] = g_starts,
            [TRI_EV_G_STOP] = g_stops,
        },
};
