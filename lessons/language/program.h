/* lessons/language/program.h: a parsed scenario.
 *
 * Invariant [straight-line]: loops are unrolled and every jump goes forwards, so an op runs at
 * most once. A goroutine's progress is then one number, every scenario ends, and each object
 * comes from one op, whatever the schedule. */
#pragma once

#include "lessons/scenario.h"

enum {
    MAX_TEXT_BYTES = 256 << 10,
    MAX_NAME_BYTES = 64,
    MAX_OPS = 2000,
    MAX_OBJECTS = 500,
    MAX_OBJECT_BYTES = 1 << 20,
    MAX_HEAP_BYTES = 32 << 20, /* of all objects together */
    MAX_ROUTINES = 64,         /* goroutines and finalizers */
    MAX_SLOTS = 32,
    MAX_GLOBALS = 64,
    MAX_FIELDS = 32,
    MAX_PATH_FIELDS = 8,
    MAX_NESTING = 8,
    MAX_CAPACITY = 1000,
    MAX_COUNT = 1000000, /* in a schedule or an expectation */
};

struct position {
    unsigned line, column;
};

/* Offsets into the text. */
struct extent {
    size_t start, end;
};

enum base { BASE_NIL, BASE_SLOT, BASE_GLOBAL, BASE_OBJECT };

/* Such as cfg.f.next. Only set-up starts one from an object. */
struct path {
    enum base base;
    unsigned index;
    unsigned depth;
    uint8_t field[MAX_PATH_FIELDS];
};

/* The assignments come first. */
enum op_code {
    OP_COPY,      /* to = from */
    OP_NEW,       /* to = object `number` */
    OP_CHAN,      /* to = channel `number` */
    OP_WEAK,      /* to = weak pointer `number`, to `from` */
    OP_GET,       /* to = the target of weak pointer `from` */
    OP_RECEIVE,   /* to = <-from */
    OP_SEND,      /* to <- from */
    OP_CLOSE,     /* from */
    OP_USE,       /* from */
    OP_FINALIZER, /* on `from`, running routine `number` */
    OP_CLEANUP,   /* on `from` */
    OP_GC,
    OP_FIND_LEAKS,
    OP_SAY,
    OP_IF_SAME,      /* unless to == from, go to op `number` */
    OP_IF_DIFFERENT, /* unless to != from, go to op `number` */
    OP_JUMP,
    OP_RETURN,
};

struct op {
    enum op_code code;
    struct position at;
    struct path to, from; /* an assignment to BASE_NIL drops its value */
    unsigned number;
    const char *text;     /* to say */
    struct extent source; /* as written, up to any block */
};

enum object_kind { KIND_PLAIN, KIND_NOSCAN, KIND_CHAN, KIND_WEAK };

struct object_spec {
    const char *name;
    struct position at;
    enum object_kind kind;
    bool in_heap_block; /* allocated before any op runs */
    bool declared;      /* by a `new` */
    size_t capacity;    /* of a channel */
    struct tri_type type;
};

enum { MAIN_ROUTINE = 0, ANY_P = -1 };

/* A goroutine or a finalizer. The main routine builds the heap and runs the implied cycle. */
struct routine {
    const char *name;
    struct position at;
    bool is_finalizer; /* its first slot holds the object */
    int p;
    GPtrArray *slots; /* names */
    GArray *set_up;   /* struct op, run before the scenario starts */
    GArray *ops;
};

/* Who makes a move. No two moves that are possible at once have the same mover. */
struct mover {
    enum tri_actor actor;
    unsigned index; /* a routine, a worker's P, or which of the waiting finalizer Gs */
    bool stops;     /* a worker's other move: to stop, as when its time is up */
};

enum condition_kind {
    IS_WHITE, /* these are about object `number` */
    IS_GRAY,
    IS_BLACK,
    IS_MARKED,
    IS_LIVE,
    IS_FREED,
    IS_LOST,
    IS_FINALIZED,
    IS_CLEANED,
    IS_SCANNED, /* these about `mover` */
    IS_DONE,
    IS_WAITING,
    IS_AT_LINE,
    IS_AT_NODE, /* `number` is a set of nodes */
    IS_MARKING,
    GLOBALS_SCANNED,
    NOTHING_LOST,
    HAS_CYCLES,
    HAS_RESTARTS,
};

struct condition {
    enum condition_kind kind;
    bool negated;
    struct mover mover;
    unsigned number;
};

enum cue_kind { CUE_STATEMENTS, CUE_MOVES, CUE_UNTIL, CUE_SAY, CUE_EXPECT };

/* A line of the schedule, or an expectation for the end of the run. */
struct cue {
    enum cue_kind kind;
    struct position at;
    struct mover mover;
    unsigned count;
    struct condition condition;
    const char *text; /* what to say, or else the line as written */
    int64_t without;  /* further knock-outs under which a remark or expectation applies */
};

/* What a search looks for, or a puzzle asks for. Once reached, it stays so. */
struct goal {
    enum { NO_GOAL, GOAL_ANY_LOSS, GOAL_LOSS, GOAL_RESTART } kind;
    unsigned object; /* to lose */
};

struct tri_scenario {
    GStringChunk *strings;
    const char *name;
    const char *summary, *moral;
    const char *text;   /* valid UTF-8, with lines ended by \n */
    GArray *directions; /* struct extent: the settings, schedules and expectations in the text */
    GPtrArray *warnings;
    struct tri_settings settings;
    GPtrArray *globals, *fields; /* names */
    GArray *objects;             /* struct object_spec */
    GPtrArray *routines;
    unsigned op_count;
    GArray *schedule, *expectations; /* struct cue */
    struct extent schedule_source;
    struct goal goal;
    struct position goal_at;
    const char *goal_text;
};

static inline struct routine *routine_at(const struct tri_scenario *scenario, unsigned index)
{
    return g_ptr_array_index(scenario->routines, index);
}

static inline struct object_spec *object_at(const struct tri_scenario *scenario, unsigned index)
{
    return &g_array_index(scenario->objects, struct object_spec, index);
}

static inline struct op *op_at(const struct routine *routine, unsigned index)
{
    return &g_array_index(routine->ops, struct op, index);
}

/* `name` is one that tri_puzzle_list() gives. */
struct tri_scenario *load_shipped_puzzle(const char *name);

/* As a schedule calls it. */
char *mover_name(const struct tri_scenario *scenario, struct mover mover);

/* "NAME:LINE:COLUMN: cause", and on a second line the hint, if there is one. */
char *tri_scenario_message(const struct tri_scenario *scenario, struct position at,
                           const char *cause, const char *hint);
