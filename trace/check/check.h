/* trace/check/check.h: replay a recording against the collector's invariants.
 *
 * The checker shares no code with the collector but the pacer's formulas. It sees only events,
 * and says for each invariant how much of it those events could show. */
#pragma once

#include "trace/read/input.h"
#include "trace/replay/state.h"

enum { TRI_INVARIANTS = 15, TRI_VIOLATIONS_KEPT = 3 };

enum tri_coverage {
    TRI_CHECKED,
    TRI_CHECKED_IN_PART,   /* the rest needs more detail */
    TRI_CHECKED_AT_PAUSES, /* between them, threads' events are not in exact order */
    TRI_CHECKED_AT_TIMES,  /* the heap is too big to search after every step */
    TRI_NOT_CHECKED,       /* it needs more detail */
    TRI_GIVEN_UP,          /* this collector does not promise it, so a violation is no fault */
};

struct tri_violation {
    uint64_t step;
    char *message;
};

struct tri_finding {
    const char *name, *statement;
    enum tri_coverage coverage;
    char *reason;   /* why it was not checked in full, or nullptr */
    uint64_t count; /* of violations, of which the first few are kept */
    struct tri_violation violations[TRI_VIOLATIONS_KEPT];
};

struct tri_report {
    struct tri_finding findings[TRI_INVARIANTS];
    uint64_t steps, cycles;
    enum tri_level detail;
    bool threaded;
    uint64_t lost_at; /* the step of the first lost object, after which only safety is checked */
    GError *problem;  /* what cut the recording short, or nullptr */
};

/* The collector's formulas, which lie in a folder that this one may not use. Each function
 * replaces the results in a record by what follows from the inputs there and in `state`. */
struct tri_pacer_model {
    void (*commit)(const struct tri_state *state, struct tri_pacer_commit *commit);
    void (*start)(const struct tri_state *state, struct tri_pacer_start *start);
};

struct tri_report *tri_check(struct tri_input *input, const struct tri_pacer_model *pacer,
                             GError **error);
void tri_report_free(struct tri_report *report);

static inline bool tri_finding_is_fault(const struct tri_finding *finding)
{
    return finding->count && finding->coverage != TRI_GIVEN_UP;
}

unsigned tri_report_faults(const struct tri_report *report); /* how many invariants are broken */
const char *tri_level_word(enum tri_level level);

typedef struct tri_report TriReport;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriReport, tri_report_free)
