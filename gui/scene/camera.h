/* gui/scene/camera.h: which part of a view's world its viewport shows.
 *
 * A camera keeps a part of the world, not a magnification, so it survives a change of size. */
#pragma once

#include "gui/scene/geometry.h"

struct tri_camera {
    bool moved; /* by the user; otherwise it shows what the view calls home */
    struct tri_rect world, shown;
    struct tri_rect viewport; /* in the view's units */
    double narrowest;         /* the least width that may be shown; 0 allows no zooming */
    bool zooms_y;
};

/* Called by a view before it draws. The limits are those of `lens`, and its `shown` is home. */
void tri_camera_aim(struct tri_camera *camera, struct tri_camera lens);

void tri_camera_zoom(struct tri_camera *camera, struct tri_xy about, double factor);
void tri_camera_pan(struct tri_camera *camera, double dx, double dy);

struct tri_xy tri_camera_to_view(const struct tri_camera *camera, struct tri_xy world);
struct tri_xy tri_camera_to_world(const struct tri_camera *camera, struct tri_xy view);
struct tri_rect tri_camera_rect(const struct tri_camera *camera, struct tri_rect world);
