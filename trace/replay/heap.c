/* trace/replay/heap.c: the events that change spans and their bits: allocation, marks, sweeps.
 *
 * A batch must leave exactly the state that its steps leave one by one. In a threaded recording
 * an object's bits can arrive in any order, so no event undoes another's: colours are derived. */
#include "trace/read/batch.h"
#include "trace/replay/edit.h"

/* A batch lies across at most two words of its span's bitmaps. */
struct batch {
    struct tri_span_state *span;
    unsigned word;
    uint64_t bits[2];
};

static inline bool open_batch(struct tri_state *state, uint64_t object, uint64_t bits,
                              struct batch *batch)
{
    unsigned slot = tri_object_slot(object), shift = slot % 64;
    batch->span = bits ? tri_edit_span(state, tri_object_span(object)) : nullptr;
    batch->word = slot / 64;
    batch->bits[0] = bits << shift & tri_span_slot_bits(batch->span, batch->word);
    bits = shift ? bits >> (64 - shift) : 0;
    batch->bits[1] = bits ? bits & tri_span_slot_bits(batch->span, batch->word + 1) : 0;
    return batch->bits[0] || batch->bits[1];
}

/* Returns how many bits changed. */
static inline unsigned put_bits(const struct batch *batch, enum tri_bitmap bitmap, bool on)
{
    unsigned changed = 0;
    for (unsigned i = 0; i < 2; i++) {
        if (!batch->bits[i])
            continue;
        uint64_t *word = &batch->span->bits[batch->word + i][bitmap];
        uint64_t flips = batch->bits[i] & (on ? ~*word : *word);
        *word ^= flips;
        changed += tri_count_bits(flips);
    }
    return changed;
}

void tri_edit_bit(struct tri_state *state, enum tri_bitmap bitmap, uint64_t object, bool on)
{
    struct batch batch;
    if (tri_state_bit(state, bitmap, object) != on && open_batch(state, object, 1, &batch))
        put_bits(&batch, bitmap, on);
}

static inline void mark(struct tri_state *state, const struct batch *batch)
{
    unsigned count = put_bits(batch, TRI_BITS_MARK, true);
    state->marked_objects += count;
    state->marked_bytes += count * batch->span->slot_size;
}

/* ---- Spans, allocation and the sweep ---- */

static void free_span(struct tri_state *state, uint64_t id)
{
    const struct tri_span_state *span = tri_state_span(state, id);
    if (!span)
        return;
    for (unsigned word = 0; word * 64 < span->slots; word++) {
        unsigned left = tri_count_bits(span->bits[word][TRI_BITS_ALLOC]);
        state->objects -= left;
        state->object_bytes -= left * span->slot_size;
    }
    tri_forget_objects(state, span, 0, span->slots);
    state->span_count--;
    state->unswept_spans -= tri_span_unswept(state, span);
    state->pages_in_use -= span->pages;
    tri_table_erase(&state->spans, id, id);
}

static void new_span(struct tri_state *state, const uint64_t *field)
{
    free_span(state, field[0]);
    struct tri_span_state *span =
        tri_block_new(sizeof *span + (field[3] + 63) / 64 * sizeof span->bits[0], 0);
    span->id = field[0];
    span->pages = (uint32_t)field[1];
    span->slot_size = field[2];
    span->slots = (uint32_t)field[3];
    span->noscan = field[4];
    span->has_scan_bits = field[5];
    span->sweep_round = state->sweep_round;
    span->cached_by = span->queued_on = span->held_by = TRI_NO_P;
    tri_table_put(&state->spans, span->id, span);
    state->span_count++;
    state->pages_in_use += span->pages;
    state->page_limit = MAX(state->page_limit, span->id + span->pages);
    state->pages_released -= tri_fill_bits(state, &state->released, span->id, span->pages, false);
}

static void allocate(struct tri_state *state, const struct batch *batch, bool black)
{
    unsigned count = put_bits(batch, TRI_BITS_ALLOC, true);
    state->objects += count;
    state->object_bytes += count * batch->span->slot_size;
    if (!black)
        return;
    mark(state, batch);
    put_bits(batch, TRI_BITS_DONE, true);
    if (batch->span->has_scan_bits)
        put_bits(batch, TRI_BITS_SCAN, true);
}

/* The name is kept aside, so that a use after the free can be told. */
static void bury(struct tri_state *state, const struct tri_span_state *span, unsigned slot)
{
    uint64_t object = tri_object_id(span->id, slot);
    const char *name = tri_state_name(state, TRI_NAMED_OBJECT, object);
    if (name)
        tri_table_put(&state->freed_names, object, tri_block_ref(name));
    else
        tri_table_erase(&state->freed_names, object, object);
    tri_forget_objects(state, span, slot, 1);
}

static void free_objects(struct tri_state *state, const struct batch *batch)
{
    unsigned count = put_bits(batch, TRI_BITS_ALLOC, false);
    state->objects -= count;
    state->object_bytes -= count * batch->span->slot_size;
    state->freed_objects += count;
    state->freed_bytes += count * batch->span->slot_size;
    if (!state->words && !state->names[TRI_NAMED_OBJECT] && !state->freed_names)
        return;
    for (unsigned i = 0; i < 2; i++)
        for (uint64_t bits = batch->bits[i]; bits; bits &= bits - 1)
            bury(state, batch->span, (batch->word + i) * 64 + (unsigned)__builtin_ctzll(bits));
}

static void finish_sweep(struct tri_state *state, struct tri_span_state *span)
{
    for (unsigned word = 0; word * 64 < span->slots; word++)
        for (int bitmap = TRI_BITS_MARK; bitmap < TRI_BITMAPS; bitmap++)
            span->bits[word][bitmap] = 0;
    state->unswept_spans -= tri_span_unswept(state, span);
    span->sweep_round = state->sweep_round;
    span->scans = span->oblets_left = 0;
    span->queued_on = span->held_by = TRI_NO_P;
}

void tri_apply_heap(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    struct tri_span_state *span;
    struct tri_p_state *p;
    struct batch batch;
    switch (event->code) {
    case TRI_EV_SPAN_NEW:
        new_span(state, field);
        break;
    case TRI_EV_SPAN_FREE:
        free_span(state, field[0]);
        break;
    case TRI_EV_SPAN_CACHE:
        tri_add_ps(state, (int)field[1] + 1);
        if ((span = tri_edit_span(state, field[0])))
            span->cached_by = field[2] ? (int16_t)field[1] : TRI_NO_P;
        break;
    case TRI_EV_ALLOC:
        if (open_batch(state, field[0], field[1], &batch))
            allocate(state, &batch, field[2]);
        break;
    case TRI_EV_SWEEP_SPAN:
        p = tri_edit_p(state, event->p);
        p->swept_span = field[0];
        p->sweep_path = field[1];
        break;
    case TRI_EV_FREE:
        if (open_batch(state, field[0], field[1], &batch))
            free_objects(state, &batch);
        break;
    case TRI_EV_SWEPT:
        tri_edit_p(state, event->p)->swept_span = 0;
        if ((span = tri_edit_span(state, field[0])))
            finish_sweep(state, span);
        break;
    default:
        break;
    }
}

/* ---- Marking ---- */

static void begin_root(struct tri_state *state, struct tri_p_state *p, const uint64_t *field)
{
    p->source = TRI_FROM_ROOT;
    p->span = 0;
    p->root.job = field[0];
    p->root.kind = field[1];
    p->root.first = field[2];
    p->root.count = field[3];
    p->root.active = true;
    state->root_jobs_begun++;
    if (p->root.kind == TRI_ROOT_STACK && tri_state_g(state, p->root.first))
        tri_edit_g(state, p->root.first)->stack_status = TRI_STACK_SCANNING;
}

static void end_root(struct tri_state *state, struct tri_p_state *p)
{
    const struct tri_root_job *root = &p->root;
    if (!root->active)
        return;
    p->root.active = false;
    p->source = TRI_FROM_NOWHERE;
    p->object = 0;
    state->root_jobs_done++;
    if (root->kind == TRI_ROOT_STACK && tri_state_g(state, root->first))
        tri_edit_g(state, root->first)->stack_status = TRI_STACK_SCANNED;
    if (root->kind == TRI_ROOT_GLOBALS && root->first < state->global_count)
        tri_fill_bits(state, &state->globals_scanned, root->first,
                      MIN(root->count, state->global_count - root->first), true);
}

/* A large object is black once every oblet that was queued has been scanned. */
static void blacken(struct tri_state *state, const struct tri_event *event)
{
    struct batch batch;
    if (open_batch(state, event->field[0], event->field[1], &batch)) {
        batch.span->oblets_left -= batch.span->oblets_left > 0;
        if (batch.span->oblets_left == 0)
            put_bits(&batch, TRI_BITS_DONE, true);
    }

    if (!event->field[1])
        return;
    struct tri_p_state *p = tri_edit_p(state, event->p);
    state->blackened += tri_count_bits(event->field[1]);
    state->span_stays += p->last_span != tri_object_span(event->field[0]);
    p->last_span = tri_object_span(event->field[0]);
    uint64_t offset = p->object - event->field[0];
    if (offset < 64 && event->field[1] >> offset & 1) {
        p->object = p->oblet = 0;
        p->source = p->span ? TRI_FROM_SPAN : TRI_FROM_NOWHERE;
    }
}

void tri_apply_marking(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    struct tri_p_state *p;
    struct batch batch;
    switch (event->code) {
    case TRI_EV_ROOT_BEGIN:
        begin_root(state, tri_edit_p(state, event->p), field);
        break;
    case TRI_EV_ROOT_END:
        end_root(state, tri_edit_p(state, event->p));
        break;
    case TRI_EV_SHADE:
        if (open_batch(state, field[0], field[1], &batch))
            mark(state, &batch);
        break;
    case TRI_EV_SHADE_DIRECT:
        p = tri_edit_p(state, event->p);
        p->source = TRI_FROM_DIRECT;
        p->direct = field[0];
        break;
    case TRI_EV_SCAN_OBJECT:
        p = tri_edit_p(state, event->p);
        p->source = TRI_FROM_OBJECT;
        p->object = field[0];
        break;
    case TRI_EV_BLACKEN:
        blacken(state, event);
        break;
    default:
        break;
    }
}

void tri_set_scan_bits(struct tri_state *state, uint64_t object, uint64_t bits)
{
    struct batch batch;
    if (open_batch(state, object, bits, &batch))
        put_bits(&batch, TRI_BITS_SCAN, true);
}

/* ---- Specials ---- */

static void add_special(struct tri_state *state, const uint64_t *field)
{
    struct tri_special_state *special = tri_block_new(sizeof *special, 0);
    special->id = field[0];
    special->kind = field[1];
    special->object = field[2];
    special->keeps = field[3];
    tri_table_put(&state->specials, special->id, special);
}

static void queue_special(struct tri_state *state, const uint64_t *field)
{
    struct tri_special_state *special = tri_table_edit(&state->specials, field[0]);
    if (special)
        special->queued = true;
    /* In a snapshot, which comes before any cycle, the sweep that marked it is long over. */
    if (field[1] == TRI_SPECIAL_FINALIZER && state->cycle) {
        tri_edit_bit(state, TRI_BITS_MARK, field[2], true);
        tri_edit_bit(state, TRI_BITS_DONE, field[2], true);
    }
}

void tri_apply_special(struct tri_state *state, const struct tri_event *event)
{
    switch (event->code) {
    case TRI_EV_SPECIAL_ADD:
        add_special(state, event->field);
        break;
    case TRI_EV_SPECIAL_QUEUE:
        queue_special(state, event->field);
        break;
    case TRI_EV_SPECIAL_REMOVE:
    case TRI_EV_SPECIAL_RUN:
    case TRI_EV_WEAK_CLEAR:
        tri_table_erase(&state->specials, event->field[0], event->field[0]);
        break;
    default:
        break;
    }
}
