/* cli/programs.h: where the programs that come with `tricolor` lie. */
#pragma once

#include <glib.h>

/* The path of tricolor-gui, or NULL and an error. */
char *cli_find_window(GError **error);
