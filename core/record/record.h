/* core/record/record.h: emitting events.
 *
 * RECORD puts an event in the P's own batch. RECORD_NOW also commits the batch, which fixes its
 * place in the stream: use it before an effect becomes visible to other Ps, and after seeing
 * theirs. Events of the `phases` level always commit, and so does everything when the order must
 * be exact: under a stepped driver, and at `graph` detail. */
#pragma once

#include "core/sched/sched.h"
#include "trace/write/recorder.h"

constexpr int NOT_RECORDING = -1;

enum {
#define TRI_EVENT(code, id, name, level, ...) LEVEL_OF_##id = TRI_LEVEL_##level,
#include "trace/format/events.def"
#undef TRI_EVENT
};

#define RECORDS(p, id) UNLIKELY((p)->level >= LEVEL_OF_##id)
#define RECORD_WITH(commit, p, id, ...)                                                   \
    (RECORDS(p, id)                                                                       \
         ? record_event(p, TRI_EV_##id, (const uint64_t[]){__VA_ARGS__},                  \
                        sizeof(const uint64_t[]){__VA_ARGS__} / sizeof(uint64_t), commit) \
         : (void)0)
#define RECORD(p, id, ...) RECORD_WITH(false, p, id, __VA_ARGS__)
#define RECORD_NOW(p, id, ...) RECORD_WITH(true, p, id, __VA_ARGS__)

struct recording {
    struct tri_recorder
        *recorder; /* changed with the world stopped and the scheduler's lock held */
    int level;
    int own_fd; /* or -1 */
    bool exact;
    struct lock store_lock; /* keeps racing stores in the order of their events */
};

/* record.c */
void record_event(struct tri_p *p, enum tri_event_code code, const uint64_t *fields, size_t count,
                  bool commit);
void record_commit_batch(struct tri_p *p);
void record_without_p_locked(struct tri_heap *heap, struct tri_event event);

/* graph.c */
void record_roots(struct tri_p *p, struct tri_g *g);
void record_store(struct tri_p *p, const void *slot, const void *value);
bool find_global(const struct tri_heap *heap, const void *slot, uint64_t *number);

/* session.c */
bool recording_open(struct tri_heap *heap, struct tri_error *error);
bool recording_close(struct tri_heap *heap);
void record_setting(struct tri_heap *heap, const char *name);

/* snapshot.c */
void record_snapshot(struct tri_p *p);
