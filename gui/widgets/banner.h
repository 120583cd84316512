/* gui/widgets/banner.h: the strip that says a recording is loading, live, cut short or damaged. */
#pragma once

#include "gui/widgets/parts.h"

GtkWidget *tri_banner_new(TriDeck *deck);
const char *tri_banner_text(GtkWidget *banner); /* nullptr while it is hidden */
