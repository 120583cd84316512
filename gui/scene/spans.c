/* gui/scene/spans.c: the heap's spans, from a map of all of them down to one slot's bits. */
#include "gui/scene/span-map.h"
#include "gui/scene/view.h"

struct memory {
    struct tri_span_map map; /* as last drawn, holding a reference to its state */
    struct tri_map_pixels pixels;
};

static const struct {
    const char *label, *term;
} bitmaps[] = {
    [TRI_BITS_ALLOC] = {"alloc", "alloc-bit"},
    [TRI_BITS_MARK] = {"marks", "mark-bit"},
    [TRI_BITS_SCAN] = {"scans", "scan-bit"},
};

/* A bit that the step changed is lit, and turns over like a card. */
static void draw_bit(struct tri_canvas *canvas, struct tri_rect rect, enum tri_bitmap bitmap,
                     uint64_t object)
{
    const struct tri_theme *theme = canvas->theme;
    bool was = tri_state_bit(canvas->step->before, bitmap, object),
         is = tri_state_bit(canvas->state, bitmap, object);
    bool turned = canvas->progress >= 0.5, lit = was != is && turned, value = turned ? is : was;
    double openness = was == is ? 1 : fabs(2 * canvas->progress - 1);
    tri_rgb fill = lit     ? theme->accent
                   : value ? tri_blend(theme->well, theme->faint, 0.55)
                           : theme->well;
    tri_fill(canvas, tri_around(tri_center(rect), rect.width, rect.height * openness), fill);
    tri_rgb ink = lit     ? theme->on_accent
                  : value ? theme->text
                          : tri_blend(theme->muted, theme->faint, 0.4);
    if (openness > 0.6)
        tri_text(
            canvas, rect,
            TRI_PEN(round(rect.height * 0.72), ink, TRI_MONO | TRI_CENTER | (value ? TRI_BOLD : 0)),
            value ? "1" : "0");
}

static struct tri_rect bit_row(const struct tri_cell_layout *layout, struct tri_rect slot,
                               unsigned bitmap)
{
    slot.y += layout->tile_height + 4 + bitmap * layout->bit_height;
    slot.height = layout->bit_height - 1;
    return slot;
}

static void draw_slot(struct tri_canvas *canvas, const struct tri_cell_layout *layout,
                      struct tri_rect slot, uint64_t object)
{
    slot = tri_inset(slot, 1.5, 0);
    struct tri_rect tile = {slot.x, slot.y, slot.width, layout->tile_height};
    const char *name = tri_object_name(canvas->state, object);
    char number[8];
    g_snprintf(number, sizeof number, "%u", tri_object_slot(object));
    if (tri_state_bit(canvas->state, TRI_BITS_ALLOC, object) ||
        tri_state_bit(canvas->step->before, TRI_BITS_ALLOC, object) ||
        object == tri_step_object(canvas->step))
        tri_object_tile(canvas, tile, object, name ? name : number);
    else
        tri_tile(canvas, tile, TRI_COLOR_FREE, nullptr);
    for (unsigned bitmap = 0; bitmap < layout->bitmaps; bitmap++)
        draw_bit(canvas, bit_row(layout, slot, bitmap), bitmap, object);
}

static void label_bitmaps(struct tri_canvas *canvas, const struct tri_cell_layout *layout,
                          struct tri_rect slot)
{
    for (unsigned bitmap = 0; bitmap < layout->bitmaps && bitmap < G_N_ELEMENTS(bitmaps);
         bitmap++) {
        struct tri_rect row = bit_row(layout, slot, bitmap);
        row.x = layout->labels.x;
        row.width = layout->labels.width;
        if (row.x < canvas->clip.x && tri_right(layout->card) > canvas->clip.x + 3 * row.width) {
            row.x = canvas->clip.x; /* a close look keeps its labels */
            tri_fill(canvas, tri_inset(row, 0, -1), canvas->theme->panel);
        }
        tri_text(canvas, row,
                 TRI_PEN(MIN(round(layout->bit_height * 0.8), 12), canvas->theme->muted, 0),
                 bitmaps[bitmap].label);
        row.width = tri_right(layout->slots) - row.x;
        tri_explain(canvas, row, bitmaps[bitmap].term);
    }
}

static void draw_tiles(struct tri_canvas *canvas, const struct tri_cell_layout *layout,
                       const struct tri_map_cell *cell)
{
    for (unsigned n = 0; n < cell->count; n++)
        if (tri_overlaps(tri_slot_rect(layout, n), canvas->clip))
            draw_slot(canvas, layout, tri_slot_rect(layout, n),
                      tri_object_id(cell->span->id, cell->first + n));
    for (unsigned n = 0; n < cell->count; n += layout->columns)
        label_bitmaps(canvas, layout, tri_slot_rect(layout, n));
}

struct status {
    const char *term;
    tri_rgb color;
    char text[96];
};

static struct status status_of(const struct tri_canvas *canvas, const struct tri_span_state *span)
{
    struct status status = {"span-queue", canvas->theme->accent, ""};
    if (tri_span_unswept(canvas->state, span)) {
        status = (struct status){"sweep", canvas->theme->sweep, ""};
        g_strlcpy(status.text, _("unswept"), sizeof status.text);
    } else if (span->held_by != TRI_NO_P)
        g_snprintf(status.text, sizeof status.text, _("%s scans it"),
                   tri_label_p(span->held_by).text);
    else if (span->queued_on != TRI_NO_P)
        g_snprintf(status.text, sizeof status.text, _("queued on %s"),
                   tri_label_p(span->queued_on).text);
    return status;
}

static void draw_header(struct tri_canvas *canvas, struct tri_rect header,
                        const struct tri_span_state *span)
{
    header = tri_intersection(header, (struct tri_rect){canvas->clip.x + 2, header.y,
                                                        canvas->clip.width - 4, header.height});
    struct tri_pen pen = {12, canvas->theme->text, TRI_BOLD | TRI_IF_CLEAR};
    double width = tri_textf(canvas, header, pen, _("span %lu"), span->id);
    tri_explain(canvas, tri_cut_left(&header, width + 8), "span");

    struct status status = status_of(canvas, span);
    pen = TRI_PEN(12, status.color, TRI_RIGHT | TRI_IF_CLEAR);
    width = tri_text(canvas, header, pen, status.text);
    if (width)
        tri_explain(canvas, tri_cut_right(&header, width + 6), status.term);

    pen = TRI_PEN(12, canvas->theme->muted, TRI_IF_CLEAR);
    struct tri_label size = tri_label_bytes(span->slot_size);
    width = span->noscan ? tri_textf(canvas, header, pen, _("%s, no pointers"), size.text) : 0;
    header.width = width ? width : tri_text(canvas, header, pen, size.text);
    tri_explain(canvas, header, span->noscan ? "noscan" : "size-class");
}

static void draw_free_card(struct tri_canvas *canvas, struct tri_rect card, uint64_t page)
{
    bool released = tri_state_page_released(canvas->state, page);
    tri_rgb shade =
        tri_map_shade(canvas->theme, released ? TRI_SHADE_RELEASED : TRI_SHADE_FREE_PAGE);
    tri_fill(canvas, card, tri_blend(canvas->theme->panel, shade, 0.5));
    tri_text(canvas, tri_inset(card, 4, 0),
             TRI_PEN(12, canvas->theme->text, TRI_CENTER | TRI_IF_CLEAR),
             released ? _("returned to the OS") : _("free page"));
    tri_explain(canvas, card, released ? "scavenger" : "page");
}

/* False if the cell is too small for one, as all the others then are. */
static bool draw_card(struct tri_canvas *canvas, struct tri_rect rect,
                      const struct tri_map_cell *cell)
{
    if (!tri_cell_is_card(rect))
        return false;
    struct tri_cell_layout layout = tri_lay_out_cell(rect, cell);
    if (!cell->span) {
        draw_free_card(canvas, layout.card, cell->page);
        return true;
    }
    bool current = cell->span->id == tri_step_span(canvas->step);
    tri_box(canvas, layout.card,
            (struct tri_look){.fill = TRI_NO_COLOR,
                              .stroke = current ? canvas->theme->accent : canvas->theme->border});
    tri_offer(canvas, tri_inset(layout.card, 2, 2), TRI_THING(SPAN, cell->span->id), nullptr);
    if (layout.tiles)
        draw_tiles(canvas, &layout, cell);
    else
        tri_box(canvas, layout.slots,
                (struct tri_look){.fill = TRI_NO_COLOR, .stroke = canvas->theme->faint});
    if (layout.header.y < canvas->clip.y &&
        tri_bottom(layout.card) > canvas->clip.y + 4 * layout.header.height) {
        layout.header.y = canvas->clip.y; /* a close look keeps its header */
        tri_fill(canvas, layout.header, canvas->theme->panel);
    }
    draw_header(canvas, layout.header, cell->span);
    return true;
}

/* Rings what is drawn as pixels: the object's slot if that can be told apart, or else its cell. */
static void ring_on_map(struct tri_canvas *canvas, const struct tri_span_map *map, uint64_t object,
                        bool whole_span, tri_rgb color)
{
    uint64_t index;
    if (!tri_map_find(map, object, &index))
        return;
    struct tri_map_cell cell = tri_map_cell(map, index, nullptr);
    struct tri_rect rect = tri_map_rect(map, &canvas->camera, index);
    struct tri_cell_layout layout = tri_lay_out_cell(rect, &cell);
    if (layout.tiles || (whole_span && tri_cell_is_card(rect)))
        return;
    if (!whole_span && layout.pitch * canvas->pixels >= 2)
        rect = tri_slot_rect(&layout, tri_object_slot(object) - cell.first);
    rect = tri_around(tri_center(rect), MAX(rect.width, 6), MAX(rect.height, 6));
    if (tri_overlaps(rect, canvas->clip)) {
        tri_ring(canvas, tri_inset(rect, -1, -1), canvas->theme->panel);
        tri_ring(canvas, rect, color);
        tri_add_region(canvas, rect,
                       whole_span ? TRI_THING(SPAN, cell.span->id) : TRI_THING(OBJECT, object),
                       nullptr);
    }
}

static void draw_rings(struct tri_canvas *canvas, const struct tri_span_map *map)
{
    uint64_t object = tri_step_object(canvas->step);
    ring_on_map(canvas, map, object ? object : tri_object_id(tri_step_span(canvas->step), 0),
                !object, canvas->theme->accent);
    struct tri_thing selection = canvas->shot->selection;
    if (selection.kind == TRI_THING_OBJECT)
        ring_on_map(canvas, map, selection.id, false, canvas->theme->selection);
    if (selection.kind == TRI_THING_SPAN)
        ring_on_map(canvas, map, tri_object_id(selection.id, 0), true, canvas->theme->selection);
}

typedef bool cell_visitor(struct tri_canvas *canvas, struct tri_rect rect,
                          const struct tri_map_cell *cell);

/* Visits the cells in view until the visitor returns false, and says whether it never did. */
static bool visit_cells(struct tri_canvas *canvas, const struct tri_span_map *map,
                        cell_visitor *visit)
{
    struct tri_map_window window = tri_map_window(map, &canvas->camera);
    for (uint64_t row = window.top; row < window.bottom; row++)
        for (uint64_t index = row * map->columns + window.left;
             index < MIN(row * map->columns + window.right, map->cells); index++) {
            struct tri_map_cell cell = tri_map_cell(map, index, nullptr);
            if (!visit(canvas, tri_map_rect(map, &canvas->camera, index), &cell))
                return false;
        }
    return true;
}

static bool needs_no_pixels([[maybe_unused]] struct tri_canvas *canvas, struct tri_rect rect,
                            const struct tri_map_cell *cell)
{
    return tri_cell_is_card(rect) && (!cell->span || tri_lay_out_cell(rect, cell).tiles);
}

static void draw_legend(struct tri_canvas *canvas, struct tri_rect row)
{
    const struct tri_theme *theme = canvas->theme;
    tri_legend_entry(canvas, &row, tri_map_shade(theme, TRI_COLOR_WHITE), _("white"), "white");
    tri_legend_entry(canvas, &row, tri_map_shade(theme, TRI_COLOR_FREE), _("free slot"), "free");
    if (canvas->state->unswept_spans)
        tri_legend_entry(canvas, &row, tri_map_shade(theme, TRI_SHADE_DEAD), _("dead, unswept"),
                         "sweep");
    tri_legend_entry(canvas, &row, tri_map_shade(theme, TRI_SHADE_FREE_PAGE), _("free page"),
                     "page");
    if (canvas->state->pages_released)
        tri_legend_entry(canvas, &row, tri_map_shade(theme, TRI_SHADE_RELEASED),
                         _("returned to the OS"), "scavenger");
}

static void draw_remarks(struct tri_canvas *canvas)
{
    const struct tri_state *state = canvas->state;
    struct tri_label spans = tri_label_count(state->span_count);
    if (state->unswept_spans)
        tri_remark(canvas, "sweep", _("%s of %s unswept"),
                   tri_label_count(state->unswept_spans).text, spans.text);
    else
        tri_remark(canvas, "span", ngettext("%s span, %s", "%s spans, %s", state->span_count),
                   spans.text, tri_label_bytes(state->pages_in_use * TRI_PAGE_BYTES).text);
    if (canvas->shot->interactive)
        tri_remark(canvas, nullptr, "%s", _("scroll to zoom"));
}

static void draw(struct tri_canvas *canvas)
{
    struct memory *memory = canvas->memory;
    struct tri_span_map *map = &memory->map;
    draw_remarks(canvas);
    tri_magnify(canvas, tri_map_magnification(canvas));
    struct tri_rect viewport = tri_inset(canvas->body, -2, 0);
    if (!canvas->state->source_lines) {
        tri_cut_bottom(&viewport, 15);
        draw_legend(canvas, (struct tri_rect){canvas->body.x, tri_bottom(viewport) + 4,
                                              canvas->body.width, 16});
    }
    g_clear_pointer(&map->state, tri_state_unref);
    tri_span_map_aim(map, canvas, viewport);
    tri_state_ref(map->state);
    if (!map->cells) {
        tri_notice(canvas, _("The heap has no spans."));
        return;
    }
    tri_viewport_begin(canvas, viewport);
    if (!visit_cells(canvas, map, needs_no_pixels))
        tri_map_pixels_draw(&memory->pixels, map, canvas);
    if (!visit_cells(canvas, map, draw_card))
        tri_box(canvas, viewport,
                (struct tri_look){.fill = TRI_NO_COLOR, .stroke = canvas->theme->faint});
    draw_rings(canvas, map);
    tri_viewport_end(canvas);
}

static struct tri_thing pick(const struct tri_canvas *canvas, struct tri_xy point)
{
    const struct tri_span_map *map = &((const struct memory *)canvas->memory)->map;
    struct tri_xy world = tri_camera_to_world(&canvas->camera, point);
    if (!tri_contains(canvas->camera.world, world))
        return TRI_THING(NONE, 0);
    uint64_t index = (uint64_t)world.y * map->columns + (uint64_t)world.x;
    struct tri_map_cell cell =
        index < map->cells ? tri_map_cell(map, index, nullptr) : (struct tri_map_cell){};
    if (!cell.span)
        return TRI_THING(NONE, 0);
    struct tri_cell_layout layout =
        tri_lay_out_cell(tri_map_rect(map, &canvas->camera, index), &cell);
    for (unsigned n = 0; n < cell.count && layout.pitch >= 3; n++)
        if (tri_contains(tri_slot_rect(&layout, n), point) &&
            tri_span_bit(cell.span, TRI_BITS_ALLOC, cell.first + n))
            return TRI_THING(OBJECT, tri_object_id(cell.span->id, cell.first + n));
    return TRI_THING(SPAN, cell.span->id);
}

static void forget(void *data)
{
    struct memory *memory = data;
    g_clear_pointer(&memory->map.state, tri_state_unref);
    tri_map_pixels_forget(&memory->pixels);
}

const struct tri_view_class tri_spans_view = {
    .name = "spans",
    .title = N_("Spans and mark bits"),
    .term = "span",
    .zooms = true,
    .least_width = 260,
    .least_height = 160,
    .lack = tri_lacks_objects,
    .draw = draw,
    .pick = pick,
    .memory_size = sizeof(struct memory),
    .forget = forget,
};
