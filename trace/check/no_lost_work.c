/* trace/check/no_lost_work.c: every gray object is in a queue or in some P's hands.
 *
 * An object comes into a P's hands when the P shades it, pops it, or pops its span. Whatever is
 * still gray when the P turns to other work must have been passed on. */
#include "trace/check/invariant.h"

/* Some slots under one word of a span's bitmaps. */
struct handful {
    uint64_t word; /* the number of its first object / 64 */
    uint64_t bits;
};

struct memory {
    struct tri_tally pushed; /* how many workbuf entries name each object */
    GArray *hands[TRI_P_PLACES];
};

static const struct tri_span_state *span_of(const struct tri_probe *probe, uint64_t object)
{
    return tri_state_span(probe->state, tri_object_span(object));
}

/* A span scan takes only the objects whose scan bit is clear. */
static bool awaits_span_scan(const struct tri_probe *probe, uint64_t object)
{
    const struct tri_span_state *span = span_of(probe, object);
    return span && span->has_scan_bits && !tri_state_bit(probe->state, TRI_BITS_SCAN, object);
}

static bool is_in_hands(const struct tri_probe *probe, int p, uint64_t object)
{
    const struct memory *memory = probe->memory;
    const GArray *hands = memory->hands[tri_p_place(p)];
    for (unsigned i = hands ? hands->len : 0; i-- > 0;) {
        struct handful handful = g_array_index(hands, struct handful, i);
        if (handful.word == object / 64 && handful.bits >> object % 64 & 1)
            return true;
    }
    return false;
}

static bool is_passed_on(const struct tri_probe *probe, int from, uint64_t object)
{
    const struct memory *memory = probe->memory;
    if (awaits_span_scan(probe, object) && span_of(probe, object)->queued_on != TRI_NO_P)
        return true;
    if (tri_tally_of(&memory->pushed, object))
        return true;
    for (int p = TRI_NO_P; p < probe->state->procs; p++)
        if (p != from && is_in_hands(probe, p, object))
            return true;
    return false;
}

static void let_go(struct tri_probe *probe, const struct tri_event *event)
{
    const struct memory *memory = probe->memory;
    GArray *hands = memory->hands[tri_p_place(event->p)];
    if (!hands)
        return;
    for (unsigned i = 0; i < hands->len; i++) {
        struct handful handful = g_array_index(hands, struct handful, i);
        uint64_t first = handful.word * 64;
        uint64_t gray =
            tri_span_color_bits(span_of(probe, first), tri_object_slot(first) / 64, TRI_COLOR_GRAY);
        for (gray &= handful.bits; gray; gray &= gray - 1) {
            uint64_t object = first + (unsigned)__builtin_ctzll(gray);
            REQUIRE(probe, is_passed_on(probe, event->p, object),
                    "%s lets go of the gray %s, which is in no queue", PROC(event->p),
                    OBJECT(probe, object));
        }
    }
    g_array_set_size(hands, 0);
}

static void pick_up(struct tri_probe *probe, int p, struct handful handful)
{
    struct memory *memory = probe->memory;
    GArray **hands = &memory->hands[tri_p_place(p)];
    if (!tri_is_exact(probe))
        return;
    if (!*hands)
        *hands = g_array_new(FALSE, FALSE, sizeof handful);
    g_array_append_val(*hands, handful);
}

static void picks_up_object(struct tri_probe *probe, const struct tri_event *event)
{
    uint64_t object = event->field[0];
    pick_up(probe, event->p, (struct handful){object / 64, UINT64_C(1) << object % 64});
}

static void pushes(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    if (tri_is_exact(probe))
        tri_tally_add(&memory->pushed, event->field[0]);
}

static void pops(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    let_go(probe, event);
    tri_tally_take(&memory->pushed, event->field[0]);
    picks_up_object(probe, event);
}

static void pushes_span(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_span_state *span = tri_state_span(probe->state, event->field[0]);
    if (span && tri_is_exact(probe))
        REQUIRE(probe, span->queued_on == TRI_NO_P && span->held_by == TRI_NO_P,
                "span %" PRIu64 " is queued while it has an owner", span->id);
}

static void pops_span(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_span_state *span = tri_state_span(probe->state, event->field[0]);
    let_go(probe, event);
    for (unsigned slot = 0; span && slot < span->slots; slot += 64)
        pick_up(probe, event->p, (struct handful){tri_object_id(span->id, slot) / 64, UINT64_MAX});
}

static void sets_scan_bits(struct tri_probe *probe, const struct tri_event *event)
{
    for (uint64_t bits = event->field[1]; bits && tri_is_exact(probe); bits &= bits - 1) {
        uint64_t object = event->field[0] + (unsigned)__builtin_ctzll(bits);
        REQUIRE(probe, tri_marked(probe, object), "%s gets a scan bit, but has no mark",
                OBJECT(probe, object));
    }
}

/* ---- In a pause nobody has anything in hand, so the queues can be read off. ---- */

static void gather_workbuf(const struct tri_probe *probe, uint64_t id, struct tri_tally *objects)
{
    const struct tri_list *entries = tri_state_workbuf(probe->state, id);
    for (size_t i = 0; i < tri_list_length(entries); i++)
        tri_tally_add(objects, tri_work_object(tri_list_at(entries, i)));
}

static void gather_spans(struct tri_probe *probe, const struct tri_list *queue,
                         struct tri_tally *spans)
{
    for (size_t i = 0; i < tri_list_length(queue); i++)
        REQUIRE(probe, tri_tally_add(spans, tri_list_at(queue, i)) == 1,
                "span %" PRIu64 " is queued twice", tri_list_at(queue, i));
}

static void world_stopped(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    const struct tri_state *state = probe->state;
    if (!tri_in_cycle(probe))
        return;
    struct tri_tally objects = {};
    struct tri_tally spans = {};
    for (size_t i = 0; i < tri_list_length(state->full); i++)
        gather_workbuf(probe, tri_list_at(state->full, i), &objects);
    for (int p = 0; p < state->procs; p++) {
        const struct tri_p_state *proc = tri_state_p(state, p);
        gather_workbuf(probe, proc->primary, &objects);
        gather_workbuf(probe, proc->secondary, &objects);
        gather_spans(probe, proc->ring, &spans);
        gather_spans(probe, proc->chain, &spans);
    }
    for (uint64_t at = 0; (at = tri_next_colored(state, at, TRI_COLOR_GRAY)); at++)
        REQUIRE(probe,
                tri_tally_of(&objects, at) ||
                    (awaits_span_scan(probe, at) && tri_tally_of(&spans, tri_object_span(at))),
                "the gray %s is in no queue", OBJECT(probe, at));
    tri_tally_clear(&objects);
    tri_tally_clear(&spans);
}

static void forget(void *data)
{
    struct memory *memory = data;
    tri_tally_clear(&memory->pushed);
    for (size_t i = 0; i < TRI_P_PLACES; i++)
        g_clear_pointer(&memory->hands[i], g_array_unref);
}

static void cycle_ends(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    forget(probe->memory);
}

const struct tri_invariant tri_no_lost_work = {
    .name = "no-lost-work",
    .statement = "Every gray object is in a queue or in the hands of a P.",
    .some_from = TRI_LEVEL_OBJECTS,
    .all_from = TRI_LEVEL_OBJECTS,
    .needs_exact_order = true,
    .safeguards = (const char *const[]){"span-release-order", nullptr},
    .memory_size = sizeof(struct memory),
    .forget = forget,
    .before =
        {
            [TRI_EV_SHADE] = picks_up_object,
            [TRI_EV_PUSH] = pushes,
            [TRI_EV_POP] = pops,
            [TRI_EV_SPAN_PUSH] = pushes_span,
            [TRI_EV_SPAN_POP] = pops_span,
            [TRI_EV_SCAN_BITS] = sets_scan_bits,
            [TRI_EV_ROOT_END] = let_go,
            [TRI_EV_FLUSH_END] = let_go,
            [TRI_EV_WORKER_END] = let_go,
            [TRI_EV_ASSIST_END] = let_go,
            [TRI_EV_G_STOP] = let_go,
            [TRI_EV_CYCLE_END] = cycle_ends,
        },
    .after = {[TRI_EV_WORLD_STOPPED] = world_stopped},
};
