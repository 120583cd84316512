/* trace/write/recorder.h: many threads' batches of raw events in, one .tri stream out.
 *
 * A raw event is words: its code, its time if it is timed, its fields, then any text. A batch's
 * place in the stream is fixed when it is committed. So if a thread commits before it lets
 * another see what it did, the stream's order agrees with cause and effect. */
#pragma once

#include "trace/format/event.h"

enum {
    TRI_BATCH_WORDS = 512,
    TRI_MAX_RAW_EVENT_WORDS = 2 + TRI_MAX_FIELDS + TRI_MAX_TEXT / 8,
};

struct tri_recorder;

/* Writes to `fd`, which stays the caller's. With a thread of its own the recorder encodes off the
 * callers' path; without, the bytes written depend on the events alone. nullptr on failure. */
struct tri_recorder *tri_recorder_new(int fd, bool own_thread);

/* Takes no lock. Drops nothing: it waits if the encoder has fallen far behind. */
void tri_recorder_commit(struct tri_recorder *recorder, int p, const uint64_t *words, size_t count);

/* For a caller that could not record something: the stream stops short of what comes next. */
void tri_recorder_fail(struct tri_recorder *recorder, int error);

/* Ends the stream and frees the recorder. False if a write failed, which it has reported. */
bool tri_recorder_finish(struct tri_recorder *recorder);
