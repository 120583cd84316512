/* gui/scene/source.c: a scenario's text, with the line that each G runs next. */
#include "gui/scene/view.h"

enum { LINE_HEIGHT = 17, MOST_GS = 64, MOST_PREAMBLE = 40 };

struct marker {
    uint64_t g;
    double line; /* between two lines while it moves */
};

static const char *lack(const struct tri_state *state)
{
    return state->source_lines ? NULL : _("Only the recording of a scenario holds its source.");
}

static size_t find_markers(const struct tri_canvas *canvas, struct marker *markers)
{
    size_t count = 0, seen = 0;
    for (const struct tri_g_state *g = tri_state_next_g(canvas->state, 0); g && seen++ < MOST_GS;
         g = tri_state_next_g(canvas->state, g->id + 1ULL)) {
        const struct tri_g_state *was = tri_state_g(canvas->step->before, g->id);
        double from = was && was->line ? was->line : g->line;
        if (g->line)
            markers[count++] = (struct marker){g->id, tri_mix(from, g->line, canvas->progress)};
    }
    return count;
}

/* The title and the summary come first, and are shown elsewhere. */
static double first_line_of_code(const struct tri_state *state)
{
    for (uint64_t line = 1; line <= MIN(state->source_lines, MOST_PREAMBLE); line++)
        if (strchr(tri_state_name(state, TRI_NAMED_SOURCE, line) ?: "", '{'))
            return (double)line;
    return 1;
}

/* Scrolls as little as it takes to show each G's line, the step's G above all. */
static double first_line_shown(const struct tri_canvas *canvas, const struct marker *markers,
                               size_t count, double rows)
{
    double top = first_line_of_code(canvas->state);
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < count; i++)
            if (pass == 0 || markers[i].g == tri_step_g(canvas->step))
                top =
                    CLAMP(top, ceil(markers[i].line) + 3 - floor(rows), floor(markers[i].line) - 1);
    return MAX(MIN(top, ceil((double)canvas->state->source_lines + 1 - rows)), 1);
}

static struct tri_rect line_rect(const struct tri_canvas *canvas, double line)
{
    return tri_camera_rect(&canvas->camera, (struct tri_rect){0, line, 1, 1});
}

static void draw_marker(struct tri_canvas *canvas, struct marker marker, double gutter)
{
    const struct tri_theme *theme = canvas->theme;
    struct tri_rect row = line_rect(canvas, marker.line);
    bool active = marker.g == tri_step_g(canvas->step);
    tri_box(canvas, row,
            (struct tri_look){.fill = tri_blend(theme->panel, theme->program, active ? 0.24 : 0.1),
                              .stroke = TRI_NO_COLOR,
                              .radius = 4});
    struct tri_rect tag = tri_cut_left(&row, gutter - 4);
    tri_box(canvas, tag,
            (struct tri_look){.fill = theme->program, .stroke = TRI_NO_COLOR, .radius = 4});
    tri_text(canvas, tri_inset(tag, 1, 0),
             TRI_PEN(11, theme->on_accent, TRI_BOLD | TRI_CENTER | TRI_ELIDE),
             tri_label_g(canvas->state, marker.g).text);
    tri_offer(canvas, tag, TRI_THING(G, marker.g), "goroutine");
}

static void draw_line(struct tri_canvas *canvas, struct tri_rect row, const char *line)
{
    const struct tri_theme *theme = canvas->theme;
    size_t code_length = strcspn(line, "#");
    g_autofree char *code = g_strchomp(g_strndup(line, code_length));
    struct tri_pen pen = {12, theme->text, TRI_MONO | TRI_ELIDE | TRI_RIGID};
    double used = tri_text(canvas, row, pen, code);
    tri_cut_left(&row, used ? used + 10 : (double)code_length * 7);
    if (row.width > 40)
        tri_text(canvas, row, TRI_PEN(11, theme->muted, TRI_ELIDE | TRI_RIGID), line + code_length);
}

static bool has_marker(const struct marker *markers, size_t count, double line)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(markers[i].line - line) < 0.8)
            return true;
    return false;
}

static void draw(struct tri_canvas *canvas)
{
    struct marker markers[MOST_GS];
    size_t count = find_markers(canvas, markers);
    struct tri_rect viewport = tri_inset(canvas->body, -4, 0);
    double rows = viewport.height / LINE_HEIGHT, lines = (double)canvas->state->source_lines;
    tri_camera_aim(&canvas->camera,
                   (struct tri_camera){
                       .world = {0, 1, 1, lines},
                       .shown = {0, first_line_shown(canvas, markers, count, rows), 1, rows},
                       .viewport = viewport,
                   });
    tri_remark(canvas, NULL, "%s", _("each G's next line"));

    double gutter = 34;
    for (size_t i = 0; i < count; i++) {
        double width = tri_text_width(canvas, TRI_PEN(11, 0, TRI_BOLD),
                                      tri_label_g(canvas->state, markers[i].g).text);
        gutter = CLAMP(width + 12, gutter, 64);
    }
    tri_viewport_begin(canvas, viewport);
    for (size_t i = 0; i < count; i++)
        if (!has_marker(markers, i, markers[i].line))
            draw_marker(canvas, markers[i], gutter);
    double top = canvas->camera.shown.y;
    for (uint64_t line = (uint64_t)MAX(top, 1); (double)line <= MIN(top + rows, lines); line++) {
        struct tri_rect row = line_rect(canvas, (double)line);
        struct tri_rect number = tri_inset(tri_cut_left(&row, gutter), 4, 0);
        if (!has_marker(markers, count, (double)line))
            tri_textf(canvas, number, TRI_PEN(10, canvas->theme->muted, TRI_RIGHT | TRI_IF_CLEAR),
                      "%" G_GUINT64_FORMAT, line);
        const char *text = tri_state_name(canvas->state, TRI_NAMED_SOURCE, line);
        tri_cut_left(&row, 3);
        draw_line(canvas, row, text ? text : "");
    }
    tri_viewport_end(canvas);
}

const struct tri_view_class tri_source_view = {
    .name = "source",
    .title = N_("Source"),
    .least_width = 200,
    .least_height = 150,
    .lack = lack,
    .draw = draw,
};
