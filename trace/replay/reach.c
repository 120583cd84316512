/* trace/replay/reach.c: roots and reachability, from a state at graph detail. */
#include "trace/replay/reach.h"

#include "trace/replay/table.h"

static void visit_link(struct tri_link link, tri_link_visitor *visit, void *data)
{
    if (link.target)
        visit(&link, data);
}

static void visit_slots(const struct tri_state *state, uint64_t object, struct tri_link link,
                        tri_link_visitor *visit, void *data)
{
    for (; (link.target = tri_state_next_pointer(state, object, &link.index)); link.index++)
        visit(&link, data);
}

static void visit_g(const struct tri_g_state *g, tri_link_visitor *visit, void *data)
{
    struct tri_link link = {TRI_HELD_BY_STACK, g->id, 0, 0};
    for (; (link.target = tri_stack_next_target(g, &link.index)); link.index++)
        visit(&link, data);
    for (unsigned i = 0; i < TRI_REGISTER_COUNT; i++)
        visit_link((struct tri_link){TRI_HELD_BY_REGISTER, g->id, i, g->registers[i]}, visit, data);
}

static void visit_special(const struct tri_state *state, const struct tri_special_state *special,
                          tri_link_visitor *visit, void *data)
{
    struct tri_link link = {TRI_HELD_BY_SPECIAL, special->id, 0, special->keeps};
    visit_link(link, visit, data);
    if (special->kind != TRI_SPECIAL_FINALIZER)
        return;
    link.target = special->object;
    if (special->queued)
        visit_link(link, visit, data);
    else
        visit_slots(state, special->object, link, visit, data);
}

void tri_visit_roots(const struct tri_state *state, tri_link_visitor *visit, void *data)
{
    struct tri_link link = {TRI_HELD_BY_GLOBAL, 0, 0, 0};
    for (; (link.target = tri_state_next_global(state, &link.index)); link.index++)
        visit(&link, data);
    for (const struct tri_g_state *g = tri_state_next_g(state, 0); g;
         g = tri_state_next_g(state, g->id + UINT64_C(1)))
        visit_g(g, visit, data);
    for (const struct tri_special_state *special = tri_state_next_special(state, 0); special;
         special = tri_state_next_special(state, special->id + 1))
        visit_special(state, special, visit, data);
}

struct link_search {
    GArray *links;
    uint64_t object;
    unsigned most;
};

static void collect_link(const struct tri_link *link, void *data)
{
    struct link_search *search = data;
    if (link->target == search->object && search->links->len < search->most)
        g_array_append_vals(search->links, link, 1);
}

GArray *tri_links_to(const struct tri_state *state, uint64_t object, unsigned most)
{
    struct link_search search = {g_array_new(FALSE, FALSE, sizeof(struct tri_link)), object, most};
    tri_visit_roots(state, collect_link, &search);
    for (uint64_t holder = 0;
         search.links->len < most && (holder = tri_state_next_object(state, holder + 1));)
        visit_slots(state, holder, (struct tri_link){TRI_HELD_BY_OBJECT, holder, 0, 0},
                    collect_link, &search);
    return search.links;
}

/* ---- The search ---- */

struct tri_reach {
    const struct tri_state *state;
    GArray *links;           /* the one that first reached each object, in order of finding */
    struct tri_table *found; /* by object: its position in `links`, from 1 */
};

static void reach_target(const struct tri_link *link, void *data)
{
    struct tri_reach *reach = data;
    union tri_cell *cell = tri_table_cell(&reach->found, TRI_TABLE_OF_NUMBERS, link->target);
    if (!cell->number)
        cell->number = g_array_append_vals(reach->links, link, 1)->len;
}

struct tri_reach *tri_reach_new(const struct tri_state *state)
{
    struct tri_reach *reach = g_new0(struct tri_reach, 1);
    reach->state = tri_state_ref(state);
    reach->links = g_array_new(FALSE, FALSE, sizeof(struct tri_link));
    tri_visit_roots(state, reach_target, reach);
    for (size_t i = 0; i < reach->links->len; i++) {
        uint64_t holder = tri_reach_object(reach, i);
        visit_slots(state, holder, (struct tri_link){TRI_HELD_BY_OBJECT, holder, 0, 0},
                    reach_target, reach);
    }
    return reach;
}

void tri_reach_free(struct tri_reach *reach)
{
    tri_state_unref(reach->state);
    g_array_unref(reach->links);
    tri_table_clear(&reach->found);
    g_free(reach);
}

/* The reach holds its state, so a part at the same address is the same part. */
bool tri_reach_is_current(const struct tri_reach *reach, const struct tri_state *state)
{
    const struct tri_state *known = reach->state;
    return known->words == state->words && known->globals == state->globals &&
           known->specials == state->specials && known->stack_version == state->stack_version;
}

bool tri_reach_has(const struct tri_reach *reach, uint64_t object)
{
    return tri_table_get(reach->found, object).number;
}

size_t tri_reach_count(const struct tri_reach *reach)
{
    return reach->links->len;
}

uint64_t tri_reach_object(const struct tri_reach *reach, size_t index)
{
    return index < reach->links->len ? g_array_index(reach->links, struct tri_link, index).target
                                     : 0;
}

const struct tri_link *tri_reach_link(const struct tri_reach *reach, uint64_t object)
{
    uint64_t position = tri_table_get(reach->found, object).number;
    return position ? &g_array_index(reach->links, struct tri_link, position - 1) : nullptr;
}

static const struct tri_link *link_before(const struct tri_reach *reach,
                                          const struct tri_link *link)
{
    return link->holder == TRI_HELD_BY_OBJECT ? tri_reach_link(reach, link->owner) : nullptr;
}

GArray *tri_reach_path(const struct tri_reach *reach, uint64_t object)
{
    guint length = 0;
    for (const struct tri_link *link = tri_reach_link(reach, object); link;
         link = link_before(reach, link))
        length++;
    GArray *path = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(struct tri_link)), length);
    for (const struct tri_link *link = tri_reach_link(reach, object); link;
         link = link_before(reach, link))
        g_array_index(path, struct tri_link, --length) = *link;
    return path;
}
