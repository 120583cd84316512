/* gui/scene/graph.h: which objects and roots the objects view shows, and where.
 *
 * A short recording of a small heap is laid out once, over every object and pointer that it ever
 * has, so nodes never move and a step looks the same however it was reached. Any other shows the
 * neighbourhood of one object. */
#pragma once

#include "gui/scene/geometry.h"
#include "trace/replay/cursor.h"
#include "trace/story/label.h"

enum {
    TRI_GRAPH_NODES = 48,
    TRI_GRAPH_ROOTS = 32,
    TRI_GRAPH_EDGES = 192,
    TRI_GRAPH_ROWS = 8, /* of a neighbourhood */
    /* In the graph's world, which is in units when it is shown at its natural size. */
    TRI_NODE_HEIGHT = 38,
    TRI_NODE_PITCH_Y = 62,
    TRI_GROUP_WIDTH = 118,
};

struct tri_graph_node {
    uint64_t object;
    struct tri_label label; /* its last name, for when it has been freed */
    uint64_t born;          /* the step at which it was first seen */
    struct tri_xy center;
};

/* One slot. Those of the same holder and owner are next to each other, and share a group. */
struct tri_graph_root {
    struct tri_link link; /* its target is not kept up to date */
    struct tri_label label, owner;
    struct tri_rect rect, group;
};

/* `from` is a node, or -1 - root. */
struct tri_graph_edge {
    int from, to;
};

struct tri_graph {
    struct tri_graph_node nodes[TRI_GRAPH_NODES];
    struct tri_graph_root roots[TRI_GRAPH_ROOTS];
    struct tri_graph_edge edges[TRI_GRAPH_EDGES]; /* for the layout only */
    struct tri_link featured[TRI_GRAPH_ROWS + 1]; /* drawn however far into an object they lie */
    int node_count, root_count, edge_count, featured_count;
    bool overflowed;
    double node_width;
    struct tri_rect bounds;
};

/* ---- graph.c ---- */

int tri_graph_find(const struct tri_graph *graph, uint64_t object); /* or -1 */
bool tri_same_group(const struct tri_link *a, const struct tri_link *b);
uint64_t tri_link_target(const struct tri_state *state, const struct tri_link *link);

/* Leaves the placing to be done. False if the recording is too long or its heap too large to show
 * whole. */
bool tri_graph_of_recording(struct tri_graph *graph, struct tri_recording *recording);

/* `holders` are struct tri_link to the object. `wanted` is one of its own pointers that must be
 * shown, if it has a target. `rows` is how many nodes fit in a column. */
void tri_graph_around(struct tri_graph *graph, const struct tri_state *state, uint64_t object,
                      const GArray *holders, struct tri_link wanted, int rows);

/* ---- graph-layout.c ---- */

/* Stacks the groups of roots at the left, over at least this height. Returns the height used. */
double tri_graph_place_roots(struct tri_graph *graph, double height);

/* How many columns of nodes suit a room of this size. It tries them, which moves the nodes. */
int tri_graph_best_columns(struct tri_graph *graph, double width, double height);

/* Places roots and nodes so that edges run short, rightwards and clear of each other. The room
 * only stretches the picture. */
void tri_graph_place_all(struct tri_graph *graph, int columns, double width, double height);

constexpr double TRI_LARGEST_NATURAL_ZOOM = 1.7;

/* How far a point is from the straight line between two others. */
double tri_distance_to_segment(struct tri_xy point, struct tri_xy from, struct tri_xy to);
