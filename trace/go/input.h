/* trace/go/input.h: varints and runs of bytes from a stream that may end or go wrong anywhere.
 *
 * The first failure sticks, and every read after it gives zeros, so a parser checks once a
 * record. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

struct tri_go_input {
    GInputStream *stream;
    const char *name;
    GError *error; /* G_IO_ERROR_PARTIAL_INPUT if the stream ended too soon */

    uint8_t *buffer;
    const uint8_t *next, *end;
    uint64_t end_offset;

    uint8_t *run; /* what tri_go_input_run() read last */
    size_t run_capacity;
};

void tri_go_input_init(struct tri_go_input *input, GInputStream *stream, const char *name);
void tri_go_input_clear(struct tri_go_input *input);

static inline uint64_t tri_go_input_offset(const struct tri_go_input *input)
{
    return input->end_offset - (uint64_t)(input->end - input->next);
}

G_GNUC_PRINTF(3, 4)
void tri_go_input_damaged(struct tri_go_input *input, uint64_t offset, const char *format, ...);

uint64_t tri_go_input_varint(struct tri_go_input *input);

/* Copies the next `size` bytes to `to`, or skips them if it is NULL. */
void tri_go_input_bytes(struct tri_go_input *input, void *to, uint64_t size);

/* Reads the next `size` bytes into `run`. */
void tri_go_input_run(struct tri_go_input *input, uint64_t size);

/* Reads to the end, which is where a compressed stream's checksum is tested. */
void tri_go_input_drain(struct tri_go_input *input);
