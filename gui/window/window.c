#include "gui/window/window.h"

#include <glib/gi18n.h>

#include "gui/panel/panel.h"
#include "gui/resources.h"
#include "gui/widgets/banner.h"
#include "gui/widgets/start-page.h"
#include "gui/widgets/words.h"

G_DEFINE_FINAL_TYPE(TriWindow, tri_window, ADW_TYPE_WINDOW)

gboolean tri_gui_init(void)
{
    /* Without a GPU the GL renderer is four times slower, and all our drawing is cairo anyway. */
    g_setenv("GSK_RENDERER", "cairo", FALSE);
    if (!gtk_init_check())
        return FALSE;
    adw_init();
    tri_gui_register_resource();
    gtk_window_set_default_icon_name("org.tricolor.Tricolor");
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(style, "/tricolor/ui/style.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    return TRUE;
}

/* ---- Commands ---- */

static void on_activate(GSimpleAction *action, GVariant *target, TriWindow *window)
{
    const struct tri_command *command = g_object_get_data(G_OBJECT(action), "command");
    command->run(window, target);
}

static void enable_if_shown(GSimpleAction *action, unsigned changes, TriDeck *deck)
{
    if (changes & TRI_CHANGED_DOCUMENTS)
        g_simple_action_set_enabled(action, deck->sides[0] != nullptr);
}

void tri_window_add_commands(TriWindow *window, const struct tri_command *commands, size_t count)
{
    for (const struct tri_command *command = commands; command < commands + count; command++) {
        const GVariantType *type = (const GVariantType *)command->target_type;
        g_autoptr(GVariant) state =
            command->state ? g_variant_parse(nullptr, command->state, nullptr, nullptr, nullptr)
                           : nullptr;
        g_autoptr(GSimpleAction) action =
            state ? g_simple_action_new_stateful(command->name, type, state)
                  : g_simple_action_new(command->name, type);
        g_object_set_data(G_OBJECT(action), "command", (gpointer)command);
        g_signal_connect(action, "activate", G_CALLBACK(on_activate), window);
        g_simple_action_set_enabled(action, !command->needs_recording);
        if (command->needs_recording)
            g_signal_connect_object(window->deck, "changed", G_CALLBACK(enable_if_shown), action,
                                    G_CONNECT_SWAPPED);
        g_action_map_add_action(window->actions, G_ACTION(action));
    }
}

void tri_window_add_check(TriWindow *window, GMenu *menu, const char *label, const char *name,
                          GCallback activate)
{
    g_autoptr(GSimpleAction) action =
        g_simple_action_new_stateful(name, nullptr, g_variant_new_boolean(FALSE));
    g_signal_connect(action, "activate", activate, window);
    g_action_map_add_action(window->actions, G_ACTION(action));
    g_autofree char *full_name = g_strconcat("win.", name, nullptr);
    tri_menu_add(menu, label, full_name, nullptr);
}

void tri_window_enable(TriWindow *window, const char *name, gboolean enabled)
{
    GAction *action = g_action_map_lookup_action(window->actions, name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

void tri_window_set_state(TriWindow *window, const char *name, GVariant *state)
{
    GAction *action = g_action_map_lookup_action(window->actions, name);
    g_simple_action_set_state(G_SIMPLE_ACTION(action), state);
}

/* ---- Messages ---- */

static gboolean hide_notice(gpointer data)
{
    TriWindow *window = data;
    window->notice_timer = 0;
    gtk_widget_set_visible(window->notice, FALSE);
    return G_SOURCE_REMOVE;
}

/* Not an AdwToast: in libadwaita 1.2, quickly replacing one can use freed memory, and it would
 * cover the narration. */
void tri_window_notice(TriWindow *window, const char *text)
{
    enum { NOTICE_MS = 3000 };
    gtk_label_set_text(GTK_LABEL(window->notice), text);
    gtk_widget_set_visible(window->notice, TRUE);
    g_clear_handle_id(&window->notice_timer, g_source_remove);
    window->notice_timer = g_timeout_add(NOTICE_MS, hide_notice, window);
}

void tri_window_complain(TriWindow *window, const char *heading, const char *text)
{
    GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(window), heading, nullptr);
    adw_message_dialog_set_extra_child(ADW_MESSAGE_DIALOG(dialog), tri_text_new(text, "failure"));
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_set_destroy_with_parent(GTK_WINDOW(dialog), TRUE);
    gtk_window_present(GTK_WINDOW(dialog));
}

/* ---- Screens ---- */

static gboolean is_screen(const TriWindow *window, const char *name)
{
    return g_strcmp0(gtk_stack_get_visible_child_name(window->screens), name) == 0;
}

static void show_title(TriWindow *window);

/* The page is made anew each time, which keeps it up to date and out of the window's start-up. */
static void show_start_page(TriWindow *window, const char *failure)
{
    GtkWidget *old = gtk_stack_get_child_by_name(window->screens, "start");
    if (old)
        gtk_stack_remove(window->screens, old);
    GtkWidget *page =
        tri_start_page_new(window->preferences.recent, failure, window->requested_path != nullptr);
    gtk_stack_add_named(window->screens, page, "start");
    gtk_stack_set_visible_child(window->screens, page);
    gtk_widget_child_focus(page, GTK_DIR_TAB_FORWARD);
}

static void on_screen(TriWindow *window)
{
    tri_window_set_state(window, "start-page", g_variant_new_boolean(is_screen(window, "start")));
    show_title(window);
}

gboolean tri_window_leave_start_page(TriWindow *window)
{
    if (!is_screen(window, "start") || !window->deck->sides[0])
        return FALSE;
    gtk_stack_set_visible_child_name(window->screens, "recording");
    tri_stage_take_focus(window->stage);
    return TRUE;
}

static void toggle_start_page(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    if (!is_screen(window, "start") && !window->presenting)
        show_start_page(window, nullptr);
    else
        tri_window_leave_start_page(window);
}

static void on_failed(TriWindow *window, const char *text)
{
    if (window->deck->sides[0])
        tri_window_complain(window, _("Could Not Open It"), text);
    else
        show_start_page(window, text);
}

static void choose_screen(TriWindow *window, unsigned changes)
{
    const struct tri_document *incoming = tri_deck_incoming(window->deck);
    if (changes & TRI_CHANGED_DOCUMENTS) {
        gtk_stack_set_visible_child_name(window->screens, "recording");
        tri_stage_take_focus(window->stage);
    } else if (incoming && (!window->deck->sides[0] || !is_screen(window, "recording"))) {
        g_autofree char *text = g_strdup_printf(_("Opening %s…"), incoming->name);
        adw_status_page_set_title(window->waiting, text);
        gtk_stack_set_visible_child_name(window->screens, "waiting");
    } else if (!incoming && is_screen(window, "waiting")) {
        show_start_page(window, nullptr);
    }
}

/* ---- Keeping up with the deck ---- */

static void show_title(TriWindow *window)
{
    const struct tri_document *document = window->deck->sides[0];
    if (!document || is_screen(window, "start")) {
        adw_window_title_set_title(window->title, "Tricolor");
        adw_window_title_set_subtitle(window->title, _("A garbage collector at work"));
        return;
    }
    const struct tri_state *state = tri_document_step(document)->after;
    g_autofree char *design = tri_design_title(state);
    g_autofree char *procs = g_strdup_printf(ngettext("%d P", "%d Ps", state->procs), state->procs);
    g_autofree char *cycle = g_strdup_printf(_("cycle %llu"), (unsigned long long)state->cycle);
    const char *parts[5];
    size_t count = 0;
    if (state->setup.reenactment)
        parts[count++] = _("Re-enactment");
    parts[count++] = window->deck->sides[1] ? _("Comparison") : design;
    parts[count++] = procs;
    if (state->cycle)
        parts[count++] = cycle;
    parts[count] = nullptr;
    g_autofree char *subtitle = g_strjoinv(" · ", (char **)parts);

    const char *title = tri_document_title(document);
    adw_window_title_set_title(window->title, title);
    adw_window_title_set_subtitle(window->title, subtitle);
    g_autofree char *outer_title = g_strdup_printf(_("%s – Tricolor"), title);
    if (g_strcmp0(outer_title, gtk_window_get_title(GTK_WINDOW(window))) != 0)
        gtk_window_set_title(GTK_WINDOW(window), outer_title);
}

static void on_changed(TriWindow *window, unsigned changes)
{
    if (changes & TRI_CHANGED_PROGRESS)
        choose_screen(window, changes);
    if (changes & TRI_CHANGED_STEP)
        show_title(window);
}

/* ---- Life ---- */

static gboolean close_request(GtkWindow *widget)
{
    TriWindow *window = TRI_WINDOW(widget);
    if (window->saving) {
        tri_window_notice(window, _("The recording is still being saved"));
        return TRUE;
    }
    if (!window->presenting) {
        gtk_window_get_default_size(widget, &window->preferences.width,
                                    &window->preferences.height);
        window->preferences.maximized = gtk_window_is_maximized(widget);
    }
    tri_preferences_save(&window->preferences);
    return GTK_WINDOW_CLASS(tri_window_parent_class)->close_request(widget);
}

static void tri_window_dispose(GObject *object)
{
    TriWindow *window = TRI_WINDOW(object);
    g_clear_handle_id(&window->notice_timer, g_source_remove);
    if (window->screens)
        g_signal_handlers_disconnect_by_data(g_steal_pointer(&window->screens), window);
    g_object_run_dispose(G_OBJECT(window->deck)); /* lets a held program go */
    G_OBJECT_CLASS(tri_window_parent_class)->dispose(object);
}

static void tri_window_finalize(GObject *object)
{
    TriWindow *window = TRI_WINDOW(object);
    gtk_style_context_remove_provider_for_display(gdk_display_get_default(),
                                                  GTK_STYLE_PROVIDER(window->colors));
    g_object_unref(window->colors);
    g_object_unref(window->actions);
    g_object_unref(window->deck);
    tri_preferences_clear(&window->preferences);
    g_free(window->requested_path);
    G_OBJECT_CLASS(tri_window_parent_class)->finalize(object);
}

static void tri_window_class_init(TriWindowClass *class)
{
#define PART(name)                              \
    {                                           \
        #name, G_STRUCT_OFFSET(TriWindow, name) \
    }
    static const struct {
        const char *id;
        glong offset;
    } parts[] = {PART(header), PART(panel),      PART(blackout),     PART(title),
                 PART(notice), PART(screens),    PART(pages),        PART(waiting),
                 PART(column), PART(paned),      PART(views_button), PART(recent),
                 PART(views),  PART(collectors), PART(safeguards)};
#undef PART
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = tri_window_dispose;
    G_OBJECT_CLASS(class)->finalize = tri_window_finalize;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    g_signal_new("language-chosen", TRI_TYPE_WINDOW, G_SIGNAL_RUN_LAST, 0, nullptr, nullptr,
                 nullptr, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class, "/tricolor/ui/window.ui");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        gtk_widget_class_bind_template_child_full(widget_class, parts[i].id, FALSE,
                                                  parts[i].offset);
}

static void add_widgets(TriWindow *window)
{
    TriDeck *deck = window->deck;
    window->stage = TRI_STAGE(tri_stage_new(deck));
    window->banner = tri_banner_new(deck);
    gtk_paned_set_start_child(window->paned, GTK_WIDGET(window->stage));
    gtk_box_prepend(window->column, window->banner);
    gtk_stack_add_named(window->pages, tri_inspector_new(deck), "inspector");
    gtk_stack_add_named(window->pages, tri_event_list_new(deck), "events");
    gtk_stack_add_named(window->pages, tri_stops_new(deck), "stops");
}

static void tri_window_init(TriWindow *window)
{
    static const struct tri_command commands[] = {
        {"start-page", toggle_start_page, nullptr, "false", FALSE},
    };
    gtk_widget_init_template(GTK_WIDGET(window));
    tri_preferences_load(&window->preferences);
    window->deck = tri_deck_new();
    window->actions = G_ACTION_MAP(g_simple_action_group_new());
    add_widgets(window);
    tri_window_add_commands(window, commands, G_N_ELEMENTS(commands));
    tri_file_commands_init(window);
    tri_move_commands_init(window);
    tri_analysis_commands_init(window);
    tri_look_commands_init(window);
    tri_collector_commands_init(window);
    tri_keys_init(window);
    gtk_widget_insert_action_group(GTK_WIDGET(window), "win", G_ACTION_GROUP(window->actions));
    g_signal_connect_swapped(window->deck, "changed", G_CALLBACK(on_changed), window);
    g_signal_connect_swapped(window->deck, "notice", G_CALLBACK(tri_window_notice), window);
    g_signal_connect_swapped(window->deck, "failed", G_CALLBACK(on_failed), window);
    g_signal_connect_swapped(window->screens, "notify::visible-child", G_CALLBACK(on_screen),
                             window);
}

/* A size remembered from a desk may not fit a projector. */
static void restore_size(TriWindow *window)
{
    g_autoptr(GdkMonitor) monitor =
        g_list_model_get_item(gdk_display_get_monitors(gdk_display_get_default()), 0);
    GdkRectangle screen = {0, 0, G_MAXINT, G_MAXINT};
    if (monitor)
        gdk_monitor_get_geometry(monitor, &screen);
    gtk_window_set_default_size(GTK_WINDOW(window), MIN(window->preferences.width, screen.width),
                                MIN(window->preferences.height, screen.height));
    if (window->preferences.maximized)
        gtk_window_maximize(GTK_WINDOW(window));
}

/* With no compositor, the strip beside a menu's arrow is black. */
static void remove_arrows(GtkWidget *widget)
{
    if (GTK_IS_POPOVER(widget))
        gtk_popover_set_has_arrow(GTK_POPOVER(widget), FALSE);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        remove_arrows(child);
}

TriWindow *tri_window_new(void)
{
    TriWindow *window = g_object_new(TRI_TYPE_WINDOW, nullptr);
    if (!gdk_display_is_composited(gdk_display_get_default()))
        remove_arrows(GTK_WIDGET(window));
    restore_size(window);
    gtk_window_present(GTK_WINDOW(window));
    return window;
}
