/* gui/scene/phases.c: the strip of a cycle's four stages, the barrier's state and the legend. */
#include "gui/scene/view.h"

enum { ROOM_FOR_LEGEND = 860, CELL_PADDING = 14 };

static const struct {
    const char *label, *brief, *term;
} stages[] = {
    [TRI_STAGE_SWEEP_TERMINATION] = {N_("Sweep termination (pause)"), N_("Pause"),
                                     "sweep-termination"},
    [TRI_STAGE_MARK] = {N_("Concurrent mark"), N_("Mark"), "concurrent-mark"},
    [TRI_STAGE_MARK_TERMINATION] = {N_("Mark termination (pause)"), N_("Pause"),
                                    "mark-termination"},
    [TRI_STAGE_SWEEP] = {N_("Sweep"), N_("Sweep"), "sweep"},
};

static const char *stage_label(const struct tri_setup *setup, enum tri_stage stage)
{
    if (stage == TRI_STAGE_MARK && setup->termination == TRI_PROTOCOL_ONE_PAUSE)
        return _("Mark (pause)");
    if (stage == TRI_STAGE_SWEEP && !setup->concurrent_sweep)
        return _("Sweep (pause)");
    return _(stages[stage].label);
}

struct stage_row {
    const char *labels[G_N_ELEMENTS(stages)];
    double widths[G_N_ELEMENTS(stages)], total;
};

/* If `brief`, only the current stage has its full name. */
static struct stage_row measure_stages(struct tri_canvas *canvas, bool brief)
{
    struct stage_row row = {};
    for (enum tri_stage stage = TRI_STAGE_SWEEP_TERMINATION; stage <= TRI_STAGE_SWEEP; stage++) {
        bool full = !brief || stage == tri_state_stage(canvas->state);
        row.labels[stage] =
            full ? stage_label(&canvas->state->setup, stage) : _(stages[stage].brief);
        row.widths[stage] =
            CELL_PADDING + tri_text_width(canvas, TRI_PEN(13, 0, TRI_BOLD), row.labels[stage]);
        row.total += row.widths[stage];
    }
    return row;
}

static void draw_stages(struct tri_canvas *canvas, struct tri_rect row)
{
    const struct tri_theme *theme = canvas->theme;
    enum tri_stage was = tri_state_stage(canvas->step->before), is = tri_state_stage(canvas->state);
    struct stage_row cells = measure_stages(canvas, false);
    if (cells.total > row.width * 1.08)
        cells = measure_stages(canvas, true);
    double spare = (row.width - cells.total) / 4;
    for (enum tri_stage stage = TRI_STAGE_SWEEP_TERMINATION; stage <= TRI_STAGE_SWEEP; stage++) {
        struct tri_rect cell = tri_inset(tri_cut_left(&row, cells.widths[stage] + spare), 2, 0);
        double lit = tri_mix(stage == was, stage == is, canvas->progress);
        tri_rgb color = canvas->state->pausing     ? theme->pause
                        : stage == TRI_STAGE_MARK  ? theme->accent
                        : stage == TRI_STAGE_SWEEP ? theme->sweep
                                                   : theme->pause;
        tri_rgb idle = tri_blend(theme->page, theme->faint, 0.25);
        tri_box(canvas, cell,
                (struct tri_look){
                    .fill = tri_blend(idle, color, lit), .stroke = TRI_NO_COLOR, .radius = 6});
        struct tri_pen pen = lit > 0.5 ? TRI_PEN(13, theme->on_accent, TRI_BOLD | TRI_CENTER)
                                       : TRI_PEN(13, theme->muted, TRI_CENTER);
        tri_text(canvas, tri_inset(cell, 3, 0), pen, cells.labels[stage]);
        tri_explain(canvas, cell, stages[stage].term);
    }
}

/* Writes at the right of the row, in room for `widest`, so that nothing shifts between steps. */
static void draw_flag(struct tri_canvas *canvas, struct tri_rect *row, struct tri_pen pen,
                      const char *text, const char *widest, const char *term)
{
    double width = tri_text_width(canvas, TRI_PEN(pen.size, 0, TRI_BOLD), widest);
    struct tri_rect cell = tri_cut_right(row, width + 18);
    pen.style |= TRI_CENTER;
    tri_text(canvas, cell, pen, text);
    tri_explain(canvas, cell, term);
}

static void draw_barrier(struct tri_canvas *canvas, struct tri_rect *row)
{
    const struct tri_setup *setup = &canvas->state->setup;
    bool exists = setup->deletion_barrier || setup->insertion_barrier;
    bool on = exists && tri_state_barrier_on(canvas->state);
    const char *text = on ? _("barrier ON") : exists ? _("barrier off") : _("no barrier");
    struct tri_pen pen = {13, on ? canvas->theme->barrier : canvas->theme->muted,
                          on ? TRI_BOLD : 0};
    draw_flag(canvas, row, pen, text, _("barrier ON"), "write-barrier");
}

static void draw_legend(struct tri_canvas *canvas, struct tri_rect *row)
{
    static const enum tri_color from_right[] = {TRI_COLOR_FREE, TRI_COLOR_BLACK, TRI_COLOR_GRAY,
                                                TRI_COLOR_PENDING, TRI_COLOR_WHITE};
    struct tri_pen pen = {12, canvas->theme->muted, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(from_right); i++) {
        enum tri_color color = from_right[i];
        if (color == TRI_COLOR_PENDING && !canvas->state->setup.buffered_barrier)
            continue;
        const char *name = tri_color_name(color);
        struct tri_rect entry = tri_cut_right(row, 32 + tri_text_width(canvas, pen, name));
        tri_explain(canvas, entry, tri_color_term(color));
        tri_tile(canvas, tri_around(tri_center(tri_cut_left(&entry, 26)), 18, 18), color, nullptr);
        tri_text(canvas, entry, pen, name);
    }
}

static void draw(struct tri_canvas *canvas)
{
    const struct tri_state *state = canvas->state;
    struct tri_rect row = canvas->body;
    row = tri_around(tri_center(row), row.width, MIN(row.height, 44));
    if (state->setup.detail >= TRI_LEVEL_OBJECTS &&
        row.width >= ROOM_FOR_LEGEND + 100 * state->setup.reenactment)
        draw_legend(canvas, &row);
    if (state->setup.reenactment)
        draw_flag(canvas, &row, TRI_PEN(13, canvas->theme->sweep, TRI_BOLD), _("re-enactment"),
                  _("re-enactment"), "re-enactment");
    draw_barrier(canvas, &row);

    struct tri_rect cycle = tri_cut_left(&row, state->cycle < 10000 ? 78 : 108);
    struct tri_pen pen = {13, canvas->theme->text, TRI_BOLD | TRI_CENTER};
    if (state->cycle)
        tri_textf(canvas, cycle, pen, _("Cycle %s"), tri_label_count(state->cycle).text);
    else
        tri_text(canvas, cycle, TRI_PEN(12, canvas->theme->muted, TRI_CENTER), _("No cycle yet"));
    tri_explain(canvas, cycle, "cycle");
    draw_stages(canvas, row);
}

const struct tri_view_class tri_phases_view = {
    .name = "phases",
    .title = N_("Phases"),
    .bare = true,
    .least_width = 640,
    .least_height = 24,
    .draw = draw,
};
