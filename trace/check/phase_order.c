/* trace/check/phase_order.c: phases go round in order and change only in a pause, and the barrier
 * and the markers keep to their phases. */
#include "trace/check/invariant.h"

struct memory {
    bool cycle_announced; /* and its mark phase has not begun */
};

static const char *phase_word(uint64_t phase)
{
    return tri_phase_words.word[phase];
}

static void pause_begins(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, !probe->state->pausing, "%s begins a pause within a pause", PROC(event->p));
}

static void world_stops(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    REQUIRE(probe, probe->state->pausing && !probe->state->stopped,
            "the world stops though nobody is waiting for it to");
}

static void needs_stopped_world(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, probe->state->stopped, "%s while the world is running", EVENT(event));
}

static void pause_ends(struct tri_probe *probe, const struct tri_event *event)
{
    needs_stopped_world(probe, event);
    REQUIRE(probe, probe->state->phase != TRI_PHASE_TERMINATION,
            "the world starts in the middle of mark termination");
}

static void cycle_begins(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    uint64_t last = probe->state->cycle;
    needs_stopped_world(probe, event);
    REQUIRE(probe, !tri_in_cycle(probe), "a cycle begins before the last one has ended");
    REQUIRE(probe, event->field[0] == last + 1, "cycle %" PRIu64 " follows cycle %" PRIu64,
            event->field[0], last);
    memory->cycle_announced = true;
}

static void cycle_ends(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    REQUIRE(probe, probe->state->phase == TRI_PHASE_TERMINATION, "a cycle ends in phase %s",
            phase_word(probe->state->phase));
}

static void phase_changes(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    uint64_t from = probe->state->phase;
    uint64_t to = event->field[0];
    needs_stopped_world(probe, event);
    REQUIRE(probe, to == (from + 1) % tri_phase_words.count, "phase %s follows phase %s",
            phase_word(to), phase_word(from));
    REQUIRE(probe, to != TRI_PHASE_MARK || memory->cycle_announced,
            "marking begins outside any cycle");
    REQUIRE(probe, to == TRI_PHASE_MARK || !probe->state->blacken_enabled,
            "workers are still admitted in phase %s", phase_word(to));
    memory->cycle_announced = false;
}

static void admission_changes(struct tri_probe *probe, const struct tri_event *event)
{
    needs_stopped_world(probe, event);
    REQUIRE(probe, !event->field[0] || probe->state->phase == TRI_PHASE_MARK,
            "workers are admitted in phase %s", phase_word(probe->state->phase));
}

static void marks(struct tri_probe *probe, const struct tri_event *event)
{
    /* The older designs mark in a pause, where nobody needs to be admitted. */
    const struct tri_setup *setup = &probe->state->setup;
    bool marks_in_pauses =
        setup->termination != TRI_PROTOCOL_RAGGED || setup->stacks != TRI_STACKS_ONCE;
    REQUIRE(probe,
            probe->state->blacken_enabled ||
                (marks_in_pauses && probe->state->stopped && tri_in_cycle(probe)),
            "%s on %s while marking is not enabled", EVENT(event), PROC(event->p));
}

static void barrier_fires(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, tri_in_cycle(probe), "the barrier fires on %s between cycles", PROC(event->p));
}

const struct tri_invariant tri_phase_order = {
    .name = "phase-order",
    .statement = "Phases go round in order and change only while the world is stopped.",
    .some_from = TRI_LEVEL_PHASES,
    .all_from = TRI_LEVEL_OBJECTS,
    .memory_size = sizeof(struct memory),
    .before =
        {
            [TRI_EV_PAUSE_BEGIN] = pause_begins,
            [TRI_EV_WORLD_STOPPED] = world_stops,
            [TRI_EV_PAUSE_END] = pause_ends,
            [TRI_EV_CYCLE_BEGIN] = cycle_begins,
            [TRI_EV_CYCLE_END] = cycle_ends,
            [TRI_EV_PHASE] = phase_changes,
            [TRI_EV_BLACKEN_ENABLED] = admission_changes,
            [TRI_EV_WORKER_BEGIN] = marks,
            [TRI_EV_ASSIST_BEGIN] = marks,
            [TRI_EV_ROOT_BEGIN] = marks,
            [TRI_EV_POP] = marks,
            [TRI_EV_SPAN_POP] = marks,
            [TRI_EV_BARRIER] = barrier_fires,
        },
};
