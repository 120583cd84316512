/* trace/check/colors_advance.c: within a cycle an object goes from white, perhaps by way of
 * pending, to gray and to black, and never back. */
#include "trace/check/invariant.h"

/* Below graph detail allocations are reported late, so an object that was born white can be
 * shaded before the recording has heard of it. */
static bool may_be_unreported(const struct tri_probe *probe)
{
    return !tri_has_detail(probe, TRI_LEVEL_GRAPH) &&
           (probe->state->setup.allocate_white ||
            tri_state_without(probe->state, "allocate-black"));
}

static void shades(struct tri_probe *probe, const struct tri_event *event)
{
    uint64_t object = event->field[0];
    REQUIRE(probe, tri_in_cycle(probe), "%s is marked between cycles", OBJECT(probe, object));
    REQUIRE(probe, !tri_marked(probe, object), "%s is marked twice", OBJECT(probe, object));
    if (tri_is_exact(probe))
        REQUIRE(probe, tri_allocated(probe, object) || may_be_unreported(probe),
                "the free slot %s is marked", OBJECT(probe, object));
}

static void allocates(struct tri_probe *probe, const struct tri_event *event)
{
    REQUIRE(probe, !event->field[2] || tri_in_cycle(probe), "%s is born black between cycles",
            OBJECT(probe, event->field[0]));
}

static void blackens(struct tri_probe *probe, const struct tri_event *event)
{
    uint64_t object = event->field[0];
    if (!tri_is_exact(probe))
        return;
    REQUIRE(probe, tri_marked(probe, object), "%s turns black without having been gray",
            OBJECT(probe, object));
    REQUIRE(probe, !tri_state_bit(probe->state, TRI_BITS_DONE, object), "%s is scanned twice",
            OBJECT(probe, object));
}

static void flush_ends(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_p_state *owner = tri_state_p(probe->state, (int)event->field[0]);
    if (!tri_is_exact(probe) || owner->flush_reason == TRI_FLUSH_DISCARD)
        return;
    for (size_t i = 0; i < tri_list_length(owner->barrier); i++) {
        uint64_t object = tri_list_at(owner->barrier, i);
        REQUIRE(probe, !tri_allocated(probe, object) || tri_marked(probe, object),
                "%s was pending, and the flush left it white", OBJECT(probe, object));
    }
}

static void cycle_ends(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    for (const struct tri_span_state *span = tri_state_next_span(probe->state, 0); span;
         span = tri_state_next_span(probe->state, span->id + 1)) {
        for (unsigned word = 0; word * 64 < span->slots; word++) {
            const uint64_t *bits = span->bits[word];
            REQUIRE(probe, !(bits[TRI_BITS_MARK] & ~bits[TRI_BITS_ALLOC]),
                    "a free slot of span %" PRIu64 " is marked", span->id);
            REQUIRE(probe, !(bits[TRI_BITS_DONE] & ~bits[TRI_BITS_MARK]),
                    "an object of span %" PRIu64 " was scanned but never marked", span->id);
        }
    }
}

const struct tri_invariant tri_colors_advance = {
    .name = "colors-advance",
    .statement = "Within a cycle colors move only from white through gray to black.",
    .some_from = TRI_LEVEL_OBJECTS,
    .all_from = TRI_LEVEL_OBJECTS,
    .needs_exact_order = true,
    .before =
        {
            [TRI_EV_SHADE] = shades,
            [TRI_EV_ALLOC] = allocates,
            [TRI_EV_BLACKEN] = blackens,
            [TRI_EV_FLUSH_END] = flush_ends,
            [TRI_EV_CYCLE_END] = cycle_ends,
        },
};
