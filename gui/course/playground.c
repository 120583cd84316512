#include "gui/course/playground.h"

#include <glib/gi18n.h>

#include "gui/course/editor.h"
#include "gui/course/puzzle.h"
#include "gui/course/sheet.h"
#include "gui/course/switches.h"
#include "gui/course/trial.h"
#include "gui/model/errand.h"
#include "trace/story/label.h"

enum { CHECK_MS = 500, WATCH_MS = 200 };

/* What messages call the text. They are shown without it. */
#define TEXT_NAME "playground"

struct tri_playground {
    struct tri_guide guide;
    GtkTextView *editor;
    const struct tri_theme *theme;
    struct tri_sheet sheet;
    struct tri_switches switches;
    guint checking;
    gboolean shows_text; /* the views show a run of the text as it stands */

    GCancellable *trying;
    struct tri_trial *trial; /* while `trying` */
    guint watching;
    gboolean plays; /* the trial's recording, when it comes */
    char *found;    /* the explorer's schedule */

    /* From playground.ui. */
    GtkLabel *verdict, *details;
    GtkWidget *cancel, *spinner, *keep;
};

static TriWindow *window_of(const struct tri_playground *playground)
{
    return playground->guide.course->window;
}

/* ---- What it says under the text ---- */

/* "playground:3:7: cause" reads better as "Line 3: Cause". */
static gboolean name_line(const GMatchInfo *match, GString *result, [[maybe_unused]] gpointer data)
{
    g_autofree char *line = g_match_info_fetch(match, 1), *cause = g_match_info_fetch(match, 2);
    if (*line)
        g_string_append_printf(result, _("Line %1$s: %2$s"), line, cause);
    else
        g_string_append(result, cause);
    return FALSE;
}

static void set_message(GtkLabel *label, const char *message)
{
    g_autoptr(GRegex) place =
        g_regex_new("^" TEXT_NAME ":(\\d*)(?::\\d+)?:? (.*)", G_REGEX_MULTILINE, 0, nullptr);
    g_autofree char *text =
        g_regex_replace_eval(place, message, -1, 0, 0, name_line, nullptr, nullptr);
    gtk_label_set_text(label, g_strchug(text));
    gtk_widget_set_visible(GTK_WIDGET(label), *text != '\0');
}

static void say(struct tri_playground *playground, const char *verdict, const char *tone,
                const char *details)
{
    set_message(playground->verdict, verdict);
    set_message(playground->details, details);
    g_object_set(playground->verdict, "css-classes", (const char *[]){tone, nullptr}, nullptr);
    gtk_widget_set_visible(playground->cancel, playground->watching != 0);
    gtk_widget_set_visible(playground->spinner, playground->watching != 0);
    gtk_widget_set_visible(playground->keep, playground->found != nullptr);
}

static void say_fault(struct tri_playground *playground, const char *message, const char *tone)
{
    g_auto(GStrv) lines = g_strsplit(message, "\n", 2);
    say(playground, lines[0], tone, lines[1] ? lines[1] : "");
}

/* ---- Checking the text ---- */

static void stop_trial(struct tri_playground *playground)
{
    tri_errand_cancel(&playground->trying);
    playground->trial = nullptr;
    g_clear_handle_id(&playground->watching, g_source_remove);
    g_clear_pointer(&playground->found, g_free);
}

/* Says what is wrong, if anything. nullptr if the text cannot run. */
static struct tri_play *check(struct tri_playground *playground)
{
    g_clear_handle_id(&playground->checking, g_source_remove);
    stop_trial(playground);
    g_autofree char *text = tri_editor_text(playground->editor);
    g_autoptr(GError) error = nullptr;
    struct tri_scenario *scenario = tri_scenario_parse(TEXT_NAME, text, strlen(text), &error);
    unsigned line = 0, column = 0;
    gboolean placed = !scenario && tri_scenario_error_place(error, TEXT_NAME, &line, &column);
    tri_editor_mark_error(playground->editor, placed ? line : 0, column);
    if (!scenario) {
        say_fault(playground, error->message, "bad");
        return nullptr;
    }
    const char *warning =
        tri_scenario_warnings(scenario) ? *tri_scenario_warnings(scenario) : nullptr;
    if (warning)
        say_fault(playground, warning, "advice");
    else
        say(playground, "", nullptr, _("No errors. Ctrl+Enter runs it."));

    struct tri_settings settings;
    tri_scenario_settings(scenario, &settings);
    if (g_str_equal(settings.title, TEXT_NAME))
        settings.title = _("Playground");
    tri_switches_follow(&playground->switches, &settings);
    tri_switches_apply(&playground->switches, &settings);
    return tri_play_new(scenario, &settings);
}

static gboolean check_now(gpointer playground)
{
    struct tri_play *play = check(playground);
    g_clear_pointer(&play, tri_play_unref);
    return G_SOURCE_REMOVE;
}

/* The check waits for a pause in the typing, since half a word is always an error. */
static void on_edited(struct tri_playground *playground)
{
    stop_trial(playground);
    playground->shows_text = FALSE;
    tri_editor_mark_goroutines(playground->editor, nullptr);
    g_clear_handle_id(&playground->checking, g_source_remove);
    playground->checking = g_timeout_add(CHECK_MS, check_now, playground);
}

/* ---- Running and exploring ---- */

static void make_trial(void *trial, GCancellable *cancel)
{
    tri_trial_make(trial, cancel);
}

static void free_trial(void *trial)
{
    tri_trial_free(trial);
}

static void on_moved(struct tri_guide *guide)
{
    struct tri_playground *playground = (struct tri_playground *)guide;
    const struct tri_document *shown = window_of(playground)->deck->sides[0];
    tri_editor_mark_goroutines(playground->editor,
                               playground->shows_text ? tri_document_step(shown)->after : nullptr);
}

/* Whoever was typing can go on typing. */
static void show_trial(struct tri_playground *playground, const struct tri_trial *trial)
{
    TriWindow *window = window_of(playground);
    GtkWidget *editor = GTK_WIDGET(playground->editor);
    gboolean typing = gtk_window_get_focus(GTK_WINDOW(window)) == editor;
    tri_desk_set_stand_in(playground->guide.course->desk, nullptr);
    tri_window_guide_views(window, tri_play_views(trial->play));
    tri_course_show(playground->guide.course,
                    tri_document_new(trial->recording, trial->play->settings.title), nullptr);
    playground->shows_text = TRUE;
    on_moved(&playground->guide);
    if (playground->plays)
        tri_course_play(playground->guide.course);
    if (typing)
        gtk_widget_grab_focus(editor);
}

static void finish_trial(void *data, void *owner)
{
    struct tri_trial *trial = data;
    struct tri_playground *playground = owner;
    stop_trial(playground);
    playground->found = g_steal_pointer(&trial->schedule);

    if (trial->recording)
        show_trial(playground, trial);
    if (playground->plays || !trial->recording)
        say(playground, trial->verdict, trial->tone, trial->details->str);
}

static gboolean watch_trial(gpointer data)
{
    struct tri_playground *playground = data;
    uint64_t states = atomic_load_explicit(&playground->trial->states, memory_order_relaxed);
    g_autofree char *count =
        g_strdup_printf(_("States explored: %s."), tri_label_count(states).text);
    if (playground->trial->explores)
        say(playground, _("Trying every schedule…"), "advice", count);
    else
        say(playground, _("Running…"), "advice", "");
    return G_SOURCE_CONTINUE;
}

/* What the views showed before would pass for a run of the faulty text. */
static void show_nothing(struct tri_playground *playground)
{
    tri_desk_set_stand_in(
        playground->guide.course->desk,
        g_object_new(ADW_TYPE_STATUS_PAGE, "title", _("Nothing to Show Yet"), "description",
                     _("Correct the error in the scenario, then run it."), nullptr));
}

enum purpose { PREVIEW, RUN, EXPLORE };

static void start_trial(struct tri_playground *playground, enum purpose purpose)
{
    static const struct tri_errand errand = {make_trial, finish_trial, free_trial};
    g_autoptr(TriPlay) play = check(playground);
    if (!play) {
        tri_editor_go_to_error(playground->editor);
        if (purpose == PREVIEW)
            show_nothing(playground);
        return;
    }
    playground->trial = tri_trial_new(play, purpose == EXPLORE);
    playground->plays = purpose != PREVIEW;
    tri_errand_start(&playground->trying, &errand, playground->trial, playground);
    if (purpose != PREVIEW) {
        playground->watching = g_timeout_add(WATCH_MS, watch_trial, playground);
        watch_trial(playground);
    }
}

static void run(struct tri_playground *playground)
{
    start_trial(playground, RUN);
}

static void explore(struct tri_playground *playground)
{
    start_trial(playground, EXPLORE);
}

/* A text that has just been opened is shown as it stands after its set-up. */
static void preview(void *playground)
{
    gtk_widget_grab_focus(GTK_WIDGET(((struct tri_playground *)playground)->editor));
    start_trial(playground, PREVIEW);
}

static void cancel(struct tri_playground *playground)
{
    stop_trial(playground);
    say(playground, _("Stopped before a verdict."), "advice", "");
}

static void schedule_by_hand(struct tri_playground *playground)
{
    g_autoptr(TriPlay) play = check(playground);
    g_autoptr(GError) error = nullptr;
    if (!play)
        tri_editor_go_to_error(playground->editor);
    else if (!tri_schedule_by_hand(playground->guide.course, play, &error))
        say(playground, _("Could not run the scenario."), "bad", error->message);
}

static void keep_schedule(struct tri_playground *playground)
{
    g_autofree char *text = g_strdup(playground->found);
    tri_open_playground_on(playground->guide.course, text);
}

/* ---- As a guide ---- */

static gboolean on_escape(struct tri_playground *playground)
{
    TriWindow *window = window_of(playground);
    if (playground->watching)
        cancel(playground);
    else if (gtk_window_get_focus(GTK_WINDOW(window)) == GTK_WIDGET(playground->editor))
        tri_stage_take_focus(window->stage);
    else
        return FALSE;
    return TRUE;
}

static gboolean on_key(struct tri_guide *guide, guint key, GdkModifierType modifiers)
{
    struct tri_playground *playground = (struct tri_playground *)guide;
    gboolean shifted = (modifiers & GDK_SHIFT_MASK) != 0;
    if ((modifiers & ~GDK_SHIFT_MASK) != GDK_CONTROL_MASK)
        return key == GDK_KEY_Escape && on_escape(playground);
    switch (gdk_keyval_to_lower(key)) {
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
        start_trial(playground, shifted ? EXPLORE : RUN);
        return TRUE;
    case GDK_KEY_h:
        schedule_by_hand(playground);
        return TRUE;
    case GDK_KEY_k:
        gtk_menu_button_popup(playground->switches.safeguards);
        return TRUE;
    case GDK_KEY_s:
        return gtk_widget_activate_action(
            guide->widget, shifted ? "playground.save-as" : "playground.save", nullptr);
    case GDK_KEY_o:
        return gtk_widget_activate_action(guide->widget, "playground.open", nullptr);
    default:
        return FALSE;
    }
}

static void leave(struct tri_guide *guide)
{
    struct tri_playground *playground = (struct tri_playground *)guide;
    stop_trial(playground);
    playground->shows_text = FALSE;
}

static void follow_theme(struct tri_playground *playground)
{
    const struct tri_theme *theme = window_of(playground)->stage->look.theme;
    if (theme != playground->theme)
        tri_editor_set_theme(playground->editor, theme);
    playground->theme = theme;
}

/* ---- Life ---- */

static void connect_buttons(struct tri_playground *playground, GtkBuilder *builder)
{
    static const struct {
        const char *id;
        void (*clicked)(struct tri_playground *playground);
    } buttons[] = {{"run", run},
                   {"by_hand", schedule_by_hand},
                   {"explore", explore},
                   {"cancel", cancel},
                   {"keep", keep_schedule}};
    for (size_t i = 0; i < G_N_ELEMENTS(buttons); i++)
        g_signal_connect_swapped(tri_part(builder, buttons[i].id), "clicked",
                                 G_CALLBACK(buttons[i].clicked), playground);
}

static struct tri_playground *playground_of(struct tri_course *course)
{
    static const struct tri_guide_class class = {on_key, on_moved, leave};
    if (course->playground)
        return course->playground;
    g_autoptr(GtkBuilder) builder = tri_builder_new("playground");
    struct tri_playground *playground = course->playground = g_new(struct tri_playground, 1);
    GtkTextView *editor = tri_editor_new();
    *playground = (struct tri_playground){
        .guide = {&class, course, g_object_ref(tri_part(builder, "root")), nullptr},
        .editor = editor,
        .sheet = {.window = course->window,
                  .editor = editor,
                  .name = tri_part(builder, "name"),
                  .examples = tri_part(builder, "examples"),
                  .drafts = tri_part(builder, "drafts"),
                  .replaced = preview,
                  .owner = playground},
        .verdict = tri_part(builder, "verdict"),
        .details = tri_part(builder, "details"),
        .cancel = tri_part(builder, "cancel"),
        .spinner = tri_part(builder, "spinner"),
        .keep = tri_part(builder, "keep")};
    gtk_scrolled_window_set_child(tri_part(builder, "scroller"), GTK_WIDGET(editor));
    tri_switches_init(&playground->switches, tri_part(builder, "collector"),
                      tri_part(builder, "safeguards"));
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    tri_sheet_init(&playground->sheet, G_ACTION_MAP(actions), tri_part(builder, "menu_button"));
    /* On the window: buttons lose sight of a group that leaves it with them and comes back. */
    gtk_widget_insert_action_group(GTK_WIDGET(course->window), "playground",
                                   G_ACTION_GROUP(actions));
    connect_buttons(playground, builder);
    g_signal_connect_swapped(gtk_text_view_get_buffer(editor), "changed", G_CALLBACK(on_edited),
                             playground);
    g_signal_connect_swapped(course->window->deck, "changed", G_CALLBACK(follow_theme), playground);
    follow_theme(playground);
    return playground;
}

static void enter(struct tri_playground *playground)
{
    if (!gtk_widget_get_mapped(playground->guide.widget))
        tri_course_set_guide(playground->guide.course, &playground->guide);
    preview(playground);
}

void tri_open_playground(struct tri_course *course)
{
    struct tri_playground *playground = playground_of(course);
    if (gtk_widget_get_mapped(playground->guide.widget))
        gtk_widget_grab_focus(GTK_WIDGET(playground->editor));
    else
        enter(playground);
}

static void replace_text(struct tri_playground *playground, const char *text, gboolean unsaved)
{
    if (tri_sheet_replace(&playground->sheet, text, unsaved))
        playground->switches.written_collector = -1; /* so that they follow the new text */
}

void tri_open_playground_on(struct tri_course *course, const char *text)
{
    replace_text(playground_of(course), text, TRUE);
    enter(course->playground);
}

/* A lesson can run a scenario under other settings than its own, and those become lines. */
static void append_settings(GString *text, const struct tri_state *state)
{
    static const char *const names[] = {"collector",      "procs",           "marker",
                                        "barrier",        "stacks",          "termination",
                                        "pacer",          "without",         "buffered-barrier",
                                        "allocate-white", "concurrent-sweep"};
    g_autoptr(TriScenario) scenario = tri_scenario_parse(TEXT_NAME, text->str, text->len, nullptr);
    if (!scenario)
        return;
    struct tri_settings settings;
    tri_scenario_settings(scenario, &settings);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *value = tri_state_setting(state, names[i]);
        struct tri_settings before = settings;
        struct tri_error unused;
        if (value && tri_settings_set(&settings, names[i], value, &unused) &&
            memcmp(&before, &settings, offsetof(struct tri_settings, trace)) != 0)
            g_string_append_printf(text, "%s %s\n", names[i], value);
    }
}

void tri_open_playground_on_shown(struct tri_course *course)
{
    const struct tri_state *state = tri_document_step(course->window->deck->sides[0])->after;
    g_autoptr(GString) text = g_string_new(nullptr);
    for (uint64_t line = 1; line <= state->source_lines; line++)
        g_string_append_printf(text, "%s\n", tri_state_name(state, TRI_NAMED_SOURCE, line) ?: "");
    append_settings(text, state);
    replace_text(playground_of(course), text->str, FALSE);
    enter(course->playground);
}

gboolean tri_playground_may_close(struct tri_playground *playground)
{
    return tri_sheet_may_go(&playground->sheet);
}

void tri_playground_free(struct tri_playground *playground)
{
    g_signal_handlers_disconnect_by_data(window_of(playground)->deck, playground);
    g_signal_handlers_disconnect_by_data(gtk_text_view_get_buffer(playground->editor), playground);
    g_clear_handle_id(&playground->checking, g_source_remove);
    tri_sheet_clear(&playground->sheet);
    tri_switches_clear(&playground->switches);
    g_object_unref(playground->guide.widget);
    g_free(playground);
}
