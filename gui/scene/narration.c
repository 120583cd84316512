/* gui/scene/narration.c: the step in words, and its number. */
#include "trace/story/narration.h"
#include "gui/scene/view.h"

static void draw(struct tri_canvas *canvas)
{
    const struct tri_theme *theme = canvas->theme;
    struct tri_narration narration;
    tri_narrate(canvas->step, &narration);
    struct tri_rect body = tri_inset(canvas->body, 0, 4);
    double size = CLAMP(body.height / 64, 1, 2); /* alone in a frame, it is a title slide */
    body = tri_around(tri_center(body), body.width, MIN(body.height, 120 * size * size));

    tri_box(canvas, tri_inset(tri_cut_left(&body, 4), 0, 6),
            (struct tri_look){.fill = theme->accent, .stroke = TRI_NO_COLOR, .radius = 2});
    tri_cut_left(&body, 12);

    uint64_t last = tri_recording_progress(canvas->shot->recording).steps;
    g_autofree char *count = g_strdup_printf("%s / %s", tri_label_count(canvas->step->number).text,
                                             tri_label_count(last).text);
    struct tri_pen pen = {13, theme->muted, TRI_RIGHT};
    if (!canvas->shot->counted)
        tri_text(canvas, tri_cut_right(&body, tri_text_width(canvas, pen, count) + 16), pen, count);

    unsigned style = TRI_WRAP | (canvas->step->event.code == TRI_EV_NOTE ? TRI_ELIDE : 0);
    struct tri_rect headline = *narration.reason ? tri_cut_top(&body, body.height * 0.43) : body;
    tri_text(canvas, headline, TRI_PEN(19 * size, theme->text, TRI_BOLD | style),
             narration.headline);
    tri_text(canvas, body, TRI_PEN(14 * size, theme->muted, style), narration.reason);
}

const struct tri_view_class tri_narration_view = {
    .name = "narration",
    .title = N_("Narration"),
    .least_width = 500,
    .least_height = 68,
    .draw = draw,
};
