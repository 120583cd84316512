#include "gui/model/document.h"

#include <glib/gi18n.h>

#include "gui/model/errand.h"
#include "samples/recordings/recordings.h"
#include "trace/go/import.h"
#include "trace/story/label.h"

/* Opening waits for a pipe's first bytes, which may never come. */
struct opening {
    char *source; /* a path, or with `fd` a name */
    int fd;
    struct tri_input *input;
    struct tri_recording *recording;
    GError *error;
};

static void open_input(void *data, GCancellable *cancel)
{
    struct opening *opening = data;
    opening->input = opening->fd < 0
                         ? tri_open_file_or_shipped(opening->source, cancel, &opening->error)
                         : tri_input_open_fd(opening->fd, opening->source, cancel, &opening->error);
    g_autoptr(TriInput) events =
        opening->input ? tri_go_import(opening->input, cancel, &opening->error) : nullptr;
    if (events && tri_input_format(events) == TRI_FORMAT_TRICOLOR)
        opening->recording = tri_recording_new(events, &opening->error);
}

static void free_opening(void *data)
{
    struct opening *opening = data;
    g_clear_pointer(&opening->recording, tri_recording_unref);
    g_clear_pointer(&opening->input, tri_input_unref);
    g_clear_error(&opening->error);
    g_free(opening->source);
    g_free(opening);
}

static void start_job(struct tri_document *document);

/* See [files-run-nothing]. The path is absolute, so it cannot pass for an option or a sample. */
static void run_file(struct tri_document *document, struct tri_input *input)
{
    if (tri_input_is_pipe(input) || !document->path) {
        document->failure =
            g_strdup_printf(_("There is no recording in %s. Open a scenario or a "
                              "heap dump by the name of its file. A Go program logs its "
                              "collections only if it runs with GODEBUG=gctrace=1."),
                            document->name);
    } else {
        document->job = tri_job_new((const char *[]){document->path, nullptr});
        /* The same steps each time, and those that `print` and `render` number. */
        if (tri_input_format(input) == TRI_FORMAT_GO_HEAPDUMP)
            tri_job_add(document->job, "seed", "1");
        start_job(document);
    }
}

static void take_recording(struct tri_document *document, struct tri_recording *recording)
{
    document->recording = recording;
    document->cursor = tri_cursor_new(recording);
    document->scene = tri_scene_new();
}

static void finish_opening(void *data, void *owner)
{
    struct opening *opening = data;
    struct tri_document *document = owner;
    if (opening->error) {
        document->problem = g_strdup(opening->error->message);
    } else if (opening->recording) {
        tri_recording_index_in_background(opening->recording);
        take_recording(document, g_steal_pointer(&opening->recording));
    } else {
        run_file(document, opening->input);
    }
}

static void start_opening(struct tri_document *document, const char *source, int fd)
{
    static const struct tri_errand errand = {open_input, finish_opening, free_opening};
    struct opening *opening = g_new0(struct opening, 1);
    opening->source = g_strdup(source);
    opening->fd = fd;
    tri_errand_start(&document->opening, &errand, opening, document);
}

static void start_job(struct tri_document *document)
{
    g_autoptr(GError) error = nullptr;
    document->process = tri_process_start(document->job, &error);
    if (document->process)
        start_opening(document, document->name, tri_process_take_output(document->process));
    else
        document->failure = g_strdup(error->message);
}

struct tri_document *tri_document_open(const char *path)
{
    struct tri_document *document = g_new0(struct tri_document, 1);
    if (g_str_equal(path, "-")) {
        document->name = g_strdup(_("standard input"));
    } else if (tri_shipped_recording_find(path)) {
        document->name = g_strdup(path);
        document->path = g_strdup(path);
    } else {
        document->name = g_filename_display_basename(path);
        document->path = g_canonicalize_filename(path, nullptr);
    }
    start_opening(document, path, -1);
    return document;
}

struct tri_document *tri_document_run(const struct tri_job *job, const char *name)
{
    struct tri_document *document = g_new0(struct tri_document, 1);
    document->name = g_strdup(name);
    document->job = tri_job_copy(job);
    start_job(document);
    return document;
}

struct tri_document *tri_document_new(struct tri_recording *recording, const char *title)
{
    struct tri_document *document = g_new0(struct tri_document, 1);
    document->name = g_strdup(title);
    document->titled = TRUE;
    take_recording(document, tri_recording_ref(recording));
    return document;
}

void tri_document_free(struct tri_document *document)
{
    tri_errand_cancel(&document->opening);
    g_clear_pointer(&document->process, tri_process_free);
    if (document->recording) {
        tri_recording_cancel(document->recording);
        tri_scene_free(document->scene);
        tri_cursor_free(document->cursor);
        tri_recording_unref(document->recording);
    }
    g_clear_pointer(&document->job, tri_job_free);
    g_free(document->name);
    g_free(document->caption);
    g_free(document->path);
    g_free(document->failure);
    g_free(document->problem);
    g_free(document);
}

static const char *complaint(const struct tri_document *document)
{
    return document->process ? tri_process_complaint(document->process) : nullptr;
}

/* A program's own last words explain more than the cut that it left in the stream. */
static char *find_problem(const struct tri_document *document)
{
    if (document->stopped)
        return g_strdup(_("Reading was stopped, so this is only the start of the recording."));
    if (complaint(document))
        return g_strdup(complaint(document));
    g_autoptr(GError) error = tri_recording_problem(document->recording);
    return error ? g_strdup(error->message) : nullptr;
}

static void conclude_failure(struct tri_document *document)
{
    if (document->failure || (document->process && tri_process_is_running(document->process)))
        return;
    const char *why = complaint(document) ? complaint(document) : document->problem;
    if (document->process && tri_job_program(document->job) && !document->recording)
        document->failure = g_strdup_printf(
            _("%s ended without recording anything. Is it linked with libtricolor? Its own "
              "messages are in the terminal."),
            document->name);
    else if (why)
        document->failure = g_strdup(why);
    else
        document->failure = g_strdup_printf(_("%s has no steps in it."), document->name);
}

gboolean tri_document_poll(struct tri_document *document)
{
    if (!document->recording) {
        if (!document->opening)
            conclude_failure(document);
        return document->failure != nullptr;
    }

    struct tri_progress was = document->progress;
    g_autofree char *old_problem = document->problem;
    document->progress = tri_recording_progress(document->recording);
    document->problem = find_problem(document);
    if (document->progress.done && !document->progress.steps)
        conclude_failure(document);
    return was.steps != document->progress.steps || was.done != document->progress.done ||
           g_strcmp0(old_problem, document->problem) != 0;
}

gboolean tri_document_can_show(const struct tri_document *document)
{
    return document->progress.steps > 0;
}

gboolean tri_document_is_live(const struct tri_document *document)
{
    return !document->progress.done && document->progress.fraction < 0;
}

gboolean tri_document_can_rerun(const struct tri_document *document)
{
    return document->job && !tri_job_program(document->job);
}

/* A signal holds a program at once. One that we did not start waits when its pipe is full. */
void tri_document_hold(struct tri_document *document, gboolean held)
{
    document->held = held;
    if (document->process)
        tri_process_hold(document->process, held);
    else
        tri_recording_hold(document->recording, held);
}

void tri_document_stop(struct tri_document *document)
{
    if (document->progress.done)
        return;
    document->stopped = TRUE;
    document->held = FALSE;
    tri_recording_cancel(document->recording);
    g_clear_pointer(&document->process, tri_process_free);
}

const struct tri_step *tri_document_step(const struct tri_document *document)
{
    return tri_cursor_step(document->cursor);
}

const char *tri_document_title(const struct tri_document *document)
{
    const char *title = tri_state_setting(tri_document_step(document)->after, "title");
    return tri_translate_remark(title && *title && !document->titled ? title : document->name);
}

char *tri_document_file_name(const struct tri_document *document, const char *ending)
{
    const char *name = document->job || document->path ? document->name : "recording";
    const char *dot = strrchr(name, '.');
    return g_strdup_printf(
        "%.*s.%s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name, ending);
}
