/* cli/settings.h: the options that set up a collector, shared by the commands that run one. */
#pragma once

#include <glib.h>
#include <tricolor.h>

/* For cli_parse(): --procs, --collector, --without, --set and the rest. The library validates
 * each as it is parsed. `chosen`, an array that frees strings, receives them as "name=value",
 * with the collector first, so that other settings refine it wherever they stood. */
GOptionGroup *cli_settings_options(GPtrArray *chosen);

/* The last value chosen for a setting, or nullptr. */
const char *cli_settings_find(const GPtrArray *chosen, const char *name);

/* Lays the chosen settings over `settings`, and checks that they make a collector together.
 * `settings` may point into `chosen` afterwards. */
bool cli_settings_apply(const GPtrArray *chosen, struct tri_settings *settings, GError **error);

/* Adds the chosen settings to an environment, as TRICOLOR_* variables. Takes over `environment`. */
GStrv cli_settings_export(const GPtrArray *chosen, GStrv environment);
