/* gui/scene/pointers.c: the arrows of the objects view. */
#include "gui/scene/objects.h"

/* Of a wide object, or of a heap's specials, only so many are looked at. */
enum { MOST_POINTERS = 64, MOST_SPECIALS = 256 };

struct tri_rect tri_node_rect(const struct tri_diagram *diagram, int node)
{
    const struct tri_graph *graph = diagram->graph;
    return tri_camera_rect(
        &diagram->canvas->camera,
        tri_around(graph->nodes[node].center, graph->node_width, TRI_NODE_HEIGHT));
}

/* False if the slot's holder is not in the picture. */
static bool holder_rect(const struct tri_diagram *diagram, const struct tri_link *link,
                        struct tri_rect *rect)
{
    const struct tri_graph *graph = diagram->graph;
    if (link->holder == TRI_HELD_BY_OBJECT) {
        int node = tri_graph_find(graph, link->owner);
        if (node >= 0)
            *rect = tri_node_rect(diagram, node);
        return node >= 0;
    }
    for (int i = 0; i < graph->root_count; i++) {
        const struct tri_link *root = &graph->roots[i].link;
        if (root->holder == link->holder && root->owner == link->owner &&
            root->index == link->index) {
            *rect = tri_camera_rect(&diagram->canvas->camera, graph->roots[i].rect);
            tri_cut_left(rect, rect->width - 1); /* arrows leave by the right edge */
            return true;
        }
    }
    return false;
}

static int count_collisions(const struct tri_diagram *diagram, struct tri_curve curve)
{
    int collisions = 0;
    for (int node = 0; node < diagram->graph->node_count; node++) {
        struct tri_rect rect = tri_inset(tri_node_rect(diagram, node), -3, -3);
        if (tri_contains(rect, curve.from) || tri_contains(rect, curve.to))
            continue;
        for (int i = 1; i < 16; i++)
            collisions += tri_contains(rect, tri_curve_at(curve, i / 16.0));
    }
    return collisions;
}

static struct tri_curve trim(struct tri_curve curve, struct tri_rect from, struct tri_rect to)
{
    double ends[2] = {0, 1};
    for (int side = 0; side < 2; side++) {
        double inside = side, outside = 0.5;
        for (int i = 0; i < 10; i++) {
            ends[side] = (inside + outside) / 2;
            *(tri_contains(side ? to : from, tri_curve_at(curve, ends[side])) ? &inside
                                                                              : &outside) =
                ends[side];
        }
    }
    return tri_curve_part(curve, ends[0], ends[1]);
}

static bool points_to(const struct tri_state *state, uint64_t object, uint64_t target)
{
    uint64_t word = 0, to;
    for (int seen = 0; seen < MOST_POINTERS && (to = tri_state_next_pointer(state, object, &word));
         seen++, word++)
        if (to == target)
            return true;
    return false;
}

/* Straight if it can be; bent to miss other nodes, or the pointer coming the other way. */
static bool route(const struct tri_diagram *diagram, const struct tri_link *link,
                  struct tri_curve *curve)
{
    static const double bends[] = {0, 30, -30, 62, -62, 90, -90};
    struct tri_rect from;
    int node = link->target ? tri_graph_find(diagram->graph, link->target) : -1;
    if (node < 0 || !holder_rect(diagram, link, &from))
        return false;
    struct tri_rect to = tri_inset(tri_node_rect(diagram, node), -1.5, -1.5);
    bool between_objects = link->holder == TRI_HELD_BY_OBJECT;
    if (between_objects && link->owner == link->target) {
        double x = tri_center(to).x, reach = 9 * diagram->zoom;
        *curve = (struct tri_curve){{x - reach, to.y}, {x, to.y - 3.4 * reach}, {x + reach, to.y}};
        return true;
    }
    bool mutual = between_objects && points_to(diagram->canvas->state, link->target, link->owner);
    int fewest = INT_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(bends) && fewest; i++) {
        double bend = (mutual && i == 0 ? 18 : bends[i]) * diagram->zoom;
        struct tri_curve trial = tri_curve_bent(tri_center(from), tri_center(to), bend);
        int collisions = count_collisions(diagram, trial);
        if (collisions < fewest) {
            fewest = collisions;
            *curve = trim(trial, from, to);
        }
    }
    return true;
}

bool tri_slot_written(const struct tri_step *step, struct tri_link *link)
{
    const uint64_t *field = step->event.field;
    if (step->event.code == TRI_EV_STORE)
        *link = (struct tri_link){TRI_HELD_BY_OBJECT, field[0], field[1], 0};
    else if (step->event.code == TRI_EV_GLOBAL)
        *link = (struct tri_link){TRI_HELD_BY_GLOBAL, 0, field[0], 0};
    else if (step->event.code == TRI_EV_STACK_SLOT)
        *link = (struct tri_link){TRI_HELD_BY_STACK, field[0], field[1], 0};
    else
        return false;
    link->target = tri_link_target(step->before, link);
    return link->target != tri_link_target(step->after, link);
}

/* Whether the step's shade came through this pointer. */
static bool is_followed(const struct tri_step *step, const struct tri_link *link)
{
    const struct tri_p_state *p = tri_state_p(step->before, step->event.p);
    if (step->event.code == TRI_EV_SCAN_OBJECT)
        return link->holder == TRI_HELD_BY_OBJECT && link->owner == step->event.field[0];
    if (step->event.code != TRI_EV_SHADE || link->target != step->event.field[0])
        return false;
    if (link->holder == TRI_HELD_BY_OBJECT)
        return p->source == TRI_FROM_OBJECT && p->object == link->owner;
    if (p->source != TRI_FROM_ROOT)
        return false;
    if (link->holder == TRI_HELD_BY_GLOBAL)
        return p->root.kind == TRI_ROOT_GLOBALS;
    return link->holder != TRI_HELD_BY_SPECIAL && p->root.kind == TRI_ROOT_STACK &&
           p->root.first == link->owner;
}

static void draw_pointer(const struct tri_diagram *diagram, const struct tri_link *link)
{
    struct tri_canvas *canvas = diagram->canvas;
    const struct tri_theme *theme = canvas->theme;
    struct tri_curve curve;
    if (!route(diagram, link, &curve))
        return;
    struct tri_look look = {.stroke = tri_blend(theme->text, theme->muted, 0.4), .line = 1.4};
    if (tri_is_selected(canvas, TRI_THING(OBJECT, link->target)))
        look.stroke = theme->selection;
    bool fresh =
        canvas->step->number && tri_link_target(canvas->step->before, link) != link->target;
    bool followed = is_followed(canvas->step, link);
    if (fresh || followed)
        look = (struct tri_look){.stroke = fresh ? theme->program : theme->accent, .line = 2.4};
    tri_arrow(canvas, fresh ? tri_curve_part(curve, 0, MAX(canvas->progress, 0.05)) : curve, look);
    g_array_append_val(diagram->arrows, curve);
    if (followed && canvas->progress < 1)
        tri_dot(canvas, tri_curve_at(curve, canvas->progress), 5, theme->accent);
}

typedef void link_visitor(const struct tri_diagram *diagram, const struct tri_link *link);

static void visit_node(const struct tri_diagram *diagram, uint64_t object, link_visitor *visit)
{
    const struct tri_state *state = diagram->canvas->state;
    struct tri_link link = {TRI_HELD_BY_OBJECT, object, 0, 0};
    for (int seen = 0;
         seen < MOST_POINTERS && (link.target = tri_state_next_pointer(state, object, &link.index));
         seen++, link.index++)
        visit(diagram, &link);
}

static bool is_clear(const struct tri_diagram *diagram, struct tri_rect rect, bool of_arrows)
{
    for (int node = 0; node < diagram->graph->node_count; node++)
        if (tri_overlaps(rect, tri_node_rect(diagram, node)))
            return false;
    for (guint i = 0; of_arrows && i < diagram->arrows->len; i++)
        for (int point = 0; point <= 24; point++)
            if (tri_contains(rect, tri_curve_at(g_array_index(diagram->arrows, struct tri_curve, i),
                                                point / 24.0)))
                return false;
    return true;
}

/* The label goes beside the curve, wherever it hits no node and no other text, and if it can, no
 * arrow. */
static void label_curve(const struct tri_diagram *diagram, struct tri_curve curve,
                        struct tri_pen pen, const char *text)
{
    static const double parts[] = {0.44, 0.6, 0.28};
    enum { PLACES = 2 * G_N_ELEMENTS(parts) };
    double width = tri_text_width(diagram->canvas, pen, text), height = pen.size + 1;
    double dx = curve.to.x - curve.from.x, dy = curve.to.y - curve.from.y,
           length = MAX(hypot(dx, dy), 1);
    double bend =
        ((curve.control.x - curve.from.x) * dy - (curve.control.y - curve.from.y) * dx) / length;
    double side = fabs(bend) > 1 ? bend : dx; /* outside a bend first, or else above */
    double away = copysign((fabs(dy) * width + fabs(dx) * height) / length / 2 + 3, side);
    pen.style |= TRI_IF_CLEAR | TRI_CENTER;
    for (int try = 0; try < 2 * PLACES; try++) {
        away = try ? -away : away;
        struct tri_xy at = tri_curve_at(curve, parts[try % PLACES / 2]);
        struct tri_rect rect = tri_around(
            (struct tri_xy){at.x + away * dy / length, at.y - away * dx / length}, width, height);
        if (is_clear(diagram, rect, try < PLACES) && tri_text(diagram->canvas, rect, pen, text))
            return;
    }
}

static void label_field(const struct tri_diagram *diagram, const struct tri_link *link)
{
    const char *name = tri_field_name(diagram->canvas->state, link->owner, link->index);
    struct tri_curve curve;
    if (name && route(diagram, link, &curve))
        label_curve(diagram, curve,
                    TRI_PEN(MAX(round(11 * diagram->zoom), TRI_LEAST_TEXT),
                            diagram->canvas->theme->muted, 0),
                    name);
}

/* A pointer that is drawn dashed: deleted, weak, or a cleanup's argument. */
static void draw_dashed(const struct tri_diagram *diagram, struct tri_link link, tri_rgb color,
                        const char *label)
{
    struct tri_curve curve;
    if (!route(diagram, &link, &curve))
        return;
    tri_arrow(diagram->canvas, curve,
              (struct tri_look){.stroke = color, .line = 1.6, .dashed = true});
    g_array_append_val(diagram->arrows, curve);
    if (diagram->zoom >= TRI_LEAST_LEGIBLE_ZOOM)
        label_curve(diagram, curve,
                    TRI_PEN(MAX(round(11 * diagram->zoom), TRI_LEAST_TEXT), color, TRI_BOLD),
                    label);
}

static void draw_badge(const struct tri_diagram *diagram, int node,
                       const struct tri_special_state *special)
{
    struct tri_canvas *canvas = diagram->canvas;
    struct tri_rect rect = tri_node_rect(diagram, node);
    bool finalizer = special->kind == TRI_SPECIAL_FINALIZER;
    struct tri_xy center = {finalizer ? tri_right(rect) : rect.x, rect.y};
    tri_dot(canvas, center, 8, special->queued ? canvas->theme->barrier : canvas->theme->sweep);
    rect = tri_around(center, 16, 16);
    tri_text(canvas, rect,
             TRI_PEN(11, canvas->theme->on_accent, TRI_BOLD | TRI_CENTER | TRI_IF_CLEAR),
             finalizer ? C_("finalizer", "F") : C_("cleanup", "C"));
    tri_explain(canvas, rect, finalizer ? "finalizer" : "cleanup");
}

static void draw_specials(const struct tri_diagram *diagram)
{
    const struct tri_state *state = diagram->canvas->state;
    tri_rgb color = diagram->canvas->theme->sweep;
    const struct tri_special_state *special = tri_state_next_special(state, 0);
    for (int seen = 0; special && seen < MOST_SPECIALS;
         seen++, special = tri_state_next_special(state, special->id + 1)) {
        int node = tri_graph_find(diagram->graph, special->object);
        if (node < 0 || tri_state_color(state, special->object) == TRI_COLOR_FREE)
            continue;
        if (special->kind == TRI_SPECIAL_WEAK) {
            draw_dashed(diagram,
                        (struct tri_link){TRI_HELD_BY_OBJECT, special->keeps, 0, special->object},
                        color, _("weak"));
            continue;
        }
        if (special->kind == TRI_SPECIAL_CLEANUP)
            draw_dashed(diagram,
                        (struct tri_link){TRI_HELD_BY_OBJECT, special->object, 0, special->keeps},
                        color, _("arg"));
        draw_badge(diagram, node, special);
    }
}

/* Marks a node that has pointers to objects outside the picture. */
static void draw_stub(const struct tri_diagram *diagram, int node)
{
    struct tri_canvas *canvas = diagram->canvas;
    uint64_t word = 0, to, object = diagram->graph->nodes[node].object;
    int outside = 0, seen = 0;
    for (; seen < MOST_POINTERS && (to = tri_state_next_pointer(canvas->state, object, &word));
         seen++, word++)
        outside += tri_graph_find(diagram->graph, to) < 0;
    if (!outside)
        return;
    struct tri_rect rect = tri_node_rect(diagram, node);
    rect = (struct tri_rect){tri_right(rect) + 4, tri_bottom(rect) - 10, 36, 13};
    struct tri_pen pen = {10.5, canvas->theme->muted, TRI_IF_CLEAR};
    if (seen == MOST_POINTERS)
        tri_text(canvas, rect, pen, _("many"));
    else
        tri_textf(canvas, rect, pen, "+%d", outside);
}

void tri_draw_pointers(const struct tri_diagram *diagram)
{
    const struct tri_graph *graph = diagram->graph;
    for (int i = 0; i < graph->root_count; i++) {
        struct tri_link link = graph->roots[i].link;
        link.target = tri_link_target(diagram->canvas->state, &link);
        draw_pointer(diagram, &link);
    }
    for (int node = 0; node < graph->node_count; node++)
        visit_node(diagram, graph->nodes[node].object, draw_pointer);
    for (int i = 0; i < graph->featured_count; i++) {
        struct tri_link link = graph->featured[i];
        link.target = tri_link_target(diagram->canvas->state, &link);
        if (!points_to(diagram->canvas->state, link.owner, link.target))
            draw_pointer(diagram, &link);
    }
}

void tri_label_pointers(const struct tri_diagram *diagram)
{
    struct tri_canvas *canvas = diagram->canvas;
    struct tri_link old;
    if (tri_slot_written(canvas->step, &old))
        draw_dashed(diagram, old, canvas->theme->barrier, _("deleted"));
    draw_specials(diagram);
    for (int node = 0; node < diagram->graph->node_count && diagram->zoom >= TRI_LEAST_LEGIBLE_ZOOM;
         node++) {
        visit_node(diagram, diagram->graph->nodes[node].object, label_field);
        draw_stub(diagram, node);
    }
}
