/* gui/scene/span-map.h: the geometry of the spans view, the same at every zoom.
 *
 * The heap is a grid of cells in address order, a page each. A cell shows its slots as a share of
 * each colour, then as pixels, then as tiles over their bits, as the camera gives it room. A
 * scenario's few spans get a cell each, with nothing between them. */
#pragma once

#include "gui/scene/canvas.h"

enum { TRI_MOST_LISTED_SPANS = 64 };

struct tri_span_map {
    const struct tri_state *state;
    uint64_t cells, columns;
    bool listed;
    uint64_t spans[TRI_MOST_LISTED_SPANS]; /* by cell, if listed */
};

struct tri_map_cell {
    uint64_t page;
    const struct tri_span_state *span; /* nullptr if the page is free */
    unsigned first, count;             /* the slots that it shows */
};

/* The cells that the camera sees: columns and rows from the first to before the end. */
struct tri_map_window {
    uint64_t left, right, top, bottom;
};

struct tri_cell_layout {
    struct tri_rect card, header, labels, slots; /* a part that is not shown has no area */
    unsigned columns, rows;
    double pitch, row_height, tile_height, bit_height;
    unsigned bitmaps; /* shown under each row of tiles */
    bool tiles;       /* drawn as shapes, and not as pixels */
};

/* How far a scenario's few spans can be enlarged. */
double tri_map_magnification(const struct tri_canvas *canvas);

/* Lays the grid out, and aims the canvas's camera at it. */
void tri_span_map_aim(struct tri_span_map *map, struct tri_canvas *canvas,
                      struct tri_rect viewport);

struct tri_map_window tri_map_window(const struct tri_span_map *map,
                                     const struct tri_camera *camera);
struct tri_rect tri_map_rect(const struct tri_span_map *map, const struct tri_camera *camera,
                             uint64_t index);

/* `near` is a guess at the span, or nullptr. */
struct tri_map_cell tri_map_cell(const struct tri_span_map *map, uint64_t index,
                                 const struct tri_span_state *near);

/* The cell that shows an object's slot; false if its span does not exist. */
bool tri_map_find(const struct tri_span_map *map, uint64_t object, uint64_t *index);

bool tri_cell_is_card(struct tri_rect rect);
struct tri_cell_layout tri_lay_out_cell(struct tri_rect rect, const struct tri_map_cell *cell);

/* The room of a cell's n-th slot, its bits included. */
struct tri_rect tri_slot_rect(const struct tri_cell_layout *layout, unsigned n);

/* ---- span-pixels.c ---- */

/* After the colours of objects. */
enum { TRI_SHADE_DEAD = TRI_COLORS, TRI_SHADE_FREE_PAGE, TRI_SHADE_RELEASED, TRI_SHADES };

tri_rgb tri_map_shade(const struct tri_theme *theme, int shade);

/* The last picture, and what each of its cells showed. */
struct tri_map_pixels {
    cairo_surface_t *image;
    const struct tri_state *state; /* a reference, so that the addresses in `marks` stay unique */
    uintptr_t *marks;
    struct tri_rect shown;
    uint64_t columns, cells;
    const struct tri_theme *theme;
};

/* Draws each cell in view that is too small for tiles. */
void tri_map_pixels_draw(struct tri_map_pixels *pixels, const struct tri_span_map *map,
                         struct tri_canvas *canvas);
void tri_map_pixels_forget(struct tri_map_pixels *pixels);
