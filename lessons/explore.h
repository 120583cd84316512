/* lessons/explore.h: run the real collector under every schedule of a scenario. */
#pragma once

#include "lessons/session.h"

enum tri_verdict { TRI_VERDICT_SAFE, TRI_VERDICT_LOST, TRI_VERDICT_INCOMPLETE };

/* Why a search is incomplete. */
enum tri_bound {
    TRI_BOUND_NONE,
    TRI_BOUND_STATES,
    TRI_BOUND_MEMORY,   /* for the snapshots along one schedule */
    TRI_BOUND_STOPPED,  /* by on_progress */
    TRI_BOUND_DEADLOCK, /* a schedule on which marking can never end */
};

struct tri_findings {
    enum tri_verdict verdict;
    enum tri_bound bound;
    bool restart_possible; /* false means impossible only if the verdict is safe */
    uint64_t states, moves;
};

struct tri_search {
    bool keep_equivalent; /* no pruning: go on from a state each time it is reached */
    uint64_t max_states;

    /* Called many times a second, if not nullptr. Returns whether to go on. */
    bool (*on_progress)(const struct tri_findings *so_far, void *context);
    void *context;
};

constexpr int TRI_DEFAULT_MAX_STATES = 20000000;

/* Searches from where the session stands. If an object can be lost, the session is left at the end
 * of a short schedule that loses one. If not, but the collector can be made to restart, it is left
 * just after a restart. Otherwise it is left where it stood. */
struct tri_findings tri_explore(struct tri_session *session, const struct tri_search *search);
