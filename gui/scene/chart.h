/* gui/scene/chart.h: what the views that run along time or steps have in common. */
#pragma once

#include "gui/scene/canvas.h"

struct tri_chart {
    struct tri_canvas *canvas;
    struct tri_rect plot;
    struct tri_range range; /* a column for each device pixel */
};

/* Kept by a view between drawings: the part of its chart that does not follow the step. */
struct tri_chart_memory {
    struct tri_recording *recording; /* a reference, to answer tri_chart_pick() */
    enum tri_axis axis;
    uint64_t step; /* as last drawn */
    cairo_surface_t *backdrop;
    struct tri_backdrop_key {
        struct tri_rect plot;
        uint64_t from, to, steps, axis, selected_kind, selected;
        double pixels;
        const struct tri_theme *theme;
        const void *g_names;
    } key;
};

/* Aims the view's camera at positions `from` to `to` of the axis. */
struct tri_chart tri_chart_over(struct tri_canvas *canvas, struct tri_rect plot, enum tri_axis axis,
                                uint64_t from, uint64_t to);

/* The same for the whole recording after its set-up, on the scene's axis. */
struct tri_chart tri_chart_of_recording(struct tri_canvas *canvas, struct tri_rect plot);

double tri_chart_x(const struct tri_chart *chart, uint64_t position);

/* The part of `band` between two moments. */
struct tri_rect tri_chart_stretch(const struct tri_chart *chart, struct tri_rect band,
                                  struct tri_moment begin, struct tri_moment end);

/* Indexes for tri_timeline_cycle(). */
struct tri_cycle_range {
    size_t first, end;
};

/* The cycles in view; none if they would average less than this width. */
struct tri_cycle_range tri_chart_cycles(const struct tri_chart *chart, double least_width);

/* Has `paint` draw within the plot, or repeats its last picture if nothing it reads has changed.
 * It must not depend on the current step. */
void tri_chart_backdrop(const struct tri_chart *chart,
                        void (*paint)(const struct tri_chart *chart));

void tri_chart_ruler(const struct tri_chart *chart, struct tri_rect ruler);

/* The line of the current step, the bookmarks and the stretch. The first is labelled in `ruler`. */
void tri_chart_now(const struct tri_chart *chart, struct tri_rect ruler);

/* For a view's class. */
struct tri_thing tri_chart_pick(const struct tri_canvas *canvas, struct tri_xy point);
void tri_chart_forget(void *memory);

/* ---- heap-curve.c ---- */

enum tri_series { TRI_HEAP, TRI_MARKED, TRI_GOAL, TRI_TRIGGER, TRI_LIMIT, TRI_DEBT };

struct tri_heap_curve {
    struct tri_heap_column *columns;
    unsigned count;
    uint64_t top; /* the bytes at the top of the picture */
    uint64_t most_debt;
};

struct tri_heap_curve tri_heap_curve_read(const struct tri_chart *chart); /* g_free() its columns */
tri_rgb tri_series_color(const struct tri_theme *theme, enum tri_series series);

/* Draws a series across the plot, from the top to the bottom of `band`. */
void tri_heap_curve_draw(const struct tri_chart *chart, const struct tri_heap_curve *curve,
                         struct tri_rect band, enum tri_series series);
