/* gui/widgets/transport.h: the buttons that move through a recording, and where it stands. */
#pragma once

#include "gui/widgets/parts.h"

GtkWidget *tri_transport_new(TriDeck *deck, GtkOrientation orientation);
