/* gui/scene/gif.c: one palette for all frames, made from the theme.
 *
 * Scenes are flat colours and their blends with a background, so ramps between those cover
 * them with no dithering, and a pixel that does not change keeps its index from frame to frame. */
#include "gui/scene/gif.h"

#include <cgif.h>
#include <glib.h>

/* cgif needs one index free, for the pixels that did not change. */
enum { MOST_COLORS = 255, CACHE_BITS = 16 };

struct tri_gif {
    CGIF *encoder;
    bool failed;
    int width, height;
    unsigned colors;
    uint8_t palette[MOST_COLORS][3];
    uint8_t *indexes;
    uint32_t cache[1 << CACHE_BITS]; /* colour << 8 | index + 1 */
};

static unsigned find_nearest(const struct tri_gif *gif, tri_rgb color, int *least)
{
    unsigned nearest = 0;
    *least = INT_MAX;
    for (unsigned i = 0; i < gif->colors; i++) {
        int distance = 0;
        for (int channel = 0; channel < 3; channel++) {
            int difference = gif->palette[i][channel] - (int)(color >> (16 - 8 * channel) & 0xff);
            distance += difference * difference;
        }
        if (distance < *least) {
            *least = distance;
            nearest = i;
        }
    }
    return nearest;
}

static void add_color(struct tri_gif *gif, tri_rgb color)
{
    int distance;
    find_nearest(gif, color, &distance);
    if (distance == 0 || gif->colors == MOST_COLORS)
        return;
    for (int channel = 0; channel < 3; channel++)
        gif->palette[gif->colors][channel] = (uint8_t)(color >> (16 - 8 * channel));
    gif->colors++;
}

static void add_ramp(struct tri_gif *gif, tri_rgb from, tri_rgb to, int steps)
{
    for (int i = 0; i <= steps; i++)
        add_color(gif, tri_blend(from, to, (double)i / steps));
}

static void make_palette(struct tri_gif *gif, const struct tri_theme *theme)
{
    const tri_rgb plain[] = {theme->page,        theme->well,  theme->border, theme->faint,
                             theme->accent_wash, theme->hatch, theme->gray,   theme->muted};
    const tri_rgb hues[] = {theme->accent,  theme->barrier, theme->pause,
                            theme->program, theme->sweep,   theme->selection};
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        add_color(gif, plain[i]);
    add_ramp(gif, theme->panel, theme->text, 32);
    add_ramp(gif, theme->white, theme->black, 32);
    for (size_t i = 0; i < G_N_ELEMENTS(hues); i++) {
        add_ramp(gif, theme->panel, hues[i], 20);
        add_ramp(gif, hues[i], theme->text, 4);
        add_ramp(gif, hues[i], theme->on_accent, 4);
    }
}

static uint8_t index_of(struct tri_gif *gif, tri_rgb color)
{
    uint32_t *cached = &gif->cache[color * 2654435761U >> (32 - CACHE_BITS)];
    int distance;
    if (!*cached || *cached >> 8 != color)
        *cached = color << 8 | (find_nearest(gif, color, &distance) + 1);
    return (uint8_t)((*cached & 0xff) - 1);
}

static int write_bytes(void *file, const uint8_t *bytes, size_t length)
{
    return fwrite(bytes, 1, length, file) == length ? 0 : -1;
}

struct tri_gif *tri_gif_new(FILE *file, int width, int height, const struct tri_theme *theme)
{
    struct tri_gif *gif = g_new0(struct tri_gif, 1);
    gif->width = width;
    gif->height = height;
    gif->indexes = g_malloc_n(width, height);
    make_palette(gif, theme);
    gif->encoder = cgif_newgif(&(CGIF_Config){
        .pGlobalPalette = gif->palette[0],
        .numGlobalPaletteEntries = (uint16_t)gif->colors,
        .attrFlags = CGIF_ATTR_IS_ANIMATED,
        .width = (uint16_t)width,
        .height = (uint16_t)height,
        .pWriteFn = write_bytes,
        .pContext = file,
    });
    gif->failed = !gif->encoder;
    return gif;
}

void tri_gif_add(struct tri_gif *gif, cairo_surface_t *image, int delay)
{
    cairo_surface_flush(image);
    const unsigned char *data = cairo_image_surface_get_data(image);
    uint8_t *index = gif->indexes;
    for (int y = 0; y < gif->height; y++) {
        const uint32_t *row =
            (const uint32_t *)(data + (size_t)y * cairo_image_surface_get_stride(image));
        for (int x = 0; x < gif->width; x++)
            *index++ = index_of(gif, row[x] & 0xffffff);
    }
    CGIF_FrameConfig frame = {
        .pImageData = gif->indexes,
        .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
        .delay = (uint16_t)delay,
    };
    gif->failed = gif->failed || cgif_addframe(gif->encoder, &frame) != CGIF_OK;
}

bool tri_gif_finish(struct tri_gif *gif)
{
    bool written = gif->encoder && cgif_close(gif->encoder) == CGIF_OK && !gif->failed;
    g_free(gif->indexes);
    g_free(gif);
    return written;
}
