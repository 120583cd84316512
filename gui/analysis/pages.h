/* gui/analysis/pages.h: the pages of the report, and the parts that they are built from.
 *
 * A page shows finished studies and never changes: for new studies it is built again. */
#pragma once

#include "gui/model/study.h"
#include "gui/widgets/parts.h"

/* Each of these is about one study, which is of the deck's `side`. */
GtkWidget *tri_verdict_page_new(struct tri_study *study, int side);
GtkWidget *tri_assists_page_new(struct tri_study *study, int side);
GtkWidget *tri_cycles_page_new(struct tri_study *study, int side);
GtkWidget *tri_prediction_page_new(struct tri_study *study, int side);
GtkWidget *tri_heap_page_new(struct tri_study *study, int side);

/* `after` is nullptr unless two are compared. */
GtkWidget *tri_measures_page_new(const struct tri_study *before, const struct tri_study *after);

/* ---- table.c ---- */

GtkBox *tri_stack_of_sheets_new(void);

/* Appends an empty table to a sheet. */
GtkGrid *tri_table_add(GtkWidget *sheet);

/* These fill a cell and return it. Text takes the spare width; `css_class` may be nullptr. */
GtkWidget *tri_table_text(GtkGrid *table, int column, int row, const char *text,
                          const char *css_class);
GtkWidget *tri_table_number(GtkGrid *table, int column, int row, const char *text,
                            const char *css_class);
GtkWidget *tri_table_bar(GtkGrid *table, int column, int row, double share);

/* A button that takes the timeline to a step. */
GtkWidget *tri_show_step_button_new(const char *label, int side, uint64_t step);
