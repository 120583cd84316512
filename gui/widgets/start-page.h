/* gui/widgets/start-page.h: everything that can be opened, on one page. */
#pragma once

#include "gui/widgets/parts.h"

/* `recent` is a list of URIs. With a `failure`, the page begins by saying what went wrong. */
GtkWidget *tri_start_page_new(GStrv recent, const char *failure, gboolean can_retry);
