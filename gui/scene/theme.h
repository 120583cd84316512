/* gui/scene/theme.h: the colours of every picture.
 *
 * In each theme white objects are lighter than gray ones and gray lighter than black, so the
 * names stay true. They also differ by pattern: hollow, hatched and solid. */
#pragma once

#include <stdint.h>

/* The Chinese font is named, since outside a Chinese locale the fallback has Japanese forms. */
#define TRI_TEXT_FONTS "Cantarell,DejaVu Sans,Noto Sans CJK SC,Sans"
#define TRI_MONO_FONTS "DejaVu Sans Mono,Noto Sans CJK SC,Monospace"

typedef uint32_t tri_rgb; /* 0xRRGGBB */

struct tri_theme {
    const char *name;
    bool dark;
    double line; /* what line widths are multiplied by */

    tri_rgb page, panel, well, border; /* backgrounds, from the back, and their outlines */
    tri_rgb text, muted, faint;
    tri_rgb accent, accent_wash, on_accent; /* the current step, and mark work */
    tri_rgb barrier, pause, program, sweep, selection;
    tri_rgb white, gray, hatch, black, outline; /* objects */
    tri_rgb on_white, on_black;
};

extern const struct tri_theme tri_light_theme, tri_dark_theme, tri_contrast_theme;

/* "light", "dark" or "high-contrast" in any letter case; nullptr for another name. */
const struct tri_theme *tri_theme_named(const char *name);

tri_rgb tri_blend(tri_rgb from, tri_rgb to, double part);
