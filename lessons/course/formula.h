/* lessons/course/formula.h: arithmetic on what a run shows.
 *
 *     sum(cycle-end.assist_ns) / time          goal >= 2 * heap_marked */
#pragma once

#include "lessons/course/take.h"
#include "lessons/course/value.h"

struct tri_scope {
    struct tri_spot spot;
    GHashTable *values;    /* what `let` has set: from a name in lower case to a struct tri_value */
    GStringChunk *strings; /* keeps the texts of values */
};

/* Evaluates the formula that `*text` begins with, and steps over it. */
bool tri_formula_read(const char **text, const struct tri_scope *scope, struct tri_value *value,
                      GError **error);

/* The same for a text that holds nothing else. */
bool tri_formula_value(const char *text, const struct tri_scope *scope, struct tri_value *value,
                       GError **error);

/* As a lesson shows it: 1,024 or 3.5 MiB or 65 µs or 25.0%. */
char *tri_value_text(struct tri_value value);
