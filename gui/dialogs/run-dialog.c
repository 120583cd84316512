/* gui/dialogs/run-dialog.c: start a sample, or a program that is linked with the collector. */
#include "gui/dialogs/dialogs.h"

#include <glib/gi18n.h>
#include <tricolor.h>

#include "gui/widgets/words.h"
#include "samples/catalog.h"

/* Each has an entry of the same name, and is left out if that is empty. */
static const char *const typed_settings[] = {"procs", "gogc", "seed"};

struct form {
    GtkBuilder *builder;
    tri_job_chosen *chosen;
    void *data;
};

static guint selected(const struct form *form, const char *id)
{
    return adw_combo_row_get_selected(tri_part(form->builder, id));
}

static char *typed(const struct form *form, const char *id)
{
    return g_strstrip(g_strdup(gtk_editable_get_text(tri_part(form->builder, id))));
}

/* nullptr for the last choice, a program. */
static const struct tri_sample *chosen_sample(const struct form *form)
{
    guint index = selected(form, "what");
    return index < tri_sample_count ? &tri_samples[index] : nullptr;
}

static void on_what(struct form *form)
{
    const struct tri_sample *sample = chosen_sample(form);
    g_autofree char *size = g_strdup_printf("%lld", sample ? (long long)sample->watch_size : 0);
    gtk_editable_set_text(tri_part(form->builder, "size"), size);
    gtk_widget_set_visible(tri_part(form->builder, "size"), sample && sample->watch_size);
    gtk_widget_set_visible(tri_part(form->builder, "command"), !sample);
    g_autofree char *summary = g_markup_escape_text(
        sample ? _(sample->summary) : _("It must be linked with libtricolor."), -1);
    adw_action_row_set_subtitle(tri_part(form->builder, "what"), summary);
}

static struct tri_job *sample_job(const struct form *form, const struct tri_sample *sample)
{
    struct tri_job *job = tri_job_new((const char *[]){sample->name, nullptr});
    g_autofree char *size = typed(form, "size");
    if (*size && sample->watch_size)
        tri_job_add(job, "size", size);
    return job;
}

/* Quotes group words as in a shell, but no shell sees the line. */
static struct tri_job *program_job(const struct form *form, char **problem)
{
    g_autofree char *line = typed(form, "command");
    g_auto(GStrv) words = nullptr;
    g_autoptr(GError) error = nullptr;
    if (!g_shell_parse_argv(line, nullptr, &words, &error)) {
        *problem = g_strdup(*line ? error->message : _("Type the program to run."));
        return nullptr;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "--");
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) args = g_strv_builder_end(builder);
    return tri_job_new((const char *const *)args);
}

static gboolean add_settings(const struct form *form, struct tri_job *job, char **problem)
{
    tri_job_add(job, "collector", tri_setting_word("collector", selected(form, "collector")));
    tri_job_add(job, "detail", tri_setting_word("detail", selected(form, "detail")));
    struct tri_settings settings;
    tri_settings_init(&settings);
    for (size_t i = 0; i < G_N_ELEMENTS(typed_settings); i++) {
        g_autofree char *value = typed(form, typed_settings[i]);
        struct tri_error error;
        if (!*value)
            continue;
        if (!tri_settings_set(&settings, typed_settings[i], value, &error)) {
            *problem = g_utf8_make_valid(error.message, -1);
            return FALSE;
        }
        tri_job_add(job, typed_settings[i], value);
    }
    return TRUE;
}

static void on_confirm(struct form *form)
{
    const struct tri_sample *sample = chosen_sample(form);
    g_autofree char *problem = nullptr;
    g_autoptr(TriJob) job = sample ? sample_job(form, sample) : program_job(form, &problem);
    if (!job || !add_settings(form, job, &problem)) {
        gtk_label_set_text(tri_part(form->builder, "problem"), problem);
        gtk_widget_set_visible(tri_part(form->builder, "problem"), TRUE);
        return;
    }
    g_autofree char *name = g_path_get_basename(sample ? sample->name : tri_job_program(job));
    form->chosen(form->data, job, name);
    gtk_window_close(tri_part(form->builder, "dialog"));
}

static gboolean on_close(struct form *form)
{
    g_clear_object(&form->builder);
    return FALSE;
}

static void fill_choices(GtkBuilder *builder)
{
    g_autoptr(GtkStringList) programs = gtk_string_list_new(nullptr);
    for (size_t i = 0; i < tri_sample_count; i++)
        gtk_string_list_append(programs, tri_samples[i].name);
    gtk_string_list_append(programs, _("A program of yours"));
    adw_combo_row_set_model(tri_part(builder, "what"), G_LIST_MODEL(programs));

    struct tri_settings defaults;
    tri_settings_init(&defaults);
    g_autoptr(GtkStringList) collectors = gtk_string_list_new(nullptr);
    const char *collector;
    for (size_t i = 0; (collector = tri_setting_word("collector", i)); i++)
        gtk_string_list_take(collectors, tri_collector_title(collector));
    adw_combo_row_set_model(tri_part(builder, "collector"), G_LIST_MODEL(collectors));
    adw_combo_row_set_selected(tri_part(builder, "collector"), (guint)defaults.collector);
}

void tri_show_run_dialog(GtkWindow *parent, tri_job_chosen *chosen, void *data)
{
    struct form *form = g_new(struct form, 1);
    *form = (struct form){tri_builder_new("run-dialog"), chosen, data};
    GtkWindow *dialog = tri_part(form->builder, "dialog");
    g_object_set_data_full(G_OBJECT(dialog), "state", form, g_free);
    fill_choices(form->builder);
    on_what(form);
    g_signal_connect_swapped(tri_part(form->builder, "what"), "notify::selected",
                             G_CALLBACK(on_what), form);
    g_signal_connect_swapped(tri_part(form->builder, "confirm"), "clicked", G_CALLBACK(on_confirm),
                             form);
    g_signal_connect_swapped(dialog, "close-request", G_CALLBACK(on_close), form);
    tri_present_dialog(dialog, parent);
    gtk_widget_grab_focus(tri_part(form->builder, "what"));
}
