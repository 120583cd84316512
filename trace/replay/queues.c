/* trace/replay/queues.c: the events of workbufs, span queues and barrier buffers. */
#include "trace/replay/edit.h"

static uint64_t gray_object_in(const struct tri_state *state, uint64_t id)
{
    const struct tri_span_state *span = tri_state_span(state, id);
    for (unsigned word = 0; tri_span_slot_bits(span, word); word++) {
        uint64_t gray =
            tri_span_color_bits(span, word, TRI_COLOR_GRAY) & ~span->bits[word][TRI_BITS_SCAN];
        if (gray)
            return tri_object_id(id, word * 64 + (unsigned)__builtin_ctzll(gray));
    }
    return 0;
}

static uint64_t top_of(const struct tri_state *state, uint64_t workbuf)
{
    return tri_work_object(tri_list_last(tri_state_workbuf(state, workbuf)));
}

uint64_t tri_queued_object(const struct tri_state *state, int index)
{
    if (index == TRI_NO_P) {
        uint64_t object = top_of(state, tri_list_last(state->full));
        for (int i = 0; !object && i < state->procs; i++)
            object = gray_object_in(state, tri_list_last(tri_state_p(state, i)->chain));
        return object;
    }
    const struct tri_p_state *p = tri_state_p(state, index);
    return top_of(state, p->primary) ?: top_of(state, p->secondary)
                                        ?: gray_object_in(state, tri_list_last(p->ring))
                                               ?: gray_object_in(state, tri_list_last(p->chain));
}

/* ---- Workbufs ---- */

static struct tri_list **edit_workbuf(struct tri_state *state, uint64_t id)
{
    return (struct tri_list **)&tri_table_cell(&state->workbufs, TRI_TABLE_OF_BLOCKS, id)->block;
}

static void push(struct tri_state *state, uint64_t object, uint64_t oblet, uint64_t workbuf)
{
    tri_list_append(edit_workbuf(state, workbuf), object | oblet << TRI_WORK_OBLET_SHIFT);
    const struct tri_span_state *span = tri_state_span(state, tri_object_span(object));
    if (span && span->slots == 1 && span->slot_size > TRI_OBLET_BYTES)
        tri_edit_span(state, span->id)->oblets_left++;
}

static void hand_off(struct tri_state *state, uint64_t from, uint64_t to, uint64_t count)
{
    size_t length = tri_list_length(tri_state_workbuf(state, from));
    count = from == to ? 0 : MIN(count, length);
    state->bulk_work += count;
    for (size_t i = length - count; i < length; i++) {
        uint64_t entry = tri_list_at(tri_state_workbuf(state, from), i);
        tri_list_append(edit_workbuf(state, to), entry);
    }
    tri_list_drop_back(edit_workbuf(state, from), count);
}

/* A workbuf is in one place at a time, even before the P says which two it now has. */
static void publish(struct tri_state *state, struct tri_p_state *p, uint64_t workbuf)
{
    tri_list_append(&state->full, workbuf);
    p->flushed_work = true;
    p->published = top_of(state, workbuf);
    if (p->primary == workbuf)
        p->primary = 0;
    if (p->secondary == workbuf)
        p->secondary = 0;
}

void tri_apply_workbuf(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    struct tri_p_state *p;
    switch (event->code) {
    case TRI_EV_PUSH:
        push(state, field[0], field[1], field[2]);
        break;
    case TRI_EV_POP:
        tri_list_drop_back(edit_workbuf(state, field[2]), 1);
        p = tri_edit_p(state, event->p);
        p->source = TRI_FROM_OBJECT;
        p->object = field[0];
        p->oblet = field[1];
        p->span = 0;
        break;
    case TRI_EV_WORKBUFS:
        p = tri_edit_p(state, (int)field[0]);
        p->primary = field[1];
        p->secondary = field[2];
        break;
    case TRI_EV_PUBLISH:
        publish(state, tri_edit_p(state, (int)field[0]), field[1]);
        break;
    case TRI_EV_TAKE:
        tri_add_ps(state, (int)field[0] + 1);
        tri_list_drop_back(&state->full, 1);
        break;
    case TRI_EV_HANDOFF:
        hand_off(state, field[0], field[1], field[2]);
        break;
    default:
        break;
    }
}

/* ---- Span queues ---- */

static void set_queued(struct tri_state *state, uint64_t id, int p)
{
    struct tri_span_state *span = tri_edit_span(state, id);
    if (span)
        span->queued_on = (int16_t)p;
}

static void move_front(struct tri_state *state, struct tri_list **from, struct tri_list **to,
                       uint64_t count)
{
    count = MIN(count, tri_list_length(*from));
    state->bulk_work += count;
    for (size_t i = 0; i < count; i++)
        tri_list_append(to, tri_list_at(*from, i));
    tri_list_drop_front(from, count);
}

static void pop_span(struct tri_state *state, int index, uint64_t id)
{
    struct tri_p_state *p = tri_edit_p(state, index);
    tri_list_drop_front(&p->ring, 1);
    p->source = TRI_FROM_SPAN;
    p->span = id;
    p->object = p->oblet = 0;
    struct tri_span_state *span = tri_edit_span(state, id);
    if (span) {
        span->queued_on = TRI_NO_P;
        span->held_by = (int16_t)index;
        span->scans++;
    }
}

static void take_spans(struct tri_state *state, int taker, int owner, uint64_t count)
{
    struct tri_p_state *from = tri_edit_p(state, owner), *to = tri_edit_p(state, taker);
    for (size_t i = 0; taker != owner && i < MIN(count, tri_list_length(from->chain)); i++)
        set_queued(state, tri_list_at(from->chain, i), taker);
    move_front(state, &from->chain, &to->ring, count);
}

void tri_apply_span_queue(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    struct tri_span_state *span;
    struct tri_p_state *p;
    switch (event->code) {
    case TRI_EV_SPAN_PUSH:
        tri_list_append(&tri_edit_p(state, (int)field[1])->ring, field[0]);
        set_queued(state, field[0], (int)field[1]);
        break;
    case TRI_EV_SPAN_POP:
        pop_span(state, event->p, field[0]);
        break;
    case TRI_EV_SPAN_RELEASE:
        if ((span = tri_edit_span(state, field[0])) && span->held_by == event->p)
            span->held_by = TRI_NO_P;
        break;
    case TRI_EV_SPAN_SCAN:
        state->span_scans++;
        state->span_scan_objects += field[2];
        break;
    case TRI_EV_SCAN_BITS:
        tri_set_scan_bits(state, field[0], field[1]);
        break;
    case TRI_EV_SPAN_SPILL:
        p = tri_edit_p(state, (int)field[0]);
        move_front(state, &p->ring, &p->chain, field[1]);
        p->flushed_work = true;
        p->published = gray_object_in(state, tri_list_last(p->chain)) ?: p->published;
        break;
    case TRI_EV_SPAN_TAKE:
        take_spans(state, event->p, (int)field[0], field[1]);
        break;
    default:
        break;
    }
}

/* ---- The write barrier ---- */

static void record(struct tri_state *state, struct tri_p_state *p, uint64_t object)
{
    tri_list_append(&p->barrier, object);
    if (object && !tri_state_bit(state, TRI_BITS_MARK, object))
        tri_edit_bit(state, TRI_BITS_PENDING, object, true);
}

/* Another P's buffer may name the same object, but this flush has marked it anyway. */
static void empty_buffer(struct tri_state *state, struct tri_p_state *p)
{
    for (size_t i = 0; i < tri_list_length(p->barrier); i++)
        tri_edit_bit(state, TRI_BITS_PENDING, tri_list_at(p->barrier, i), false);
    tri_list_drop_back(&p->barrier, SIZE_MAX);
    p->being_flushed = false;
}

void tri_apply_barrier(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    struct tri_p_state *p = tri_edit_p(state, event->p), *owner;
    switch (event->code) {
    case TRI_EV_BARRIER:
        record(state, p, field[0]);
        record(state, p, field[1]);
        break;
    case TRI_EV_FLUSH:
        p->source = TRI_FROM_FLUSH;
        p->flushes = (int)field[0];
        owner = tri_edit_p(state, p->flushes);
        owner->being_flushed = true;
        owner->flush_reason = field[1];
        break;
    case TRI_EV_FLUSH_END:
        p->source = TRI_FROM_NOWHERE;
        empty_buffer(state, tri_edit_p(state, (int)field[0]));
        break;
    default:
        break;
    }
}

/* Only a collector with a safeguard knocked out leaves anything in a buffer. */
void tri_end_marking(struct tri_state *state)
{
    for (int i = TRI_NO_P; i < state->procs; i++) {
        struct tri_p_state *p = tri_edit_p(state, i);
        empty_buffer(state, p);
        p->source = TRI_FROM_NOWHERE;
        p->span = p->object = p->oblet = 0;
        p->barrier_late = p->flushed_work = false;
    }
}
