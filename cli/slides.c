/* cli/slides.c: the text of a page down the left, and beside it the scenes that the window draws.
 */
#include "cli/slides.h"

#include <pango/pangocairo.h>

#include "gui/scene/export.h"
#include "gui/scene/theme.h"
#include "trace/replay/cursor.h"

enum { WIDTH = 1600, HEIGHT = 900, TEXT_WIDTH = 500, MARGIN = 36, CAPTION_HEIGHT = 40 };

struct slide {
    const struct tri_lesson_page *page; /* nullptr for the title */
    bool answered;
};

struct deck {
    const struct tri_tour *tour;
    const struct tri_theme *theme;
    GArray *slides;
};

static void set_color(cairo_t *cr, tri_rgb color)
{
    cairo_set_source_rgb(cr, (color >> 16) / 255.0, (color >> 8 & 255) / 255.0,
                         (color & 255) / 255.0);
}

/* At this size, or as much smaller as it takes to fit. */
static void show_markup(cairo_t *cr, const char *markup, struct tri_rect area, double size)
{
    g_autoptr(PangoLayout) layout = pango_cairo_create_layout(cr);
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string(TRI_TEXT_FONTS);
    pango_layout_set_markup(layout, markup, -1);
    pango_layout_set_width(layout, pango_units_from_double(area.width));
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    int height;
    do {
        pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
        pango_layout_set_font_description(layout, font);
        pango_layout_get_pixel_size(layout, nullptr, &height);
        size *= 0.95;
    } while (height > area.height && size > 4);
    cairo_move_to(cr, area.x, area.y);
    pango_cairo_show_layout(cr, layout);
}

static char *markup_of(const struct deck *deck, struct slide slide)
{
    const struct tri_lesson_page *page = slide.page;
    g_autofree char *heading =
        g_markup_escape_text(page ? page->heading : tri_lesson_title(deck->tour->lesson), -1);
    GString *markup = g_string_new(nullptr);
    g_string_printf(markup, "<span size='%s' weight='bold'>%s</span>\n\n", page ? "130%" : "190%",
                    heading);
    if (!page) {
        g_autofree char *goal = g_markup_escape_text(tri_lesson_goal(deck->tour->lesson), -1);
        g_string_append(markup, goal);
    } else if (slide.answered) {
        g_string_append_printf(markup, "<span color='#%06x'><b>%zu. %s</b></span>\n\n%s",
                               deck->theme->accent, page->answer + 1, page->choices[page->answer],
                               page->explanation);
    } else {
        g_string_append(markup, page->text);
        for (size_t i = 0; i < page->choice_count; i++)
            g_string_append_printf(markup, "\n\n<b>%zu.</b> %s", i + 1, page->choices[i]);
    }
    return g_string_free(markup, false);
}

static void draw_pane(cairo_t *cr, const struct deck *deck, const struct tri_pane *pane,
                      unsigned views, double scale, struct tri_rect frame)
{
    g_autoptr(TriScene) scene = tri_scene_new();
    g_autoptr(TriCursor) cursor = tri_cursor_new(pane->recording);
    tri_cursor_seek(cursor, pane->step);
    struct tri_shot shot = {
        .recording = pane->recording,
        .step = tri_cursor_step(cursor),
        .progress = 1,
        .theme = deck->theme,
        .scale = scale,
        .selection = {pane->selection ? TRI_THING_OBJECT : TRI_THING_NONE, pane->selection},
    };
    tri_scene_draw_frame(scene, views, &shot, cr, frame);
}

static void draw_picture(cairo_t *cr, const struct deck *deck, const struct tri_picture *picture,
                         struct tri_rect area)
{
    unsigned views = 0;
    enum tri_view view;
    for (const char *const *name = picture->views; *name; name++)
        if (tri_view_named(*name, &view))
            views |= TRI_VIEW_BIT(view);
    double scale = tri_frame_scale(views, area.width, area.height);
    double width = area.width / (double)picture->pane_count;
    for (size_t i = 0; i < picture->pane_count; i++) {
        struct tri_rect frame = tri_cut_left(&area, width);
        if (picture->pane_count > 1) {
            g_autofree char *caption =
                g_markup_printf_escaped("<b>%s</b>", picture->panes[i].caption);
            set_color(cr, deck->theme->text);
            show_markup(cr, caption, tri_inset(tri_cut_top(&frame, CAPTION_HEIGHT), 14, 6), 20);
        }
        draw_pane(cr, deck, &picture->panes[i], views, scale, frame);
    }
}

static void paint(cairo_t *cr, size_t index, void *data)
{
    const struct deck *deck = data;
    struct slide slide = g_array_index(deck->slides, struct slide, index);
    struct tri_rect rest = {0, 0, WIDTH, HEIGHT}, column = tri_cut_left(&rest, TEXT_WIDTH);
    set_color(cr, deck->theme->page);
    cairo_paint(cr);
    set_color(cr, deck->theme->panel);
    cairo_rectangle(cr, column.x, column.y, column.width, column.height);
    cairo_fill(cr);

    column = tri_inset(column, MARGIN, MARGIN);
    g_autofree char *footer = g_markup_printf_escaped(
        "%s · %zu / %u", tri_lesson_title(deck->tour->lesson), index + 1, deck->slides->len);
    set_color(cr, deck->theme->muted);
    show_markup(cr, footer, (struct tri_rect){column.x, HEIGHT - MARGIN, column.width, 22}, 15);
    g_autofree char *markup = markup_of(deck, slide);
    set_color(cr, deck->theme->text);
    column.height -= MARGIN / 2.0;
    show_markup(cr, markup, column, 27);

    /* The title slide must not give an answer away. */
    const struct tri_lesson_page *page = slide.page ? slide.page : deck->tour->pages;
    draw_picture(cr, deck, slide.answered ? &page->outcome : &page->picture, rest);
}

bool cli_write_slides(const struct tri_tour *tour, const struct tri_theme *theme, const char *path,
                      GError **error)
{
    g_autoptr(GArray) slides = g_array_new(false, true, sizeof(struct slide));
    g_array_set_size(slides, 1);
    for (size_t i = 0; i < tour->page_count; i++) {
        const struct slide both[] = {{&tour->pages[i], false}, {&tour->pages[i], true}};
        g_array_append_vals(slides, both, tour->pages[i].choice_count ? 2 : 1);
    }
    struct deck deck = {tour, theme, slides};
    return tri_export_pdf(path, WIDTH, HEIGHT, slides->len, paint, &deck, error);
}
