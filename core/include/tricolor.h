/* libtricolor: a concurrent, precise, non-moving garbage collector of Go 1.26's design.
 *
 * Code that touches collected memory runs as a goroutine (a "G") and keeps three rules:
 *
 *  1. A heap pointer held across a safepoint is in a root: TRI_ROOTS or tri_add_globals().
 *     Every call that takes a G is a safepoint, except stores, copies and frame handling.
 *  2. A pointer goes into the heap or a global only through tri_store() and its kin.
 *  3. A long loop calls tri_poll(), and a call that may block sits between
 *     tri_blocking_begin() and tri_blocking_end().
 *
 * A G may resume on another thread after any safepoint, so it keeps nothing in thread-local
 * storage, errno included, across one. */
#ifndef TRICOLOR_H
#define TRICOLOR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct tri_heap;
struct tri_g;

struct tri_error {
    char message[320];
};

/* ---- Settings ---- */

enum tri_detail { TRI_DETAIL_PHASES, TRI_DETAIL_OBJECTS, TRI_DETAIL_GRAPH };
enum tri_driver { TRI_THREADED, TRI_SEEDED, TRI_DIRECTED };
enum tri_marker { TRI_GREEN_TEA, TRI_OBJECT_MARKER };
enum tri_barrier { TRI_HYBRID, TRI_INSERTION, TRI_DELETION, TRI_NO_BARRIER };
enum tri_stacks { TRI_SCAN_ONCE, TRI_RESCAN_DIRTY, TRI_RESCAN_ALL, TRI_SCAN_IN_FIRST_PAUSE };
enum tri_termination { TRI_RAGGED, TRI_MARK_1_AND_2, TRI_ONE_PAUSE };
enum tri_pacer_kind { TRI_RUNWAY_PACER, TRI_RATIO_PACER, TRI_NO_PACER };

/* Safeguards that can be knocked out, to see what each one prevents. */
enum tri_safeguard {
    TRI_DELETION_BARRIER = 1 << 0,
    TRI_INSERTION_BARRIER = 1 << 1,
    TRI_ALLOCATE_BLACK = 1 << 2,
    TRI_RAGGED_FLUSH = 1 << 3,
    TRI_FLUSHED_WORK = 1 << 4,
    TRI_GLOBAL_CHECK = 1 << 5,
    TRI_RECHECK = 1 << 6,
    TRI_WEAK_GATE = 1 << 7,
    TRI_WEAK_SHADE = 1 << 8,
    TRI_BARRIER_FIRST = 1 << 9,
    TRI_TINY_MARK = 1 << 10,
    TRI_SPAN_RELEASE_ORDER = 1 << 11,
};

#define TRI_OFF (-1) /* for gogc and memory_limit */
#define TRI_MAX_PROCS 256

/* A reachable object that marking missed, or a pointer to memory that is not allocated. */
struct tri_fault {
    void *object;
    void *const *slot; /* where the pointer to it was found, or nullptr */
    const char *message;
};

/* Each number has a name in tri_settings_set(): the field's, with - for _. */
struct tri_settings {
    int64_t procs;
    int64_t gogc;
    int64_t memory_limit;
    int64_t max_heap; /* address space reserved; allocation fails beyond it */
    int64_t stack_size;
    int64_t driver; /* enum tri_driver; setting "seed" by name selects TRI_SEEDED */
    int64_t seed;

    /* The design. Setting "collector" by name fills these in from a Go release. */
    int64_t collector;
    int64_t marker;      /* enum tri_marker */
    int64_t barrier;     /* enum tri_barrier */
    int64_t stacks;      /* enum tri_stacks */
    int64_t termination; /* enum tri_termination */
    int64_t pacer;       /* enum tri_pacer_kind */
    int64_t buffered_barrier;
    int64_t allocate_white; /* until mark 2, as in Go 1.5 */
    int64_t concurrent_sweep;
    int64_t without; /* a set of enum tri_safeguard; turns checkmark on */

    /* Off, these leave fewer things going on at once in a lesson. */
    int64_t assists;
    int64_t background_sweep;
    int64_t follow_in_span; /* off: a pointer into the span in hand queues it again, as in Go */

    /* Capacities, Go's by default. */
    int64_t span_slots; /* at most this many slots a span */
    int64_t workbuf_size;
    int64_t barrier_buffer_size;
    int64_t span_ring_size;

    /* Diagnostics. */
    int64_t checkmark;
    int64_t stress; /* collect at every safepoint, poison freed slots, checkmark */
    int64_t gctrace;
    int64_t gcpacertrace;
    int64_t gcstoptheworld;
    int64_t profile_rate; /* mean bytes between heap profile samples; 1 is exact, 0 is off */

    /* Recording: to trace_fd if it is not -1, or else to the path `trace` if there is one. */
    int64_t detail; /* enum tri_detail */
    int64_t trace_fd;
    const char *trace;
    const char *title;

    bool ignore_environment; /* otherwise TRICOLOR_PROCS and the like override the above */

    /* Called for each fault, mostly with the world stopped: it must not call the library.
     * If it returns, collection goes on. By default the message is printed and the process
     * exits with status 1, before anything reachable is freed. */
    void (*on_fault)(const struct tri_fault *fault, void *context);
    void *fault_context;
};

void tri_settings_init(struct tri_settings *settings);

/* Sets one setting from text, such as ("memory-limit", "64MiB") or ("without", "recheck").
 * "without" adds a comma-separated list to the set. "trace" and "title" keep the pointer. */
bool tri_settings_set(struct tri_settings *settings, const char *name, const char *value,
                      struct tri_error *error);

/* Whether the settings make a collector together. tri_heap_new() checks this too. */
bool tri_settings_check(const struct tri_settings *settings, struct tri_error *error);

/* The index-th word that a setting such as "collector" or "without" accepts, or nullptr. */
const char *tri_setting_word(const char *name, size_t index);

/* ---- Heaps and goroutines ---- */

typedef void tri_func(struct tri_g *g, void *arg);

enum tri_status { TRI_OK, TRI_NO_MEMORY, TRI_DEADLOCK };

/* nullptr settings mean the defaults. Returns nullptr and fills in `error` on failure. */
struct tri_heap *tri_heap_new(const struct tri_settings *settings, struct tri_error *error);

/* Abandons each G at its next safepoint, once blocking calls have returned, and ends the
 * recording. Attached threads detach first. Returns false if the recording is incomplete. */
bool tri_heap_free(struct tri_heap *heap);

/* Runs `func` as a G and waits for it. Under TRI_DIRECTED it only creates the G, on P0. */
enum tri_status tri_run(struct tri_heap *heap, tri_func *func, void *arg);

/* A whole program: makes a heap, runs `func`, frees the heap, and reports failures on standard
 * error. Returns an exit status. */
int tri_main(const struct tri_settings *settings, tri_func *func, void *arg);

/* Start a G and return its id, or 0 if memory ran out. `arg` may be a heap pointer; it stays
 * alive until the G ends. tri_go_on() queues the G on a P, where TRI_DIRECTED keeps it. */
uint32_t tri_go(struct tri_g *g, tri_func *func, void *arg);
uint32_t tri_go_on(struct tri_g *g, int p, tri_func *func, void *arg);

/* Makes the calling thread a G until it detaches. Threaded driver only; nullptr on failure. */
struct tri_g *tri_attach(struct tri_heap *heap);
void tri_detach(struct tri_g *g);

struct tri_heap *tri_heap_of(const struct tri_g *g);
uint32_t tri_id(const struct tri_g *g);
int64_t tri_now(const struct tri_heap *heap); /* ns since the heap was made; virtual if stepped */
void tri_yield(struct tri_g *g);
void tri_sleep(struct tri_g *g, int64_t ns);

/* Between these the G holds no P, and may not write pointers, change roots or call the library. */
void tri_blocking_begin(struct tri_g *g);
void tri_blocking_end(struct tri_g *g);

/* ---- Types and allocation ---- */

/* A type outlives its objects. Bit i of a mask is set if word i is a pointer slot. A slot holds
 * nullptr, a pointer to or into an object, or an address outside the heap. */
struct tri_type {
    const char *name;
    size_t size;
    uint64_t pointers;             /* the first 64 words */
    const uint64_t *more_pointers; /* the words after those, 64 an element, or nullptr if none is */
};

#define TRI_POINTER(type, field) (UINT64_C(1) << (offsetof(type, field) / sizeof(void *)))

extern const struct tri_type tri_pointer_type; /* one pointer, for arrays of them */

/* Memory comes zeroed. nullptr means that the heap is full even after a collection. */
static inline void *tri_new(struct tri_g *g, const struct tri_type *type);
void *tri_new_array(struct tri_g *g, const struct tri_type *type, size_t count);
void *tri_new_bytes(struct tri_g *g, size_t size); /* pointer-free */

/* For rebuilding a given layout: each size class starts a fresh span at this P's next
 * allocation. The spans in use take no more objects until they have been swept. */
void tri_close_spans(struct tri_g *g);

/* ---- Roots and stores ---- */

struct tri_frame {
    struct tri_frame *caller;
    struct tri_g *g;
    size_t count;
    void *const *slots; /* the addresses of `count` pointer variables */
};

/* Makes initialised pointer variables roots until the scope ends: TRI_ROOTS(g, &left, &right). */
#define TRI_ROOTS(g, ...) TRI_ROOTS_NUMBERED(__COUNTER__, g, __VA_ARGS__)

static inline void tri_push_frame(struct tri_g *g, struct tri_frame *frame, void *const *slots,
                                  size_t count);
static inline void tri_pop_frame(struct tri_frame *frame);

/* Makes `count` adjacent pointer variables roots for as long as the heap lives. */
bool tri_add_globals(struct tri_g *g, void *slots, size_t count);

/* `slot` is the address of a pointer slot in the heap or of a global. A slot that another G may
 * be storing to is read with tri_load(). */
static inline void tri_store(struct tri_g *g, void *slot, void *value);
static inline void *tri_load(const void *slot);
void *tri_swap(struct tri_g *g, void *slot, void *value);
bool tri_compare_and_swap(struct tri_g *g, void *slot, void *expected, void *value);

/* memmove() and memset() for `count` values of a type, with the bulk barrier. */
void tri_copy(struct tri_g *g, const struct tri_type *type, void *to, const void *from,
              size_t count);
void tri_clear(struct tri_g *g, const struct tri_type *type, void *to, size_t count);

static inline void tri_poll(struct tri_g *g);

/* ---- Channels, mutexes and wait groups: heap objects, nullptr if memory ran out ---- */

struct tri_chan *tri_chan_new(struct tri_g *g, size_t capacity);      /* carries pointers */
bool tri_send(struct tri_g *g, struct tri_chan *chan, void *value);   /* false if closed */
bool tri_receive(struct tri_g *g, struct tri_chan *chan, void *into); /* into a root, or nullptr */
void tri_close(struct tri_g *g, struct tri_chan *chan);

struct tri_mutex *tri_mutex_new(struct tri_g *g);
void tri_lock(struct tri_g *g, struct tri_mutex *mutex);
void tri_unlock(struct tri_g *g, struct tri_mutex *mutex);

struct tri_wait_group *tri_wait_group_new(struct tri_g *g);
void tri_wait_group_add(struct tri_g *g, struct tri_wait_group *group, int64_t delta);
void tri_wait_group_wait(struct tri_g *g, struct tri_wait_group *group);

/* ---- Finalizers, cleanups, weak pointers and pools ---- */

/* Calls func(g, object) once the object is unreachable, which revives it. A nullptr `func` removes
 * the finalizer. False if the object has one already, is not in the heap, or memory ran out. */
bool tri_set_finalizer(struct tri_g *g, void *object, tri_func *func);

/* Calls func(g, arg) after the object is freed. `arg` is kept alive until then. */
bool tri_add_cleanup(struct tri_g *g, void *object, tri_func *func, void *arg);

/* A weak pointer is itself a heap object. tri_weak_get() gives nullptr once its target is dead. */
struct tri_weak *tri_weak_new(struct tri_g *g, void *object);
void *tri_weak_get(struct tri_g *g, struct tri_weak *weak);

/* A pool lives as long as the heap. An item that nobody takes is dropped by the second cycle. */
struct tri_pool *tri_pool_new(struct tri_g *g);
void tri_pool_put(struct tri_g *g, struct tri_pool *pool, void *item);
void *tri_pool_get(struct tri_g *g, struct tri_pool *pool); /* nullptr if empty */

/* ---- Control and figures ---- */

void tri_collect(struct tri_g *g); /* a whole cycle, sweep included */
void tri_free_os_memory(struct tri_g *g);
int64_t tri_set_gogc(struct tri_g *g, int64_t percent); /* these return the old value */
int64_t tri_set_memory_limit(struct tri_g *g, int64_t bytes);

/* Runs a cycle that finds Gs blocked on something no runnable G can reach. Stores up to
 * `capacity` of their ids and returns how many there are. Needs TRI_RAGGED and TRI_SCAN_ONCE;
 * other designs find none. */
size_t tri_find_leaks(struct tri_g *g, uint32_t *ids, size_t capacity);

struct tri_stats {
    uint64_t cycles, forced_cycles, restarts, goroutines;
    uint64_t marked_objects, marked_bytes; /* by the last cycle */
    uint64_t heap_live, heap_trigger, heap_goal;
    uint64_t heap_in_use, heap_free, heap_released; /* bytes of pages */
    uint64_t mapped;                                /* what the memory limit counts */
    uint64_t pauses, pause_total_ns, pause_max_ns;
    uint64_t first_pause_ns, last_pause_ns; /* of the last cycle */
    uint64_t assist_ns, dedicated_ns, fractional_ns, idle_ns;
    double gc_cpu_fraction; /* since the heap was made, without idle marking */
    bool limiter_on;
};

/* The caller is a G of this heap, or, under a stepped driver, anyone. */
void tri_read_stats(struct tri_heap *heap, struct tri_stats *stats);

struct tri_profile_row {
    const struct tri_type *type; /* nullptr for tri_new_bytes() */
    double allocated_objects, allocated_bytes, live_objects, live_bytes;
};

/* The heap profile as of the last swept cycle. Stores up to `capacity` rows, returns how many
 * there are. */
size_t tri_read_profile(struct tri_g *g, struct tri_profile_row *rows, size_t capacity);

/* For tests and lessons; exact under a stepped driver. An unmarked object counts as freed from
 * the moment its span is swept. */
bool tri_is_allocated(struct tri_heap *heap, const void *pointer);
bool tri_is_marked(struct tri_heap *heap, const void *pointer);
bool tri_is_marking(const struct tri_heap *heap);

/* ---- Recording ---- */

/* Records to `fd`, which stays open, from a snapshot of the heap taken between cycles. */
bool tri_record_start(struct tri_g *g, int fd, enum tri_detail detail, struct tri_error *error);
bool tri_record_stop(struct tri_g *g); /* false if the recording is incomplete */

/* Annotations for whoever watches the recording. Text is cut at 1000 bytes. */
void tri_name_g(struct tri_heap *heap, uint32_t id, const char *text);
void tri_name_object(struct tri_heap *heap, const void *object, const char *text);
void tri_name_global(struct tri_heap *heap, const void *slot, const char *text);
void tri_name_root(struct tri_heap *heap, uint32_t id, size_t index, const char *text);
void tri_name_field(struct tri_heap *heap, size_t word, const char *text);
void tri_note_source(struct tri_heap *heap, size_t line, const char *text);
void tri_note(struct tri_heap *heap, const char *text);
void tri_note_reenactment(struct tri_heap *heap); /* the heap copies one from elsewhere */
void tri_note_ready(struct tri_heap *heap);       /* what came before was set-up */
void tri_note_line(struct tri_g *g, size_t line); /* the line this G runs next */
void tri_note_use(struct tri_g *g, const void *object, bool freed);

/* ---- Directing a heap move by move (TRI_DIRECTED) ---- */

/* Where a G stands, which tells what its next move begins with. */
enum tri_point {
    TRI_AT_SAFEPOINT,     /* program code */
    TRI_AT_DRAIN,         /* take a root job, an object or a span */
    TRI_AT_SCAN_STACK,    /* scan the stack of a claimed root job */
    TRI_AT_READ_SLOTS,    /* read the pointers of the object in hand */
    TRI_AT_SHADE,         /* shade the pointers just read */
    TRI_AT_QUEUE_SPAN,    /* acquire the span of an object just marked */
    TRI_AT_SPAN_IN_HAND,  /* between releasing a span and reading its marks */
    TRI_AT_STORE,         /* between the barrier and its store */
    TRI_AT_START_BARRIER, /* turn the barrier on late, without TRI_BARRIER_FIRST */
    TRI_AT_MARK_DONE,     /* the next node of gcMarkDone */
    TRI_AT_SWEEP,         /* sweep a span */
};

enum tri_actor { TRI_ACTOR_PROGRAM, TRI_ACTOR_WORKER, TRI_ACTOR_SWEEPER, TRI_ACTOR_FINALIZER };

/* "Let this G run on this P to its next step point", preempting the P's G if it is another. */
struct tri_move {
    uint32_t g;
    int p;
    enum tri_actor actor;
    enum tri_point point;
    int node;      /* at TRI_AT_MARK_DONE, the flowchart node that it does next (enum tri_node) */
    void *object;  /* at TRI_AT_READ_SLOTS, the object in hand */
    bool preempts; /* if `g` is the P's running worker, the move is for that worker to stop */
    bool visits;   /* the P will do no more than its part of a ragged barrier */
};

/* Stores up to `capacity` of the possible moves and returns how many there are. */
size_t tri_list_moves(struct tri_heap *heap, struct tri_move *moves, size_t capacity);
void tri_make_move(struct tri_heap *heap, const struct tri_move *move);

/* Whether an object is marked and neither queued nor being scanned. */
bool tri_is_black(struct tri_heap *heap, const void *pointer);
bool tri_is_stack_scanned(struct tri_heap *heap, uint32_t id); /* in this cycle */
bool tri_are_globals_scanned(const struct tri_heap *heap);

/* Zeroed memory for the program's own state, which snapshots and fingerprints include, byte for
 * byte. What decides a G's future must be here, in its roots or in the heap. One block a heap. */
void *tri_program_state(struct tri_heap *heap, size_t size);

/* Equal for states with the same futures, however they were reached. `most_stores` bounds the
 * pointer stores of the whole run: if no barrier buffer can fill, more states are equal. */
uint64_t tri_fingerprint(struct tri_heap *heap, size_t most_stores);

/* The whole state of a heap that is not being recorded, stacks included. tri_save() takes over
 * the memory of `reuse`, which may be nullptr. Release a snapshot with free(). */
struct tri_snapshot *tri_save(struct tri_heap *heap, struct tri_snapshot *reuse);
void tri_restore(struct tri_heap *heap, const struct tri_snapshot *snapshot);

/* ---- The inline fast paths. Nothing below is for callers. ---- */

#define TRI_SPAN_CLASSES 136
#define TRI_MAX_HEADERLESS 512

/* Up to 64 free slots of a cached span, already zeroed and, during marking, already black. */
struct tri_window {
    uint64_t free;
    uint64_t layout; /* the pointer mask that these slots are set up for */
    char *base;
    size_t slot_size;
};

struct tri_p_head {
    uint32_t requests;  /* nonzero: stop at the next safepoint */
    bool watches_store; /* the barrier is on, or stores are recorded */
    struct tri_window windows[TRI_SPAN_CLASSES];
};

struct tri_g_head {
    struct tri_p_head *p;
    struct tri_frame *frames;
};

extern const uint8_t tri_size_class_by_words[TRI_MAX_HEADERLESS / 8 + 1];
void tri_store_watched(struct tri_g *g, void *slot, void *value);
void tri_safepoint(struct tri_g *g);

#define TRI_ROOTS_NUMBERED(n, ...) TRI_ROOTS_PASTED(n, __VA_ARGS__)
#define TRI_ROOTS_PASTED(n, g, ...)                                 \
    void *const tri_slots_##n[] = {__VA_ARGS__};                    \
    [[gnu::cleanup(tri_pop_frame)]] struct tri_frame tri_frame_##n; \
    tri_push_frame(g, &tri_frame_##n, tri_slots_##n, sizeof tri_slots_##n / sizeof(void *))

static inline void tri_push_frame(struct tri_g *g, struct tri_frame *frame, void *const *slots,
                                  size_t count)
{
    struct tri_g_head *head = (struct tri_g_head *)g;
    frame->caller = head->frames;
    frame->g = g;
    frame->count = count;
    frame->slots = slots;
#pragma GCC diagnostic push
#ifndef __clang__ /* GCC cannot see that the frame is popped before its scope ends. */
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif
    head->frames = frame;
#pragma GCC diagnostic pop
}

static inline void tri_pop_frame(struct tri_frame *frame)
{
    ((struct tri_g_head *)frame->g)->frames = frame->caller;
}

static inline void *tri_window_take(struct tri_window *window)
{
    size_t index = (size_t)__builtin_ctzll(window->free);
    window->free &= window->free - 1;
    return window->base + index * window->slot_size;
}

static inline void *tri_new(struct tri_g *g, const struct tri_type *type)
{
    if (type->size <= TRI_MAX_HEADERLESS && type->size >= (type->pointers ? 8 : 16)) {
        size_t span_class = 2U * tri_size_class_by_words[(type->size + 7) / 8] + !type->pointers;
        struct tri_window *window = &((struct tri_g_head *)g)->p->windows[span_class];
        if (__builtin_expect(window->free && window->layout == type->pointers, 1))
            return tri_window_take(window);
    }
    return tri_new_array(g, type, 1);
}

static inline void tri_store(struct tri_g *g, void *slot, void *value)
{
    if (__builtin_expect(((struct tri_g_head *)g)->p->watches_store, 0))
        tri_store_watched(g, slot, value);
    else /* Release, paired with tri_load(): whoever finds the object finds it initialised. */
        __atomic_store_n((void **)slot, value, __ATOMIC_RELEASE);
}

static inline void *tri_load(const void *slot)
{
    return __atomic_load_n((void *const *)slot, __ATOMIC_ACQUIRE);
}

static inline void tri_poll(struct tri_g *g)
{
    /* Relaxed: tri_safepoint() reads the requests again, in order. */
    if (__builtin_expect(__atomic_load_n(&((struct tri_g_head *)g)->p->requests, __ATOMIC_RELAXED),
                         0))
        tri_safepoint(g);
}

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
