/* tests/fuzz/support.c: take what a parser accepted as far as the window would. */
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>

#include "gui/scene/scene.h"
#include "lessons/predict/predict.h"
#include "trace/analysis/findings.h"
#include "trace/analysis/measures.h"
#include "trace/go/import.h"
#include "trace/read/spool.h"
#include "trace/replay/cursor.h"
#include "trace/story/narration.h"

enum {
    STEPS_TOLD = 40,
    DRAW_ONE_IN = 16, /* drawing takes longer than all the rest */
    WIDTH = 800,
    HEIGHT = 450,
};

struct tri_input *fuzz_input(const uint8_t *data, size_t size, enum tri_format format)
{
    int fd = memfd_create("fuzz", MFD_CLOEXEC);
    g_assert_true(tri_write_all(fd, data, size));
    struct tri_input *input = tri_input_open_as(fd, "fuzz", format, nullptr);
    g_assert_nonnull(input);
    return input;
}

static void draw(struct tri_cursor *cursor)
{
    struct tri_shot shot = {
        .recording = tri_cursor_recording(cursor),
        .step = tri_cursor_step(cursor),
        .progress = 0.5,
        .theme = &tri_light_theme,
        .scale = 1,
    };
    g_autoptr(TriScene) scene = tri_scene_new();
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(surface);
    for (enum tri_view view = 0; (int)view < TRI_VIEWS; view++)
        tri_scene_draw(scene, view, &shot, cr, (struct tri_rect){0, 0, WIDTH, HEIGHT});
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

static void analyse(struct tri_input *events)
{
    g_autoptr(TriAnalysis) analysis = tri_analyse(events, TRI_ALL_TIME, nullptr, nullptr);
    g_array_unref(tri_measures(analysis));
    g_array_unref(tri_diagnose(analysis));
    if (!tri_predict_obstacle(analysis))
        tri_predict(analysis, (struct tri_knobs){200, 64 << 20});
}

void fuzz_visit(struct tri_recording *recording, uint64_t dice)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    uint64_t steps = tri_recording_progress(recording).steps;
    g_assert_cmpuint(tri_cursor_seek(cursor, UINT64_MAX), ==, steps);
    tri_cursor_seek(cursor, dice % (steps + 1));
    if (dice / 1000 % DRAW_ONE_IN == 0)
        draw(cursor);
    for (int i = 0; i < STEPS_TOLD && tri_cursor_back(cursor); i++) {
        struct tri_narration narration;
        tri_narrate(tri_cursor_step(cursor), &narration);
    }
}

void fuzz_replay(struct tri_input *input)
{
    g_autoptr(TriInput) events = tri_go_import(input, nullptr, nullptr);
    g_autoptr(TriRecording) recording = events ? tri_recording_new(events, nullptr) : nullptr;
    if (!recording)
        return;
    analyse(events);
    tri_recording_index(recording);
    struct tri_progress progress = tri_recording_progress(recording);
    fuzz_visit(recording, fuzz_dice(progress.time + progress.steps));
}
