/* trace/format/chunk.h: the layout of a .tri file, shared by its writer and its reader.
 *
 * A file is TRI_FILE_MAGIC, a 32-bit version, chunks, and an end mark: a chunk of no events.
 * Numbers are little-endian. A chunk is a header and a raw deflate stream, and decodes without
 * any other chunk.
 *
 * Inflated, a chunk is columns, since like values side by side compress best. Each is a varint
 * column number, a varint length and that many bytes, in rising order of number. */
#pragma once

#include "trace/format/event.h"

#define TRI_FILE_MAGIC "\x89TRI\r\n\x1a\n"

enum {
    TRI_FILE_MAGIC_BYTES = 8,
    TRI_FILE_HEADER_BYTES = 12,
    TRI_FILE_VERSION = 1,
    TRI_MAX_CHUNK_EVENTS = 1 << 16,
    TRI_MAX_CHUNK_BYTES = 1 << 21, /* inflated or not */
};

struct tri_chunk_header {
    uint32_t index; /* from 0, so that a missing chunk shows */
    uint32_t events;
    uint32_t steps;
    uint32_t raw_bytes;
    uint32_t packed_bytes;
    uint32_t packed_crc;
    uint32_t header_crc; /* of the fields above */
};

static_assert(sizeof(struct tri_chunk_header) == 28, "written as it lies in memory");
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "written as it lies in memory");

enum {
    TRI_COLUMN_CODE, /* a byte an event: its code, plus TRI_CODE_NEW_P */
    TRI_COLUMN_P,    /* a varint for each TRI_CODE_NEW_P: the P + 1. A chunk starts on no P. */
    TRI_COLUMN_TIME, /* a varint for each timed event: ns since the last one, or since 0 */
    TRI_COLUMN_TEXT, /* the bytes of each text */
    TRI_COLUMNS = TRI_EVENT_CODES * TRI_MAX_FIELDS,
    TRI_CODE_NEW_P = 0x80,
};

/* A varint an event, made by tri_field_pack(). No event has code 0, so these start at 10. */
static inline unsigned tri_field_column(enum tri_event_code code, unsigned field)
{
    return code * TRI_MAX_FIELDS + field;
}

/* What fields are predicted from. All zero at the start of a chunk. */
struct tri_prediction {
    uint64_t object; /* the last span or object of any event */
    uint64_t last[TRI_COLUMNS];
};

static inline uint64_t tri_zigzag(uint64_t delta)
{
    return delta << 1 ^ (0 - (delta >> 63));
}

static inline uint64_t tri_unzigzag(uint64_t packed)
{
    return packed >> 1 ^ (0 - (packed & 1));
}

/* Makes the likely values of a field small. Objects and spans are below 2^62. */
static inline uint64_t tri_field_pack(struct tri_prediction *from, unsigned column,
                                      enum tri_field_kind kind, uint64_t value)
{
    uint64_t delta;
    switch (kind) {
    case TRI_FIELD_SIGNED:
    case TRI_FIELD_BYTES:
    case TRI_FIELD_ID:
    case TRI_FIELD_G:
        delta = value - from->last[column];
        from->last[column] = value;
        return tri_zigzag(delta);
    case TRI_FIELD_SPAN:
        delta = value - tri_object_span(from->object);
        from->object = tri_object_id(value, 0);
        return tri_zigzag(delta);
    case TRI_FIELD_OBJECT:
        if (!value)
            return 0;
        delta = value - from->object;
        from->object = value;
        return tri_zigzag(delta) + 1;
    case TRI_FIELD_BITS:
        return value + 1; /* a full word is common */
    default:
        return value;
    }
}

static inline uint64_t tri_field_unpack(struct tri_prediction *from, unsigned column,
                                        enum tri_field_kind kind, uint64_t packed)
{
    switch (kind) {
    case TRI_FIELD_SIGNED:
    case TRI_FIELD_BYTES:
    case TRI_FIELD_ID:
    case TRI_FIELD_G:
        return from->last[column] += tri_unzigzag(packed);
    case TRI_FIELD_SPAN:
        packed = tri_object_span(from->object) + tri_unzigzag(packed);
        from->object = tri_object_id(packed, 0);
        return packed;
    case TRI_FIELD_OBJECT:
        return packed ? from->object += tri_unzigzag(packed - 1) : 0;
    case TRI_FIELD_BITS:
        return packed - 1;
    default:
        return packed;
    }
}
