/* gui/scene/arrange.c: where each view goes in a frame. Lengths are in units, before scaling. */
#include "gui/scene/scene.h"

enum {
    GAP = 8,
    PHASES_HEIGHT = 30,
    NARRATION_HEIGHT = 72,
    FLOWCHART_WIDTH = 350,
    SOURCE_WIDTH = 240,
    WIDTH_FOR_SOURCE = 1340, /* a narrower frame leaves the source out of the full layout */
};

struct plan {
    unsigned left; /* the views not yet placed */
    struct tri_rect room;
    double scale;
    struct tri_rect *areas;
};

static int count_panels(unsigned views)
{
    return __builtin_popcount(views & ~TRI_STRIPS);
}

/* Two panels go one above the other in a frame that is not wide, unless one of them is tall. */
static bool is_stacked(unsigned views, double width, double height)
{
    unsigned tall = TRI_VIEW_BIT(TRI_VIEW_FLOWCHART) | TRI_VIEW_BIT(TRI_VIEW_SOURCE);
    bool wide_one = views & TRI_VIEW_BIT(TRI_VIEW_QUEUES);
    return count_panels(views) == 2 && !(views & tall) && (wide_one || width < 1.2 * height);
}

double tri_frame_scale(unsigned views, double width, double height)
{
    int panels = count_panels(views);
    if (panels > 2)
        return MAX(MIN(width / 1400, height / 780), MIN(0.9, MIN(width / 1100, height / 680)));
    double spared = views & TRI_VIEW_BIT(TRI_VIEW_TIMELINE) ? 0 : 120;
    if (panels == 2 && !is_stacked(views, width, height))
        return MIN(width / 1000, height / (660 - spared));
    return MIN(width / (width < 1.2 * height ? 680 : 900),
               height / ((panels == 2 ? 680 : 620) - spared));
}

unsigned tri_default_views(const struct tri_state *state, double width, double height)
{
    if (state->setup.imported)
        return TRI_STRIPS | TRI_VIEW_BIT(TRI_VIEW_PACER);
    unsigned views = TRI_STRIPS | TRI_VIEW_BIT(TRI_VIEW_FLOWCHART);
    if (state->setup.detail >= TRI_LEVEL_OBJECTS)
        views |= TRI_VIEW_BIT(TRI_VIEW_SPANS) | TRI_VIEW_BIT(TRI_VIEW_QUEUES);
    views |=
        TRI_VIEW_BIT(state->setup.detail == TRI_LEVEL_GRAPH ? TRI_VIEW_OBJECTS : TRI_VIEW_PACER);
    if (state->source_lines && width / tri_frame_scale(views, width, height) >= WIDTH_FOR_SOURCE)
        views |= TRI_VIEW_BIT(TRI_VIEW_SOURCE);
    return views;
}

/* Gives the view a side of the room, if it is waiting for a place and is not the last to. */
static void dock(struct plan *plan, enum tri_view view,
                 struct tri_rect (*cut)(struct tri_rect *, double), double length)
{
    if (!(plan->left & TRI_VIEW_BIT(view)) || plan->left == TRI_VIEW_BIT(view))
        return;
    plan->left &= ~TRI_VIEW_BIT(view);
    plan->areas[view] = cut(&plan->room, round(length));
    cut(&plan->room, round(GAP * plan->scale));
}

/* A length in units, but no more than a share of the room's. */
static double at_most(const struct plan *plan, double units, double share, double room)
{
    return MIN(units * plan->scale, share * room);
}

/* The rest share a row, or two if there are more than two; the last row may be shorter. */
static void share_room(struct plan *plan, bool stacked)
{
    int count = __builtin_popcount(plan->left), columns = stacked ? 1 : count > 4 ? 3 : 2;
    int rows = (count + columns - 1) / columns, index = 0;
    double gap = round(GAP * plan->scale);
    if (count == 2 && !stacked && plan->left & TRI_VIEW_BIT(TRI_VIEW_OBJECTS)) {
        dock(plan, TRI_VIEW_OBJECTS, tri_cut_left, plan->room.width * 0.54);
        count = 1;
    }
    for (int view = 0; view < TRI_VIEWS; view++) {
        if (!(plan->left & TRI_VIEW_BIT(view)))
            continue;
        int row = index / columns;
        struct tri_rect strip = tri_grid_cell(plan->room, 1, rows, gap, row);
        plan->areas[view] =
            tri_grid_cell(strip, MIN(columns, count - row * columns), 1, gap, index % columns);
        index++;
    }
}

/* The lanes are most of what a Go execution trace has to show. */
static double timeline_height(const struct plan *plan, const struct tri_state *state, int panels)
{
    if (state->setup.imported == TRI_IMPORTED_TRACE)
        return at_most(plan, 72 + 19 * CLAMP(state->procs, 3, 10), 0.36, plan->room.height);
    int lanes = state->setup.imported ? 1 : CLAMP(state->procs, 1, 4);
    return at_most(plan, 72 + 19 * lanes, panels > 2 ? 0.25 : 0.18, plan->room.height);
}

void tri_arrange(unsigned views, const struct tri_state *state, struct tri_rect frame, double scale,
                 struct tri_rect areas[TRI_VIEWS])
{
    memset(areas, 0, TRI_VIEWS * sizeof *areas);
    double margin = round(GAP * scale);
    struct plan plan = {views & (TRI_VIEW_BIT(TRI_VIEWS) - 1), tri_inset(frame, margin, margin),
                        scale, areas};
    const struct tri_rect *room = &plan.room;
    int panels = count_panels(plan.left);

    dock(&plan, TRI_VIEW_PHASES, tri_cut_top, at_most(&plan, PHASES_HEIGHT, 0.1, room->height));
    if (panels)
        dock(&plan, TRI_VIEW_TIMELINE, tri_cut_bottom, timeline_height(&plan, state, panels));
    dock(&plan, TRI_VIEW_NARRATION, tri_cut_bottom,
         at_most(&plan, NARRATION_HEIGHT, 0.25, room->height));
    dock(&plan, TRI_VIEW_FLOWCHART, tri_cut_right,
         at_most(&plan, FLOWCHART_WIDTH * (panels == 2 ? 1.15 : 1), 0.42, room->width));
    dock(&plan, TRI_VIEW_SOURCE, tri_cut_left,
         at_most(&plan, SOURCE_WIDTH * (panels == 2 ? 1.5 : 1), 0.4, room->width));
    dock(&plan, TRI_VIEW_QUEUES, tri_cut_bottom,
         at_most(&plan, state->procs > 2 ? 196 : 178, 0.45, room->height));
    share_room(&plan, is_stacked(views, frame.width, frame.height));
}
