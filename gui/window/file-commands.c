/* gui/window/file-commands.c: opening, running, saving and exporting. */
#include "gui/window/window.h"

#include <glib/gi18n.h>

#include "gui/dialogs/dialogs.h"
#include "gui/model/errand.h"
#include "samples/catalog.h"

static void list_recent(TriWindow *window)
{
    g_menu_remove_all(window->recent);
    for (char **uri = window->preferences.recent; *uri; uri++) {
        g_autofree char *path = g_filename_from_uri(*uri, nullptr, nullptr);
        g_autofree char *name = path ? g_filename_display_basename(path) : nullptr;
        if (name)
            tri_menu_add(window->recent, name, "win.open-path", g_variant_new_bytestring(path));
    }
}

void tri_window_open(TriWindow *window, const char *path)
{
    struct tri_document *document = tri_document_open(path);
    g_free(window->requested_path);
    window->requested_path = g_strdup(document->path);
    tri_deck_load(window->deck, document, nullptr);
}

void tri_window_compare(TriWindow *window, const char *before, const char *after)
{
    g_clear_pointer(&window->requested_path, g_free);
    tri_deck_load(window->deck, tri_document_open(before), tri_document_open(after));
}

void tri_window_run(TriWindow *window, const struct tri_job *job, const char *name)
{
    g_clear_pointer(&window->requested_path, g_free);
    tri_deck_load(window->deck, tri_document_run(job, name), nullptr);
}

static void open_path(TriWindow *window, GVariant *path)
{
    tri_window_open(window, g_variant_get_bytestring(path));
}

static void open_chosen(void *window, const char *path)
{
    tri_window_open(window, path);
}

static void open_file(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_choose_file(GTK_WINDOW(window), _("Open"), nullptr, open_chosen, window);
}

static void compare_chosen(void *window, const char *path)
{
    tri_deck_load(TRI_WINDOW(window)->deck, nullptr, tri_document_open(path));
}

static void compare_file(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_choose_file(GTK_WINDOW(window), _("Compare With"), nullptr, compare_chosen, window);
}

/* A scenario that was edited runs again with the collector that was chosen for it. */
static void reload(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    const struct tri_document *shown = window->deck->sides[0];
    g_autofree char *path = g_strdup(shown ? shown->path : window->requested_path);
    if (shown && tri_document_can_rerun(shown))
        tri_window_run(window, shown->job, shown->name);
    else if (path)
        tri_window_open(window, path);
}

static void open_example(TriWindow *window, GVariant *target)
{
    const char *name = g_variant_get_string(target, nullptr);
    g_autoptr(TriJob) job = tri_job_new((const char *[]){name, nullptr});
    tri_window_run(window, job, name);
}

static void run_sample(TriWindow *window, GVariant *name)
{
    const struct tri_sample *sample = tri_sample_find(g_variant_get_string(name, nullptr));
    g_autofree char *size = g_strdup_printf("%lld", (long long)sample->watch_size);
    g_autoptr(TriJob) job = tri_job_new((const char *[]){sample->name, "--size", size, nullptr});
    tri_window_run(window, job, sample->name);
}

static void run_chosen(void *window, const struct tri_job *job, const char *name)
{
    tri_window_run(window, job, name);
}

static void run(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_show_run_dialog(GTK_WINDOW(window), run_chosen, window);
}

struct saving {
    struct tri_recording *recording;
    char *path;
    GError *error;
};

static void save_recording(void *data, GCancellable *cancel)
{
    struct saving *saving = data;
    tri_recording_save(saving->recording, saving->path, cancel, &saving->error);
}

static void finish_saving(void *data, void *owner)
{
    struct saving *saving = data;
    TriWindow *window = owner;
    if (saving->error) {
        tri_window_complain(window, _("Could Not Save"), saving->error->message);
        return;
    }
    tri_preferences_add_recent(&window->preferences, saving->path);
    list_recent(window);
    tri_window_notice(window, _("The recording was saved"));
}

static void free_saving(void *data)
{
    struct saving *saving = data;
    tri_recording_unref(saving->recording);
    g_clear_error(&saving->error);
    g_free(saving->path);
    g_free(saving);
}

static void save_chosen(void *data, const char *path)
{
    static const struct tri_errand errand = {save_recording, finish_saving, free_saving};
    TriWindow *window = data;
    struct saving *saving = g_new0(struct saving, 1);
    saving->recording = tri_recording_ref(window->deck->sides[0]->recording);
    saving->path = g_strdup(path);
    tri_errand_start(&window->saving, &errand, saving, window);
}

static void save(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    if (window->saving) {
        tri_window_notice(window, _("The recording is still being saved"));
        return;
    }
    g_autofree char *name = tri_document_file_name(window->deck->sides[0], "tri");
    tri_choose_file(GTK_WINDOW(window), _("Save the Recording"), name, save_chosen, window);
}

static void export(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_deck_play(window->deck, FALSE);
    tri_show_export_dialog(GTK_WINDOW(window), window->stage);
}

static void hold(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_deck_hold(window->deck, !window->deck->sides[0]->held);
}

static void stop(TriWindow *window, [[maybe_unused]] GVariant *target)
{
    tri_deck_stop_loading(window->deck);
}

static gboolean on_drop(TriWindow *window, const GValue *value)
{
    const GSList *files = g_value_get_boxed(value);
    const char *first = files ? g_file_peek_path(files->data) : nullptr;
    const char *second = first && files->next ? g_file_peek_path(files->next->data) : nullptr;
    if (second)
        tri_window_compare(window, first, second);
    else if (first)
        tri_window_open(window, first);
    else
        tri_window_notice(window, _("Only files on this computer can be opened"));
    return first != nullptr;
}

static void on_changed(TriWindow *window, unsigned changes)
{
    const struct tri_document *shown = window->deck->sides[0];
    if (changes & TRI_CHANGED_PROGRESS) {
        gboolean live = tri_deck_is_live(window->deck);
        tri_window_enable(window, "hold", live);
        tri_window_set_state(window, "hold", g_variant_new_boolean(live && shown->held));
    }
    if (changes & TRI_CHANGED_DOCUMENTS && shown->path &&
        g_file_test(shown->path, G_FILE_TEST_IS_REGULAR)) {
        tri_preferences_add_recent(&window->preferences, shown->path);
        list_recent(window);
    }
}

void tri_file_commands_init(TriWindow *window)
{
    static const struct tri_command commands[] = {
        {"open", open_file, nullptr, nullptr, FALSE},
        {"open-path", open_path, "ay", nullptr, FALSE},
        {"example", open_example, "s", nullptr, FALSE},
        {"sample", run_sample, "s", nullptr, FALSE},
        {"reload", reload, nullptr, nullptr, FALSE},
        {"run", run, nullptr, nullptr, FALSE},
        {"stop", stop, nullptr, nullptr, FALSE},
        {"hold", hold, nullptr, "false", TRUE},
        {"compare-file", compare_file, nullptr, nullptr, TRUE},
        {"save", save, nullptr, nullptr, TRUE},
        {"export", export, nullptr, nullptr, TRUE},
    };
    tri_window_add_commands(window, commands, G_N_ELEMENTS(commands));
    list_recent(window);
    g_signal_connect_swapped(window->deck, "changed", G_CALLBACK(on_changed), window);

    GtkDropTarget *drop = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(drop, "drop", G_CALLBACK(on_drop), window);
    gtk_widget_add_controller(GTK_WIDGET(window), GTK_EVENT_CONTROLLER(drop));
}
