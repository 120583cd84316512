/* gui/scene/visits.c: the order in which one cycle's marking visited memory.
 *
 * Marking object by object scatters its visits over the heap. Green Tea lets a span collect
 * gray objects and scans them together, which shows as level runs and sweeps of rising address. */
#include "gui/scene/chart.h"
#include "gui/scene/view.h"

enum { SAMPLES = 6000, FEW_STEPS = 400, TILE = 26 };

struct scatter {
    const struct tri_chart *chart;
    GArray *visits;
    struct tri_rect band;
    uint64_t low, high; /* spans */
    unsigned slots;     /* the most that any of them is seen to have */
};

/* A visit does not tell its slot's size, so a span's slots are spread over its first page. */
static struct tri_xy point_of(const struct scatter *scatter, guint index)
{
    struct tri_visit visit = g_array_index(scatter->visits, struct tri_visit, index);
    double page = (double)(tri_object_span(visit.object) - scatter->low) +
                  (tri_object_slot(visit.object) + 0.5) / scatter->slots;
    return (struct tri_xy){tri_chart_x(scatter->chart, visit.step),
                           tri_bottom(scatter->band) -
                               scatter->band.height * page /
                                   (double)(scatter->high - scatter->low + 1)};
}

/* Reads the visits and draws the frame round them. The caller frees the visits. */
static struct scatter begin_scatter(const struct tri_chart *chart)
{
    struct tri_canvas *canvas = chart->canvas;
    struct tri_range range = chart->range;
    range.columns = SAMPLES;
    struct scatter scatter = {
        chart, tri_timeline_visits(canvas->shot->recording, range), chart->plot, UINT64_MAX, 0, 1};
    for (guint i = 0; i < scatter.visits->len; i++) {
        uint64_t object = g_array_index(scatter.visits, struct tri_visit, i).object;
        scatter.low = MIN(scatter.low, tri_object_span(object));
        scatter.high = MAX(scatter.high, tri_object_span(object));
        scatter.slots = MAX(scatter.slots, tri_object_slot(object) + 1);
    }
    struct tri_rect top = tri_cut_top(&scatter.band, 15),
                    bottom = tri_cut_bottom(&scatter.band, 17);
    tri_fill(canvas, scatter.band, canvas->theme->well);
    if (scatter.visits->len) {
        struct tri_pen pen = {10.5, canvas->theme->muted, 0};
        tri_textf(canvas, top, pen, _("high addresses: span %lu"), scatter.high);
        bottom.y -= 1;
        tri_textf(canvas, bottom, pen, _("low addresses: span %lu"), scatter.low);
    }
    return scatter;
}

static bool in_selected_span(const struct tri_canvas *canvas, uint64_t object)
{
    return tri_is_selected(canvas, TRI_THING(SPAN, tri_object_span(object)));
}

static void paint_dots(const struct tri_chart *chart)
{
    struct tri_canvas *canvas = chart->canvas;
    struct scatter scatter = begin_scatter(chart);
    double size = scatter.visits->len > 400 ? 2 : 5;
    for (guint i = 0; i < scatter.visits->len; i++) {
        uint64_t object = g_array_index(scatter.visits, struct tri_visit, i).object;
        if (in_selected_span(canvas, object) || tri_is_selected(canvas, TRI_THING(OBJECT, object)))
            tri_dot(canvas, point_of(&scatter, i), 4.5, canvas->theme->selection);
        else
            tri_fill(canvas, tri_around(point_of(&scatter, i), size, size), canvas->theme->accent);
    }
    g_array_unref(scatter.visits);
}

/* So few that each can be its object's tile, with an arrow to the next. */
static void draw_tiles(const struct tri_chart *chart, struct tri_rect ruler)
{
    struct tri_canvas *canvas = chart->canvas;
    tri_viewport_begin(canvas, chart->plot);
    struct scatter scatter = begin_scatter(chart);
    tri_viewport_end(canvas);
    tri_chart_now(chart, ruler); /* under the tiles */
    tri_viewport_begin(canvas, chart->plot);
    scatter.band = tri_inset(scatter.band, 0, TILE / 2.0);
    struct tri_rect last = {};
    for (guint i = 1; i < scatter.visits->len; i++) {
        struct tri_xy from = point_of(&scatter, i - 1), to = point_of(&scatter, i);
        double length = hypot(to.x - from.x, to.y - from.y);
        if (length > TILE * 1.5)
            tri_arrow(canvas,
                      tri_curve_part(tri_curve_bent(from, to, 0), 0, 1 - TILE * 0.7 / length),
                      (struct tri_look){.stroke = canvas->theme->accent});
    }
    for (guint i = 0; i < scatter.visits->len; i++) {
        uint64_t object = g_array_index(scatter.visits, struct tri_visit, i).object;
        struct tri_rect tile = tri_around(point_of(&scatter, i), TILE, TILE);
        bool clear = !tri_overlaps(tile, last);
        if (in_selected_span(canvas, object))
            tri_ring(canvas, tile, canvas->theme->selection);
        tri_object_tile(canvas, tile, object,
                        clear ? tri_state_name(canvas->state, TRI_NAMED_OBJECT, object) : nullptr);
        last = clear ? tile : last;
    }
    g_array_unref(scatter.visits);
    tri_viewport_end(canvas);
}

static void draw_figure(struct tri_canvas *canvas, struct tri_rect cell, const char *figure,
                        const char *caption, const char *term)
{
    tri_explain(canvas, cell, term);
    tri_text(canvas, tri_cut_top(&cell, 26), TRI_PEN(20, canvas->theme->text, TRI_BOLD), figure);
    tri_text(canvas, cell, TRI_PEN(11.5, canvas->theme->muted, 0), caption);
}

static void draw_mean(struct tri_canvas *canvas, struct tri_rect cell, uint64_t sum, uint64_t count,
                      const char *caption, const char *term)
{
    char mean[32] = "–";
    if (count)
        g_snprintf(mean, sizeof mean, "%.1f", (double)sum / (double)count);
    draw_figure(canvas, cell, mean, caption, term);
}

static void draw_figures(struct tri_canvas *canvas, struct tri_rect row)
{
    const struct tri_state *state = canvas->state;
    row.width = MIN(row.width, 560);
    draw_figure(canvas, tri_grid_cell(row, 3, 1, 6, 0), tri_label_count(state->marked_objects).text,
                _("objects marked"), "mark-bit");
    draw_mean(canvas, tri_grid_cell(row, 3, 1, 6, 1), state->blackened, state->span_stays,
              _("in a row from one span"), "locality");
    if (state->setup.green_tea)
        draw_mean(canvas, tri_grid_cell(row, 3, 1, 6, 2), state->span_scan_objects,
                  state->span_scans, _("objects per span scan"), "green-tea");
}

static void draw(struct tri_canvas *canvas)
{
    struct tri_recording *recording = canvas->shot->recording;
    size_t begun = tri_timeline_cycles_begun(recording, TRI_AXIS_STEPS, canvas->step->number);
    struct tri_cycle_summary cycle;
    if (!tri_timeline_cycle(recording, begun ? begun - 1 : 0, &cycle)) {
        tri_notice(canvas, _("No cycle has begun, so marking has visited nothing."));
        return;
    }
    tri_remark(canvas, canvas->state->setup.green_tea ? "green-tea" : "object-marker", "%s",
               canvas->state->setup.green_tea ? _("Green Tea") : _("object marking"));
    tri_remark(canvas, nullptr, _("address by step, cycle %s"), tri_label_count(cycle.number).text);

    struct tri_rect body = canvas->body;
    draw_figures(canvas, tri_cut_top(&body, 44));
    tri_cut_top(&body, 4);
    struct tri_rect ruler = tri_cut_bottom(&body, 16);
    struct tri_chart chart =
        tri_chart_over(canvas, body, TRI_AXIS_STEPS, cycle.begin.step, cycle.sweep_begin.step + 1);
    if (chart.range.to - chart.range.from <= FEW_STEPS && canvas->state->source_lines) {
        draw_tiles(&chart, ruler);
    } else {
        tri_chart_backdrop(&chart, paint_dots);
        tri_chart_now(&chart, ruler);
    }
    tri_chart_ruler(&chart, ruler);
}

const struct tri_view_class tri_visits_view = {
    .name = "visits",
    .title = N_("Memory visits"),
    .zooms = true,
    .least_width = 390,
    .least_height = 190,
    .lack = tri_lacks_objects,
    .draw = draw,
    .pick = tri_chart_pick,
    .memory_size = sizeof(struct tri_chart_memory),
    .forget = tri_chart_forget,
};
