/* gui/scene/heap-curve.c: the heap's size and its bounds along a chart. */
#include "gui/scene/chart.h"

/* A bound further above the heap than this is left out, or the heap would be a flat line. */
enum { MOST_HEADROOM = 6 };

static uint64_t value_of(const struct tri_heap_column *column, enum tri_series series)
{
    const uint64_t values[] = {column->high,    column->marked, column->goal,
                               column->trigger, column->limit,  column->debt};
    if (series == TRI_MARKED && column->known) /* a sweep may have freed some of it since */
        return MIN(column->marked, column->high);
    return column->known ? values[series] : TRI_NO_BOUND;
}

struct tri_heap_curve tri_heap_curve_read(const struct tri_chart *chart)
{
    struct tri_heap_curve curve = {.count = chart->range.columns};
    curve.columns = g_new0(struct tri_heap_column, curve.count);
    tri_timeline_heap(chart->canvas->shot->recording, chart->range, curve.columns);
    uint64_t highest = 1;
    for (unsigned i = 0; i < curve.count; i++)
        if (curve.columns[i].known) {
            highest = MAX(highest, curve.columns[i].high);
            curve.most_debt = MAX(curve.most_debt, curve.columns[i].debt);
        }
    curve.top = highest;
    for (unsigned i = 0; i < curve.count; i++)
        for (enum tri_series series = TRI_GOAL; series <= TRI_LIMIT; series++) {
            uint64_t bound = value_of(&curve.columns[i], series);
            if (bound != TRI_NO_BOUND && bound / MOST_HEADROOM <= highest)
                curve.top = MAX(curve.top, bound);
        }
    return curve;
}

tri_rgb tri_series_color(const struct tri_theme *theme, enum tri_series series)
{
    const tri_rgb colors[] = {theme->accent, tri_blend(theme->accent, theme->text, 0.55),
                              theme->text,   theme->program,
                              theme->pause,  theme->barrier};
    return colors[series];
}

/* Traces a staircase from column `first` up to a gap, and returns the column of the gap. */
static unsigned trace_run(const struct tri_chart *chart, const struct tri_heap_curve *curve,
                          struct tri_rect band, enum tri_series series, unsigned first)
{
    cairo_t *cr = chart->canvas->cr;
    uint64_t top = series == TRI_DEBT ? MAX(curve->most_debt, 1) : curve->top;
    double width = chart->plot.width / curve->count;
    unsigned i = first;
    while (i < curve->count && value_of(&curve->columns[i], series) <= top) {
        uint64_t value = value_of(&curve->columns[i], series);
        double y = tri_bottom(band) - band.height * (double)value / (double)top;
        cairo_line_to(cr, chart->plot.x + (i + 0.5 * (i > first)) * width, y);
        unsigned start = i;
        while (i < curve->count && value_of(&curve->columns[i], series) == value)
            i++;
        if (i > start + 1 || i == curve->count)
            cairo_line_to(cr, chart->plot.x + i * width, y);
    }
    return i;
}

void tri_heap_curve_draw(const struct tri_chart *chart, const struct tri_heap_curve *curve,
                         struct tri_rect band, enum tri_series series)
{
    struct tri_canvas *canvas = chart->canvas;
    cairo_t *cr = canvas->cr;
    tri_rgb color = tri_series_color(canvas->theme, series);
    double width = chart->plot.width / curve->count;
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
    for (unsigned first = 0, end; first < curve->count; first = end + 1) {
        cairo_new_path(cr);
        end = trace_run(chart, curve, band, series, first);
        if (end == first)
            continue;
        if (series == TRI_HEAP || series == TRI_MARKED || series == TRI_DEBT) {
            cairo_line_to(cr, chart->plot.x + end * width, tri_bottom(band));
            cairo_line_to(cr, chart->plot.x + first * width, tri_bottom(band));
            tri_use_color(
                canvas, tri_blend(canvas->theme->panel, color, series == TRI_MARKED ? 0.36 : 0.2));
            cairo_fill(cr);
            trace_run(chart, curve, band, series, first);
        }
        tri_use_line(canvas, color, series == TRI_LIMIT ? 2 : 1.2, series == TRI_GOAL);
        cairo_stroke(cr);
    }
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_MITER);
}
