/* trace/replay/state.c: make, share and look into states, and hand each event to its applier. */
#include "trace/read/batch.h"
#include "trace/replay/edit.h"

static struct tri_p_state *new_p(void)
{
    return tri_block_new(sizeof(struct tri_p_state), TRI_CHILDREN(struct tri_p_state, primary));
}

/* Entry 0 is for TRI_NO_P. */
void tri_add_ps(struct tri_state *state, int count)
{
    size_t entries = (size_t)count + 1, had = state->ps ? (size_t)state->procs + 1 : 0;
    if (entries <= had)
        return;
    struct tri_p_state **ps = tri_block_new(entries * sizeof *ps, entries);
    for (size_t i = 0; i < entries; i++)
        ps[i] = i < had ? tri_block_ref(state->ps[i]) : new_p();
    tri_block_unref(state->ps);
    state->ps = ps;
    state->procs = count;
}

struct tri_state *tri_state_new(void)
{
    struct tri_state *state = tri_block_new(sizeof *state, TRI_CHILDREN(struct tri_state, step));
    tri_derive_setup(state);
    state->pause_p = state->flow.p = TRI_NO_P;
    struct tri_pacer_commit *commit = &state->pacer.commit;
    commit->limit_goal = commit->goal = commit->trigger = TRI_NO_BOUND;
    return state;
}

const struct tri_state *tri_state_ref(const struct tri_state *state)
{
    return tri_block_ref(state);
}

void tri_state_unref(const struct tri_state *state)
{
    tri_block_unref(state);
}

bool tri_state_equal(const struct tri_state *a, const struct tri_state *b)
{
    return tri_block_equal(a, b);
}

/* Each section of events.def has its own tens. */
static tri_applier *const appliers[TRI_EVENT_CODES / 10 + 1] = {
    [TRI_EV_SETTING / 10] = tri_apply_recording,  [TRI_EV_PAUSE_BEGIN / 10] = tri_apply_cycle,
    [TRI_EV_WORKER_BEGIN / 10] = tri_apply_work,  [TRI_EV_EDGE / 10] = tri_apply_termination,
    [TRI_EV_PACER_COMMIT / 10] = tri_apply_pacer, [TRI_EV_G_CREATE / 10] = tri_apply_goroutine,
    [TRI_EV_SPAN_NEW / 10] = tri_apply_heap,      [TRI_EV_ROOT_BEGIN / 10] = tri_apply_marking,
    [TRI_EV_PUSH / 10] = tri_apply_workbuf,       [TRI_EV_SPAN_PUSH / 10] = tri_apply_span_queue,
    [TRI_EV_BARRIER / 10] = tri_apply_barrier,    [TRI_EV_SPECIAL_ADD / 10] = tri_apply_special,
    [TRI_EV_STORE / 10] = tri_apply_graph,
};

void tri_state_apply(struct tri_state **place, const struct tri_event *event)
{
    struct tri_state *state = *place = tri_block_own(*place);
    state->step += tri_steps_of(event);
    state->time = MAX(state->time, event->time);
    if (event->p >= state->procs)
        tri_add_ps(state, event->p + 1);
    appliers[event->code / 10](state, event);
}

const char *tri_state_name(const struct tri_state *state, enum tri_named what, uint64_t which)
{
    return what < G_N_ELEMENTS(state->names) ? tri_table_get(state->names[what], which).block
                                             : nullptr;
}

const char *tri_object_name(const struct tri_state *state, uint64_t object)
{
    const char *name = tri_state_name(state, TRI_NAMED_OBJECT, object);
    if (name || !state->freed_names || tri_state_bit(state, TRI_BITS_ALLOC, object))
        return name;
    return tri_table_get(state->freed_names, object).block;
}

enum tri_stage tri_state_stage(const struct tri_state *state)
{
    if (state->pausing && state->pause == TRI_PAUSE_MARK_TERMINATION)
        return TRI_STAGE_MARK_TERMINATION;
    if (state->pausing && state->pause == TRI_PAUSE_SWEEP_TERMINATION) {
        /* A collector with one pause goes through the other stages inside it. */
        if (state->setup.termination != TRI_PROTOCOL_ONE_PAUSE || !state->marked_in_pause)
            return TRI_STAGE_SWEEP_TERMINATION;
    }
    if (state->phase != TRI_PHASE_OFF)
        return state->phase == TRI_PHASE_MARK ? TRI_STAGE_MARK : TRI_STAGE_MARK_TERMINATION;
    return state->sweeping ? TRI_STAGE_SWEEP : TRI_STAGE_OFF;
}

bool tri_state_barrier_on(const struct tri_state *state)
{
    return state->phase != TRI_PHASE_OFF &&
           (state->setup.deletion_barrier || state->setup.insertion_barrier);
}

const struct tri_p_state *tri_state_p(const struct tri_state *state, int p)
{
    static const struct tri_p_state absent;
    return p >= TRI_NO_P && p < state->procs ? state->ps[p + 1] : &absent;
}

enum tri_activity tri_state_activity(const struct tri_state *state, int index)
{
    static const enum tri_activity by_mode[] = {
        [TRI_WORKER_DEDICATED] = TRI_DOING_DEDICATED,
        [TRI_WORKER_FRACTIONAL] = TRI_DOING_FRACTIONAL,
        [TRI_WORKER_IDLE] = TRI_DOING_IDLE_MARK,
        [TRI_WORKER_IN_PAUSE] = TRI_DOING_PAUSE,
    };
    const struct tri_p_state *p = tri_state_p(state, index);
    if (state->setup.imported == TRI_IMPORTED_LOG) /* it tells only what the whole process did */
        return state->pausing                  ? TRI_DOING_PAUSE
               : state->phase == TRI_PHASE_OFF ? TRI_DOING_NOTHING
                                               : TRI_DOING_DEDICATED;
    if (state->stopped || (state->pausing && index == state->pause_p))
        return TRI_DOING_PAUSE;
    if (p->node != TRI_NODE_MARKING)
        return TRI_DOING_MARK_DONE;
    if (p->assisting)
        return TRI_DOING_ASSIST;
    if (p->working)
        return by_mode[p->mode];
    if (p->sweeping || (p->g && p->g_kind == TRI_G_SWEEPER))
        return TRI_DOING_SWEEP;
    if (!p->g || p->g_kind == TRI_G_WORKER)
        return TRI_DOING_NOTHING;
    return p->g_kind == TRI_G_PROGRAM || p->g_kind == TRI_G_THREAD ? TRI_DOING_PROGRAM
                                                                   : TRI_DOING_RUNTIME;
}

const struct tri_list *tri_state_workbuf(const struct tri_state *state, uint64_t id)
{
    return tri_table_get(state->workbufs, id).block;
}

/* ---- Spans and objects ---- */

const struct tri_span_state *tri_state_span(const struct tri_state *state, uint64_t id)
{
    return tri_table_get(state->spans, id).block;
}

const struct tri_span_state *tri_state_next_span(const struct tri_state *state, uint64_t from)
{
    return tri_table_next(state->spans, &from).block;
}

const struct tri_span_state *tri_state_span_covering(const struct tri_state *state, uint64_t page)
{
    uint64_t id = page;
    const struct tri_span_state *span = tri_table_previous(state->spans, &id).block;
    return span && page - id < span->pages ? span : nullptr;
}

uint64_t tri_state_next_object(const struct tri_state *state, uint64_t from)
{
    for (const struct tri_span_state *span = tri_state_next_span(state, tri_object_span(from));
         span; span = tri_state_next_span(state, span->id + 1)) {
        unsigned slot = span->id == tri_object_span(from) ? tri_object_slot(from) : 0;
        for (; slot < span->slots; slot = (slot | 63) + 1) {
            uint64_t bits = span->bits[slot / 64][TRI_BITS_ALLOC] >> slot % 64;
            if (bits)
                return tri_object_id(span->id, slot + (unsigned)__builtin_ctzll(bits));
        }
    }
    return 0;
}

bool tri_state_page_released(const struct tri_state *state, uint64_t page)
{
    return tri_table_bit(state->released, page);
}

struct tri_pages tri_changed_pages(const struct tri_state *a, const struct tri_state *b)
{
    if (a->sweep_round != b->sweep_round || a->released != b->released)
        return (struct tri_pages){0, UINT64_MAX};
    uint64_t bounds[] = {UINT64_MAX, 0};
    tri_table_difference(a->spans, b->spans, bounds);
    struct tri_pages pages = {bounds[0], bounds[1]};
    for (int i = 0; i < 2; i++) {
        const struct tri_span_state *last = tri_state_span_covering(i ? a : b, bounds[1]);
        if (last)
            pages.last = MAX(pages.last, last->id + last->pages - 1);
    }
    return pages;
}

inline uint64_t tri_span_color_bits(const struct tri_span_state *span, unsigned word,
                                    enum tri_color color)
{
    uint64_t slots = tri_span_slot_bits(span, word);
    if (!slots)
        return 0;
    const uint64_t *bits = span->bits[word];
    uint64_t alloc = bits[TRI_BITS_ALLOC], mark = bits[TRI_BITS_MARK];
    uint64_t done = span->noscan ? UINT64_MAX : bits[TRI_BITS_DONE];
    switch (color) {
    case TRI_COLOR_WHITE:
        return alloc & ~mark & ~bits[TRI_BITS_PENDING];
    case TRI_COLOR_PENDING:
        return alloc & ~mark & bits[TRI_BITS_PENDING];
    case TRI_COLOR_GRAY:
        return alloc & mark & ~done;
    case TRI_COLOR_BLACK:
        return alloc & mark & done;
    default:
        return slots & ~alloc;
    }
}

enum tri_color tri_span_color(const struct tri_span_state *span, unsigned slot)
{
    if (!tri_span_bit(span, TRI_BITS_ALLOC, slot))
        return TRI_COLOR_FREE;
    if (!tri_span_bit(span, TRI_BITS_MARK, slot))
        return tri_span_bit(span, TRI_BITS_PENDING, slot) ? TRI_COLOR_PENDING : TRI_COLOR_WHITE;
    return span->noscan || tri_span_bit(span, TRI_BITS_DONE, slot) ? TRI_COLOR_BLACK
                                                                   : TRI_COLOR_GRAY;
}

void tri_span_tally(const struct tri_span_state *span, uint64_t count[TRI_COLORS])
{
    for (unsigned word = 0; tri_span_slot_bits(span, word); word++)
#pragma GCC unroll 5 /* so that each colour is a constant */
        for (int color = 0; color < TRI_COLORS; color++)
            count[color] += tri_count_bits(tri_span_color_bits(span, word, color));
}

enum tri_color tri_state_color(const struct tri_state *state, uint64_t object)
{
    return tri_span_color(tri_state_span(state, tri_object_span(object)), tri_object_slot(object));
}

bool tri_state_bit(const struct tri_state *state, enum tri_bitmap bitmap, uint64_t object)
{
    return tri_span_bit(tri_state_span(state, tri_object_span(object)), bitmap,
                        tri_object_slot(object));
}

const struct tri_special_state *tri_state_special(const struct tri_state *state, uint64_t id)
{
    return tri_table_get(state->specials, id).block;
}

const struct tri_special_state *tri_state_next_special(const struct tri_state *state, uint64_t from)
{
    return tri_table_next(state->specials, &from).block;
}
