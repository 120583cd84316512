/* cli/lesson.c: `tricolor lesson`: open, list, print, verify or export lessons. */
#include <errno.h>
#include <pango/pango.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/slides.h"
#include "cli/window.h"
#include "gui/scene/export.h"
#include "lessons/puzzle.h"

struct options {
    gboolean list, verify, print;
    char *output, *theme;
};

static void clear_options(struct options *options)
{
    g_free(options->output);
    g_free(options->theme);
}

static G_GNUC_PRINTF(1, 2) void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = cli_printable(line);
    puts(printable);
}

/* The engine knows nothing of pictures, so the names of views are checked here. */
static bool check_views(const struct tri_tour *tour, const struct tri_lesson_page *page,
                        const struct tri_picture *picture)
{
    enum tri_view view;
    for (const char *const *name = picture->views; *name; name++) {
        if (!tri_view_named(*name, &view)) {
            cli_say(
                "%s: page '%s' asks for the view '%s'; `tricolor render --help` lists the views",
                tri_lesson_name(tour->lesson), page->heading, *name);
            return false;
        }
    }
    return true;
}

/* nullptr after a message. */
static struct tri_tour *make_tour(struct tri_lesson *lesson, enum tri_tour_extent extent)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriTour) tour = tri_tour_new(lesson, extent, nullptr, &error);
    if (!tour) {
        cli_fail(error);
        return nullptr;
    }
    for (const struct tri_lesson_page *page = tour->pages; page < tour->pages + tour->page_count;
         page++)
        if (!check_views(tour, page, &page->picture) || !check_views(tour, page, &page->outcome))
            return nullptr;
    return g_steal_pointer(&tour);
}

/* ---- What can be done with one lesson ---- */

typedef int lesson_job(struct tri_lesson *lesson, const struct options *options);

static int list(struct tri_lesson *lesson, [[maybe_unused]] const struct options *options)
{
    print_line("%-20s %s", tri_lesson_name(lesson), tri_lesson_title(lesson));
    return CLI_OK;
}

static int verify(struct tri_lesson *lesson, [[maybe_unused]] const struct options *options)
{
    g_autoptr(TriTour) tour = make_tour(lesson, TRI_TOUR_VERIFIED);
    if (!tour) {
        print_line("%-20s FAILED: it cannot be followed to its end", tri_lesson_name(lesson));
        return CLI_FAULT;
    }
    for (unsigned i = 0; i < tour->failures->len; i++)
        cli_say("%s", (const char *)tour->failures->pdata[i]);
    if (tour->failures->len)
        print_line("%-20s FAILED: %u false, %u checked", tri_lesson_name(lesson),
                   tour->failures->len, tour->claims_checked);
    else
        print_line("%-20s ok: %u checked", tri_lesson_name(lesson), tour->claims_checked);
    return tour->failures->len ? CLI_FAULT : CLI_OK;
}

static void print_markup(const char *before, const char *markup)
{
    g_autofree char *text = nullptr;
    pango_parse_markup(markup, -1, 0, nullptr, &text, nullptr, nullptr);
    print_line("%s%s", before, text ? text : markup);
}

static int print(struct tri_lesson *lesson, [[maybe_unused]] const struct options *options)
{
    g_autoptr(TriTour) tour = make_tour(lesson, TRI_TOUR_WHOLE);
    if (!tour)
        return CLI_BAD_INPUT;
    print_line("# %s\n\n%s", tri_lesson_title(lesson), tri_lesson_goal(lesson));
    for (size_t i = 0; i < tour->page_count; i++) {
        const struct tri_lesson_page *page = &tour->pages[i];
        print_line("\n## %s (step %lu)", page->heading, page->picture.panes[0].step);
        print_markup("\n", page->text);
        for (size_t choice = 0; choice < page->choice_count; choice++)
            print_markup(choice == page->answer ? "  [x] " : "  [ ] ", page->choices[choice]);
        if (page->choice_count)
            print_markup("\n", page->explanation);
    }
    return CLI_OK;
}

static int export_slides(struct tri_lesson *lesson, const struct options *options)
{
    g_autoptr(TriTour) tour = make_tour(lesson, TRI_TOUR_WHOLE);
    if (!tour)
        return CLI_BAD_INPUT;
    g_autoptr(GError) error = nullptr;
    const struct tri_theme *theme = tri_theme_named(options->theme ? options->theme : "light");
    return cli_write_slides(tour, theme, options->output, &error) ? CLI_OK : cli_fail(error);
}

/* ---- Which lessons ---- */

static bool is_puzzle(const char *name)
{
    g_auto(GStrv) shipped = tri_puzzle_list();
    return g_str_has_suffix(name, ".scenario") ||
           g_strv_contains((const char *const *)shipped, name);
}

static int do_named(char **names, lesson_job *job, const struct options *options)
{
    int worst = CLI_OK;
    for (char **name = names; *name; name++) {
        if (is_puzzle(*name)) {
            cli_say("%s is a puzzle, which has no pages; `tricolor lesson %s` opens it", *name,
                    *name);
            worst = CLI_BAD_INPUT;
            continue;
        }
        g_autoptr(GError) error = nullptr;
        g_autoptr(TriLesson) lesson = tri_lesson_load(*name, &error);
        int status = lesson ? job(lesson, options) : cli_fail(error);
        worst = MAX(worst, status);
    }
    return worst;
}

static int do_all(lesson_job *job, const struct options *options)
{
    g_autoptr(TriCatalog) catalog = tri_catalog_load();
    int worst = catalog->problems->len && options->verify ? CLI_FAULT : CLI_OK;
    for (unsigned i = 0; i < catalog->problems->len; i++)
        cli_say("%s", (const char *)catalog->problems->pdata[i]);
    for (unsigned i = 0; i < catalog->groups->len; i++) {
        const struct tri_lesson_group *group = catalog->groups->pdata[i];
        for (unsigned j = 0; j < group->lessons->len; j++) {
            int status = job(group->lessons->pdata[j], options);
            worst = MAX(worst, status);
        }
    }
    return worst;
}

/* A lesson's faults are told here, in the terminal where its author is working. */
static int open_window(const char *name)
{
    g_autoptr(GError) error = nullptr;
    if (name && !is_puzzle(name)) {
        g_autoptr(TriLesson) lesson = tri_lesson_load(name, &error);
        if (!lesson)
            return cli_fail(error);
    }
    g_autofree char *window = cli_find_window(&error);
    if (!window)
        return cli_fail(error);
    g_autofree char *option =
        name ? g_strconcat("--lesson=", name, nullptr) : g_strdup("--lessons");
    execv(window, (char *[]){window, option, nullptr});
    cli_say("cannot start %s: %s", window, g_strerror(errno));
    return CLI_BAD_INPUT;
}

static int make_slides(const struct cli_command *command, char **names,
                       const struct options *options)
{
    enum tri_picture_format format;
    if (!tri_picture_format_of(options->output, &format, nullptr) || format != TRI_PDF)
        return cli_misuse(command, "slides are a PDF, so the name after -o ends in .pdf");
    if (options->theme && !tri_theme_named(options->theme))
        return cli_misuse(command, "the theme is light, dark or high-contrast");
    if (g_strv_length(names) != 1)
        return cli_misuse(command, "name the one lesson to make slides of");
    return do_named(names, export_slides, options);
}

static int lesson_main(const struct cli_command *command, char **args)
{
    [[gnu::cleanup(clear_options)]] struct options options = {};
    const GOptionEntry entries[] = {
        {"list", 0, 0, G_OPTION_ARG_NONE, &options.list, "Print each lesson's name and title",
         nullptr},
        {"verify", 0, 0, G_OPTION_ARG_NONE, &options.verify,
         "Check the claims of these lessons, or of all, on the real collector", nullptr},
        {"print", 0, 0, G_OPTION_ARG_NONE, &options.print,
         "Print the text, with its figures and answers", nullptr},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output, "Write slides", "FILE.pdf"},
        {"theme", 0, 0, G_OPTION_ARG_STRING, &options.theme,
         "Of the slides: light, dark or high-contrast", "NAME"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) names = cli_parse(command, args, entries, nullptr, 0, G_MAXUINT);
    if (!names)
        return CLI_BAD_INPUT;
    if (options.list + options.verify + options.print + !!options.output > 1)
        return cli_misuse(command, "choose one of --list, --verify, --print and -o");
    if (options.output)
        return make_slides(command, names, &options);
    if (options.theme)
        return cli_misuse(command, "--theme is for slides, which -o writes");
    lesson_job *job = options.list ? list : options.verify ? verify : print;
    if (options.list || options.verify || options.print)
        return names[0] ? do_named(names, job, &options) : do_all(job, &options);
    if (g_strv_length(names) > 1)
        return cli_misuse(command, "the window opens one lesson at a time");
    return open_window(names[0]);
}

const struct cli_command cli_lesson_command = {
    .name = "lesson",
    .operands = "[NAME|FILE.md]...",
    .summary = "Open a lesson, check its claims, or make slides of it.",
    .details = "Examples:\n"
               "  tricolor lesson                          choose among all lessons\n"
               "  tricolor lesson hybrid-barrier\n"
               "  tricolor lesson --verify week3.md\n"
               "  tricolor lesson colors -o colors.pdf\n",
    .main = lesson_main,
};
