/* trace/replay/archive.h: every stretch of every lane, in a temporary file.
 *
 * The lanes in memory are blended once they grow long. This gives the exact stretches back for a
 * close look. If the file cannot be written, close looks are blended too. */
#pragma once

#include "trace/replay/timeline.h"

/* A P's activity from here until its next stretch. */
struct tri_stretch {
    struct tri_moment begin;
    uint32_t g;
    uint16_t activity, mixed;
};

struct tri_archive *tri_archive_new(void);
void tri_archive_free(struct tri_archive *archive);
void tri_archive_add(struct tri_archive *archive, int p, const struct tri_stretch *stretch);

/* A part of the lane that covers the range, or nullptr if that would be long. */
GArray *tri_archive_read(const struct tri_archive *archive, int p, struct tri_range range);
