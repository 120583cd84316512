/* gui/course/card.h: the card on which a lesson or a puzzle speaks: text, numbered choices and a
 * row of buttons. */
#pragma once

#include <gtk/gtk.h>

#define TRI_TYPE_CARD (tri_card_get_type())
G_DECLARE_FINAL_TYPE(TriCard, tri_card, TRI, CARD, GtkBox)

/* "chosen" (unsigned index) is emitted when a choice is clicked or its digit is pressed. */
TriCard *tri_card_new(void);

/* Takes away the text and the choices. */
void tri_card_clear(TriCard *card);

/* The line over the buttons; with a negative fraction there is no bar. */
void tri_card_set_status(TriCard *card, const char *text, double fraction);

/* Each adds a paragraph, unless the text is empty. The classes are in ui/course.css. */
void tri_card_add_text(TriCard *card, const char *text, const char *css_class);
void tri_card_add_markup(TriCard *card, const char *markup, const char *css_class);

/* Small text over the choices. */
void tri_card_add_reminder(TriCard *card, const char *markup);

enum tri_choice_look { TRI_CHOICE_OPEN, TRI_CHOICE_HINTED, TRI_CHOICE_RIGHT, TRI_CHOICE_WRONG };

void tri_card_add_choice(TriCard *card, unsigned index, const char *markup,
                         enum tri_choice_look look);

/* A button stays until the card goes. `clicked` gets `data` as its first argument. */
GtkWidget *tri_card_add_button(TriCard *card, const char *label, const char *tooltip,
                               GCallback clicked, void *data);
GtkWidget *tri_card_add_link(TriCard *card, const char *label, GCallback clicked, void *data);

/* Gives the text the focus, so that a screen reader reads it. */
void tri_card_announce(TriCard *card);

/* A digit chooses. Returns whether the key was one, and there are choices to make. */
gboolean tri_card_press_digit(TriCard *card, guint key);

/* Scrolls on, if there is more below, since a clicker cannot. */
gboolean tri_card_scroll_on(TriCard *card);

/* Upright, the choices are under the text; otherwise beside it. */
void tri_card_set_upright(TriCard *card, gboolean upright);
gboolean tri_card_is_upright(TriCard *card);
int tri_card_height_for(TriCard *card, int width); /* to show everything without scrolling */
