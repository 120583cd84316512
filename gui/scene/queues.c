/* gui/scene/queues.c: where gray work waits: each P's barrier buffer, workbufs and span queue,
 * and the global full list. The step's entry travels from where it was to where it is. */
#include "gui/scene/queue-layout.h"
#include "gui/scene/view.h"

enum { CELL_GAP = 3 };

enum place { NOWHERE, BARRIER, PRIMARY, SECONDARY, RING, CHAIN, HAND, FULL_LIST };
enum cargo { OBJECT, SPAN, WORKBUF };

struct spot {
    enum place place;
    int p;
};

/* What the step moves. The rectangles have no area until those places have been drawn. */
struct journey {
    enum cargo cargo;
    uint64_t id;
    struct spot from, to;
    struct tri_rect start, end;
};

struct board {
    struct tri_canvas *canvas;
    struct tri_queue_layout layout;
    struct journey journey;
    double cell_width;
};

static const struct {
    const char *label, *term;
} shelves[TRI_SHELVES] = {
    {N_("barrier buffer"), "barrier-buffer"},
    {N_("workbufs (LIFO)"), "workbuf"},
    {N_("span queue (FIFO)"), "span-queue"},
};

static struct spot find_workbuf(const struct tri_state *state, uint64_t id)
{
    for (int p = 0; p < state->procs; p++) {
        if (tri_state_p(state, p)->primary == id)
            return (struct spot){PRIMARY, p};
        if (tri_state_p(state, p)->secondary == id)
            return (struct spot){SECONDARY, p};
    }
    return (struct spot){NOWHERE, 0};
}

static struct spot source_of_shade(const struct tri_state *state, int p)
{
    const struct tri_p_state *marker = tri_state_p(state, p);
    if (marker->source == TRI_FROM_FLUSH)
        return (struct spot){BARRIER, marker->flushes};
    bool scanning = marker->source == TRI_FROM_OBJECT || marker->source == TRI_FROM_SPAN;
    return (struct spot){scanning ? HAND : NOWHERE, p};
}

static struct journey journey_of(const struct tri_step *step)
{
    const uint64_t *field = step->event.field;
    const struct tri_state *before = step->before, *after = step->after;
    int p = step->event.p, owner = tri_step_p(step);
    struct journey journey = {.cargo = OBJECT, .id = field[0]};
    switch (step->event.code) {
    case TRI_EV_BARRIER:
        journey.id = tri_step_object(step);
        journey.to = (struct spot){BARRIER, p};
        break;
    case TRI_EV_PUSH:
        journey.from = source_of_shade(before, p);
        journey.to = find_workbuf(after, field[2]);
        break;
    case TRI_EV_POP:
        journey.from = find_workbuf(before, field[2]);
        journey.to = (struct spot){HAND, p};
        break;
    case TRI_EV_PUBLISH:
        return (struct journey){WORKBUF, field[1], .from = {PRIMARY, owner}, .to = {FULL_LIST, 0}};
    case TRI_EV_TAKE:
        return (struct journey){WORKBUF, field[1], .from = {FULL_LIST, 0}, .to = {PRIMARY, owner}};
    case TRI_EV_SPAN_PUSH:
        return (struct journey){SPAN, field[0], .from = source_of_shade(before, p),
                                .to = {RING, owner}};
    case TRI_EV_SPAN_POP:
        return (struct journey){SPAN, field[0], .from = {RING, p}, .to = {HAND, p}};
    case TRI_EV_SPAN_SPILL:
        return (struct journey){SPAN,
                                field[1] ? tri_list_at(tri_state_p(before, owner)->ring, 0) : 0,
                                .from = {RING, owner}, .to = {CHAIN, owner}};
    case TRI_EV_SPAN_TAKE:
        return (struct journey){SPAN, tri_list_at(tri_state_p(after, p)->ring, 0),
                                .from = {CHAIN, owner}, .to = {RING, p}};
    default:
        journey.id = 0;
    }
    return journey;
}

static void draw_span_chip(struct tri_canvas *canvas, struct tri_rect cell, uint64_t span)
{
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, span);
    g_autofree char *label = g_strdup_printf(_("span %lu"), span);
    bool fits =
        tri_text_width(canvas, TRI_PEN(TRI_LEAST_TEXT, 0, TRI_BOLD), label) < cell.width - 7 &&
        span < 10;
    tri_tile(canvas, cell, TRI_COLOR_GRAY, fits ? label : number);
    struct tri_thing selection = canvas->shot->selection;
    if (selection.kind == TRI_THING_OBJECT && tri_object_span(selection.id) == span)
        tri_ring(canvas, cell, canvas->theme->selection);
    tri_offer(canvas, cell, TRI_THING(SPAN, span), nullptr);
}

/* A workbuf is a pile of tiles, named after its top entry. */
static void draw_workbuf_chip(struct tri_canvas *canvas, struct tri_rect cell, uint64_t id)
{
    const struct tri_list *entries = tri_state_workbuf(canvas->state, id);
    size_t length = tri_list_length(entries);
    uint64_t top = tri_work_object(tri_list_last(entries));
    g_autofree char *label = length == 1 ? g_strdup(tri_label_object(canvas->state, top).text)
                                         : g_strdup_printf("×%zu", length);
    cell.width -= 3;
    cell.height -= 3;
    tri_tile(canvas, (struct tri_rect){cell.x + 3, cell.y, cell.width, cell.height}, TRI_COLOR_GRAY,
             nullptr);
    cell.y += 3;
    tri_tile(canvas, cell, TRI_COLOR_GRAY, label);
    tri_offer(canvas, cell, TRI_THING(OBJECT, top), "workbuf");
}

static void draw_chip(struct tri_canvas *canvas, struct tri_rect cell, enum cargo cargo,
                      uint64_t id)
{
    if (cargo == SPAN) {
        draw_span_chip(canvas, cell, id);
    } else if (cargo == WORKBUF) {
        draw_workbuf_chip(canvas, cell, id);
    } else if (id) {
        struct tri_label name = tri_label_object(canvas->state, tri_work_object(id));
        g_autofree char *oblet = tri_work_oblet(id)
                                     ? g_strdup_printf("%s #%lu", name.text, tri_work_oblet(id))
                                     : nullptr;
        tri_object_tile(canvas, cell, tri_work_object(id), oblet ? oblet : name.text);
    } else {
        tri_text(canvas, cell, TRI_PEN(11, canvas->theme->muted, TRI_CENTER), "–");
    }
}

static bool same_spot(struct spot a, struct spot b)
{
    return a.place == b.place && a.p == b.p;
}

/* Draws a cell's content, which is `entry` if it is `filled`, and notes the journey's ends. */
static void draw_cell(struct board *board, struct tri_rect cell, struct spot spot, enum cargo cargo,
                      const uint64_t *entry)
{
    struct tri_canvas *canvas = board->canvas;
    struct journey *journey = &board->journey;
    bool travels =
        entry && journey->id && cargo == journey->cargo && tri_work_object(*entry) == journey->id;
    if (same_spot(spot, journey->from) && (!journey->start.width || travels))
        journey->start = cell;
    bool arrives = same_spot(spot, journey->to) && travels;
    if (arrives || (same_spot(spot, journey->to) && !journey->end.width))
        journey->end = cell;

    if (!entry || !*entry || (arrives && canvas->progress < 1))
        tri_box(
            canvas, cell,
            (struct tri_look){.fill = canvas->theme->panel,
                              .stroke = tri_blend(canvas->theme->well, canvas->theme->faint, 0.5)});
    if (entry && !(arrives && canvas->progress < 1))
        draw_chip(canvas, cell, cargo, *entry);
}

static unsigned cells_in(const struct board *board, struct tri_rect rect)
{
    return (unsigned)CLAMP((rect.width + CELL_GAP) / (board->cell_width + CELL_GAP), 1, 12);
}

/* Cuts off the cells past a small capacity, so that what is full looks full. */
static unsigned keep_cells(struct tri_rect *rect, unsigned cells, unsigned capacity)
{
    capacity = MIN(capacity, cells);
    rect->width = (rect->width + CELL_GAP) * capacity / cells - CELL_GAP;
    return capacity;
}

/* When the list is too long, one cell counts the entries left out: those used last. */
static void draw_list(struct board *board, struct tri_rect rect, size_t cells, struct spot spot,
                      enum cargo cargo, const struct tri_list *list)
{
    size_t length = tri_list_length(list), hidden = length > cells ? length - cells + 1 : 0;
    bool fifo = cargo == SPAN;
    for (size_t i = 0; i < cells; i++) {
        struct tri_rect cell = tri_grid_cell(rect, cells, 1, CELL_GAP, i);
        if (hidden && i == (fifo ? cells - 1 : 0)) {
            draw_cell(board, cell, spot, cargo, nullptr);
            tri_textf(board->canvas, cell,
                      TRI_PEN(12, board->canvas->theme->text, TRI_BOLD | TRI_CENTER | TRI_ELIDE),
                      "%s%zu", cells > 1 ? "+" : "×", hidden);
            continue;
        }
        size_t index = hidden && !fifo ? hidden + i - 1 : i;
        uint64_t entry = tri_list_at(list, index);
        draw_cell(board, cell, spot, cargo, index < length ? &entry : nullptr);
    }
}

/* A shelf of two lists: the primary and the secondary workbuf, or the ring and the chain. */
static void draw_pair(struct board *board, struct tri_rect shelf, struct spot first,
                      const struct tri_list *near, const struct tri_list *far)
{
    struct tri_canvas *canvas = board->canvas;
    bool spans = first.place == RING;
    const struct tri_setup *setup = &canvas->state->setup;
    unsigned capacity = spans ? setup->span_ring_size : setup->workbuf_size;
    unsigned cells =
        keep_cells(&shelf, MAX(cells_in(board, shelf), 2), spans ? UINT_MAX : 2 * capacity);
    unsigned far_cells = capacity < cells ? cells - capacity : MAX(cells / 3, 1);
    struct tri_rect right =
        tri_cut_right(&shelf, (shelf.width + CELL_GAP) * far_cells / cells - CELL_GAP - 2);
    tri_fill(canvas, tri_inset(tri_cut_right(&shelf, CELL_GAP + 4), 3, 0), canvas->theme->muted);
    tri_explain(canvas, shelf, spans ? "span-queue" : "workbuf");
    tri_explain(canvas, right, spans ? "span-chain" : "workbuf");
    enum cargo cargo = spans ? SPAN : OBJECT;
    draw_list(board, shelf, cells - far_cells, first, cargo, near);
    draw_list(board, right, far_cells, (struct spot){spans ? CHAIN : SECONDARY, first.p}, cargo,
              far);
    if (!tri_list_length(far))
        tri_text(canvas, tri_grid_cell(right, far_cells, 1, CELL_GAP, 0),
                 TRI_PEN(10, tri_blend(canvas->theme->muted, canvas->theme->faint, 0.5),
                         TRI_CENTER | TRI_IF_CLEAR),
                 spans ? _("shared") : _("second"));
}

/* The step that ends a flush still names the entries, which its arrow starts from. */
static void draw_barrier_buffer(struct board *board, struct tri_rect shelf, int p)
{
    struct tri_canvas *canvas = board->canvas;
    const struct tri_list *entries = tri_state_p(canvas->state, p)->barrier;
    const struct tri_list *flushed = tri_state_p(canvas->step->before, p)->barrier;
    const struct tri_setup *setup = &canvas->state->setup;
    /* Without a buffer, the shelf holds one store's two pointers. */
    unsigned cells = keep_cells(&shelf, cells_in(board, shelf),
                                setup->buffered_barrier ? setup->barrier_buffer_size : 2);
    tri_explain(canvas, shelf, "barrier-buffer");
    draw_list(board, shelf, cells, (struct spot){BARRIER, p}, OBJECT, entries);
    if (tri_list_length(entries) || !same_spot(board->journey.from, (struct spot){BARRIER, p}))
        return;
    for (unsigned i = 0; i < cells; i++) {
        uint64_t object = tri_list_at(flushed, i);
        struct tri_rect cell = tri_grid_cell(shelf, cells, 1, CELL_GAP, i);
        if (!object)
            continue;
        tri_text(canvas, cell,
                 TRI_PEN(12, canvas->theme->barrier, TRI_BOLD | TRI_CENTER | TRI_ELIDE),
                 tri_label_object(canvas->state, object).text);
        tri_offer(canvas, cell, TRI_THING(OBJECT, object), nullptr);
    }
}

static void draw_shelves(struct board *board, const struct tri_p_places *places, int p)
{
    const struct tri_state *state = board->canvas->state;
    const struct tri_p_state *owner = tri_state_p(state, p);
    if (state->setup.deletion_barrier || state->setup.insertion_barrier)
        draw_barrier_buffer(board, places->shelf[TRI_SHELF_BARRIER], p);
    draw_pair(board, places->shelf[TRI_SHELF_WORKBUFS], (struct spot){PRIMARY, p},
              tri_state_workbuf(state, owner->primary), tri_state_workbuf(state, owner->secondary));
    if (state->setup.green_tea)
        draw_pair(board, places->shelf[TRI_SHELF_SPANS], (struct spot){RING, p}, owner->ring,
                  owner->chain);
}

static void draw_hand(struct board *board, struct tri_rect cell, int p)
{
    const struct tri_p_state *owner = tri_state_p(board->canvas->state, p);
    bool span = !owner->object;
    const uint64_t *entry = span ? &owner->span : &owner->object;
    draw_cell(board, cell, (struct spot){HAND, p}, span ? SPAN : OBJECT, *entry ? entry : nullptr);
}

static const char *caption_of(const struct tri_setup *setup, enum tri_shelf shelf)
{
    if (shelf == TRI_SHELF_BARRIER && !setup->deletion_barrier && !setup->insertion_barrier)
        return _("no barrier");
    if (shelf == TRI_SHELF_BARRIER && !setup->buffered_barrier)
        return _("write barrier");
    return _(shelves[shelf].label);
}

static double caption_width(struct tri_canvas *canvas)
{
    double width = 0;
    for (int shelf = 0; shelf < TRI_SHELVES; shelf++)
        width = MAX(width, tri_text_width(canvas, TRI_PEN(11, 0, 0), _(shelves[shelf].label)));
    return CLAMP(width, 90, 130);
}

static void draw_captions(struct board *board, const struct tri_rect *captions,
                          struct tri_rect hand, unsigned style)
{
    struct tri_canvas *canvas = board->canvas;
    for (int shelf = 0; shelf < board->layout.shelves && shelf < TRI_SHELVES; shelf++) {
        tri_text(canvas, captions[shelf], TRI_PEN(11.5, canvas->theme->muted, style),
                 caption_of(&canvas->state->setup, shelf));
        tri_explain(canvas, captions[shelf], shelves[shelf].term);
    }
    tri_text(canvas, hand, TRI_PEN(11.5, canvas->theme->muted, TRI_CENTER), _("scanning"));
    tri_explain(canvas, hand, "scan");
}

static void draw_status(struct tri_canvas *canvas, const struct tri_p_places *places, int p)
{
    const struct tri_state *state = canvas->state;
    const struct tri_p_state *owner = tri_state_p(state, p);
    enum tri_activity activity = tri_state_activity(state, p);
    tri_text(canvas, places->name, TRI_PEN(14, canvas->theme->text, TRI_BOLD), tri_label_p(p).text);
    tri_explain(canvas, places->name, "p");

    struct tri_pen pen = {12, tri_activity_color(canvas->theme, activity), TRI_ELIDE};
    if (activity == TRI_DOING_NOTHING)
        pen.color = canvas->theme->muted;
    struct tri_rect status = tri_inset(places->status, 2, 0);
    if (activity != TRI_DOING_PROGRAM) {
        bool marks = activity == TRI_DOING_PAUSE && owner->working;
        tri_text(canvas, status, pen,
                 marks ? _("marks in the pause") : tri_activity_name(activity));
        return;
    }
    status.width =
        tri_textf(canvas, status, pen, _("running %s"), tri_label_g(state, owner->g).text);
    tri_offer(canvas, status, TRI_THING(G, owner->g), "goroutine");
}

static void draw_frame(struct tri_canvas *canvas, struct tri_rect rect, int p)
{
    const struct tri_theme *theme = canvas->theme;
    bool active =
        p == tri_step_p(canvas->step) || (canvas->step->number && p == canvas->step->event.p);
    tri_box(canvas, rect,
            (struct tri_look){.fill = active ? tri_blend(theme->panel, theme->accent_wash, 0.35)
                                             : theme->well,
                              .stroke = active ? theme->accent : theme->border,
                              .radius = rect.height > 30 ? 7 : 0});
    tri_offer(canvas, rect, TRI_THING(P, p), nullptr);
}

static void draw_p(struct board *board, const struct tri_p_places *places, int p)
{
    struct tri_canvas *canvas = board->canvas;
    bool card = board->layout.form == TRI_FORM_CARDS;
    draw_frame(canvas, places->frame, p);
    draw_status(canvas, places, p);
    if (canvas->state->setup.termination == TRI_PROTOCOL_RAGGED) {
        bool set = tri_state_p(canvas->state, p)->flushed_work;
        struct tri_pen pen = {11.5, set ? canvas->theme->barrier : canvas->theme->muted,
                              (card ? TRI_RIGHT : TRI_CENTER) | (set ? TRI_BOLD : 0)};
        tri_textf(canvas, places->flag, pen, "%s%d", card ? "flushedWork " : "", set);
        tri_explain(canvas, places->flag, "flushed-work");
    }
    if (card)
        draw_captions(board, places->caption, places->hand_caption, 0);
    draw_shelves(board, places, p);
    draw_hand(board, places->hand, p);
}

/* A bar for each shelf, by the logarithm of its length. */
static void draw_tile(struct board *board, int p)
{
    struct tri_canvas *canvas = board->canvas;
    const struct tri_state *state = canvas->state;
    const struct tri_p_state *owner = tri_state_p(state, p);
    struct tri_rect tile = tri_place_tile(&board->layout, p);
    draw_frame(canvas, tile, p);
    tile = tri_inset(tile, 1, 1);
    tri_fill(canvas, tri_cut_left(&tile, 3),
             tri_activity_color(canvas->theme, tri_state_activity(state, p)));
    tile = tri_inset(tile, 2, 1);
    if (tile.height >= 11 && tile.width >= 34)
        tri_text(canvas, tri_cut_left(&tile, 23), TRI_PEN(10, canvas->theme->text, TRI_IF_CLEAR),
                 tri_label_p(p).text);

    size_t lengths[TRI_SHELVES] = {
        tri_list_length(owner->barrier),
        tri_list_length(tri_state_workbuf(state, owner->primary)) +
            tri_list_length(tri_state_workbuf(state, owner->secondary)),
        tri_list_length(owner->ring) + tri_list_length(owner->chain),
    };
    tri_rgb colors[TRI_SHELVES] = {canvas->theme->barrier, canvas->theme->muted,
                                   canvas->theme->accent};
    for (int shelf = 0; shelf < TRI_SHELVES; shelf++) {
        struct tri_rect bar = tri_grid_cell(tile, 1, TRI_SHELVES, 1, shelf);
        bar.width *= MIN(log2(1 + (double)lengths[shelf]) / 10, 1);
        if (lengths[shelf])
            tri_fill(canvas, bar, colors[shelf]);
    }
}

static void draw_globals(struct board *board)
{
    struct tri_canvas *canvas = board->canvas;
    const struct tri_state *state = canvas->state;
    const char *label = _("global full list");
    struct tri_pen pen = {tri_remark_pen(canvas).size, canvas->theme->muted, 0};
    double cells =
        CLAMP(floor((canvas->header.width - 260) / (board->cell_width + CELL_GAP)), 1, 4);
    struct tri_rect list = tri_cut_right(&canvas->header, cells * (board->cell_width + CELL_GAP));
    struct tri_rect caption =
        tri_cut_right(&canvas->header, tri_text_width(canvas, pen, label) + 8);
    tri_text(canvas, caption, pen, label);
    tri_explain(canvas, caption, "full-list");
    draw_list(board, tri_inset(list, 0, list.height / 8), (size_t)cells,
              (struct spot){FULL_LIST, 0}, WORKBUF, state->full);
    tri_cut_right(&canvas->header, 18);
    if (state->phase != TRI_PHASE_OFF)
        tri_remark(canvas, "root-job", _("root jobs done: %s of %s"),
                   tri_label_count(state->root_jobs_done).text,
                   tri_label_count(state->root_jobs).text);
}

/* The way between two cells, from edge to edge. */
static struct tri_curve way_between(struct tri_rect start, struct tri_rect end)
{
    struct tri_xy a = tri_center(start), b = tri_center(end);
    if (fabs(a.y - b.y) < 4)
        return tri_curve_bent(
            (struct tri_xy){a.x, tri_bottom(start)},
            (struct tri_xy){b.x + (a.x < b.x ? -1 : 1) * end.width / 2, tri_bottom(end) + 2},
            a.x < b.x ? -12 : 12);
    if (fabs(a.x - b.x) < start.width)
        return tri_curve_bent((struct tri_xy){start.x - 1, a.y}, (struct tri_xy){end.x - 4, b.y},
                              a.y < b.y ? -24 : 24);
    double side = a.x < b.x ? 1 : -1;
    return tri_curve_bent((struct tri_xy){a.x + side * start.width / 2, a.y},
                          (struct tri_xy){b.x - side * (end.width / 2 + 4), b.y}, 10);
}

static void draw_journey(struct board *board)
{
    struct tri_canvas *canvas = board->canvas;
    struct journey *journey = &board->journey;
    if (!journey->id || !journey->end.width)
        return;
    struct tri_xy from = tri_center(journey->end), to = from;
    from.y -= 22; /* from nowhere in this view, it drops in */
    if (journey->start.width) {
        from = tri_center(journey->start);
        tri_arrow(canvas, way_between(journey->start, journey->end),
                  (struct tri_look){.stroke = canvas->theme->accent, .line = 2});
    }
    struct tri_rect cell = tri_around(tri_between(from, to, canvas->progress), journey->end.width,
                                      journey->end.height);
    if (canvas->progress < 1)
        draw_chip(canvas, cell, journey->cargo, journey->id);
    double beyond = canvas->shot->selection.kind == TRI_THING_NONE ? 0 : -2.5; /* of its ring */
    if (journey->cargo != OBJECT)
        tri_ring(canvas, tri_inset(cell, beyond, beyond), canvas->theme->accent);
}

static int watched_p(const struct tri_canvas *canvas)
{
    struct tri_thing selection = canvas->shot->selection;
    int p = selection.kind == TRI_THING_P ? (int)selection.id : tri_step_p(canvas->step);
    return p >= 0 && p < canvas->state->procs ? p : 0;
}

static void draw(struct tri_canvas *canvas)
{
    const struct tri_state *state = canvas->state;
    tri_magnify(canvas, tri_queue_magnification(canvas->body, MAX(state->procs, 1)));
    struct board board = {
        .canvas = canvas,
        .layout = tri_lay_out_queues(canvas->body, MAX(state->procs, 1),
                                     TRI_SHELVES - !state->setup.green_tea, watched_p(canvas)),
        .journey = journey_of(canvas->step),
        .cell_width = state->source_lines ? 40 : 52, /* names are shorter than numbers */
    };
    board.layout.caption_width = caption_width(canvas);
    draw_globals(&board);
    struct tri_p_places places;
    if (board.layout.form != TRI_FORM_CARDS) {
        places = tri_place_row(&board.layout, board.layout.captions);
        draw_captions(&board, places.shelf, places.hand, TRI_CENTER);
        if (state->setup.termination == TRI_PROTOCOL_RAGGED)
            tri_text(canvas, places.flag, TRI_PEN(11.5, canvas->theme->muted, TRI_RIGHT),
                     "flushedWork");
    }
    for (int p = 0; p < board.layout.procs; p++) {
        if (board.layout.form == TRI_FORM_TILES)
            draw_tile(&board, p);
        if (tri_place_p(&board.layout, p, &places))
            draw_p(&board, &places, p);
    }
    draw_journey(&board);
}

const struct tri_view_class tri_queues_view = {
    .name = "queues",
    .title = N_("Gray queues"),
    .term = "gray",
    .least_width = 400,
    .least_height = 165,
    .lack = tri_lacks_objects,
    .draw = draw,
};
