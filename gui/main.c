/* gui/main.c: tricolor-gui. Each invocation is a process with one window, and needs no bus. */
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <unistd.h>

#include "gui/app.h"
#include "gui/course/course.h"
#include "po/language.h"

enum { BAD_USAGE = 2 };

/* `tricolor` lies beside us once installed, and in ../cli in a build tree. */
static void find_tricolor(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", nullptr);
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *beside = g_build_filename(folder, "tricolor", nullptr);
    g_autofree char *built = g_build_filename(folder, "..", "cli", "tricolor", nullptr);
    tri_process_set_command(g_file_test(beside, G_FILE_TEST_EXISTS) ? beside : built);
}

static void use_chosen_language(void)
{
    struct tri_preferences preferences;
    tri_preferences_load(&preferences);
    tri_language_use(preferences.language);
    tri_preferences_clear(&preferences);
}

static gboolean close_window(gpointer slot)
{
    GtkWindow *window = *(GtkWindow **)slot;
    if (window)
        gtk_window_close(window);
    return G_SOURCE_CONTINUE;
}

static gboolean parse_arguments(char ***argv, GStrv *files, char **lesson, gboolean *browse,
                                gboolean *only_try, GError **error)
{
    GOptionEntry entries[] = {
        {"lesson", 0, 0, G_OPTION_ARG_FILENAME, lesson, _("Open a lesson or a puzzle"),
         "NAME|PATH"},
        {"lessons", 0, 0, G_OPTION_ARG_NONE, browse, _("Show all lessons and puzzles"), nullptr},
        /* `tricolor run --live` asks this before it starts a program. */
        {"try-display", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, only_try, nullptr, nullptr},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, files, nullptr, "[FILE|-] [FILE]"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) options = g_option_context_new(nullptr);
    g_option_context_set_summary(options,
                                 _("Shows a recording, a scenario, a live stream, or a Go trace, "
                                   "gctrace log or heap dump. Given two, it compares them."));
    g_option_context_add_main_entries(options, entries, nullptr);
    if (!g_option_context_parse_strv(options, argv, error))
        return FALSE;
    if (*files && (g_strv_length(*files) > 2 || *lesson))
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                            _("give one or two files, or a lesson"));
    else if (*files && g_strv_contains((const char *const *)*files, "-") && isatty(STDIN_FILENO))
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                            _("standard input is a terminal; pipe a recording into it"));
    return !*error;
}

int main([[maybe_unused]] int argc, char **argv)
{
    setlocale(LC_ALL, "");
    gtk_disable_setlocale(); /* or GTK would undo the choice */
    use_chosen_language();
    g_set_prgname("tricolor-gui");
    g_set_application_name("Tricolor");
    g_auto(GStrv) args = g_strdupv(argv);
    g_auto(GStrv) files = nullptr;
    g_autofree char *lesson = nullptr;
    gboolean browse = FALSE, only_try = FALSE;
    g_autoptr(GError) error = nullptr;
    if (!parse_arguments(&args, &files, &lesson, &browse, &only_try, &error)) {
        g_printerr("tricolor-gui: %s\n", error->message);
        return BAD_USAGE;
    }
    if (!tri_gui_init()) {
        g_printerr("tricolor-gui: %s\n",
                   _("cannot open a display; `tricolor render` and `tricolor print` need none"));
        return BAD_USAGE;
    }
    if (only_try)
        return 0;
    find_tricolor();

    TriWindow *window;
    tri_app_start(&window);
    if (!files)
        tri_course_open(window, lesson);
    else if (files[1])
        tri_window_compare(window, files[0], files[1]);
    else
        tri_window_open(window, files[0]);
    if (browse)
        gtk_widget_activate_action(GTK_WIDGET(window), "win.lessons", nullptr);
    g_unix_signal_add(SIGINT, close_window, &window);
    g_unix_signal_add(SIGTERM, close_window, &window);
    while (window)
        g_main_context_iteration(nullptr, TRUE);
    return 0;
}
