/* cli/programs.c: find companions relative to this executable, never through PATH, so that a
 * build tree and an installation each use their own. */
#include "cli/programs.h"

/* The first executable among `places`, which are relative to the folder of `tricolor`. */
static char *find_program(const char *name, const char *const *places, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(self);
    for (; *places; places++) {
        g_autofree char *path = g_build_filename(folder, *places, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_canonicalize_filename(path, NULL);
    }
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                "the program '%s' was not built or installed along with %s", name, self);
    return NULL;
}

char *cli_find_window(GError **error)
{
    return find_program("tricolor-gui", (const char *[]){".", "../gui", NULL}, error);
}
