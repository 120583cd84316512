/* gui/model/page.h: a screenful of the event list. Nothing more of the list ever exists, so its
 * cost does not depend on the length of the recording. */
#pragma once

#include "trace/story/search.h"

enum { TRI_PAGE_MOST_LINES = 100 };

struct tri_line {
    uint64_t step;
    char *text;
};

struct tri_page {
    /* The request: `size` matching steps, of which `before` come before `anchor` if they can. */
    struct tri_recording *recording;
    struct tri_query query;
    uint64_t anchor;
    size_t size, before;

    /* The answer. No step from `first` to `last` matches without being listed. */
    struct tri_line lines[TRI_PAGE_MOST_LINES];
    size_t count;
    uint64_t first, last;
};

struct tri_page *tri_page_new(struct tri_recording *recording, const struct tri_query *query,
                              uint64_t anchor, size_t size, size_t before);
void tri_page_fill(struct tri_page *page, GCancellable *cancel); /* may search everything */
struct tri_page *tri_page_ref(struct tri_page *page);
void tri_page_unref(struct tri_page *page);
