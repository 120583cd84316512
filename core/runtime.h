/* core/runtime.h: a heap and its Ps. All of the collector's state hangs from these two. */
#pragma once

#include "core/heap/heap.h"
#include "core/mark/mark.h"
#include "core/pace/pace.h"
#include "core/record/record.h"
#include "core/sched/sched.h"
#include "core/sweep/sweep.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the name being declared cannot have them */
#define FOR_EACH_P(p, heap) \
    for (struct tri_p *p = (heap)->ps; (p) < (heap)->ps + (heap)->procs; (p)++)
/* NOLINTEND(bugprone-macro-parentheses) */

struct tri_p {
    struct tri_p_head head;
    struct tri_heap *heap;
    int id;
    int level;     /* of recording, or NOT_RECORDING */
    bool observed; /* marking must take the paths that record and step */
    uint64_t random;
    struct mcache cache;
    struct barrier_buffer barrier;

    uint64_t *batch; /* of raw events */
    size_t batch_words;

    /* Under the scheduler's lock. */
    struct m *m;
    struct tri_g *g;
    struct g_queue run_queue;
    bool idle, borrowed; /* borrowed: idle, but a ragged barrier's initiator is acting for it */
    int64_t idle_since;
    uint32_t switches, switches_seen; /* for the monitor, to spot a G that has run for long */
    uint32_t switches_seen_by_thief;
    int64_t seen_at;

    struct tri_g *worker;
    enum tri_worker_mode worker_mode;
    int64_t worker_start, fractional_time, unreported_assist_time;

    /* Stepped drivers. */
    enum tri_point point;
    uint64_t trail; /* a hash of what the G has read since it last held nothing in its hands */
    int locks;      /* held; no step point counts meanwhile */
    bool visiting;
    uint64_t scanning; /* the id of the object whose scan began last */
    struct tri_g *directed_g;

    struct gc_work work;
} CACHE_ALIGNED;

struct tri_heap {
    struct tri_settings settings;
    int procs;
    struct tri_p *ps;
    struct tri_g *gs; /* those with stacks to scan: not workers and the like */
    struct tri_g *timer_g;
    char *title;
    bool one_slot_windows;
    bool closing; /* no cycle starts any more */

    struct pages pages;
    struct central centrals[TRI_SPAN_CLASSES];
    struct set_block *set_blocks;
    size_t set_blocks_made;
    struct heap_counts counts;
    struct marker mark;
    struct sweeper sweep;
    struct pace pace;
    struct profile profile;
    struct scheduler sched;
    struct driver driver;
    struct thread monitor;
    struct recording recording;
    struct stack_pool *stacks;

    /* One reservation holds this structure, then other metadata, the tables and the pages. */
    size_t reserved_bytes;
    size_t metadata_used, metadata_limit;
    void *program_state;
    size_t program_state_bytes;
};

struct region {
    char *start;
    size_t bytes;
};

enum { HEAP_REGIONS = 16 };

/* The parts of the reservation that are in use, always in the same order. */
void list_regions(struct tri_heap *heap, struct region regions[static HEAP_REGIONS]);

/* Calls `visit` for every G, live or dead, the collector's own included. */
void for_each_g(struct tri_heap *heap, void (*visit)(struct tri_g *g, void *context),
                void *context);

/* Zeroed memory that lasts as long as the heap, or nullptr. */
void *metadata_alloc(struct tri_heap *heap, size_t bytes);

static inline struct tri_p *p_of(const struct tri_g *g)
{
    return (struct tri_p *)g->head.p;
}

static inline int64_t now(const struct tri_heap *heap)
{
    return driver_now(&heap->driver);
}

static inline bool has_safeguard(const struct tri_heap *heap, enum tri_safeguard safeguard)
{
    return !(heap->settings.without & safeguard);
}

static inline bool is_directed(const struct tri_heap *heap)
{
    return heap->settings.driver == TRI_DIRECTED;
}

static inline uint32_t requests_of(const struct tri_p *p)
{
    return load_relaxed(&p->head.requests) & ~(uint32_t)REQUEST_ALWAYS;
}

/* A step point: under a stepped driver another thread may run here, as on real ones it always may.
 */
static inline void step(struct tri_p *p, enum tri_point point)
{
    if (UNLIKELY(p->heap->driver.stepped))
        step_slowly(p, point);
}

/* Tells tri_fingerprint() of a value that lives on in local variables past the next step point. */
static inline void remember(struct tri_p *p, uint64_t value)
{
    p->trail = mix(p->trail, value);
}

/* For a lock under which code with step points runs. */
static inline void lock_on(struct tri_p *p, struct lock *mutex)
{
    p->locks++;
    lock(mutex);
}

static inline void unlock_on(struct tri_p *p, struct lock *mutex)
{
    unlock(mutex);
    p->locks--;
}
