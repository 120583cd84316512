/* gui/scene/theme.c: the three themes. */
#include "gui/scene/theme.h"

#include <glib.h>
#include <math.h>

#include "gui/scene/geometry.h"

const struct tri_theme tri_light_theme = {
    .name = "light",
    .line = 1,
    .page = 0xf1f3f6,
    .panel = 0xffffff,
    .well = 0xf3f5f8,
    .border = 0xd8dce4,
    .text = 0x1d2230,
    .muted = 0x5d6678,
    .faint = 0xb9c0cc,
    .accent = 0x1a68d8,
    .accent_wash = 0xdbe8fc,
    .on_accent = 0xffffff,
    .barrier = 0xb86200,
    .pause = 0xd03028,
    .program = 0x27824f,
    .sweep = 0x8257c4,
    .selection = 0xd6249f,
    .white = 0xffffff,
    .gray = 0xc3c8d2,
    .hatch = 0x8b93a3,
    .black = 0x1d2230,
    .outline = 0x1d2230,
    .on_white = 0x1d2230,
    .on_black = 0xffffff,
};

const struct tri_theme tri_dark_theme = {
    .name = "dark",
    .dark = true,
    .line = 1,
    .page = 0x1c1f26,
    .panel = 0x2c313c,
    .well = 0x353b48,
    .border = 0x485062,
    .text = 0xeef1f6,
    .muted = 0xb0b8c8,
    .faint = 0x667085,
    .accent = 0x74adff,
    .accent_wash = 0x2b4468,
    .on_accent = 0x10141c,
    .barrier = 0xffb347,
    .pause = 0xff8078,
    .program = 0x62c992,
    .sweep = 0xbb9bf0,
    .selection = 0xff7ad9,
    .white = 0xf7f8fa,
    .gray = 0xa4abb9,
    .hatch = 0x6d7586,
    .black = 0x05060a,
    .outline = 0xc5cbd8,
    .on_white = 0x10141c,
    .on_black = 0xffffff,
};

const struct tri_theme tri_contrast_theme = {
    .name = "high-contrast",
    .line = 1.5,
    .page = 0xffffff,
    .panel = 0xffffff,
    .well = 0xf2f2f2,
    .border = 0x303030,
    .text = 0x000000,
    .muted = 0x202020,
    .faint = 0x707070,
    .accent = 0x0038b8,
    .accent_wash = 0xcfe0ff,
    .on_accent = 0xffffff,
    .barrier = 0x7d6200,
    .pause = 0xc00018,
    .program = 0x005c28,
    .sweep = 0x5a1fa8,
    .selection = 0xa8007a,
    .white = 0xffffff,
    .gray = 0xc8c8c8,
    .hatch = 0x606060,
    .black = 0x000000,
    .outline = 0x000000,
    .on_white = 0x000000,
    .on_black = 0xffffff,
};

const struct tri_theme *tri_theme_named(const char *name)
{
    const struct tri_theme *themes[] = {&tri_light_theme, &tri_dark_theme, &tri_contrast_theme};
    for (size_t i = 0; i < G_N_ELEMENTS(themes); i++)
        if (g_ascii_strcasecmp(name, themes[i]->name) == 0)
            return themes[i];
    return nullptr;
}

tri_rgb tri_blend(tri_rgb from, tri_rgb to, double part)
{
    tri_rgb blend = 0;
    for (int shift = 0; shift < 24; shift += 8)
        blend |= (tri_rgb)lround(tri_mix(from >> shift & 0xff, to >> shift & 0xff, part)) << shift;
    return blend;
}
