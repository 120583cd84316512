/* gui/scene/queue-layout.h: where each P's queues go in the queues view.
 *
 * Each P has a card if there is room, or else a row of a table. With more Ps than rows, the P
 * being watched has a row and every P a small tile. */
#pragma once

#include "gui/scene/geometry.h"

enum tri_shelf { TRI_SHELF_BARRIER, TRI_SHELF_WORKBUFS, TRI_SHELF_SPANS };
enum { TRI_SHELVES = TRI_SHELF_SPANS + 1 };

enum tri_queue_form { TRI_FORM_CARDS, TRI_FORM_TABLE, TRI_FORM_TILES };

struct tri_queue_layout {
    enum tri_queue_form form;
    int procs, watched;
    int shelves;            /* without Green Tea, all but the last */
    double caption_width;   /* in a card; for the caller to set */
    unsigned columns, rows; /* of cards or tiles */
    struct tri_rect captions, detail, tiles;
};

/* A caption has no area where the P shares the table's. */
struct tri_p_places {
    struct tri_rect frame, name, status, flag, hand, hand_caption;
    struct tri_rect shelf[TRI_SHELVES], caption[TRI_SHELVES];
};

/* How far cards can be enlarged in the area, or how far a table must shrink. */
double tri_queue_magnification(struct tri_rect area, int procs);

struct tri_queue_layout tri_lay_out_queues(struct tri_rect area, int procs, int shelves,
                                           int watched);

/* False if the P has only a tile. */
bool tri_place_p(const struct tri_queue_layout *layout, int p, struct tri_p_places *places);

/* The table's columns within one of its rows, or within its captions. */
struct tri_p_places tri_place_row(const struct tri_queue_layout *layout, struct tri_rect row);

struct tri_rect tri_place_tile(const struct tri_queue_layout *layout, int p);
