/* trace/replay/graph.c: the events of the object graph.
 *
 * state->words mirrors the heap: it is keyed by address, and holds each pointer's target. */
#include "trace/replay/edit.h"

/* How many words the object has, 0 if there is no such slot, and the key of its first. */
static uint64_t words_of(const struct tri_state *state, uint64_t object, uint64_t *first)
{
    const struct tri_span_state *span = tri_state_span(state, tri_object_span(object));
    if (!span || tri_object_slot(object) >= span->slots) {
        *first = 0;
        return 0;
    }
    *first = tri_first_word(span, tri_object_slot(object));
    return span->slot_size / sizeof(void *);
}

uint64_t tri_state_pointer(const struct tri_state *state, uint64_t object, uint64_t word)
{
    uint64_t first;
    return word < words_of(state, object, &first) ? tri_table_get(state->words, first + word).number
                                                  : 0;
}

uint64_t tri_state_next_pointer(const struct tri_state *state, uint64_t object, uint64_t *index)
{
    uint64_t first, count = words_of(state, object, &first), key = first + *index;
    if (*index >= count)
        return 0;
    uint64_t target = tri_table_next(state->words, &key).number;
    if (!target || key - first >= count)
        return 0;
    *index = key - first;
    return target;
}

uint64_t tri_state_global(const struct tri_state *state, uint64_t global)
{
    return tri_table_get(state->globals, global).number;
}

uint64_t tri_state_next_global(const struct tri_state *state, uint64_t *index)
{
    return tri_table_next(state->globals, index).number;
}

bool tri_state_global_scanned(const struct tri_state *state, uint64_t global)
{
    return state->phase != TRI_PHASE_OFF && tri_table_bit(state->globals_scanned, global);
}

uint64_t tri_stack_target(const struct tri_g_state *g, uint64_t slot)
{
    return g ? tri_table_get(g->stack, slot).number : 0;
}

uint64_t tri_stack_next_target(const struct tri_g_state *g, uint64_t *index)
{
    return g ? tri_table_next(g->stack, index).number : 0;
}

void tri_forget_objects(struct tri_state *state, const struct tri_span_state *span, unsigned slot,
                        unsigned count)
{
    uint64_t object = tri_object_id(span->id, slot);
    tri_table_erase(&state->words, tri_first_word(span, slot),
                    tri_first_word(span, slot + count) - 1);
    tri_table_erase(&state->names[TRI_NAMED_OBJECT], object, object + count - 1);
}

static void add_globals(struct tri_state *state, uint64_t first, uint64_t count)
{
    uint64_t end = first + count;
    if (end <= state->global_count)
        return;
    if (state->phase != TRI_PHASE_OFF)
        tri_fill_bits(state, &state->globals_scanned, first, count, true);
    state->global_count = end;
}

static void apply_to_g(struct tri_g_state *g, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    switch (event->code) {
    case TRI_EV_STACK_SIZE:
        g->stack_slots = (uint32_t)field[1];
        tri_table_erase(&g->stack, field[1], UINT64_MAX);
        break;
    case TRI_EV_STACK_SLOT:
        g->stack_slots = MAX(g->stack_slots, (uint32_t)field[1] + 1);
        tri_table_set(&g->stack, field[1], field[2]);
        break;
    case TRI_EV_REGISTER:
        g->registers[field[1]] = field[2];
        break;
    case TRI_EV_LINE:
        g->line = (uint32_t)field[1];
        break;
    default:
        break;
    }
}

void tri_apply_graph(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    uint64_t first;
    struct tri_g_state *g;
    switch (event->code) {
    case TRI_EV_STORE:
        if (field[1] < words_of(state, field[0], &first))
            tri_table_set(&state->words, first + field[1], field[2]);
        break;
    case TRI_EV_GLOBALS:
        add_globals(state, field[0], field[1]);
        break;
    case TRI_EV_GLOBAL:
        state->global_count = MAX(state->global_count, field[0] + 1);
        tri_table_set(&state->globals, field[0], field[1]);
        break;
    case TRI_EV_USE:
        if (field[2]) {
            state->faults++;
            state->fault_object = field[1];
        }
        break;
    default:
        if ((g = tri_edit_g(state, field[0])))
            apply_to_g(g, event);
        state->stack_version += event->code != TRI_EV_LINE;
        break;
    }
}
