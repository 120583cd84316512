/* trace/check/safety.c: nothing that the program can reach is freed. No collector gives this up.
 *
 * At graph detail the checker works out for itself what is reachable. Below that it has the
 * collector's own checkmark pass to go by, if that was on. */
#include "trace/check/invariant.h"

static void report_lost(struct tri_probe *probe, const struct tri_reach *reach, uint64_t object)
{
    probe->lost = true;
    if (probe->finding->count >= TRI_VIOLATIONS_KEPT) { /* a path can be as long as the heap */
        probe->finding->count++;
        return;
    }
    g_autoptr(GArray) path = tri_reach_path(reach, object);
    const struct tri_link *link = &g_array_index(path, struct tri_link, path->len - 1);
    tri_violated(probe, "%s is lost: marking ends without it, though %s points to it",
                 OBJECT(probe, object), tri_label_link(probe->state, link).text);
}

static void audit_reachable(struct tri_probe *probe)
{
    g_autoptr(TriReach) reach = tri_reach_new(probe->state);
    for (size_t i = 0; i < tri_reach_count(reach); i++)
        if (!tri_marked(probe, tri_reach_object(reach, i)))
            report_lost(probe, reach, tri_reach_object(reach, i));
}

static void cycle_ends(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    if (tri_has_detail(probe, TRI_LEVEL_GRAPH))
        audit_reachable(probe);
    for (enum tri_color color = TRI_COLOR_PENDING; color <= TRI_COLOR_GRAY; color++) {
        uint64_t object = tri_next_colored(probe->state, 0, color);
        REQUIRE(probe, !object, "%s is still %s when marking ends", OBJECT(probe, object),
                color == TRI_COLOR_GRAY ? "gray" : "pending");
    }
}

static void flushes(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_list *entries = tri_state_p(probe->state, (int)event->field[0])->barrier;
    if (event->field[1] != TRI_FLUSH_DISCARD)
        return;
    for (size_t i = 0; i < tri_list_length(entries); i++) {
        uint64_t object = tri_list_at(entries, i);
        REQUIRE(probe, tri_state_color(probe->state, object) != TRI_COLOR_PENDING,
                "%s is still pending when the barrier buffer of %s is discarded",
                OBJECT(probe, object), PROC(event->field[0]));
    }
}

static void checkmark_objects(struct tri_probe *probe, const struct tri_event *event)
{
    probe->lost = true;
    tri_violated(probe, "%s is lost: checkmark reaches it, and marking did not",
                 OBJECT(probe, event->field[0]));
}

static void frees(struct tri_probe *probe, const struct tri_event *event)
{
    uint64_t object = event->field[0];
    REQUIRE(probe, tri_allocated(probe, object), "the free slot %s is freed",
            OBJECT(probe, object));
    REQUIRE(probe, !tri_marked(probe, object), "%s is freed though it is marked",
            OBJECT(probe, object));
}

static void ends_sweep(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_span_state *span = tri_state_span(probe->state, event->field[0]);
    uint64_t count[TRI_COLORS] = {};
    if (!span)
        return;
    tri_span_tally(span, count);
    uint64_t marked = count[TRI_COLOR_GRAY] + count[TRI_COLOR_BLACK];
    REQUIRE(probe, !count[TRI_COLOR_WHITE],
            "the sweep of span %" PRIu64 " leaves %" PRIu64 " unmarked objects", span->id,
            count[TRI_COLOR_WHITE]);
    REQUIRE(probe, marked == event->field[1],
            "span %" PRIu64 " has %" PRIu64 " marks, but the sweep counts %" PRIu64, span->id,
            marked, event->field[1]);
}

static void uses(struct tri_probe *probe, const struct tri_event *event)
{
    uint64_t object = event->field[1];
    bool freed =
        event->field[2] || (object && tri_is_exact(probe) && !tri_allocated(probe, object));
    REQUIRE(probe, !freed, "%s uses %s, which was freed", GOROUTINE(probe, event->field[0]),
            OBJECT(probe, object));
}

static void stores(struct tri_probe *probe, const struct tri_event *event)
{
    if (tri_is_exact(probe))
        REQUIRE(probe, tri_allocated(probe, event->field[0]), "%s writes to %s, which is free",
                PROC(event->p), OBJECT(probe, event->field[0]));
}

const struct tri_invariant tri_safety = {
    .name = "safety",
    .statement = "Marking misses nothing reachable, and the sweep frees exactly what is unmarked.",
    .some_from = TRI_LEVEL_PHASES,
    .all_from = TRI_LEVEL_GRAPH,
    .before =
        {
            [TRI_EV_CYCLE_END] = cycle_ends,
            [TRI_EV_FLUSH] = flushes,
            [TRI_EV_FAULT] = checkmark_objects,
            [TRI_EV_FREE] = frees,
            [TRI_EV_SWEPT] = ends_sweep,
            [TRI_EV_USE] = uses,
            [TRI_EV_STORE] = stores,
        },
};
