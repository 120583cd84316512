/* gui/scene/span-map.c: from pages and slots to places in the spans view. */
#include "gui/scene/span-map.h"

enum {
    CARD_WIDTH = 104, /* the least for a cell to get a header */
    CARD_HEIGHT = 50,
    HEADER_HEIGHT = 18,
    LABELS_WIDTH = 40,
    AMPLE_WIDTH = 330, /* for a listed span */
    AMPLE_HEIGHT = 140,
    TALLEST_LISTED = 165,
    WIDEST_CELL = 3000, /* at the closest zoom */
    LEAST_TILE = 15,

    FEW_SLOTS = 32,
};

constexpr double PAGE_ASPECT = 1.7;
constexpr double SLOT_TALLNESS = 2.1; /* room for a tile over three bits */

/* Spans that the step freed stay listed, so that they are seen to go. */
static bool list_spans(struct tri_span_map *map, const struct tri_step *step)
{
    if (!step->after->source_lines || step->after->span_count >= TRI_MOST_LISTED_SPANS)
        return false;
    const struct tri_state *state =
        step->event.code == TRI_EV_SPAN_FREE ? step->before : step->after;
    map->cells = 0;
    for (const struct tri_span_state *span = tri_state_next_span(state, 0);
         span && map->cells < TRI_MOST_LISTED_SPANS;
         span = tri_state_next_span(state, span->id + 1))
        map->spans[map->cells++] = span->id;
    return true;
}

static uint64_t columns_for_list(uint64_t cells, struct tri_rect viewport)
{
    uint64_t best = 1;
    double best_size = 0;
    for (uint64_t columns = 1; columns <= cells; columns++) {
        double rows = ceil((double)cells / (double)columns);
        double size = MIN(viewport.width / (double)columns / 200, viewport.height / rows / 84);
        if (size > best_size) {
            best_size = size;
            best = columns;
        }
    }
    return best;
}

double tri_map_magnification(const struct tri_canvas *canvas)
{
    struct tri_span_map map;
    if (!list_spans(&map, canvas->step) || !map.cells)
        return 1;
    double columns = (double)columns_for_list(map.cells, canvas->body),
           rows = ceil((double)map.cells / columns);
    return MAX(
        MIN(canvas->body.width / columns / AMPLE_WIDTH, canvas->body.height / rows / AMPLE_HEIGHT),
        1);
}

/* A power of two, so that a growing heap is seldom laid out anew. */
static uint64_t columns_for_pages(uint64_t cells, struct tri_rect viewport)
{
    double ideal = sqrt((double)cells * viewport.width / viewport.height / PAGE_ASPECT);
    return UINT64_C(1) << lround(log2(MAX(ideal, 1)));
}

void tri_span_map_aim(struct tri_span_map *map, struct tri_canvas *canvas, struct tri_rect viewport)
{
    map->state = canvas->state;
    map->listed = list_spans(map, canvas->step);
    if (!map->listed)
        map->cells = MAX(canvas->state->page_limit, 1) - 1;
    if (canvas->camera.moved) /* what the user is looking at must stay where it is */
        map->columns = (uint64_t)canvas->camera.world.width;
    else
        map->columns = (map->listed ? columns_for_list : columns_for_pages)(map->cells, viewport);

    double columns = (double)map->columns, stride = map->listed ? 1 : ceil(columns / 16);
    double rows = MAX(ceil((double)map->cells / columns / stride), 1) * stride;
    double tallest = map->listed ? TALLEST_LISTED : viewport.width / columns;
    tri_camera_aim(&canvas->camera,
                   (struct tri_camera){
                       .world = {0, 0, columns, rows},
                       .shown = {0, 0, columns, MAX(rows, viewport.height / tallest)},
                       .viewport = tri_snap(canvas, viewport),
                       .narrowest = map->listed ? 0.5 : viewport.width / WIDEST_CELL,
                       .zooms_y = true,
                   });
}

struct tri_map_window tri_map_window(const struct tri_span_map *map,
                                     const struct tri_camera *camera)
{
    struct tri_rect seen = tri_intersection(camera->shown, camera->world);
    return (struct tri_map_window){(uint64_t)seen.x,
                                   MIN((uint64_t)ceil(tri_right(seen)), map->columns),
                                   (uint64_t)seen.y, (uint64_t)ceil(tri_bottom(seen))};
}

struct tri_rect tri_map_rect(const struct tri_span_map *map, const struct tri_camera *camera,
                             uint64_t index)
{
    uint64_t column = index % map->columns, row = index / map->columns;
    return tri_camera_rect(camera, (struct tri_rect){(double)column, (double)row, 1, 1});
}

static struct tri_map_cell listed_cell(const struct tri_span_map *map, uint64_t index)
{
    const struct tri_span_state *span = tri_state_span(map->state, map->spans[index]);
    return (struct tri_map_cell){map->spans[index], span, 0, span ? span->slots : 0};
}

struct tri_map_cell tri_map_cell(const struct tri_span_map *map, uint64_t index,
                                 const struct tri_span_state *near)
{
    if (map->listed)
        return listed_cell(map, index);
    uint64_t page = index + 1;
    const struct tri_span_state *span = near && page - near->id < near->pages ? near : nullptr;
    if (!span)
        span = tri_state_span(map->state, page);
    if (!span)
        span = tri_state_span_covering(map->state, page);
    if (!span || span->pages == 1)
        return (struct tri_map_cell){page, span, 0, span ? span->slots : 0};

    /* The slots are dealt out evenly; a page within one long slot shows that slot. */
    uint64_t offset = page - span->id;
    unsigned first = (unsigned)(offset * span->slots / span->pages);
    unsigned end = (unsigned)((offset + 1) * span->slots / span->pages);
    return (struct tri_map_cell){page, span, first, MAX(end - first, MIN(span->slots, 1))};
}

bool tri_map_find(const struct tri_span_map *map, uint64_t object, uint64_t *index)
{
    const struct tri_span_state *span = tri_state_span(map->state, tri_object_span(object));
    if (!span || tri_object_slot(object) >= span->slots)
        return false;
    if (!map->listed) {
        uint64_t slot = tri_object_slot(object);
        uint64_t offset = span->slots < span->pages
                              ? (slot * span->pages + span->slots - 1) / span->slots
                              : ((slot + 1) * span->pages - 1) / span->slots;
        *index = span->id + offset - 1;
        return *index < map->cells;
    }
    for (*index = 0; *index < map->cells; (*index)++)
        if (map->spans[*index] == span->id)
            return true;
    return false;
}

bool tri_cell_is_card(struct tri_rect rect)
{
    return rect.width >= CARD_WIDTH && rect.height >= CARD_HEIGHT;
}

/* Many slots wrap the same way at every zoom, in whole bytes, so that each stays under the pointer.
 * A few wrap to suit the room. */
static unsigned columns_for_slots(struct tri_rect rect, unsigned count)
{
    double ideal = sqrt(count * SLOT_TALLNESS * rect.width / rect.height);
    if (count <= 8 && rect.width >= count * (LEAST_TILE + 3) + LABELS_WIDTH + 16)
        return count;
    unsigned columns = ideal > 12 ? 8 * (unsigned)lround(ideal / 8) : (unsigned)ceil(ideal);
    columns = CLAMP(columns, 1, count);
    unsigned rows = (count + columns - 1) / columns;
    return count <= FEW_SLOTS ? (count + rows - 1) / rows : columns;
}

/* Puts bits under the tiles, if both are then legible. */
static void fit_bitmaps(struct tri_cell_layout *layout, unsigned bitmaps)
{
    double pitch = (layout->slots.width - LABELS_WIDTH) / layout->columns;
    double bit_height = CLAMP(MIN(layout->row_height * 0.17, pitch * 0.55), 12, 30);
    double room = layout->row_height - bitmaps * bit_height - (layout->rows > 1 ? 9 : 4);
    if (MIN(room, pitch - 3) < LEAST_TILE)
        return;
    layout->labels = tri_cut_left(&layout->slots, LABELS_WIDTH);
    layout->pitch = pitch;
    layout->tile_height = MIN(room, pitch * 1.15);
    layout->bit_height = bit_height;
    layout->bitmaps = bitmaps;
    layout->tiles = true;
}

struct tri_cell_layout tri_lay_out_cell(struct tri_rect rect, const struct tri_map_cell *cell)
{
    struct tri_cell_layout layout = {.card = rect, .slots = rect};
    bool card = tri_cell_is_card(rect);
    if (card) {
        layout.card = tri_inset(rect, 2, 2);
        layout.slots = tri_inset(layout.card, 6, 2);
        layout.header = tri_cut_top(&layout.slots, HEADER_HEIGHT + 3);
        tri_cut_bottom(&layout.slots, 2);
    }
    unsigned count = MAX(cell->count, 1);
    layout.columns = columns_for_slots(rect, count);
    layout.rows = (count + layout.columns - 1) / layout.columns;
    layout.pitch = layout.slots.width / layout.columns;
    layout.row_height = layout.slots.height / layout.rows;
    layout.tile_height = MIN(layout.row_height - 2, layout.pitch * 1.15);
    layout.tiles =
        card && count <= FEW_SLOTS && MIN(layout.pitch, layout.tile_height) >= LEAST_TILE;
    if (card && cell->count)
        fit_bitmaps(&layout, cell->span->has_scan_bits ? 3 : 2);
    return layout;
}

struct tri_rect tri_slot_rect(const struct tri_cell_layout *layout, unsigned n)
{
    unsigned column = n % layout->columns, row = n / layout->columns;
    return (struct tri_rect){layout->slots.x + column * layout->pitch,
                             layout->slots.y + row * layout->row_height, layout->pitch,
                             layout->row_height};
}
