/* trace/read/spool.h: copy a pipe or a gzip stream, on demand, to a file that can be sought. */
#pragma once

#include "trace/read/input.h"

struct tri_spool;

/* Borrows `source` and `name`. Gzip is recognised and inflated. */
struct tri_spool *tri_spool_open(int source, const char *name, GError **error);
void tri_spool_free(struct tri_spool *spool);

int tri_spool_fd(const struct tri_spool *spool);
uint64_t tri_spool_consumed(const struct tri_spool *spool); /* bytes of the source */

/* Copies until the file has `size` bytes or the source ends. False, with `error` set, if that
 * end was a failure. */
bool tri_spool_fill(struct tri_spool *spool, uint64_t size, GCancellable *cancel, GError **error);

/* Writes every byte, or returns false with errno set. */
bool tri_write_all(int fd, const void *bytes, size_t size);

static inline bool tri_is_gzip(const uint8_t *start, size_t size)
{
    return size >= 2 && start[0] == 0x1f && start[1] == 0x8b;
}
