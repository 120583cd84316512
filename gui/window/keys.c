/* gui/window/keys.c: every key, in one table that binds them and fills the shortcuts window. */
#include "gui/window/window.h"

#include <glib/gi18n.h>

#include "gui/dialogs/dialogs.h"

struct key {
    const char *keys;   /* alternatives, with spaces between; nullptr starts a group */
    const char *action; /* nullptr if a view handles it, or other rows do */
    const char *title;  /* nullptr if another row speaks for it */
};

static const struct key keys[] = {
    {nullptr, nullptr, N_("Stepping")},
    {"Right Page_Down", "win.step(1)", N_("Step forward")},
    {"Left Page_Up", "win.step(-1)", N_("Step back")},
    {"e", "win.next-stride", N_("Change the size of a step")},
    {"<Shift>Right", "win.step-by(('action', 1))", N_("Next action")},
    {"<Shift>Left", "win.step-by(('action', -1))", N_("Previous action")},
    {"<Control>Right", "win.step-by(('phase', 1))", N_("Next phase")},
    {"<Control>Left", "win.step-by(('phase', -1))", N_("Previous phase")},
    {"<Control>Page_Down", "win.step-by(('cycle', 1))", N_("Next cycle")},
    {"<Control>Page_Up", "win.step-by(('cycle', -1))", N_("Previous cycle")},
    {"f", "win.follow-selection", N_("Follow the selected P or G")},

    {nullptr, nullptr, N_("Playing and Jumping")},
    {"space", "win.play", N_("Play or pause")},
    {"bracketright", "win.change-speed(1)", N_("Faster")},
    {"bracketleft", "win.change-speed(-1)", N_("Slower")},
    {"Home", "win.start", N_("Go to the start")},
    {"End", "win.end", N_("Go to the end, or follow live")},
    {"<Control>g", "win.go-to-step", N_("Go to a step")},
    {"BackSpace", "win.jump-back", N_("Undo a jump")},
    {"h", "win.hold", N_("Hold or release the program")},
    {"<Control>period", "win.stop", N_("Stop loading")},

    {nullptr, nullptr, N_("Breakpoints and Bookmarks")},
    {"x", "win.break-on-selection", N_("Break on the selection")},
    {"n", "win.run-to-breakpoint(1)", N_("Next breakpoint")},
    {"<Shift>n", "win.run-to-breakpoint(-1)", N_("Previous breakpoint")},
    {"m", "win.bookmark", N_("Bookmark this step")},
    {"<Alt>Right", "win.go-to-bookmark(1)", N_("Next bookmark")},
    {"<Alt>Left", "win.go-to-bookmark(-1)", N_("Previous bookmark")},
    {"<Control>b", "win.focus-panel('stops')", N_("List them")},
    {"<Control>f", "win.focus-panel('events')", N_("Search the events")},
    {"<Control>i", "win.focus-panel('inspector')", N_("Inspect an object by name")},
    {"F9", "win.toggle-panel", N_("Show or hide the panel")},

    {nullptr, nullptr, N_("In a View")},
    {"Tab", nullptr, N_("Next view")},
    {"Down Up", nullptr, N_("Select")},
    {"Return", nullptr, N_("Inspect the selection")},
    {"Escape", "win.escape", N_("Select nothing, or cancel")},
    {"plus minus", nullptr, N_("Zoom")},
    {"w a s d", nullptr, N_("Pan")},
    {"z", nullptr, N_("Reset the zoom")},
    {"t", "win.time-axis", N_("Timeline in time or in steps")},

    {nullptr, nullptr, N_("Analysis")},
    {"F8", "win.analysis", N_("Show or hide the analysis")},
    {"i", "win.end-stretch(-1)", N_("Analyse from this step")},
    {"o", "win.end-stretch(1)", N_("Analyse up to this step")},

    {nullptr, nullptr, N_("Lecture Hall")},
    {"F5 F11", "win.present", N_("Present")},
    {"<Shift>F5", "win.present", nullptr},
    {"b period", "win.blank", N_("Blank the presentation")},
    {"1...7", nullptr, N_("One view alone")},
    {"<Control>1...9", nullptr, N_("Add or remove a view")},
    {"0", "win.usual-views", N_("The usual views")},
    {"<Control>plus", "win.text-size(1)", N_("Larger text")},
    {"<Control>equal", "win.text-size(1)", nullptr},
    {"<Control>minus", "win.text-size(-1)", N_("Smaller text")},
    {"<Control>0", "win.text-size(0)", nullptr},
    {"<Control>t", "win.next-theme", N_("Next theme")},
    {"c", "win.compare-markers", N_("Green Tea against object marking")},
    {"<Shift>c", "win.compare-releases", N_("Go 1.5 against Go 1.8")},
    {"<Control><Shift>w", "win.end-comparison", N_("End the comparison")},

    {nullptr, nullptr, N_("Lessons and Puzzles")},
    {"<Control>l", "win.lessons", N_("All lessons and puzzles")},
    {"Page_Down Return", nullptr, N_("Go on")},
    {"Page_Up", nullptr, N_("Go back, or undo a move")},
    {"1...9", nullptr, N_("Answer, or make a move")},
    {"question", nullptr, N_("Hint")},
    {"r", nullptr, N_("Let a puzzle run to its end")},

    {nullptr, nullptr, N_("Playground")},
    {"<Control>p", "win.playground", N_("Write a scenario")},
    {"<Control>Return", nullptr, N_("Run it")},
    {"<Control>h", nullptr, N_("Schedule it by hand")},
    {"<Control><Shift>Return", nullptr, N_("Explore every schedule")},
    {"<Control>k", nullptr, N_("Knock out a safeguard")},

    {nullptr, nullptr, N_("General")},
    {"<Alt>Home", "win.start-page", N_("Start page")},
    {"<Control>o", "win.open", N_("Open")},
    {"<Control>n", "win.run", N_("Run a sample or a program")},
    {"<Control>r", "win.reload", N_("Reload")},
    {"<Control>s", "win.save", N_("Save the recording")},
    {"<Control>e", "win.export", N_("Export pictures")},
    {"F1", "win.glossary", N_("Glossary")},
    {"<Control>question", "win.shortcuts", N_("Keyboard shortcuts")},
    {"<Control>q <Control>w", "window.close", N_("Quit")},
};

static const enum tri_view views_by_digit[] = {
    TRI_VIEW_OBJECTS, TRI_VIEW_SPANS,  TRI_VIEW_QUEUES,   TRI_VIEW_FLOWCHART, TRI_VIEW_SOURCE,
    TRI_VIEW_PACER,   TRI_VIEW_VISITS, TRI_VIEW_TIMELINE, TRI_VIEW_NARRATION,
};

/* Keys are offered twice. On the way down they come before GTK's own use of the arrows, which is
 * to move the focus. On the way up, they get what a text entry did not want. */
struct binding {
    char *action;
    GtkPropagationPhase phase;
    gboolean insists; /* Escape and the function keys, which GTK's panes would otherwise take */
};

/* Sliders, tables and lists of rows have their own use for the arrows, Home, End and Space. */
static gboolean is_navigated(GtkWidget *focus)
{
    return GTK_IS_RANGE(focus) || GTK_IS_LIST_BOX_ROW(focus) ||
           gtk_widget_get_ancestor(focus, GTK_TYPE_COLUMN_VIEW);
}

static gboolean focus_wants(GtkWidget *focus, const struct binding *binding)
{
    if (gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER))
        return TRUE;
    if (binding->phase == GTK_PHASE_BUBBLE || binding->insists)
        return FALSE;
    return GTK_IS_EDITABLE(focus) || GTK_IS_TEXT_VIEW(focus) || is_navigated(focus) ||
           (g_str_equal(binding->action, "win.play") &&
            (GTK_IS_BUTTON(focus) || GTK_IS_CHECK_BUTTON(focus)) &&
            gtk_widget_has_visible_focus(focus));
}

static gboolean on_key(GtkWidget *window, GVariant *target, gpointer data)
{
    const struct binding *binding = data;
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
    if (focus && focus_wants(focus, binding))
        return FALSE;
    gtk_widget_activate_action_variant(window, binding->action, target);
    return TRUE;
}

static void free_binding(gpointer data)
{
    g_free(((struct binding *)data)->action);
    g_free(data);
}

static void bind(GtkEventController *controller, const char *key, const char *detailed_action)
{
    struct binding *binding = g_new(struct binding, 1);
    g_autoptr(GVariant) target = nullptr;
    binding->phase = gtk_event_controller_get_propagation_phase(controller);
    binding->insists = *key == 'F' || g_str_equal(key, "Escape");
    g_action_parse_detailed_name(detailed_action, &binding->action, &target, nullptr);
    GtkShortcut *shortcut =
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(key),
                         gtk_callback_action_new(on_key, binding, free_binding));
    gtk_shortcut_set_arguments(shortcut, target);
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
}

static void bind_digit(GtkEventController *controller, const char *modifier, size_t index,
                       const char *action)
{
    g_autofree char *key = g_strdup_printf("%s%zu", modifier, index + 1);
    g_autofree char *detailed =
        g_strdup_printf("%s::%s", action, tri_view_name(views_by_digit[index]));
    bind(controller, key, detailed);
}

static void bind_all(TriWindow *window, GtkPropagationPhase phase)
{
    GtkEventController *controller = gtk_shortcut_controller_new();
    gtk_event_controller_set_propagation_phase(controller, phase);
    for (const struct key *key = keys; key < keys + G_N_ELEMENTS(keys); key++) {
        g_auto(GStrv) alternatives = key->action ? g_strsplit(key->keys, " ", -1) : nullptr;
        for (char **each = alternatives; each && *each; each++)
            bind(controller, *each, key->action);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(views_by_digit); i++) {
        bind_digit(controller, "<Control>", i, "win.toggle-view");
        if (!(TRI_STRIPS & TRI_VIEW_BIT(views_by_digit[i])))
            bind_digit(controller, "", i, "win.view-alone");
    }
    gtk_widget_add_controller(GTK_WIDGET(window), controller);
}

void tri_keys_init(TriWindow *window)
{
    bind_all(window, GTK_PHASE_CAPTURE);
    bind_all(window, GTK_PHASE_BUBBLE);
}

static GtkWidget *key_row_new(const struct key *key)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    gtk_box_append(GTK_BOX(row), tri_text_new(_(key->title), nullptr));
    gtk_box_append(GTK_BOX(row), gtk_shortcut_label_new(key->keys));
    return row;
}

/* GtkShortcutsWindow 4.8 shows its pages out of order, and measures their buttons wrongly. */
void tri_show_shortcuts(GtkWindow *parent)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("shortcuts");
    GtkBox *columns[] = {tri_part(builder, "left"), tri_part(builder, "right")}, *group = nullptr;
    int rows[] = {0, 0}, column = 0;
    for (const struct key *key = keys; key < keys + G_N_ELEMENTS(keys); key++) {
        if (!key->keys) {
            column = rows[1] < rows[0];
            group = GTK_BOX(tri_sheet_new(_(key->title)));
            gtk_box_append(columns[column], GTK_WIDGET(group));
        } else if (key->title) {
            gtk_box_append(group, key_row_new(key));
            rows[column]++;
        }
    }
    tri_present_dialog(tri_part(builder, "dialog"), parent);
}
