/* samples/catalog.h: the sample programs, for whoever lists or starts them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Each is a program that takes its size as its one optional argument, and its settings from
 * TRICOLOR_* variables. */
struct tri_sample {
    const char *name;
    const char *summary; /* one line, marked for translation */
    int64_t watch_size;  /* small enough to follow in the window; the default is for measuring */
    bool takes_file;     /* the argument may be a file instead */
};

extern const struct tri_sample tri_samples[];
extern const size_t tri_sample_count;

const struct tri_sample *tri_sample_find(const char *name); /* nullptr if there is none */

/* The sample's program, in the build tree or the installation that the caller runs from, or nullptr
 * if it is not there. Release it with g_free(). */
char *tri_sample_path(const struct tri_sample *sample);
