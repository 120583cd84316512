/* gui/scene/text.c: text that fits its box.
 *
 * Text is laid out in device pixels, where hinting keeps it even, and never as markup. Laying
 * out costs ten times as much as drawing, so layouts are kept. */
#include <pango/pangocairo.h>

#include "gui/scene/canvas.h"

enum { MOST_LAYOUTS = 4096, SMALL_PIXELS = 15, UNBOUNDED = -1 };

constexpr double MOST_SHRINKING = 0.72;

struct tri_typecase {
    PangoContext *context;
    GHashTable *layouts; /* a set of struct setting */
};

/* A text set in one way. Lengths are device pixels. */
struct setting {
    const char *text;
    int quarter_size, width, height;
    unsigned style;

    PangoLayout *layout;
    PangoRectangle ink, logical;
};

static guint hash_setting(gconstpointer key)
{
    const struct setting *setting = key;
    return g_str_hash(setting->text) ^ (guint)(setting->quarter_size * 131 + setting->width) * 257;
}

static gboolean same_setting(gconstpointer first, gconstpointer second)
{
    const struct setting *a = first, *b = second;
    return a->quarter_size == b->quarter_size && a->width == b->width && a->height == b->height &&
           a->style == b->style && g_str_equal(a->text, b->text);
}

static void free_setting(gpointer data)
{
    struct setting *setting = data;
    g_free((char *)setting->text);
    g_object_unref(setting->layout);
    g_free(setting);
}

struct tri_typecase *tri_typecase_new(void)
{
    struct tri_typecase *typecase = g_new0(struct tri_typecase, 1);
    typecase->layouts = g_hash_table_new_full(hash_setting, same_setting, free_setting, nullptr);
    return typecase;
}

void tri_typecase_free(struct tri_typecase *typecase)
{
    g_hash_table_unref(typecase->layouts);
    g_clear_object(&typecase->context);
    g_free(typecase);
}

/* Made on first use, because Pango's font map belongs to the thread that draws. */
static PangoContext *context_of(struct tri_typecase *typecase)
{
    if (!typecase->context) {
        typecase->context = pango_font_map_create_context(pango_cairo_font_map_get_default());
        cairo_font_options_t *options = cairo_font_options_create();
        cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
        cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
        cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
        pango_cairo_context_set_font_options(typecase->context, options);
        cairo_font_options_destroy(options);
    }
    return typecase->context;
}

/* Hinting rounds a small space down until words run together. */
static void widen_spaces(PangoLayout *layout, const char *text)
{
    PangoAttrList *attributes = pango_attr_list_new();
    for (const char *space = text; (space = strchr(space, ' ')); space++) {
        PangoAttribute *wider = pango_attr_letter_spacing_new(PANGO_SCALE);
        wider->start_index = (guint)(space - text);
        wider->end_index = wider->start_index + 1;
        pango_attr_list_insert(attributes, wider);
    }
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
}

static void lay_out(struct tri_typecase *typecase, struct setting *setting)
{
    PangoLayout *layout = pango_layout_new(context_of(typecase));
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family_static(font, setting->style & TRI_MONO ? TRI_MONO_FONTS
                                                                             : TRI_TEXT_FONTS);
    pango_font_description_set_weight(font, setting->style & TRI_BOLD ? PANGO_WEIGHT_BOLD
                                                                      : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(font, setting->quarter_size / 4.0 * PANGO_SCALE);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);

    g_autofree char *valid = g_utf8_make_valid(setting->text, -1); /* it may be cut mid-letter */
    pango_layout_set_text(layout, valid, -1);
    if (!(setting->style & TRI_MONO) && setting->quarter_size < 4 * SMALL_PIXELS)
        widen_spaces(layout, valid);
    if (setting->width != UNBOUNDED) {
        pango_layout_set_width(layout, setting->width * PANGO_SCALE);
        pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
        if (setting->style & TRI_CENTER)
            pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    }
    if (setting->height != UNBOUNDED) {
        pango_layout_set_height(layout, setting->height * PANGO_SCALE);
        pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    }
    pango_layout_get_pixel_extents(layout, &setting->ink, &setting->logical);
    setting->layout = layout;
}

/* Valid until the next call. */
static const struct setting *set(struct tri_canvas *canvas, struct tri_pen pen, const char *text,
                                 int width, int height)
{
    struct tri_typecase *typecase = canvas->typecase;
    struct setting key = {
        .text = text,
        .quarter_size = (int)lround(pen.size * canvas->pixels * 4),
        .width = width,
        .height = height,
        .style = pen.style & (TRI_BOLD | TRI_MONO | TRI_CENTER),
    };
    struct setting *setting = g_hash_table_lookup(typecase->layouts, &key);
    if (setting)
        return setting;
    if (g_hash_table_size(typecase->layouts) >= MOST_LAYOUTS)
        g_hash_table_remove_all(typecase->layouts);
    key.text = g_strdup(text);
    setting = g_memdup2(&key, sizeof key);
    lay_out(typecase, setting);
    g_hash_table_add(typecase->layouts, setting);
    return setting;
}

/* The largest setting that fits, or else one with an ellipsis. Updates the pen's size. */
static const struct setting *fit(struct tri_canvas *canvas, struct tri_rect rect,
                                 struct tri_pen *pen, const char *text)
{
    int width = (int)ceil(rect.width * canvas->pixels);
    int height = (int)ceil(rect.height * canvas->pixels);
    bool wraps = pen->style & TRI_WRAP;
    double least =
        pen->style & TRI_RIGID ? pen->size : MAX(pen->size * MOST_SHRINKING, TRI_LEAST_TEXT);
    for (;;) {
        const struct setting *setting =
            set(canvas, *pen, text, wraps ? width : UNBOUNDED, UNBOUNDED);
        if (wraps ? setting->logical.height <= height : setting->logical.width <= width)
            return setting;
        if (pen->size <= least)
            break;
        pen->size = MAX(pen->size - 1, least);
    }
    return pen->style & TRI_IF_CLEAR ? nullptr : set(canvas, *pen, text, width, wraps ? height : 0);
}

static bool touches_text(const struct tri_canvas *canvas, struct tri_rect ink)
{
    ink = tri_to_user(canvas, tri_inset(ink, -3, -1));
    for (guint i = 0; i < canvas->lettering->len; i++)
        if (tri_overlaps(ink, g_array_index(canvas->lettering, struct tri_lettering, i).ink))
            return true;
    return false;
}

/* Where the layout's own origin goes, in device pixels. */
static struct tri_xy place(const struct tri_canvas *canvas, struct tri_rect rect, unsigned style,
                           PangoRectangle logical)
{
    double side = style & TRI_RIGHT ? 1 : style & TRI_CENTER ? 0.5 : 0;
    return (struct tri_xy){
        round((rect.x + rect.width * side) * canvas->pixels - logical.width * side - logical.x),
        round(tri_center(rect).y * canvas->pixels - logical.height / 2.0)};
}

double tri_text(struct tri_canvas *canvas, struct tri_rect rect, struct tri_pen pen,
                const char *text)
{
    bool in_viewport = canvas->clip.width > 0;
    if (!*text || rect.width < 1 || (in_viewport && !tri_overlaps(canvas->clip, rect)))
        return 0;
    pen.size = MAX(pen.size, TRI_LEAST_TEXT);
    const struct setting *setting = fit(canvas, rect, &pen, text);
    if (!setting)
        return 0;

    double pixels = canvas->pixels;
    struct tri_xy at = place(canvas, rect, pen.style, setting->logical);
    struct tri_rect ink = {(at.x + setting->ink.x) / pixels, (at.y + setting->ink.y) / pixels,
                           setting->ink.width / pixels, setting->ink.height / pixels};
    if ((in_viewport && !tri_encloses(canvas->clip, ink)) ||
        (pen.style & TRI_IF_CLEAR && touches_text(canvas, ink)))
        return 0;

    struct tri_lettering lettering = {
        .ink = tri_to_user(canvas, ink),
        .size = pen.size * canvas->scale,
        .cut = !(pen.style & TRI_ELIDE) && setting->height != UNBOUNDED &&
               pango_layout_is_ellipsized(setting->layout),
    };
    g_strlcpy(lettering.start, text, sizeof lettering.start);
    g_array_append_val(canvas->lettering, lettering);
    if (pen.style & TRI_BACKED)
        tri_fill(canvas, tri_inset(ink, -2, -1), canvas->theme->panel);

    cairo_t *cr = canvas->cr;
    cairo_matrix_t units;
    cairo_get_matrix(cr, &units);
    cairo_scale(cr, 1 / pixels, 1 / pixels);
    tri_use_color(canvas, pen.color);
    cairo_move_to(cr, at.x, at.y);
    pango_cairo_show_layout(cr, setting->layout);
    cairo_new_path(cr);
    cairo_set_matrix(cr, &units);
    return setting->logical.width / pixels;
}

double tri_textf(struct tri_canvas *canvas, struct tri_rect rect, struct tri_pen pen,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return tri_text(canvas, rect, pen, text);
}

double tri_text_width(struct tri_canvas *canvas, struct tri_pen pen, const char *text)
{
    return set(canvas, pen, text, UNBOUNDED, UNBOUNDED)->logical.width / canvas->pixels;
}
