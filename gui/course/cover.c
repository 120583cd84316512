#include "gui/course/cover.h"

#include "gui/course/play.h"
#include "lessons/course/course.h"
#include "trace/replay/cursor.h"

/* A view is drawn at twice the cover's size, where it has room, and is sharp at scale 2. */
enum { WIDTH = 2 * TRI_COVER_WIDTH, HEIGHT = 2 * TRI_COVER_HEIGHT, FRAME = 4 };

static GdkTexture *texture_of(cairo_surface_t *surface)
{
    cairo_surface_flush(surface);
    size_t stride = cairo_image_surface_get_stride(surface);
    g_autoptr(GBytes) pixels = g_bytes_new(cairo_image_surface_get_data(surface), stride * HEIGHT);
    return gdk_memory_texture_new(WIDTH, HEIGHT, GDK_MEMORY_DEFAULT, pixels, stride);
}

/* The view's own frame falls outside, since the cover has one. */
static GdkTexture *draw(struct tri_recording *recording, uint64_t step, enum tri_view view,
                        const struct tri_theme *theme)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    g_autoptr(TriScene) scene = tri_scene_new();
    tri_cursor_seek(cursor, step);
    struct tri_shot shot = {.recording = recording,
                            .step = tri_cursor_step(cursor),
                            .progress = 1,
                            .theme = theme,
                            .scale = 1};
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(surface);
    tri_scene_draw(scene, view, &shot, cr,
                   tri_inset((struct tri_rect){0, 0, WIDTH, HEIGHT}, -FRAME, -FRAME));
    cairo_destroy(cr);
    GdkTexture *texture = texture_of(surface);
    cairo_surface_destroy(surface);
    return texture;
}

/* The first panel that the page names, since the source looks alike everywhere. */
static enum tri_view telling_view(const char *const *names)
{
    enum tri_view view;
    for (; *names; names++)
        if (tri_view_named(*names, &view) && view != TRI_VIEW_SOURCE &&
            !(TRI_STRIPS & TRI_VIEW_BIT(view)))
            return view;
    return TRI_VIEW_TIMELINE;
}

GdkTexture *tri_lesson_cover(const char *name, const struct tri_theme *theme, GCancellable *cancel)
{
    g_autoptr(TriLesson) lesson = tri_lesson_load(name, nullptr);
    g_autoptr(TriTour) tour =
        lesson ? tri_tour_new(lesson, TRI_TOUR_COVER, cancel, nullptr) : nullptr;
    if (!tour)
        return nullptr;
    const struct tri_picture *picture = &tour->pages[tour->cover].outcome;
    return draw(picture->panes[0].recording, picture->panes[0].step, telling_view(picture->views),
                theme);
}

/* Halfway through a run that goes well, which gives nothing away. */
GdkTexture *tri_puzzle_cover(const char *name, const struct tri_theme *theme)
{
    g_autoptr(TriScenario) puzzle = tri_puzzle_load(name, nullptr);
    g_autoptr(TriSession) session = puzzle ? tri_session_new(puzzle, nullptr, nullptr) : nullptr;
    if (!session)
        return nullptr;
    tri_session_finish(session);
    g_autoptr(TriRecording) recording = tri_record_session(session, nullptr);
    if (!recording)
        return nullptr;
    struct tri_progress progress = tri_recording_progress(recording);
    return draw(recording, (progress.ready_step + progress.steps) / 2, TRI_VIEW_OBJECTS, theme);
}
