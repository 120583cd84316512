/* gui/scene/shapes.c: boxes, arrows and clipping. Edges fall on device pixels, to be sharp. */
#include "gui/scene/canvas.h"

enum { ARROW_LENGTH = 8 };

static struct tri_rect divide(struct tri_rect rect, double factor)
{
    return (struct tri_rect){rect.x / factor, rect.y / factor, rect.width / factor,
                             rect.height / factor};
}

void tri_magnify(struct tri_canvas *canvas, double factor)
{
    factor = MIN(factor, TRI_MOST_MAGNIFIED);
    cairo_scale(canvas->cr, factor, factor);
    canvas->scale *= factor;
    canvas->pixels *= factor;
    canvas->body = divide(canvas->body, factor);
    canvas->header = divide(canvas->header, factor);
}

static void use_ink(cairo_t *cr, tri_rgb color, double opacity)
{
    cairo_set_source_rgba(cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                          (color & 0xff) / 255.0, opacity);
}

void tri_use_color(struct tri_canvas *canvas, tri_rgb color)
{
    use_ink(canvas->cr, color, 1);
}

static double line_width(const struct tri_canvas *canvas, double width)
{
    return (width > 0 ? width : 1) * canvas->theme->line;
}

void tri_use_line(struct tri_canvas *canvas, tri_rgb color, double width, bool dashed)
{
    static const double dashes[] = {4, 3};
    tri_use_color(canvas, color);
    cairo_set_line_width(canvas->cr, line_width(canvas, width));
    cairo_set_dash(canvas->cr, dashes, dashed ? 2 : 0, 0);
}

struct tri_rect tri_snap(const struct tri_canvas *canvas, struct tri_rect rect)
{
    double pixels = canvas->pixels, x = round(rect.x * pixels), y = round(rect.y * pixels);
    double width = round(tri_right(rect) * pixels) - x,
           height = round(tri_bottom(rect) * pixels) - y;
    return (struct tri_rect){x / pixels, y / pixels, MAX(width, 1) / pixels,
                             MAX(height, 1) / pixels};
}

void tri_tint(struct tri_canvas *canvas, struct tri_rect rect, tri_rgb color, double opacity)
{
    rect = tri_snap(canvas, rect);
    use_ink(canvas->cr, color, opacity);
    cairo_rectangle(canvas->cr, rect.x, rect.y, rect.width, rect.height);
    cairo_fill(canvas->cr);
}

void tri_fill(struct tri_canvas *canvas, struct tri_rect rect, tri_rgb color)
{
    tri_tint(canvas, rect, color, 1);
}

static void trace_box(cairo_t *cr, struct tri_rect rect, double radius)
{
    radius = MIN(radius, MIN(rect.width, rect.height) / 2);
    if (radius <= 0) {
        cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
        return;
    }
    struct tri_rect core = tri_inset(rect, radius, radius);
    cairo_new_sub_path(cr);
    cairo_arc(cr, tri_right(core), core.y, radius, -G_PI_2, 0);
    cairo_arc(cr, tri_right(core), tri_bottom(core), radius, 0, G_PI_2);
    cairo_arc(cr, core.x, tri_bottom(core), radius, G_PI_2, G_PI);
    cairo_arc(cr, core.x, core.y, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(cr);
}

static void paint_path(struct tri_canvas *canvas, struct tri_look look)
{
    if (look.fill != TRI_NO_COLOR) {
        tri_use_color(canvas, look.fill);
        cairo_fill_preserve(canvas->cr);
    }
    if (look.stroke != TRI_NO_COLOR) {
        tri_use_line(canvas, look.stroke, look.line, look.dashed);
        cairo_stroke_preserve(canvas->cr);
    }
    cairo_new_path(canvas->cr);
}

void tri_box(struct tri_canvas *canvas, struct tri_rect rect, struct tri_look look)
{
    rect = tri_snap(canvas, rect);
    if (look.stroke != TRI_NO_COLOR) {
        double whole =
            MAX(round(line_width(canvas, look.line) * canvas->pixels), 1) / canvas->pixels;
        look.line = whole / canvas->theme->line;
        rect = tri_inset(rect, whole / 2, whole / 2);
    }
    trace_box(canvas->cr, rect, look.radius);
    paint_path(canvas, look);
}

void tri_panel(struct tri_canvas *canvas, struct tri_rect rect)
{
    const struct tri_theme *theme = canvas->theme;
    tri_box(canvas, rect,
            (struct tri_look){.fill = theme->panel, .stroke = theme->border, .radius = 8});
}

static void trace_points(cairo_t *cr, const struct tri_xy *points, size_t count)
{
    cairo_new_path(cr);
    for (size_t i = 0; i < count; i++)
        cairo_line_to(cr, points[i].x, points[i].y);
}

void tri_polygon(struct tri_canvas *canvas, const struct tri_xy *points, size_t count,
                 struct tri_look look)
{
    trace_points(canvas->cr, points, count);
    cairo_close_path(canvas->cr);
    paint_path(canvas, look);
}

void tri_dot(struct tri_canvas *canvas, struct tri_xy center, double radius, tri_rgb color)
{
    tri_use_color(canvas, color);
    cairo_new_path(canvas->cr);
    cairo_arc(canvas->cr, center.x, center.y, radius, 0, 2 * G_PI);
    cairo_fill(canvas->cr);
}

void tri_ring(struct tri_canvas *canvas, struct tri_rect around, tri_rgb color)
{
    tri_box(canvas, tri_inset(around, -3.5, -3.5),
            (struct tri_look){.fill = TRI_NO_COLOR, .stroke = color, .radius = 8, .line = 2.2});
}

struct tri_curve tri_curve_bent(struct tri_xy from, struct tri_xy to, double bend)
{
    double dx = to.x - from.x, dy = to.y - from.y, length = MAX(hypot(dx, dy), 1e-6);
    struct tri_xy middle = tri_between(from, to, 0.5);
    return (struct tri_curve){
        from, {middle.x + dy / length * bend, middle.y - dx / length * bend}, to};
}

static struct tri_xy blossom(struct tri_curve curve, double first, double second)
{
    return tri_between(tri_between(curve.from, curve.control, first),
                       tri_between(curve.control, curve.to, first), second);
}

struct tri_xy tri_curve_at(struct tri_curve curve, double part)
{
    return blossom(curve, part, part);
}

struct tri_curve tri_curve_part(struct tri_curve curve, double from, double to)
{
    return (struct tri_curve){blossom(curve, from, from), blossom(curve, from, to),
                              blossom(curve, to, to)};
}

/* Returns where the shaft should end, so that it does not blunt the tip. */
static struct tri_xy draw_head(struct tri_canvas *canvas, struct tri_xy from, struct tri_xy tip,
                               tri_rgb color)
{
    double length = MAX(hypot(tip.x - from.x, tip.y - from.y), 1e-6);
    struct tri_xy base = tri_between(tip, from, ARROW_LENGTH / length);
    double dx = (tip.y - base.y) * 0.48, dy = (base.x - tip.x) * 0.48;
    struct tri_xy corners[] = {tip, {base.x + dx, base.y + dy}, {base.x - dx, base.y - dy}};
    tri_polygon(canvas, corners, 3, (struct tri_look){.fill = color, .stroke = TRI_NO_COLOR});
    return tri_between(base, tip, 0.2);
}

void tri_arrow(struct tri_canvas *canvas, struct tri_curve curve, struct tri_look look)
{
    struct tri_xy end = draw_head(canvas, curve.control, curve.to, look.stroke);
    struct tri_xy first = tri_between(curve.from, curve.control, 2.0 / 3);
    struct tri_xy second = tri_between(end, curve.control, 2.0 / 3);
    cairo_move_to(canvas->cr, curve.from.x, curve.from.y);
    cairo_curve_to(canvas->cr, first.x, first.y, second.x, second.y, end.x, end.y);
    tri_use_line(canvas, look.stroke, look.line, look.dashed);
    cairo_stroke(canvas->cr);
}

void tri_elbow_arrow(struct tri_canvas *canvas, const struct tri_xy *points, size_t count,
                     struct tri_look look)
{
    struct tri_xy end = draw_head(canvas, points[count - 2], points[count - 1], look.stroke);
    trace_points(canvas->cr, points, count - 1);
    cairo_line_to(canvas->cr, end.x, end.y);
    tri_use_line(canvas, look.stroke, look.line, look.dashed);
    cairo_stroke(canvas->cr);
}

void tri_viewport_begin(struct tri_canvas *canvas, struct tri_rect viewport)
{
    canvas->clip = tri_snap(canvas, viewport);
    cairo_save(canvas->cr);
    trace_box(canvas->cr, canvas->clip, 0);
    cairo_clip(canvas->cr);
}

void tri_viewport_end(struct tri_canvas *canvas)
{
    cairo_restore(canvas->cr);
    canvas->clip = (struct tri_rect){};
}

void tri_paint_image(struct tri_canvas *canvas, cairo_surface_t *image, struct tri_rect rect)
{
    cairo_t *cr = canvas->cr;
    rect = tri_snap(canvas, rect);
    cairo_save(cr);
    cairo_translate(cr, rect.x, rect.y);
    cairo_scale(cr, 1 / canvas->pixels, 1 / canvas->pixels);
    cairo_set_source_surface(cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle(cr, 0, 0, cairo_image_surface_get_width(image),
                    cairo_image_surface_get_height(image));
    cairo_fill(cr);
    cairo_restore(cr);
}
