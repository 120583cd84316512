/* gui/scene/export.c: steps as PNG, SVG, PDF or GIF.
 *
 * The picture is written to a temporary file beside its place and renamed when it is complete. */
#include "gui/scene/export.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "gui/scene/gif.h"
#include "trace/replay/cursor.h"
#include "trace/story/label.h"

/* A GIF shows each step as frames of motion and one of rest. Times are hundredths of a second. */
enum { MOTION_FRAMES = 6, MOTION_DELAY = 6, REST_DELAY = 150 };

struct press {
    const struct tri_export *job;
    GCancellable *cancel;
    enum tri_picture_format format;
    FILE *file;
    struct tri_cursor *cursor;
    struct tri_scene *scene;
    unsigned views;
    uint64_t stride, pages;
};

bool tri_picture_format_of(const char *path, enum tri_picture_format *format, GError **error)
{
    static const char *const endings[] = {".png", ".svg", ".pdf", ".gif"};
    const char *ending = strrchr(path, '.');
    for (*format = 0; ending && *format < G_N_ELEMENTS(endings); (*format)++)
        if (g_ascii_strcasecmp(ending, endings[*format]) == 0)
            return true;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
                _("%s: the name must end in .png, .svg, .pdf or .gif"), path);
    return false;
}

static void draw(const struct press *press, cairo_surface_t *surface, double progress)
{
    const struct tri_export *job = press->job;
    bool raster = cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE;
    struct tri_shot shot = {
        .recording = job->recording,
        .step = tri_cursor_step(press->cursor),
        .progress = progress,
        .theme = job->theme,
        .scale = tri_frame_scale(press->views, job->width, job->height),
        .density = raster ? 1 : 2,
        .selection = job->selection,
    };
    cairo_t *cr = cairo_create(surface);
    tri_scene_draw_frame(press->scene, press->views, &shot, cr,
                         (struct tri_rect){0, 0, job->width, job->height});
    cairo_destroy(cr);
}

/* Goes to a page's step. False after the last page, or if the export is not to go on. */
static bool turn_to(const struct press *press, uint64_t page)
{
    const struct tri_export *job = press->job;
    if (job->progress && page)
        job->progress(page, press->pages, job->data);
    if (page == press->pages || ferror(press->file) || g_cancellable_is_cancelled(press->cancel))
        return false;
    tri_cursor_seek(press->cursor, job->from + page * press->stride);
    return true;
}

static cairo_status_t write_bytes(void *file, const unsigned char *bytes, unsigned length)
{
    return fwrite(bytes, 1, length, file) == length ? CAIRO_STATUS_SUCCESS
                                                    : CAIRO_STATUS_WRITE_ERROR;
}

static cairo_status_t print_pages(const struct press *press, cairo_surface_t *surface)
{
    for (uint64_t page = 0; turn_to(press, page); page++) {
        draw(press, surface, 1);
        cairo_surface_show_page(surface);
    }
    if (cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE)
        return cairo_surface_write_to_png_stream(surface, write_bytes, press->file);
    cairo_surface_finish(surface);
    return cairo_surface_status(surface);
}

static cairo_status_t print_gif(const struct press *press, cairo_surface_t *image)
{
    if (cairo_surface_status(image))
        return cairo_surface_status(image);
    struct tri_gif *gif =
        tri_gif_new(press->file, press->job->width, press->job->height, press->job->theme);
    for (uint64_t page = 0; turn_to(press, page); page++) {
        bool moves = page && press->stride == 1;
        for (int frame = moves ? 1 : MOTION_FRAMES; frame <= MOTION_FRAMES; frame++) {
            draw(press, image, (double)frame / MOTION_FRAMES);
            tri_gif_add(gif, image, frame < MOTION_FRAMES ? MOTION_DELAY : REST_DELAY);
        }
    }
    return tri_gif_finish(gif) ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

static cairo_status_t print_steps(FILE *file, void *data)
{
    struct press *press = data;
    int width = press->job->width, height = press->job->height;
    cairo_surface_t *surface;
    press->file = file;
    if (press->format == TRI_SVG) {
        surface = cairo_svg_surface_create_for_stream(write_bytes, file, width, height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    } else if (press->format == TRI_PDF) {
        surface = cairo_pdf_surface_create_for_stream(write_bytes, file, width, height);
    } else {
        surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    }
    cairo_status_t status =
        press->format == TRI_GIF ? print_gif(press, surface) : print_pages(press, surface);
    cairo_surface_destroy(surface);
    return status;
}

/* A file to be made, and what fills it. */
struct order {
    const char *path;
    GCancellable *cancel;
    cairo_status_t (*print)(FILE *file, void *data);
    void *data;
};

static bool fail(const struct order *order, GError **error, const char *cause)
{
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("%s: cannot write it: %s"), order->path,
                cause);
    return false;
}

static bool print_and_close(const struct order *order, FILE *file, GError **error)
{
    cairo_status_t status = order->print(file, order->data);
    bool written = !ferror(file) && fflush(file) == 0 && fsync(fileno(file)) == 0;
    int cause = errno;
    if (fclose(file) != 0 || !written)
        return fail(order, error, g_strerror(written ? errno : cause));
    if (g_cancellable_set_error_if_cancelled(order->cancel, error))
        return false;
    return status == CAIRO_STATUS_SUCCESS || fail(order, error, cairo_status_to_string(status));
}

static bool replace_file(const struct order *order, GError **error)
{
    g_autofree char *resolved = realpath(order->path, nullptr); /* a link stays a link */
    const char *path = resolved ? resolved : order->path;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fail(order, error, _("it is not a regular file"));
    if (exists && access(path, W_OK) != 0)
        return fail(order, error, g_strerror(errno));

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, ".tricolor-XXXXXX", nullptr);
    int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, exists ? (int)(old.st_mode & 0777) : 0666);
    FILE *file = fd < 0 ? nullptr : fdopen(fd, "wb");
    bool done = file ? print_and_close(order, file, error) : fail(order, error, g_strerror(errno));
    done = done && (rename(draft, path) == 0 || fail(order, error, g_strerror(errno)));
    if (!done && fd >= 0)
        g_unlink(draft);
    return done;
}

G_GNUC_PRINTF(2, 3) static bool refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, format, arguments));
    va_end(arguments);
    return false;
}

static bool count_pages(struct press *press, GError **error)
{
    const struct tri_export *job = press->job;
    uint64_t last = tri_recording_progress(job->recording).steps;
    uint64_t to = press->format == TRI_PNG || press->format == TRI_SVG ? job->from : job->to;
    const char *name = tri_input_name(tri_recording_input(job->recording));
    if (MIN(job->width, job->height) < TRI_EXPORT_LEAST_SIDE ||
        MAX(job->width, job->height) > TRI_EXPORT_MOST_SIDE)
        return refuse(error, _("a picture's sides must be from %d to %d pixels"),
                      TRI_EXPORT_LEAST_SIDE, TRI_EXPORT_MOST_SIDE);
    if (MAX(job->from, to) > last)
        return refuse(error, _("%s has no step %s; its last is %s"), name,
                      tri_label_count(MAX(job->from, to)).text, tri_label_count(last).text);
    if (job->from > to)
        return refuse(error, _("the range ends at step %s, before it begins at step %s"),
                      tri_label_count(to).text, tri_label_count(job->from).text);
    press->stride = MAX(job->every, 1);
    press->pages = (to - job->from) / press->stride + 1;
    if (press->pages > TRI_EXPORT_MOST_STEPS)
        return refuse(error,
                      _("that is %s steps, and at most %d can be exported: choose a shorter range, "
                        "or every %s steps"),
                      tri_label_count(press->pages).text, TRI_EXPORT_MOST_STEPS,
                      tri_label_count((to - job->from) / TRI_EXPORT_MOST_STEPS + 1).text);
    return true;
}

bool tri_export(const struct tri_export *job, GCancellable *cancel, GError **error)
{
    struct press press = {.job = job, .cancel = cancel};
    if (!tri_picture_format_of(job->path, &press.format, error) || !count_pages(&press, error))
        return false;

    g_autoptr(TriCursor) cursor = tri_cursor_new(job->recording);
    g_autoptr(TriScene) own_scene = job->scene ? nullptr : tri_scene_new();
    press.cursor = cursor;
    press.scene = job->scene ? job->scene : own_scene;
    /* The layout follows the recording, not its first steps, which may precede its source. */
    tri_cursor_seek(cursor, MAX(job->from, tri_recording_progress(job->recording).ready_step));
    press.views = job->views
                      ? job->views
                      : tri_default_views(tri_cursor_step(cursor)->after, job->width, job->height);
    if (press.format == TRI_PDF)
        press.views |= TRI_VIEW_BIT(TRI_VIEW_NARRATION);
    return replace_file(&(struct order){job->path, cancel, print_steps, &press}, error);
}

struct slides {
    int width, height;
    size_t pages;
    tri_page_painter *paint;
    void *data;
};

static cairo_status_t print_slides(FILE *file, void *data)
{
    const struct slides *slides = data;
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(write_bytes, file, slides->width, slides->height);
    for (size_t page = 0; page < slides->pages && !ferror(file); page++) {
        cairo_t *cr = cairo_create(surface);
        slides->paint(cr, page, slides->data);
        cairo_destroy(cr);
        cairo_surface_show_page(surface);
    }
    cairo_surface_finish(surface);
    cairo_status_t status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

bool tri_export_pdf(const char *path, int width, int height, size_t pages, tri_page_painter *paint,
                    void *data, GError **error)
{
    struct slides slides = {width, height, pages, paint, data};
    return replace_file(&(struct order){path, nullptr, print_slides, &slides}, error);
}
