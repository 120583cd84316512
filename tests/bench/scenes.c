/* tests/bench/scenes.c: time what the window does with a recording: its first picture, seeks,
 * and frames while playing, at 1920x1080. The toolkit's own compositing is not included. */
#include <stdio.h>

#include "gui/scene/scene.h"
#include "trace/replay/cursor.h"

enum { WIDTH = 1920, HEIGHT = 1080, SEEKS = 40, FRAMES_A_SEEK = 30, ZOOM_FRAMES = 60 };

struct screen {
    struct tri_scene *scene;
    struct tri_cursor *cursor;
    cairo_t *cr;
};

static double now_ms(void)
{
    return (double)g_get_monotonic_time() / 1e3;
}

/* Returns the milliseconds that it took. Views of 0 are the full layout. */
static double draw(const struct screen *screen, unsigned views, double progress)
{
    double began = now_ms();
    const struct tri_step *step = tri_cursor_step(screen->cursor);
    views = views ? views : tri_default_views(step->after, WIDTH, HEIGHT);
    struct tri_shot shot = {
        .recording = tri_cursor_recording(screen->cursor),
        .step = step,
        .progress = progress,
        .theme = &tri_light_theme,
        .scale = tri_frame_scale(views, WIDTH, HEIGHT),
        .interactive = true,
    };
    tri_scene_draw_frame(screen->scene, views, &shot, screen->cr,
                         (struct tri_rect){0, 0, WIDTH, HEIGHT});
    return now_ms() - began;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(double *values, size_t count, double part)
{
    qsort(values, count, sizeof *values, compare);
    return values[(size_t)ceil(part * (double)count) - 1];
}

/* Every frame shows a new step, halfway through its animation. A seek includes its picture. */
static void seek_and_play(const struct screen *screen, uint64_t steps)
{
    static double frames[SEEKS * FRAMES_A_SEEK];
    double seeks[SEEKS], *frame = frames;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int seek = 0; seek < SEEKS; seek++) {
        double began = now_ms();
        tri_cursor_seek(screen->cursor, (uint64_t)(g_rand_double(random) * (double)steps));
        *frame++ = draw(screen, 0, 1);
        seeks[seek] = now_ms() - began;
        for (int i = 1; i < FRAMES_A_SEEK; i++) {
            tri_cursor_forward(screen->cursor);
            *frame++ = draw(screen, 0, 0.5);
        }
    }
    printf(" seek_max_ms=%.3f draw_p95_ms=%.3f", percentile(seeks, SEEKS, 1),
           percentile(frames, G_N_ELEMENTS(frames), 0.95));
}

/* The hardest picture: the spans alone, painted anew each frame from the whole heap to its bits. */
static void zoom_in(const struct screen *screen)
{
    double frames[ZOOM_FRAMES];
    for (int i = 0; i < ZOOM_FRAMES; i++) {
        frames[i] = draw(screen, TRI_STRIPS | TRI_VIEW_BIT(TRI_VIEW_SPANS), 1);
        tri_scene_zoom(screen->scene, TRI_VIEW_SPANS, (struct tri_xy){WIDTH / 3.0, HEIGHT / 4.0},
                       1.12);
    }
    printf(" zoom_p95_ms=%.3f", percentile(frames, ZOOM_FRAMES, 0.95));
}

static struct tri_progress wait_for(struct tri_recording *recording, uint64_t steps)
{
    struct tri_progress progress;
    while (progress = tri_recording_progress(recording), !progress.done && progress.steps < steps)
        g_usleep(1000);
    return progress;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("usage: scenes FILE\n");
        return 2;
    }
    double began = now_ms();
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriInput) input = tri_input_open(argv[1], nullptr, &error);
    g_autoptr(TriRecording) recording = input ? tri_recording_new(input, &error) : nullptr;
    if (!recording) {
        g_printerr("scenes: %s\n", error->message);
        return 2;
    }
    tri_recording_index_in_background(recording);
    g_autoptr(TriScene) scene = tri_scene_new();
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    struct screen screen = {scene, cursor, cairo_create(image)};
    tri_cursor_seek(cursor, wait_for(recording, 1).ready_step);
    draw(&screen, 0, 1);
    double first_picture = now_ms() - began;

    uint64_t steps = wait_for(recording, UINT64_MAX).steps;
    printf("steps=%" G_GUINT64_FORMAT " first_picture_ms=%.3f index_ms=%.3f", steps, first_picture,
           now_ms() - began);
    seek_and_play(&screen, steps);
    zoom_in(&screen);
    tri_cursor_seek(cursor, steps);
    printf(" heap_mib=%.1f",
           (double)tri_cursor_step(cursor)->after->page_limit * TRI_PAGE_BYTES / (1 << 20));
    printf("\n");
    cairo_destroy(screen.cr);
    cairo_surface_destroy(image);

    error = tri_recording_problem(recording);
    if (error)
        g_printerr("scenes: %s\n", error->message);
    return error != nullptr;
}
