/* tests/gui/scene/easel.c: draw scenes into an image, and look at the result. */
#include "tests/gui/scene/fixtures.h"

struct easel *easel_new(struct tri_recording *recording, int width, int height)
{
    struct easel *easel = g_new(struct easel, 1);
    *easel = (struct easel){
        .scene = tri_scene_new(),
        .cursor = tri_cursor_new(recording),
        .image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height),
        .frame = {0, 0, width, height},
        .shot = {.recording = recording,
                 .progress = 1,
                 .theme = &tri_light_theme,
                 .interactive = true},
    };
    return easel;
}

void easel_free(struct easel *easel)
{
    tri_scene_free(easel->scene);
    tri_cursor_free(easel->cursor);
    cairo_surface_destroy(easel->image);
    tri_recording_unref(easel->shot.recording);
    g_free(easel);
}

void easel_draw(struct easel *easel, unsigned views, uint64_t step)
{
    g_assert_cmpuint(tri_cursor_seek(easel->cursor, step), ==, step);
    easel->shot.step = tri_cursor_step(easel->cursor);
    if (!views)
        views = tri_default_views(easel->shot.step->after, easel->frame.width, easel->frame.height);
    easel->shot.scale = tri_frame_scale(views, easel->frame.width, easel->frame.height);
    cairo_t *cr = cairo_create(easel->image);
    tri_scene_draw_frame(easel->scene, views, &easel->shot, cr, easel->frame);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_flush(easel->image);
}

static const uint32_t *pixels_of(const struct easel *easel, size_t *count)
{
    *count = (size_t)(easel->frame.width * easel->frame.height);
    return (const uint32_t *)cairo_image_surface_get_data(easel->image);
}

tri_rgb easel_pixel(const struct easel *easel, struct tri_xy point)
{
    size_t count;
    g_assert_true(tri_contains(easel->frame, point));
    return pixels_of(easel, &count)[(size_t)(floor(point.y) * easel->frame.width + point.x)] &
           0xffffff;
}

size_t easel_count(const struct easel *easel, tri_rgb color)
{
    size_t count, found = 0;
    const uint32_t *pixels = pixels_of(easel, &count);
    for (size_t i = 0; i < count; i++)
        found += (pixels[i] & 0xffffff) == color;
    return found;
}

uint64_t easel_checksum(const struct easel *easel)
{
    size_t count;
    const uint32_t *pixels = pixels_of(easel, &count);
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ (pixels[i] & 0xffffff)) * 0x100000001b3;
    return hash;
}

struct tri_rect easel_find(const struct easel *easel, enum tri_view view, enum tri_thing_kind kind,
                           uint64_t id)
{
    const GArray *regions = tri_scene_regions(easel->scene, view);
    for (guint i = regions->len; i--;) {
        const struct tri_region *region = &g_array_index(regions, struct tri_region, i);
        if (region->thing.kind == kind && region->thing.id == id)
            return region->rect;
    }
    return (struct tri_rect){};
}

bool easel_says(const struct easel *easel, enum tri_view view, const char *part)
{
    const GArray *lettering = tri_scene_lettering(easel->scene, view);
    for (guint i = 0; i < lettering->len; i++)
        if (strstr(g_array_index(lettering, struct tri_lettering, i).start, part))
            return true;
    return false;
}
