/* tests/gui/scene/test-export.c: each format holds the picture, and no failure costs a file. */
#include <glib/gstdio.h>

#include "gui/scene/export.h"
#include "tests/gui/scene/fixtures.h"

struct desk {
    char *folder, *path;
    struct steal steal;
    struct tri_export job;
};

static void set_up(struct desk *desk, gconstpointer name)
{
    desk->folder = g_dir_make_tmp("tricolor-export-XXXXXX", nullptr);
    desk->path = g_build_filename(desk->folder, name, nullptr);
    desk->steal = steal_new(2);
    desk->job = (struct tri_export){
        .path = desk->path,
        .recording = desk->steal.recording,
        .from = desk->steal.shaded,
        .to = desk->steal.shaded + 2,
        .width = 1280,
        .height = 720,
        .theme = &tri_light_theme,
    };
    g_assert_true(g_file_set_contents(desk->path, "precious", -1, nullptr));
}

static void tear_down(struct desk *desk, [[maybe_unused]] gconstpointer name)
{
    g_assert_cmpint(g_unlink(desk->path), ==, 0);
    g_assert_cmpint(g_rmdir(desk->folder), ==, 0); /* so no draft was left behind */
    g_free(desk->path);
    g_free(desk->folder);
    tri_recording_unref(desk->steal.recording);
}

static size_t occurrences(const struct desk *desk, const char *needle, size_t length)
{
    g_autofree char *content = nullptr;
    size_t size, count = 0;
    g_assert_true(g_file_get_contents(desk->path, &content, &size, nullptr));
    for (const char *at = content; (at = memmem(at, size - (at - content), needle, length)); at++)
        count++;
    return count;
}

#define OCCURRENCES(desk, literal) occurrences(desk, literal, sizeof(literal) - 1)

static void export(const struct desk *desk)
{
    g_autoptr(GError) error = nullptr;
    tri_export(&desk->job, nullptr, &error);
    g_assert_no_error(error);
}

static void test_png_is_the_scene(struct desk *desk, [[maybe_unused]] gconstpointer name)
{
    export(desk);
    g_autoptr(Easel) easel = easel_new(tri_recording_ref(desk->job.recording), 1280, 720);
    easel->shot.interactive = false;
    easel_draw(easel, 0, desk->job.from);
    struct easel saved = {.image = cairo_image_surface_create_from_png(desk->path),
                          .frame = easel->frame};
    g_assert_cmpint(cairo_image_surface_get_width(saved.image), ==, 1280);
    g_assert_cmpint(cairo_image_surface_get_height(saved.image), ==, 720);
    g_assert_cmphex(easel_checksum(&saved), ==, easel_checksum(easel));
    cairo_surface_destroy(saved.image);
}

static void test_svg_is_vectors(struct desk *desk, [[maybe_unused]] gconstpointer name)
{
    export(desk);
    g_assert_cmpuint(OCCURRENCES(desk, "</svg>"), ==, 1);
    g_assert_cmpuint(OCCURRENCES(desk, "<path"), >, 100);
    g_assert_cmpuint(OCCURRENCES(desk, "<image"), ==, 0);
    g_assert_cmpuint(OCCURRENCES(desk, "<b>"), ==, 0); /* which the scenario's source holds */
}

static void test_slides_have_narration(struct desk *desk, [[maybe_unused]] gconstpointer name)
{
    g_autoptr(TriScene) scene = tri_scene_new();
    desk->job.scene = scene;
    desk->job.views = TRI_VIEW_BIT(TRI_VIEW_OBJECTS);
    export(desk);
    g_assert_cmpuint(OCCURRENCES(desk, "%PDF-"), ==, 1);
    g_assert_cmpuint(OCCURRENCES(desk, "%%EOF"), ==, 1);
    g_assert_cmpuint(tri_scene_lettering(scene, TRI_VIEW_NARRATION)->len, ==, 3);
}

static void test_gif_rests_on_each_step(struct desk *desk, [[maybe_unused]] gconstpointer name)
{
    desk->job.width = 640;
    desk->job.height = 360;
    export(desk);
    g_assert_cmpuint(OCCURRENCES(desk, "GIF89a"), ==, 1);
    /* A frame's control block, with a delay of 1.5 s or of 0.06 s. */
    g_assert_cmpuint(OCCURRENCES(desk, "\x21\xf9\x04\x04\x96\x00") +
                         OCCURRENCES(desk, "\x21\xf9\x04\x05\x96\x00"),
                     ==, 3);
    g_assert_cmpuint(OCCURRENCES(desk, "\x21\xf9\x04\x05\x06\x00"), ==, 10);
}

static void cancel_after_one(uint64_t done, uint64_t total, void *cancel)
{
    g_assert_cmpuint(done, ==, 1);
    g_assert_cmpuint(total, ==, 3);
    g_cancellable_cancel(cancel);
}

static void test_cancel_keeps_file(struct desk *desk, [[maybe_unused]] gconstpointer name)
{
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_autoptr(GError) error = nullptr;
    desk->job.progress = cancel_after_one;
    desk->job.data = cancel;
    g_assert_false(tri_export(&desk->job, cancel, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpuint(OCCURRENCES(desk, "precious"), ==, 1);
}

static void assert_refused(const struct desk *desk, struct tri_export job, const char *cause)
{
    g_autoptr(GError) error = nullptr;
    g_assert_false(tri_export(&job, nullptr, &error));
    g_assert_nonnull(strstr(error->message, cause));
    g_assert_cmpuint(OCCURRENCES(desk, "precious"), ==, 1);
}

static void test_refusals(struct desk *desk, [[maybe_unused]] gconstpointer name)
{
    struct tri_export job = desk->job;
    job.to = 1000;
    assert_refused(desk, job, "has no step 1,000");
    job.to = 1;
    assert_refused(desk, job, "before it begins");
    job = desk->job;
    job.width = 10;
    assert_refused(desk, job, "sides must be");
    job = desk->job;
    job.path = "picture.jpg";
    assert_refused(desk, job, "picture.jpg: the name must end in");
    g_autofree char *astray = g_build_filename(desk->folder, "missing", "a.png", nullptr);
    job.path = astray;
    assert_refused(desk, job, "No such file");

    g_autoptr(TriRecording) long_one = dense_new(16).recording;
    job = desk->job;
    job.recording = long_one;
    job.to = job.from + TRI_EXPORT_MOST_STEPS;
    assert_refused(desk, job, "or every 2 steps");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add("/export/png-is-the-scene", struct desk, "a.PNG", set_up, test_png_is_the_scene,
               tear_down);
    g_test_add("/export/svg-is-vectors", struct desk, "a.svg", set_up, test_svg_is_vectors,
               tear_down);
    g_test_add("/export/slides-have-narration", struct desk, "a.pdf", set_up,
               test_slides_have_narration, tear_down);
    g_test_add("/export/gif-rests-on-each-step", struct desk, "a.gif", set_up,
               test_gif_rests_on_each_step, tear_down);
    g_test_add("/export/cancel-keeps-pdf", struct desk, "a.pdf", set_up, test_cancel_keeps_file,
               tear_down);
    g_test_add("/export/cancel-keeps-gif", struct desk, "a.gif", set_up, test_cancel_keeps_file,
               tear_down);
    g_test_add("/export/refusals", struct desk, "a.pdf", set_up, test_refusals, tear_down);
    return g_test_run();
}
