/* gui/scene/span-pixels.c: a dense heap, written straight into an image.
 *
 * States share the spans that did not change, so a cell is painted again only if its span has
 * another address than last time. */
#include "gui/scene/span-map.h"

/* Kept in the low bits of a span's address. */
enum { MARK_SEEN = 1, MARK_UNSWEPT = 2, MARK_RELEASED = 4 };

enum { LEAST_SLOT_PIXELS = 3, LEAST_GAPPED = 5, LEAST_HATCHED = 7, PAGES_AHEAD = 12 };

struct box {
    int left, top, right, bottom;
};

struct painter {
    const struct tri_span_map *map;
    const struct tri_canvas *canvas;
    uint32_t *data;
    int stride, width, height;
    tri_rgb shades[TRI_SHADES];
};

tri_rgb tri_map_shade(const struct tri_theme *theme, int shade)
{
    switch (shade) {
    case TRI_COLOR_FREE:
        return tri_blend(theme->panel, theme->program, 0.24);
    case TRI_COLOR_WHITE: /* ivory, where pure white would pass for an empty panel */
        return tri_blend(theme->white, theme->barrier, theme->dark ? 0 : 0.05);
    case TRI_COLOR_PENDING:
        return theme->barrier;
    case TRI_COLOR_GRAY:
        return tri_blend(theme->gray, theme->hatch, 0.6);
    case TRI_COLOR_BLACK:
        return theme->black;
    case TRI_SHADE_DEAD:
        return tri_blend(theme->white, theme->sweep, theme->dark ? 0.9 : 0.55);
    case TRI_SHADE_FREE_PAGE:
        return tri_blend(theme->panel, theme->program, 0.46);
    default:
        return tri_blend(theme->panel, theme->accent, 0.36);
    }
}

static int to_pixel(const struct painter *painter, double units)
{
    return (int)floor(units * painter->canvas->pixels + 0.5);
}

static struct box box_of(const struct painter *painter, struct tri_rect rect)
{
    struct tri_rect viewport = painter->canvas->camera.viewport;
    return (struct box){to_pixel(painter, rect.x - viewport.x),
                        to_pixel(painter, rect.y - viewport.y),
                        to_pixel(painter, tri_right(rect) - viewport.x),
                        to_pixel(painter, tri_bottom(rect) - viewport.y)};
}

static struct box visible(const struct painter *painter, struct box box)
{
    return (struct box){MAX(box.left, 0), MAX(box.top, 0), MIN(box.right, painter->width),
                        MIN(box.bottom, painter->height)};
}

/* Four pixels at a time, which the compiler makes one store. */
static inline void fill_run(uint32_t *at, int count, tri_rgb color)
{
    const uint32_t four[] = {color, color, color, color};
    for (; count >= 4; count -= 4, at += 4)
        memcpy(at, four, sizeof four);
    for (; count > 0; count--)
        *at++ = color;
}

static void fill(const struct painter *painter, struct box box, tri_rgb color)
{
    box = visible(painter, box);
    for (int y = box.top; y < box.bottom && box.left < box.right; y++)
        fill_run(painter->data + (size_t)y * painter->stride + box.left, box.right - box.left,
                 color);
}

static void hatch(const struct painter *painter, struct box box)
{
    box = visible(painter, box);
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            painter->data[(size_t)y * painter->stride + x] =
                (x + y) % 5 ? painter->canvas->theme->gray : painter->canvas->theme->hatch;
}

static int smaller_side(struct box box)
{
    return MIN(box.right - box.left, box.bottom - box.top);
}

static tri_rgb shade_of(const struct painter *painter, const struct tri_span_state *span,
                        enum tri_color color)
{
    bool dead = color == TRI_COLOR_WHITE && tri_span_unswept(painter->map->state, span);
    return painter->shades[dead ? TRI_SHADE_DEAD : color];
}

static void count_colors(const struct tri_map_cell *cell, uint64_t count[TRI_COLORS])
{
    if (cell->count == cell->span->slots)
        tri_span_tally(cell->span, count);
    else
        for (unsigned i = 0; i < cell->count; i++)
            count[tri_span_color(cell->span, cell->first + i)]++;
}

/* Each colour gets its share of the pixels. Gray and pending are rare and get at least one. */
static void paint_shares(const struct painter *painter, struct box box,
                         const struct tri_map_cell *cell)
{
    static const enum tri_color order[] = {TRI_COLOR_GRAY, TRI_COLOR_PENDING, TRI_COLOR_BLACK,
                                           TRI_COLOR_WHITE, TRI_COLOR_FREE};
    uint64_t count[TRI_COLORS] = {}, sum = 0;
    count_colors(cell, count);
    box = visible(painter, box);
    int width = box.right - box.left, area = width * (box.bottom - box.top), done = 0;
    int x = box.left;
    uint32_t *row = painter->data + (size_t)box.top * painter->stride;
    for (size_t i = 0; i < G_N_ELEMENTS(order) && width > 0; i++) {
        if (!count[order[i]])
            continue;
        sum += count[order[i]];
        int end = (int)(((unsigned)sum * (unsigned)area + cell->count / 2) / cell->count);
        tri_rgb color = shade_of(painter, cell->span, order[i]);
        for (end = MIN(MAX(end, i < 2 ? done + 1 : 0), area); done < end;) {
            int run = MIN(end - done, box.right - x);
            fill_run(row + x, run, color);
            done += run;
            x += run;
            if (x == box.right) {
                x = box.left;
                row += painter->stride;
            }
        }
    }
}

static void paint_slots(const struct painter *painter, struct box box,
                        const struct tri_cell_layout *layout, const struct tri_map_cell *cell)
{
    int width = box.right - box.left, height = box.bottom - box.top;
    int columns = (int)layout->columns, rows = (int)layout->rows;
    int side = MIN(width / columns, height / rows), gap = side >= LEAST_GAPPED && cell->count > 1;
    fill(painter, box, painter->canvas->theme->faint);
    unsigned n = 0;
    for (int row = 0; row < rows; row++) {
        struct box slot = {.top = box.top + row * height / rows + gap,
                           .bottom =
                               box.top + (row + 1) * height / rows - (gap && row == rows - 1)};
        for (int column = 0; column < columns; column++, n++) {
            slot.left = box.left + column * width / columns + gap;
            slot.right = box.left + (column + 1) * width / columns - (gap && column == columns - 1);
            enum tri_color color = tri_span_color(cell->span, cell->first + n);
            if (n >= cell->count)
                fill(painter, (struct box){slot.left, slot.top, box.right, box.bottom},
                     painter->canvas->theme->page);
            else if (color == TRI_COLOR_GRAY && side >= LEAST_HATCHED)
                hatch(painter, slot);
            else
                fill(painter, slot, shade_of(painter, cell->span, color));
        }
    }
}

static void paint_card(const struct painter *painter, struct tri_rect rect,
                       const struct tri_map_cell *cell)
{
    struct tri_cell_layout layout = tri_lay_out_cell(rect, cell);
    fill(painter, box_of(painter, rect), painter->canvas->theme->panel);
    if (cell->count && !layout.tiles)
        paint_slots(painter, box_of(painter, layout.slots), &layout, cell);
}

static void paint_cell(const struct painter *painter, struct tri_rect rect,
                       const struct tri_map_cell *cell, uintptr_t mark)
{
    if (tri_cell_is_card(rect)) {
        paint_card(painter, rect, cell);
        return;
    }
    struct box box = box_of(painter, rect);
    if (MIN(rect.width, rect.height) * painter->canvas->pixels >= LEAST_GAPPED) {
        bool goes_on = cell->span && cell->page + 1 < cell->span->id + cell->span->pages;
        fill(painter, box, painter->canvas->theme->faint);
        box.right -= !goes_on;
        box.bottom--;
    }
    int area = (box.right - box.left) * (box.bottom - box.top);
    if (!cell->count) {
        fill(painter, box,
             painter->shades[mark & MARK_RELEASED ? TRI_SHADE_RELEASED : TRI_SHADE_FREE_PAGE]);
    } else if (smaller_side(box) < LEAST_GAPPED || area < (int)cell->count * LEAST_SLOT_PIXELS) {
        paint_shares(painter, box, cell);
    } else {
        struct tri_cell_layout layout = tri_lay_out_cell(rect, cell);
        paint_slots(painter, box, &layout, cell);
    }
}

static uintptr_t mark_of(const struct tri_state *state, const struct tri_map_cell *cell)
{
    if (cell->span)
        return (uintptr_t)cell->span | MARK_SEEN |
               (tri_span_unswept(state, cell->span) ? MARK_UNSWEPT : 0);
    return MARK_SEEN | (tri_state_page_released(state, cell->page) ? MARK_RELEASED : 0);
}

/* Spans lie all over memory, and waiting for each in turn would be a third of a repaint. */
static void prefetch_span(const struct tri_state *state, uint64_t page)
{
    const struct tri_span_state *span = tri_state_span(state, page);
    if (span) {
        __builtin_prefetch(span);
        __builtin_prefetch(&span->bits[0][TRI_BITS_DONE]);
        __builtin_prefetch(&span->bits[2]);
    }
}

/* Where cells are smaller than pixels, one in each pixel speaks for the rest. */
static void paint_cells(const struct painter *painter, struct tri_map_pixels *pixels)
{
    const struct tri_span_map *map = painter->map;
    const struct tri_camera *camera = &painter->canvas->camera;
    struct tri_map_window window = tri_map_window(map, camera);
    uint64_t across = (uint64_t)ceil(camera->shown.width / painter->width);
    uint64_t down = (uint64_t)ceil(camera->shown.height / painter->height);
    size_t row_length = (window.right - window.left) / across + 1;
    if (!pixels->marks)
        pixels->marks = g_new0(uintptr_t, row_length *((window.bottom - window.top) / down + 1));
    struct tri_pages changed = {0, UINT64_MAX};
    if (pixels->state && !map->listed)
        changed = tri_changed_pages(pixels->state, map->state);
    struct tri_map_cell cell = {};
    for (uint64_t row = window.top; row < window.bottom; row += down) {
        if ((row + 1) * map->columns < changed.first || row * map->columns > changed.last)
            continue;
        uintptr_t *last = pixels->marks + (row - window.top) / down * row_length;
        for (uint64_t column = window.left; column < window.right; column += across, last++) {
            uint64_t index = row * map->columns + column;
            if (index >= map->cells)
                return;
            prefetch_span(map->state, index + PAGES_AHEAD * across);
            cell = tri_map_cell(map, index, cell.span);
            uintptr_t mark = mark_of(map->state, &cell);
            if (mark == *last)
                continue;
            *last = mark;
            struct tri_rect world = {(double)column, (double)row, (double)across, (double)down};
            paint_cell(painter, tri_camera_rect(camera, world), &cell, mark);
        }
    }
}

static bool has_size(cairo_surface_t *image, const struct painter *painter)
{
    return image && cairo_image_surface_get_width(image) == painter->width &&
           cairo_image_surface_get_height(image) == painter->height;
}

static bool still_fits(const struct tri_map_pixels *pixels, const struct painter *painter)
{
    struct tri_rect shown = painter->canvas->camera.shown;
    return has_size(pixels->image, painter) && tri_encloses(pixels->shown, shown) &&
           tri_encloses(shown, pixels->shown) && pixels->columns == painter->map->columns &&
           pixels->cells == painter->map->cells && pixels->theme == painter->canvas->theme;
}

void tri_map_pixels_draw(struct tri_map_pixels *pixels, const struct tri_span_map *map,
                         struct tri_canvas *canvas)
{
    struct tri_rect viewport = canvas->camera.viewport;
    struct painter painter = {.map = map, .canvas = canvas};
    painter.width = to_pixel(&painter, viewport.width);
    painter.height = to_pixel(&painter, viewport.height);
    for (int shade = 0; shade < TRI_SHADES; shade++)
        painter.shades[shade] = tri_map_shade(canvas->theme, shade);

    bool fresh = !still_fits(pixels, &painter);
    if (fresh) {
        cairo_surface_t *image =
            has_size(pixels->image, &painter)
                ? g_steal_pointer(&pixels->image)
                : cairo_image_surface_create(CAIRO_FORMAT_RGB24, painter.width, painter.height);
        tri_map_pixels_forget(pixels);
        *pixels = (struct tri_map_pixels){
            .image = image,
            .shown = canvas->camera.shown,
            .columns = map->columns,
            .cells = map->cells,
            .theme = canvas->theme,
        };
    }
    if (pixels->state != map->state) {
        cairo_surface_flush(pixels->image);
        painter.data = (uint32_t *)cairo_image_surface_get_data(pixels->image);
        painter.stride = cairo_image_surface_get_stride(pixels->image) / 4;
        if (!painter.data)
            return;
        if (fresh)
            fill(&painter, (struct box){0, 0, painter.width, painter.height},
                 tri_cell_is_card(tri_map_rect(map, &canvas->camera, 0))
                     ? canvas->theme->panel
                     : tri_blend(canvas->theme->panel, canvas->theme->faint, 0.3));
        paint_cells(&painter, pixels);
        cairo_surface_mark_dirty(pixels->image);
        g_clear_pointer(&pixels->state, tri_state_unref);
        pixels->state = tri_state_ref(map->state);
    }
    tri_paint_image(canvas, pixels->image, viewport);
}

void tri_map_pixels_forget(struct tri_map_pixels *pixels)
{
    g_clear_pointer(&pixels->image, cairo_surface_destroy);
    g_clear_pointer(&pixels->state, tri_state_unref);
    g_clear_pointer(&pixels->marks, g_free);
}
