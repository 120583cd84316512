/* trace/analysis/generational.c: follow each object's age. */
#include "trace/analysis/generational.h"

#include "trace/analysis/tally.h"

struct tri_generational_model {
    struct tri_generational result;
    struct tri_tally ages;       /* by object */
    struct tri_tally born_black; /* in the current cycle, which is thus no test of them */
    struct tri_tally remembered; /* since the last cycle ended */
};

struct tri_generational_model *tri_generational_begin(void)
{
    return g_new0(struct tri_generational_model, 1);
}

static void test_object(struct tri_generational_model *model, const struct tri_state *state,
                        uint64_t object)
{
    struct tri_generational *result = &model->result;
    size_t age = tri_tally_of(&model->ages, object);
    uint64_t bytes = tri_state_span(state, tri_object_span(object))->slot_size;
    bool survives = tri_state_bit(state, TRI_BITS_MARK, object);
    result->tested[age]++;
    result->survived[age] += survives;
    result->traced_bytes += survives ? bytes : 0;
    if (age)
        *(survives ? &result->old_traced_bytes : &result->old_dead_bytes) += bytes;
    tri_tally_set(&model->ages, object, survives ? MIN(age + 1, TRI_AGES - 1) : 0);
}

static void end_cycle(struct tri_generational_model *model, const struct tri_state *state)
{
    for (uint64_t at = 0; (at = tri_state_next_object(state, at)); at++)
        if (!tri_tally_of(&model->born_black, at))
            test_object(model, state, at);
    tri_tally_clear(&model->born_black);
    tri_tally_clear(&model->remembered);
}

static void store(struct tri_generational_model *model, uint64_t holder, uint64_t target)
{
    if (!target || !tri_tally_of(&model->ages, holder) || tri_tally_of(&model->ages, target))
        return;
    model->result.old_to_young_stores++;
    model->result.remembered_objects += tri_tally_add(&model->remembered, holder) == 1;
}

void tri_generational_see(struct tri_generational_model *model, const struct tri_state *state,
                          const struct tri_event *event)
{
    const uint64_t *field = event->field;
    if (event->code == TRI_EV_ALLOC && field[2]) {
        for (uint64_t bits = field[1]; bits; bits &= bits - 1)
            tri_tally_add(&model->born_black, field[0] + (unsigned)__builtin_ctzll(bits));
    } else if (event->code == TRI_EV_STORE) {
        store(model, field[0], field[2]);
    } else if (event->code == TRI_EV_CYCLE_END) {
        end_cycle(model, state);
    }
}

struct tri_generational tri_generational_end(struct tri_generational_model *model)
{
    struct tri_generational result = model->result;
    tri_tally_clear(&model->ages);
    tri_tally_clear(&model->born_black);
    tri_tally_clear(&model->remembered);
    g_free(model);
    return result;
}
