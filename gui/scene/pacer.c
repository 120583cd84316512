/* gui/scene/pacer.c: when cycles start, and why: the heap against its bounds, and the pacer's
 * formulas with the recorded numbers in them.
 *
 * The results shown are the recorded ones. Where a bound overrode a formula, the line says so. */
#include "gui/scene/chart.h"
#include "gui/scene/view.h"

enum { MOST_FORMULAS = 4, FORMULAS_WIDTH = 430 };

struct formula {
    const char *name, *term, *rule;
    char *numbers;
};

#define BYTES(count) tri_label_bytes(count).text

/* Whether the pacer's integer result is this one, but for its rounding. */
static bool agrees(double computed, uint64_t recorded)
{
    return fabs(computed - (double)recorded) <= 128 + (double)recorded * 1e-6;
}

static struct tri_label label_real_bytes(double bytes)
{
    return tri_label_bytes((uint64_t)CLAMP(bytes, 0, 0x1p62));
}

static char *goal_numbers(const struct tri_pacer_commit *commit, bool counts_roots)
{
    if (commit->gogc < 0 && commit->goal == TRI_NO_BOUND)
        return g_strdup(_("GOGC is off, so there is no goal"));
    if (commit->gogc < 0)
        return g_strdup_printf(_("GOGC is off; the memory limit makes it %s"), BYTES(commit->goal));
    double roots = counts_roots ? (double)commit->stack_scan + (double)commit->globals_scan : 0;
    double marked = (double)commit->heap_marked;
    double plain = marked + (marked + roots) * (double)commit->gogc / 100;
    struct tri_label live = tri_label_bytes(commit->heap_marked);
    g_autofree char *sum =
        counts_roots ? g_strdup_printf("%s + (%s + %s) × %" G_GINT64_FORMAT "%% = %s", live.text,
                                       live.text, label_real_bytes(roots).text, commit->gogc,
                                       label_real_bytes(plain).text)
                     : g_strdup_printf("%s × (1 + %" G_GINT64_FORMAT "%%) = %s", live.text,
                                       commit->gogc, label_real_bytes(plain).text);
    if (agrees(plain, commit->goal))
        return g_steal_pointer(&sum);
    if (commit->goal == commit->limit_goal)
        return g_strdup_printf(_("%s; the limit makes it %s"), sum, BYTES(commit->goal));
    return g_strdup_printf(_("%s; at least %s"), sum, BYTES(commit->goal));
}

static char *trigger_numbers(const struct tri_pacer_commit *commit, const char *sum, double plain)
{
    if (agrees(plain, commit->trigger))
        return g_strdup_printf("%s = %s", sum, BYTES(commit->trigger));
    if (plain < (double)commit->trigger)
        return g_strdup_printf(_("%s, but no less than %s"), sum, BYTES(commit->trigger));
    return g_strdup_printf(_("%s, but no more than %s"), sum, BYTES(commit->trigger));
}

static size_t runway_formulas(const struct tri_pacer_commit *commit, struct formula *formulas)
{
    double work =
        (double)commit->heap_scan + (double)commit->stack_scan + (double)commit->globals_scan;
    double runway = commit->tuning * 3 * work;
    formulas[0] = (struct formula){_("runway"), "runway", _("cons/mark × (75% / 25%) × scan work"),
                                   g_strdup_printf("%.3g × 3 × %s = %s", commit->tuning,
                                                   label_real_bytes(work).text,
                                                   label_real_bytes(runway).text)};
    g_autofree char *sum =
        g_strdup_printf("%s − %s", BYTES(commit->goal), label_real_bytes(runway).text);
    formulas[1] = (struct formula){_("trigger"), "trigger", _("goal − runway"),
                                   trigger_numbers(commit, sum, (double)commit->goal - runway)};
    return 2;
}

static struct formula ratio_formula(const struct tri_pacer_commit *commit)
{
    g_autofree char *sum =
        g_strdup_printf("%s × (1 + %.3g)", BYTES(commit->heap_marked), commit->tuning);
    return (struct formula){
        _("trigger"), "trigger", _("marked × (1 + trigger ratio)"),
        trigger_numbers(commit, sum, (double)commit->heap_marked * (1 + commit->tuning))};
}

static struct formula assist_formula(const struct tri_state *state)
{
    const struct tri_pacer_state *pacer = &state->pacer;
    const struct tri_pacer_start *start = &pacer->start;
    struct formula formula = {_("assist ratio"), "assist-ratio",
                              _("scan work left / heap left to the goal"), NULL};
    double left = (double)start->goal - (double)pacer->triggered;
    if (state->phase == TRI_PHASE_OFF)
        formula.numbers = g_strdup(_("none: assists happen only during marking"));
    else if (left > 0 && fabs((double)start->expected_work / left - start->work_per_byte) <=
                             start->work_per_byte / 100)
        formula.numbers = g_strdup_printf(_("%s / %s = %.3g at the start; now %.3g"),
                                          BYTES(start->expected_work), label_real_bytes(left).text,
                                          start->work_per_byte, pacer->work_per_byte);
    else
        formula.numbers = g_strdup_printf(_("%.3g at the start, within its bounds; now %.3g"),
                                          start->work_per_byte, pacer->work_per_byte);
    return formula;
}

static size_t list_formulas(const struct tri_state *state, struct formula *formulas)
{
    const struct tri_pacer_commit *commit = &state->pacer.commit;
    enum tri_pacing pacing = state->setup.pacer;
    bool runway = pacing == TRI_PACING_RUNWAY;
    size_t count = 0;
    formulas[count++] =
        (struct formula){_("goal"), "heap-goal",
                         runway ? _("marked + (marked + roots) × GOGC") : _("marked × (1 + GOGC)"),
                         goal_numbers(commit, runway)};
    if (commit->goal == TRI_NO_BOUND) {
        formulas[count++] = (struct formula){_("trigger"), "trigger", _("goal − runway"),
                                             g_strdup(_("none: only a forced cycle can start"))};
        return count;
    }
    if (pacing == TRI_PACING_NONE) {
        formulas[count++] = (struct formula){_("trigger"), "trigger",
                                             _("the goal, as the program waits for marking"),
                                             g_strdup(BYTES(commit->trigger))};
        return count;
    }
    if (runway)
        count += runway_formulas(commit, formulas + count);
    else
        formulas[count++] = ratio_formula(commit);
    formulas[count++] = assist_formula(state);
    return count;
}

static void draw_formulas(struct tri_canvas *canvas, struct tri_rect area, unsigned columns)
{
    const struct tri_theme *theme = canvas->theme;
    struct formula formulas[MOST_FORMULAS];
    size_t count = list_formulas(canvas->state, formulas);
    unsigned rows = MOST_FORMULAS / columns;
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

/* A stripe over each cycle's marking, unless they would run together. */
static void paint_marking(const struct tri_chart *chart, struct tri_rect band)
{
    struct tri_recording *recording = chart->canvas->shot->recording;
    const struct tri_theme *theme = chart->canvas->theme;
    struct tri_cycle_range shown = tri_chart_cycles(chart, 14);
    struct tri_cycle_summary cycle;
    for (size_t i = shown.first; i < shown.end && tri_timeline_cycle(recording, i, &cycle); i++)
        tri_fill(chart->canvas, tri_chart_stretch(chart, band, cycle.begin, cycle.sweep_begin),
                 tri_blend(theme->panel, theme->faint, 0.25));
}

static void paint(const struct tri_chart *chart)
{
    struct tri_canvas *canvas = chart->canvas;
    const struct tri_theme *theme = canvas->theme;
    struct tri_heap_curve curve = tri_heap_curve_read(chart);
    struct tri_rect band = chart->plot, top = tri_cut_top(&band, 15);
    paint_marking(chart, band);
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
    if (tri_chart_cycles(chart, 14).end)
        tri_text(canvas, top, TRI_PEN(10.5, theme->muted, TRI_RIGHT | TRI_IF_CLEAR),
                 _("shaded: while marking"));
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
    /* Go's own files tell no more than the goal. */
    enum tri_series last = state->setup.imported ? TRI_GOAL : TRI_DEBT;
    double width = MIN((area.width - 18) / (last + 1), 120);
    for (enum tri_series series = TRI_HEAP; series <= last; series++) {
        struct tri_rect cell = tri_cut_left(&area, series == last ? area.width : width);
        struct tri_rect key = tri_cut_top(&cell, 15);
        tri_legend_entry(canvas, &key, tri_series_color(canvas->theme, series),
                         entries[series].label, entries[series].term);
        tri_text(canvas, cell, TRI_PEN(12, canvas->theme->text, TRI_BOLD),
                 BYTES(entries[series].value));
    }
}

static void draw(struct tri_canvas *canvas)
{
    struct tri_rect body = canvas->body;
    if (canvas->state->pacer.limiter_on)
        tri_remark(canvas, "cpu-limiter", "%s", _("CPU limiter on"));
    if (canvas->state->pacer.parked)
        tri_remark(canvas, "assist", _("parked assists: %s"),
                   tri_label_count(canvas->state->pacer.parked).text);
    struct tri_rect formulas = {0};
    unsigned columns = 1;
    if (body.width > 1.5 * FORMULAS_WIDTH && body.width > body.height * 2.6) {
        formulas = tri_cut_right(&body, MIN(FORMULAS_WIDTH, body.width * 0.52));
        tri_cut_right(&body, 18);
    } else if (body.height > 220) {
        columns = body.width > 1.8 * FORMULAS_WIDTH ? 2 : 1;
        formulas = tri_cut_bottom(&body, CLAMP(body.height / 9, 31, 48) * MOST_FORMULAS / columns);
    }
    const struct tri_pacer_commit *commit = &canvas->state->pacer.commit;
    bool committed = commit->goal != TRI_NO_BOUND || commit->gogc < 0;
    if (committed && formulas.height > 0)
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
