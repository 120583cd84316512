/* gui/scene/gif.h: an animated GIF of scenes, written frame by frame. */
#pragma once

#include <cairo.h>
#include <stdio.h>

#include "gui/scene/theme.h"

struct tri_gif;

struct tri_gif *tri_gif_new(FILE *file, int width, int height, const struct tri_theme *theme);

/* `image` is RGB24, of the GIF's size. The delay is in hundredths of a second. */
void tri_gif_add(struct tri_gif *gif, cairo_surface_t *image, int delay);

/* Frees the GIF, and says whether all of it was written. */
bool tri_gif_finish(struct tri_gif *gif);
