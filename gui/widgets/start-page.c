#include "gui/widgets/start-page.h"

#include <glib/gi18n.h>

#include "lessons/scenario.h"
#include "samples/catalog.h"
#include "samples/recordings/recordings.h"

enum { MOST_RECENT = 6 };

/* Rows take markup, and names come from users. */
static GtkWidget *titled_new(GType type, const char *title, const char *subtitle)
{
    g_autofree char *title_markup = g_markup_escape_text(title, -1);
    g_autofree char *subtitle_markup = g_markup_escape_text(subtitle, -1);
    return g_object_new(type, "title", title_markup, "subtitle", subtitle_markup, nullptr);
}

static GtkWidget *row_new(const char *title, const char *subtitle, const char *action,
                          GVariant *target)
{
    GtkWidget *row = titled_new(ADW_TYPE_ACTION_ROW, title, subtitle);
    gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(row), TRUE);
    gtk_actionable_set_action_target_value(GTK_ACTIONABLE(row), target);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), action);
    return row;
}

static void add_command(AdwPreferencesGroup *group, const char *icon, const char *title,
                        const char *subtitle, const char *action)
{
    GtkWidget *row = row_new(title, subtitle, action, nullptr);
    adw_action_row_set_icon_name(ADW_ACTION_ROW(row), icon);
    adw_preferences_group_add(group, row);
}

static AdwExpanderRow *add_list(AdwPreferencesGroup *group, const char *icon, const char *title,
                                const char *subtitle)
{
    AdwExpanderRow *list = ADW_EXPANDER_ROW(titled_new(ADW_TYPE_EXPANDER_ROW, title, subtitle));
    adw_expander_row_set_icon_name(list, icon);
    adw_preferences_group_add(group, GTK_WIDGET(list));
    return list;
}

static void fill_learn(AdwPreferencesGroup *group)
{
    add_command(group, "accessories-dictionary-symbolic", _("Lessons and Puzzles"),
                _("From roots and colours to the pacer"), "win.lessons");
    add_command(group, "document-edit-symbolic", _("Playground"),
                _("Write a scenario, and try to break the collector"), "win.playground");
    AdwExpanderRow *list = add_list(group, "view-list-symbolic", _("Example Scenarios"),
                                    _("A few objects and goroutines, ready to step"));
    g_auto(GStrv) names = tri_scenario_list_shipped();
    for (char **name = names; *name; name++) {
        g_autoptr(TriScenario) scenario = tri_scenario_load(*name, nullptr);
        adw_expander_row_add_row(list, row_new(tri_scenario_title(scenario),
                                               tri_scenario_summary(scenario), "win.example",
                                               g_variant_new_string(*name)));
    }
}

static void fill_watch(AdwPreferencesGroup *group)
{
    for (const struct tri_shipped_recording *file = tri_shipped_recordings;
         file < tri_shipped_recordings + TRI_SHIPPED_RECORDINGS; file++) {
        GtkWidget *row = row_new(_(file->title), _(file->summary), "win.open-path",
                                 g_variant_new_bytestring(file->name));
        adw_action_row_set_icon_name(ADW_ACTION_ROW(row), "text-x-generic-symbolic");
        adw_preferences_group_add(group, row);
    }
    add_command(group, "system-run-symbolic", _("Run…"),
                _("A sample or a program of yours, with any collector"), "win.run");
    AdwExpanderRow *list = add_list(group, "media-playback-start-symbolic", _("Sample Programs"),
                                    _("Watch one live on this collector"));
    for (const struct tri_sample *sample = tri_samples; sample < tri_samples + tri_sample_count;
         sample++)
        adw_expander_row_add_row(list, row_new(sample->name, _(sample->summary), "win.sample",
                                               g_variant_new_string(sample->name)));
}

static void fill_files(AdwPreferencesGroup *group, GStrv recent)
{
    add_command(group, "document-open-symbolic", _("Open…"),
                _("A recording, a scenario, or a Go trace, gctrace log or heap dump"), "win.open");
    for (int i = 0; i < MOST_RECENT && recent[i]; i++) {
        g_autofree char *path = g_filename_from_uri(recent[i], nullptr, nullptr);
        if (!path || !g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        g_autofree char *name = g_filename_display_basename(path);
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *place = g_filename_display_name(folder);
        GtkWidget *row = row_new(name, place, "win.open-path", g_variant_new_bytestring(path));
        g_object_set(row, "icon-name", "document-open-recent-symbolic", "subtitle-lines", 1,
                     nullptr);
        adw_preferences_group_add(group, row);
    }
}

GtkWidget *tri_start_page_new(GStrv recent, const char *failure, gboolean can_retry)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("start-page");
    fill_learn(tri_part(builder, "learn"));
    fill_watch(tri_part(builder, "watch"));
    fill_files(tri_part(builder, "files"), recent);
    gtk_widget_set_visible(tri_part(builder, "failure"), failure != nullptr);
    gtk_widget_set_visible(tri_part(builder, "retry"), can_retry);
    gtk_label_set_text(tri_part(builder, "failure_text"), failure);
    return tri_part_root(builder);
}
