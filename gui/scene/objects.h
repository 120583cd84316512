/* gui/scene/objects.h: what the two halves of the objects view share. */
#pragma once

#include "gui/scene/canvas.h"
#include "gui/scene/graph.h"

/* Further out than this, only the nodes keep their names. */
constexpr double TRI_LEAST_LEGIBLE_ZOOM = 0.62;

/* A graph seen through the canvas's camera. */
struct tri_diagram {
    struct tri_canvas *canvas;
    const struct tri_graph *graph;
    double zoom;
    GArray *arrows; /* struct tri_curve: those drawn so far, for labels to keep off */
};

struct tri_rect tri_node_rect(const struct tri_diagram *diagram, int node);

/* Whether the step changed a slot; if so, gives it with its old target. */
bool tri_slot_written(const struct tri_step *step, struct tri_link *link);

/* Arrows go under the nodes; their labels, and the badges of specials, go over them. */
void tri_draw_pointers(const struct tri_diagram *diagram);
void tri_label_pointers(const struct tri_diagram *diagram);
