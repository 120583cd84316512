/* core/sweep/sweep.h: sweeping, and the specials that it acts on.
 *
 * Each cycle adds 2 to the heap's sweepgen, g. A span at g - 2 is unswept, at g - 1 is being
 * swept, and at g is swept. */
#pragma once

#include "core/heap/heap.h"
#include "core/sched/sched.h"

#define SPECIAL_SAMPLE (TRI_SPECIAL_WEAK + 1) /* the heap profile's, which no event shows */

/* A note attached to an object from outside the heap. A span lists its own. */
struct special {
    struct special *next;
    uint64_t id;
    char *object;
    unsigned kind; /* enum tri_special_kind, or SPECIAL_SAMPLE */
    tri_func *func;
    void *keeps; /* a root: a cleanup's argument, a weak handle, a queued finalizer's object */
    struct profile_row *row;
    double weight;
};

/* Specials whose functions are due, and the Gs that run them. */
struct due_queue {
    struct special *head, *tail;
    struct g_queue idle;
    int runners;
};

struct sweeper {
    uint32_t sweepgen;
    uint64_t *has_specials; /* a bit for each span's first page */
    double pages_per_byte;  /* proportional sweeping, from these two bases */
    uint64_t live_basis, swept_basis;
    size_t pages_to_sweep, reclaim_end;
    struct tri_g *g; /* the background sweeper */

    CACHE_ALIGNED uint32_t active; /* sweepers at work, plus SWEEP_DRAINED */
    uint32_t next_set;
    uint64_t pages_swept;
    size_t reclaim_from;
    int64_t reclaim_credit;
    uint32_t finished_cycle; /* under the scheduler's lock */
    struct g_queue waiters, idle;

    CACHE_ALIGNED struct lock specials_lock;
    struct special *spare_specials;
    uint64_t last_special;
    struct due_queue due[TRI_SPECIAL_CLEANUP + 1];
    struct tri_pool *pools;
};

constexpr uint32_t SWEEP_DRAINED = UINT32_C(1) << 31;

/* sweep.c. A sweeper registers before it claims spans, and deregisters once they are filed. */
bool sweeper_register(struct tri_heap *heap);
void sweeper_deregister(struct tri_p *p);
bool sweep_is_done(const struct tri_heap *heap);
bool claim_for_sweep(struct tri_heap *heap, struct span *span);
void sweep_span(struct tri_p *p, struct span *span, enum tri_sweep_path path);
size_t sweep_and_file(struct tri_p *p, struct span **spans, size_t count, enum tri_sweep_path path);
void ensure_swept(struct tri_p *p, struct span *span);

/* paths.c */
void sweep_begin(struct tri_p *p);
bool sweep_some(struct tri_p *p, enum tri_sweep_path path);
void sweep_until_drained(struct tri_g *g, enum tri_sweep_path path);
void sweeper_main(struct tri_g *g, void *arg);
void pace_sweep(struct tri_heap *heap, uint64_t trigger);
void pay_sweep_debt(struct tri_p *p, size_t span_bytes, size_t own_pages);
void reclaim_pages(struct tri_p *p, size_t count);

/* specials.c. All but the first and last need the specials' lock. */
struct span *lock_specials_of(struct tri_p *p, const void *object);
struct special **special_find(struct span *span, const void *object, unsigned kind);
struct special *special_add(struct tri_p *p, struct span *span, struct special contents);
void special_drop(struct tri_heap *heap, struct special *special);
void sweep_specials(struct tri_p *p, struct span *span);

/* finalizer.c */
void queue_due(struct tri_p *p, struct special *special);
void wake_runners(struct tri_p *p);

/* weak.c */
struct tri_weak {
    void *target; /* not a pointer slot: the handle is pointer-free to the collector */
    void *padding;
};

void set_weak_gate(struct tri_p *p, bool closed);

/* pool.c */
void age_pools(struct tri_p *p);
