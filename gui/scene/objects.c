/* gui/scene/objects.c: the object graph and its roots, with the pointer that the step follows,
 * writes or deletes. */
#include "gui/scene/objects.h"
#include "gui/scene/view.h"

enum {
    OBLET_WORDS = TRI_OBLET_BYTES / 8,
    MOST_GS_SEARCHED = 1000,
    MOST_OBJECTS_SEARCHED = 500000,
    ROOM_GRAIN = 24
};

struct memory {
    struct tri_graph graph;
    uint64_t surveyed; /* 1 + the steps that the recording had; 0 before the first drawing */
    bool whole;
    struct tri_xy room; /* that the whole graph was placed for, in steps of ROOM_GRAIN */
    int columns;
    double shape; /* the width over the height that the columns were chosen for */
    uint64_t focus;

    /* Finding who points to the selection searches the heap, so the answer is kept. */
    GArray *holders;
    uint64_t held, searched_at;
    struct tri_reach *paths; /* of a re-enactment, whose pointers never change */
};

static const char *lack(const struct tri_state *state)
{
    if (state->setup.detail == TRI_LEVEL_GRAPH)
        return nullptr;
    if (state->setup.imported)
        return tri_lacks_objects(state);
    return _(
        "This recording holds no pointers. Record with --detail graph to see the object graph.");
}

static const char *stack_status(const struct tri_state *state, const struct tri_g_state *g)
{
    static const char *const words[] = {N_("unscanned"), N_("scanning"), N_("scanned"),
                                        N_("dirty")};
    if (!g)
        return _("not alive");
    if (g->leaked)
        return _("leaked");
    return state->phase == TRI_PHASE_OFF ? "" : _(words[tri_g_stack(state, g)]);
}

static bool root_is_scanned(const struct tri_state *state, const struct tri_link *link)
{
    const struct tri_g_state *g = tri_state_g(state, link->owner);
    if (state->phase == TRI_PHASE_OFF || link->holder == TRI_HELD_BY_SPECIAL)
        return false;
    if (link->holder == TRI_HELD_BY_GLOBAL)
        return tri_state_global_scanned(state, link->index);
    return g && tri_g_stack(state, g) == TRI_STACK_SCANNED;
}

static void draw_group(const struct tri_diagram *diagram, const struct tri_graph_root *root)
{
    struct tri_canvas *canvas = diagram->canvas;
    const struct tri_theme *theme = canvas->theme;
    const struct tri_link *link = &root->link;
    bool stack = link->holder != TRI_HELD_BY_GLOBAL && link->holder != TRI_HELD_BY_SPECIAL;
    bool scanned = root_is_scanned(canvas->state, link);
    bool active = stack && link->owner == tri_step_g(canvas->step);
    struct tri_rect rect = tri_camera_rect(&canvas->camera, root->group);
    tri_box(canvas, rect,
            (struct tri_look){.fill = theme->well,
                              .stroke = active ? theme->accent : theme->border,
                              .radius = 7});
    tri_offer(canvas, rect, stack ? TRI_THING(G, link->owner) : TRI_THING(NONE, 0), "root");
    if (diagram->zoom < TRI_LEAST_LEGIBLE_ZOOM)
        return;

    const char *title = _("Finalizers"), *status = _("queued");
    if (stack) {
        title = root->owner.text;
        status = stack_status(canvas->state, tri_state_g(canvas->state, link->owner));
    } else if (link->holder == TRI_HELD_BY_GLOBAL) {
        title = _("Globals");
        status = scanned                                 ? _("scanned")
                 : canvas->state->phase == TRI_PHASE_OFF ? ""
                                                         : _("unscanned");
    }
    struct tri_rect text = {rect.x + 5 * diagram->zoom, tri_center(rect).y - 17 * diagram->zoom,
                            62 * diagram->zoom, 18 * diagram->zoom};
    struct tri_pen pen = {round(12.5 * diagram->zoom), theme->text, TRI_BOLD | TRI_ELIDE};
    g_autofree char *full = g_strdup_printf(_("%s stack"), title);
    tri_text(canvas, text, pen,
             stack && tri_text_width(canvas, pen, full) <= text.width ? full : title);
    text.y += 17 * diagram->zoom;
    tri_text(
        canvas, text,
        TRI_PEN(round(11 * diagram->zoom), scanned ? theme->accent : theme->muted, TRI_IF_CLEAR),
        status);
}

static void draw_roots(const struct tri_diagram *diagram)
{
    struct tri_canvas *canvas = diagram->canvas;
    const struct tri_theme *theme = canvas->theme;
    for (int i = 0; i < diagram->graph->root_count; i++) {
        const struct tri_graph_root *root = &diagram->graph->roots[i];
        if (i == 0 || !tri_same_group(&root[-1].link, &root->link))
            draw_group(diagram, root);
        struct tri_rect rect = tri_camera_rect(&canvas->camera, root->rect);
        bool nil = !tri_link_target(canvas->state, &root->link);
        tri_box(canvas, rect,
                (struct tri_look){.fill = theme->panel,
                                  .stroke = nil ? theme->faint : theme->muted,
                                  .radius = 4});
        if (diagram->zoom >= TRI_LEAST_LEGIBLE_ZOOM)
            tri_text(canvas, tri_inset(rect, 2, 0),
                     TRI_PEN(round(13 * diagram->zoom), nil ? theme->muted : theme->text,
                             TRI_CENTER | TRI_ELIDE),
                     root->label.text);
    }
}

static void draw_node(const struct tri_diagram *diagram, int index)
{
    struct tri_canvas *canvas = diagram->canvas;
    const struct tri_graph_node *node = &diagram->graph->nodes[index];
    bool exists = tri_state_color(canvas->state, node->object) != TRI_COLOR_FREE;
    if (!exists && node->born > canvas->state->step)
        return;
    const char *name = tri_object_name(canvas->state, node->object);
    struct tri_rect rect = tri_node_rect(diagram, index);
    if (tri_is_selected(canvas, TRI_THING(SPAN, tri_object_span(node->object))))
        tri_ring(canvas, rect, canvas->theme->selection);
    tri_object_tile(canvas, rect, node->object, name ? name : node->label.text);
}

static void draw_caption(const struct tri_diagram *diagram, int index, struct tri_pen pen,
                         const char *text, const char *term)
{
    struct tri_rect node = tri_node_rect(diagram, index);
    struct tri_xy center = {tri_center(node).x, tri_bottom(node) + 9 * MAX(diagram->zoom, 1)};
    pen.style |= TRI_CENTER | TRI_IF_CLEAR;
    double width = tri_text(diagram->canvas, tri_around(center, 90 * diagram->zoom, 14), pen, text);
    if (width)
        tri_explain(diagram->canvas, tri_around(center, width, 14), term);
}

/* Once marking has missed an object, it has missed all that is reachable and still unmarked. */
static bool is_lost(const struct tri_state *state, uint64_t object, bool reachable)
{
    bool at_fault = state->faults && state->fault_object == object;
    if (!tri_state_bit(state, TRI_BITS_ALLOC, object))
        return reachable || at_fault;
    bool marking_is_over = state->phase == TRI_PHASE_TERMINATION ||
                           tri_span_unswept(state, tri_state_span(state, tri_object_span(object)));
    return reachable && state->faults && !tri_state_bit(state, TRI_BITS_MARK, object) &&
           (at_fault || marking_is_over);
}

/* Says what only the whole graph tells: that an object is garbage, or was freed too soon. */
static void draw_fate(const struct tri_diagram *diagram, int index, const struct tri_reach *reach)
{
    const struct tri_theme *theme = diagram->canvas->theme;
    const struct tri_state *state = diagram->canvas->state;
    const struct tri_graph_node *node = &diagram->graph->nodes[index];
    enum tri_color color = tri_state_color(state, node->object);
    bool reachable = tri_reach_has(reach, node->object);
    struct tri_pen pen = {round(10.5 * diagram->zoom), theme->muted, 0};
    if (is_lost(state, node->object, reachable)) {
        tri_ring(diagram->canvas, tri_node_rect(diagram, index), theme->pause);
        draw_caption(diagram, index, TRI_PEN(pen.size + 1, theme->pause, TRI_BOLD), _("LOST"),
                     "lost-object");
    } else if (color == TRI_COLOR_FREE) {
        if (node->born <= state->step)
            draw_caption(diagram, index, pen, _("freed"), "free");
    } else if (!reachable && color >= TRI_COLOR_GRAY) {
        draw_caption(diagram, index, pen, _("floating"), "floating-garbage");
    } else if (!reachable) {
        draw_caption(diagram, index, pen, _("unreachable"), "unreachable");
    }
}

/* What the step's P is scanning, which stays put while its targets are shaded one by one. */
static uint64_t object_in_hand(const struct tri_step *step)
{
    const struct tri_p_state *p = tri_state_p(step->before, step->event.p);
    enum tri_event_code code = step->event.code;
    bool shading = code == TRI_EV_SHADE || code == TRI_EV_PUSH || code == TRI_EV_SPAN_PUSH;
    return shading && p->source == TRI_FROM_OBJECT ? p->object : 0;
}

static void keep_link(const struct tri_link *link, void *data)
{
    struct memory *memory = data;
    if (link->target == memory->focus && memory->holders->len < TRI_GRAPH_ROWS)
        g_array_append_val(memory->holders, *link);
}

/* The pointer by which a shortest path from a root arrives, if that is cheap to know. */
static const struct tri_link *way_in(struct memory *memory, const struct tri_state *state)
{
    if (!state->setup.reenactment || !state->ready || state->objects > MOST_OBJECTS_SEARCHED)
        return nullptr;
    if (!memory->paths)
        memory->paths = tri_reach_new(state);
    return tri_reach_link(memory->paths, memory->focus);
}

/* Only the selection is worth a search of the heap. For the step's object, roots will do. */
static void find_holders(struct memory *memory, const struct tri_canvas *canvas, bool selected)
{
    const struct tri_step *step = canvas->step;
    bool graph_changed = tri_event_specs[step->event.code].level == TRI_LEVEL_GRAPH &&
                         step->event.code != TRI_EV_SCAN_OBJECT;
    bool adjacent = memory->searched_at == step->number ||
                    (memory->searched_at + 1 == step->number && !graph_changed);
    memory->searched_at = step->number;
    if (selected && memory->held == memory->focus && adjacent)
        return;
    g_clear_pointer(&memory->holders, g_array_unref);
    memory->held = selected ? memory->focus : 0;
    if (selected) {
        memory->holders = tri_links_to(canvas->state, memory->focus, TRI_GRAPH_ROWS);
        return;
    }
    memory->holders = g_array_new(false, false, sizeof(struct tri_link));
    struct tri_link written;
    if (tri_slot_written(step, &written) && written.holder != TRI_HELD_BY_OBJECT)
        g_array_append_val(memory->holders, written);
    else if (canvas->state->g_count < MOST_GS_SEARCHED)
        tri_visit_roots(canvas->state, keep_link, memory);
    const struct tri_link *way = way_in(memory, canvas->state);
    if (way && way->holder == TRI_HELD_BY_OBJECT)
        g_array_append_vals(memory->holders, way, 1);
}

/* Steps that name no object leave the focus where it was. */
static uint64_t choose_focus(const struct tri_canvas *canvas, uint64_t last)
{
    const struct tri_step *step = canvas->step;
    uint64_t first_global = 0;
    const uint64_t candidates[] = {
        object_in_hand(step),
        tri_step_object(step),
        tri_state_color(step->after, last) != TRI_COLOR_FREE ? last : 0,
        tri_state_next_global(step->after, &first_global),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (candidates[i])
            return candidates[i];
    return tri_state_next_object(step->after, 0);
}

/* The pointer of the focus that the step writes or follows; it has no target if there is none. */
static struct tri_link pointer_in_use(const struct tri_step *step, uint64_t focus)
{
    struct tri_link link;
    if (tri_slot_written(step, &link) && link.holder == TRI_HELD_BY_OBJECT && link.owner == focus) {
        uint64_t target = tri_link_target(step->after, &link);
        link.target = target ? target : link.target;
        return link;
    }
    uint64_t first = tri_state_p(step->before, step->event.p)->oblet * OBLET_WORDS;
    uint64_t shaded = object_in_hand(step) == focus ? tri_step_object(step) : 0;
    link = (struct tri_link){TRI_HELD_BY_OBJECT, focus, first, 0};
    for (; shaded && link.index < first + OBLET_WORDS; link.index++) {
        link.target = tri_state_next_pointer(step->after, focus, &link.index);
        if (!link.target || link.target == shaded)
            return link;
    }
    link.target = 0;
    return link;
}

static void build_neighbourhood(struct memory *memory, struct tri_canvas *canvas)
{
    bool selected = canvas->shot->selection.kind == TRI_THING_OBJECT;
    memory->focus = selected ? canvas->shot->selection.id : choose_focus(canvas, memory->focus);
    memory->graph.node_count = memory->graph.root_count = 0;
    if (!memory->focus)
        return;
    find_holders(memory, canvas, selected);
    int rows = CLAMP((int)(canvas->body.height / TRI_NODE_PITCH_Y), 3, TRI_GRAPH_ROWS);
    struct tri_link wanted = pointer_in_use(canvas->step, memory->focus);
    tri_graph_around(&memory->graph, canvas->state, memory->focus, memory->holders, wanted, rows);
    tri_remark(canvas, nullptr, _("around %s, one of %s"),
               tri_label_object(canvas->state, memory->focus).text,
               tri_label_count(canvas->state->objects).text);
}

static double aim(struct tri_canvas *canvas, struct tri_rect bounds)
{
    struct tri_rect viewport = tri_inset(canvas->body, -6, -2);
    double zoom = MIN(MIN(viewport.width / bounds.width, viewport.height / bounds.height),
                      TRI_LARGEST_NATURAL_ZOOM);
    tri_camera_aim(
        &canvas->camera,
        (struct tri_camera){
            .world = bounds,
            .shown = tri_around(tri_center(bounds), viewport.width / zoom, viewport.height / zoom),
            .viewport = viewport,
            .narrowest = viewport.width / 3,
            .zooms_y = true,
        });
    return viewport.width / canvas->camera.shown.width;
}

/* Nodes change places only if the room's shape has changed by more than half. */
static void place(struct memory *memory, double width, double height, bool afresh)
{
    if (afresh || fabs(log(width / height / memory->shape)) > log(1.5)) {
        memory->columns = tri_graph_best_columns(&memory->graph, width, height);
        memory->shape = width / height;
    }
    tri_graph_place_all(&memory->graph, memory->columns, width, height);
}

static void survey_and_place(struct memory *memory, const struct tri_canvas *canvas)
{
    uint64_t steps = tri_recording_progress(canvas->shot->recording).steps;
    bool grown = memory->surveyed != steps + 1 && (memory->whole || !memory->surveyed);
    if (grown)
        memory->whole = tri_graph_of_recording(&memory->graph, canvas->shot->recording);
    memory->surveyed = steps + 1;
    struct tri_xy room = {ceil(canvas->body.width / ROOM_GRAIN),
                          ceil(canvas->body.height / ROOM_GRAIN)};
    if (memory->whole && (grown || room.x != memory->room.x || room.y != memory->room.y))
        place(memory, room.x * ROOM_GRAIN, room.y * ROOM_GRAIN, grown);
    memory->room = room;
}

static void draw(struct tri_canvas *canvas)
{
    struct memory *memory = canvas->memory;
    tri_show_use_before_exit(canvas);
    survey_and_place(memory, canvas);
    if (!memory->whole)
        build_neighbourhood(memory, canvas);
    if (canvas->shot->interactive)
        tri_remark(canvas, nullptr, "%s", _("click one: why this colour?"));
    if (!memory->graph.node_count) {
        tri_notice(canvas, _("The heap holds no objects."));
        return;
    }

    g_autoptr(GArray) arrows = g_array_new(false, false, sizeof(struct tri_curve));
    struct tri_diagram diagram = {canvas, &memory->graph, aim(canvas, memory->graph.bounds),
                                  arrows};
    tri_viewport_begin(canvas, canvas->camera.viewport);
    draw_roots(&diagram);
    tri_draw_pointers(&diagram);
    for (int i = 0; i < diagram.graph->node_count; i++)
        draw_node(&diagram, i);
    tri_label_pointers(&diagram);
    if (memory->whole && diagram.zoom >= TRI_LEAST_LEGIBLE_ZOOM && canvas->state->ready) {
        g_autoptr(TriReach) reach = tri_reach_new(canvas->state);
        for (int i = 0; i < diagram.graph->node_count; i++)
            draw_fate(&diagram, i, reach);
    }
    tri_viewport_end(canvas);
}

static void forget(void *data)
{
    struct memory *memory = data;
    g_clear_pointer(&memory->holders, g_array_unref);
    g_clear_pointer(&memory->paths, tri_reach_free);
}

const struct tri_view_class tri_objects_view = {
    .name = "objects",
    .title = N_("Objects"),
    .term = "tricolor",
    .zooms = true,
    .least_width = 260,
    .least_height = 160,
    .lack = lack,
    .draw = draw,
    .memory_size = sizeof(struct memory),
    .forget = forget,
};
