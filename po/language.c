#include "po/language.h"

#include <glib.h>
#include <libintl.h>
#include <locale.h>

#define DOMAIN "tricolor"

/* Relative to the executable, so that a build tree and an installation each use their own. */
static void bind_catalog(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", nullptr);
    if (!self)
        return;
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *built = g_canonicalize_filename("../po", folder);
    g_autofree char *installed = g_canonicalize_filename(LOCALEDIR_FROM_BINDIR, folder);
    bindtextdomain(DOMAIN, g_file_test(built, G_FILE_TEST_IS_DIR) ? built : installed);
    bind_textdomain_codeset(DOMAIN, "UTF-8");
}

/* gettext ignores LANGUAGE in the C locale, and that is what a program is left in when it asks for
 * a locale that was never generated. */
static void leave_c_locale(int category)
{
    if (g_str_equal(setlocale(category, nullptr), "C"))
        (void)setlocale(category, "C.UTF-8");
}

/* The first call adds LANGUAGE to the environment and later ones only replace its value, which
 * glibc does without freeing anything that another thread may be reading. */
void tri_language_use(const char *language)
{
    static const char *system_language;
    if (!system_language) {
        system_language = g_intern_string(g_getenv("LANGUAGE") ?: "");
        /* GLib settles for good, at its first look-up, whether to translate .ui files. Once we
         * have a domain it would say no in English, and the language menu could not undo that. */
        (void)g_dgettext(nullptr, "");
        bind_catalog();
    }
    gboolean follows_system = g_str_equal(language, "system");
    g_setenv("LANGUAGE", follows_system ? system_language : language, TRUE);

    /* GLib reads the wish from LANGUAGE, LC_ALL, LC_MESSAGES or LANG, granted or not. */
    const char *wish = g_get_language_names()[0];
    if (!g_str_equal(wish, "C") && !g_str_has_prefix(wish, "C.") && !g_str_equal(wish, "POSIX")) {
        g_setenv("LANGUAGE", wish, !*g_getenv("LANGUAGE"));
        leave_c_locale(LC_MESSAGES);
        leave_c_locale(LC_CTYPE);
    }
    textdomain(DOMAIN); /* also makes gettext forget what it has looked up */
}
