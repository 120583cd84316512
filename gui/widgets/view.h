/* gui/widgets/view.h: one view of one recording. The scene draws it; this gives it a pointer, a
 * keyboard and a voice. */
#pragma once

#include <gtk/gtk.h>

#include "gui/model/deck.h"

/* How all views are drawn. It belongs to the stage. */
struct tri_look {
    const struct tri_theme *theme;
    double scale;
    gboolean presenting;
};

#define TRI_TYPE_VIEW_AREA (tri_view_area_get_type())
G_DECLARE_FINAL_TYPE(TriViewArea, tri_view_area, TRI, VIEW_AREA, GtkDrawingArea)

struct _TriViewArea {
    GtkDrawingArea parent;
    TriDeck *deck;
    int side;
    enum tri_view view;
    const struct tri_look *look;
    char *spoken; /* what a screen reader is told */

    struct tri_xy pointer, dragged;
    gboolean moved, scrubbing, stretching; /* in this drag */
    uint64_t stretch_start;
    double pinch;
};

GtkWidget *tri_view_area_new(TriDeck *deck, int side, enum tri_view view,
                             const struct tri_look *look);
