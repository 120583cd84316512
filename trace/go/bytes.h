/* trace/go/bytes.h: varints and runs of bytes from an input that may end or go wrong anywhere.
 *
 * The first failure sticks, and every read after it gives zeros, so a parser checks once a
 * record. */
#pragma once

#include "trace/read/input.h"

struct tri_go_bytes {
    struct tri_input *source;
    GError *error;
    GError *source_error; /* why the source ends after the buffered bytes */

    uint8_t *buffer;
    const uint8_t *next, *end;
    uint64_t end_offset;

    uint8_t *run; /* what tri_go_bytes_run() read last */
    size_t run_capacity;
};

void tri_go_bytes_init(struct tri_go_bytes *input, struct tri_input *source);
void tri_go_bytes_clear(struct tri_go_bytes *input);

static inline uint64_t tri_go_bytes_offset(const struct tri_go_bytes *input)
{
    return input->end_offset - (uint64_t)(input->end - input->next);
}

G_GNUC_PRINTF(4, 5)
void tri_go_bytes_fail(struct tri_go_bytes *input, enum tri_read_error code, uint64_t offset,
                       const char *format, ...);

uint64_t tri_go_bytes_varint(struct tri_go_bytes *input);

/* Copies the next `size` bytes to `to`, or skips them if it is nullptr. */
void tri_go_bytes_copy(struct tri_go_bytes *input, void *to, uint64_t size);

/* Reads the next `size` bytes into `run`. */
void tri_go_bytes_run(struct tri_go_bytes *input, uint64_t size);

/* Reads to the end, which is where gzip's checksum is tested. */
void tri_go_bytes_drain(struct tri_go_bytes *input);
