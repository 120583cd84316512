/* trace/check/sweep_once.c: the life of a span. Once marking ends it is swept, once, before
 * anything is allocated from it; and pages are in one span at a time, or given back. */
#include "trace/check/invariant.h"

static const struct tri_span_state *existing(struct tri_probe *probe, const struct tri_event *event,
                                             uint64_t id)
{
    const struct tri_span_state *span = tri_state_span(probe->state, id);
    REQUIRE(probe, span, "%s in span %" PRIu64 ", which does not exist", EVENT(event), id);
    return span;
}

static void require_free_pages(struct tri_probe *probe, const struct tri_event *event)
{
    uint64_t first = event->field[0];
    const struct tri_span_state *span = tri_state_span_covering(probe->state, first);
    if (!span)
        span = tri_state_next_span(probe->state, first);
    REQUIRE(probe, !span || span->id >= first + event->field[1],
            "%s takes pages that belong to span %" PRIu64, EVENT(event), span->id);
}

static void claims(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_span_state *span = existing(probe, event, event->field[0]);
    if (!span)
        return;
    REQUIRE(probe, tri_span_unswept(probe->state, span), "span %" PRIu64 " is swept twice",
            span->id);
    for (int p = 0; p < probe->state->procs; p++)
        REQUIRE(probe, tri_state_p(probe->state, p)->swept_span != span->id,
                "span %" PRIu64 " is claimed while %s sweeps it", span->id, PROC(p));
}

static void require_claim(struct tri_probe *probe, const struct tri_event *event, uint64_t span)
{
    REQUIRE(probe, tri_state_p(probe->state, event->p)->swept_span == span,
            "%s sweeps span %" PRIu64 " without having claimed it", PROC(event->p), span);
}

static void frees(struct tri_probe *probe, const struct tri_event *event)
{
    require_claim(probe, event, tri_object_span(event->field[0]));
}

static void ends_sweep(struct tri_probe *probe, const struct tri_event *event)
{
    require_claim(probe, event, event->field[0]);
}

static void allocates(struct tri_probe *probe, const struct tri_event *event)
{
    uint64_t object = event->field[0];
    const struct tri_span_state *span = existing(probe, event, tri_object_span(object));
    if (!span)
        return;
    unsigned slot = tri_object_slot(object);
    REQUIRE(probe, !tri_span_unswept(probe->state, span), "%s is allocated from an unswept span",
            OBJECT(probe, object));
    REQUIRE(probe, slot < span->slots && !tri_span_bit(span, TRI_BITS_ALLOC, slot),
            "%s is allocated in a slot that is not free", OBJECT(probe, object));
}

static void frees_span(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_span_state *span = existing(probe, event, event->field[0]);
    uint64_t count[TRI_COLORS] = {};
    if (!span)
        return;
    tri_span_tally(span, count);
    REQUIRE(probe, !tri_span_unswept(probe->state, span) && count[TRI_COLOR_FREE] == span->slots,
            "span %" PRIu64 " gives its pages back while unswept or in use", span->id);
}

static void sweep_is_done(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    REQUIRE(probe, !probe->state->unswept_spans, "the sweep ends with %" PRIu64 " spans unswept",
            probe->state->unswept_spans);
}

const struct tri_invariant tri_sweep_once = {
    .name = "sweep-once",
    .statement = "Each span is swept once a cycle, before anything is allocated from it.",
    .some_from = TRI_LEVEL_OBJECTS,
    .all_from = TRI_LEVEL_OBJECTS,
    .before =
        {
            [TRI_EV_SPAN_NEW] = require_free_pages,
            [TRI_EV_SCAVENGE] = require_free_pages,
            [TRI_EV_SWEEP_SPAN] = claims,
            [TRI_EV_FREE] = frees,
            [TRI_EV_SWEPT] = ends_sweep,
            [TRI_EV_ALLOC] = allocates,
            [TRI_EV_SPAN_FREE] = frees_span,
            [TRI_EV_SWEEP_DONE] = sweep_is_done,
        },
};
