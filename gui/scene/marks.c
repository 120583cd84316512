/* gui/scene/marks.c: objects, the selection and the current step, alike in every view. */
#include "gui/scene/canvas.h"

struct tri_rect tri_to_user(const struct tri_canvas *canvas, struct tri_rect rect)
{
    return (struct tri_rect){canvas->origin.x + rect.x * canvas->scale,
                             canvas->origin.y + rect.y * canvas->scale, rect.width * canvas->scale,
                             rect.height * canvas->scale};
}

bool tri_is_selected(const struct tri_canvas *canvas, struct tri_thing thing)
{
    struct tri_thing selection = canvas->shot->selection;
    return thing.kind != TRI_THING_NONE && thing.kind == selection.kind && thing.id == selection.id;
}

void tri_add_region(struct tri_canvas *canvas, struct tri_rect rect, struct tri_thing thing,
                    const char *term)
{
    if (canvas->clip.width > 0)
        rect = tri_intersection(rect, canvas->clip);
    struct tri_region region = {tri_to_user(canvas, rect), thing, term};
    if (rect.width > 0 && rect.height > 0)
        g_array_append_val(canvas->regions, region);
}

void tri_offer(struct tri_canvas *canvas, struct tri_rect rect, struct tri_thing thing,
               const char *term)
{
    if (tri_is_selected(canvas, thing))
        tri_ring(canvas, rect, canvas->theme->selection);
    tri_add_region(canvas, rect, thing, term);
}

void tri_explain(struct tri_canvas *canvas, struct tri_rect rect, const char *term)
{
    tri_add_region(canvas, rect, TRI_THING(NONE, 0), term);
}

struct tri_pen tri_remark_pen(const struct tri_canvas *canvas)
{
    return TRI_PEN(CLAMP(canvas->header.height * 0.4, TRI_LEAST_TEXT, 12), canvas->theme->muted,
                   TRI_RIGHT);
}

void tri_remark(struct tri_canvas *canvas, const char *term, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    struct tri_pen pen = tri_remark_pen(canvas);
    double width = tri_text_width(canvas, pen, text);
    if (width > canvas->header.width)
        return;
    struct tri_rect rect = tri_cut_right(&canvas->header, width);
    tri_text(canvas, rect, pen, text);
    if (term)
        tri_explain(canvas, rect, term);
    tri_cut_right(&canvas->header, 16);
}

void tri_notice(struct tri_canvas *canvas, const char *text)
{
    struct tri_rect body = canvas->body;
    tri_text(canvas, tri_around(tri_center(body), MIN(body.width, 400), body.height),
             TRI_PEN(14, canvas->theme->muted, TRI_CENTER | TRI_WRAP), text);
}

void tri_legend_entry(struct tri_canvas *canvas, struct tri_rect *row, tri_rgb color,
                      const char *label, const char *term)
{
    struct tri_pen pen = {11, canvas->theme->muted, 0};
    double width = 15 + tri_text_width(canvas, pen, label);
    if (width > row->width)
        return;
    struct tri_rect entry = tri_cut_left(row, width);
    tri_cut_left(row, 10);
    tri_explain(canvas, entry, term);
    struct tri_rect swatch = tri_around(tri_center(tri_cut_left(&entry, 11)), 11, 11);
    tri_box(canvas, swatch, (struct tri_look){.fill = color, .stroke = canvas->theme->faint});
    pen.style = TRI_RIGHT;
    tri_text(canvas, entry, pen, label);
}

static struct tri_look look_of(const struct tri_theme *theme, enum tri_color color)
{
    switch (color) {
    case TRI_COLOR_FREE:
        return (struct tri_look){.fill = theme->panel, .stroke = theme->faint, .dashed = true};
    case TRI_COLOR_PENDING:
        return (struct tri_look){.fill = theme->white, .stroke = theme->barrier, .line = 2};
    case TRI_COLOR_GRAY:
        return (struct tri_look){.fill = theme->gray, .stroke = theme->outline, .line = 1.5};
    case TRI_COLOR_BLACK:
        return (struct tri_look){.fill = theme->black, .stroke = theme->outline, .line = 1.5};
    default:
        return (struct tri_look){.fill = theme->white, .stroke = theme->outline, .line = 1.5};
    }
}

/* The lines are cut by arithmetic, which costs far less than a clip. */
static void hatch(struct tri_canvas *canvas, struct tri_rect rect, tri_rgb color)
{
    for (int i = 1; i * 7 < rect.width + rect.height; i++) {
        double along = i * 7;
        cairo_move_to(canvas->cr, rect.x + MIN(along, rect.width),
                      rect.y + MAX(along - rect.width, 0));
        cairo_line_to(canvas->cr, rect.x + MAX(along - rect.height, 0),
                      rect.y + MIN(along, rect.height));
    }
    tri_use_line(canvas, color, 1, false);
    cairo_stroke(canvas->cr);
}

static void draw_fading_tile(struct tri_canvas *canvas, struct tri_rect rect, enum tri_color from,
                             enum tri_color to, const char *label)
{
    const struct tri_theme *theme = canvas->theme;
    enum tri_color nearer = canvas->progress < 0.5 ? from : to;
    struct tri_look look = look_of(theme, nearer);
    look.fill = tri_blend(look_of(theme, from).fill, look_of(theme, to).fill, canvas->progress);
    look.radius = MIN(rect.width, rect.height) * 0.17;
    tri_box(canvas, rect, look);
    if (nearer == TRI_COLOR_GRAY)
        hatch(canvas, tri_inset(rect, 2, 2), theme->hatch);
    if (nearer == TRI_COLOR_PENDING) { /* a folded corner, for those who cannot tell the hue */
        double side = MIN(rect.width, rect.height) * 0.36, right = tri_right(rect) - 2,
               top = rect.y + 2;
        struct tri_xy fold[] = {{right - side, top}, {right, top}, {right, top + side}};
        tri_polygon(canvas, fold, 3,
                    (struct tri_look){.fill = theme->barrier, .stroke = TRI_NO_COLOR});
    }
    if (!label || rect.height < 13)
        return;
    tri_rgb ink = nearer == TRI_COLOR_BLACK  ? theme->on_black
                  : nearer == TRI_COLOR_FREE ? theme->muted
                                             : theme->on_white;
    double size = round(MIN(rect.height * 0.56, 5 + rect.height * 0.28));
    struct tri_pen pen = {size, ink, TRI_BOLD | TRI_CENTER | TRI_ELIDE};
    double width = tri_text_width(canvas, pen, label);
    double room = rect.width - (rect.width < 40 ? 5 : 10);
    if (width > room) /* a name matters more than its size */
        pen.size = floor(size * room / width);
    if (rect.width < 26 && width > rect.width - 5)
        return;
    if (nearer == TRI_COLOR_GRAY) /* the hatching stops short of the letters */
        tri_fill(canvas, tri_around(tri_center(rect), MIN(width + 2, rect.width - 5), size * 0.85),
                 look.fill);
    tri_text(canvas, tri_inset(rect, 2, 0), pen, label);
}

void tri_tile(struct tri_canvas *canvas, struct tri_rect rect, enum tri_color color,
              const char *label)
{
    draw_fading_tile(canvas, rect, color, color, label);
}

void tri_object_tile(struct tri_canvas *canvas, struct tri_rect rect, uint64_t object,
                     const char *label)
{
    enum tri_color color = tri_state_color(canvas->state, object);
    draw_fading_tile(canvas, rect, tri_state_color(canvas->step->before, object), color, label);
    if (object == tri_step_object(canvas->step)) {
        double beyond = tri_is_selected(canvas, TRI_THING(OBJECT, object)) ? -2.5 : 0;
        tri_ring(canvas, tri_inset(rect, beyond, beyond), canvas->theme->accent);
    }
    tri_offer(canvas, rect, TRI_THING(OBJECT, object), tri_color_term(color));
}

const char *tri_color_term(enum tri_color color)
{
    static const char *const terms[TRI_COLORS] = {"free", "white", "pending", "gray", "black"};
    return terms[color];
}

tri_rgb tri_activity_color(const struct tri_theme *theme, enum tri_activity activity)
{
    switch (activity) {
    case TRI_DOING_PROGRAM:
        return theme->program;
    case TRI_DOING_DEDICATED:
    case TRI_DOING_FRACTIONAL:
        return theme->accent;
    case TRI_DOING_IDLE_MARK:
        return tri_blend(theme->accent, theme->muted, 0.4);
    case TRI_DOING_MARK_DONE:
        return tri_blend(theme->accent, theme->text, 0.5);
    case TRI_DOING_ASSIST:
        return theme->barrier;
    case TRI_DOING_PAUSE:
        return theme->pause;
    case TRI_DOING_SWEEP:
        return theme->sweep;
    case TRI_DOING_NOTHING:
        return theme->faint;
    default:
        return theme->muted;
    }
}

void tri_show_use_before_exit(struct tri_canvas *canvas)
{
    const struct tri_step *step = canvas->step;
    if (step->event.code == TRI_EV_USE && !tri_state_g(step->after, step->event.field[0]))
        canvas->state = step->before;
}

/* The index of the first field of that kind that names something, or -1. */
static int field_of_kind(const struct tri_event *event, enum tri_field_kind kind)
{
    const struct tri_event_spec *spec = &tri_event_specs[event->code];
    for (unsigned i = 0; i < spec->field_count; i++)
        if (spec->fields[i].kind == kind && (event->field[i] || kind == TRI_FIELD_P))
            return (int)i;
    return -1;
}

static uint64_t subject(const struct tri_step *step, enum tri_field_kind kind, uint64_t otherwise)
{
    int field = field_of_kind(&step->event, kind);
    return field < 0 ? otherwise : step->event.field[field];
}

uint64_t tri_step_object(const struct tri_step *step)
{
    return subject(step, TRI_FIELD_OBJECT, 0);
}

uint64_t tri_step_span(const struct tri_step *step)
{
    return subject(step, TRI_FIELD_SPAN, tri_object_span(tri_step_object(step)));
}

uint64_t tri_step_g(const struct tri_step *step)
{
    return subject(step, TRI_FIELD_G, tri_state_p(step->before, step->event.p)->g);
}

int tri_step_p(const struct tri_step *step)
{
    int field = field_of_kind(&step->event, TRI_FIELD_P);
    if (field >= 0)
        return (int)step->event.field[field];
    return step->number ? step->event.p : TRI_NO_P;
}
