/* lessons/course/catalog.c: the shipped lessons as contents.txt orders them, then the user's. */
#include <glib/gi18n.h>

#include "lessons/course/script.h"

static const struct {
    const char *name, *title;
} shipped_groups[] = {
    {"basics", N_("Basics")},
    {"concurrency", N_("Concurrency")},
    {"termination", N_("Termination")},
    {"afterwards", N_("After Marking")},
    {"cost", N_("Cost")},
    {"history", N_("History")},
    {"quiz", N_("Quiz")},
};

char *tri_own_lessons_folder(void)
{
    return g_build_filename(g_get_user_data_dir(), "tricolor", "lessons", nullptr);
}

static void free_group(void *data)
{
    struct tri_lesson_group *group = data;
    g_ptr_array_unref(group->lessons);
    g_free(group);
}

static void add_group(struct tri_catalog *catalog, const char *name, const char *title,
                      char **lessons)
{
    struct tri_lesson_group *group = g_new(struct tri_lesson_group, 1);
    *group = (struct tri_lesson_group){
        name, title, g_ptr_array_new_with_free_func((GDestroyNotify)tri_lesson_unref)};
    for (char **what = lessons; what && *what; what++) {
        g_autoptr(GError) error = nullptr;
        struct tri_lesson *lesson = tri_lesson_load(*what, &error);
        if (lesson)
            g_ptr_array_add(group->lessons, lesson);
        else
            g_ptr_array_add(catalog->problems, g_strdup(error->message));
    }
    if (group->lessons->len)
        g_ptr_array_add(catalog->groups, group);
    else
        free_group(group);
}

static void add_shipped(struct tri_catalog *catalog)
{
    g_autoptr(GFile) folder = tri_shipped_lessons();
    g_autoptr(GFile) file = g_file_get_child(folder, "contents.txt");
    g_autofree char *contents = tri_lesson_read(file, nullptr);
    g_auto(GStrv) lines = g_strsplit(contents, "\n", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(shipped_groups); i++) {
        for (char **line = lines; *line; line++) {
            g_auto(GStrv) words = g_strsplit(*line, " ", -1);
            if (g_strcmp0(words[0], shipped_groups[i].name) == 0)
                add_group(catalog, shipped_groups[i].name, _(shipped_groups[i].title), words + 1);
        }
    }
}

/* NAME.LANGUAGE.md is a translation if NAME.md stands beside it. */
static bool is_translation(const char *path)
{
    g_autofree char *stem = g_strndup(path, strlen(path) - strlen(".md"));
    char *dot = strrchr(strrchr(stem, '/'), '.');
    if (!dot)
        return false;
    *dot = '\0';
    g_autofree char *original = g_strconcat(stem, ".md", nullptr);
    return g_file_test(original, G_FILE_TEST_EXISTS);
}

static int compare_paths(const void *a, const void *b)
{
    g_autofree char *first = g_filename_display_name(*(char *const *)a);
    g_autofree char *second = g_filename_display_name(*(char *const *)b);
    g_autofree char *first_key = g_utf8_collate_key_for_filename(first, -1);
    g_autofree char *second_key = g_utf8_collate_key_for_filename(second, -1);
    return strcmp(first_key, second_key);
}

static void add_own(struct tri_catalog *catalog)
{
    g_autofree char *folder = tri_own_lessons_folder();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, nullptr);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, true);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, nullptr);
        g_autofree char *lower = g_ascii_strdown(name, -1);
        if (name[0] != '.' && g_str_has_suffix(lower, ".md") && !is_translation(path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, compare_paths);
    add_group(catalog, "own", _("Your Lessons"), (char **)paths->pdata);
}

struct tri_catalog *tri_catalog_load(void)
{
    struct tri_catalog *catalog = g_new(struct tri_catalog, 1);
    catalog->groups = g_ptr_array_new_with_free_func(free_group);
    catalog->problems = g_ptr_array_new_with_free_func(g_free);
    add_shipped(catalog);
    add_own(catalog);
    return catalog;
}

void tri_catalog_free(struct tri_catalog *catalog)
{
    g_ptr_array_unref(catalog->groups);
    g_ptr_array_unref(catalog->problems);
    g_free(catalog);
}

struct tri_lesson *tri_catalog_next(const struct tri_catalog *catalog, const char *name)
{
    bool found = false;
    for (unsigned i = 0; i < catalog->groups->len; i++) {
        const struct tri_lesson_group *group = catalog->groups->pdata[i];
        for (unsigned j = 0; j < group->lessons->len; j++) {
            struct tri_lesson *lesson = group->lessons->pdata[j];
            if (found)
                return lesson;
            found = g_str_equal(lesson->name, name);
        }
    }
    return nullptr;
}
