/* cli/window.c: find tricolor-gui relative to this executable, never through PATH, so that a
 * build tree and an installation each use their own. */
#include "cli/window.h"

char *cli_find_window(GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return nullptr;
    g_autofree char *folder = g_path_get_dirname(self);
    const char *const places[] = {"tricolor-gui", "../gui/tricolor-gui"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_canonicalize_filename(places[i], folder);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                "the window, tricolor-gui, was not built or installed along with %s", self);
    return nullptr;
}

char *cli_find_working_window(GError **error)
{
    g_autofree char *window = cli_find_window(error);
    int ending;
    if (!window ||
        !g_spawn_sync(nullptr, (char *[]){window, (char *)"--try-display", nullptr}, nullptr,
                      G_SPAWN_DEFAULT, nullptr, nullptr, nullptr, nullptr, &ending, error))
        return nullptr;
    if (g_spawn_check_wait_status(ending, nullptr))
        return g_steal_pointer(&window);
    g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
                        "--live needs the window, so nothing was run; -o FILE records without it");
    return nullptr;
}
