/* gui/widgets/parts.h: small helpers for building widgets.
 *
 * A widget that needs no class of its own is built from a .ui file. Its state is a plain struct
 * that lives as long as it does. */
#pragma once

#include <adwaita.h>

#include "gui/model/deck.h"

GtkBuilder *tri_builder_new(const char *name); /* of gui/ui/NAME.ui */

static inline void *tri_part(GtkBuilder *builder, const char *id)
{
    return gtk_builder_get_object(builder, id);
}

/* Returns the builder's "root" as a new widget. */
GtkWidget *tri_part_root(GtkBuilder *builder);

/* The same, and it owns `state`. After each change to the deck it calls `update`, until it is
 * destroyed. */
GtkWidget *tri_part_attach(GtkBuilder *builder, TriDeck *deck, void *state,
                           void (*update)(void *state, unsigned changes), GDestroyNotify free);
void *tri_part_state(GtkWidget *root);

/* Plain text that wraps. */
GtkWidget *tri_text_new(const char *text, const char *css_class);

/* A card with a heading: a vertical box to append to. */
GtkWidget *tri_sheet_new(const char *heading);

void tri_set_css_class(GtkWidget *widget, const char *css_class, gboolean set);
void tri_spin(GtkSpinner *spinner, gboolean spinning);
void tri_box_clear(GtkBox *box);

/* Menus take an underscore for a mnemonic; this keeps `text` as it is. */
void tri_menu_add(GMenu *menu, const char *text, const char *action, GVariant *target);

/* A line of text with its step's number, which jumps there. */
GtkWidget *tri_step_link_new(const char *text, int side, uint64_t step);
