/* gui/widgets/words.h: phrases that several widgets show. Free each result with g_free(). */
#pragma once

#include "gui/model/deck.h"
#include "trace/story/glossary.h"

/* A glossary entry as Pango markup; nullptr for an unknown or nullptr key. */
char *tri_term_markup(const char *key);

/* These are plain text. */
char *tri_thing_title(const struct tri_state *state, struct tri_thing thing);
char *tri_breakpoint_title(const struct tri_state *state, enum tri_match match, uint64_t which);
char *tri_collector_title(const char *collector);      /* "go1.26" is "Go 1.26" */
char *tri_design_title(const struct tri_state *state); /* its release, marker and knock-outs */
char *tri_speed_title(int speed);

const struct tri_term *tri_node_term(enum tri_node node);
