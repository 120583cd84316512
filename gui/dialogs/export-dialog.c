/* gui/dialogs/export-dialog.c: the views on the stage as a picture, slides or an animation. */
#include "gui/dialogs/dialogs.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

#include "gui/model/errand.h"
#include "gui/scene/export.h"
#include "trace/story/label.h"

enum { SUGGESTED_STEPS = 200 };

/* In the order of the list in export-dialog.ui. */
static const char *const endings[] = {
    [TRI_PNG] = "png", [TRI_SVG] = "svg", [TRI_PDF] = "pdf", [TRI_GIF] = "gif"};
static const struct {
    int width, height;
} sizes[] = {{1024, 768}, {1280, 720}, {1600, 900}, {1920, 1080}, {3840, 2160}};

struct work {
    struct tri_export export;
    atomic_int thousandths;
    GError *error;
};

struct form {
    GtkBuilder *builder;
    TriStage *stage;
    struct tri_export export; /* as far as the form decides it */
    GCancellable *exporting;
    struct work *work; /* while exporting */
    guint timer;
};

static void *part(const struct form *form, const char *id)
{
    return tri_part(form->builder, id);
}

static enum tri_picture_format chosen_format(const struct form *form)
{
    return adw_combo_row_get_selected(part(form, "format"));
}

static gboolean has_range(const struct form *form)
{
    return chosen_format(form) == TRI_PDF || chosen_format(form) == TRI_GIF;
}

static void show_problem(struct form *form, const char *problem)
{
    gtk_label_set_text(part(form, "problem"), problem);
    gtk_widget_set_visible(part(form, "problem"), *problem);
}

static void show_busy(struct form *form, gboolean busy)
{
    gtk_widget_set_visible(part(form, "progress"), busy);
    gtk_widget_set_sensitive(part(form, "confirm"), !busy);
    gtk_widget_set_sensitive(part(form, "choices"), !busy);
    if (!busy)
        g_clear_handle_id(&form->timer, g_source_remove);
}

/* ---- The errand ---- */

static void note_progress(uint64_t done, uint64_t total, void *data)
{
    atomic_store(&((struct work *)data)->thousandths, (int)(1000 * done / total));
}

static gboolean show_progress(gpointer data)
{
    struct form *form = data;
    gtk_progress_bar_set_fraction(part(form, "progress"),
                                  atomic_load(&form->work->thousandths) / 1000.0);
    return G_SOURCE_CONTINUE;
}

static void export(void *data, GCancellable *cancel)
{
    struct work *work = data;
    tri_export(&work->export, cancel, &work->error);
    g_clear_pointer(&work->export.scene, tri_scene_free); /* on the thread that drew with it */
}

static void finish(void *data, void *owner)
{
    const struct work *work = data;
    struct form *form = owner;
    show_busy(form, FALSE);
    if (work->error) {
        show_problem(form, work->error->message);
        return;
    }
    g_autofree char *name = g_filename_display_basename(work->export.path);
    g_autofree char *text = g_strdup_printf(_("Exported %s"), name);
    tri_deck_notice(form->stage->deck, text);
    gtk_window_close(part(form, "dialog"));
}

static void free_work(void *data)
{
    struct work *work = data;
    tri_recording_unref(work->export.recording);
    g_free((char *)work->export.path);
    g_clear_error(&work->error);
    g_free(work);
}

static void start(void *data, const char *path)
{
    static const struct tri_errand errand = {export, finish, free_work};
    struct form *form = data;
    const struct tri_document *document = form->stage->deck->sides[0];
    enum tri_picture_format format;
    struct work *work = g_new0(struct work, 1);
    work->export = form->export;
    if (!tri_picture_format_of(path, &format, &work->error)) {
        show_problem(form, work->error->message);
        g_error_free(work->error);
        g_free(work);
        return;
    }
    work->export.path = g_strdup(path);
    work->export.recording = tri_recording_ref(document->recording);
    work->export.scene = tri_scene_new();
    work->export.progress = note_progress;
    work->export.data = work;
    tri_scene_copy_cameras(work->export.scene, document->scene);

    form->work = work;
    form->timer = g_timeout_add(100, show_progress, form);
    show_busy(form, TRUE);
    tri_errand_start(&form->exporting, &errand, work, form);
}

/* ---- The form ---- */

static gboolean read_number(const struct form *form, const char *id, uint64_t most,
                            uint64_t *number)
{
    return tri_parse_step(gtk_editable_get_text(part(form, id)), most, number);
}

static char *read_range(struct form *form)
{
    struct tri_export *export = &form->export;
    uint64_t last = form->stage->deck->sides[0]->progress.steps;
    if (!read_number(form, "from", last, &export->from) ||
        !read_number(form, "to", last, &export->to) || export->from > export->to)
        return g_strdup_printf(_("The steps must be in order, and from 0 to %s."),
                               tri_label_count(last).text);
    if (!read_number(form, "every", UINT64_MAX, &export->every) || !export->every)
        return g_strdup(_("The interval must be a whole number, 1 or more."));
    if ((export->to - export->from) / export->every >= TRI_EXPORT_MOST_STEPS)
        return g_strdup_printf(
            _("At most %s steps can be shown. Choose fewer, or a longer interval."),
            tri_label_count(TRI_EXPORT_MOST_STEPS).text);
    return nullptr;
}

static void on_confirm(struct form *form)
{
    TriDeck *deck = form->stage->deck;
    guint size = adw_combo_row_get_selected(part(form, "size"));
    form->export = (struct tri_export){
        .from = tri_deck_position(deck),
        .to = tri_deck_position(deck),
        .views = tri_stage_views(form->stage),
        .width = sizes[size].width,
        .height = sizes[size].height,
        .theme = form->stage->look.theme,
        .selection = tri_deck_selection(deck, 0),
    };
    g_autofree char *problem = has_range(form) ? read_range(form) : nullptr;
    show_problem(form, problem ? problem : "");
    if (problem)
        return;
    g_autofree char *name = tri_document_file_name(deck->sides[0], endings[chosen_format(form)]);
    tri_choose_file(part(form, "dialog"), _("Export"), name, start, form);
}

static void on_format(struct form *form)
{
    gtk_widget_set_visible(part(form, "range"), has_range(form));
}

/* Closing cancels an export, which leaves any existing file as it was. */
static gboolean on_close(struct form *form)
{
    tri_errand_cancel(&form->exporting);
    g_clear_handle_id(&form->timer, g_source_remove);
    g_clear_object(&form->builder);
    return FALSE;
}

void tri_show_export_dialog(GtkWindow *parent, TriStage *stage)
{
    struct form *form = g_new(struct form, 1);
    *form = (struct form){.builder = tri_builder_new("export-dialog"), .stage = stage};
    GtkWindow *dialog = part(form, "dialog");
    g_object_set_data_full(G_OBJECT(dialog), "state", form, g_free);

    uint64_t here = tri_deck_position(stage->deck), last = stage->deck->sides[0]->progress.steps;
    gtk_editable_set_text(part(form, "from"), tri_label_count(here).text);
    gtk_editable_set_text(part(form, "to"),
                          tri_label_count(MIN(here + SUGGESTED_STEPS - 1, last)).text);
    gtk_widget_set_visible(part(form, "left_only"), stage->deck->sides[1] != nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        gtk_string_list_take(part(form, "sizes"),
                             g_strdup_printf("%d × %d", sizes[i].width, sizes[i].height));
    adw_combo_row_set_selected(part(form, "size"), 2);

    g_signal_connect_swapped(part(form, "format"), "notify::selected", G_CALLBACK(on_format), form);
    g_signal_connect_swapped(part(form, "confirm"), "clicked", G_CALLBACK(on_confirm), form);
    g_signal_connect_swapped(dialog, "close-request", G_CALLBACK(on_close), form);
    tri_present_dialog(dialog, parent);
    gtk_widget_grab_focus(part(form, "format"));
}
