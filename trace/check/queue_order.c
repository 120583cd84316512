/* trace/check/queue_order.c: workbufs are stacks and span rings are queues, nothing holds more
 * than it has room for, and a P that publishes work owns up to it. */
#include "trace/check/invariant.h"

static const struct tri_p_state *proc(const struct tri_probe *probe, uint64_t p)
{
    return tri_state_p(probe->state, (int)p);
}

static size_t workbuf_length(const struct tri_probe *probe, uint64_t id)
{
    return tri_list_length(tri_state_workbuf(probe->state, id));
}

static void pushes(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, workbuf_length(probe, event->field[2]) < probe->state->setup.workbuf_size,
            "%s is pushed on a full workbuf", OBJECT(probe, event->field[0]));
}

static void pops(struct tri_probe *probe, const struct tri_event *event)
{
    uint64_t top = tri_list_last(tri_state_workbuf(probe->state, event->field[2]));
    REQUIRE(probe,
            tri_work_object(top) == event->field[0] && tri_work_oblet(top) == event->field[1],
            "%s pops %s, but the top of that workbuf is %s", PROC(event->p),
            OBJECT(probe, event->field[0]), OBJECT(probe, tri_work_object(top)));
    REQUIRE(probe, event->field[2] == tri_state_p(probe->state, event->p)->primary,
            "%s pops from a workbuf that is not its primary", PROC(event->p));
}

static void publishes(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, workbuf_length(probe, event->field[1]), "%s publishes an empty workbuf",
            PROC(event->field[0]));
}

static void takes(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, tri_list_last(probe->state->full) == event->field[1],
            "%s takes workbuf %" PRIu64 ", which is not the newest on the global list",
            PROC(event->field[0]), event->field[1]);
}

static void hands_off(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, event->field[2] == workbuf_length(probe, event->field[0]) / 2,
            "a handoff moves %" PRIu64 " of %zu entries, not half", event->field[2],
            workbuf_length(probe, event->field[0]));
    REQUIRE(probe, !workbuf_length(probe, event->field[1]),
            "a handoff goes to a workbuf that is in use");
}

static void pushes_span(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe,
            tri_list_length(proc(probe, event->field[1])->ring) <
                probe->state->setup.span_ring_size,
            "span %" PRIu64 " is pushed on a full ring", event->field[0]);
}

static void pops_span(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, tri_list_at(tri_state_p(probe->state, event->p)->ring, 0) == event->field[0],
            "%s pops span %" PRIu64 ", which is not at the front of its ring", PROC(event->p),
            event->field[0]);
}

static void spills(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, event->field[1] <= tri_list_length(proc(probe, event->field[0])->ring),
            "%s spills more spans than its ring holds", PROC(event->field[0]));
}

static void takes_spans(struct tri_probe *probe, const struct tri_event *event)
{
    size_t in_ring = tri_list_length(tri_state_p(probe->state, event->p)->ring);
    REQUIRE(probe, event->field[1] <= tri_list_length(proc(probe, event->field[0])->chain),
            "%s takes more spans than the chain of %s holds", PROC(event->p),
            PROC(event->field[0]));
    REQUIRE(probe, !in_ring && event->field[1] <= probe->state->setup.span_ring_size,
            "%s takes spans while its ring is not empty, or more than fit", PROC(event->p));
}

static void recorded(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_setup *setup = &probe->state->setup;
    size_t stores = tri_list_length(tri_state_p(probe->state, event->p)->barrier) / 2;
    size_t halves = setup->deletion_barrier && setup->insertion_barrier ? 2 : 1;
    REQUIRE(probe, stores * halves <= setup->barrier_buffer_size,
            "the barrier buffer of %s overflows", PROC(event->p));
}

static void is_visited(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, event->field[1] || !proc(probe, event->field[0])->flushed_work,
            "%s has published work since its last visit, but its flushedWork is clear",
            PROC(event->field[0]));
}

const struct tri_invariant tri_queue_order = {
    .name = "queue-order",
    .statement = "Workbufs are last in, first out, span rings first in, first out; none overflows.",
    .some_from = TRI_LEVEL_OBJECTS,
    .all_from = TRI_LEVEL_OBJECTS,
    .safeguards = (const char *const[]){"flushed-work", nullptr},
    .before =
        {
            [TRI_EV_PUSH] = pushes,
            [TRI_EV_POP] = pops,
            [TRI_EV_PUBLISH] = publishes,
            [TRI_EV_TAKE] = takes,
            [TRI_EV_HANDOFF] = hands_off,
            [TRI_EV_SPAN_PUSH] = pushes_span,
            [TRI_EV_SPAN_POP] = pops_span,
            [TRI_EV_SPAN_SPILL] = spills,
            [TRI_EV_SPAN_TAKE] = takes_spans,
            [TRI_EV_RAGGED_VISIT] = is_visited,
        },
    .after = {[TRI_EV_BARRIER] = recorded},
};
