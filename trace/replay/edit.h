/* trace/replay/edit.h: what the files that apply events share.
 *
 * Every `state` here is unshared, and each tri_edit_ function returns a part of it that is ready
 * for writing. An event about something that does not exist changes nothing. */
#pragma once

#include "trace/replay/state.h"
#include "trace/replay/table.h"

/* The pointers at the start of a structure, given the first member that is not one. */
#define TRI_CHILDREN(type, first_datum) (offsetof(type, first_datum) / sizeof(void *))

/* Makes room for Ps 0 to count - 1. */
void tri_add_ps(struct tri_state *state, int count);

static inline struct tri_p_state *tri_edit_p(struct tri_state *state, int p)
{
    if (p >= state->procs)
        tri_add_ps(state, p + 1);
    state->ps = tri_block_own(state->ps);
    return state->ps[p + 1] = tri_block_own(state->ps[p + 1]);
}

static inline struct tri_span_state *tri_edit_span(struct tri_state *state, uint64_t id)
{
    return tri_table_edit(&state->spans, id);
}

/* Creates the G if need be, and brings its part for one cycle up to date. nullptr for G 0. */
struct tri_g_state *tri_edit_g(struct tri_state *state, uint64_t id);

/* Where an object's first word lies in state->words. */
static inline uint64_t tri_first_word(const struct tri_span_state *span, unsigned slot)
{
    return (span->id * TRI_PAGE_BYTES + slot * span->slot_size) / sizeof(void *);
}

static inline uint64_t tri_fill_bits(struct tri_state *state, struct tri_table **bitmap,
                                     uint64_t first, uint64_t count, bool on)
{
    state->bulk_work += on || *bitmap ? count / 64 : 0;
    return tri_table_fill_bits(bitmap, first, count, on);
}

/* Sets or clears one bit of an object. */
void tri_edit_bit(struct tri_state *state, enum tri_bitmap bitmap, uint64_t object, bool on);
void tri_set_scan_bits(struct tri_state *state, uint64_t object, uint64_t bits);

/* Forgets the pointers and names of `count` slots. */
void tri_forget_objects(struct tri_state *state, const struct tri_span_state *span, unsigned slot,
                        unsigned count);

void tri_end_marking(struct tri_state *state);
void tri_derive_setup(struct tri_state *state); /* from the settings so far */

/* Each takes the events of one or two sections of events.def. */
typedef void tri_applier(struct tri_state *state, const struct tri_event *event);
tri_applier tri_apply_recording, tri_apply_cycle, tri_apply_work, tri_apply_termination,
    tri_apply_pacer, tri_apply_goroutine, tri_apply_heap, tri_apply_marking, tri_apply_workbuf,
    tri_apply_span_queue, tri_apply_barrier, tri_apply_special, tri_apply_graph;
