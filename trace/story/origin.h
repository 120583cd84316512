/* trace/story/origin.h: how a P came by the pointer to an object that it shades. */
#pragma once

#include "trace/story/label.h"

struct tri_origin {
    enum tri_source source;
    bool has_link; /* the very slot was found, which takes graph detail */
    struct tri_link
        link;         /* its owner is the object being scanned, even if the slot was not found */
    bool overwritten; /* in a flush: the pointer was a store's old value, not its new one */
};

/* `before` is the state before the shade, and `index` its P. Looks at a bounded number of slots. */
struct tri_origin tri_find_origin(const struct tri_state *before, int index, uint64_t object);

/* One sentence: who shaded the object, and through what. */
struct tri_sentence {
    char text[512];
};
struct tri_sentence tri_tell_origin(const struct tri_state *before, int index, uint64_t id);

G_GNUC_PRINTF(1, 2) struct tri_sentence tri_sentence(const char *format, ...);
