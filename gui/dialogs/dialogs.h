/* gui/dialogs/dialogs.h: the dialogs. Each is modal, frees itself, and goes with its parent. */
#pragma once

#include "gui/widgets/parts.h"
#include "gui/widgets/stage.h"

/* Shows a dialog that Escape closes. */
void tri_present_dialog(GtkWindow *dialog, GtkWindow *parent);

/* Asks for a file to open or, given a suggested name, one to write. `chosen` is not called if
 * the user cancels. */
void tri_choose_file(GtkWindow *parent, const char *title, const char *suggestion,
                     void (*chosen)(void *data, const char *path), void *data);

typedef void tri_job_chosen(void *data, const struct tri_job *job, const char *name);
void tri_show_run_dialog(GtkWindow *parent, tri_job_chosen *chosen, void *data);

void tri_show_export_dialog(GtkWindow *parent, TriStage *stage);
void tri_show_go_to_dialog(GtkWindow *parent, TriDeck *deck);
void tri_show_glossary(GtkWindow *parent);

/* Reads a step number as the window writes it, such as "1,204". */
gboolean tri_parse_step(const char *text, uint64_t last, uint64_t *step);
