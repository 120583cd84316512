/* trace/story/search.h: find steps: for bigger strides, breakpoints and the event list.
 *
 * A search uses a cursor of its own, so it can run on any thread. It may cross the whole
 * recording; cancelling makes it find nothing more. */
#pragma once

#include "trace/replay/cursor.h"

enum tri_direction { TRI_BACKWARD = -1, TRI_FORWARD = 1 };

enum tri_topic {
    TRI_TOPIC_CYCLE, /* phases, pauses, notes and faults */
    TRI_TOPIC_WORKERS,
    TRI_TOPIC_TERMINATION,
    TRI_TOPIC_PACER,
    TRI_TOPIC_GOROUTINES,
    TRI_TOPIC_ALLOCATION,
    TRI_TOPIC_SWEEP,
    TRI_TOPIC_MARKING,
    TRI_TOPIC_QUEUES,
    TRI_TOPIC_BARRIER,
    TRI_TOPIC_SPECIALS,
    TRI_TOPIC_POINTERS,
};
enum { TRI_TOPICS = TRI_TOPIC_POINTERS + 1 };

enum tri_topic tri_event_topic(enum tri_event_code code);
const char *tri_topic_name(enum tri_topic topic);

/* Whether the event, folded or not, has the object in one of its fields. */
bool tri_event_mentions(const struct tri_event *event, uint64_t object);

/* True of every step that changes the object's colour, and of a few others. */
bool tri_event_may_color(const struct tri_state *before, const struct tri_event *event,
                         uint64_t object);

enum tri_match {
    TRI_MATCH_ANY,
    TRI_MATCH_ACTION,  /* the last step of a whole scan, flush, root job, sweep or store */
    TRI_MATCH_STAGE,   /* tri_state_stage() changes */
    TRI_MATCH_CYCLE,   /* a cycle's first pause begins */
    TRI_MATCH_COLOR,   /* object `which` changes colour */
    TRI_MATCH_OBJECT,  /* object `which` is mentioned */
    TRI_MATCH_BARRIER, /* a barrier fires: on object `which`, or on any if that is 0 */
    TRI_MATCH_NODE,    /* a G arrives at flowchart node `which` */
    TRI_MATCH_EDGE,    /* a G follows edge `which` */
    TRI_MATCH_PAUSE,   /* a pause begins */
    TRI_MATCH_FAULT,   /* checkmark finds a lost object, or a freed one is used */
    TRI_MATCH_EVENT,   /* the event's code is `which` */
};

/* A step must meet every part. All zero matches any step. */
struct tri_query {
    enum tri_match match;
    uint64_t which;
    bool one_p; /* only steps on or about `p` */
    int p;
    uint32_t g;      /* if not 0, only steps by or about this G */
    uint32_t topics; /* if not 0, a bit for each enum tri_topic wanted */
    const char
        *text; /* if not nullptr, words that are all in its headline or text form, in any case */
};

/* The steps nearest to `from`, itself excluded, that meet any of the queries: stores up to
 * `most`, the nearest first, and returns how many it stored. */
size_t tri_search(struct tri_recording *recording, uint64_t from, enum tri_direction direction,
                  const struct tri_query *queries, size_t query_count, uint64_t *steps, size_t most,
                  GCancellable *cancel);

/* Where a stride or a run to breakpoints ends: at the nearest match, or else at that end of the
 * recording; at `from` if cancelled. */
uint64_t tri_search_stop(struct tri_recording *recording, uint64_t from,
                         enum tri_direction direction, const struct tri_query *queries,
                         size_t query_count, GCancellable *cancel);
