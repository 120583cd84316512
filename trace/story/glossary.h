/* trace/story/glossary.h: every term that the window uses, explained once. */
#pragma once

#include <stddef.h>

/* Pass `title` and `meaning` through _(). */
struct tri_term {
    const char *key; /* lower case with hyphens, such as "barrier-buffer" */
    const char *title, *meaning;
};

extern const struct tri_term tri_glossary[];
extern const size_t tri_glossary_size;

/* By key, ignoring case and taking a space or _ for a hyphen; nullptr if there is none. Each
 * flowchart node has a term, "node-" and its word. */
const struct tri_term *tri_glossary_find(const char *key);
