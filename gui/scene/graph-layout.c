/* gui/scene/graph-layout.c: nodes on a grid, moved and swapped while that untangles the edges.
 *
 * Nothing is random, so a recording always gets the same picture. */
#include "gui/scene/graph.h"

enum {
    SLOT_WIDTH = 44,
    SLOT_HEIGHT = 21,
    SLOT_PITCH = 25,
    LOWEST_GROUP = 42,
    GROUP_GAP = 7,
    NODE_GAP_X = 42,
    PASSES = 6,
    MOST_COLUMNS = 9,
    MOST_TRIED = 16, /* nodes */
    /* What each blemish costs, as a length of edge. */
    COST_BACKWARD = 50,
    COST_CROSSING = 90,
    COST_THROUGH_NODE = 220,
};

constexpr double AMPLE_ZOOM = 1.3;
constexpr double MOST_SPREAD = 1.4;

struct grid {
    struct tri_graph *graph;
    int columns, rows;
    double height;
    int placed; /* nodes before this index have a cell */
};

static int group_order(const struct tri_link *link)
{
    return link->holder == TRI_HELD_BY_GLOBAL ? 0 : link->holder == TRI_HELD_BY_SPECIAL ? 2 : 1;
}

static bool comes_before(const struct tri_link *a, const struct tri_link *b)
{
    if (group_order(a) != group_order(b))
        return group_order(a) < group_order(b);
    if (a->owner != b->owner)
        return a->owner < b->owner;
    return a->holder != b->holder ? a->holder < b->holder : a->index < b->index;
}

static void sort_roots(struct tri_graph *graph)
{
    struct tri_graph_root unsorted[TRI_GRAPH_ROOTS];
    int rank[TRI_GRAPH_ROOTS] = {};
    memcpy(unsorted, graph->roots, sizeof unsorted);
    for (int i = 0; i < graph->root_count; i++) {
        for (int j = 0; j < graph->root_count; j++)
            rank[i] += comes_before(&unsorted[j].link, &unsorted[i].link);
        graph->roots[rank[i]] = unsorted[i];
    }
    for (int i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].from < 0)
            graph->edges[i].from = -1 - rank[-1 - graph->edges[i].from];
}

/* Returns the bottom of the last group, and counts the groups. */
static double stack_groups(struct tri_graph *graph, double y, double spare, int *groups)
{
    *groups = 0;
    for (int first = 0, end = 0; first < graph->root_count; first = end, (*groups)++) {
        while (end < graph->root_count &&
               tri_same_group(&graph->roots[first].link, &graph->roots[end].link))
            end++;
        struct tri_rect group = {0, y, TRI_GROUP_WIDTH,
                                 MAX((end - first) * SLOT_PITCH + 6, LOWEST_GROUP)};
        for (int i = first; i < end; i++) {
            struct tri_xy center = {TRI_GROUP_WIDTH - 6 - SLOT_WIDTH / 2.0,
                                    tri_center(group).y +
                                        (i - (first + end - 1) / 2.0) * SLOT_PITCH};
            graph->roots[i].group = group;
            graph->roots[i].rect = tri_around(center, SLOT_WIDTH, SLOT_HEIGHT);
        }
        y = tri_bottom(group) + GROUP_GAP + spare;
    }
    return y - GROUP_GAP;
}

double tri_graph_place_roots(struct tri_graph *graph, double height)
{
    sort_roots(graph);
    int groups;
    double needed = stack_groups(graph, 0, 0, &groups), spare = MAX(height - needed, 0);
    /* This margin puts groups of one slot level with the first and last rows of nodes. */
    double margin = groups > 1 ? MIN(spare, TRI_NODE_PITCH_Y - LOWEST_GROUP) / 2 : spare / 2;
    stack_groups(graph, margin, (spare - 2 * margin) / MAX(groups - 1, 1), &groups);
    return MAX(needed, height);
}

double tri_distance_to_segment(struct tri_xy point, struct tri_xy from, struct tri_xy to)
{
    double dx = to.x - from.x, dy = to.y - from.y;
    double part =
        ((point.x - from.x) * dx + (point.y - from.y) * dy) / MAX(dx * dx + dy * dy, 1e-9);
    struct tri_xy nearest = tri_between(from, to, CLAMP(part, 0, 1));
    dx = point.x - nearest.x;
    dy = point.y - nearest.y;
    return sqrt(dx * dx + dy * dy);
}

static double turn(struct tri_xy a, struct tri_xy b, struct tri_xy c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool cross(struct tri_xy a, struct tri_xy b, struct tri_xy c, struct tri_xy d)
{
    return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

static struct tri_xy point_of(const struct tri_graph *graph, int end)
{
    if (end >= 0)
        return graph->nodes[end].center;
    struct tri_rect slot = graph->roots[-1 - end].rect;
    return (struct tri_xy){tri_right(slot), tri_center(slot).y};
}

static bool is_placed(const struct grid *grid, struct tri_graph_edge edge)
{
    return edge.from < grid->placed && edge.to < grid->placed;
}

static double cost_through(const struct tri_graph *graph, struct tri_graph_edge edge, int node)
{
    if (node == edge.from || node == edge.to)
        return 0;
    double distance = tri_distance_to_segment(graph->nodes[node].center, point_of(graph, edge.from),
                                              point_of(graph, edge.to));
    return distance < graph->node_width * 0.4 + 14 ? COST_THROUGH_NODE : 0;
}

static double edge_cost(const struct grid *grid, struct tri_graph_edge edge)
{
    const struct tri_graph *graph = grid->graph;
    struct tri_xy from = point_of(graph, edge.from), to = point_of(graph, edge.to);
    double cost = fabs(to.x - from.x) * 0.6 + fabs(to.y - from.y) * 0.8 +
                  (to.x <= from.x ? COST_BACKWARD : 0);
    for (int i = 0; i < grid->placed; i++)
        cost += cost_through(graph, edge, i);
    for (int i = 0; i < graph->edge_count; i++) {
        struct tri_graph_edge other = graph->edges[i];
        if (is_placed(grid, other) &&
            cross(from, to, point_of(graph, other.from), point_of(graph, other.to)))
            cost += COST_CROSSING;
    }
    return cost;
}

/* What the node's place adds to the picture. The last term keeps loose nodes near the bottom right.
 */
static double node_cost(const struct grid *grid, int node)
{
    const struct tri_graph *graph = grid->graph;
    double cost = -(graph->nodes[node].center.x + graph->nodes[node].center.y) / 100;
    for (int i = 0; i < graph->edge_count; i++) {
        struct tri_graph_edge edge = graph->edges[i];
        if (is_placed(grid, edge))
            cost += edge.from == node || edge.to == node ? edge_cost(grid, edge)
                                                         : cost_through(graph, edge, node);
    }
    return cost;
}

static struct tri_xy cell_center(const struct grid *grid, int cell)
{
    int column = cell / grid->rows, row = cell % grid->rows;
    double pitch = grid->graph->node_width + NODE_GAP_X;
    return (struct tri_xy){(grid->graph->root_count ? TRI_GROUP_WIDTH : 0) + (column + 1) * pitch -
                               grid->graph->node_width / 2,
                           (row + 0.5) * grid->height / grid->rows};
}

static int occupant(const struct grid *grid, struct tri_xy center, int except)
{
    for (int i = 0; i < grid->placed; i++)
        if (i != except && grid->graph->nodes[i].center.x == center.x &&
            grid->graph->nodes[i].center.y == center.y)
            return i;
    return -1;
}

/* Moves the node to `center`, and any node there to where this one was. */
static void exchange(const struct grid *grid, int node, int other, struct tri_xy center)
{
    if (other >= 0)
        grid->graph->nodes[other].center = grid->graph->nodes[node].center;
    grid->graph->nodes[node].center = center;
}

/* Takes the cell that gains most. A newcomer must take an empty one. */
static bool improve(const struct grid *grid, int node, bool newcomer)
{
    struct tri_xy home = grid->graph->nodes[node].center, best = home;
    double cost = newcomer ? 1e12 : node_cost(grid, node), best_gain = 0.1;
    for (int cell = 0; cell < grid->columns * grid->rows; cell++) {
        struct tri_xy center = cell_center(grid, cell);
        int other = occupant(grid, center, node);
        if (other >= 0 && newcomer)
            continue;
        double gain = cost + (other >= 0 ? node_cost(grid, other) : 0);
        exchange(grid, node, other, center);
        gain -= node_cost(grid, node) + (other >= 0 ? node_cost(grid, other) : 0);
        exchange(grid, node, other, home);
        if (gain > best_gain) {
            best_gain = gain;
            best = center;
        }
    }
    exchange(grid, node, occupant(grid, best, node), best);
    return best_gain > 0.1;
}

static struct tri_rect bounds_of(const struct tri_graph *graph, double height)
{
    double right = TRI_GROUP_WIDTH;
    for (int node = 0; node < graph->node_count; node++)
        right = MAX(right, graph->nodes[node].center.x + graph->node_width / 2);
    return (struct tri_rect){-5, -5, right + 25, height + 14};
}

/* Has some cells to spare, so that nodes can get out of each other's way. */
static struct grid grid_of(struct tri_graph *graph, int columns)
{
    struct grid grid = {.graph = graph, .columns = columns};
    int cells = graph->node_count * 4 / 3 + 1;
    int beside_roots = (int)(tri_graph_place_roots(graph, 0) / TRI_NODE_PITCH_Y);
    grid.rows = MAX(MAX((cells + columns - 1) / columns, beside_roots), 2);
    grid.height = tri_graph_place_roots(graph, grid.rows * TRI_NODE_PITCH_Y);
    return grid;
}

/* Returns the cost of an average edge. */
static double fill_grid(struct grid *grid)
{
    struct tri_graph *graph = grid->graph;
    while (grid->placed < graph->node_count)
        improve(grid, grid->placed++, true);
    bool moved = true;
    for (int pass = 0; pass < PASSES && moved; pass++) {
        moved = false;
        for (int node = 0; node < graph->node_count; node++)
            moved |= improve(grid, node, false);
    }
    double cost = 0;
    for (int i = 0; i < graph->edge_count; i++)
        cost += edge_cost(grid, graph->edges[i]);
    return cost / MAX(graph->edge_count, 1);
}

static double zoom_for(struct tri_rect bounds, double width, double height)
{
    return MIN(MIN(width / bounds.width, height / bounds.height), TRI_LARGEST_NATURAL_ZOOM);
}

/* Large is good, and tangled is bad. A big graph takes too long to try, and goes by size alone. */
static double merit_of(struct grid grid, double width, double height)
{
    if (grid.graph->node_count > MOST_TRIED) {
        double right = cell_center(&grid, grid.columns * grid.rows - 1).x + grid.graph->node_width;
        return zoom_for((struct tri_rect){0, 0, right, grid.height}, width, height);
    }
    double cost = fill_grid(&grid);
    return MIN(zoom_for(bounds_of(grid.graph, grid.height), width, height), AMPLE_ZOOM) /
           (cost + COST_BACKWARD);
}

/* Longer arrows use the room that is left over on one side. */
static void spread(struct tri_graph *graph, double tall, double width, double height)
{
    struct tri_rect bounds = bounds_of(graph, tall);
    double zoom = zoom_for(bounds, width, height), left = graph->root_count ? TRI_GROUP_WIDTH : 0;
    double across = MIN((width / zoom - left) / (bounds.width - left), MOST_SPREAD);
    double down = MIN(height / zoom / bounds.height, MOST_SPREAD);
    for (int node = 0; node < graph->node_count; node++) {
        struct tri_xy *center = &graph->nodes[node].center;
        *center = (struct tri_xy){left + (center->x - left) * across, center->y * down};
    }
    double margin = tall * (down - 1) / 2 / MAX(round(tall / TRI_NODE_PITCH_Y), 1);
    tri_graph_place_roots(graph, tall * down - 2 * margin);
    for (int root = 0; root < graph->root_count; root++) {
        graph->roots[root].rect.y += margin;
        graph->roots[root].group.y += margin;
    }
    graph->bounds = bounds_of(graph, tall * down);
}

int tri_graph_best_columns(struct tri_graph *graph, double width, double height)
{
    int best = 0;
    double best_merit = -1;
    for (int columns = 2; columns <= MOST_COLUMNS; columns++) {
        double merit = merit_of(grid_of(graph, columns), width, height);
        if (merit > best_merit) {
            best_merit = merit;
            best = columns;
        }
    }
    return best;
}

void tri_graph_place_all(struct tri_graph *graph, int columns, double width, double height)
{
    struct grid grid = grid_of(graph, columns);
    fill_grid(&grid);
    spread(graph, grid.height, width, height);
}
