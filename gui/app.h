/* gui/app.h: the one window of a process, with the course in it, in the chosen language. */
#pragma once

#include "gui/window/window.h"

/* Shows an empty window and keeps it in `slot`, which is nullptr once it is closed. A change of
 * language puts another window there, on the same step of the same recording. */
void tri_app_start(TriWindow **slot);
