/* core/sched/sched.h: Gs (goroutines) run on Ps (processor slots), which Ms (threads) hold.
 *
 * One lock, the scheduler's, guards the run queues, the idle Ps and Ms, and the collector's wait
 * queues. A G holds it when it switches to its M's scheduler, which goes on holding it. So nobody
 * can resume a G that has not quite stopped. Go's counterpart: runtime/proc.go. */
#pragma once

#include <tricolor.h>

#include "core/platform/driver.h"
#include "trace/format/event.h"

struct tri_p;

constexpr uint32_t MAX_GS = UINT32_C(1) << 22;

/* Bits of tri_p_head.requests: what the P must attend to at its next safepoint. */
enum {
    REQUEST_PREEMPT = 1 << 0,
    REQUEST_STOP = 1 << 1,
    REQUEST_VISIT = 1 << 2,
    REQUEST_STACK = 1 << 3,
    REQUEST_ALWAYS = 1 << 4, /* stepped drivers and stress see every safepoint */
};

/* Bits of tri_g.stack_state. */
enum { STACK_IN_USE = 1 << 0, STACK_WANTED = 1 << 1, STACK_SCANNING = 1 << 2 };

enum g_status { G_DEAD, G_RUNNABLE, G_RUNNING, G_WAITING };

struct g_queue {
    struct tri_g *head, *tail;
};

struct tri_g {
    struct tri_g_head head;

    /* What a stack scan reads. Whoever holds the stack (core/sched/stack.c) may use these. */
    uint32_t stack_state;
    uint32_t id; /* 0 once dead */
    uint32_t scanned_in;
    uint32_t frame_bytes; /* a hint for prefetching, which anyone may read */
    bool dirty;           /* has run since its last scan */
    bool withheld, shrink_due, shrink_self;
    void *registers[TRI_REGISTER_COUNT];
    struct fiber fiber;
    uint32_t listed_in; /* the cycle in which it was put on the dirty list */
    uint32_t lent;      /* depth of stack_lend() calls */
    size_t stack_resident;
    uint64_t *recorded_roots;
    size_t recorded_count, recorded_capacity;

    struct tri_heap *heap;
    tri_func *func;
    enum tri_g_kind kind;
    enum g_status status;
    enum tri_stop stopped_for;
    struct tri_g *next; /* in one queue */
    struct m *m;        /* while running; for an attached thread, always */
    int home_p;
    bool awaited, leaked;
    bool handed_over; /* its channel operation completed, rather than the channel closing */

    int64_t wake_at;
    struct tri_g *later; /* first child in the heap of sleepers; `next` is its sibling */

    int64_t assist_bytes; /* negative is debt */
    uint32_t assist_cycle;
    uint32_t awaited_cycle; /* in tri_collect() */
    enum tri_node node;     /* of gcMarkDone */
    enum tri_point open_at; /* directed: the step_openly() that it is in, or 0 */
} CACHE_ALIGNED;

struct m {
    struct thread thread;
    struct tri_heap *heap;
    struct tri_p *p;
    struct note given_p;
    struct m *next_idle;
};

/* Blocks Gs, not threads. */
struct sema {
    bool taken;
    struct g_queue waiters;
};

typedef void p_func(struct tri_p *p);

struct scheduler {
    CACHE_ALIGNED struct lock lock;
    struct g_queue global;
    struct m *idle_ms;
    struct tri_g *dead, *dead_with_memory;
    struct tri_g *sleepers;
    uint32_t g_count; /* entries of tri_heap.gs in use */
    uint32_t last_id, program_gs, stacks_made;
    int outside; /* Gs that something other than a G will wake: blocking calls, threads, sleep */
    int64_t idle_time;
    uint64_t stack_bytes; /* an estimate of what is resident */
    bool deadlocked, exiting, monitor_resting, monitor_started;
    bool program_held; /* gcstoptheworld: only mark workers may run */
    struct g_queue held;
    struct note finished, monitor_call;

    CACHE_ALIGNED int runnable; /* these two are read without the lock, as hints */
    int idle_ps;

    /* Stopping the world and the ragged barrier, for whoever holds worldsema. */
    CACHE_ALIGNED bool stopping, stopped;
    int awaited_ps;
    struct note answered, world;
    p_func *visit, *pause_task;
    int64_t pause_start;
    enum tri_pause pause_reason;
};

static inline void g_queue_push(struct g_queue *queue, struct tri_g *g)
{
    g->next = nullptr;
    *(queue->head ? &queue->tail->next : &queue->head) = g;
    queue->tail = g;
}

static inline struct tri_g *g_queue_pop(struct g_queue *queue)
{
    struct tri_g *g = queue->head;
    if (g)
        queue->head = g->next;
    return g;
}

/* Functions whose names end in _locked need the scheduler's lock. */

/* sched.c */
bool start_p_locked(struct tri_p *p);
void wake_idle_p_locked(struct tri_heap *heap);
void hand_off_p_locked(struct tri_p *p);
struct tri_p *take_idle_p_locked(struct tri_heap *heap);
void begin_running_locked(struct tri_p *p, struct tri_g *g);
bool start_thread_locked(struct tri_heap *heap, struct thread *thread, void (*main)(void *),
                         void *arg);
void wait_locked(struct tri_heap *heap, struct note *note);

/* g.c */
struct tri_g *g_new(struct tri_heap *heap, struct tri_p *creator, enum tri_g_kind kind,
                    tri_func *func, void *arg);
void release_dead_stacks(struct tri_heap *heap);
void attach_as(struct tri_g *g, struct m *m);

/* park.c. The functions that stop a G release the lock, and return once it runs again. */
void ready_locked(struct tri_g *g, struct tri_p *waker);
void ready(struct tri_g *g, struct tri_p *waker);
void ready_all_locked(struct g_queue *queue, struct tri_p *waker);
void ready_all(struct g_queue *queue, struct tri_p *waker);
void end_running_locked(struct tri_g *g, enum tri_stop reason);
void park_locked(struct tri_g *g, enum tri_stop reason);
void park_on_locked(struct tri_g *g, struct g_queue *queue, enum tri_stop reason);
void share_run_queue(struct tri_p *p);
void yield(struct tri_g *g);
void sema_acquire(struct tri_g *g, struct sema *sema);
void sema_release(struct tri_p *p, struct sema *sema);
void hold_program(struct tri_p *p, bool held);

/* stack.c */
void stack_lend(struct tri_g *g);
void stack_reclaim(struct tri_g *g);
void stack_suspend(struct tri_p *scanner, struct tri_g *g);
void stack_resume(struct tri_g *g);
void stack_shrink(struct tri_p *scanner, struct tri_g *g);

/* world.c */
void serve_requests(struct tri_p *p);
void collector_safepoint(struct tri_g *g);
void stop_the_world(struct tri_g *g, enum tri_pause reason);
void start_the_world(struct tri_g *g);
void run_on_stopped_ps(struct tri_p *p, p_func *task);
void for_each_p(struct tri_g *g, p_func *visit);
void stop_between_cycles(struct tri_g *g);
void start_between_cycles(struct tri_g *g);

/* monitor.c */
bool monitor_start(struct tri_heap *heap);

/* directed.c */
void step_slowly(struct tri_p *p, enum tri_point point);
void step_openly(struct tri_g *g, enum tri_point point);
struct tri_g *take_directed_locked(struct tri_p *p);
