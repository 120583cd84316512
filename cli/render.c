/* cli/render.c: `tricolor render`: the window's pictures as files, with no display. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/subject.h"
#include "gui/scene/export.h"
#include "trace/replay/cursor.h"
#include "trace/story/label.h"

constexpr int64_t NOT_GIVEN = G_MININT64;

struct request {
    char *output, *size, *theme, *selection;
    GStrv views;
    gint64 at, from, to, every;
};

static void clear_request(struct request *request)
{
    g_free(request->output);
    g_free(request->size);
    g_free(request->theme);
    g_free(request->selection);
    g_strfreev(request->views);
}

static volatile sig_atomic_t interruption;

static void note_interruption(int signal_number)
{
    interruption = signal_number;
}

static void show_progress(uint64_t done, uint64_t total, void *cancel)
{
    if (interruption)
        g_cancellable_cancel(cancel);
    if (total > 1 && isatty(STDERR_FILENO))
        (void)fprintf(stderr, "\rstep %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT "%s", done,
                      total, done == total || interruption ? "\n" : "");
}

static int choose_views(const struct cli_command *command, GStrv lists, unsigned *views)
{
    g_autofree char *joined = lists ? g_strjoinv(",", lists) : g_strdup("");
    g_auto(GStrv) names = g_strsplit(joined, ",", -1);
    for (char **name = names; *name; name++) {
        enum tri_view view;
        if (tri_view_named(g_strstrip(*name), &view)) {
            *views |= TRI_VIEW_BIT(view);
            continue;
        }
        g_autoptr(GString) known = g_string_new(nullptr);
        for (int other = 0; other < TRI_VIEWS; other++)
            g_string_append_printf(known, "%s%s", other ? ", " : "", tri_view_name(other));
        return cli_misuse(command, "there is no view '%s'; there are %s", *name, known->str);
    }
    return CLI_OK;
}

static bool parse_size(const char *text, struct tri_export *job)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
    guint64 width, height;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, TRI_EXPORT_LEAST_SIDE, TRI_EXPORT_MOST_SIDE,
                                    &width, nullptr) ||
        !g_ascii_string_to_unsigned(sides[1], 10, TRI_EXPORT_LEAST_SIDE, TRI_EXPORT_MOST_SIDE,
                                    &height, nullptr))
        return false;
    job->width = (int)width;
    job->height = (int)height;
    return true;
}

static const char *fault_in_steps(const struct request *request, enum tri_picture_format format)
{
    bool range = request->from != NOT_GIVEN || request->to != NOT_GIVEN || request->every != 1;
    const gint64 steps[] = {request->at, request->from, request->to};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i] < 0 && steps[i] != NOT_GIVEN)
            return "steps count from 0";
    if (request->every < 1)
        return "--every must be at least 1";
    if (range && (format == TRI_PNG || format == TRI_SVG))
        return "a PNG or SVG shows one step: use --at, or write a .pdf or .gif";
    return range && request->at != NOT_GIVEN ? "--at is one step, and cannot go with a range"
                                             : nullptr;
}

/* All that can be judged before the recording is read, which may take long. */
static int understand(const struct cli_command *command, const struct request *request,
                      struct tri_export *job)
{
    enum tri_picture_format format;
    g_autoptr(GError) error = nullptr;
    if (!request->output)
        return cli_misuse(command, "name the picture with -o, such as -o step.png");
    if (!tri_picture_format_of(request->output, &format, &error))
        return cli_fail(error);
    if (fault_in_steps(request, format))
        return cli_misuse(command, "%s", fault_in_steps(request, format));
    job->path = request->output;
    job->every = (uint64_t)request->every;
    job->theme = request->theme ? tri_theme_named(request->theme) : &tri_light_theme;
    if (!job->theme)
        return cli_misuse(command, "there is no theme '%s'; there are light, dark, high-contrast",
                          request->theme);
    if (!parse_size(request->size       ? request->size
                    : format == TRI_GIF ? "1280x720"
                                        : "1600x900",
                    job))
        return cli_misuse(command, "--size is WIDTHxHEIGHT, such as 1920x1080, each from %d to %d",
                          TRI_EXPORT_LEAST_SIDE, TRI_EXPORT_MOST_SIDE);
    return choose_views(command, request->views, &job->views);
}

static void choose_steps(const struct request *request, struct tri_export *job)
{
    struct tri_progress progress = tri_recording_progress(job->recording);
    gint64 from = MAX(request->at, request->from), to = MAX(request->at, request->to);
    job->to = to == NOT_GIVEN ? progress.steps : (uint64_t)to;
    job->from = from == NOT_GIVEN ? MIN(progress.ready_step, job->to) : (uint64_t)from;
}

/* An object may come to be within the range, so both ends are asked. */
static bool choose_selection(const char *label, struct tri_export *job)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(job->recording);
    const uint64_t ends[] = {job->from, job->to};
    for (size_t i = 0; i < G_N_ELEMENTS(ends) && !job->selection.id; i++) {
        tri_cursor_seek(cursor, ends[i]);
        job->selection = (struct tri_thing){
            TRI_THING_OBJECT, tri_object_by_label(tri_cursor_step(cursor)->after, label)};
    }
    if (!job->selection.id)
        cli_say("there is no object '%s' at step %" G_GUINT64_FORMAT, label, job->from);
    return job->selection.id;
}

/* A signal only asks the export to stop, so that it can remove its unfinished file. */
static int export_until_interrupted(struct tri_export job)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_autoptr(GError) error = nullptr;
    job.progress = show_progress;
    job.data = cancel;
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (signal(signals[i], note_interruption) == SIG_IGN)
            (void)signal(signals[i], SIG_IGN);
    if (tri_export(&job, cancel, &error))
        return CLI_OK;
    if (!interruption)
        return cli_fail(error);
    cli_say("interrupted; %s was not changed", job.path);
    (void)signal(interruption, SIG_DFL);
    (void)raise(interruption);
    return CLI_FAULT;
}

static int carry_out(const struct cli_command *command, const struct request *request,
                     const char *file)
{
    struct tri_export job = {};
    int status = understand(command, request, &job);
    if (status != CLI_OK)
        return status;
    g_autoptr(TriInput) input = cli_open_recording(file);
    if (!input)
        return CLI_BAD_INPUT;
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriRecording) recording = tri_recording_new(input, &error);
    if (!recording)
        return cli_fail(error);
    tri_recording_index(recording);
    g_autoptr(GError) problem = tri_recording_problem(recording);
    if (problem)
        cli_say("%s", problem->message);

    job.recording = recording;
    choose_steps(request, &job);
    if (request->selection && !choose_selection(request->selection, &job))
        return CLI_BAD_INPUT;
    return export_until_interrupted(job);
}

static int render(const struct cli_command *command, char **args)
{
    [[gnu::cleanup(clear_request)]] struct request request = {
        .at = NOT_GIVEN, .from = NOT_GIVEN, .to = NOT_GIVEN, .every = 1};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
         "A .png, .svg, .pdf or .gif to write", "OUT"},
        {"at", 0, 0, G_OPTION_ARG_INT64, &request.at,
         "The step to show; by default the first after set-up", "STEP"},
        {"from", 0, 0, G_OPTION_ARG_INT64, &request.from, "The first step of a PDF or GIF", "STEP"},
        {"to", 0, 0, G_OPTION_ARG_INT64, &request.to, "The last step of a PDF or GIF", "STEP"},
        {"every", 0, 0, G_OPTION_ARG_INT64, &request.every, "Show every Nth step of the range",
         "N"},
        {"view", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request.views, "Show only these views",
         "NAME[,NAME]"},
        {"size", 0, 0, G_OPTION_ARG_STRING, &request.size,
         "In pixels; 1600x900, or 1280x720 for a GIF", "WxH"},
        {"theme", 0, 0, G_OPTION_ARG_STRING, &request.theme, "light, dark or high-contrast",
         "NAME"},
        {"select", 0, 0, G_OPTION_ARG_STRING, &request.selection,
         "Light up an object, by name or as SPAN:SLOT", "OBJECT"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) files = cli_parse(command, args, entries, nullptr, 1, 1);
    return files ? carry_out(command, &request, files[0]) : CLI_BAD_INPUT;
}

const struct cli_command cli_render_command = {
    .name = "render",
    .operands = "FILE|- -o OUT",
    .summary = "Draw a step as PNG or SVG, or a range as PDF slides or an animated GIF.",
    .details = "Views: phases, source, objects, spans, queues, pacer, visits, flowchart,\n"
               "narration, timeline. A scenario or a heap dump is run first. Steps are numbered\n"
               "as by `tricolor print`.\n\n"
               "Examples:\n"
               "  tricolor render steal.scenario -o step.png --at 41\n"
               "  tricolor render steal.scenario -o slides.pdf --view objects,queues\n"
               "  tricolor render trees.tri -o heap.gif --view spans --every 500000\n",
    .main = render,
};
