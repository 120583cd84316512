/* gui/dialogs/dialogs.c: what dialogs share, and the small ones. */
#include "gui/dialogs/dialogs.h"

#include <glib/gi18n.h>

#include "trace/story/glossary.h"
#include "trace/story/label.h"

void tri_present_dialog(GtkWindow *dialog, GtkWindow *parent)
{
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Escape, 0),
                                                          gtk_named_action_new("window.close")));
    gtk_widget_add_controller(GTK_WIDGET(dialog), keys);
    gtk_window_set_transient_for(dialog, parent);
    gtk_window_set_destroy_with_parent(dialog, TRUE);
    gtk_window_set_modal(dialog, TRUE);
    gtk_window_present(dialog);
}

/* ---- Files ---- */

struct choice {
    GtkWindow *parent;
    void (*chosen)(void *data, const char *path);
    void *data;
};

static void on_file_response(GtkFileChooser *chooser, int response, struct choice *choice)
{
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : nullptr;
    if (file && g_file_peek_path(file))
        choice->chosen(choice->data, g_file_peek_path(file));
    g_object_set_data(G_OBJECT(choice->parent), "chooser", nullptr);
}

void tri_choose_file(GtkWindow *parent, const char *title, const char *suggestion,
                     void (*chosen)(void *data, const char *path), void *data)
{
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        title, parent, suggestion ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN,
        nullptr, nullptr);
    if (suggestion)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), suggestion);
    struct choice *choice = g_new(struct choice, 1);
    *choice = (struct choice){parent, chosen, data};
    g_object_set_data_full(G_OBJECT(chooser), "choice", choice, g_free);
    g_object_set_data_full(G_OBJECT(parent), "chooser", chooser, g_object_unref);
    g_signal_connect(chooser, "response", G_CALLBACK(on_file_response), choice);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

/* ---- Go to a step ---- */

gboolean tri_parse_step(const char *text, uint64_t last, uint64_t *step)
{
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, ",", "", 0);
    g_string_replace(digits, " ", "", 0);
    guint64 number = 0;
    gboolean good = g_ascii_string_to_unsigned(digits->str, 10, 0, last, &number, nullptr);
    *step = number;
    return good;
}

static gboolean read_step(AdwMessageDialog *dialog, uint64_t *step)
{
    const TriDeck *deck = g_object_get_data(G_OBJECT(dialog), "deck");
    GtkEditable *entry = GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog));
    return tri_parse_step(gtk_editable_get_text(entry), deck->sides[0]->progress.steps, step);
}

static void check_step(AdwMessageDialog *dialog)
{
    uint64_t step;
    adw_message_dialog_set_response_enabled(dialog, "go", read_step(dialog, &step));
}

static void go_to_step(AdwMessageDialog *dialog, [[maybe_unused]] const char *response,
                       TriDeck *deck)
{
    uint64_t step;
    if (read_step(dialog, &step))
        tri_deck_jump(deck, 0, step);
}

void tri_show_go_to_dialog(GtkWindow *parent, TriDeck *deck)
{
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, _("Go to Step"), nullptr));
    adw_message_dialog_format_body(dialog, _("From 0 to %s"),
                                   tri_label_count(deck->sides[0]->progress.steps).text);
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "go", _("_Go"), nullptr);
    adw_message_dialog_set_response_appearance(dialog, "go", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "go");
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "activates-default", TRUE, "text",
                                    tri_label_count(tri_deck_position(deck)).text, nullptr);
    adw_message_dialog_set_extra_child(dialog, entry);
    g_object_set_data(G_OBJECT(dialog), "deck", deck);
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(check_step), dialog);
    g_signal_connect(dialog, "response::go", G_CALLBACK(go_to_step), deck);
    tri_present_dialog(GTK_WINDOW(dialog), parent);
    gtk_widget_grab_focus(entry);
}

/* ---- The glossary ---- */

static gboolean term_matches(GtkListBoxRow *row, gpointer search)
{
    g_autofree char *text = g_strjoin(" ", adw_preferences_row_get_title(ADW_PREFERENCES_ROW(row)),
                                      adw_action_row_get_subtitle(ADW_ACTION_ROW(row)), nullptr);
    return g_str_match_string(gtk_editable_get_text(search), text, TRUE);
}

static int compare_terms(GtkListBoxRow *a, GtkListBoxRow *b, [[maybe_unused]] gpointer data)
{
    g_autofree char *first = g_utf8_casefold(adw_preferences_row_get_title((void *)a), -1);
    g_autofree char *second = g_utf8_casefold(adw_preferences_row_get_title((void *)b), -1);
    return g_utf8_collate(first, second);
}

void tri_show_glossary(GtkWindow *parent)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("glossary");
    GtkListBox *terms = tri_part(builder, "terms");
    GtkWidget *search = tri_part(builder, "search");
    GtkWindow *dialog = tri_part(builder, "dialog");
    for (const struct tri_term *term = tri_glossary; term < tri_glossary + tri_glossary_size;
         term++) {
        g_autofree char *title = g_markup_escape_text(_(term->title), -1);
        g_autofree char *meaning = g_markup_escape_text(_(term->meaning), -1);
        gtk_list_box_append(
            terms, g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", meaning, nullptr));
    }
    gtk_list_box_set_sort_func(terms, compare_terms, nullptr, nullptr);
    gtk_list_box_set_filter_func(terms, term_matches, search, nullptr);
    g_signal_connect_swapped(search, "changed", G_CALLBACK(gtk_list_box_invalidate_filter), terms);
    g_signal_connect_swapped(search, "stop-search", G_CALLBACK(gtk_window_close), dialog);
    tri_present_dialog(dialog, parent);
    gtk_widget_grab_focus(search);
}
