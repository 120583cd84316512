/* gui/scene/queue-layout.c: cards, a table or tiles, whichever shows most. */
#include "gui/scene/queue-layout.h"

#include <glib.h>

enum {
    CARD_WIDTH = 370,
    CARD_HEIGHT = 112,
    TALLEST_CARD = 170,
    LOWEST_ROW = 26,
    TALLEST_ROW = 40,
    CAPTIONS_HEIGHT = 17,
    GAP = 8,
    TABLE_WIDTH = 616,
};

static void choose_tiles(struct tri_queue_layout *layout)
{
    double best = 0;
    for (unsigned rows = 1; rows <= (unsigned)layout->procs; rows++) {
        unsigned columns = (layout->procs + rows - 1) / rows;
        double size = MIN(layout->tiles.width / columns / 2.4, layout->tiles.height / rows);
        if (size > best) {
            best = size;
            layout->columns = columns;
            layout->rows = rows;
        }
    }
}

double tri_queue_magnification(struct tri_rect area, int procs)
{
    double best = 0;
    for (int columns = 1; columns <= MIN(procs, 2); columns++) {
        int rows = (procs + columns - 1) / columns;
        best = MAX(best, MIN(area.width / (columns * (CARD_WIDTH + 1)),
                             area.height / (rows * (CARD_HEIGHT + GAP))));
    }
    return best >= 1 ? best : MIN(area.width / TABLE_WIDTH, 1);
}

struct tri_queue_layout tri_lay_out_queues(struct tri_rect area, int procs, int shelves,
                                           int watched)
{
    struct tri_queue_layout layout = {.procs = procs, .watched = watched, .shelves = shelves};
    layout.columns = CLAMP((int)(area.width / CARD_WIDTH), 1, MIN(procs, 2));
    layout.rows = (procs + layout.columns - 1) / layout.columns;
    if (layout.rows * (CARD_HEIGHT + GAP) <= area.height + GAP) {
        layout.form = TRI_FORM_CARDS;
        layout.detail = tri_cut_top(&area, MIN(area.height, layout.rows * TALLEST_CARD));
        return layout;
    }
    layout.captions = tri_cut_top(&area, CAPTIONS_HEIGHT);
    if (procs * LOWEST_ROW <= area.height) {
        layout.form = TRI_FORM_TABLE;
        layout.detail = tri_cut_top(&area, MIN(area.height, procs * TALLEST_ROW));
        return layout;
    }
    layout.form = TRI_FORM_TILES;
    layout.detail = tri_cut_top(&area, LOWEST_ROW + 2);
    tri_cut_top(&area, 5);
    layout.tiles = area;
    choose_tiles(&layout);
    return layout;
}

static struct tri_p_places place_card(const struct tri_queue_layout *layout, struct tri_rect card)
{
    struct tri_p_places places = {.frame = card};
    card = tri_inset(card, 9, 5);
    struct tri_rect top = tri_cut_top(&card, 22);
    places.name = tri_cut_left(&top, 28);
    places.flag = tri_cut_right(&top, 96);
    places.status = top;

    struct tri_rect hand = tri_cut_right(&card, 56);
    tri_cut_right(&card, GAP);
    for (int shelf = 0; shelf < layout->shelves; shelf++) {
        struct tri_rect row = tri_grid_cell(card, 1, layout->shelves, 0, shelf);
        row = tri_around(tri_center(row), row.width, MIN(row.height - 6, 32));
        places.caption[shelf] = tri_cut_left(&row, layout->caption_width);
        tri_cut_left(&row, 14); /* for the arrow between shelves */
        places.shelf[shelf] = row;
    }
    places.hand = tri_around(tri_center(hand), hand.width, places.shelf[0].height);
    places.hand_caption = (struct tri_rect){hand.x, places.hand.y - 18, hand.width, 16};
    return places;
}

struct tri_p_places tri_place_row(const struct tri_queue_layout *layout, struct tri_rect row)
{
    struct tri_p_places places = {.frame = row};
    row = tri_inset(row, 6, row.height > 20 ? 3 : 0);
    places.name = tri_cut_left(&row, layout->procs > 100 ? 42 : layout->procs > 10 ? 34 : 26);
    places.status = tri_cut_left(&row, MIN(row.width * 0.19, 190));
    places.flag = tri_cut_right(&row, 74);
    places.hand = tri_cut_right(&row, 52);
    tri_cut_right(&row, 12);
    for (int shelf = 0; shelf < layout->shelves; shelf++)
        places.shelf[shelf] = tri_grid_cell(row, layout->shelves, 1, 14, shelf);
    return places;
}

bool tri_place_p(const struct tri_queue_layout *layout, int p, struct tri_p_places *places)
{
    if (p < 0 || p >= layout->procs || (layout->form == TRI_FORM_TILES && p != layout->watched))
        return false;
    if (layout->form == TRI_FORM_CARDS)
        *places = place_card(layout,
                             tri_grid_cell(layout->detail, layout->columns, layout->rows, GAP, p));
    else if (layout->form == TRI_FORM_TABLE)
        *places = tri_place_row(layout, tri_grid_cell(layout->detail, 1, layout->procs, 2, p));
    else
        *places = tri_place_row(layout, layout->detail);
    return true;
}

struct tri_rect tri_place_tile(const struct tri_queue_layout *layout, int p)
{
    struct tri_rect area = layout->tiles;
    area.height = MIN(area.height, layout->rows * 54);
    return tri_grid_cell(area, layout->columns, layout->rows, layout->procs > 128 ? 0.5 : 3, p);
}
