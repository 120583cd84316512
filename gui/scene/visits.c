/* gui/scene/visits.c: the order in which one cycle's marking visited memory.
 *
 * Marking object by object scatters its visits over the heap. Green Tea lets a span collect
 * gray objects and scans them together, which shows as level runs and sweeps of rising address. */
#include "gui/scene/chart.h"
#include "gui/scene/view.h"

enum { SAMPLES = 6000, FEW_VISITS = 40 };

/* In pages. A slot's share of its page is not told, so a span's slots are spread over one. */
static double address_of(uint64_t object, unsigned slots)
{
    return (double)tri_object_span(object) + (tri_object_slot(object) + 0.5) / slots;
}

static void paint(const struct tri_chart *chart)
{
    struct tri_canvas *canvas = chart->canvas;
    const struct tri_theme *theme = canvas->theme;
    struct tri_range range = chart->range;
    range.columns = SAMPLES;
    g_autoptr(GArray) visits = tri_timeline_visits(canvas->shot->recording, range);
    uint64_t low = UINT64_MAX, high = 0;
    unsigned slots = 1;
    for (guint i = 0; i < visits->len; i++) {
        uint64_t object = g_array_index(visits, struct tri_visit, i).object;
        low = MIN(low, tri_object_span(object));
        high = MAX(high, tri_object_span(object));
        slots = MAX(slots, tri_object_slot(object) + 1);
    }
    if (!visits->len)
        return;

    struct tri_rect plot = chart->plot, labels = plot;
    struct tri_pen pen = {10.5, theme->muted, 0};
    tri_textf(canvas, tri_cut_top(&labels, 15), pen, _("span %lu"), high);
    tri_textf(canvas, tri_cut_bottom(&labels, 15), pen, _("span %lu"), low);
    struct tri_rect band = tri_inset(plot, 0, 15);
    tri_fill(canvas, band, theme->well);

    bool few = visits->len <= FEW_VISITS;
    struct tri_point last = {0};
    for (guint i = 0; i < visits->len; i++) {
        struct tri_visit visit = g_array_index(visits, struct tri_visit, i);
        double part = (address_of(visit.object, slots) - (double)low) / (double)(high - low + 1);
        struct tri_point at = {tri_chart_x(chart, visit.step),
                               tri_bottom(band) - band.height * part};
        bool selected = tri_is_selected(canvas, TRI_THING(OBJECT, visit.object)) ||
                        tri_is_selected(canvas, TRI_THING(SPAN, tri_object_span(visit.object)));
        tri_rgb color = selected ? theme->selection : theme->accent;
        if (few && i)
            tri_arrow(canvas, tri_curve_part(tri_curve_bent(last, at, 0), 0, 0.94),
                      (struct tri_look){.stroke = theme->faint});
        if (few || selected)
            tri_dot(canvas, at, 4.5, color);
        else
            tri_fill(canvas, tri_around(at, 2, 2), color);
        last = at;
    }
}

static void draw_figure(struct tri_canvas *canvas, struct tri_rect cell, const char *figure,
                        const char *caption, const char *term)
{
    tri_explain(canvas, cell, term);
    tri_text(canvas, tri_cut_top(&cell, 26), TRI_PEN(20, canvas->theme->text, TRI_BOLD), figure);
    tri_text(canvas, cell, TRI_PEN(11.5, canvas->theme->muted, 0), caption);
}

static void draw_figures(struct tri_canvas *canvas, struct tri_rect row)
{
    const struct tri_state *state = canvas->state;
    row.width = MIN(row.width, 560);
    draw_figure(canvas, tri_grid_cell(row, 3, 1, 6, 0), tri_label_count(state->marked_objects).text,
                _("objects marked"), "mark-bit");
    if (!state->setup.green_tea) {
        draw_figure(canvas, tri_grid_cell(row, 3, 1, 6, 1), "1", _("object at a time"), "workbuf");
        return;
    }
    char mean[32] = "–";
    if (state->span_scans)
        g_snprintf(mean, sizeof mean, "%.1f",
                   (double)state->span_scan_objects / (double)state->span_scans);
    draw_figure(canvas, tri_grid_cell(row, 3, 1, 6, 1), mean, _("objects per span scan"),
                "green-tea");
    draw_figure(canvas, tri_grid_cell(row, 3, 1, 6, 2), tri_label_count(state->span_scans).text,
                _("span scans"), "span-queue");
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
    tri_remark(canvas, "green-tea", "%s",
               canvas->state->setup.green_tea ? _("Green Tea") : _("object marking"));
    tri_remark(canvas, NULL, _("address by step, cycle %s"), tri_label_count(cycle.number).text);

    struct tri_rect body = canvas->body;
    draw_figures(canvas, tri_cut_top(&body, 44));
    struct tri_rect ruler = tri_cut_bottom(&body, 16);
    struct tri_chart chart =
        tri_chart_over(canvas, body, TRI_AXIS_STEPS, cycle.begin.step, cycle.sweep_begin.step + 1);
    tri_chart_backdrop(&chart, paint);
    tri_chart_now(&chart, ruler);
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
