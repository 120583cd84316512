/* gui/window/look-commands.c: which views are shown, the panel, themes and presentation mode. */
#include "gui/window/window.h"

#include <glib/gi18n.h>

#include "gui/dialogs/dialogs.h"

enum { TEXT_STEP_PERCENT = 10, MOST_PRESENTED_PANELS = 2 };

/* ---- Themes ---- */

static const struct tri_theme *choose_theme(const TriWindow *window)
{
    AdwStyleManager *manager = adw_style_manager_get_default();
    const struct tri_theme *theme = tri_theme_named(window->preferences.theme);
    adw_style_manager_set_color_scheme(manager, !theme        ? ADW_COLOR_SCHEME_DEFAULT
                                                : theme->dark ? ADW_COLOR_SCHEME_FORCE_DARK
                                                              : ADW_COLOR_SCHEME_FORCE_LIGHT);
    if (theme)
        return theme;
    if (adw_style_manager_get_dark(manager))
        return &tri_dark_theme;
    return adw_style_manager_get_high_contrast(manager) ? &tri_contrast_theme : &tri_light_theme;
}

/* The widgets take their colours from the theme of the pictures. */
static void color_widgets(TriWindow *window, const struct tri_theme *theme)
{
    const struct {
        const char *name;
        tri_rgb color;
    } colors[] = {
        {"window_bg", theme->page},      {"window_fg", theme->text},
        {"view_bg", theme->panel},       {"view_fg", theme->text},
        {"card_bg", theme->panel},       {"card_fg", theme->text},
        {"headerbar_bg", theme->panel},  {"headerbar_fg", theme->text},
        {"popover_bg", theme->panel},    {"popover_fg", theme->text},
        {"dialog_bg", theme->panel},     {"dialog_fg", theme->text},
        {"accent", theme->accent},       {"accent_bg", theme->accent},
        {"accent_fg", theme->on_accent}, {"wash", theme->accent_wash},
        {"line", theme->border},         {"muted", theme->muted},
        {"trouble", theme->barrier},     {"health", theme->program},
    };
    g_autoptr(GString) css = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(colors); i++)
        g_string_append_printf(css, "@define-color %s_color #%06x;\n", colors[i].name,
                               colors[i].color);
    g_string_append_printf(css, ".panel, .report, .side-heading { font-size: %d%%; }\n",
                           window->preferences.text_percent * (window->presenting ? 130 : 100) /
                               100);
    if (g_strcmp0(css->str, g_object_get_data(G_OBJECT(window->colors), "css")) == 0)
        return; /* loading restyles every widget */
    g_object_set_data_full(G_OBJECT(window->colors), "css", g_strdup(css->str), g_free);
    gtk_css_provider_load_from_data(window->colors, css->str, -1);
    tri_set_css_class(GTK_WIDGET(window), "contrast", theme == &tri_contrast_theme);
}

static unsigned *chosen_views(TriWindow *window)
{
    if (window->guided_views)
        return &window->guided_views;
    return window->presenting ? &window->preferences.presented_views : &window->preferences.views;
}

static void tick_views(TriWindow *window)
{
    unsigned views = tri_stage_views(window->stage);
    for (int view = 0; view < TRI_VIEWS; view++) {
        g_autofree char *name = g_strconcat("show-", tri_view_name(view), nullptr);
        tri_window_set_state(window, name, g_variant_new_boolean(views >> view & 1));
    }
    const struct tri_document *shown = window->deck->sides[0];
    gboolean by_time =
        shown && tri_scene_axis(shown->scene, tri_document_step(shown)->after) == TRI_AXIS_TIME;
    tri_window_set_state(window, "time-axis", g_variant_new_boolean(by_time));
}

static gboolean panel_is_open(const TriWindow *window)
{
    return gtk_stack_get_child_by_name(window->pages, window->preferences.panel) &&
           (!window->presenting || window->panel_presented);
}

static void apply_look(TriWindow *window)
{
    const struct tri_preferences *preferences = &window->preferences;
    const struct tri_theme *theme = choose_theme(window);
    gboolean animations, open = panel_is_open(window);
    g_object_get(gtk_settings_get_default(), "gtk-enable-animations", &animations, nullptr);
    window->deck->reduced_motion = preferences->reduced_motion || !animations;

    color_widgets(window, theme);
    gtk_widget_set_visible(window->header, !window->presenting);
    if (open)
        gtk_stack_set_visible_child_name(window->pages, preferences->panel);
    gtk_widget_set_visible(window->panel, open);
    tri_stage_set_look(window->stage, theme, preferences->text_percent / 100.0,
                       *chosen_views(window), window->presenting);

    tri_window_set_state(window, "theme", g_variant_new_string(preferences->theme));
    tri_window_set_state(window, "language", g_variant_new_string(preferences->language));
    tri_window_set_state(window, "panel", g_variant_new_string(open ? preferences->panel : ""));
    tri_window_set_state(window, "toggle-panel", g_variant_new_boolean(open));
    tri_window_set_state(window, "reduced-motion",
                         g_variant_new_boolean(window->deck->reduced_motion));
    tri_window_enable(window, "reduced-motion", animations);
}

static void set_theme(TriWindow *window, GVariant *name)
{
    window->preferences.theme = g_intern_string(g_variant_get_string(name, nullptr));
    apply_look(window);
}

static void next_theme(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    const struct tri_theme *now = window->stage->look.theme;
    const struct tri_theme *next = now == &tri_light_theme  ? &tri_dark_theme
                                   : now == &tri_dark_theme ? &tri_contrast_theme
                                                            : &tri_light_theme;
    window->preferences.theme = next->name;
    apply_look(window);
}

static void resize_text(TriWindow *window, GVariant *target)
{
    int direction = g_variant_get_int32(target);
    int percent =
        direction ? window->preferences.text_percent + direction * TEXT_STEP_PERCENT : 100;
    window->preferences.text_percent =
        CLAMP(percent, TRI_LEAST_TEXT_PERCENT, TRI_MOST_TEXT_PERCENT);
    apply_look(window);
}

static void reduce_motion(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    window->preferences.reduced_motion = !window->preferences.reduced_motion;
    apply_look(window);
}

static void set_language(TriWindow *window, GVariant *name)
{
    const char *language = g_intern_string(g_variant_get_string(name, nullptr));
    if (language == window->preferences.language)
        return;
    window->preferences.language = language;
    apply_look(window);
    g_signal_emit_by_name(window, "language-chosen");
}

/* ---- Views ---- */

static void choose_views(TriWindow *window, unsigned views)
{
    *chosen_views(window) = views;
    tri_window_show_analysis(window, FALSE);
    apply_look(window);
}

void tri_window_guide_views(TriWindow *window, unsigned views)
{
    window->guided_views = views;
    if (views)
        tri_window_show_analysis(window, FALSE);
    apply_look(window);
}

static unsigned view_bit(const char *name)
{
    enum tri_view view;
    return tri_view_named(name, &view) ? TRI_VIEW_BIT(view) : 0;
}

static void toggle_view_named(TriWindow *window, const char *name)
{
    unsigned bit = view_bit(name), views = tri_stage_views(window->stage) ^ bit;
    while (window->presenting && __builtin_popcount(views & ~TRI_STRIPS) > MOST_PRESENTED_PANELS) {
        unsigned others = views & ~TRI_STRIPS & ~bit;
        views &= ~(others & -others); /* the first of them */
    }
    choose_views(window, views);
}

static void toggle_view(TriWindow *window, GVariant *name)
{
    toggle_view_named(window, g_variant_get_string(name, nullptr));
}

static void on_view_ticked(GSimpleAction *action, [[maybe_unused]] GVariant *target,
                           TriWindow *window)
{
    toggle_view_named(window, g_action_get_name(G_ACTION(action)) + strlen("show-"));
}

/* Asking twice brings the usual views back. */
static void show_alone(TriWindow *window, GVariant *name)
{
    unsigned strips = tri_stage_views(window->stage) & TRI_STRIPS;
    unsigned views = strips | view_bit(g_variant_get_string(name, nullptr));
    choose_views(window, views == *chosen_views(window) ? 0 : views);
}

/* One view alone was chosen for what was open then, and may be empty for what is open now. */
static void forget_lone_view(TriWindow *window, unsigned changes)
{
    if (changes & TRI_CHANGED_DOCUMENTS &&
        __builtin_popcount(window->preferences.views & ~TRI_STRIPS) == 1) {
        window->preferences.views = 0;
        apply_look(window);
    }
}

static void usual_views(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    choose_views(window, 0);
}

static void toggle_axis(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    struct tri_document **sides = window->deck->sides;
    enum tri_axis axis = tri_scene_axis(sides[0]->scene, tri_document_step(sides[0])->after);
    for (int side = 0; side < TRI_SIDES && sides[side]; side++)
        tri_scene_set_axis(sides[side]->scene,
                           axis == TRI_AXIS_TIME ? TRI_AXIS_STEPS : TRI_AXIS_TIME);
    tri_deck_changed(window->deck, TRI_CHANGED_FRAME);
}

/* ---- The panel ---- */

static void show_page(TriWindow *window, const char *page)
{
    window->preferences.panel = g_intern_string(page);
    window->panel_presented = TRUE;
    apply_look(window);
}

static void show_panel(TriWindow *window, GVariant *page)
{
    show_page(window, g_variant_get_string(page, nullptr));
}

static void focus_panel(TriWindow *window, GVariant *page)
{
    show_panel(window, page);
    gtk_window_set_focus(GTK_WINDOW(window), nullptr);
    gtk_widget_child_focus(gtk_stack_get_visible_child(window->pages), GTK_DIR_TAB_FORWARD);
}

static void toggle_panel(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_stage_take_focus(window->stage);
    show_page(window, panel_is_open(window) ? "" : gtk_stack_get_visible_child_name(window->pages));
}

/* ---- Presenting ---- */

static void present(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_window_leave_start_page(window);
    tri_window_show_analysis(window, FALSE);
    window->presenting = !window->presenting;
    window->panel_presented = FALSE;
    gtk_widget_set_visible(window->blackout, FALSE);
    g_object_set(window, "fullscreened", window->presenting, nullptr);
    apply_look(window);
    tri_stage_take_focus(window->stage);
    if (window->presenting)
        tri_window_notice(window, _("Page Down steps · 1 to 7 choose a view · Escape leaves"));
}

static void blank(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    gtk_widget_set_visible(window->blackout,
                           window->presenting && !gtk_widget_get_visible(window->blackout));
}

/* Backs out of one thing, the most recent kind first. */
static void escape(TriWindow *window, GVariant *target)
{
    TriDeck *deck = window->deck;
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
    if (gtk_widget_get_visible(window->blackout))
        blank(window, target);
    else if (deck->search)
        tri_deck_play(deck, FALSE);
    else if (tri_deck_incoming(deck))
        tri_deck_stop_loading(deck);
    else if (tri_window_leave_start_page(window))
        return;
    else if (focus && gtk_widget_is_ancestor(focus, window->panel))
        tri_stage_take_focus(window->stage);
    else if (window->presenting)
        present(window, target);
    else if (!tri_window_clear_stretches(window))
        tri_deck_select(deck, 0, (struct tri_thing){});
}

static void show_shortcuts(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_show_shortcuts(GTK_WINDOW(window));
}

static void show_glossary(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_show_glossary(GTK_WINDOW(window));
}

static void add_view_actions(TriWindow *window)
{
    for (int view = 0; view < TRI_VIEWS; view++) {
        g_autofree char *name = g_strconcat("show-", tri_view_name(view), nullptr);
        tri_window_add_check(window, window->views, tri_view_title(view), name,
                             G_CALLBACK(on_view_ticked));
    }
}

static void on_views_menu([[maybe_unused]] GtkMenuButton *button, gpointer window)
{
    tick_views(window);
}

void tri_look_commands_init(TriWindow *window)
{
    static const struct tri_command commands[] = {
        {"theme", set_theme, "s", "''", FALSE},
        {"language", set_language, "s", "''", FALSE},
        {"next-theme", next_theme, nullptr, nullptr, FALSE},
        {"text-size", resize_text, "i", nullptr, FALSE},
        {"reduced-motion", reduce_motion, nullptr, "false", FALSE},
        {"toggle-view", toggle_view, "s", nullptr, TRUE},
        {"view-alone", show_alone, "s", nullptr, TRUE},
        {"usual-views", usual_views, nullptr, nullptr, TRUE},
        {"time-axis", toggle_axis, nullptr, "false", TRUE},
        {"panel", show_panel, "s", "''", TRUE},
        {"focus-panel", focus_panel, "s", nullptr, TRUE},
        {"toggle-panel", toggle_panel, nullptr, "false", TRUE},
        {"present", present, nullptr, nullptr, TRUE},
        {"blank", blank, nullptr, nullptr, TRUE},
        {"escape", escape, nullptr, nullptr, FALSE},
        {"shortcuts", show_shortcuts, nullptr, nullptr, FALSE},
        {"glossary", show_glossary, nullptr, nullptr, FALSE},
    };
    tri_window_add_commands(window, commands, G_N_ELEMENTS(commands));
    add_view_actions(window);
    g_signal_connect_swapped(window->deck, "changed", G_CALLBACK(forget_lone_view), window);
    gtk_menu_button_set_create_popup_func(window->views_button, on_views_menu, window, nullptr);

    window->colors = gtk_css_provider_new();
    gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                               GTK_STYLE_PROVIDER(window->colors),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    apply_look(window);
    GCallback apply = G_CALLBACK(apply_look);
    AdwStyleManager *manager = adw_style_manager_get_default();
    g_signal_connect_object(manager, "notify::dark", apply, window, G_CONNECT_SWAPPED);
    g_signal_connect_object(manager, "notify::high-contrast", apply, window, G_CONNECT_SWAPPED);
    g_signal_connect_object(gtk_settings_get_default(), "notify::gtk-enable-animations", apply,
                            window, G_CONNECT_SWAPPED);
}
