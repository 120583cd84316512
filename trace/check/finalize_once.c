/* trace/check/finalize_once.c: finalizers, cleanups and weak pointers act once, in the right
 * order, and only for an object that marking left white. */
#include "trace/check/invariant.h"

struct memory {
    struct tri_tally attached, weak; /* by object: all its specials, and its weak handles */
    struct tri_tally revived;        /* objects that this sweep marked for their finalizer */
    struct tri_tally cleared;        /* handles */
};

static const char *kind_word(enum tri_special_kind kind)
{
    return tri_special_kind_words.word[kind];
}

static void adds(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    tri_tally_add(&memory->attached, event->field[2]);
    if (event->field[1] == TRI_SPECIAL_WEAK)
        tri_tally_add(&memory->weak, event->field[2]);
}

static void detach(struct tri_probe *probe, const struct tri_event *event, uint64_t object)
{
    struct memory *memory = probe->memory;
    const struct tri_special_state *special = tri_state_special(probe->state, event->field[0]);
    REQUIRE(probe, special && !special->queued && special->object == object,
            "%s for %s, which has no such special", EVENT(event), OBJECT(probe, object));
    tri_tally_take(&memory->attached, object);
}

static void removes(struct tri_probe *probe, const struct tri_event *event)
{
    detach(probe, event, event->field[1]);
}

/* The pieces of a tiny block are one object, and each can have a finalizer. */
static void require_dead(struct tri_probe *probe, const struct tri_event *event, uint64_t object)
{
    const struct memory *memory = probe->memory;
    bool in_sweep = tri_state_p(probe->state, event->p)->swept_span == tri_object_span(object);
    REQUIRE(probe,
            in_sweep && (!tri_marked(probe, object) || tri_tally_of(&memory->revived, object)),
            "%s for %s, which no sweep found unmarked", EVENT(event), OBJECT(probe, object));
}

static void queues(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    uint64_t object = event->field[2];
    detach(probe, event, object);
    if (!probe->state->cycle) /* a snapshot, of what an unrecorded sweep queued */
        return;
    require_dead(probe, event, object);
    if (event->field[1] == TRI_SPECIAL_FINALIZER) {
        REQUIRE(probe, !tri_tally_of(&memory->weak, object),
                "the finalizer of %s is queued before its weak pointer is cleared",
                OBJECT(probe, object));
        tri_tally_add(&memory->revived, object);
    } else {
        REQUIRE(probe, !tri_tally_of(&memory->revived, object),
                "a cleanup of %s is queued, though its finalizer keeps it alive",
                OBJECT(probe, object));
    }
}

static void runs(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_special_state *special = tri_state_special(probe->state, event->field[0]);
    REQUIRE(probe, special && special->queued, "%s %" PRIu64 " runs twice, or was never queued",
            kind_word(event->field[1]), event->field[0]);
}

static void clears(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    detach(probe, event, event->field[1]);
    require_dead(probe, event, event->field[1]);
    tri_tally_take(&memory->weak, event->field[1]);
    tri_tally_set(&memory->cleared, event->field[2], 1);
}

static void upgrades(struct tri_probe *probe, const struct tri_event *event)
{
    const struct memory *memory = probe->memory;
    REQUIRE(probe, !event->field[1] || !tri_tally_of(&memory->cleared, event->field[0]),
            "a weak pointer gives %s after it was cleared", OBJECT(probe, event->field[1]));
}

static void frees(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    REQUIRE(probe, !tri_tally_of(&memory->attached, event->field[0]),
            "%s is freed with a finalizer, cleanup or weak pointer still attached",
            OBJECT(probe, event->field[0]));
    tri_tally_take(&memory->cleared, event->field[0]);
}

static void cycle_begins(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    tri_tally_clear(&memory->revived);
}

static void forget(void *data)
{
    struct memory *memory = data;
    tri_tally_clear(&memory->attached);
    tri_tally_clear(&memory->weak);
    tri_tally_clear(&memory->revived);
    tri_tally_clear(&memory->cleared);
}

const struct tri_invariant tri_finalize_once = {
    .name = "finalize-once",
    .statement = "Finalizers, cleanups and weak pointers act once, and only for dead objects.",
    .some_from = TRI_LEVEL_OBJECTS,
    .all_from = TRI_LEVEL_OBJECTS,
    .memory_size = sizeof(struct memory),
    .forget = forget,
    .before =
        {
            [TRI_EV_SPECIAL_ADD] = adds,
            [TRI_EV_SPECIAL_REMOVE] = removes,
            [TRI_EV_SPECIAL_QUEUE] = queues,
            [TRI_EV_SPECIAL_RUN] = runs,
            [TRI_EV_WEAK_CLEAR] = clears,
            [TRI_EV_WEAK_GET] = upgrades,
            [TRI_EV_FREE] = frees,
            [TRI_EV_CYCLE_BEGIN] = cycle_begins,
        },
};
