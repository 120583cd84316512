/* gui/scene/canvas.h: what a view draws with.
 *
 * A view works in units that start at its top left corner; body text is 13 of them high. */
#pragma once

#include <glib/gi18n.h>

#include "gui/scene/camera.h"
#include "gui/scene/scene.h"
#include "trace/story/label.h"

struct tri_typecase;

/* Steps that a chart is asked to show. */
struct tri_framing {
    bool wanted;
    uint64_t from, to;
};

struct tri_canvas {
    cairo_t *cr;
    const struct tri_shot *shot;
    const struct tri_theme *theme;
    const struct tri_step *step;
    const struct tri_state *state; /* after the step */
    double progress;               /* eased */
    enum tri_axis axis;

    struct tri_rect body;   /* what is left for the view's content */
    struct tri_rect header; /* the room beside a panel's title */
    struct tri_rect clip;   /* of tri_viewport_begin(); no area outside one */
    struct tri_xy origin;   /* in the caller's user space */
    double scale;           /* user space a unit */
    double pixels;          /* device pixels a unit */
    bool vector;            /* SVG or PDF */

    /* These outlive a drawing. */
    struct tri_typecase *typecase;
    struct tri_camera camera;
    struct tri_framing framing;
    GArray *regions, *lettering;
    void *memory; /* the view's own caches */
};

/* ---- shapes.c ---- */

constexpr uint32_t TRI_NO_COLOR = UINT32_MAX;

struct tri_look {
    tri_rgb fill, stroke; /* either may be TRI_NO_COLOR */
    double radius;
    double line; /* 0 is 1 */
    bool dashed;
};

/* Scales all that the view draws from here on, by no more than TRI_MOST_MAGNIFIED. */
constexpr double TRI_MOST_MAGNIFIED = 1.5;
void tri_magnify(struct tri_canvas *canvas, double factor);

void tri_use_color(struct tri_canvas *canvas, tri_rgb color);
void tri_use_line(struct tri_canvas *canvas, tri_rgb color, double width, bool dashed);
struct tri_rect tri_snap(const struct tri_canvas *canvas, struct tri_rect rect); /* to pixels */

void tri_fill(struct tri_canvas *canvas, struct tri_rect rect, tri_rgb color);
void tri_tint(struct tri_canvas *canvas, struct tri_rect rect, tri_rgb color, double opacity);
void tri_box(struct tri_canvas *canvas, struct tri_rect rect, struct tri_look look);
void tri_panel(struct tri_canvas *canvas, struct tri_rect rect); /* a view's background */
void tri_polygon(struct tri_canvas *canvas, const struct tri_xy *points, size_t count,
                 struct tri_look look);
void tri_dot(struct tri_canvas *canvas, struct tri_xy center, double radius, tri_rgb color);
void tri_ring(struct tri_canvas *canvas, struct tri_rect around, tri_rgb color);

/* A quadratic curve; straight if `control` lies between the ends. */
struct tri_curve {
    struct tri_xy from, control, to;
};

/* Its control point lies `bend` to the left of the middle, seen from `from`. */
struct tri_curve tri_curve_bent(struct tri_xy from, struct tri_xy to, double bend);
struct tri_xy tri_curve_at(struct tri_curve curve, double part);
struct tri_curve tri_curve_part(struct tri_curve curve, double from, double to);

/* Arrows take the stroke of the look. */
void tri_arrow(struct tri_canvas *canvas, struct tri_curve curve, struct tri_look look);
void tri_elbow_arrow(struct tri_canvas *canvas, const struct tri_xy *points, size_t count,
                     struct tri_look look);

/* Within a viewport drawing is clipped, and text that would be is left out. */
void tri_viewport_begin(struct tri_canvas *canvas, struct tri_rect viewport);
void tri_viewport_end(struct tri_canvas *canvas);

/* Paints an image that was made at the canvas's resolution. */
void tri_paint_image(struct tri_canvas *canvas, cairo_surface_t *image, struct tri_rect rect);

/* ---- text.c ---- */

enum tri_style {
    TRI_BOLD = 1 << 0,
    TRI_MONO = 1 << 1,
    TRI_CENTER = 1 << 2,
    TRI_RIGHT = 1 << 3,
    TRI_WRAP = 1 << 4,
    TRI_ELIDE = 1 << 5,    /* a user's text, of any length */
    TRI_IF_CLEAR = 1 << 6, /* left out unless it fits whole and touches no earlier text */
    TRI_RIGID = 1 << 7,    /* never made smaller to fit */
    TRI_BACKED = 1 << 8,   /* hides any line that runs behind it */
};

constexpr double TRI_LEAST_TEXT = 10.0;

struct tri_pen {
    double size;
    tri_rgb color;
    unsigned style;
};

#define TRI_PEN(size, color, style) ((struct tri_pen){size, color, style})

struct tri_typecase *tri_typecase_new(void);
void tri_typecase_free(struct tri_typecase *typecase);

/* Draws plain text, centred vertically and a little smaller if need be. Returns its width, or 0
 * if it was left out. */
double tri_text(struct tri_canvas *canvas, struct tri_rect rect, struct tri_pen pen,
                const char *text);
double tri_textf(struct tri_canvas *canvas, struct tri_rect rect, struct tri_pen pen,
                 const char *format, ...) G_GNUC_PRINTF(4, 5);
double tri_text_width(struct tri_canvas *canvas, struct tri_pen pen, const char *text);

/* ---- marks.c: the same thing looks the same in every view ---- */

#define TRI_THING(kind, id) ((struct tri_thing){TRI_THING_##kind, (uint64_t)(id)})

struct tri_rect tri_to_user(const struct tri_canvas *canvas, struct tri_rect rect);
bool tri_is_selected(const struct tri_canvas *canvas, struct tri_thing thing);

/* Each makes a place answer to the pointer. tri_offer() also rings it if it is the selection. */
void tri_add_region(struct tri_canvas *canvas, struct tri_rect rect, struct tri_thing thing,
                    const char *term);
void tri_offer(struct tri_canvas *canvas, struct tri_rect rect, struct tri_thing thing,
               const char *term);
void tri_explain(struct tri_canvas *canvas, struct tri_rect rect, const char *term);

/* A remark at the right of the panel's title; later ones go further left, while there is room. */
void tri_remark(struct tri_canvas *canvas, const char *term, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

struct tri_pen tri_remark_pen(const struct tri_canvas *canvas); /* smaller in a magnified view */

/* Fills an empty view with the reason. */
void tri_notice(struct tri_canvas *canvas, const char *text);

/* Draws one entry of a legend at the left of `row`, and takes it off. */
void tri_legend_entry(struct tri_canvas *canvas, struct tri_rect *row, tri_rgb color,
                      const char *label, const char *term);

/* A tile in the colour and pattern of an object; `label` may be nullptr. */
void tri_tile(struct tri_canvas *canvas, struct tri_rect rect, enum tri_color color,
              const char *label);

/* An object's tile, fading from its colour before the step, ringed if the step is about it. */
void tri_object_tile(struct tri_canvas *canvas, struct tri_rect rect, uint64_t object,
                     const char *label);

const char *tri_color_term(enum tri_color color);
tri_rgb tri_activity_color(const struct tri_theme *theme, enum tri_activity activity);

/* A G may end within the step of its last use. This has the view show it still there. */
void tri_show_use_before_exit(struct tri_canvas *canvas);

/* What a step is about; 0 or TRI_NO_P if nothing of that kind. */
uint64_t tri_step_object(const struct tri_step *step);
uint64_t tri_step_span(const struct tri_step *step);
uint64_t tri_step_g(const struct tri_step *step);
int tri_step_p(const struct tri_step *step);
