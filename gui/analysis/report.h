/* gui/analysis/report.h: the analysis of what the deck shows, or of the stretch selected in it. */
#pragma once

#include "gui/widgets/parts.h"

/* It studies nothing until it is on the screen. */
GtkWidget *tri_report_new(TriDeck *deck);
