/* gui/scene/export.h: pictures as files, for the window and for `tricolor render`. */
#pragma once

#include "gui/scene/scene.h"

enum tri_picture_format { TRI_PNG, TRI_SVG, TRI_PDF, TRI_GIF };

enum {
    TRI_EXPORT_LEAST_SIDE = 320,
    TRI_EXPORT_MOST_SIDE = 8192,
    TRI_EXPORT_MOST_STEPS = 5000, /* pages of a PDF, or steps of a GIF */
};

/* By the name's ending, in any letter case. */
bool tri_picture_format_of(const char *path, enum tri_picture_format *format, GError **error);

struct tri_export {
    const char *path; /* its ending gives the format */
    struct tri_recording *recording;
    uint64_t from, to; /* both included; a PNG or SVG shows `from` */
    uint64_t every;    /* show every n-th step of the range; 0 is 1 */
    unsigned views;    /* 0 for the full layout; slides always have their narration */
    int width, height;
    const struct tri_theme *theme;
    struct tri_thing selection;
    struct tri_scene *scene; /* nullptr, or one with its cameras set that nobody else is using */
    /* Called on the exporting thread after each step. May be nullptr. */
    void (*progress)(uint64_t done, uint64_t total, void *data);
    void *data;
};

/* Can run on any thread. An existing file is replaced only by a complete new one. */
bool tri_export(const struct tri_export *job, GCancellable *cancel, GError **error);

/* The same for a PDF whose pages the caller paints, each on a fresh context. */
typedef void tri_page_painter(cairo_t *cr, size_t page, void *data);
bool tri_export_pdf(const char *path, int width, int height, size_t pages, tri_page_painter *paint,
                    void *data, GError **error);
