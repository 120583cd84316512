/* gui/scene/geometry.h: points and rectangles, with y growing downwards. */
#pragma once

#include <math.h>

struct tri_xy {
    double x, y;
};

struct tri_rect {
    double x, y, width, height;
};

static inline double tri_right(struct tri_rect rect)
{
    return rect.x + rect.width;
}

static inline double tri_bottom(struct tri_rect rect)
{
    return rect.y + rect.height;
}

static inline struct tri_xy tri_center(struct tri_rect rect)
{
    return (struct tri_xy){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

static inline struct tri_rect tri_around(struct tri_xy center, double width, double height)
{
    return (struct tri_rect){center.x - width / 2, center.y - height / 2, width, height};
}

/* Negative margins grow the rectangle. */
static inline struct tri_rect tri_inset(struct tri_rect rect, double dx, double dy)
{
    return (struct tri_rect){rect.x + dx, rect.y + dy, rect.width - 2 * dx, rect.height - 2 * dy};
}

static inline bool tri_contains(struct tri_rect rect, struct tri_xy point)
{
    return point.x >= rect.x && point.x < tri_right(rect) && point.y >= rect.y &&
           point.y < tri_bottom(rect);
}

static inline bool tri_overlaps(struct tri_rect a, struct tri_rect b)
{
    return a.x < tri_right(b) && b.x < tri_right(a) && a.y < tri_bottom(b) && b.y < tri_bottom(a);
}

static inline bool tri_encloses(struct tri_rect outer, struct tri_rect inner)
{
    return inner.x >= outer.x && tri_right(inner) <= tri_right(outer) && inner.y >= outer.y &&
           tri_bottom(inner) <= tri_bottom(outer);
}

static inline struct tri_rect tri_intersection(struct tri_rect a, struct tri_rect b)
{
    double x = fmax(a.x, b.x), y = fmax(a.y, b.y);
    return (struct tri_rect){x, y, fmin(tri_right(a), tri_right(b)) - x,
                             fmin(tri_bottom(a), tri_bottom(b)) - y};
}

/* Each cut takes a strip off one side of `rect` and returns it. */
static inline struct tri_rect tri_cut_top(struct tri_rect *rect, double height)
{
    struct tri_rect strip = {rect->x, rect->y, rect->width, height};
    rect->y += height;
    rect->height -= height;
    return strip;
}

static inline struct tri_rect tri_cut_bottom(struct tri_rect *rect, double height)
{
    rect->height -= height;
    return (struct tri_rect){rect->x, tri_bottom(*rect), rect->width, height};
}

static inline struct tri_rect tri_cut_left(struct tri_rect *rect, double width)
{
    struct tri_rect strip = {rect->x, rect->y, width, rect->height};
    rect->x += width;
    rect->width -= width;
    return strip;
}

static inline struct tri_rect tri_cut_right(struct tri_rect *rect, double width)
{
    rect->width -= width;
    return (struct tri_rect){tri_right(*rect), rect->y, width, rect->height};
}

/* The index-th cell, in reading order, of a grid that fills `area`. */
static inline struct tri_rect tri_grid_cell(struct tri_rect area, unsigned columns, unsigned rows,
                                            double gap, unsigned index)
{
    double width = (area.width + gap) / columns, height = (area.height + gap) / rows;
    unsigned column = index % columns, row = index / columns;
    return (struct tri_rect){area.x + column * width, area.y + row * height, width - gap,
                             height - gap};
}

static inline double tri_mix(double from, double to, double part)
{
    return from + (to - from) * part;
}

static inline struct tri_xy tri_between(struct tri_xy from, struct tri_xy to, double part)
{
    return (struct tri_xy){tri_mix(from.x, to.x, part), tri_mix(from.y, to.y, part)};
}
