/* cli/window.h: where the window's program lies. */
#pragma once

#include <glib.h>

/* The path of tricolor-gui, or NULL and an error. */
char *cli_find_window(GError **error);
