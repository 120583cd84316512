/* gui/window/window.h: the window, which joins a deck to its widgets.
 *
 * Every command is an action named win.NAME, which buttons, menus and keys all activate.
 * Widgets are translated as they are built, so on "language-chosen" the window's owner replaces it.
 */
#pragma once

#include "gui/model/preferences.h"
#include "gui/widgets/parts.h"
#include "gui/widgets/stage.h"

#define TRI_TYPE_WINDOW (tri_window_get_type())
G_DECLARE_FINAL_TYPE(TriWindow, tri_window, TRI, WINDOW, AdwWindow)

struct _TriWindow {
    AdwWindow parent;
    TriDeck *deck;
    GActionMap *actions;
    struct tri_preferences preferences;
    GtkCssProvider *colors;
    gboolean presenting, panel_presented;
    unsigned guided_views; /* while not 0, shown in place of the remembered ones */
    char *requested_path;  /* what was last opened, to try again after a failure */
    GCancellable *saving;
    guint notice_timer;

    TriStage *stage;
    GtkWidget *banner;

    /* From window.ui. */
    GtkWidget *header, *panel, *blackout, *notice;
    AdwWindowTitle *title;
    GtkStack *screens, *pages;
    AdwStatusPage *waiting;
    GtkBox *column;
    GtkPaned *paned;
    GtkMenuButton *views_button;
    GMenu *recent, *views, *collectors, *safeguards;
};

/* Starts GTK. False if there is no display. */
gboolean tri_gui_init(void);

TriWindow *tri_window_new(void); /* shown, and empty */

/* The path "-" is standard input. */
void tri_window_open(TriWindow *window, const char *path);
void tri_window_compare(TriWindow *window, const char *before, const char *after);
void tri_window_run(TriWindow *window, const struct tri_job *job, const char *name);
void tri_window_guide_views(TriWindow *window, unsigned views);
void tri_window_notice(TriWindow *window, const char *text);
void tri_window_complain(TriWindow *window, const char *heading, const char *text);

/* ---- For the files of this folder, and the course ---- */

/* An action's handler, which gets its target if it has one. */
struct tri_command {
    const char *name;
    void (*run)(TriWindow *window, GVariant *target);
    const char *target_type;
    const char *state; /* the first, as GVariant text; nullptr if it has none */
    gboolean needs_recording;
};

void tri_window_add_commands(TriWindow *window, const struct tri_command *commands, size_t count);

/* Adds a check item, one of a family whose `activate` handler tells them apart by name. */
void tri_window_add_check(TriWindow *window, GMenu *menu, const char *label, const char *name,
                          GCallback activate);
void tri_window_enable(TriWindow *window, const char *name, gboolean enabled);
void tri_window_set_state(TriWindow *window, const char *name, GVariant *state);

/* Goes back to the recording, if the start page covers one. */
gboolean tri_window_leave_start_page(TriWindow *window);

void tri_window_show_analysis(TriWindow *window, gboolean shown);
gboolean tri_window_clear_stretches(TriWindow *window); /* false if there were none */

void tri_analysis_commands_init(TriWindow *window);
void tri_file_commands_init(TriWindow *window);
void tri_move_commands_init(TriWindow *window);
void tri_look_commands_init(TriWindow *window);
void tri_collector_commands_init(TriWindow *window);
void tri_keys_init(TriWindow *window);

void tri_show_shortcuts(GtkWindow *parent);
