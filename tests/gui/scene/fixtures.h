/* tests/gui/scene/fixtures.h: recordings to draw, and an easel to draw them on. */
#pragma once

#include "gui/scene/scene.h"
#include "tests/trace/tape.h"

/* The steal, written event by event so that tests can name its steps. A, B, C, D and X are slots
 * 0 to 4 of span 1. G1 runs on the last P, and moves the only pointer to C to its stack. */
struct steal {
    struct tri_recording *recording;
    uint64_t deleted, shaded, queued, failed, freed;
};

enum { STEAL_A = OBJECT(1, 0), STEAL_C = OBJECT(1, 2), STEAL_X = OBJECT(1, 4) };

struct steal steal_new(int procs);

/* `spans` one-page spans of 504 objects. The first half is marked, the rest is swept away, and
 * the last quarter is scavenged. */
struct dense {
    struct tri_recording *recording;
    uint64_t half_marked, scavenged;
};

struct dense dense_new(unsigned spans);

struct easel {
    struct tri_scene *scene;
    struct tri_cursor *cursor;
    cairo_surface_t *image;
    struct tri_rect frame;
    struct tri_shot shot;
};

/* Takes over the recording. */
struct easel *easel_new(struct tri_recording *recording, int width, int height);
void easel_free(struct easel *easel);

void easel_draw(struct easel *easel, unsigned views, uint64_t step); /* 0: the full layout */
tri_rgb easel_pixel(const struct easel *easel, struct tri_xy point);
size_t easel_count(const struct easel *easel, tri_rgb color);
uint64_t easel_checksum(const struct easel *easel);

/* These go by the view's last drawing. A thing that is not shown has no area. */
struct tri_rect easel_find(const struct easel *easel, enum tri_view view, enum tri_thing_kind kind,
                           uint64_t id);
bool easel_says(const struct easel *easel, enum tri_view view, const char *part);

typedef struct easel Easel;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Easel, easel_free)
