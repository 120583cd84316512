/* gui/scene/timeline.c: the whole recording at a glance: the heap's curve, and a lane a P. */
#include "gui/scene/chart.h"
#include "gui/scene/view.h"

enum {
    LABELS_WIDTH = 40,
    RULER_HEIGHT = 17,
    USUAL_LANE = 30,
    LOWEST_ENTRY = 14,
    NARROWEST_BAR = 4,
    NARROWEST_PAUSE = 2,
    PAUSE_SPACING = 12,
    MOST_BARS = 8000
};

/* A gctrace log has one lane, for the collector as a whole. */
static bool has_ps(const struct tri_canvas *canvas)
{
    return canvas->state->setup.imported != TRI_IMPORTED_LOG;
}

static int lane_count(const struct tri_canvas *canvas)
{
    return !has_ps(canvas) ? 1 : MAX(tri_recording_progress(canvas->shot->recording).procs, 1);
}

static struct tri_rect lanes_of(const struct tri_chart *chart)
{
    struct tri_rect plot = chart->plot;
    int lanes = lane_count(chart->canvas);
    double share = lanes > 2 ? 0.7 : 0.27 * lanes + 0.05;
    return tri_cut_bottom(&plot,
                          MIN(lanes * MAX(USUAL_LANE, plot.height / 5), plot.height * share));
}

static struct tri_rect lane_of(const struct tri_chart *chart, int p)
{
    struct tri_rect lanes = lanes_of(chart);
    int count = lane_count(chart->canvas);
    return tri_grid_cell(lanes, 1, count, lanes.height / count > 8 ? 2 : 0, p);
}

static struct tri_rect heap_band(const struct tri_chart *chart)
{
    struct tri_rect band = chart->plot;
    band.height = lanes_of(chart).y - band.y;
    return tri_inset(band, 0, 3);
}

/* Where many stretches share a few pixels, each activity gets its part of the lane's height. */
static void draw_shares(struct tri_canvas *canvas, struct tri_rect rect, const struct tri_bar *bar)
{
    static const enum tri_activity from_bottom[] = {
        TRI_DOING_PAUSE,     TRI_DOING_ASSIST,     TRI_DOING_MARK_DONE,
        TRI_DOING_DEDICATED, TRI_DOING_FRACTIONAL, TRI_DOING_IDLE_MARK,
        TRI_DOING_SWEEP,     TRI_DOING_RUNTIME,    TRI_DOING_PROGRAM,
    };
    double unit = rect.height / TRI_BAR_PARTS;
    for (size_t i = 0; i < G_N_ELEMENTS(from_bottom); i++)
        if (bar->parts[from_bottom[i]])
            tri_fill(canvas, tri_cut_bottom(&rect, unit * bar->parts[from_bottom[i]]),
                     tri_activity_color(canvas->theme, from_bottom[i]));
}

static void draw_bar(const struct tri_chart *chart, struct tri_rect lane, const struct tri_bar *bar)
{
    struct tri_canvas *canvas = chart->canvas;
    struct tri_rect rect = tri_chart_stretch(chart, lane, bar->begin, bar->end);
    tri_rgb color = tri_activity_color(canvas->theme, bar->activity);
    if (bar->g && tri_is_selected(canvas, TRI_THING(G, bar->g)))
        color = canvas->theme->selection;
    if (bar->mixed && rect.height >= 8) {
        draw_shares(canvas, rect, bar);
        return;
    }
    if (rect.width < 8 || rect.height < 8) {
        tri_fill(canvas, rect, color);
        return;
    }
    rect.width -= 1;
    tri_box(canvas, rect, (struct tri_look){.fill = color, .stroke = TRI_NO_COLOR, .radius = 3});
    if (rect.height < 12)
        return;
    struct tri_label name = tri_label_g(canvas->state, bar->g);
    const char *label = tri_activity_name(bar->activity);
    if (bar->activity == TRI_DOING_PROGRAM && bar->g)
        label = name.text;
    else if (bar->activity == TRI_DOING_DEDICATED && !has_ps(canvas))
        label = _("marking");
    tri_text(canvas, tri_inset(tri_intersection(rect, chart->plot), 4, 0),
             TRI_PEN(11, canvas->theme->on_accent, TRI_IF_CLEAR), label);
}

static void paint_lanes(const struct tri_chart *chart)
{
    int lanes = lane_count(chart->canvas);
    struct tri_range range = chart->range;
    range.columns =
        CLAMP((unsigned)(chart->plot.width / NARROWEST_BAR), 1, MOST_BARS / (unsigned)lanes);
    tri_fill(chart->canvas, lanes_of(chart), chart->canvas->theme->well);
    for (int p = 0; p < lanes; p++) {
        g_autoptr(GArray) bars = tri_timeline_lane(chart->canvas->shot->recording, p, range);
        struct tri_rect lane = lane_of(chart, p);
        for (guint i = 0; i < bars->len; i++)
            draw_bar(chart, lane, &g_array_index(bars, struct tri_bar, i));
    }
}

/* A pause too short to see gets a line across the lanes, unless the lines would hide them. */
static void paint_pauses(const struct tri_chart *chart, struct tri_rect band)
{
    const struct tri_theme *theme = chart->canvas->theme;
    g_autoptr(GArray) pauses = tri_timeline_pauses(chart->canvas->shot->recording, chart->range);
    bool few = pauses->len * PAUSE_SPACING < chart->plot.width;
    tri_cut_top(&band, band.height - 1);
    band.height = 3;
    for (guint i = 0; i < pauses->len; i++) {
        const struct tri_bar *pause = &g_array_index(pauses, struct tri_bar, i);
        struct tri_rect rect = tri_chart_stretch(chart, band, pause->begin, pause->end);
        if (few && rect.width < NARROWEST_PAUSE)
            rect = (struct tri_rect){rect.x, rect.y, NARROWEST_PAUSE,
                                     tri_bottom(chart->plot) - rect.y};
        tri_fill(chart->canvas, rect, theme->pause);
    }
}

/* Numbers the cycles, if there is room. */
static void paint_cycles(const struct tri_chart *chart, struct tri_rect band)
{
    struct tri_canvas *canvas = chart->canvas;
    struct tri_recording *recording = canvas->shot->recording;
    struct tri_cycle_range shown = tri_chart_cycles(chart, 50);
    struct tri_cycle_summary cycle;
    for (size_t i = shown.first; i < shown.end && tri_timeline_cycle(recording, i, &cycle); i++) {
        struct tri_rect rect =
            tri_intersection(tri_chart_stretch(chart, band, cycle.begin, TRI_NOT_YET), chart->plot);
        tri_textf(canvas, tri_inset(tri_cut_bottom(&rect, 16), 3, 0),
                  TRI_PEN(10.5, canvas->theme->muted, TRI_IF_CLEAR | TRI_BACKED), _("cycle %s"),
                  tri_label_count(cycle.number).text);
    }
}

static void paint(const struct tri_chart *chart)
{
    struct tri_rect band = heap_band(chart);
    struct tri_heap_curve curve = tri_heap_curve_read(chart);
    tri_heap_curve_draw(chart, &curve, band, TRI_HEAP);
    tri_heap_curve_draw(chart, &curve, band, TRI_GOAL);
    g_free(curve.columns);
    paint_cycles(chart, band);
    paint_lanes(chart);
    paint_pauses(chart, band);
}

static void draw_labels(const struct tri_chart *chart, struct tri_rect column)
{
    struct tri_canvas *canvas = chart->canvas;
    struct tri_pen pen = {11.5, canvas->theme->muted, TRI_IF_CLEAR};
    struct tri_rect band = heap_band(chart);
    struct tri_rect label = {column.x, band.y, column.width - 6, band.height};
    tri_text(canvas, label, pen, _("heap"));
    tri_explain(canvas, label, "heap-live");
    for (int p = 0; p < lane_count(canvas); p++) {
        struct tri_rect lane = lane_of(chart, p);
        label.y = lane.y;
        label.height = lane.height;
        if (!has_ps(canvas)) {
            tri_text(canvas, label, pen, _("GC"));
            tri_explain(canvas, label, "cycle");
            break;
        }
        if (lane.height >= 8 || p % 16 == 0)
            tri_text(canvas, label, pen, tri_label_p(p).text);
        tri_offer(canvas, label, TRI_THING(P, p), "p");
    }
}

static bool may_appear(const struct tri_setup *setup, enum tri_activity activity)
{
    if (setup->imported == TRI_IMPORTED_LOG)
        return activity == TRI_DOING_DEDICATED || activity == TRI_DOING_PAUSE;
    if (setup->imported)
        return activity != TRI_DOING_MARK_DONE && activity != TRI_DOING_RUNTIME;
    return setup->detail >= TRI_LEVEL_OBJECTS ||
           (activity != TRI_DOING_PROGRAM && activity != TRI_DOING_RUNTIME);
}

/* The last entries give way in a low timeline. */
static void draw_legend(struct tri_canvas *canvas, struct tri_rect column)
{
    static const struct entry {
        enum tri_activity activity;
        const char *label, *term;
    } entries[] = {
        {TRI_DOING_DEDICATED, N_("marking"), "mark-worker"},
        {TRI_DOING_PAUSE, N_("pause"), "stop-the-world"},
        {TRI_DOING_ASSIST, N_("assist"), "assist"},
        {TRI_DOING_SWEEP, N_("sweep"), "sweep"},
        {TRI_DOING_PROGRAM, N_("program"), "mutator"},
        {TRI_DOING_RUNTIME, N_("runtime"), "runtime"},
        {TRI_DOING_MARK_DONE, N_("gcMarkDone"), "gcmarkdone"},
    };
    const struct entry *shown[G_N_ELEMENTS(entries)];
    unsigned count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(entries) && (count + 1) * LOWEST_ENTRY <= column.height;
         i++)
        if (may_appear(&canvas->state->setup, entries[i].activity))
            shown[count++] = &entries[i];
    column = tri_around(tri_center(column), column.width, MIN(column.height, 16.0 * count));
    for (unsigned i = 0; i < count; i++) {
        struct tri_rect row = tri_grid_cell(column, 1, count, 0, i);
        tri_legend_entry(canvas, &row, tri_activity_color(canvas->theme, shown[i]->activity),
                         _(shown[i]->label), shown[i]->term);
    }
}

static void draw(struct tri_canvas *canvas)
{
    struct tri_rect body = tri_inset(canvas->body, 0, 3);
    struct tri_rect legend = tri_cut_right(&body, 94), labels = tri_cut_left(&body, LABELS_WIDTH);
    struct tri_rect ruler = tri_cut_bottom(&body, RULER_HEIGHT);
    struct tri_chart chart = tri_chart_of_recording(canvas, body);
    tri_chart_backdrop(&chart, paint);
    draw_labels(&chart, labels);
    tri_cut_left(&legend, 10);
    draw_legend(canvas, legend);
    tri_text(canvas, (struct tri_rect){labels.x, ruler.y + 1, labels.width, ruler.height},
             TRI_PEN(10.5, canvas->theme->muted, 0),
             canvas->axis == TRI_AXIS_STEPS ? _("step") : _("time"));
    tri_chart_now(&chart, ruler);
    tri_chart_ruler(&chart, ruler);
}

const struct tri_view_class tri_timeline_view = {
    .name = "timeline",
    .title = N_("Timeline"),
    .zooms = true,
    .least_width = 480,
    .least_height = 88,
    .draw = draw,
    .pick = tri_chart_pick,
    .memory_size = sizeof(struct tri_chart_memory),
    .forget = tri_chart_forget,
};
