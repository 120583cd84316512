/* gui/panel/panel.h: the pages of the side panel. Each works only while it can be seen. */
#pragma once

#include "gui/widgets/parts.h"

GtkWidget *tri_inspector_new(TriDeck *deck);
GtkWidget *tri_event_list_new(TriDeck *deck);
GtkWidget *tri_stops_new(TriDeck *deck); /* breakpoints and bookmarks */

/* A check box that sets and clears one breakpoint. */
GtkWidget *tri_breakpoint_check_new(TriDeck *deck, enum tri_match match, uint64_t which);
