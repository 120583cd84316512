/* trace/check/termination_protocol.c: marking ends the way the flowchart says, for the reasons it
 * gives, and the workers that it counts on keep to their number. */
#include "trace/check/invariant.h"

struct memory {
    bool after_snapshot;
    struct tri_tally seen;  /* Gs that have taken an edge since */
    struct tri_tally nodes; /* where each G is; TRI_NODE_MARKING is 0 */
    uint64_t lock_holder;   /* of markDoneSema */
    bool finished;

    bool in_round, round_flushed;
    struct tri_tally visits; /* by P, in this round */
    struct tri_tally gated;  /* Ps visited since the weak gate closed */
};

static unsigned workers_in_mode(const struct tri_state *state, enum tri_worker_mode mode)
{
    unsigned count = 0;
    for (int p = 0; p < state->procs; p++)
        count += tri_state_p(state, p)->working && tri_state_p(state, p)->mode == mode;
    return count;
}

static void work_begins(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_p_state *proc = tri_state_p(probe->state, event->p);
    REQUIRE(probe, !proc->working && !proc->assisting, "%s on %s, which is marking already",
            EVENT(event), PROC(event->p));
}

static void worker_begins(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_pacer_start *plan = &probe->state->pacer.start;
    enum tri_worker_mode mode = event->field[1];
    work_begins(probe, event);
    if (mode == TRI_WORKER_DEDICATED || mode == TRI_WORKER_IDLE) {
        uint64_t places = mode == TRI_WORKER_IDLE ? plan->idle_limit : plan->dedicated;
        REQUIRE(probe, workers_in_mode(probe->state, mode) < places,
                "more than %" PRIu64 " %s workers run at once", places,
                tri_worker_mode_words.word[mode]);
    }
}

static void work_ends(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_p_state *proc = tri_state_p(probe->state, event->p);
    REQUIRE(probe, event->code == TRI_EV_WORKER_END ? proc->working : proc->assisting,
            "%s on %s without a beginning", EVENT(event), PROC(event->p));
}

static bool has_global_work(const struct tri_state *state)
{
    return tri_list_length(state->full) || state->root_jobs_begun < state->root_jobs;
}

static void require_quiet(struct tri_probe *probe, const char *edge)
{
    if (!tri_is_exact(probe))
        return;
    REQUIRE(probe, !probe->state->workers, "the edge %s is taken while %u Ps are marking", edge,
            probe->state->workers);
    REQUIRE(probe, !tri_has_detail(probe, TRI_LEVEL_OBJECTS) || !has_global_work(probe->state),
            "the edge %s is taken though there is global work", edge);
}

static void require_nothing_left(struct tri_probe *probe)
{
    const struct tri_state *state = probe->state;
    REQUIRE(probe, !tri_list_length(state->full), "the re-check overlooks the global list");
    for (int p = 0; p < state->procs; p++)
        REQUIRE(probe,
                !tri_private_work(state, p) && !tri_list_length(tri_state_p(state, p)->chain),
                "the re-check overlooks work on %s", PROC(p));
}

static void begin_round(struct memory *memory)
{
    tri_tally_clear(&memory->visits);
    memory->in_round = true;
    memory->round_flushed = false;
}

static void end_round(struct tri_probe *probe)
{
    struct memory *memory = probe->memory;
    for (int p = 0; p < probe->state->procs; p++)
        REQUIRE(probe, tri_tally_of(&memory->visits, (uint64_t)p), "the ragged round misses %s",
                PROC(p));
    memory->in_round = false;
}

static void require_reason(struct tri_probe *probe, enum tri_edge edge)
{
    struct memory *memory = probe->memory;
    const char *word = tri_edge_words.word[edge];
    switch (edge) {
    case TRI_EDGE_LAST:
    case TRI_EDGE_QUIET:
    case TRI_EDGE_RAN_DRY:
        require_quiet(probe, word);
        break;
    case TRI_EDGE_BLOCKED:
    case TRI_EDGE_MARK_1:
        begin_round(memory);
        break;
    case TRI_EDGE_VISITED:
    case TRI_EDGE_CACHES_FLUSHED:
        end_round(probe);
        break;
    case TRI_EDGE_FLUSHED:
    case TRI_EDGE_CLEAN:
        REQUIRE(probe, memory->round_flushed == (edge == TRI_EDGE_FLUSHED),
                "the tally says %s, but the visits do not", word);
        break;
    case TRI_EDGE_EMPTY:
        require_nothing_left(probe);
        break;
    default:
        break;
    }
}

static void gets_ready(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    memory->after_snapshot = event->field[0] > probe->state->cycle;
}

static void follows_edge(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    uint64_t g = event->field[0];
    enum tri_edge edge = event->field[1];
    struct tri_edge_ends ends = tri_edge_ends[edge];
    size_t at = tri_tally_of(&memory->nodes, g);
    /* A G may have been waiting for the lock since before a snapshot. */
    bool first_seen = memory->after_snapshot && tri_tally_add(&memory->seen, g) == 1;
    REQUIRE(probe, at == ends.from || (first_seen && edge == TRI_EDGE_LOCKED),
            "%s is at %s, and the edge %s does not start there", GOROUTINE(probe, g),
            tri_node_words.word[at], tri_edge_words.word[edge]);
    tri_tally_set(&memory->nodes, g, ends.to == TRI_NODE_FINISH ? TRI_NODE_MARKING : ends.to);

    if (edge == TRI_EDGE_LOCKED) {
        REQUIRE(probe, !memory->lock_holder, "%s takes markDoneSema while %s holds it",
                GOROUTINE(probe, g), GOROUTINE(probe, memory->lock_holder));
        memory->lock_holder = g;
    } else if (ends.to == TRI_NODE_GIVE_UP || ends.to == TRI_NODE_FINISH) {
        memory->lock_holder = 0;
    }
    memory->finished |= ends.to == TRI_NODE_FINISH;
    require_reason(probe, edge);
}

static void is_visited(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    uint64_t p = event->field[0];
    REQUIRE(probe, memory->in_round && tri_tally_add(&memory->visits, p) == 1,
            "%s is visited twice in a ragged round, or outside one", PROC(p));
    memory->round_flushed |= event->field[1];
    if (probe->state->setup.termination != TRI_PROTOCOL_RAGGED)
        return;
    tri_tally_add(&memory->gated, p);
    const char *work = tri_private_work(probe->state, (int)p);
    REQUIRE(probe, !work, "%s still has %s after its ragged visit", PROC(p), work);
}

static void upgrades(struct tri_probe *probe, const struct tri_event *event)
{
    const struct memory *memory = probe->memory;
    REQUIRE(probe, !event->field[1] || !tri_tally_of(&memory->gated, (uint64_t)event->p),
            "%s upgrades a weak pointer to %s after its ragged visit", PROC(event->p),
            OBJECT(probe, event->field[1]));
}

static void cycle_ends(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    REQUIRE(probe, memory->finished, "the cycle ends though no G has reached FINISH");
    REQUIRE(probe, !probe->state->workers, "the cycle ends while %u Ps are marking",
            probe->state->workers);
    memory->finished = false;
    tri_tally_clear(&memory->gated);
}

static void forget(void *data)
{
    struct memory *memory = data;
    tri_tally_clear(&memory->nodes);
    tri_tally_clear(&memory->seen);
    tri_tally_clear(&memory->visits);
    tri_tally_clear(&memory->gated);
}

const struct tri_invariant tri_termination_protocol = {
    .name = "termination-protocol",
    .statement = "Marking ends by the flowchart, and workers keep to their number.",
    .some_from = TRI_LEVEL_PHASES,
    .all_from = TRI_LEVEL_OBJECTS,
    .safeguards = (const char *const[]){"ragged-flush", "flushed-work", "global-check", "recheck",
                                        "weak-gate", nullptr},
    .memory_size = sizeof(struct memory),
    .forget = forget,
    .before =
        {
            [TRI_EV_WORKER_BEGIN] = worker_begins,
            [TRI_EV_ASSIST_BEGIN] = work_begins,
            [TRI_EV_WORKER_END] = work_ends,
            [TRI_EV_ASSIST_END] = work_ends,
            [TRI_EV_READY] = gets_ready,
            [TRI_EV_EDGE] = follows_edge,
            [TRI_EV_RAGGED_VISIT] = is_visited,
            [TRI_EV_WEAK_GET] = upgrades,
            [TRI_EV_CYCLE_END] = cycle_ends,
        },
};
