/* trace/story/origin.c: how a P came by the pointer to an object that it shades. */
#include "trace/story/origin.h"

#include <glib/gi18n.h>

enum { MOST_SLOTS = 1 << 15 }; /* a shard of globals, or two oblets */

struct tri_sentence tri_sentence(const char *format, ...)
{
    struct tri_sentence sentence;
    va_list arguments;
    va_start(arguments, format);
    tri_format_text(sentence.text, sizeof sentence.text, format, arguments);
    va_end(arguments);
    return sentence;
}

static uint64_t next_target(const struct tri_state *state, struct tri_link *link)
{
    if (link->holder == TRI_HELD_BY_OBJECT)
        return tri_state_next_pointer(state, link->owner, &link->index);
    if (link->holder == TRI_HELD_BY_GLOBAL)
        return tri_state_next_global(state, &link->index);
    return tri_stack_next_target(tri_state_g(state, link->owner), &link->index);
}

/* Looks for link.target from link.index on. */
static bool find_slot(const struct tri_state *state, struct tri_link link,
                      struct tri_origin *origin)
{
    uint64_t target;
    for (int i = 0; i < MOST_SLOTS && (target = next_target(state, &link)); i++, link.index++) {
        if (target == link.target) {
            origin->link = link;
            return origin->has_link = true;
        }
    }
    return false;
}

static void find_in_span(const struct tri_state *state, uint64_t id, uint64_t object,
                         struct tri_origin *origin)
{
    const struct tri_span_state *span = tri_state_span(state, id);
    for (unsigned slot = 0; span && span->has_scan_bits && slot < span->slots; slot++) {
        struct tri_link link = {TRI_HELD_BY_OBJECT, tri_object_id(id, slot), 0, object};
        if (tri_span_bit(span, TRI_BITS_SCAN, slot) && !tri_span_bit(span, TRI_BITS_DONE, slot) &&
            find_slot(state, link, origin))
            return;
    }
}

static void find_in_root(const struct tri_state *state, const struct tri_root_job *root,
                         uint64_t object, struct tri_origin *origin)
{
    if (root->kind == TRI_ROOT_GLOBALS)
        find_slot(state, (struct tri_link){TRI_HELD_BY_GLOBAL, 0, root->first, object}, origin);
    const struct tri_g_state *g = tri_state_g(state, root->first);
    if (root->kind != TRI_ROOT_STACK || !g ||
        find_slot(state, (struct tri_link){TRI_HELD_BY_STACK, g->id, 0, object}, origin))
        return;
    for (unsigned i = 0; i < TRI_REGISTER_COUNT && !origin->has_link; i++) {
        origin->link = (struct tri_link){TRI_HELD_BY_REGISTER, g->id, i, object};
        origin->has_link = g->registers[i] == object;
    }
}

static bool was_overwritten(const struct tri_list *buffer, uint64_t object)
{
    for (size_t i = 0; i < MIN(tri_list_length(buffer), MOST_SLOTS); i++)
        if (tri_list_at(buffer, i) == object)
            return i % 2 == 0;
    return false;
}

struct tri_origin tri_find_origin(const struct tri_state *before, int index, uint64_t object)
{
    const struct tri_p_state *p = tri_state_p(before, index);
    struct tri_origin origin = {.source = p->source};
    if (p->source == TRI_FROM_OBJECT) {
        origin.link = (struct tri_link){TRI_HELD_BY_OBJECT, p->object,
                                        p->oblet * (TRI_OBLET_BYTES / sizeof(void *)), object};
        if (find_slot(before, origin.link, &origin))
            return origin;
        if (p->root.active) /* the job has gone on from an object with a finalizer */
            origin.source = TRI_FROM_ROOT;
    }
    if (origin.source == TRI_FROM_OBJECT || origin.source == TRI_FROM_SPAN)
        find_in_span(before, p->span, object, &origin);
    else if (origin.source == TRI_FROM_ROOT)
        find_in_root(before, &p->root, object, &origin);
    else if (origin.source == TRI_FROM_FLUSH)
        origin.overwritten = was_overwritten(tri_state_p(before, p->flushes)->barrier, object);
    return origin;
}

static struct tri_sentence tell_root(const struct tri_state *state, const struct tri_root_job *root,
                                     const char *p, const char *object)
{
    switch (root->kind) {
    case TRI_ROOT_STACK:
        return tri_sentence(_("%s finds %s on %s's stack."), p, object,
                            tri_label_g(state, root->first).text);
    case TRI_ROOT_GLOBALS:
        return tri_sentence(_("%s finds %s among the globals."), p, object);
    case TRI_ROOT_FINALIZERS:
        return tri_sentence(_("%s finds %s in the finalizer queue."), p, object);
    case TRI_ROOT_CLEANUPS:
        return tri_sentence(_("%s finds %s in the cleanup queue."), p, object);
    default:
        return tri_sentence(_("%s finds %s kept by a finalizer, cleanup or weak pointer."), p,
                            object);
    }
}

static struct tri_sentence tell_direct(enum tri_direct_shade cause, const char *p,
                                       const char *object)
{
    switch (cause) {
    case TRI_SHADE_TINY_BLOCK:
        return tri_sentence(_("%s marks %s, a tiny block that is still being carved up."), p,
                            object);
    case TRI_SHADE_WEAK:
        return tri_sentence(_("%s marks %s for a weak pointer that is being upgraded."), p, object);
    case TRI_SHADE_SPECIAL:
        return tri_sentence(_("%s marks %s for a finalizer, cleanup or weak pointer just added."),
                            p, object);
    default:
        return tri_sentence(_("%s marks %s, which a leaked goroutine waits on."), p, object);
    }
}

struct tri_sentence tri_tell_origin(const struct tri_state *before, int index, uint64_t id)
{
    const struct tri_p_state *state = tri_state_p(before, index);
    struct tri_origin origin = tri_find_origin(before, index, id);
    struct tri_label p = tri_label_p(index), object = tri_label_object(before, id);
    if (origin.has_link)
        return tri_sentence(_("%s follows %s and marks %s."), p.text,
                            tri_label_link(before, &origin.link).text, object.text);
    switch (origin.source) {
    case TRI_FROM_ROOT:
        return tell_root(before, &state->root, p.text, object.text);
    case TRI_FROM_OBJECT:
        return tri_sentence(_("%s marks %s, through a pointer that it read from %s."), p.text,
                            object.text, tri_label_object(before, state->object).text);
    case TRI_FROM_SPAN:
        return tri_sentence(_("%s marks %s, through a pointer that it read in span %lu."), p.text,
                            object.text, state->span);
    case TRI_FROM_FLUSH:
        return tri_sentence(origin.overwritten
                                ? _("%s marks %s, the old pointer that %s's barrier recorded.")
                                : _("%s marks %s, the new pointer that %s's barrier recorded."),
                            p.text, object.text, tri_label_p(state->flushes).text);
    case TRI_FROM_DIRECT:
        return tell_direct(state->direct, p.text, object.text);
    default:
        return tri_sentence(_("%s marks %s."), p.text, object.text);
    }
}
