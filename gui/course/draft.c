#include "gui/course/draft.h"

#include <glib/gstdio.h>

#include "lessons/scenario.h"

static char *bytes_of(const char *path)
{
    char *bytes;
    return path && g_file_get_contents(path, &bytes, nullptr, nullptr) ? bytes : nullptr;
}

static void remember(struct tri_text_file *file, const char *path, const char *text,
                     const char *bytes)
{
    struct tri_text_file now = {g_strdup(path), g_strdup(text), g_strdup(bytes)};
    tri_text_file_forget(file);
    *file = now;
}

gboolean tri_text_file_read(struct tri_text_file *file, const char *path, GError **error)
{
    g_autofree char *text = tri_scenario_read(path, error);
    if (!text)
        return FALSE;
    g_autofree char *bytes = bytes_of(path);
    remember(file, path, text, bytes);
    return TRUE;
}

/* Unlike a plain rename, this keeps the file's permissions and follows a link. */
gboolean tri_text_file_write(struct tri_text_file *file, const char *path, const char *text,
                             GError **error)
{
    g_autoptr(GFile) place = g_file_new_for_path(path);
    if (!g_file_replace_contents(place, text, strlen(text), nullptr, FALSE, G_FILE_CREATE_NONE,
                                 nullptr, nullptr, error))
        return FALSE;
    remember(file, path, text, text);
    return TRUE;
}

gboolean tri_text_file_is_ours(const struct tri_text_file *file)
{
    g_autofree char *bytes = bytes_of(file->path);
    return bytes && g_strcmp0(bytes, file->bytes) == 0;
}

void tri_text_file_forget(struct tri_text_file *file)
{
    g_clear_pointer(&file->path, g_free);
    g_clear_pointer(&file->text, g_free);
    g_clear_pointer(&file->bytes, g_free);
}

/* ---- Drafts ---- */

static char *drafts_folder(void)
{
    return g_build_filename(g_get_user_state_dir(), "tricolor", "drafts", nullptr);
}

gboolean tri_draft_keep(struct tri_text_file *draft, const char *text, GError **error)
{
    if (tri_text_file_is_ours(draft))
        return tri_text_file_write(draft, draft->path, text, error);
    g_autofree char *folder = drafts_folder(), *id = g_uuid_string_random();
    g_autofree char *path = g_strdup_printf("%s/%s.scenario", folder, id);
    g_mkdir_with_parents(folder, 0700); /* if this fails, writing says why */
    return tri_text_file_write(draft, path, text, error);
}

void tri_draft_discard(struct tri_text_file *draft)
{
    if (tri_text_file_is_ours(draft))
        g_remove(draft->path);
    tri_text_file_forget(draft);
}

static int newest_first(const void *a, const void *b)
{
    g_autoptr(GDateTime) first = g_file_info_get_modification_date_time(*(GFileInfo *const *)a);
    g_autoptr(GDateTime) second = g_file_info_get_modification_date_time(*(GFileInfo *const *)b);
    return g_date_time_compare(second, first);
}

GPtrArray *tri_drafts_list(void)
{
    g_autofree char *path = drafts_folder();
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    g_autoptr(GFileEnumerator) files =
        g_file_enumerate_children(folder, "standard::name,time::*", 0, nullptr, nullptr);
    GPtrArray *drafts = g_ptr_array_new_with_free_func(g_object_unref);
    GFileInfo *info;
    while (files && g_file_enumerator_iterate(files, &info, nullptr, nullptr, nullptr) && info)
        if (g_str_has_suffix(g_file_info_get_name(info), ".scenario"))
            g_ptr_array_add(drafts, g_object_ref(info));
    g_ptr_array_sort(drafts, newest_first);
    return drafts;
}

char *tri_draft_path(GFileInfo *draft)
{
    g_autofree char *folder = drafts_folder();
    return g_build_filename(folder, g_file_info_get_name(draft), nullptr);
}
