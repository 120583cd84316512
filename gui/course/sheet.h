/* gui/course/sheet.h: the playground's text: which file it is from, opening, saving and drafts. */
#pragma once

#include "gui/course/draft.h"
#include "gui/window/window.h"

struct tri_sheet {
    TriWindow *window;
    GtkTextView *editor;
    GtkLabel *name;
    GMenu *examples, *drafts;
    void (*replaced)(void *owner); /* the user has opened another text */
    void *owner;

    struct tri_text_file saved, draft; /* `saved` has no path if it is an example */
    guint keeping;
    gboolean warned; /* that the text cannot be kept */
};

/* The fields up to `owner` must be set. Adds the actions new, open, save, save-as, example and
 * draft. */
void tri_sheet_init(struct tri_sheet *sheet, GActionMap *actions, GtkMenuButton *menu_button);
void tri_sheet_clear(struct tri_sheet *sheet);

/* Fails, and tells the user, if the old text would be lost. */
gboolean tri_sheet_replace(struct tri_sheet *sheet, const char *text, gboolean unsaved);

/* Writes the draft now. False if it cannot, the first time only, and the user is told. */
gboolean tri_sheet_may_go(struct tri_sheet *sheet);
