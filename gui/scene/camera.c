/* gui/scene/camera.c: zooming and panning within a world. */
#include "gui/scene/camera.h"

#include <glib.h>

static double keep_within(double start, double length, double world_start, double world_length)
{
    double slack = world_length - length;
    return CLAMP(start, world_start + MIN(slack, 0), world_start + MAX(slack, 0));
}

static void keep_in_world(struct tri_camera *camera)
{
    struct tri_rect *shown = &camera->shown, world = camera->world;
    shown->x = keep_within(shown->x, shown->width, world.x, world.width);
    shown->y = keep_within(shown->y, shown->height, world.y, world.height);
}

void tri_camera_aim(struct tri_camera *camera, struct tri_camera lens)
{
    if (camera->moved) {
        struct tri_rect kept = camera->shown;
        double height = lens.shown.height * (lens.zooms_y ? kept.width / lens.shown.width : 1);
        lens.shown = tri_around(tri_center(kept), kept.width, height);
        lens.moved = true;
        keep_in_world(&lens);
    }
    *camera = lens;
}

void tri_camera_zoom(struct tri_camera *camera, struct tri_xy about, double factor)
{
    if (camera->narrowest <= 0 || !(factor > 0))
        return;
    struct tri_rect *shown = &camera->shown;
    double widest = camera->world.width;
    if (camera->zooms_y)
        widest = MAX(widest, camera->world.height * shown->width / shown->height);
    double width = MAX(shown->width / factor, MIN(camera->narrowest, shown->width));
    if (factor < 1 && width >= widest) {
        camera->moved = false; /* all the way out is home, which grows with a live recording */
        return;
    }
    struct tri_xy fixed = tri_camera_to_world(camera, about);
    double ratio = width / shown->width;
    shown->x = tri_mix(fixed.x, shown->x, ratio);
    shown->width = width;
    if (camera->zooms_y) {
        shown->y = tri_mix(fixed.y, shown->y, ratio);
        shown->height *= ratio;
    }
    camera->moved = true;
    keep_in_world(camera);
}

void tri_camera_pan(struct tri_camera *camera, double dx, double dy)
{
    if (camera->viewport.width <= 0 || tri_encloses(camera->shown, camera->world))
        return;
    camera->shown.x -= dx * camera->shown.width / camera->viewport.width;
    camera->shown.y -= dy * camera->shown.height / camera->viewport.height;
    camera->moved = true;
    keep_in_world(camera);
}

static struct tri_xy project(struct tri_xy point, struct tri_rect from, struct tri_rect to)
{
    return (struct tri_xy){to.x + (point.x - from.x) * to.width / from.width,
                           to.y + (point.y - from.y) * to.height / from.height};
}

struct tri_xy tri_camera_to_view(const struct tri_camera *camera, struct tri_xy world)
{
    return project(world, camera->shown, camera->viewport);
}

struct tri_xy tri_camera_to_world(const struct tri_camera *camera, struct tri_xy view)
{
    return project(view, camera->viewport, camera->shown);
}

struct tri_rect tri_camera_rect(const struct tri_camera *camera, struct tri_rect world)
{
    struct tri_xy corner = tri_camera_to_view(camera, (struct tri_xy){world.x, world.y});
    return (struct tri_rect){corner.x, corner.y,
                             world.width * camera->viewport.width / camera->shown.width,
                             world.height * camera->viewport.height / camera->shown.height};
}
