/* gui/scene/flowchart.c: how marking ends: the current node, the path taken, and why a round
 * had to be repeated. */
#include "gui/scene/protocols.h"
#include "gui/scene/view.h"
#include "trace/story/glossary.h"

enum { LANES = 34, SIDE_GAP = 28, RETRY_HEIGHT = 17, RETRIES_SHOWN = 2, MOST_BENDS = 6 };
enum { WIDEST_CHART = 470, RETRIES_WIDTH = 280 };

struct sheet {
    struct tri_canvas *canvas;
    const struct tri_flow_chart *chart;
    struct tri_rect main, side; /* the two columns */
    double pitch, box_height, text_size;
    uint32_t path; /* the edges to show as taken */
};

/* nullptr if the node is not shown. */
static const struct tri_flow_box *box_of(const struct sheet *sheet, enum tri_node node)
{
    for (const struct tri_flow_box *box = sheet->chart->boxes; box->label; box++)
        if (box->node == node)
            return box->flags & TRI_BOX_LEAKS_ONLY && !sheet->canvas->state->finds_leaks ? nullptr
                                                                                         : box;
    return nullptr;
}

static struct tri_rect rect_of(const struct sheet *sheet, const struct tri_flow_box *box)
{
    struct tri_rect column = box->flags & TRI_BOX_ASIDE ? sheet->side : sheet->main;
    return (struct tri_rect){column.x, column.y + box->row * sheet->pitch, column.width,
                             sheet->box_height};
}

struct course {
    struct tri_xy points[MOST_BENDS];
    size_t count;
};

static struct course plot_course(const struct sheet *sheet, const struct tri_flow_arrow *arrow,
                                 struct tri_rect from, struct tri_rect to)
{
    struct tri_xy a = tri_center(from), b = tri_center(to);
    double inner = sheet->main.x - LANES + 10, outer = sheet->main.x - LANES;
    double right = tri_right(sheet->main), between = right + SIDE_GAP * 0.4;
    double under = tri_bottom(sheet->main) - (sheet->pitch - sheet->box_height) / 2;
    switch (arrow->route) {
    case TRI_ROUTE_ASIDE:
        return (struct course){{{right, a.y}, {between, a.y}, {between, b.y}, {to.x, b.y}}, 4};
    case TRI_ROUTE_BACK_RIGHT:
        return (struct course){{{a.x, from.y}, {a.x, b.y}, {right, b.y}}, 3};
    case TRI_ROUTE_BACK_LEFT:
        return (struct course){{{from.x, a.y}, {inner, a.y}, {inner, b.y}, {to.x, b.y}}, 4};
    case TRI_ROUTE_AROUND:
        return (struct course){
            {{a.x, tri_bottom(from)}, {a.x, under}, {outer, under}, {outer, b.y}, {to.x, b.y}}, 5};
    case TRI_ROUTE_SKIP:
        return (struct course){
            {{right, a.y}, {right + SIDE_GAP, a.y}, {right + SIDE_GAP, b.y}, {right, b.y}}, 4};
    default:
        return (struct course){{{a.x + arrow->shift, tri_bottom(from)}, {a.x + arrow->shift, to.y}},
                               2};
    }
}

static double leg_length(const struct course *course, size_t leg)
{
    struct tri_xy a = course->points[leg], b = course->points[leg + 1];
    return fabs(b.x - a.x) + fabs(b.y - a.y);
}

static struct tri_xy along_course(const struct course *course, double part)
{
    double left = 0;
    for (size_t leg = 0; leg + 1 < course->count; leg++)
        left += leg_length(course, leg) * part;
    for (size_t leg = 0; leg + 1 < course->count; leg++) {
        double length = leg_length(course, leg);
        if (left < length)
            return tri_between(course->points[leg], course->points[leg + 1], left / length);
        left -= length;
    }
    return course->points[course->count - 1];
}

static void label_arrow(const struct sheet *sheet, const struct tri_flow_arrow *arrow,
                        struct tri_xy start)
{
    double x = arrow->route == TRI_ROUTE_BACK_LEFT ? start.x - 24 : start.x;
    tri_text(sheet->canvas, (struct tri_rect){x, start.y + 2, 25, 14},
             TRI_PEN(11, sheet->canvas->theme->muted, TRI_CENTER), _(arrow->label));
}

static void draw_arrow(const struct sheet *sheet, const struct tri_flow_arrow *arrow)
{
    struct tri_canvas *canvas = sheet->canvas;
    const struct tri_flow_box *from = box_of(sheet, tri_edge_ends[arrow->edge].from);
    const struct tri_flow_box *to = box_of(sheet, tri_edge_ends[arrow->edge].to);
    if (!from || !to)
        return;
    struct course course = plot_course(sheet, arrow, rect_of(sheet, from), rect_of(sheet, to));
    bool taken = sheet->path >> arrow->edge & 1;
    struct tri_look look = {.stroke = taken ? canvas->theme->accent : canvas->theme->muted,
                            .line = taken ? 2.2 : 1.1};
    struct tri_thing thing = TRI_THING(EDGE, arrow->edge);
    if (tri_is_selected(canvas, thing))
        look.stroke = canvas->theme->selection;
    tri_elbow_arrow(canvas, course.points, course.count, look);
    if (arrow->label)
        label_arrow(sheet, arrow, course.points[0]);
    tri_offer(canvas, tri_around(along_course(&course, 0.5), 14, 14), thing, nullptr);

    const struct tri_event *event = &canvas->step->event;
    if (event->code == TRI_EV_EDGE && event->field[1] == arrow->edge && canvas->progress < 1)
        tri_dot(canvas, along_course(&course, canvas->progress), 5, canvas->theme->accent);
}

static bool on_path(const struct sheet *sheet, enum tri_node node)
{
    for (const struct tri_flow_arrow *arrow = sheet->chart->arrows; arrow->route; arrow++) {
        struct tri_edge_ends ends = tri_edge_ends[arrow->edge];
        if (sheet->path >> arrow->edge & 1 && (ends.from == node || ends.to == node))
            return true;
    }
    return false;
}

static bool is_current(const struct tri_state *state, enum tri_node node)
{
    if (state->phase == TRI_PHASE_OFF)
        return state->setup.termination == TRI_PROTOCOL_ONE_PAUSE && node == TRI_NODE_MARKING &&
               !state->pausing;
    return state->flow.node == node;
}

static void draw_outline(struct tri_canvas *canvas, struct tri_rect rect, bool decision,
                         struct tri_look look)
{
    if (!decision) {
        tri_box(canvas, rect, look);
        return;
    }
    double tip = rect.height * 0.4, middle = tri_center(rect).y, right = tri_right(rect);
    struct tri_xy corners[] = {
        {rect.x, middle}, {rect.x + tip, rect.y},          {right - tip, rect.y},
        {right, middle},  {right - tip, tri_bottom(rect)}, {rect.x + tip, tri_bottom(rect)},
    };
    tri_polygon(canvas, corners, G_N_ELEMENTS(corners), look);
}

static const char *term_of(enum tri_node node)
{
    char key[32];
    g_snprintf(key, sizeof key, "node-%s", tri_node_words.word[node]);
    const struct tri_term *term = tri_glossary_find(key);
    return term ? term->key : nullptr;
}

static void draw_box(const struct sheet *sheet, const struct tri_flow_box *box)
{
    struct tri_canvas *canvas = sheet->canvas;
    const struct tri_theme *theme = canvas->theme;
    struct tri_rect rect = rect_of(sheet, box);
    double lit = tri_mix(is_current(canvas->step->before, box->node),
                         is_current(canvas->state, box->node), canvas->progress);
    bool passed = on_path(sheet, box->node), paused = box->flags & TRI_BOX_PAUSED;
    tri_rgb color = paused ? theme->pause : theme->accent;
    struct tri_look look = {
        .fill = tri_blend(tri_blend(theme->panel, color, passed ? 0.16 : 0), color, lit),
        .stroke = paused || passed || lit > 0 ? color : theme->faint,
        .radius = 7,
        .line = 1.4,
    };
    draw_outline(canvas, rect, box->flags & TRI_BOX_DECISION, look);
    struct tri_pen pen = {sheet->text_size, lit > 0.5 ? theme->on_accent : theme->text,
                          TRI_CENTER | (lit > 0.5 ? TRI_BOLD : 0)};
    tri_text(canvas, tri_inset(rect, box->flags & TRI_BOX_ASIDE ? 3 : 8, 0), pen, _(box->label));
    tri_offer(canvas, rect, TRI_THING(NODE, box->node), term_of(box->node));
}

/* Hollow until the barrier reaches the P; then a tick, or "!" if it had published work. */
static void draw_visit(struct tri_canvas *canvas, struct tri_rect cell, int p)
{
    const struct tri_theme *theme = canvas->theme;
    const struct tri_p_state *state = tri_state_p(canvas->state, p);
    tri_rgb color = state->visit_flushed ? theme->barrier : theme->accent;
    struct tri_look look = {.fill = state->visited ? color : theme->panel,
                            .stroke = state->visited ? color : theme->faint,
                            .radius = cell.height > 12 ? 5 : 0};
    tri_box(canvas, cell, look);
    const char *sign = !state->visited ? "" : state->visit_flushed ? " !" : " ✓";
    if (cell.height > 13 && cell.width > 30)
        tri_textf(
            canvas, cell,
            TRI_PEN(11, state->visited ? theme->on_accent : theme->muted, TRI_BOLD | TRI_CENTER),
            "%s%s", tri_label_p(p).text, sign);
    tri_offer(canvas, cell, TRI_THING(P, p), "ragged-barrier");
}

static void draw_visits(const struct sheet *sheet, const struct tri_flow_box *box)
{
    unsigned procs = (unsigned)MAX(sheet->canvas->state->procs, 1);
    unsigned columns = procs <= 8 ? 2 : (unsigned)ceil(sqrt(procs));
    unsigned rows = (procs + columns - 1) / columns;
    double gap = procs <= 16 ? 3 : procs <= 64 ? 1.5 : 0, left = tri_right(sheet->main) + 8;
    double width = tri_right(sheet->side) - left;
    double height = MIN(rows * MIN(width / columns, 23), 2 * sheet->pitch + sheet->box_height);
    struct tri_xy center = {left + width / 2, tri_center(rect_of(sheet, box)).y};
    for (unsigned p = 0; p < procs; p++)
        draw_visit(sheet->canvas,
                   tri_grid_cell(tri_around(center, width, height), columns, rows, gap, p), (int)p);
}

static char *describe_retry(const struct tri_state *state, const struct tri_retry *retry)
{
    struct tri_label p = tri_label_p(retry->p), object = tri_label_object(state, retry->object);
    unsigned round = retry->round;
    if (retry->edge == TRI_EDGE_MORE_ROOTS)
        return g_strdup_printf(_("Restart after round %u: a blocked G may run"), round);
    if (retry->edge == TRI_EDGE_VERDICT)
        return g_strdup_printf(_("Restart after round %u: the leak verdict is in"), round);
    if (retry->edge == TRI_EDGE_FLUSHED && retry->object)
        return g_strdup_printf(_("Round %u failed: %s published %s"), round, p.text, object.text);
    if (retry->edge == TRI_EDGE_FLUSHED)
        return g_strdup_printf(_("Round %u failed: %s published work"), round, p.text);
    if (retry->p == TRI_NO_P && retry->object)
        return g_strdup_printf(_("Restart after round %u: %s was queued"), round, object.text);
    if (retry->p == TRI_NO_P)
        return g_strdup_printf(_("Restart after round %u: global work was left"), round);
    if (retry->object)
        return g_strdup_printf(_("Restart after round %u: %s held %s"), round, p.text, object.text);
    return g_strdup_printf(_("Restart after round %u: %s held work"), round, p.text);
}

static void draw_retries(struct tri_canvas *canvas, struct tri_rect area)
{
    const struct tri_flow *flow = &canvas->state->flow;
    if (!flow->retry_count && flow->round)
        tri_text(canvas, tri_cut_top(&area, RETRY_HEIGHT), TRI_PEN(12, canvas->theme->muted, 0),
                 _("No round has failed in this cycle."));
    for (uint32_t age =
             MIN(MIN(flow->retry_count, TRI_RETRIES_KEPT), (uint32_t)(area.height / RETRY_HEIGHT));
         age--;) {
        const struct tri_retry *retry = tri_flow_retry(flow, age);
        if (!retry)
            continue;
        struct tri_rect line = tri_cut_top(&area, RETRY_HEIGHT);
        g_autofree char *text = describe_retry(canvas->state, retry);
        bool selected = tri_is_selected(canvas, TRI_THING(OBJECT, retry->object)) ||
                        tri_is_selected(canvas, TRI_THING(P, retry->p));
        tri_rgb color = selected ? canvas->theme->selection : canvas->theme->barrier;
        line.width =
            tri_text(canvas, line, TRI_PEN(12, color, TRI_ELIDE | (age ? 0 : TRI_BOLD)), text);
        tri_offer(canvas, line, TRI_THING(STEP, retry->step), nullptr);
    }
}

static struct sheet lay_out(struct tri_canvas *canvas, const struct tri_flow_chart *chart)
{
    struct tri_rect body = canvas->body;
    double pitch = MIN(body.height / chart->rows, chart->rows > 5 ? 62 : 84),
           width = MIN(body.width, WIDEST_CHART);
    body =
        (struct tri_rect){tri_center(body).x - width / 2, body.y + 2, width, pitch * chart->rows};
    struct sheet sheet = {.canvas = canvas, .chart = chart, .pitch = pitch};
    sheet.box_height = MIN(pitch - 12, MIN(pitch * 0.68, 46));
    sheet.text_size = round(MIN(MIN(width / 26, sheet.box_height * 0.68), 16));
    sheet.side = tri_cut_right(&body, width * 0.2);
    tri_cut_right(&body, SIDE_GAP);
    tri_cut_left(&body, LANES + 1);
    sheet.main = body;
    sheet.path = canvas->state->flow.path;
    return sheet;
}

static const char *lack(const struct tri_state *state)
{
    if (!state->setup.imported)
        return nullptr;
    return _("Go's traces and logs do not tell how marking came to an end. Open a heap dump, a "
             "sample or a scenario to follow gcMarkDone.");
}

static void draw(struct tri_canvas *canvas)
{
    const struct tri_state *state = canvas->state;
    enum tri_protocol protocol = state->setup.termination;
    const struct tri_flow_chart *chart = &tri_flow_charts[protocol];
    if (protocol == TRI_PROTOCOL_RAGGED && state->flow.round)
        tri_remark(canvas, "ragged-barrier", _("round %u"), state->flow.round);
    if (protocol == TRI_PROTOCOL_MARK_1_AND_2 && state->phase == TRI_PHASE_MARK)
        tri_remark(canvas, nullptr, "%s", state->flow.mark_2 ? _("in mark 2") : _("in mark 1"));
    else
        tri_remark(canvas, nullptr, "%s", _(chart->name));
    if (protocol == TRI_PROTOCOL_RAGGED && canvas->body.width > WIDEST_CHART + RETRIES_WIDTH) {
        draw_retries(canvas, tri_cut_right(&canvas->body, RETRIES_WIDTH));
    } else if (protocol == TRI_PROTOCOL_RAGGED) {
        double lines = CLAMP(floor((canvas->body.height - 460) / RETRY_HEIGHT), RETRIES_SHOWN, 4);
        draw_retries(canvas, tri_cut_bottom(&canvas->body, lines * RETRY_HEIGHT));
    }

    struct sheet sheet = lay_out(canvas, chart);
    for (unsigned taken = 0; taken <= 1; taken++) /* where arrows share a line, the path wins */
        for (const struct tri_flow_arrow *arrow = chart->arrows; arrow->route; arrow++)
            if ((sheet.path >> arrow->edge & 1) == taken)
                draw_arrow(&sheet, arrow);
    for (const struct tri_flow_box *box = chart->boxes; box->label; box++) {
        if (box_of(&sheet, box->node))
            draw_box(&sheet, box);
        if (box->flags & TRI_BOX_VISITS_PS)
            draw_visits(&sheet, box);
    }
}

const struct tri_view_class tri_flowchart_view = {
    .name = "flowchart",
    .title = N_("Ending the mark"),
    .term = "gcmarkdone",
    .least_width = 340,
    .least_height = 400,
    .lack = lack,
    .draw = draw,
};
