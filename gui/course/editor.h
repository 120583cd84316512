/* gui/course/editor.h: a text view for scenarios, with highlighting and errors in place. */
#pragma once

#include <gtksourceview/gtksource.h>

#include "gui/scene/theme.h"
#include "trace/replay/state.h"

GtkTextView *tri_editor_new(void);
void tri_editor_set_theme(GtkTextView *editor, const struct tri_theme *theme);

char *tri_editor_text(GtkTextView *editor);
void tri_editor_set_text(GtkTextView *editor, const char *text); /* forgets the history of edits */

/* Places count from 1. Line 0 takes the mark away. */
void tri_editor_mark_error(GtkTextView *editor, unsigned line, unsigned column);
void tri_editor_go_to_error(GtkTextView *editor);

/* Tints the line at which each goroutine stands; none if `state` is nullptr. */
void tri_editor_mark_goroutines(GtkTextView *editor, const struct tri_state *state);
