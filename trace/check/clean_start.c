/* trace/check/clean_start.c: marking begins from a clean slate. */
#include "trace/check/invariant.h"

struct memory {
    struct tri_tally
        stale; /* spans that have been in an mcache since before the last cycle ended */
};

static void note_cached_spans(struct tri_probe *probe)
{
    struct memory *memory = probe->memory;
    tri_tally_clear(&memory->stale);
    for (const struct tri_span_state *span = tri_state_next_span(probe->state, 0); span;
         span = tri_state_next_span(probe->state, span->id + 1))
        if (span->cached_by != TRI_NO_P)
            tri_tally_add(&memory->stale, span->id);
}

static void audit_spans(struct tri_probe *probe)
{
    const struct memory *memory = probe->memory;
    for (const struct tri_span_state *span = tri_state_next_span(probe->state, 0); span;
         span = tri_state_next_span(probe->state, span->id + 1)) {
        REQUIRE(probe, !tri_span_unswept(probe->state, span),
                "marking begins with span %" PRIu64 " unswept", span->id);
        REQUIRE(probe, !tri_tally_of(&memory->stale, span->id),
                "span %" PRIu64 " was never flushed from the mcache of %s", span->id,
                PROC(span->cached_by));
        uint64_t marks = 0;
        for (unsigned word = 0; word * 64 < span->slots; word++)
            marks |= span->bits[word][TRI_BITS_MARK];
        REQUIRE(probe, !marks, "marking begins with marks set in span %" PRIu64, span->id);
    }
}

static void audit_queues(struct tri_probe *probe)
{
    REQUIRE(probe, !tri_list_length(probe->state->full),
            "marking begins with a workbuf on the global list");
    for (int p = 0; p < probe->state->procs; p++) {
        const char *work = tri_private_work(probe->state, p);
        REQUIRE(probe, !work, "marking begins while %s has %s", PROC(p), work);
        REQUIRE(probe, !tri_list_length(tri_state_p(probe->state, p)->chain),
                "marking begins while %s has spans in its chain", PROC(p));
    }
}

static void cycle_begins(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    REQUIRE(probe, !probe->state->sweeping, "a cycle begins before the sweep is done");
}

static void phase_changes(struct tri_probe *probe, const struct tri_event *event)
{
    if (event->field[0] == TRI_PHASE_OFF) {
        note_cached_spans(probe);
    } else if (event->field[0] == TRI_PHASE_MARK) {
        audit_spans(probe);
        audit_queues(probe);
    }
}

static void span_moves(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    if (!event->field[2])
        tri_tally_take(&memory->stale, event->field[0]);
}

static void forget(void *data)
{
    struct memory *memory = data;
    tri_tally_clear(&memory->stale);
}

const struct tri_invariant tri_clean_start = {
    .name = "clean-start",
    .statement = "Marking begins with every span swept, no mark set and every queue empty.",
    .some_from = TRI_LEVEL_PHASES,
    .all_from = TRI_LEVEL_OBJECTS,
    .memory_size = sizeof(struct memory),
    .forget = forget,
    .before =
        {
            [TRI_EV_CYCLE_BEGIN] = cycle_begins,
            [TRI_EV_PHASE] = phase_changes,
            [TRI_EV_SPAN_CACHE] = span_moves,
        },
};
