#include "gui/course/sheet.h"

#include <glib/gi18n.h>

#include "gui/course/editor.h"
#include "gui/dialogs/dialogs.h"
#include "lessons/scenario.h"

enum { KEEP_MS = 200, MOST_DRAFTS_LISTED = 20, MOST_TITLE = 40 };

static gboolean is_unsaved(const struct tri_sheet *sheet, const char *text)
{
    return *text && g_strcmp0(text, sheet->saved.text) != 0;
}

static void show_name(const struct tri_sheet *sheet, const char *text, gboolean kept)
{
    g_autofree char *name = sheet->saved.path ? g_filename_display_basename(sheet->saved.path)
                                              : g_strdup(_("Playground"));
    g_autofree char *label = !is_unsaved(sheet, text) ? g_strdup(name)
                             : kept                   ? g_strdup_printf(_("%s · draft kept"), name)
                                                      : g_strdup_printf(_("%s · NOT saved"), name);
    gtk_label_set_text(sheet->name, label);
    tri_set_css_class(GTK_WIDGET(sheet->name), "bad", !kept);
}

/* ---- Drafts; see [unsaved-text-is-kept] ---- */

static gboolean keep(struct tri_sheet *sheet, GError **error)
{
    g_clear_handle_id(&sheet->keeping, g_source_remove);
    g_autofree char *text = tri_editor_text(sheet->editor);
    gboolean kept = TRUE;
    if (!is_unsaved(sheet, text))
        tri_draft_discard(&sheet->draft);
    else if (g_strcmp0(text, sheet->draft.text) != 0 || !tri_text_file_is_ours(&sheet->draft))
        kept = tri_draft_keep(&sheet->draft, text, error);
    show_name(sheet, text, kept);
    return kept;
}

static gboolean keep_now(gpointer sheet)
{
    keep(sheet, nullptr);
    return G_SOURCE_REMOVE;
}

/* Typing does not put the timer back, so a crash costs a fifth of a second at most. */
static void on_edited(struct tri_sheet *sheet)
{
    sheet->warned = FALSE;
    if (!sheet->keeping)
        sheet->keeping = g_timeout_add(KEEP_MS, keep_now, sheet);
}

gboolean tri_sheet_may_go(struct tri_sheet *sheet)
{
    g_autoptr(GError) error = nullptr;
    if (keep(sheet, &error) || sheet->warned)
        return TRUE;
    sheet->warned = TRUE;
    g_autofree char *text = g_strdup_printf(
        _("%s\n\nSave it with Ctrl+S in the playground, or do this again to give it up."),
        error->message);
    tri_window_complain(sheet->window, _("Your Scenario Is Not Saved"), text);
    return FALSE;
}

gboolean tri_sheet_replace(struct tri_sheet *sheet, const char *text, gboolean unsaved)
{
    if (!tri_sheet_may_go(sheet))
        return FALSE;
    tri_text_file_forget(&sheet->draft);
    tri_text_file_forget(&sheet->saved);
    sheet->saved.text = unsaved ? nullptr : g_strdup(text);
    tri_editor_set_text(sheet->editor, text);
    return TRUE;
}

/* ---- Opening ---- */

enum origin { FROM_FILE, FROM_EXAMPLE, FROM_DRAFT };

static gboolean load(struct tri_sheet *sheet, const char *path, enum origin origin, GError **error)
{
    struct tri_text_file file = {};
    keep(sheet, nullptr); /* it may be this very draft */
    gboolean loaded = tri_text_file_read(&file, path, error) &&
                      tri_sheet_replace(sheet, file.text, origin != FROM_EXAMPLE);
    if (loaded && origin != FROM_EXAMPLE)
        *(origin == FROM_FILE ? &sheet->saved : &sheet->draft) = file;
    else
        tri_text_file_forget(&file);
    keep(sheet, nullptr);
    return loaded;
}

static void open_from(struct tri_sheet *sheet, const char *path, enum origin origin)
{
    g_autoptr(GError) error = nullptr;
    if (load(sheet, path, origin, &error))
        sheet->replaced(sheet->owner);
    else if (error)
        tri_window_complain(sheet->window, _("Could Not Open the Scenario"), error->message);
}

static void open_chosen(void *sheet, const char *path)
{
    open_from(sheet, path, FROM_FILE);
}

static void open_file(struct tri_sheet *sheet)
{
    tri_choose_file(GTK_WINDOW(sheet->window), _("Edit a Scenario"), nullptr, open_chosen, sheet);
}

static void open_example(struct tri_sheet *sheet, GVariant *name)
{
    open_from(sheet, g_variant_get_string(name, nullptr), FROM_EXAMPLE);
}

static void open_draft(struct tri_sheet *sheet, GVariant *path)
{
    open_from(sheet, g_variant_get_bytestring(path), FROM_DRAFT);
}

/* ---- Saving ---- */

static void save_to(void *data, const char *path)
{
    struct tri_sheet *sheet = data;
    g_autofree char *text = tri_editor_text(sheet->editor);
    g_autoptr(GError) error = nullptr;
    if (tri_text_file_write(&sheet->saved, path, text, &error))
        tri_window_notice(sheet->window, _("The scenario was saved"));
    else
        tri_window_complain(sheet->window, _("Could Not Save"), error->message);
    keep(sheet, nullptr);
}

static void ask_where(struct tri_sheet *sheet, const char *title)
{
    g_autofree char *name = g_path_get_basename(sheet->saved.path ?: "playground.scenario");
    tri_choose_file(GTK_WINDOW(sheet->window), title, name, save_to, sheet);
}

static void save_as(struct tri_sheet *sheet)
{
    ask_where(sheet, _("Save the Scenario"));
}

static void save(struct tri_sheet *sheet)
{
    if (tri_text_file_is_ours(&sheet->saved))
        save_to(sheet, sheet->saved.path);
    else if (sheet->saved.path)
        ask_where(sheet, _("The File Has Changed on Disk: Save As"));
    else
        save_as(sheet);
}

/* ---- The menu ---- */

static void list_draft(GMenu *menu, GFileInfo *draft)
{
    g_autofree char *path = tri_draft_path(draft);
    g_autoptr(GDateTime) changed = g_file_info_get_modification_date_time(draft);
    g_autoptr(GDateTime) local = g_date_time_to_local(changed);
    g_autofree char *when = g_date_time_format(local, "%F %R");
    g_autofree char *text = tri_scenario_read(path, nullptr);
    g_autoptr(TriScenario) scenario =
        text ? tri_scenario_parse(_("Untitled"), text, strlen(text), nullptr) : nullptr;
    const char *title = scenario ? tri_scenario_title(scenario) : _("Has an error");
    g_autofree char *start = g_utf8_substring(title, 0, MIN(g_utf8_strlen(title, -1), MOST_TITLE));
    g_autofree char *label = g_strjoin(" · ", when, start, nullptr);
    tri_menu_add(menu, label, "playground.draft", g_variant_new_bytestring(path));
}

static void fill_menus([[maybe_unused]] GtkMenuButton *button, gpointer data)
{
    struct tri_sheet *sheet = data;
    g_autoptr(GPtrArray) drafts = tri_drafts_list();
    g_menu_remove_all(sheet->drafts);
    for (guint i = 0; i < MIN(drafts->len, MOST_DRAFTS_LISTED); i++)
        list_draft(sheet->drafts, drafts->pdata[i]);
    if (g_menu_model_get_n_items(G_MENU_MODEL(sheet->examples)))
        return;
    g_auto(GStrv) names = tri_scenario_list_shipped();
    for (char **name = names; *name; name++) {
        g_autoptr(TriScenario) scenario = tri_scenario_load(*name, nullptr);
        tri_menu_add(sheet->examples, scenario ? tri_scenario_title(scenario) : *name,
                     "playground.example", g_variant_new_string(*name));
    }
}

/* ---- Life ---- */

static void start_afresh(struct tri_sheet *sheet)
{
    g_autoptr(GBytes) first = g_resources_lookup_data("/tricolor/ui/first.scenario", 0, nullptr);
    /* Translators: a comment in a scenario, so each line begins with "#". */
    const char *advice =
        _("# Change anything, then Run. Knock out\n# deletion-barrier, then Explore.");
    g_autofree char *text = g_strjoin("\n", advice, g_bytes_get_data(first, nullptr), nullptr);
    tri_sheet_replace(sheet, text, FALSE);
    keep(sheet, nullptr);
}

static void start_new(struct tri_sheet *sheet)
{
    start_afresh(sheet);
    sheet->replaced(sheet->owner);
}

void tri_sheet_init(struct tri_sheet *sheet, GActionMap *actions, GtkMenuButton *menu_button)
{
    const struct {
        const char *name, *type;
        GCallback run;
    } commands[] = {
        {"new", nullptr, G_CALLBACK(start_new)},    {"open", nullptr, G_CALLBACK(open_file)},
        {"save", nullptr, G_CALLBACK(save)},        {"save-as", nullptr, G_CALLBACK(save_as)},
        {"example", "s", G_CALLBACK(open_example)}, {"draft", "ay", G_CALLBACK(open_draft)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(GSimpleAction) action =
            g_simple_action_new(commands[i].name, (const GVariantType *)commands[i].type);
        g_signal_connect_swapped(action, "activate", commands[i].run, sheet);
        g_action_map_add_action(actions, G_ACTION(action));
    }
    gtk_menu_button_set_create_popup_func(menu_button, fill_menus, sheet, nullptr);
    g_signal_connect_swapped(gtk_text_view_get_buffer(sheet->editor), "changed",
                             G_CALLBACK(on_edited), sheet);

    g_autoptr(GPtrArray) drafts = tri_drafts_list();
    g_autofree char *newest = drafts->len ? tri_draft_path(drafts->pdata[0]) : nullptr;
    if (!newest || !load(sheet, newest, FROM_DRAFT, nullptr))
        start_afresh(sheet);
}

void tri_sheet_clear(struct tri_sheet *sheet)
{
    keep(sheet, nullptr);
    g_signal_handlers_disconnect_by_data(gtk_text_view_get_buffer(sheet->editor), sheet);
    tri_text_file_forget(&sheet->draft);
    tri_text_file_forget(&sheet->saved);
}
