/* gui/course/cover.h: the picture that stands for a lesson or a puzzle, drawn from its run. */
#pragma once

#include <gtk/gtk.h>

#include "gui/scene/theme.h"

enum { TRI_COVER_WIDTH = 204, TRI_COVER_HEIGHT = 116 };

/* These block while they make the run, and suit any thread. nullptr if it cannot be made; opening
 * the lesson then says why. */
GdkTexture *tri_lesson_cover(const char *name, const struct tri_theme *theme, GCancellable *cancel);
GdkTexture *tri_puzzle_cover(const char *name, const struct tri_theme *theme);
