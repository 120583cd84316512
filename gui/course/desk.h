/* gui/course/desk.h: shares the window between the views and a guide's widget.
 *
 * A card goes beside the views on a wide screen and under them on a projector, where they need all
 * the width. Any other widget goes beside them if it fits there. */
#pragma once

#include <gtk/gtk.h>

#define TRI_TYPE_DESK (tri_desk_get_type())
G_DECLARE_FINAL_TYPE(TriDesk, tri_desk, TRI, DESK, GtkWidget)

TriDesk *tri_desk_new(GtkWidget *views);
void tri_desk_set_guide(TriDesk *desk, GtkWidget *guide); /* may be nullptr; ends any stand-in */

/* Shown in place of the views while they have nothing to do with the guide. nullptr ends that. */
void tri_desk_set_stand_in(TriDesk *desk, GtkWidget *stand_in);

/* A guide's text grows with the window, and by this factor. */
void tri_desk_set_text_scale(TriDesk *desk, double scale);

/* A card under the views only grows, so that they keep still. This lets it shrink once. */
void tri_desk_refit(TriDesk *desk);

/* Before it is first placed, this is the window's. */
GtkRequisition tri_desk_size(TriDesk *desk);
