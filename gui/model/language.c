#include "gui/model/language.h"

#include <glib.h>
#include <libintl.h>
#include <locale.h>

/* The first call adds LANGUAGE to the environment and later ones only replace its value, which
 * glibc does without freeing anything that another thread may be reading. */
void tri_language_use(const char *language)
{
    static const char *system_language;
    if (!system_language)
        system_language = g_intern_string(g_getenv("LANGUAGE") ?: "");
    gboolean follows_system = g_str_equal(language, "system");
    g_setenv("LANGUAGE", follows_system ? system_language : language, TRUE);

    /* gettext ignores LANGUAGE in the C locale. */
    if (!follows_system && g_str_equal(setlocale(LC_MESSAGES, NULL), "C"))
        setlocale(LC_MESSAGES, "C.UTF-8");
    textdomain(textdomain(NULL)); /* makes gettext forget what it has looked up */
}
