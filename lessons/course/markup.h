/* lessons/course/markup.h: Markdown's prose as Pango markup, and the figures in it. */
#pragma once

#include <cmark.h>
#include <glib.h>

/* Appends a block, after a blank line unless it is the first. */
void tri_markup_append(GString *markup, cmark_node *block);

/* Its words alone, on one line. */
char *tri_markup_plain(cmark_node *block);

/* Replaces each {name} by its text in `figures`. A name that is not there is an error, except in
 * code, where braces are common. */
char *tri_markup_fill(const char *markup, GHashTable *figures, GError **error);
