/* trace/write/encoder.c: gather events into columns, and write them as deflated chunks. */
#include "trace/write/encoder.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "trace/format/chunk.h"

enum { MAX_VARINT = 10, CHUNK_TARGET_BYTES = TRI_MAX_CHUNK_BYTES / 4 };

struct column {
    uint8_t *bytes;
    size_t size, capacity;
};

struct tri_encoder {
    int fd;
    int error;
    z_stream zlib;
    struct tri_chunk_header header;
    int p;
    uint64_t time;       /* never falls, though two Ps' clock readings can arrive out of order */
    uint64_t chunk_time; /* the last time written in this chunk */
    size_t column_bytes;
    struct tri_prediction prediction;
    struct column columns[TRI_COLUMNS];
    struct column raw, packed;
};

static bool reserve(struct tri_encoder *encoder, struct column *column, size_t more)
{
    if (column->size + more <= column->capacity)
        return true;
    size_t capacity = 2 * (column->size + more);
    uint8_t *bytes = realloc(column->bytes, capacity);
    if (!bytes) {
        encoder->error = ENOMEM;
        return false;
    }
    column->bytes = bytes;
    column->capacity = capacity;
    return true;
}

static void put_bytes(struct tri_encoder *encoder, struct column *column, const void *bytes,
                      size_t size)
{
    if (size == 0 || !reserve(encoder, column, size))
        return;
    memcpy(column->bytes + column->size, bytes, size);
    column->size += size;
    encoder->column_bytes += size;
}

static inline void put_varint(struct tri_encoder *encoder, struct column *column, uint64_t value)
{
    if (!reserve(encoder, column, MAX_VARINT))
        return;
    uint8_t *start = column->bytes + column->size, *at = start;
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    column->size += (size_t)(at - start);
    encoder->column_bytes += (size_t)(at - start);
}

/* A viewer that closes its pipe must not kill the recorded program, so SIGPIPE is held back. */
static void write_all(struct tri_encoder *encoder, const void *bytes, size_t size)
{
    sigset_t pipe_signal, before;
    sigemptyset(&pipe_signal);
    sigaddset(&pipe_signal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);
    for (size_t done = 0; done < size && !encoder->error;) {
        ssize_t written = write(encoder->fd, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            encoder->error = errno;
    }
    if (encoder->error == EPIPE)
        sigtimedwait(&pipe_signal, nullptr, &(struct timespec){});
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

static void join_columns(struct tri_encoder *encoder)
{
    encoder->raw.size = 0;
    for (unsigned i = 0; i < TRI_COLUMNS; i++) {
        struct column *column = &encoder->columns[i];
        if (column->size == 0)
            continue;
        put_varint(encoder, &encoder->raw, i);
        put_varint(encoder, &encoder->raw, column->size);
        put_bytes(encoder, &encoder->raw, column->bytes, column->size);
        column->size = 0;
    }
}

static void deflate_columns(struct tri_encoder *encoder)
{
    z_stream *zlib = &encoder->zlib;
    deflateReset(zlib);
    size_t bound = deflateBound(zlib, encoder->raw.size);
    if (!reserve(encoder, &encoder->packed, bound))
        return;
    zlib->next_in = encoder->raw.bytes;
    zlib->avail_in = (uInt)encoder->raw.size;
    zlib->next_out = encoder->packed.bytes;
    zlib->avail_out = (uInt)bound;
    deflate(zlib, Z_FINISH); /* cannot fail, given deflateBound() bytes of room */
    encoder->header.raw_bytes = (uint32_t)encoder->raw.size;
    encoder->header.packed_bytes = (uint32_t)zlib->total_out;
    encoder->header.packed_crc = (uint32_t)crc32_z(0, encoder->packed.bytes, zlib->total_out);
}

static void write_chunk(struct tri_encoder *encoder)
{
    struct tri_chunk_header *header = &encoder->header;
    header->header_crc =
        (uint32_t)crc32_z(0, (const Bytef *)header, offsetof(struct tri_chunk_header, header_crc));
    write_all(encoder, header, sizeof *header);
    write_all(encoder, encoder->packed.bytes, header->packed_bytes);
    *header = (struct tri_chunk_header){.index = header->index + 1};
}

struct tri_encoder *tri_encoder_new(int fd)
{
    struct tri_encoder *encoder = calloc(1, sizeof *encoder);
    if (!encoder)
        return nullptr;
    if (deflateInit2(&encoder->zlib, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY)) {
        free(encoder);
        return nullptr;
    }
    encoder->fd = fd;
    encoder->p = TRI_NO_P;
    uint32_t version = TRI_FILE_VERSION;
    write_all(encoder, TRI_FILE_MAGIC, TRI_FILE_MAGIC_BYTES);
    write_all(encoder, &version, sizeof version);
    return encoder;
}

void tri_encoder_skip_compression(struct tri_encoder *encoder)
{
    deflateParams(&encoder->zlib, Z_NO_COMPRESSION, Z_DEFAULT_STRATEGY);
}

static void put_code_and_p(struct tri_encoder *encoder, const struct tri_event *event)
{
    uint8_t code = (uint8_t)event->code;
    if (event->p != encoder->p) {
        code |= TRI_CODE_NEW_P;
        encoder->p = event->p;
        put_varint(encoder, &encoder->columns[TRI_COLUMN_P], (uint64_t)event->p + 1);
    }
    put_bytes(encoder, &encoder->columns[TRI_COLUMN_CODE], &code, 1);
}

static void put_time(struct tri_encoder *encoder, uint64_t time)
{
    if (time > encoder->time)
        encoder->time = time;
    put_varint(encoder, &encoder->columns[TRI_COLUMN_TIME], encoder->time - encoder->chunk_time);
    encoder->chunk_time = encoder->time;
}

void tri_encoder_add(struct tri_encoder *encoder, const struct tri_event *event)
{
    if (encoder->error)
        return;
    const struct tri_event_spec *spec = &tri_event_specs[event->code];
    put_code_and_p(encoder, event);
    if (spec->flags & TRI_EVENT_TIMED)
        put_time(encoder, event->time);
    for (unsigned i = 0; i < spec->field_count; i++) {
        unsigned column = tri_field_column(event->code, i);
        enum tri_field_kind kind = spec->fields[i].kind;
        put_varint(encoder, &encoder->columns[column],
                   tri_field_pack(&encoder->prediction, column, kind, event->field[i]));
        if (kind == TRI_FIELD_TEXT)
            put_bytes(encoder, &encoder->columns[TRI_COLUMN_TEXT], event->text, event->field[i]);
    }
    encoder->header.steps += tri_event_steps(event);
    if (++encoder->header.events == TRI_MAX_CHUNK_EVENTS ||
        encoder->column_bytes >= CHUNK_TARGET_BYTES)
        tri_encoder_flush(encoder);
}

void tri_encoder_flush(struct tri_encoder *encoder)
{
    if (encoder->header.events == 0 || encoder->error)
        return;
    join_columns(encoder);
    deflate_columns(encoder);
    write_chunk(encoder);
    memset(&encoder->prediction, 0, sizeof encoder->prediction);
    encoder->p = TRI_NO_P;
    encoder->chunk_time = 0;
    encoder->column_bytes = 0;
}

void tri_encoder_fail(struct tri_encoder *encoder, int error)
{
    tri_encoder_flush(encoder);
    if (!encoder->error)
        encoder->error = error;
}

int tri_encoder_error(const struct tri_encoder *encoder)
{
    return encoder->error;
}

int tri_encoder_finish(struct tri_encoder *encoder)
{
    tri_encoder_flush(encoder);
    write_chunk(encoder);
    int error = encoder->error;
    tri_encoder_abandon(encoder);
    return error;
}

void tri_encoder_abandon(struct tri_encoder *encoder)
{
    for (unsigned i = 0; i < TRI_COLUMNS; i++)
        free(encoder->columns[i].bytes);
    free(encoder->raw.bytes);
    free(encoder->packed.bytes);
    deflateEnd(&encoder->zlib);
    free(encoder);
}
