/* trace/go/input.c: a buffered reader whose errors give their offset. */
#include "trace/go/input.h"

#include <inttypes.h>

enum { BUFFER_BYTES = 256 << 10 };

void tri_go_input_init(struct tri_go_input *input, GInputStream *stream, const char *name)
{
    uint8_t *buffer = g_malloc(BUFFER_BYTES);
    *input = (struct tri_go_input){
        .stream = stream, .name = name, .buffer = buffer, .next = buffer, .end = buffer};
}

void tri_go_input_clear(struct tri_go_input *input)
{
    g_clear_error(&input->error);
    g_free(input->buffer);
    g_free(input->run);
}

static void fail(struct tri_go_input *input, int code, const char *problem, uint64_t offset,
                 const char *cause)
{
    if (!input->error)
        g_set_error(&input->error, G_IO_ERROR, code, "%s: %s at byte %" PRIu64 "%s: %s",
                    input->name, problem, offset,
                    G_IS_CONVERTER_INPUT_STREAM(input->stream) ? " (uncompressed)" : "", cause);
    input->next = input->end;
}

void tri_go_input_damaged(struct tri_go_input *input, uint64_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail(input, G_IO_ERROR_INVALID_DATA, "damaged", offset, cause);
}

static void fail_as_cut(struct tri_go_input *input)
{
    fail(input, G_IO_ERROR_PARTIAL_INPUT, "cut short", input->end_offset,
         "the rest of the file is missing");
}

/* False at the end of the stream and after a failure. */
static bool refill(struct tri_go_input *input)
{
    if (input->error)
        return false;
    g_autoptr(GError) error = NULL;
    gssize count = g_input_stream_read(input->stream, input->buffer, BUFFER_BYTES, NULL, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
        fail_as_cut(input);
    else if (error)
        fail(input, G_IO_ERROR_FAILED, "unreadable", input->end_offset, error->message);
    if (count <= 0)
        return false;
    input->next = input->buffer;
    input->end = input->buffer + count;
    input->end_offset += (uint64_t)count;
    return true;
}

static inline bool has_byte(struct tri_go_input *input)
{
    if (G_LIKELY(input->next < input->end) || refill(input))
        return true;
    fail_as_cut(input);
    return false;
}

uint64_t tri_go_input_varint(struct tri_go_input *input)
{
    uint64_t value = 0;
    for (unsigned shift = 0; has_byte(input); shift += 7) {
        uint8_t byte = *input->next++;
        if (shift == 63 && byte > 1) {
            tri_go_input_damaged(input, tri_go_input_offset(input) - 1,
                                 "a number has more than 64 bits");
            break;
        }
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return 0;
}

void tri_go_input_bytes(struct tri_go_input *input, void *to, uint64_t size)
{
    for (uint64_t done = 0; done < size && has_byte(input);) {
        size_t count = MIN(size - done, (size_t)(input->end - input->next));
        if (to)
            memcpy((uint8_t *)to + done, input->next, count);
        input->next += count;
        done += count;
    }
}

void tri_go_input_run(struct tri_go_input *input, uint64_t size)
{
    /* The room grows as bytes arrive, so that a damaged length costs no memory. */
    for (uint64_t done = 0; done < size && !input->error;) {
        if (done == input->run_capacity) {
            size_t capacity = MAX(2 * done, BUFFER_BYTES);
            uint8_t *run = g_try_realloc(input->run, capacity);
            if (!run) {
                fail(input, G_IO_ERROR_FAILED, "unreadable", tri_go_input_offset(input),
                     "a record does not fit in memory");
                return;
            }
            input->run = run;
            input->run_capacity = capacity;
        }
        size_t count = MIN(size, input->run_capacity) - done;
        tri_go_input_bytes(input, input->run + done, count);
        done += count;
    }
}

void tri_go_input_drain(struct tri_go_input *input)
{
    while (refill(input))
        input->next = input->end;
}
