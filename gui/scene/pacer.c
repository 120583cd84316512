/* gui/scene/pacer.c: when cycles start, and why: the heap against its bounds, and the formulas. */
#include "gui/scene/chart.h"
#include "gui/scene/formulas.h"
#include "gui/scene/view.h"

enum { FORMULAS_WIDTH = 430, NARROWEST_CYCLE = 10 };

#define BYTES(count) tri_label_bytes(count).text

static void draw_formulas(struct tri_canvas *canvas, struct tri_rect area, unsigned columns)
{
    const struct tri_theme *theme = canvas->theme;
    struct tri_formula formulas[TRI_MOST_FORMULAS];
    size_t count = tri_list_formulas(canvas->shot->recording, canvas->state, formulas);
    unsigned rows = TRI_MOST_FORMULAS / columns;
    double height = MIN(area.height / rows, 64), size = height > 44 ? 14 : 12;
    area.height = height * rows;
    for (size_t i = 0; i < count; i++) {
        struct tri_rect row = tri_grid_cell(area, columns, rows, 0, i);
        tri_cut_right(&row, i % columns + 1 < columns ? 16 : 0);
        tri_explain(canvas, row, formulas[i].term);
        tri_fill(canvas, tri_cut_top(&row, 1), theme->border);
        row = tri_around(tri_center(row), row.width, MIN(row.height - 2, 44));
        struct tri_rect rule = tri_cut_top(&row, row.height / 2);
        tri_cut_left(&rule, 5 + tri_text(canvas, rule, TRI_PEN(size, theme->text, TRI_BOLD),
                                         formulas[i].name));
        tri_textf(canvas, rule, TRI_PEN(size, theme->muted, 0), "= %s", formulas[i].rule);
        tri_text(canvas, row, TRI_PEN(size, theme->text, 0), formulas[i].numbers);
        g_free(formulas[i].numbers);
    }
}

static void draw_scale_label(struct tri_canvas *canvas, struct tri_rect band, tri_rgb color,
                             const char *text)
{
    struct tri_rect label = {band.x + 3, band.y,
                             tri_text_width(canvas, TRI_PEN(10.5, 0, 0), text) + 4, 14};
    tri_fill(canvas, label, canvas->theme->panel);
    tri_text(canvas, label, TRI_PEN(10.5, color, TRI_CENTER), text);
}

typedef void cycle_painter(struct tri_canvas *canvas, const struct tri_cycle_summary *cycle,
                           struct tri_rect marking);

static void paint_marking(struct tri_canvas *canvas,
                          [[maybe_unused]] const struct tri_cycle_summary *cycle,
                          struct tri_rect marking)
{
    tri_fill(canvas, marking, tri_blend(canvas->theme->panel, canvas->theme->faint, 0.25));
}

static void paint_gap(struct tri_canvas *canvas, const struct tri_cycle_summary *cycle,
                      struct tri_rect marking)
{
    if (!cycle->after_gap || canvas->state->setup.imported != TRI_IMPORTED_LOG)
        return;
    tri_fill(canvas, tri_cut_left(&marking, 1.5), canvas->theme->sweep);
    tri_text(canvas, (struct tri_rect){marking.x + 3, marking.y + 2, 100, 14},
             TRI_PEN(10.5, canvas->theme->sweep, TRI_BOLD | TRI_IF_CLEAR), _("break in the log"));
}

/* Paints nothing if the cycles would run together. */
static void paint_cycles(const struct tri_chart *chart, struct tri_rect band, cycle_painter *paint)
{
    struct tri_cycle_range shown = tri_chart_cycles(chart, NARROWEST_CYCLE);
    struct tri_cycle_summary cycle;
    for (size_t i = shown.first;
         i < shown.end && tri_timeline_cycle(chart->canvas->shot->recording, i, &cycle); i++)
        paint(chart->canvas, &cycle,
              tri_chart_stretch(chart, band, cycle.begin, cycle.sweep_begin));
}

static void paint(const struct tri_chart *chart)
{
    struct tri_canvas *canvas = chart->canvas;
    const struct tri_theme *theme = canvas->theme;
    struct tri_heap_curve curve = tri_heap_curve_read(chart);
    struct tri_rect band = chart->plot, top = tri_cut_top(&band, 15);
    paint_cycles(chart, band, paint_marking);
    if (curve.most_debt && band.height > 70) {
        struct tri_rect debt = tri_cut_bottom(&band, MAX(band.height / 5, 24));
        tri_cut_top(&debt, 6);
        tri_heap_curve_draw(chart, &curve, debt, TRI_DEBT);
        draw_scale_label(canvas, debt, theme->barrier, BYTES(curve.most_debt));
    }
    tri_fill(canvas, (struct tri_rect){band.x, band.y, band.width, 1}, theme->border);
    draw_scale_label(canvas, top, theme->muted, BYTES(curve.top));
    for (enum tri_series series = TRI_HEAP; series <= TRI_LIMIT; series++)
        tri_heap_curve_draw(chart, &curve, band, series);
    tri_fill(canvas, (struct tri_rect){band.x, tri_bottom(band) - 1, band.width, 1}, theme->faint);
    paint_cycles(chart, band, paint_gap);
    if (tri_chart_cycles(chart, NARROWEST_CYCLE).end)
        tri_text(canvas, tri_inset(top, 6, 0),
                 TRI_PEN(10.5, theme->muted, TRI_RIGHT | TRI_IF_CLEAR), _("shaded: while marking"));
    g_free(curve.columns);
}

static void draw_legend(struct tri_canvas *canvas, struct tri_rect area)
{
    const struct tri_state *state = canvas->state;
    const struct tri_pacer_state *pacer = &state->pacer;
    const struct {
        const char *label, *term;
        uint64_t value;
    } entries[] = {
        [TRI_HEAP] = {_("heap"), "heap-live", pacer->heap_live},
        [TRI_MARKED] = {_("live"), "heap-marked", pacer->commit.heap_marked},
        [TRI_GOAL] = {_("goal"), "heap-goal", pacer->commit.goal},
        [TRI_TRIGGER] = {_("trigger"), "trigger", pacer->commit.trigger},
        [TRI_LIMIT] = {_("limit"), "memory-limit", state->setup.memory_limit},
        [TRI_DEBT] = {_("assist debt"), "assist-debt", pacer->debt},
    };
    static const enum tri_series last_told[] = {[TRI_NOT_IMPORTED] = TRI_DEBT,
                                                [TRI_IMPORTED_TRACE] = TRI_GOAL,
                                                [TRI_IMPORTED_LOG] = TRI_TRIGGER};
    enum tri_series last = last_told[state->setup.imported];
    double width = MIN((area.width - 18) / (last + 1), 120);
    for (enum tri_series series = TRI_HEAP; series <= last; series++) {
        struct tri_rect cell = tri_cut_left(&area, series == last ? area.width : width);
        struct tri_rect key = tri_cut_top(&cell, 15);
        tri_legend_entry(canvas, &key, tri_series_color(canvas->theme, series),
                         entries[series].label, entries[series].term);
        tri_text(canvas, cell, TRI_PEN(12, canvas->theme->text, TRI_BOLD),
                 state->setup.imported && !entries[series].value ? "–"
                                                                 : BYTES(entries[series].value));
    }
}

static void draw(struct tri_canvas *canvas)
{
    struct tri_rect body = canvas->body;
    if (canvas->state->setup.imported == TRI_IMPORTED_LOG)
        tri_remark(canvas, nullptr, "%s", _("a gctrace log rounds sizes down to whole MiB"));
    if (canvas->state->pacer.limiter_on)
        tri_remark(canvas, "cpu-limiter", "%s", _("CPU limiter on"));
    if (canvas->state->pacer.parked)
        tri_remark(canvas, "assist", _("parked assists: %s"),
                   tri_label_count(canvas->state->pacer.parked).text);
    struct tri_rect formulas = {};
    unsigned columns = 1;
    if (body.width > 1.5 * FORMULAS_WIDTH && body.width > body.height * 2.6) {
        formulas = tri_cut_right(&body, MIN(FORMULAS_WIDTH, body.width * 0.52));
        tri_cut_right(&body, 18);
    } else if (body.height > 220) {
        columns = body.width > 1.8 * FORMULAS_WIDTH ? 2 : 1;
        formulas =
            tri_cut_bottom(&body, CLAMP(body.height / 9, 31, 48) * TRI_MOST_FORMULAS / columns);
    }
    if (formulas.height > 0)
        draw_formulas(canvas, formulas, columns);
    draw_legend(canvas, tri_cut_top(&body, 34));
    struct tri_rect ruler = tri_cut_bottom(&body, 19);
    struct tri_chart chart = tri_chart_of_recording(canvas, body);
    tri_chart_backdrop(&chart, paint);
    tri_cut_bottom(&ruler, 3);
    tri_chart_now(&chart, ruler);
    tri_chart_ruler(&chart, ruler);
}

const struct tri_view_class tri_pacer_view = {
    .name = "pacer",
    .title = N_("Pacer"),
    .term = "pacer",
    .zooms = true,
    .least_width = 400,
    .least_height = 220,
    .draw = draw,
    .pick = tri_chart_pick,
    .memory_size = sizeof(struct tri_chart_memory),
    .forget = tri_chart_forget,
};
