#include "gui/course/switches.h"

#include <glib/gi18n.h>

#include "gui/widgets/parts.h"
#include "gui/widgets/words.h"

static int64_t knocked_out(const struct tri_switches *switches)
{
    int64_t without = 0;
    for (guint bit = 0; bit < switches->checks->len; bit++)
        without |= (int64_t)gtk_check_button_get_active(switches->checks->pdata[bit]) << bit;
    return without;
}

static void show_count(struct tri_switches *switches)
{
    int count = __builtin_popcountll(knocked_out(switches));
    g_autofree char *some =
        g_strdup_printf(ngettext("%d Safeguard Off", "%d Safeguards Off", count), count);
    gtk_menu_button_set_label(switches->safeguards, count ? some : _("Knock Out"));
    g_object_set(switches->safeguards, "css-classes",
                 (const char *[]){count ? "tampered" : nullptr, nullptr}, nullptr);
}

void tri_switches_init(struct tri_switches *switches, GtkDropDown *collector,
                       GtkMenuButton *safeguards)
{
    *switches = (struct tri_switches){collector, safeguards, g_ptr_array_new(), -1, -1};
    g_autoptr(GtkStringList) releases = gtk_string_list_new(nullptr);
    const char *word;
    for (size_t i = 0; (word = tri_setting_word("collector", i)); i++)
        gtk_string_list_take(releases, tri_collector_title(word));
    gtk_drop_down_set_model(collector, G_LIST_MODEL(releases));
    gtk_drop_down_set_selected(collector, g_list_model_get_n_items(G_LIST_MODEL(releases)) - 1);

    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(list), tri_text_new(_("Run without:"), "heading"));
    for (size_t i = 0; (word = tri_setting_word("without", i)); i++) {
        GtkWidget *check = gtk_check_button_new_with_label(word);
        g_signal_connect_swapped(check, "toggled", G_CALLBACK(show_count), switches);
        g_ptr_array_add(switches->checks, check);
        gtk_box_append(GTK_BOX(list), check);
    }
    gtk_menu_button_set_popover(safeguards, g_object_new(GTK_TYPE_POPOVER, "child", list, nullptr));
    show_count(switches);
}

void tri_switches_clear(struct tri_switches *switches)
{
    g_ptr_array_unref(switches->checks);
}

void tri_switches_set(struct tri_switches *switches, int64_t collector, int64_t without)
{
    gtk_drop_down_set_selected(switches->collector, (guint)collector);
    for (guint bit = 0; bit < switches->checks->len; bit++)
        gtk_check_button_set_active(switches->checks->pdata[bit], (int)(without >> bit & 1));
}

void tri_switches_follow(struct tri_switches *switches, const struct tri_settings *written)
{
    if (written->collector != switches->written_collector ||
        written->without != switches->written_without)
        tri_switches_set(switches, written->collector, written->without);
    switches->written_collector = written->collector;
    switches->written_without = written->without;
}

void tri_switches_apply(const struct tri_switches *switches, struct tri_settings *settings)
{
    guint collector = gtk_drop_down_get_selected(switches->collector);
    struct tri_error unused;
    if (collector != settings->collector)
        tri_settings_set(settings, "collector", tri_setting_word("collector", collector), &unused);
    settings->without = knocked_out(switches);
}
