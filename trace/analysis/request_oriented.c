/* trace/analysis/request_oriented.c: follow who owns each object. */
#include "trace/analysis/request_oriented.h"

#include "trace/analysis/tally.h"

enum { PUBLIC = 0 }; /* as an owner: no G has this number */

struct tri_request_oriented_model {
    struct tri_request_oriented result;
    struct tri_tally owners;                         /* by object */
    struct tri_tally private_objects, private_bytes; /* by G, dead ones included */
};

struct tri_request_oriented_model *tri_request_oriented_begin(void)
{
    return g_new0(struct tri_request_oriented_model, 1);
}

static uint64_t size_of(const struct tri_state *state, uint64_t object)
{
    const struct tri_span_state *span = tri_state_span(state, tri_object_span(object));
    return span ? span->slot_size : 0;
}

static void allocate(struct tri_request_oriented_model *model, uint64_t g, uint64_t object,
                     uint64_t bytes)
{
    tri_tally_set(&model->owners, object, g);
    tri_tally_add(&model->private_objects, g);
    tri_tally_set(&model->private_bytes, g, tri_tally_of(&model->private_bytes, g) + bytes);
    model->result.allocated_objects++;
    model->result.allocated_bytes += bytes;
}

/* False if the object was public already. */
static bool disown(struct tri_request_oriented_model *model, const struct tri_state *state,
                   uint64_t object)
{
    uint64_t g = tri_tally_of(&model->owners, object);
    if (g == PUBLIC)
        return false;
    tri_tally_set(&model->owners, object, PUBLIC);
    if (tri_tally_take(&model->private_objects, g))
        tri_tally_set(&model->private_bytes, g,
                      tri_tally_of(&model->private_bytes, g) - size_of(state, object));
    return true;
}

/* A pointer to `object` is put where `viewer` can see it. */
static void expose(struct tri_request_oriented_model *model, const struct tri_state *state,
                   uint64_t viewer, uint64_t object)
{
    if (tri_tally_of(&model->owners, object) == viewer || !disown(model, state, object))
        return;
    g_autoptr(GArray) closure = g_array_new(FALSE, FALSE, sizeof object);
    g_array_append_val(closure, object);
    for (unsigned i = 0; i < closure->len; i++) {
        uint64_t from = g_array_index(closure, uint64_t, i);
        for (uint64_t word = 0, to; (to = tri_state_next_pointer(state, from, &word)); word++)
            if (disown(model, state, to))
                g_array_append_val(closure, to);
    }
    model->result.publications++;
    model->result.published_objects += closure->len;
    model->result.largest_publication = MAX(model->result.largest_publication, closure->len);
}

static void exit_g(struct tri_request_oriented_model *model, uint64_t g)
{
    model->result.exit_freed_objects += tri_tally_of(&model->private_objects, g);
    model->result.exit_freed_bytes += tri_tally_of(&model->private_bytes, g);
    tri_tally_set(&model->private_objects, g, 0);
    tri_tally_set(&model->private_bytes, g, 0);
}

static void forget_all(struct tri_request_oriented_model *model)
{
    tri_tally_clear(&model->owners);
    tri_tally_clear(&model->private_objects);
    tri_tally_clear(&model->private_bytes);
    model->result = (struct tri_request_oriented){};
}

void tri_request_oriented_see(struct tri_request_oriented_model *model,
                              const struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    switch (event->code) {
    case TRI_EV_ALLOC:
        for (uint64_t bits = field[1]; bits; bits &= bits - 1)
            allocate(model, tri_state_p(state, event->p)->g,
                     field[0] + (unsigned)__builtin_ctzll(bits), size_of(state, field[0]));
        break;
    case TRI_EV_STORE:
        expose(model, state, tri_tally_of(&model->owners, field[0]), field[2]);
        break;
    case TRI_EV_GLOBAL:
        expose(model, state, PUBLIC, field[1]);
        break;
    case TRI_EV_STACK_SLOT:
    case TRI_EV_REGISTER:
        expose(model, state, field[0], field[2]);
        break;
    case TRI_EV_SPECIAL_ADD: /* the runtime holds these, and may hand them to any G */
        expose(model, state, PUBLIC, field[2]);
        expose(model, state, PUBLIC, field[3]);
        break;
    case TRI_EV_G_STOP:
        if (field[1] == TRI_STOP_EXIT)
            exit_g(model, field[0]);
        break;
    case TRI_EV_READY: /* who allocated what came before is not known, so it counts as public */
        forget_all(model);
        break;
    default:
        break;
    }
}

struct tri_request_oriented tri_request_oriented_end(struct tri_request_oriented_model *model)
{
    struct tri_request_oriented result = model->result;
    forget_all(model);
    g_free(model);
    return result;
}
