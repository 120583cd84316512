/* gui/scene/view.h: what each view tells the scene about itself. */
#pragma once

#include "gui/scene/canvas.h"

struct tri_view_class {
    const char *name, *title;
    const char *term; /* for its title */
    bool bare;        /* without a panel's frame */
    bool zooms;
    double least_width, least_height; /* in units; with less room the view is scaled down */

    /* Why the recording has nothing for this view, and what to do; nullptr if it has. Optional. */
    const char *(*lack)(const struct tri_state *state);
    void (*draw)(struct tri_canvas *canvas);

    /* What lies at a point of the viewport that no region covers, or only a span's. Optional. */
    struct tri_thing (*pick)(const struct tri_canvas *canvas, struct tri_xy point);

    /* canvas->memory is this many bytes, zero at first; `forget` releases what it holds. */
    size_t memory_size;
    void (*forget)(void *memory);
};

extern const struct tri_view_class tri_phases_view, tri_source_view, tri_objects_view,
    tri_spans_view, tri_queues_view, tri_pacer_view, tri_visits_view, tri_flowchart_view,
    tri_narration_view, tri_timeline_view;

/* The `lack` of every view that needs objects detail. */
const char *tri_lacks_objects(const struct tri_state *state);
