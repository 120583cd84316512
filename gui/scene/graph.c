/* gui/scene/graph.c: choosing the objects and roots to show. */
#include "gui/scene/graph.h"

#include <glib/gi18n.h>

enum { MOST_STEPS = 20000, MOST_GS = 64, WIDE_NODE = 62, NUMBERED_NODE = 76, LEVEL_PITCH = 116 };

int tri_graph_find(const struct tri_graph *graph, uint64_t object)
{
    for (int i = 0; i < graph->node_count; i++)
        if (graph->nodes[i].object == object)
            return i;
    return -1;
}

static bool held_by_g(const struct tri_link *link)
{
    return link->holder == TRI_HELD_BY_STACK || link->holder == TRI_HELD_BY_REGISTER;
}

bool tri_same_group(const struct tri_link *a, const struct tri_link *b)
{
    return held_by_g(a) ? held_by_g(b) && a->owner == b->owner : a->holder == b->holder;
}

uint64_t tri_link_target(const struct tri_state *state, const struct tri_link *link)
{
    if (link->holder == TRI_HELD_BY_OBJECT)
        return tri_state_pointer(state, link->owner, link->index);
    if (link->holder == TRI_HELD_BY_GLOBAL)
        return tri_state_global(state, link->index);
    if (link->holder == TRI_HELD_BY_SPECIAL) {
        const struct tri_special_state *special = tri_state_special(state, link->owner);
        if (!special || !special->queued)
            return 0;
        return special->kind == TRI_SPECIAL_FINALIZER ? special->object : special->keeps;
    }
    const struct tri_g_state *g = tri_state_g(state, link->owner);
    if (!g)
        return 0;
    return link->holder == TRI_HELD_BY_STACK ? tri_stack_target(g, link->index)
                                             : g->registers[link->index];
}

static int add_node(struct tri_graph *graph, const struct tri_state *state, uint64_t object)
{
    int index = tri_graph_find(graph, object);
    if (index < 0 && graph->node_count == TRI_GRAPH_NODES) {
        graph->overflowed = true;
        return -1;
    }
    bool fresh = index < 0;
    if (fresh) {
        index = graph->node_count++;
        graph->nodes[index] = (struct tri_graph_node){.object = object, .born = state->step};
    }
    if (fresh || tri_state_name(state, TRI_NAMED_OBJECT, object))
        graph->nodes[index].label = tri_label_object(state, object);
    return index;
}

static void name_root(struct tri_graph_root *root, const struct tri_state *state)
{
    static const char *const registers[] = {N_("arg"), N_("waits"), N_("sends"), N_("new")};
    const struct tri_link *link = &root->link;
    if (held_by_g(link))
        root->owner = tri_label_g(state, link->owner);
    if (link->holder == TRI_HELD_BY_GLOBAL)
        root->label = tri_label_global(state, link->index);
    else if (link->holder == TRI_HELD_BY_STACK)
        root->label = tri_label_stack_slot(state, link->owner, link->index);
    else
        g_strlcpy(root->label.text, held_by_g(link) ? _(registers[link->index]) : _("due"),
                  sizeof root->label.text);
}

/* Returns the root as the `from` of an edge, or 0 if there is no room for it. */
static int add_root(struct tri_graph *graph, const struct tri_state *state, struct tri_link link)
{
    int index = 0;
    for (; index < graph->root_count; index++) {
        const struct tri_link *known = &graph->roots[index].link;
        if (known->holder == link.holder && known->owner == link.owner &&
            known->index == link.index)
            break;
    }
    if (index == TRI_GRAPH_ROOTS) {
        graph->overflowed = true;
        return 0;
    }
    graph->root_count = MAX(graph->root_count, index + 1);
    graph->roots[index].link = link;
    name_root(&graph->roots[index], state);
    return -1 - index;
}

static void add_edge(struct tri_graph *graph, const struct tri_state *state, int from,
                     uint64_t target)
{
    int to = target ? add_node(graph, state, target) : -1;
    for (int i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].from == from && graph->edges[i].to == to)
            return;
    if (to >= 0 && to != from && graph->edge_count < TRI_GRAPH_EDGES)
        graph->edges[graph->edge_count++] = (struct tri_graph_edge){from, to};
}

/* A slot that has no name is shown only if it is ever used. */
static void survey_root(struct tri_graph *graph, const struct tri_state *state,
                        struct tri_link link, bool named)
{
    uint64_t target = tri_link_target(state, &link);
    int from = target || named ? add_root(graph, state, link) : 0;
    if (from)
        add_edge(graph, state, from, target);
}

static void survey_g(struct tri_graph *graph, const struct tri_state *state,
                     const struct tri_g_state *g)
{
    for (uint64_t slot = 0; slot < g->stack_slots; slot++)
        survey_root(graph, state, (struct tri_link){TRI_HELD_BY_STACK, g->id, slot, 0},
                    tri_state_name(state, TRI_NAMED_ROOT, (uint64_t)g->id << 32 | slot));
    for (uint64_t i = 0; i < TRI_REGISTER_NEW; i++) /* the last is set only within an allocation */
        survey_root(graph, state, (struct tri_link){TRI_HELD_BY_REGISTER, g->id, i, 0}, false);
}

static void survey_roots(struct tri_graph *graph, const struct tri_state *state)
{
    for (uint64_t global = 0; global < state->global_count; global++)
        survey_root(graph, state, (struct tri_link){TRI_HELD_BY_GLOBAL, 0, global, 0},
                    tri_state_name(state, TRI_NAMED_GLOBAL, global));
    for (const struct tri_g_state *g = tri_state_next_g(state, 0); g;
         g = tri_state_next_g(state, g->id + 1ULL))
        if (g->stack_slots > 4 * TRI_GRAPH_ROOTS)
            graph->overflowed = true;
        else
            survey_g(graph, state, g);
}

static void survey_specials(struct tri_graph *graph, const struct tri_state *state)
{
    for (const struct tri_special_state *special = tri_state_next_special(state, 0);
         special && !graph->overflowed; special = tri_state_next_special(state, special->id + 1)) {
        survey_root(graph, state, (struct tri_link){TRI_HELD_BY_SPECIAL, special->id, 0, 0}, false);
        bool weak = special->kind == TRI_SPECIAL_WEAK;
        int from = tri_graph_find(graph, weak ? special->keeps : special->object);
        if (from >= 0)
            add_edge(graph, state, from, weak ? special->object : special->keeps);
    }
}

static void survey(struct tri_graph *graph, const struct tri_state *state)
{
    graph->overflowed |= state->objects > TRI_GRAPH_NODES || state->g_count > MOST_GS ||
                         state->global_count > 16 * TRI_GRAPH_ROOTS;
    if (graph->overflowed)
        return;
    survey_roots(graph, state);
    for (uint64_t object = tri_state_next_object(state, 0); object;
         object = tri_state_next_object(state, object + 1)) {
        int from = add_node(graph, state, object);
        for (uint64_t word = 0, to;
             from >= 0 && (to = tri_state_next_pointer(state, object, &word)); word++)
            add_edge(graph, state, from, to);
    }
    survey_specials(graph, state);
}

static double node_width_for(const struct tri_graph *graph)
{
    for (int i = 0; i < graph->node_count; i++)
        if (g_utf8_strlen(graph->nodes[i].label.text, -1) > 3)
            return WIDE_NODE;
    return TRI_NODE_HEIGHT;
}

bool tri_graph_of_recording(struct tri_graph *graph, struct tri_recording *recording)
{
    struct tri_progress progress = tri_recording_progress(recording);
    if (progress.steps > MOST_STEPS)
        return false;
    memset(graph, 0, sizeof *graph);
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    tri_cursor_seek(cursor, progress.ready_step);
    do
        survey(graph, tri_cursor_step(cursor)->after);
    while (!graph->overflowed && tri_cursor_forward(cursor));
    if (graph->overflowed)
        return false;
    graph->node_width = node_width_for(graph);
    return true;
}

/* Spreads the nodes from `first` on over a column, about the middle of `height`. */
static void place_level(struct tri_graph *graph, int first, double x, double height)
{
    double top = (height - (graph->node_count - first - 1) * TRI_NODE_PITCH_Y) / 2;
    for (int i = first; i < graph->node_count; i++)
        graph->nodes[i].center = (struct tri_xy){x, top + (i - first) * TRI_NODE_PITCH_Y};
}

/* Adds up to `most` of an object's targets. A wide object's are looked at only so far. */
static void add_targets(struct tri_graph *graph, const struct tri_state *state, uint64_t object,
                        int most)
{
    int end = graph->node_count + most;
    uint64_t word = 0, to;
    for (int seen = 0; seen < 64 && graph->node_count < end &&
                       (to = tri_state_next_pointer(state, object, &word));
         seen++, word++)
        add_node(graph, state, to);
}

void tri_graph_around(struct tri_graph *graph, const struct tri_state *state, uint64_t object,
                      const GArray *holders, struct tri_link wanted, int rows)
{
    graph->node_count = graph->root_count = graph->edge_count = graph->featured_count = 0;
    graph->node_width = NUMBERED_NODE;
    double height = rows * TRI_NODE_PITCH_Y, x = NUMBERED_NODE / 2.0;
    add_node(graph, state, object);
    for (guint i = 0; i < MIN(holders->len, (guint)rows); i++) {
        struct tri_link link = g_array_index(holders, struct tri_link, i);
        if (link.holder == TRI_HELD_BY_OBJECT) {
            add_node(graph, state, link.owner);
            graph->featured[graph->featured_count++] = link;
        } else if (tri_link_target(state, &link)) {
            add_root(graph, state, link);
        }
    }
    tri_graph_place_roots(graph, height);
    x += graph->root_count ? TRI_GROUP_WIDTH + 36 : 0;
    place_level(graph, 1, x, height);
    x += graph->node_count > 1 ? LEVEL_PITCH : 0;
    graph->nodes[0].center = (struct tri_xy){x, height / 2};

    int children = graph->node_count;
    add_targets(graph, state, object, rows);
    if (wanted.target)
        graph->featured[graph->featured_count++] = wanted;
    if (wanted.target &&
        tri_graph_find(graph, wanted.target) < 0) { /* one of many: it takes the last place */
        graph->node_count -= graph->node_count - children == rows;
        add_node(graph, state, wanted.target);
    }
    place_level(graph, children, x + LEVEL_PITCH, height);

    int grandchildren = graph->node_count;
    for (int i = children; i < grandchildren; i++)
        add_targets(graph, state, graph->nodes[i].object,
                    (rows - (graph->node_count - grandchildren)) / (grandchildren - i));
    place_level(graph, grandchildren, x + 2 * LEVEL_PITCH, height);
    graph->bounds = (struct tri_rect){-8, -6, x + 2 * LEVEL_PITCH + NUMBERED_NODE + 8, height + 12};
}
