/* lessons/run/machine.h: a scenario running on a real heap, one move at a time.
 *
 * Invariant [state-in-heap]: whatever changes as moves are made lies in the heap's program state
 * or in a G's roots. So a snapshot of the heap is the whole run, and so is its fingerprint. */
#pragma once

#include "lessons/language/program.h"

/* What has become of one object of the scenario. */
struct record {
    char *address;     /* nullptr until it is allocated */
    uint16_t weak;     /* 1 + the weak pointer to it, or 0 */
    uint8_t tag;       /* see objects.c */
    uint8_t finalizer; /* a routine */
    bool freed;        /* noticed late: ask object_is_freed() */
    bool lost, finalized, cleaned, closed;
};

enum ending {
    NOT_ENDED,
    RETURNED,
    FOLLOWED_NIL,
    USED_FREED,
    USED_DAMAGED,
    NO_FIELDS,
    NOT_A_CHANNEL,
    NOT_WEAK,
    ALREADY_CLOSED,
    SECOND_FINALIZER,
    OUT_OF_MEMORY,
};

struct progress {
    uint16_t pc;
    uint16_t culprit; /* the object that a panic was about */
    uint8_t ending;   /* enum ending */
    bool in_statement;
    bool only_uses_slot; /* the next statement does, and the slot is not nil */
};

struct shared {
    struct machine *machine; /* how a finalizer, which gets only its G, finds the rest */
    bool lost_any;
    bool damaged; /* a channel or weak pointer was lost, which the library may still point into */
};

struct machine {
    const struct tri_scenario *scenario;
    struct tri_settings settings;
    struct tri_heap *heap;
    uint32_t ids[MAX_ROUTINES + 1]; /* of each goroutine's G */
    int home_ps[MAX_ROUTINES + 1];
    const struct op *failed_set_up;
    unsigned set_up_count; /* goroutines that have reached their first statement */

    /* These point into the program state. */
    struct shared *shared;
    void **globals;
    struct record *records;
    struct progress *progress;

    struct tri_move *moves; /* those possible now */
    size_t move_count, move_capacity;
};

/* machine.c */

/* Makes the heap and runs the set-up. */
struct machine *machine_new(const struct tri_scenario *scenario,
                            const struct tri_settings *settings, GError **error);
bool machine_free(struct machine *machine,
                  GError **error); /* fails if the recording is cut short */
void machine_move(struct machine *machine, size_t index);
struct tri_snapshot *machine_save(struct machine *machine, struct tri_snapshot *reuse);
void machine_restore(struct machine *machine, const struct tri_snapshot *snapshot);
uint64_t machine_fingerprint(const struct machine *machine);
struct tri_stats machine_stats(const struct machine *machine);

struct mover machine_mover(const struct machine *machine, size_t index);
bool machine_find_move(const struct machine *machine, struct mover mover, size_t *index);

static inline struct mover goroutine_mover(unsigned routine)
{
    return (struct mover){.actor = TRI_ACTOR_PROGRAM, .index = routine};
}

static inline bool same_mover(struct mover a, struct mover b)
{
    return a.actor == b.actor && a.index == b.index && a.stops == b.stops;
}

static inline GArray *movers_new(void)
{
    return g_array_new(false, false, sizeof(struct mover));
}

static inline struct mover mover_at(const GArray *movers, unsigned index)
{
    return g_array_index(movers, struct mover, index);
}

/* interpreter.c */

void interpret_main(struct tri_g *g, void *context);

/* The op that a routine runs next or is in the middle of; nullptr once it has ended. */
const struct op *next_op(const struct machine *machine, unsigned routine);

/* objects.c */

void note_fault(const struct tri_fault *fault, void *context);

/* Enters a new object. False if its address cannot be told from that of a lost one. */
bool object_enter(struct machine *machine, unsigned object, void *address);

void *object_pointer(const struct machine *machine, unsigned object);
bool object_is_freed(const struct machine *machine, unsigned object);

/* The object that a pointer of the scenario was made for, freed or not. After a loss, this and the
 * next may find none. */
bool object_of_pointer(const struct machine *machine, const void *pointer, unsigned *object);

/* The object that is at an address now, which the library handed back. */
bool object_of_address(const struct machine *machine, const void *address, unsigned *object);

/* conditions.c */

bool condition_holds(const struct machine *machine, const struct condition *condition);
bool goal_is_reached(const struct machine *machine, struct goal goal);

/* outcome.c */

/* Why a routine that panicked did so. */
char *describe_panic(const struct machine *machine, unsigned routine);

struct tri_outcome *outcome_new(void);

/* Adds the losses, panics and figures so far. */
void outcome_fill(struct tri_outcome *outcome, const struct machine *machine);
