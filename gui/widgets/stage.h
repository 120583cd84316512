/* gui/widgets/stage.h: places the views of one or two recordings, and the transport. */
#pragma once

#include "gui/widgets/view.h"

#define TRI_TYPE_STAGE (tri_stage_get_type())
G_DECLARE_FINAL_TYPE(TriStage, tri_stage, TRI, STAGE, GtkWidget)

struct _TriStage {
    GtkWidget parent;
    TriDeck *deck;
    struct tri_look look;
    double text_scale;
    unsigned chosen; /* the user's set of views, or 0 */
    gboolean analysing;
    GtkWidget *report; /* made when first wanted */

    GtkWidget *headings[TRI_SIDES], *areas[TRI_SIDES][TRI_VIEWS];
    GtkWidget *transport_block, *transport_row; /* at most one is shown */
};

GtkWidget *tri_stage_new(TriDeck *deck);
void tri_stage_set_look(TriStage *stage, const struct tri_theme *theme, double text_scale,
                        unsigned chosen, gboolean presenting);

/* Shows the report in place of all the views but the narration and the timeline. */
void tri_stage_set_analysing(TriStage *stage, gboolean analysing);

/* The chosen views, or else those that suit the recording and the size. */
unsigned tri_stage_views(TriStage *stage);

/* Focuses the narration, so that a screen reader reads each step. */
void tri_stage_take_focus(TriStage *stage);
