/* core/mark/mark.h: the state of marking. Start reading at core/mark/cycle.c.
 *
 * Colours are derived, never stored. White: mark bit clear. Pending: white, but in a barrier
 * buffer. Gray: marked, has pointers, not yet scanned. Black: any other marked object. To shade
 * is to mark a white object and, if it has pointers, queue it or its span.
 *
 * Queues hold object ids (span << 10 | slot), the same ones that events carry. */
#pragma once

#include "core/heap/heap.h"
#include "core/sched/sched.h"

enum {
    WORKBUF_ENTRIES = 253,
    BARRIER_ENTRIES = 512,
    SPAN_RING_ENTRIES = 256,
    FOUND_ENTRIES = PAGE_BYTES / WORD_BYTES, /* every word of a span with scan bits */
    OBLET_SHIFT = 40,                        /* a workbuf entry is oblet << 40 | object id */
    GLOBALS_PER_SHARD = (256 << 10) / WORD_BYTES,
};

struct workbuf {
    struct workbuf *next;
    size_t count;
    uint64_t id;
    uint64_t entries[]; /* LIFO */
};

/* FIFO. The chain holds the older entries, linked through marker.span_links, for any P to take. */
struct span_queue {
    uint64_t *ring;
    uint32_t head, tail; /* count up for ever; the ring's memory is a power of two */
    uint32_t mask, capacity;
    uint32_t pushes;
    uint32_t taken_until; /* entries before this one came from a chain */

    CACHE_ALIGNED struct lock chain_lock;
    uint32_t chain_length;
    uint64_t chain_head, chain_tail;
};

/* Go's gcWork: the gray objects that a P holds, and what it has not yet added to the totals. */
struct gc_work {
    struct workbuf *primary, *secondary;
    int64_t marked_bytes, marked_objects, scan_work;
    bool flushed_work; /* it has published work since the last ragged barrier */
    bool wants_worker;
    uint64_t *found; /* pointers read and not yet shaded */
    size_t found_count;
    size_t last_followed; /* objects, within the last span; the next is probably alike */
    uint64_t hand_span, hand[SLOT_WORDS]; /* stepped: the objects taken and not yet black */
    struct span_queue spans;
};

struct barrier_buffer {
    uint64_t *entries, *next, *end;
    bool on, deletion, insertion;
};

struct global_range {
    struct global_range *next;
    void **slots;
    size_t first, count; /* `first` numbers the slots across all ranges */
};

/* The root jobs added last, numbered from `first` in this order. */
struct root_plan {
    uint32_t first, fixed, globals, specials, stacks;
    size_t global_slots;
    uint32_t list_from;
    bool listed; /* the stacks are those of marker.stack_list, not those of all Gs */
    bool rescan;
};

struct cycle_times {
    int64_t start, mark_start, last_pause_start;
    int64_t assist, by_mode[TRI_WORKER_IN_PAUSE + 1];
};

/* What gctrace=2 prints, for one size class; objects scanned on their own count as single. */
struct scan_counts {
    uint64_t single_objects, sparse_objects, sparse_spans;
};

struct marker {
    /* Changed only with the world stopped, or in mark 2 by one P while no other marks. */
    enum tri_phase phase;
    bool blacken_enabled, allocate_black, follow_in_span, finds_leaks, leaks_settled, in_mark_2;
    uint32_t cycle;
    enum tri_trigger trigger;
    struct root_plan plan;
    uint32_t job_count;
    double fractional_goal;
    int idle_limit;
    uint64_t *span_links; /* by page: the entry after this span's in a chain */
    struct tri_g **stack_list;
    char *workbuf_memory;
    size_t workbuf_limit;
    struct global_range *globals; /* newest first; added to under the scheduler's lock */

    CACHE_ALIGNED uint32_t next_job;
    uint32_t listed_stacks;

    CACHE_ALIGNED struct lock workbuf_lock;
    struct workbuf *full, *empty;
    size_t workbufs_made;
    uint64_t chain_mask[TRI_MAX_PROCS / 64]; /* Go's spanqMask: Ps whose chain has entries */

    CACHE_ALIGNED int marking; /* workers and assists at work: Go's nproc - nwait */
    int dedicated_places, idle_workers;
    int64_t marked_bytes, marked_objects, heap_work, stack_work, globals_work;
    int64_t credit; /* scan work by workers that no assist has yet spent */
    struct cycle_times times;

    CACHE_ALIGNED struct sema start_sema, gc_sema, world_sema, done_sema;
    struct g_queue assists, cycle_waiters, weak_waiters;
    int parked_assists;
    bool weak_gate_closed, any_flushed, leaks_wanted;
    bool held_by_stress, owes_worker; /* see stress_collector() */
    struct scan_counts scan_counts[SIZE_CLASSES];
};

/* cycle.c */
bool trigger_holds(struct tri_heap *heap, enum tri_trigger trigger, uint32_t cycle);
void gc_start(struct tri_g *g, enum tri_trigger trigger, uint32_t cycle);
void set_phase(struct tri_p *p, enum tri_phase phase);
void enable_blackening(struct tri_p *p, bool on);
void stress_collector(struct tri_g *g);

/* done.c */
void follow_edge(struct tri_g *g, enum tri_edge edge);
bool mark_work_available(struct tri_p *p);
void gc_begin_work(struct tri_heap *heap);
bool gc_end_work(struct tri_g *g);
void gc_mark_done(struct tri_g *g, enum tri_edge edge);
bool global_work_exists(struct tri_heap *heap);

/* ancestors.c */
enum tri_edge do_ancestral_node(struct tri_g *g);
void mark_in_one_pause(struct tri_g *g);
void scan_stacks_in_pause(struct tri_p *p, struct root_plan *plan);
void note_stack_dirty(struct tri_g *g);

/* termination.c */
void gc_mark_termination(struct tri_g *g);

/* worker.c */
void worker_main(struct tri_g *g, void *arg);
struct tri_g *find_worker_locked(struct tri_p *p, bool p_is_idle);
bool worker_could_start(struct tri_p *p, bool p_is_idle);
bool fractional_should_stop(struct tri_p *p);
bool fractional_is_due_locked(struct tri_p *p);
void enlist_worker(struct tri_p *p);
void give_way_past_goal(struct tri_p *p);

/* drain.c. These return the scan work done. */
int64_t gc_drain(struct tri_p *p, enum tri_worker_mode mode);
int64_t gc_drain_n(struct tri_p *p, int64_t budget);

/* assist.c */
int64_t *assist_balance(struct tri_g *g);
void assist_charge(struct tri_g *g, size_t bytes);
void flush_background_credit(struct tri_p *p, int64_t work);
void assist_with_roots(struct tri_g *g);
void wake_all_assists(struct tri_p *p);

/* roots.c */
size_t global_slot_count(const struct tri_heap *heap);
struct root_plan plan_all_roots(struct tri_heap *heap);
void plan_roots(struct tri_p *p, struct root_plan plan);
bool mark_next_roots(struct tri_p *p, int64_t *work);

/* leaks.c */
void withhold_leak_candidates(struct tri_p *p, struct root_plan *plan);
enum tri_edge leak_round(struct tri_p *p);

/* workbuf.c */
size_t workbuf_bytes(const struct tri_heap *heap);
void workbuf_push(struct tri_p *p, uint64_t entry, bool in_batch);
bool workbuf_refill(struct tri_p *p);
void workbuf_balance(struct tri_p *p);
void workbufs_release(struct tri_heap *heap);
bool gc_work_is_empty(struct tri_p *p);
void gc_work_dispose(struct tri_p *p);

/* spanqueue.c */
void span_queue_push(struct tri_p *p, uint64_t entry);
bool span_queue_take(struct tri_p *p, struct tri_p *from);
void span_queue_keep_order(struct tri_p *p);
bool span_queue_steal(struct tri_p *p);
void span_queue_expose(struct tri_p *p);

/* shade.c. shade_all() overwrites the array of addresses. */
void shade_all(struct tri_p *p, uint64_t *addresses, size_t count, bool in_batch);
void shade_directly(struct tri_p *p, const void *pointer, enum tri_direct_shade cause);

/* scanobject.c and scanspan.c */
void scan_next_object(struct tri_p *p);
void shade_children(struct tri_p *p, const void *object);
void scan_next_span(struct tri_p *p);

/* barrier.c */
void barrier_set(struct tri_p *p, bool on);
void barrier_record(struct tri_p *p, void *old, void *value);
void barrier_flush(struct tri_p *p, enum tri_flush reason);
void set_register(struct tri_p *p, struct tri_g *g, enum tri_register which, void *value);
void set_other_register(struct tri_p *p, struct tri_g *g, enum tri_register which, void *value);

/* checkmark.c */
void checkmark(struct tri_p *p);
void report_fault(struct tri_heap *heap, void *object, void *const *slot, const char *message);
