/* gui/scene/chart.c: an axis that zooms from hours to one step, with its ruler and its "now". */
#include "gui/scene/chart.h"

enum { FEWEST_STEPS = 8, FEWEST_NS = 200, TICK_SPACING = 76 };

constexpr uint64_t MINUTE = UINT64_C(60) * 1000000000;
constexpr uint64_t HOUR = 60 * MINUTE;

static uint64_t position_of(const struct tri_canvas *canvas, enum tri_axis axis, uint64_t step)
{
    return axis == TRI_AXIS_STEPS ? step : tri_timeline_time_of(canvas->shot->recording, step);
}

/* When the step leaves a chart that was zoomed in, the chart turns the page. */
static void follow_step(struct tri_canvas *canvas, struct tri_chart_memory *memory)
{
    struct tri_rect *shown = &canvas->camera.shown;
    uint64_t step = canvas->step->number;
    double now = (double)position_of(canvas, memory->axis, step);
    if (memory->recording && step != memory->step && (now < shown->x || now > tri_right(*shown)))
        shown->x = now - shown->width * (step > memory->step ? 0.2 : 0.8);
    memory->step = step;
}

static void frame_steps(struct tri_canvas *canvas, enum tri_axis axis, double narrowest)
{
    double from = (double)position_of(canvas, axis, canvas->framing.from);
    double to = (double)position_of(canvas, axis, canvas->framing.to);
    canvas->camera.shown =
        tri_around((struct tri_xy){(from + to) / 2, 0.5}, MAX((to - from) * 1.5, narrowest), 1);
    canvas->camera.moved = true;
    canvas->framing.wanted = false;
}

struct tri_chart tri_chart_over(struct tri_canvas *canvas, struct tri_rect plot, enum tri_axis axis,
                                uint64_t from, uint64_t to)
{
    struct tri_chart_memory *memory = canvas->memory;
    memory->axis = axis;
    follow_step(canvas, memory);
    double narrowest = axis == TRI_AXIS_STEPS ? FEWEST_STEPS : FEWEST_NS;
    if (canvas->framing.wanted)
        frame_steps(canvas, axis, narrowest);
    if (!memory->recording)
        memory->recording = tri_recording_ref(canvas->shot->recording);

    plot = tri_snap(canvas, plot);
    struct tri_rect world = {(double)from, 0, to > from ? (double)(to - from) : 1, 1};
    struct tri_camera *camera = &canvas->camera;
    if (camera->shown.width > world.width)
        camera->moved = false;
    tri_camera_aim(camera, (struct tri_camera){
                               .world = world,
                               .shown = world,
                               .viewport = plot,
                               .narrowest = narrowest,
                           });
    uint64_t first = (uint64_t)llround(MAX(camera->shown.x, 0));
    uint64_t length = (uint64_t)llround(MAX(camera->shown.width, 1));
    unsigned columns = (unsigned)MAX(lround(plot.width * canvas->pixels), 1);
    return (struct tri_chart){canvas, plot, {axis, first, first + length, columns}};
}

struct tri_chart tri_chart_of_recording(struct tri_canvas *canvas, struct tri_rect plot)
{
    struct tri_recording *recording = canvas->shot->recording;
    struct tri_progress progress = tri_recording_progress(recording);
    uint64_t first = canvas->step->number < progress.ready_step ? 0 : progress.ready_step;
    if (canvas->axis == TRI_AXIS_STEPS)
        return tri_chart_over(canvas, plot, TRI_AXIS_STEPS, first, progress.steps + 1);
    return tri_chart_over(canvas, plot, TRI_AXIS_TIME, tri_timeline_time_of(recording, first),
                          progress.time + 1);
}

double tri_chart_x(const struct tri_chart *chart, uint64_t position)
{
    const struct tri_range *range = &chart->range;
    double offset = position >= range->from ? (double)(position - range->from)
                                            : -(double)(range->from - position);
    /* Far outside the plot, cairo's fixed-point coordinates would wrap round. */
    return chart->plot.x +
           chart->plot.width * CLAMP(offset / (double)(range->to - range->from), -1, 2);
}

struct tri_rect tri_chart_stretch(const struct tri_chart *chart, struct tri_rect band,
                                  struct tri_moment begin, struct tri_moment end)
{
    band.x = tri_chart_x(chart, tri_moment_on(begin, chart->range.axis));
    band.width = tri_chart_x(chart, tri_moment_on(end, chart->range.axis)) - band.x;
    return band;
}

struct tri_cycle_range tri_chart_cycles(const struct tri_chart *chart, double least_width)
{
    struct tri_recording *recording = chart->canvas->shot->recording;
    size_t first = tri_timeline_cycles_begun(recording, chart->range.axis, chart->range.from);
    size_t end = tri_timeline_cycles_begun(recording, chart->range.axis, chart->range.to);
    if ((double)(end - first) * least_width > chart->plot.width)
        return (struct tri_cycle_range){0, 0};
    return (struct tri_cycle_range){first ? first - 1 : 0, end};
}

static void paint_clipped(const struct tri_chart *chart, void (*paint)(const struct tri_chart *))
{
    tri_viewport_begin(chart->canvas, chart->plot);
    tri_fill(chart->canvas, chart->plot, chart->canvas->theme->panel);
    paint(chart);
    tri_viewport_end(chart->canvas);
}

static cairo_surface_t *paint_image(const struct tri_chart *chart,
                                    void (*paint)(const struct tri_chart *))
{
    struct tri_canvas *canvas = chart->canvas;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)chart->range.columns,
                                   (int)lround(chart->plot.height * canvas->pixels));
    cairo_t *outer = canvas->cr;
    canvas->cr = cairo_create(image);
    cairo_scale(canvas->cr, canvas->pixels, canvas->pixels);
    cairo_translate(canvas->cr, -chart->plot.x, -chart->plot.y);
    paint_clipped(chart, paint);
    cairo_destroy(canvas->cr);
    canvas->cr = outer;
    return image;
}

static bool same_key(const struct tri_backdrop_key *a, const struct tri_backdrop_key *b)
{
    return tri_encloses(a->plot, b->plot) && tri_encloses(b->plot, a->plot) && a->from == b->from &&
           a->to == b->to && a->steps == b->steps && a->axis == b->axis &&
           a->selected_kind == b->selected_kind && a->selected == b->selected &&
           a->pixels == b->pixels && a->theme == b->theme && a->g_names == b->g_names;
}

void tri_chart_backdrop(const struct tri_chart *chart, void (*paint)(const struct tri_chart *chart))
{
    struct tri_canvas *canvas = chart->canvas;
    if (canvas->vector) {
        paint_clipped(chart, paint);
        return;
    }
    struct tri_chart_memory *memory = canvas->memory;
    struct tri_backdrop_key key = {
        .plot = chart->plot,
        .from = chart->range.from,
        .to = chart->range.to,
        .steps = tri_recording_progress(memory->recording).steps,
        .axis = chart->range.axis,
        .selected_kind = canvas->shot->selection.kind,
        .selected = canvas->shot->selection.id,
        .pixels = canvas->pixels,
        .theme = canvas->theme,
        .g_names = canvas->state->names[TRI_NAMED_G],
    };
    if (!memory->backdrop || !same_key(&key, &memory->key)) {
        g_clear_pointer(&memory->backdrop, cairo_surface_destroy);
        memory->backdrop = paint_image(chart, paint);
        memory->key = key;
    }
    tri_paint_image(canvas, memory->backdrop, chart->plot);
}

/* The least of 1, 2 or 5 times a power of ten that is not below `least`. */
static uint64_t round_interval(double least)
{
    for (uint64_t power = 1;; power *= 10) {
        if ((double)power >= least)
            return power;
        if ((double)power * 2 >= least)
            return power * 2;
        if ((double)power * 5 >= least)
            return power * 5;
    }
}

static uint64_t tick_interval(enum tri_axis axis, double least)
{
    uint64_t unit = axis == TRI_AXIS_STEPS  ? 1
                    : least > 20.0 * MINUTE ? HOUR
                    : least > MINUTE / 3.0  ? MINUTE
                                            : 1;
    return round_interval(least / (double)unit) * unit;
}

/* With as many decimals as it takes to tell one tick from the next. */
static char *tick_label(const struct tri_range *range, uint64_t position, uint64_t interval)
{
    if (range->axis == TRI_AXIS_STEPS)
        return g_strdup(tri_label_count(position).text);
    if (interval % MINUTE == 0)
        return interval % HOUR ? g_strdup_printf(_("%lu min"), position / MINUTE)
                               : g_strdup_printf(_("%lu h"), position / HOUR);
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    size_t unit = 0;
    double size = 1;
    for (; unit < 3 && (double)range->to >= size * 1000; unit++)
        size *= 1000;
    int decimals = (int)MAX(ceil(log10(size / (double)interval) - 1e-9), 0);
    return g_strdup_printf("%.*f %s", decimals, (double)position / size, units[unit]);
}

void tri_chart_ruler(const struct tri_chart *chart, struct tri_rect ruler)
{
    struct tri_canvas *canvas = chart->canvas;
    const struct tri_range *range = &chart->range;
    uint64_t interval = tick_interval(range->axis, (double)(range->to - range->from) *
                                                       MIN(TICK_SPACING / chart->plot.width, 0.5));
    uint64_t first = (range->from + interval - 1) / interval * interval;
    for (uint64_t position = first; position < range->to; position += interval) {
        double x = tri_chart_x(chart, position);
        g_autofree char *label = tick_label(range, position, interval);
        tri_fill(canvas, (struct tri_rect){x, ruler.y, 1, 5}, canvas->theme->faint);
        tri_text(canvas,
                 (struct tri_rect){x + 4, ruler.y + 1, tri_right(ruler) - x - 4, ruler.height},
                 TRI_PEN(10.5, canvas->theme->muted, TRI_IF_CLEAR), label);
    }
}

static double step_x(const struct tri_chart *chart, uint64_t step)
{
    return tri_chart_x(chart, position_of(chart->canvas, chart->range.axis, step));
}

static void draw_bookmark(const struct tri_chart *chart, uint64_t step)
{
    struct tri_canvas *canvas = chart->canvas;
    double x = step_x(chart, step), y = chart->plot.y;
    if (x < chart->plot.x || x > tri_right(chart->plot))
        return;
    struct tri_xy ribbon[] = {{x - 4, y}, {x + 4, y}, {x + 4, y + 13}, {x, y + 9}, {x - 4, y + 13}};
    tri_polygon(
        canvas, ribbon, G_N_ELEMENTS(ribbon),
        (struct tri_look){.fill = canvas->theme->selection, .stroke = canvas->theme->panel});
    tri_offer(canvas, (struct tri_rect){x - 6, y, 12, 15}, TRI_THING(STEP, step), nullptr);
}

static void shade_stretch(const struct tri_chart *chart)
{
    struct tri_canvas *canvas = chart->canvas;
    double from = step_x(chart, canvas->shot->stretch_from),
           to = step_x(chart, canvas->shot->stretch_to);
    struct tri_rect rect = {MIN(from, to), chart->plot.y, MAX(fabs(to - from), 1),
                            chart->plot.height};
    tri_viewport_begin(canvas, chart->plot);
    tri_tint(canvas, rect, canvas->theme->selection, 0.16);
    tri_box(
        canvas, rect,
        (struct tri_look){.fill = TRI_NO_COLOR, .stroke = canvas->theme->selection, .line = 1.5});
    tri_viewport_end(canvas);
}

void tri_chart_now(const struct tri_chart *chart, struct tri_rect ruler)
{
    struct tri_canvas *canvas = chart->canvas;
    struct tri_rect plot = chart->plot;
    if (canvas->shot->stretch_from != canvas->shot->stretch_to)
        shade_stretch(chart);
    for (size_t i = 0; i < canvas->shot->bookmark_count; i++)
        draw_bookmark(chart, canvas->shot->bookmarks[i]);

    uint64_t step = canvas->step->number;
    double x = tri_mix(step_x(chart, step ? step - 1 : 0), step_x(chart, step), canvas->progress);
    const char *label = x < plot.x - 1            ? _("← now")
                        : x > tri_right(plot) + 1 ? _("now →")
                                                  : _("now");
    if (x >= plot.x - 1 && x <= tri_right(plot) + 1) {
        struct tri_rect line = {x - 1, plot.y, 2, plot.height + 3};
        tri_fill(canvas, tri_inset(line, -1, 0), canvas->theme->panel);
        tri_fill(canvas, line, canvas->theme->text);
    }
    struct tri_pen pen = {11, canvas->theme->text, TRI_BOLD | TRI_CENTER};
    double width = tri_text_width(canvas, pen, label);
    x = CLAMP(x - width / 2, ruler.x, tri_right(ruler) - width);
    tri_text(canvas, (struct tri_rect){x, ruler.y + 1, width, ruler.height}, pen, label);
}

struct tri_thing tri_chart_pick(const struct tri_canvas *canvas, struct tri_xy point)
{
    const struct tri_chart_memory *memory = canvas->memory;
    uint64_t position = (uint64_t)llround(MAX(tri_camera_to_world(&canvas->camera, point).x, 0));
    if (!memory->recording)
        return TRI_THING(NONE, 0);
    if (memory->axis == TRI_AXIS_TIME)
        return TRI_THING(STEP, tri_timeline_step_at(memory->recording, position));
    uint64_t last = tri_recording_progress(memory->recording).steps;
    return TRI_THING(STEP, MIN(position, last));
}

void tri_chart_forget(void *memory)
{
    struct tri_chart_memory *chart = memory;
    g_clear_pointer(&chart->backdrop, cairo_surface_destroy);
    g_clear_pointer(&chart->recording, tri_recording_unref);
}
