/* cli/window.h: where the window's program lies. */
#pragma once

#include <glib.h>

/* The path of tricolor-gui, or nullptr and an error. */
char *cli_find_window(GError **error);

/* The same, but only if it can open a display. */
char *cli_find_working_window(GError **error);
