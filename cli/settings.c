/* cli/settings.c: options to settings. Only the library knows which values are good. */
#include "cli/settings.h"

#include <string.h>

static char *name_of(const char *setting)
{
    return g_strndup(setting, strcspn(setting, "="));
}

static const char *value_of(const char *setting)
{
    return strchr(setting, '=') + 1;
}

static bool refuse(const struct tri_error *reason, GError **error)
{
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, reason->message);
    return false;
}

static bool apply(const char *setting, struct tri_settings *settings, GError **error)
{
    g_autofree char *name = name_of(setting);
    struct tri_error reason;
    return tri_settings_set(settings, name, value_of(setting), &reason) || refuse(&reason, error);
}

static bool choose(GPtrArray *chosen, const char *name, const char *value, GError **error)
{
    if (g_str_equal(name, "trace") || g_str_equal(name, "trace-fd")) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "use -o to say where the recording goes, not --set %s", name);
        return false;
    }
    /* The environment has room for one value a name, so knock-outs are gathered in one list. */
    const char *earlier = g_str_equal(name, "without") ? cli_settings_find(chosen, name) : nullptr;
    g_autofree char *setting =
        g_strconcat(name, "=", value, earlier ? "," : nullptr, earlier, nullptr);

    struct tri_settings scratch;
    tri_settings_init(&scratch);
    if (!apply(setting, &scratch, error))
        return false;
    for (unsigned i = 0; i < chosen->len; i++)
        if (strncmp(chosen->pdata[i], setting, strlen(name) + 1) == 0)
            g_ptr_array_remove_index(chosen, i);
    g_ptr_array_insert(chosen, g_str_equal(name, "collector") ? 0 : -1, g_steal_pointer(&setting));
    return true;
}

static gboolean on_named(const char *option, const char *value, void *chosen, GError **error)
{
    return choose(chosen, option + strlen("--"), value, error);
}

static gboolean on_set(const char *option, const char *setting, void *chosen, GError **error)
{
    if (!strchr(setting, '=')) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "%s takes NAME=VALUE, such as workbuf-size=4, not '%s'", option, setting);
        return false;
    }
    g_autofree char *written = name_of(setting);
    g_autofree char *name = g_strdelimit(g_ascii_strdown(written, -1), "_", '-');
    return choose(chosen, name, value_of(setting), error);
}

GOptionGroup *cli_settings_options(GPtrArray *chosen)
{
    /* As file names, values are passed on byte for byte, whatever the locale. */
#define SETTING(name, callback, value, help)                                          \
    {                                                                                 \
        name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, callback, help, value \
    }
    static const GOptionEntry entries[] = {
        SETTING("detail", on_named, "LEVEL", "What to record: phases, objects or graph"),
        SETTING("seed", on_named, "N", "Run on one thread, the same way every time"),
        SETTING("procs", on_named, "N", "Number of Ps, like GOMAXPROCS"),
        SETTING("gogc", on_named, "N|off", "Heap growth between cycles, in percent"),
        SETTING("memory-limit", on_named, "SIZE", "Soft limit, such as 64MiB, like GOMEMLIMIT"),
        SETTING("collector", on_named, "RELEASE", "The design of a Go release, go1.0 to go1.26"),
        SETTING("marker", on_named, "KIND", "green-tea or object"),
        SETTING("without", on_named, "SAFEGUARD", "Knock out a safeguard; may be repeated"),
        SETTING("set", on_set, "NAME=VALUE", "Any setting of the library; may be repeated"),
        G_OPTION_ENTRY_NULL,
    };
#undef SETTING
    GOptionGroup *group = g_option_group_new(nullptr, nullptr, nullptr, chosen, nullptr);
    g_option_group_add_entries(group, entries);
    return group;
}

const char *cli_settings_find(const GPtrArray *chosen, const char *name)
{
    for (unsigned i = 0; i < chosen->len; i++) {
        g_autofree char *candidate = name_of(chosen->pdata[i]);
        if (g_str_equal(candidate, name))
            return value_of(chosen->pdata[i]);
    }
    return nullptr;
}

bool cli_settings_apply(const GPtrArray *chosen, struct tri_settings *settings, GError **error)
{
    for (unsigned i = 0; i < chosen->len; i++)
        if (!apply(chosen->pdata[i], settings, error))
            return false;
    struct tri_error reason;
    return tri_settings_check(settings, &reason) || refuse(&reason, error);
}

GStrv cli_settings_export(const GPtrArray *chosen, GStrv environment)
{
    for (unsigned i = 0; i < chosen->len; i++) {
        g_autofree char *name = g_strdelimit(name_of(chosen->pdata[i]), "-", '_');
        g_autofree char *upper = g_ascii_strup(name, -1);
        g_autofree char *variable = g_strconcat("TRICOLOR_", upper, nullptr);
        environment = g_environ_setenv(environment, variable, value_of(chosen->pdata[i]), TRUE);
    }
    return environment;
}
