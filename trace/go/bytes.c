/* trace/go/bytes.c: a buffered reader whose errors give their offset. */
#include "trace/go/bytes.h"

#include <glib/gi18n.h>

enum { BUFFER_BYTES = 256 << 10 };

void tri_go_bytes_init(struct tri_go_bytes *input, struct tri_input *source)
{
    uint8_t *buffer = g_malloc(BUFFER_BYTES);
    *input =
        (struct tri_go_bytes){.source = source, .buffer = buffer, .next = buffer, .end = buffer};
}

void tri_go_bytes_clear(struct tri_go_bytes *input)
{
    g_clear_error(&input->error);
    g_clear_error(&input->source_error);
    g_free(input->buffer);
    g_free(input->run);
}

void tri_go_bytes_fail(struct tri_go_bytes *input, enum tri_read_error code, uint64_t offset,
                       const char *format, ...)
{
    if (input->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(&input->error, TRI_READ_ERROR, code,
                code == TRI_READ_TRUNCATED ? _("%s: cut short at byte %lu: %s")
                : code == TRI_READ_TOO_BIG ? _("%s: too big at byte %lu: %s")
                                           : _("%s: damaged at byte %lu: %s"),
                tri_input_name(input->source), offset, cause);
    input->next = input->end;
}

/* False at the end of the input and after a failure. */
static bool refill(struct tri_go_bytes *input)
{
    if (input->error)
        return false;
    size_t count = input->source_error
                       ? 0
                       : tri_input_read(input->source, input->end_offset, input->buffer,
                                        BUFFER_BYTES, nullptr, &input->source_error);
    input->next = input->buffer;
    input->end = input->buffer + count;
    input->end_offset += count;
    if (count == 0)
        input->error = g_steal_pointer(&input->source_error);
    return count > 0;
}

static inline bool has_byte(struct tri_go_bytes *input)
{
    if (G_LIKELY(input->next < input->end) || refill(input))
        return true;
    tri_go_bytes_fail(input, TRI_READ_TRUNCATED, input->end_offset,
                      _("the rest of the file is missing"));
    return false;
}

uint64_t tri_go_bytes_varint(struct tri_go_bytes *input)
{
    uint64_t value = 0;
    for (unsigned shift = 0; has_byte(input); shift += 7) {
        uint8_t byte = *input->next++;
        if (shift == 63 && byte > 1) {
            tri_go_bytes_fail(input, TRI_READ_DAMAGED, tri_go_bytes_offset(input) - 1,
                              _("a number has more than 64 bits"));
            break;
        }
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return 0;
}

void tri_go_bytes_copy(struct tri_go_bytes *input, void *to, uint64_t size)
{
    for (uint64_t done = 0; done < size && has_byte(input);) {
        size_t count = MIN(size - done, (size_t)(input->end - input->next));
        if (to)
            memcpy((uint8_t *)to + done, input->next, count);
        input->next += count;
        done += count;
    }
}

void tri_go_bytes_run(struct tri_go_bytes *input, uint64_t size)
{
    /* The room grows as bytes arrive, so that a damaged length costs no memory. */
    for (uint64_t done = 0; done < size && !input->error;) {
        if (done == input->run_capacity) {
            size_t capacity = MAX(2 * done, BUFFER_BYTES);
            uint8_t *run = g_try_realloc(input->run, capacity);
            if (!run) {
                tri_go_bytes_fail(input, TRI_READ_TOO_BIG, tri_go_bytes_offset(input),
                                  _("a record does not fit in memory"));
                return;
            }
            input->run = run;
            input->run_capacity = capacity;
        }
        size_t count = MIN(size, input->run_capacity) - done;
        tri_go_bytes_copy(input, input->run + done, count);
        done += count;
    }
}

void tri_go_bytes_drain(struct tri_go_bytes *input)
{
    while (refill(input))
        input->next = input->end;
}
