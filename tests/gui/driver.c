#include "tests/gui/driver.h"

#include <gdk/x11/gdkx.h>
#include <glib/gstdio.h>

#include "gui/app.h"
#include "po/language.h"
#include "trace/story/label.h"

enum { PATIENCE_SECONDS = 40 };

TriWindow *window;
TriDeck *deck;

static char *home;
static unsigned test_number;

static gboolean wake([[maybe_unused]] gpointer data)
{
    return G_SOURCE_CONTINUE;
}

void keep_waiting(gint64 began, const char *what)
{
    if (g_get_monotonic_time() - began > PATIENCE_SECONDS * G_TIME_SPAN_SECOND)
        g_error("never happened: %s", what);
    guint alarm = g_timeout_add(10, wake, nullptr); /* some conditions change without any event */
    g_main_context_iteration(nullptr, TRUE);
    g_source_remove(alarm);
}

/* ---- Other programs ---- */

static G_GNUC_PRINTF(1, 2) void run(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    g_auto(GStrv) argv = nullptr;
    g_autoptr(GError) error = nullptr;
    g_assert_true(g_shell_parse_argv(line, nullptr, &argv, nullptr));
    g_autoptr(GSubprocess) process =
        g_subprocess_newv((const char *const *)argv, G_SUBPROCESS_FLAGS_STDOUT_SILENCE, &error);
    g_assert_no_error(error);
    AWAIT(!g_subprocess_get_identifier(process));
    g_assert_true(g_subprocess_get_successful(process));
}

char *test_path(const char *name)
{
    return g_strdup_printf("%s/%u/%s", home, test_number, name);
}

char *write_file(const char *name, const char *text, gssize length)
{
    char *path = test_path(name);
    g_assert_true(g_file_set_contents(path, text, length, nullptr));
    return path;
}

char *record(const char *name, const char *arguments)
{
    char *path = test_path(name);
    g_autofree char *tricolor = g_shell_quote(g_getenv("TRICOLOR")), *quoted = g_shell_quote(path);
    run("%s run -o %s %s", tricolor, quoted, arguments);
    return path;
}

/* ---- Input ---- */

static void note_paint(gboolean *painted)
{
    *painted = TRUE;
}

/* After a round trip all that xdotool sent has arrived, and after two frames it has been handled
 * and drawn. */
static void settle(void)
{
    gdk_display_sync(gdk_display_get_default());
    for (int frame = 0; frame < 2 && window; frame++) {
        g_autoptr(GdkFrameClock) clock =
            g_object_ref(gtk_widget_get_frame_clock(GTK_WIDGET(window)));
        gboolean painted = FALSE;
        gulong handler =
            g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(note_paint), &painted);
        gtk_widget_queue_draw(GTK_WIDGET(window));
        AWAIT(painted || !window);
        if (g_signal_handler_is_connected(clock, handler))
            g_signal_handler_disconnect(clock, handler);
    }
}

static GtkWindow *dialog_over(GtkWindow *parent)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *each = windows; each; each = each->next)
        if (gtk_window_get_transient_for(each->data) == parent && gtk_widget_get_mapped(each->data))
            return each->data;
    return nullptr;
}

GtkWindow *dialog(void)
{
    GtkWindow *top = nullptr;
    for (GtkWindow *over = GTK_WINDOW(window); (over = dialog_over(over));)
        top = over;
    return top;
}

static unsigned long x_window(void *native)
{
    return gdk_x11_surface_get_xid(gtk_native_get_surface(native));
}

/* There is no window manager to hand the focus round. */
static void send(const char *command, const char *argument)
{
    GtkWindow *target = dialog() ? dialog() : GTK_WINDOW(window);
    gdk_display_sync(gdk_display_get_default());
    run("xdotool windowfocus %lu %s --delay 0 %s", x_window(target), command, argument);
    settle();
}

void press(const char *keys)
{
    send("key", keys);
    AWAIT(!window || !deck->search || deck->playing);
}

void type(const char *text)
{
    g_autofree char *quoted = g_shell_quote(text);
    send("type", quoted);
}

void enter(const char *text)
{
    type(text);
    press("Return");
}

void point_at(GtkWidget *widget, struct tri_xy place, const char *then)
{
    GtkNative *native = gtk_widget_get_native(widget);
    struct tri_xy margin;
    gtk_native_get_surface_transform(native, &margin.x, &margin.y);
    g_assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), place.x, place.y,
                                                   &place.x, &place.y));
    run("xdotool mousemove --window %lu %d %d %s", x_window(native), (int)(place.x + margin.x),
        (int)(place.y + margin.y), then);
    settle();
}

void click(GtkWidget *widget)
{
    settle();
    struct tri_xy middle = {gtk_widget_get_width(widget) / 2.0,
                            gtk_widget_get_height(widget) / 2.0};
    point_at(widget, middle, "click 1");
}

void choose_file(const char *path)
{
    AWAIT(GTK_IS_FILE_CHOOSER(dialog()));
    press("ctrl+a");
    enter(path);
    AWAIT(!GTK_IS_FILE_CHOOSER(dialog()));
}

/* ---- The window ---- */

void start_window(const char *path)
{
    tri_app_start(&window);
    if (path)
        tri_window_open(window, path);
    else
        gtk_widget_activate_action(GTK_WIDGET(window), "win.example", "s", "when-is-marking-done");
    deck = window->deck;
    AWAIT(gtk_widget_get_mapped(GTK_WIDGET(window)));
}

void await_recording(void)
{
    AWAIT(!tri_deck_incoming(deck));
    for (int side = 0; side < TRI_SIDES && deck->sides[side]; side++)
        AWAIT(deck->sides[side]->progress.done);
    settle();
}

void open_window(const char *path)
{
    start_window(path);
    await_recording();
}

void choose_language(const char *language)
{
    TriWindow *old = window;
    gtk_widget_activate_action(GTK_WIDGET(window), "win.language", "s", language);
    AWAIT(window != old);
    deck = window->deck;
    await_recording();
}

void close_window(void)
{
    gtk_window_close(GTK_WINDOW(window));
    AWAIT(!window);
}

GtkWidget *find_label(void *root, const char *text)
{
    if (!root || !gtk_widget_get_mapped(root))
        return nullptr;
    if (GTK_IS_LABEL(root) && strstr(gtk_label_get_text(root), text))
        return root;
    GtkWidget *found = nullptr, *child = gtk_widget_get_first_child(root);
    for (; child && !found; child = gtk_widget_get_next_sibling(child))
        found = find_label(child, text);
    return found;
}

uint64_t position(void)
{
    return tri_deck_position(deck);
}

const struct tri_step *step_on(int side)
{
    return tri_document_step(deck->sides[side]);
}

TriViewArea *area(enum tri_view view)
{
    return TRI_VIEW_AREA(window->stage->areas[0][view]);
}

gboolean is_shown(enum tri_view view)
{
    return gtk_widget_get_mapped(GTK_WIDGET(area(view)));
}

struct tri_xy place_of(enum tri_view view, struct tri_thing thing)
{
    AWAIT(!deck->animation.length);
    settle();
    const GArray *regions = tri_scene_regions(deck->sides[0]->scene, view);
    for (guint i = 0; i < regions->len; i++) {
        const struct tri_region *region = &g_array_index(regions, struct tri_region, i);
        if (region->thing.kind == thing.kind && region->thing.id == thing.id)
            return tri_center(region->rect);
    }
    g_assert_not_reached();
}

struct tri_thing object_called(const char *name)
{
    uint64_t object = tri_object_by_label(step_on(0)->after, name);
    g_assert_cmpuint(object, !=, 0);
    return (struct tri_thing){TRI_THING_OBJECT, object};
}

/* ---- The test program ---- */

static void run_test(gconstpointer test)
{
    test_number++;
    g_autofree char *folder = test_path("");
    g_autofree char *preferences = g_build_filename(home, "tricolor", "window.ini", nullptr);
    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    g_remove(preferences);
    forget_student();
    ((void (*)(void))test)();
    if (window)
        close_window();
}

void add_test(const char *path, void (*test)(void))
{
    g_test_add_data_func(path, test, run_test);
}

static void seal_home(void)
{
    static const char *const folders[] = {"XDG_CONFIG_HOME", "XDG_DATA_HOME",   "XDG_CACHE_HOME",
                                          "XDG_STATE_HOME",  "XDG_RUNTIME_DIR", "HOME"};
    g_autofree char *authority = g_build_filename(g_getenv("HOME"), ".Xauthority", nullptr);
    g_setenv("XAUTHORITY", authority, FALSE);
    home = g_dir_make_tmp("tricolor-window-XXXXXX", nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        g_setenv(folders[i], home, TRUE);
}

int main(int argc, char **argv)
{
    seal_home();
    tri_language_use("system");
    g_test_init(&argc, &argv, nullptr);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    if (tri_gui_init()) {
        tri_process_set_command(g_getenv("TRICOLOR"));
        add_story_tests();
        add_file_tests();
        add_live_tests();
        add_hall_tests();
        add_analysis_tests();
        add_course_tests();
    } else {
        g_test_message("no display, so no tests: ./dev test starts one");
    }
    int status = g_test_run();
    run("rm -r '%s'", home);
    return status;
}
