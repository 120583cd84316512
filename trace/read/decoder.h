/* trace/read/decoder.h: the columns of one inflated chunk, back into events. */
#pragma once

#include "trace/format/chunk.h"

struct tri_column_cursor {
    uint8_t *at, *end;
};

/* The event table again, packed for the inner loop, with a bound for each field. */
struct tri_decode_plan {
    bool known, timed, step, is_batch, needs_second_look;
    uint8_t field_count;
    uint8_t kind[TRI_MAX_FIELDS];
    uint64_t most[TRI_MAX_FIELDS];
};

struct tri_decoder {
    int p;
    uint64_t time, chunk_time; /* the latest of all, and the latest in this chunk */
    uint64_t steps;            /* in this chunk so far */
    char fault[160];           /* empty until the chunk is found to be malformed */
    struct tri_decode_plan plans[TRI_EVENT_CODES];
    struct tri_column_cursor columns[TRI_COLUMNS];
    struct tri_prediction prediction;
};

void tri_decoder_init(struct tri_decoder *decoder);

/* Each returns false, with the cause in decoder->fault, if the chunk is malformed. `raw` must
 * stay until the next start, and its texts are cleaned in place. `time` is the latest so far. */
bool tri_decoder_start(struct tri_decoder *decoder, const struct tri_chunk_header *header,
                       uint8_t *raw, uint64_t time);
bool tri_decoder_finish(struct tri_decoder *decoder, const struct tri_chunk_header *header);

/* Decodes `count` of the events that are left. Returns fewer only at a fault. */
size_t tri_decoder_run(struct tri_decoder *decoder, struct tri_event *events, size_t count);
