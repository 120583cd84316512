#include "gui/course/course.h"

#include <glib/gi18n.h>

#include "gui/course/browser.h"
#include "gui/course/lesson.h"
#include "gui/course/playground.h"
#include "gui/course/puzzle.h"
#include "gui/course/resources.h"
#include "lessons/course/progress.h"

enum { BRISK_STEPS_A_SECOND = 4 };

static struct tri_course *course_of(TriWindow *window)
{
    return g_object_get_data(G_OBJECT(window), "course");
}

static gboolean is_screen(const TriWindow *window, const char *name)
{
    return g_strcmp0(gtk_stack_get_visible_child_name(window->screens), name) == 0;
}

/* ---- Guides ---- */

void tri_course_set_guide(struct tri_course *course, struct tri_guide *guide)
{
    TriDeck *deck = course->window->deck;
    struct tri_guide *old = g_steal_pointer(&course->guide);
    if (old)
        old->class->leave(old);
    if (guide && tri_deck_incoming(deck))
        tri_deck_stop_loading(deck);
    course->guide = guide;
    course->shown = deck->sides[0];
    tri_desk_set_guide(course->desk, guide ? guide->widget : nullptr);
    if (guide)
        gtk_widget_set_visible(guide->widget, TRUE);
    else
        tri_window_guide_views(course->window, 0);
}

void tri_course_complain(struct tri_course *course, const char *heading, const char *text)
{
    if (!course->window->deck->sides[0] && !is_screen(course->window, "start"))
        gtk_widget_activate_action(GTK_WIDGET(course->window), "win.start-page", nullptr);
    tri_window_complain(course->window, heading, text);
}

void tri_course_show(struct tri_course *course, struct tri_document *first,
                     struct tri_document *second)
{
    course->showing = TRUE;
    tri_deck_show(course->window->deck, first, second);
    course->shown = course->window->deck->sides[0];
    course->showing = FALSE;
}

void tri_course_play(struct tri_course *course)
{
    TriDeck *deck = course->window->deck;
    int speed = 0;
    while (speed + 1 < tri_speed_count && tri_speeds[speed] < BRISK_STEPS_A_SECOND)
        speed++;
    tri_deck_set_speed(deck, speed);
    tri_deck_play(deck, TRUE);
}

void tri_course_check_progress(struct tri_course *course, GError *error)
{
    if (error && !course->progress_failed)
        tri_window_complain(course->window, _("Your Progress Is Not Being Saved"), error->message);
    course->progress_failed |= error != nullptr;
    g_clear_error(&error);
}

static void on_changed(TriWindow *window, unsigned changes)
{
    struct tri_course *course = course_of(window);
    if (!course || course->showing)
        return;
    tri_desk_set_text_scale(course->desk,
                            window->stage->text_scale * (window->presenting ? 1.12 : 1));
    if (course->guide && window->deck->sides[0] != course->shown)
        tri_course_set_guide(course, nullptr);
    if (course->guide && course->guide->class->moved && changes & TRI_CHANGED_STEP)
        course->guide->class->moved(course->guide);
}

/* A guide waits out of sight while another screen, such as the start page, covers its views. */
static void on_screen(TriWindow *window)
{
    const struct tri_course *course = course_of(window);
    if (course && course->guide)
        gtk_widget_set_visible(course->guide->widget, is_screen(window, "recording"));
}

/* ---- Keys ---- */

static gboolean focus_wants(TriWindow *window, guint key)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
    if (!focus)
        return FALSE;
    if (GTK_IS_EDITABLE(focus) || gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER))
        return TRUE;
    gboolean in_view = TRI_IS_VIEW_AREA(focus) && window->deck->selection.kind &&
                       focus != window->stage->areas[0][TRI_VIEW_NARRATION];
    return (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) &&
           (in_view || GTK_IS_BUTTON(focus) || gtk_widget_is_ancestor(focus, window->panel));
}

static gboolean on_key(TriWindow *window, guint key, [[maybe_unused]] guint code,
                       GdkModifierType modifiers)
{
    struct tri_guide *guide = course_of(window)->guide;
    modifiers &= gtk_accelerator_get_default_mod_mask();
    if (!guide || !gtk_widget_get_visible(guide->widget))
        return FALSE;
    if (guide->name && modifiers == GDK_CONTROL_MASK && key == GDK_KEY_r) {
        tri_course_open(window, guide->name); /* its author has edited it */
        return TRUE;
    }
    return (modifiers & GDK_CONTROL_MASK || !focus_wants(window, key)) &&
           guide->class->key(guide, key, modifiers);
}

/* ---- Opening ---- */

/* A lesson whose file has gone is no reason to open nothing. */
static char *lesson_to_resume(void)
{
    g_autofree char *latest = tri_standing_latest();
    g_autoptr(TriLesson) lesson = latest ? tri_lesson_load(latest, nullptr) : nullptr;
    if (!lesson)
        return g_strdup(TRI_FIRST_LESSON);
    struct tri_standing standing = tri_standing_of(latest);
    if (!standing.finished || standing.page + 1 < tri_lesson_page_count(lesson))
        return g_steal_pointer(&latest);
    g_autoptr(TriCatalog) catalog = tri_catalog_load();
    struct tri_lesson *next = tri_catalog_next(catalog, latest);
    return g_strdup(tri_lesson_name(next ? next : lesson));
}

static gboolean names_puzzle(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) puzzles = tri_puzzle_list();
    return g_str_has_suffix(lower, ".scenario") ||
           g_strv_contains((const char *const *)puzzles, name);
}

void tri_course_open(TriWindow *window, const char *name)
{
    if (name && names_puzzle(name)) {
        tri_open_puzzle(course_of(window), name);
        return;
    }
    g_autoptr(GError) error = nullptr;
    g_autofree char *chosen = name ? g_strdup(name) : lesson_to_resume();
    g_autoptr(TriLesson) lesson = tri_lesson_load(chosen, &error);
    if (lesson)
        tri_open_lesson(course_of(window), lesson);
    else
        tri_course_complain(course_of(window), _("Could Not Open the Lesson"), error->message);
}

static void open_named(TriWindow *window, GVariant *name)
{
    tri_course_open(window, g_variant_get_string(name, nullptr));
}

static void browse(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_show_browser(course_of(window));
}

static void open_playground(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_open_playground(course_of(window));
}

/* ---- Life ---- */

static gboolean on_close_request(TriWindow *window)
{
    struct tri_playground *playground = course_of(window)->playground;
    return playground && !tri_playground_may_close(playground);
}

static void detach(TriWindow *window)
{
    struct tri_course *course = g_object_steal_data(G_OBJECT(window), "course");
    if (course->guide) {
        g_object_set_data_full(G_OBJECT(window), "last-guide", g_strdup(course->guide->name ?: ""),
                               g_free);
        course->guide->class->leave(course->guide);
    }
    g_clear_pointer(&course->playground, tri_playground_free);
    g_hash_table_unref(course->covers);
    g_free(course);
}

gboolean tri_course_take_from(TriWindow *window, TriWindow *closed)
{
    const char *name = g_object_get_data(G_OBJECT(closed), "last-guide");
    if (name && *name)
        tri_course_open(window, name);
    else if (name)
        tri_open_playground(course_of(window));
    return name != nullptr;
}

static void load_style(void)
{
    static gboolean loaded;
    if (loaded)
        return;
    loaded = TRUE;
    tri_course_register_resource();
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(style, "/tricolor/ui/course.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static TriDesk *put_on_desk(GtkWidget *views)
{
    GtkBox *box = GTK_BOX(gtk_widget_get_parent(views));
    GtkWidget *above = gtk_widget_get_prev_sibling(views);
    g_autoptr(GtkWidget) held = g_object_ref(views);
    gtk_box_remove(box, held);
    TriDesk *desk = tri_desk_new(held);
    gtk_box_insert_child_after(box, GTK_WIDGET(desk), above);
    return desk;
}

void tri_course_attach(TriWindow *window)
{
    static const struct tri_command commands[] = {
        {"lessons", browse, nullptr, nullptr, FALSE},
        {"lesson", open_named, "s", nullptr, FALSE},
        {"playground", open_playground, nullptr, nullptr, FALSE},
    };
    load_style();
    struct tri_course *course = g_new0(struct tri_course, 1);
    course->window = window;
    course->desk = put_on_desk(GTK_WIDGET(window->screens));
    course->covers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    g_object_set_data(G_OBJECT(window), "course", course);
    tri_window_add_commands(window, commands, G_N_ELEMENTS(commands));

    GtkEventController *keys = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), window);
    gtk_widget_add_controller(GTK_WIDGET(window), keys); /* the last added is asked first */
    g_signal_connect_swapped(window->deck, "changed", G_CALLBACK(on_changed), window);
    g_signal_connect_object(window->screens, "notify::visible-child", G_CALLBACK(on_screen), window,
                            G_CONNECT_SWAPPED);
    g_signal_connect(window, "close-request", G_CALLBACK(on_close_request), nullptr);
    g_signal_connect(window, "unrealize", G_CALLBACK(detach), nullptr);
}
