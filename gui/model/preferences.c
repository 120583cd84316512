#include "gui/model/preferences.h"

#include "gui/scene/scene.h"

#define GROUP "window"

enum { RECENT_FILES = 10, LEAST_SIDE = 480, MOST_SIDE = 8192 };

static char *file_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "tricolor", "window.ini", nullptr);
}

static int read_number(GKeyFile *file, const char *key, int least, int most, int otherwise)
{
    int number = g_key_file_get_integer(file, GROUP, key, nullptr);
    return number >= least && number <= most ? number : otherwise;
}

static const char *read_word(GKeyFile *file, const char *key, const char *otherwise)
{
    g_autofree char *word = g_key_file_get_string(file, GROUP, key, nullptr);
    return g_intern_string(word ? g_strstrip(word) : otherwise);
}

static unsigned read_views(GKeyFile *file, const char *key)
{
    g_auto(GStrv) names = g_key_file_get_string_list(file, GROUP, key, nullptr, nullptr);
    unsigned views = 0;
    enum tri_view view;
    for (char **name = names; name && *name; name++)
        if (tri_view_named(*name, &view))
            views |= TRI_VIEW_BIT(view);
    return views;
}

static void write_views(GKeyFile *file, const char *key, unsigned views)
{
    const char *names[TRI_VIEWS];
    gsize count = 0;
    for (int view = 0; view < TRI_VIEWS; view++)
        if (views & TRI_VIEW_BIT(view))
            names[count++] = tri_view_name(view);
    g_key_file_set_string_list(file, GROUP, key, names, count);
}

void tri_preferences_load(struct tri_preferences *preferences)
{
    g_autofree char *path = file_path();
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, nullptr);
    GStrv recent = g_key_file_get_string_list(file, GROUP, "recent", nullptr, nullptr);
    *preferences = (struct tri_preferences){
        .width = read_number(file, "width", LEAST_SIDE, MOST_SIDE, 1600),
        .height = read_number(file, "height", LEAST_SIDE, MOST_SIDE, 900),
        .maximized = g_key_file_get_boolean(file, GROUP, "maximized", nullptr),
        .theme = read_word(file, "theme", "system"),
        .language = read_word(file, "language", "system"),
        .panel = read_word(file, "panel", ""),
        .text_percent =
            read_number(file, "text-percent", TRI_LEAST_TEXT_PERCENT, TRI_MOST_TEXT_PERCENT, 100),
        .reduced_motion = g_key_file_get_boolean(file, GROUP, "reduced-motion", nullptr),
        .views = read_views(file, "views"),
        .presented_views = read_views(file, "presented-views"),
        .recent = recent ? recent : g_new0(char *, 1),
    };
}

void tri_preferences_save(const struct tri_preferences *preferences)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_integer(file, GROUP, "width", preferences->width);
    g_key_file_set_integer(file, GROUP, "height", preferences->height);
    g_key_file_set_boolean(file, GROUP, "maximized", preferences->maximized);
    g_key_file_set_string(file, GROUP, "theme", preferences->theme);
    g_key_file_set_string(file, GROUP, "language", preferences->language);
    g_key_file_set_string(file, GROUP, "panel", preferences->panel);
    g_key_file_set_integer(file, GROUP, "text-percent", preferences->text_percent);
    g_key_file_set_boolean(file, GROUP, "reduced-motion", preferences->reduced_motion);
    write_views(file, "views", preferences->views);
    write_views(file, "presented-views", preferences->presented_views);
    g_key_file_set_string_list(file, GROUP, "recent", (const char *const *)preferences->recent,
                               g_strv_length(preferences->recent));

    g_autofree char *path = file_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) error = nullptr;
    g_mkdir_with_parents(folder, 0700);
    if (!g_key_file_save_to_file(file, path, &error))
        g_printerr("tricolor: the layout is not remembered: %s\n", error->message);
}

void tri_preferences_clear(struct tri_preferences *preferences)
{
    g_clear_pointer(&preferences->recent, g_strfreev);
}

void tri_preferences_add_recent(struct tri_preferences *preferences, const char *path)
{
    g_autofree char *uri = g_filename_to_uri(path, nullptr, nullptr);
    g_autoptr(GStrvBuilder) recent = g_strv_builder_new();
    g_strv_builder_add(recent, uri);
    int kept = 1;
    for (char **old = preferences->recent; *old && kept < RECENT_FILES; old++) {
        if (!g_str_equal(*old, uri)) {
            g_strv_builder_add(recent, *old);
            kept++;
        }
    }
    g_strfreev(preferences->recent);
    preferences->recent = g_strv_builder_end(recent);
}
