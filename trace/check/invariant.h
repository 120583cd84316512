/* trace/check/invariant.h: what an invariant is made of. Each has a file of its own.
 *
 * A rule gets one event, unfolded, and the state just before or just after it. Nothing that an
 * event names need exist, so rules use only look-ups that accept any argument. */
#pragma once

#include <inttypes.h>

#include "trace/analysis/tally.h"
#include "trace/check/check.h"
#include "trace/story/label.h"

/* An invariant at work on one recording. */
struct tri_probe {
    const struct tri_state *state;
    uint64_t step; /* that a violation is charged to */
    void *memory;  /* the invariant's own, zero at first */
    const struct tri_pacer_model *pacer;
    struct tri_finding *finding;
    bool sampled; /* set by a rule that skipped a search to save time */
    bool lost;    /* set by a rule that found a reachable object left to be freed */
};

typedef void tri_rule(struct tri_probe *probe, const struct tri_event *event);

struct tri_invariant {
    const char *name, *statement;
    enum tri_level some_from, all_from; /* the detail that feeds part of it, and all of it */
    bool needs_exact_order;             /* or else it is checked in full only at pauses */

    const char *const *safeguards; /* it is given up without any of these; ends with nullptr */
    const char *(*design_lacks)(const struct tri_setup *setup); /* or if this names something */

    size_t memory_size;
    void (*forget)(void *memory); /* frees what the memory points to */
    tri_rule *before[TRI_EVENT_CODES], *after[TRI_EVENT_CODES];
    tri_rule *before_any; /* for events that have no rule in `before` */
};

extern const struct tri_invariant tri_phase_order, tri_exclusion, tri_clean_start,
    tri_colors_advance, tri_nothing_skipped, tri_strong_invariant, tri_weak_invariant,
    tri_no_lost_work, tri_queue_order, tri_termination_protocol, tri_safety, tri_completeness,
    tri_sweep_once, tri_finalize_once, tri_accounting;

void tri_violated(struct tri_probe *probe, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A macro, so that the message's arguments cost nothing while all is well. */
#define REQUIRE(probe, condition, ...) ((condition) ? (void)0 : tri_violated(probe, __VA_ARGS__))

/* Labels, as arguments for %s. */
#define OBJECT(probe, object) (tri_label_object((probe)->state, object).text)
#define GOROUTINE(probe, g) (tri_label_g((probe)->state, g).text)
#define PROC(p) (tri_label_p((int)(p)).text)
#define EVENT(event) (tri_event_specs[(event)->code].name)

/* Whether the state is right between any two events, and not only at pauses. */
static inline bool tri_is_exact(const struct tri_probe *probe)
{
    return !probe->state->setup.threaded;
}

static inline bool tri_has_detail(const struct tri_probe *probe, enum tri_level level)
{
    return probe->state->setup.detail >= level;
}

static inline bool tri_in_cycle(const struct tri_probe *probe)
{
    return probe->state->phase != TRI_PHASE_OFF;
}

static inline bool tri_marked(const struct tri_probe *probe, uint64_t object)
{
    return tri_state_bit(probe->state, TRI_BITS_MARK, object);
}

static inline bool tri_allocated(const struct tri_probe *probe, uint64_t object)
{
    return tri_state_bit(probe->state, TRI_BITS_ALLOC, object);
}

/* The place of a P, or of TRI_NO_P, in an array of TRI_P_PLACES. */
enum { TRI_P_PLACES = TRI_MAX_PS + 1 };

static inline size_t tri_p_place(int p)
{
    return (size_t)p + 1;
}

/* The first object from `from` on that has this colour, or 0. */
uint64_t tri_next_colored(const struct tri_state *state, uint64_t from, enum tri_color color);

/* What a P holds that marking has yet to deal with, as a noun, or nullptr. Its chain, which other
 * Ps can see, is left out. */
const char *tri_private_work(const struct tri_state *state, int p);
