/* trace/read/reader.h: the events of a .tri stream in order, checked against limits.h. */
#pragma once

#include "trace/format/event.h"
#include "trace/read/input.h"
#include "trace/read/limits.h"

/* Enough to fetch ahead what they touch, and few enough to stay in the first-level cache. */
enum { TRI_RUN_EVENTS = 64 };

struct tri_reader;

/* Where an event lies, with what it takes to go on from there. */
struct tri_place {
    uint64_t offset; /* of its chunk */
    uint64_t time;   /* at the start of that chunk */
    uint32_t chunk, event;
};

/* Fails if the input is not a .tri of this version. */
struct tri_reader *tri_reader_new(struct tri_input *input, GCancellable *cancel, GError **error);

/* Another reader of an input that tri_reader_new() has accepted. */
struct tri_reader *tri_reader_reopen(struct tri_input *input, GCancellable *cancel);
void tri_reader_free(struct tri_reader *reader);

/* Gives the next few events, batches still folded, valid until the next call; 0 at the end mark,
 * at the limit or at a problem. Asking again after a truncation looks for more bytes. */
size_t tri_reader_next_run(struct tri_reader *reader, const struct tri_event **events);

/* The same for just one event; nullptr if there is none. */
const struct tri_event *tri_reader_next(struct tri_reader *reader);

/* Why there are no more events; nullptr if nothing is wrong. */
const GError *tri_reader_problem(const struct tri_reader *reader);

/* Ends the reading here as TRI_READ_TOO_BIG, for a consumer with a limit of its own. */
void tri_reader_refuse(struct tri_reader *reader, const char *cause);

/* The place of the event that comes next. */
struct tri_place tri_reader_place(const struct tri_reader *reader);
struct tri_place
tri_reader_last_place(const struct tri_reader *reader); /* of the first event last given */
void tri_reader_seek(struct tri_reader *reader, struct tri_place place);

/* Nothing at or past this place is read, so a reader that stays behind another never waits. */
void tri_reader_set_limit(struct tri_reader *reader, struct tri_place limit);

/* What ends a recording of this many chunks. */
GBytes *tri_end_mark(uint32_t chunks);

typedef struct tri_reader TriReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriReader, tri_reader_free)
