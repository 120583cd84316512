/* trace/replay/state.h: the recorded heap and its collector after some number of steps.
 *
 * A state is read-only. States share whatever did not change between them, so keeping one costs
 * a reference, and an unchanged span, P or G has the same address in both. Look-ups accept any
 * argument: what does not exist is nullptr, 0 or empty.
 *
 * A state believes the events and does not judge them; that is the checker's job. An object or
 * span named in a queue or a pointer slot need not exist. 0 is no object, span, G or workbuf.
 *
 * In each structure the pointers come first, as block.h requires. */
#pragma once

#include <glib.h>

#include "trace/format/event.h"
#include "trace/read/limits.h"
#include "trace/replay/list.h"

struct tri_table; /* private: use the look-ups below */

/* ---- Settings ---- */

enum tri_protocol { TRI_PROTOCOL_RAGGED, TRI_PROTOCOL_MARK_1_AND_2, TRI_PROTOCOL_ONE_PAUSE };
enum tri_rescan { TRI_STACKS_ONCE, TRI_STACKS_DIRTY, TRI_STACKS_ALL, TRI_STACKS_FIRST_PAUSE };
enum tri_pacing { TRI_PACING_RUNWAY, TRI_PACING_RATIO, TRI_PACING_NONE };
enum tri_imported { TRI_NOT_IMPORTED, TRI_IMPORTED_TRACE, TRI_IMPORTED_LOG };

/* A goal, trigger or limit that is off or not yet known. */
constexpr uint64_t TRI_NO_BOUND = UINT64_MAX;

/* The settings that viewers act on, Go 1.26's unless the recording says otherwise. */
struct tri_setup {
    enum tri_level detail;
    enum tri_protocol termination;
    enum tri_rescan stacks;
    enum tri_pacing pacer;
    enum tri_imported imported; /* if so, the other settings and many fields are not known */
    bool threaded;              /* the state is exact only at pauses */
    bool reenactment;
    bool green_tea;
    bool deletion_barrier, insertion_barrier; /* the halves left after any knock-out */
    bool buffered_barrier, concurrent_sweep, allocate_white;
    uint32_t workbuf_size, barrier_buffer_size, span_ring_size;
    int64_t gogc; /* negative: off */
    uint64_t memory_limit;
};

/* ---- Spans and objects ---- */

enum tri_color {
    TRI_COLOR_FREE,
    TRI_COLOR_WHITE,
    TRI_COLOR_PENDING,
    TRI_COLOR_GRAY,
    TRI_COLOR_BLACK,
};
enum { TRI_COLORS = TRI_COLOR_BLACK + 1 };

/* The first three are the collector's own. The others follow from events. */
enum tri_bitmap {
    TRI_BITS_ALLOC,
    TRI_BITS_MARK,
    TRI_BITS_SCAN,
    TRI_BITS_DONE,    /* its scan has finished, or it needs none */
    TRI_BITS_PENDING, /* a barrier buffer names it */
    TRI_BITMAPS,
};

struct tri_span_state {
    uint64_t id; /* its first page */
    uint64_t slot_size;
    uint32_t pages, slots;
    uint32_t sweep_round; /* see tri_span_unswept() */
    uint32_t oblets_left; /* of a large object: queued or being scanned */
    uint32_t scans;       /* visits by Green Tea in this cycle */
    int16_t cached_by;    /* each of these is a P, or TRI_NO_P */
    int16_t queued_on;    /* in that P's ring or chain */
    int16_t held_by;      /* popped and not yet released */
    bool noscan, has_scan_bits;
    uint64_t bits[][TRI_BITMAPS]; /* [slot / 64][bitmap] */
};

/* ---- Ps ---- */

enum tri_activity {
    TRI_DOING_NOTHING, /* idle; or, at phases detail, perhaps running the program */
    TRI_DOING_PROGRAM,
    TRI_DOING_DEDICATED,
    TRI_DOING_FRACTIONAL,
    TRI_DOING_IDLE_MARK,
    TRI_DOING_ASSIST,
    TRI_DOING_MARK_DONE,
    TRI_DOING_PAUSE,
    TRI_DOING_SWEEP,
    TRI_DOING_RUNTIME, /* finalizers, cleanups, the scavenger */
};
enum { TRI_ACTIVITIES = TRI_DOING_RUNTIME + 1 };

/* Where a P's next shade comes from. */
enum tri_source {
    TRI_FROM_NOWHERE,
    TRI_FROM_ROOT,   /* p->root */
    TRI_FROM_OBJECT, /* p->object */
    TRI_FROM_SPAN,   /* some object of p->span; below graph detail it is not told which */
    TRI_FROM_FLUSH,  /* the barrier buffer of P p->flushes */
    TRI_FROM_DIRECT, /* p->direct */
};

struct tri_root_job {
    uint64_t job, first, count;
    enum tri_root_kind kind;
    bool active;
};

struct tri_p_state {
    struct tri_list *barrier;      /* old, new, old, new...; 0 is nil or left out */
    struct tri_list *ring, *chain; /* spans, the front first */
    uint64_t primary, secondary;   /* for tri_state_workbuf() */
    uint64_t published;            /* an object among the work that it last published */
    bool flushed_work;
    bool visited, visit_flushed; /* in the latest ragged round, and what the visit found */
    bool barrier_late;           /* marking has begun, and this P has not yet heard */
    bool being_flushed;          /* its barrier buffer, for flush_reason */
    enum tri_flush flush_reason;

    uint32_t g; /* at phases detail, known only for a worker or an assist */
    enum tri_g_kind g_kind;
    enum tri_node node; /* where that G is in the flowchart */
    bool working, assisting, sweeping;
    enum tri_worker_mode mode;

    /* What it has in its hands. */
    enum tri_source source;
    struct tri_root_job root;
    uint64_t object, oblet, span;
    uint64_t last_span; /* of the last object that it blackened */
    int flushes;
    enum tri_direct_shade direct;
    uint64_t swept_span; /* claimed and not yet swept */
    enum tri_sweep_path sweep_path;
};

/* ---- Gs: one exists from its first mention until it exits ---- */

enum tri_stack_status {
    TRI_STACK_UNSCANNED,
    TRI_STACK_SCANNING,
    TRI_STACK_SCANNED,
    TRI_STACK_DIRTIED
};

struct tri_g_state {
    struct tri_table *stack; /* for tri_stack_target() */
    uint32_t id, parent;
    enum tri_g_kind kind;
    int p;        /* the P that runs it, or TRI_NO_P */
    bool has_run; /* if so, and it is not running, `stop` says why */
    enum tri_stop stop;
    enum tri_node node;
    int node_p;    /* the P on which it came to that node */
    uint32_t line; /* of source, from 1; 0 if unknown */
    uint32_t stack_slots;
    uint64_t registers[TRI_REGISTER_COUNT];
    bool leaked;

    /* These hold only in `cycle`; tri_g_stack() and tri_g_balance() see to that. */
    uint64_t cycle;
    enum tri_stack_status stack_status;
    int64_t balance; /* assist bytes as last reported; negative is debt */
    bool assist_parked, leak_candidate;
};

/* ---- The termination flowchart, for the current or the last cycle ---- */

struct tri_retry {
    enum tri_edge edge; /* flushed, residue, more-roots or verdict */
    uint32_t round;
    int p;           /* whose work it was; TRI_NO_P for the global queues or a leak round */
    uint64_t object; /* one of the objects in that work; 0 if the recording does not show it */
    uint64_t step;
};

enum { TRI_RETRIES_KEPT = 8 };

struct tri_flow {
    enum tri_node node; /* of the G past LOCK if there is one, or else of the last G to move */
    uint32_t g;
    int p;
    uint32_t path;        /* bit e: that G took edge e since it left MARKING or began a retry */
    uint32_t edges_taken; /* bit e: some G took edge e in this cycle */
    enum tri_edge edge;   /* the last on `path`, if that is not empty */
    uint32_t round;       /* ragged rounds begun */
    uint32_t restarts;
    bool mark_2;
    struct tri_retry suspect; /* what this round's visits or re-check have found so far */
    uint32_t retry_count;     /* for tri_flow_retry() */
    struct tri_retry retries[TRI_RETRIES_KEPT];
};

/* ---- The pacer: the fields of the last event of each kind ---- */

struct tri_pacer_commit {
    uint64_t heap_marked, heap_scan, stack_scan, globals_scan;
    int64_t gogc;
    double tuning;
    uint64_t sweep_min, limit_goal, goal, trigger;
};

struct tri_pacer_start {
    uint64_t dedicated;
    double fractional_goal;
    uint64_t idle_limit, goal, expected_work, most_work;
    double work_per_byte;
};

struct tri_cycle_totals {
    uint64_t cycle, heap_live, marked_bytes, marked_objects, scan_work;
    uint64_t assist_ns, dedicated_ns, fractional_ns, idle_ns;
};

struct tri_pacer_state {
    struct tri_pacer_commit commit;
    struct tri_pacer_start start;
    struct tri_cycle_totals totals;
    uint64_t heap_live, allocated, mapped;
    uint64_t triggered;       /* heap_live when the cycle began */
    double work_per_byte;     /* the latest assist ratio */
    uint64_t debt;            /* the sum of negative balances */
    uint64_t assists, parked; /* begun in this cycle; waiting now */
    bool limiter_on;
};

struct tri_special_state {
    uint64_t id, object, keeps;
    enum tri_special_kind kind;
    bool queued;
};

/* ---- The whole ---- */

struct tri_state {
    struct tri_p_state **ps; /* for tri_state_p() */
    struct tri_list *full;   /* the global full list of workbufs, the newest last */
    char *note;              /* the latest, or nullptr */
    struct tri_table *settings, *spans, *workbufs, *gs, *specials, *released;
    struct tri_table *words, *globals, *globals_scanned, *names[TRI_NAMED_LABEL + 1];
    struct tri_table *freed_names; /* of the last object in each free slot */

    uint64_t step; /* steps taken */
    uint64_t time;
    uint64_t note_step;
    int procs; /* covers every P mentioned so far */
    struct tri_setup setup;
    bool ready;

    uint64_t cycle; /* the current one, or the last; 0 before the first */
    enum tri_trigger trigger;
    bool after_gap; /* from a gap in a Go program's file to the end of the next cycle's marking */
    enum tri_gap gap;
    uint64_t gap_cycles;
    enum tri_phase phase;
    bool finds_leaks, blacken_enabled, weak_gate_closed;
    bool sweeping;        /* from the end of marking until every span is swept */
    bool pausing;         /* from the request to the end */
    bool stopped;         /* every P has complied */
    bool marked_in_pause; /* marking began within this pause */
    enum tri_pause pause;
    int pause_p;
    uint64_t pause_began;
    uint32_t workers; /* workers and assists at work: nproc - nwait */
    uint64_t root_jobs, root_jobs_begun, root_jobs_done;
    struct tri_flow flow;
    struct tri_pacer_state pacer;

    uint32_t sweep_round;
    uint64_t span_count, unswept_spans;
    uint64_t page_limit; /* every page ever used is below this */
    uint64_t pages_in_use, pages_released;
    uint64_t objects, object_bytes;
    uint64_t marked_objects, marked_bytes;  /* mark bits set in this cycle */
    uint64_t freed_objects, freed_bytes;    /* by this cycle's sweep */
    uint64_t blackened, span_stays;         /* a stay lasts until the P scans in another span */
    uint64_t span_scans, span_scan_objects; /* by Green Tea in this cycle */
    uint64_t stack_version;                 /* counts changes to what any G holds */
    uint64_t bulk_work; /* entries and bitmap words handled by events that carry a count */
    uint64_t g_count, global_count, source_lines;
    uint64_t faults, fault_object; /* checkmark's finds and uses after free; the latest victim */
};

struct tri_state *tri_state_new(void); /* before any event */
const struct tri_state *tri_state_ref(const struct tri_state *state);
void tri_state_unref(const struct tri_state *state);
bool tri_state_equal(const struct tri_state *a, const struct tri_state *b);

/* Applies an event, folded or not, that is within limits.h. If anyone else holds *place, it is
 * left to them and *place becomes a changed copy. */
void tri_state_apply(struct tri_state **place, const struct tri_event *event);

/* A step with the quiet events that follow it. `event` is unfolded: a batch has one object in
 * field 0, and 1 in field 1. At number 0, `event.code` is 0 and both states are the same. */
struct tri_step {
    uint64_t number;
    struct tri_event event;
    const struct tri_state *before, *after;
};

/* Settings and names. Text lives as long as the state. */
const char *tri_state_setting(const struct tri_state *state, const char *name);
bool tri_state_without(const struct tri_state *state, const char *safeguard);
const char *tri_state_name(const struct tri_state *state, enum tri_named what, uint64_t which);

/* An object's name, or for a free slot that of the last object in it. */
const char *tri_object_name(const struct tri_state *state, uint64_t object);

/* The four parts of a cycle as they are taught, and the time between cycles. */
enum tri_stage {
    TRI_STAGE_OFF,
    TRI_STAGE_SWEEP_TERMINATION,
    TRI_STAGE_MARK,
    TRI_STAGE_MARK_TERMINATION,
    TRI_STAGE_SWEEP,
};
enum tri_stage tri_state_stage(const struct tri_state *state);
bool tri_state_barrier_on(const struct tri_state *state);

/* Never nullptr. TRI_NO_P has a record too, for what happens on no P. */
const struct tri_p_state *tri_state_p(const struct tri_state *state, int p);
enum tri_activity tri_state_activity(const struct tri_state *state, int index);

/* Some gray object in a P's queues, or for TRI_NO_P in the global ones; 0 if none is found. */
uint64_t tri_queued_object(const struct tri_state *state, int index);

/* A workbuf's entries, the top last. */
const struct tri_list *tri_state_workbuf(const struct tri_state *state, uint64_t id);

enum { TRI_WORK_OBLET_SHIFT = 40 };

static inline uint64_t tri_work_object(uint64_t entry)
{
    return entry & ((UINT64_C(1) << TRI_WORK_OBLET_SHIFT) - 1);
}

static inline uint64_t tri_work_oblet(uint64_t entry)
{
    return entry >> TRI_WORK_OBLET_SHIFT;
}

/* The next_ functions give the first whose id is at least `from`:
 *     for (span = tri_state_next_span(state, 0); span; span = tri_state_next_span(state, span->id +
 * 1)) */
const struct tri_span_state *tri_state_span(const struct tri_state *state, uint64_t id);
const struct tri_span_state *tri_state_next_span(const struct tri_state *state, uint64_t from);
const struct tri_span_state *tri_state_span_covering(const struct tri_state *state, uint64_t page);
const struct tri_g_state *tri_state_g(const struct tri_state *state, uint64_t id);
const struct tri_g_state *tri_state_next_g(const struct tri_state *state, uint64_t from);
const struct tri_special_state *tri_state_special(const struct tri_state *state, uint64_t id);
const struct tri_special_state *tri_state_next_special(const struct tri_state *state,
                                                       uint64_t from);
uint64_t tri_state_next_object(const struct tri_state *state, uint64_t from); /* allocated */

bool tri_state_page_released(const struct tri_state *state, uint64_t page);

/* Outside these pages, both included, two states of one recording show the same heap. */
struct tri_pages {
    uint64_t first, last;
};
struct tri_pages tri_changed_pages(const struct tri_state *a, const struct tri_state *b);

static inline bool tri_span_unswept(const struct tri_state *state,
                                    const struct tri_span_state *span)
{
    return span->sweep_round != state->sweep_round;
}

static inline bool tri_span_bit(const struct tri_span_state *span, enum tri_bitmap bitmap,
                                unsigned slot)
{
    return span && slot < span->slots && span->bits[slot / 64][bitmap] >> slot % 64 & 1;
}

/* The slots from 64 x word that the span has. */
static inline uint64_t tri_span_slot_bits(const struct tri_span_state *span, unsigned word)
{
    if (!span || word >= (span->slots + 63) / 64)
        return 0;
    return word < span->slots / 64 ? UINT64_MAX : (UINT64_C(1) << span->slots % 64) - 1;
}

/* Those of them that have this colour. Marks stay until their span is swept. */
uint64_t tri_span_color_bits(const struct tri_span_state *span, unsigned word,
                             enum tri_color color);
enum tri_color tri_span_color(const struct tri_span_state *span, unsigned slot);
void tri_span_tally(const struct tri_span_state *span, uint64_t count[TRI_COLORS]); /* adds */
enum tri_color tri_state_color(const struct tri_state *state, uint64_t object);
bool tri_state_bit(const struct tri_state *state, enum tri_bitmap bitmap, uint64_t object);

enum tri_stack_status tri_g_stack(const struct tri_state *state, const struct tri_g_state *g);
int64_t tri_g_balance(const struct tri_state *state, const struct tri_g_state *g);

/* The latest retry if `age` is 0, the one before if 1; nullptr past the last that is kept. */
const struct tri_retry *tri_flow_retry(const struct tri_flow *flow, uint32_t age);

/* The object graph, at graph detail. Each gives a slot's target. */
uint64_t tri_state_pointer(const struct tri_state *state, uint64_t object, uint64_t word);
uint64_t tri_state_global(const struct tri_state *state, uint64_t global);
uint64_t tri_stack_target(const struct tri_g_state *g, uint64_t slot);
bool tri_state_global_scanned(const struct tri_state *state, uint64_t global);

/* These find the first slot from *index that is not nil, and give its target, or 0 if none is:
 *     for (uint64_t word = 0, to; (to = tri_state_next_pointer(state, object, &word)); word++) */
uint64_t tri_state_next_pointer(const struct tri_state *state, uint64_t object, uint64_t *index);
uint64_t tri_state_next_global(const struct tri_state *state, uint64_t *index);
uint64_t tri_stack_next_target(const struct tri_g_state *g, uint64_t *index);
