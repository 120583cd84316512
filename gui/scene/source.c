/* gui/scene/source.c: a scenario's text, with the line that each G runs next. */
#include "gui/scene/listing.h"
#include "gui/scene/view.h"

enum { LINE_HEIGHT = 17, CODE_SIZE = 12, GUTTER = 34, MOST_GS = 64, MOST_MEASURED = 100 };

struct memory {
    GArray *lines;        /* by row */
    uint64_t listed_from; /* so many lines of source */
};

struct marker {
    uint64_t g;
    double row; /* between two rows while it moves */
};

static const char *lack(const struct tri_state *state)
{
    return state->source_lines ? nullptr : _("Only the recording of a scenario holds its source.");
}

static const char *text_of(const struct tri_canvas *canvas, const GArray *lines, guint row)
{
    return tri_state_name(canvas->state, TRI_NAMED_SOURCE, g_array_index(lines, uint32_t, row))
               ?: "";
}

static double row_of(const GArray *lines, uint32_t line)
{
    guint row = 0;
    while (row + 1 < lines->len && g_array_index(lines, uint32_t, row) < line)
        row++;
    return row;
}

static size_t find_markers(const struct tri_canvas *canvas, const GArray *lines,
                           struct marker *markers)
{
    size_t count = 0, seen = 0;
    for (const struct tri_g_state *g = tri_state_next_g(canvas->state, 0); g && seen++ < MOST_GS;
         g = tri_state_next_g(canvas->state, g->id + 1ULL)) {
        const struct tri_g_state *was = tri_state_g(canvas->step->before, g->id);
        uint32_t from = was && was->line ? was->line : g->line;
        if (g->line)
            markers[count++] = (struct marker){
                g->id, tri_mix(row_of(lines, from), row_of(lines, g->line), canvas->progress)};
    }
    return count;
}

/* Scrolls as little as it takes to show each G's line, the step's G above all. */
static double first_row_shown(const struct tri_canvas *canvas, const struct marker *markers,
                              size_t count, double rows)
{
    double top = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < count; i++)
            if (pass == 0 || markers[i].g == tri_step_g(canvas->step))
                top = CLAMP(top, ceil(markers[i].row) + 2 - floor(rows), floor(markers[i].row) - 1);
    return top;
}

static char *code_of(const char *line)
{
    return g_strchomp(g_strndup(line, tri_code_length(line)));
}

/* A short program grows to use the room. */
static void fill_room(struct tri_canvas *canvas, const GArray *lines)
{
    double widest = 1;
    for (guint row = 0; row < MIN(lines->len, MOST_MEASURED); row++) {
        g_autofree char *code = code_of(text_of(canvas, lines, row));
        widest = MAX(widest, tri_text_width(canvas, TRI_PEN(CODE_SIZE, 0, TRI_MONO), code));
    }
    tri_magnify(canvas, MAX(MIN(canvas->body.height / ((lines->len + 0.5) * LINE_HEIGHT),
                                canvas->body.width / (widest * 1.1 + GUTTER)),
                            1));
}

static struct tri_rect row_rect(const struct tri_canvas *canvas, double row)
{
    return tri_camera_rect(&canvas->camera, (struct tri_rect){0, row, 1, 1});
}

static void draw_marker(struct tri_canvas *canvas, struct marker marker, double gutter)
{
    const struct tri_theme *theme = canvas->theme;
    struct tri_rect row = row_rect(canvas, marker.row);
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
    size_t code_length = tri_code_length(line);
    g_autofree char *code = code_of(line);
    struct tri_pen pen = {CODE_SIZE, theme->text, TRI_MONO | TRI_ELIDE | TRI_RIGID};
    double used = tri_text(canvas, row, pen, code);
    tri_cut_left(&row, used ? used + 10 : (double)code_length * 7);
    if (row.width > 40)
        tri_text(canvas, row, TRI_PEN(11, theme->muted, TRI_ELIDE | TRI_RIGID), line + code_length);
}

static bool has_marker(const struct marker *markers, size_t count, double row)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(markers[i].row - row) < 0.8)
            return true;
    return false;
}

static void forget(void *data)
{
    struct memory *memory = data;
    g_clear_pointer(&memory->lines, g_array_unref);
}

static const GArray *lines_of(const struct tri_canvas *canvas)
{
    struct memory *memory = canvas->memory;
    if (memory->listed_from != canvas->state->source_lines) {
        forget(memory);
        *memory = (struct memory){tri_list_program(canvas->state), canvas->state->source_lines};
    }
    return memory->lines;
}

static double gutter_for(struct tri_canvas *canvas, const struct marker *markers, size_t count)
{
    double gutter = GUTTER;
    for (size_t i = 0; i < count; i++) {
        double width = tri_text_width(canvas, TRI_PEN(11, 0, TRI_BOLD),
                                      tri_label_g(canvas->state, markers[i].g).text);
        gutter = CLAMP(width + 12, gutter, 64);
    }
    return gutter;
}

static void draw(struct tri_canvas *canvas)
{
    tri_remark(canvas, nullptr, "%s", _("each G's next line"));
    tri_show_use_before_exit(canvas);
    const GArray *lines = lines_of(canvas);
    fill_room(canvas, lines);
    struct marker markers[MOST_GS];
    size_t count = find_markers(canvas, lines, markers);
    struct tri_rect viewport = tri_inset(canvas->body, -4, 0);
    double rows = viewport.height / LINE_HEIGHT, gutter = gutter_for(canvas, markers, count);
    double top =
        MAX(MIN(first_row_shown(canvas, markers, count, rows), ceil(lines->len - rows)), 0);
    tri_camera_aim(&canvas->camera, (struct tri_camera){
                                        .world = {0, 0, 1, lines->len},
                                        .shown = {0, top, 1, rows},
                                        .viewport = viewport,
                                    });

    tri_viewport_begin(canvas, viewport);
    for (size_t i = 0; i < count; i++)
        if (!has_marker(markers, i, markers[i].row))
            draw_marker(canvas, markers[i], gutter);
    top = canvas->camera.shown.y;
    for (guint row = (guint)MAX(top, 0); row < MIN(top + rows, lines->len); row++) {
        struct tri_rect rect = row_rect(canvas, row);
        struct tri_rect number = tri_inset(tri_cut_left(&rect, gutter), 4, 0);
        if (!has_marker(markers, count, row))
            tri_textf(canvas, number, TRI_PEN(10, canvas->theme->muted, TRI_RIGHT | TRI_IF_CLEAR),
                      "%u", g_array_index(lines, uint32_t, row));
        /* On the right too: text that rounding takes past the viewport is not drawn at all. */
        rect = tri_inset(rect, 3, 0);
        draw_line(canvas, rect, text_of(canvas, lines, row));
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
    .memory_size = sizeof(struct memory),
    .forget = forget,
};
