/* gui/scene/protocols.h: the flowchart of each termination protocol, as data. */
#pragma once

#include "trace/replay/state.h"

enum tri_box_flag {
    TRI_BOX_DECISION = 1 << 0,
    TRI_BOX_PAUSED = 1 << 1,     /* the world is stopped there */
    TRI_BOX_ASIDE = 1 << 2,      /* in the column right of the main line */
    TRI_BOX_LEAKS_ONLY = 1 << 3, /* shown in a cycle that looks for leaks */
    TRI_BOX_VISITS_PS = 1 << 4,
};

struct tri_flow_box {
    enum tri_node node;
    int row;
    unsigned flags;
    const char *label; /* nullptr ends a list */
};

enum tri_route {
    TRI_ROUTE_END, /* of a list */
    TRI_ROUTE_DOWN,
    TRI_ROUTE_ASIDE,      /* from the main line to the right column */
    TRI_ROUTE_BACK_RIGHT, /* from the right column, up and into the main line */
    TRI_ROUTE_BACK_LEFT,  /* up the left of the main line */
    TRI_ROUTE_AROUND,     /* from the right column, under the chart and up its left */
    TRI_ROUTE_SKIP,       /* down the right of the main line */
};

struct tri_flow_arrow {
    enum tri_edge edge;
    enum tri_route route;
    const char *label; /* or nullptr */
    int shift;         /* sideways, where two arrows join the same boxes */
};

struct tri_flow_chart {
    const char *name;
    int rows;
    const struct tri_flow_box *boxes;
    const struct tri_flow_arrow *arrows;
};

extern const struct tri_flow_chart tri_flow_charts[]; /* by enum tri_protocol */
