/* trace/write/encoder.h: events in, a .tri stream out. For one thread at a time. */
#pragma once

#include "trace/format/event.h"

struct tri_encoder;

/* Writes the file header to `fd`, which stays the caller's. nullptr if memory ran out. */
struct tri_encoder *tri_encoder_new(int fd);

/* For a stream that is read at once and not kept: chunks are stored, not compressed. */
void tri_encoder_skip_compression(struct tri_encoder *encoder);

void tri_encoder_add(struct tri_encoder *encoder, const struct tri_event *event);

/* Ends the current chunk, so that a reader can see everything added so far. */
void tri_encoder_flush(struct tri_encoder *encoder);

/* Writes what has been added, and from then on behaves as after a failure of its own. */
void tri_encoder_fail(struct tri_encoder *encoder, int error);

/* The errno of the first failure, after which nothing more is written; otherwise 0. */
int tri_encoder_error(const struct tri_encoder *encoder);

/* Writes the end mark and frees the encoder. Returns tri_encoder_error(). */
int tri_encoder_finish(struct tri_encoder *encoder);

/* Frees the encoder and writes nothing more, so the stream reads as cut short. */
void tri_encoder_abandon(struct tri_encoder *encoder);
