/* trace/replay/cycle.c: the events of the cycle, of its termination and of the pacer. */
#include "trace/replay/edit.h"

/* These structures list the fields of one event each, in order, so an event is copied whole. */
static_assert(sizeof(struct tri_pacer_commit) == 10 * sizeof(uint64_t), "pacer-commit");
static_assert(sizeof(struct tri_pacer_start) == 7 * sizeof(uint64_t), "pacer-start");
static_assert(sizeof(struct tri_cycle_totals) == 9 * sizeof(uint64_t), "cycle-end");
static_assert(TRI_EDGE_DRAINED < 32, "a flow's path has a bit for each edge");

static void begin_cycle(struct tri_state *state, const uint64_t *field)
{
    state->cycle = field[0];
    state->trigger = field[1];
    state->finds_leaks = field[3];
    state->sweeping = false;
    state->root_jobs = state->root_jobs_begun = state->root_jobs_done = 0;
    state->marked_objects = state->marked_bytes = state->freed_objects = state->freed_bytes = 0;
    state->span_scans = state->span_scan_objects = state->blackened = state->span_stays = 0;
    tri_table_clear(&state->globals_scanned);

    struct tri_pacer_state *pacer = &state->pacer;
    pacer->triggered = pacer->heap_live = field[2];
    pacer->debt = pacer->assists = pacer->parked = 0;

    memset(&state->flow, 0, sizeof state->flow);
    state->flow.p = TRI_NO_P;
    for (int i = TRI_NO_P; i < state->procs; i++) {
        struct tri_p_state *p = tri_edit_p(state, i);
        p->visited = p->visit_flushed = false;
        p->published = p->last_span = 0;
    }
}

static void change_phase(struct tri_state *state, enum tri_phase phase, int initiator)
{
    state->phase = phase;
    state->marked_in_pause |= phase != TRI_PHASE_OFF;
    if (phase == TRI_PHASE_MARK && tri_state_without(state, "barrier-first"))
        for (int i = 0; i < state->procs; i++)
            tri_edit_p(state, i)->barrier_late = i != initiator;
    if (phase != TRI_PHASE_OFF)
        return;
    state->sweeping = true;
    state->sweep_round++;
    state->unswept_spans = state->span_count;
    state->pacer.debt = 0;
    tri_end_marking(state);
}

static void move_g(struct tri_state *state, uint64_t id, int p, enum tri_node node)
{
    struct tri_g_state *g = tri_edit_g(state, id);
    if (g) {
        /* It may have waited for the lock and woken on another P, unseen at phases detail. */
        if (g->node != TRI_NODE_MARKING && g->node_p != p && !tri_state_p(state, g->node_p)->g)
            tri_edit_p(state, g->node_p)->node = TRI_NODE_MARKING;
        g->node = node;
        g->node_p = p;
    }
    tri_edit_p(state, p)->node = node;
}

static void end_pause(struct tri_state *state)
{
    state->pausing = state->stopped = false;
    /* By a later pause, the G that ended the cycle may have exited. */
    if (state->flow.node == TRI_NODE_FINISH && state->pause != TRI_PAUSE_OTHER)
        move_g(state, state->flow.g, state->flow.p, TRI_NODE_MARKING);
}

void tri_apply_cycle(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    switch (event->code) {
    case TRI_EV_PAUSE_BEGIN:
        state->pausing = true;
        state->marked_in_pause = false;
        state->pause = field[0];
        state->pause_p = event->p;
        state->pause_began = state->time;
        break;
    case TRI_EV_WORLD_STOPPED:
        state->stopped = true;
        break;
    case TRI_EV_PAUSE_END:
        end_pause(state);
        break;
    case TRI_EV_CYCLE_BEGIN:
        begin_cycle(state, field);
        break;
    case TRI_EV_PHASE:
        change_phase(state, field[0], event->p);
        break;
    case TRI_EV_BLACKEN_ENABLED:
        state->blacken_enabled = field[0];
        break;
    case TRI_EV_ROOT_JOBS:
        state->root_jobs += field[0];
        break;
    case TRI_EV_CYCLE_END:
        state->after_gap = false;
        memcpy(&state->pacer.totals, field, sizeof state->pacer.totals);
        state->pacer.heap_live = state->pacer.totals.heap_live;
        break;
    case TRI_EV_BARRIER_LATE:
        tri_edit_p(state, (int)field[0])->barrier_late = false;
        break;
    default:
        break;
    }
}

/* ---- Termination ---- */

const struct tri_retry *tri_flow_retry(const struct tri_flow *flow, uint32_t age)
{
    if (age >= MIN(flow->retry_count, TRI_RETRIES_KEPT))
        return nullptr;
    return &flow->retries[(flow->retry_count - 1 - age) % TRI_RETRIES_KEPT];
}

static void suspect(struct tri_flow *flow, int p, uint64_t object)
{
    flow->suspect.p = p;
    flow->suspect.object = object;
}

static void begin_round(struct tri_state *state)
{
    state->flow.round++;
    suspect(&state->flow, TRI_NO_P, 0);
    for (int i = 0; i < state->procs; i++) {
        struct tri_p_state *p = tri_edit_p(state, i);
        p->visited = p->visit_flushed = false;
    }
}

static void note_edge(struct tri_state *state, enum tri_edge edge)
{
    struct tri_flow *flow = &state->flow;
    switch (edge) {
    case TRI_EDGE_MARK_1:
        flow->mark_2 = true;
        begin_round(state);
        break;
    case TRI_EDGE_BLOCKED:
        begin_round(state);
        break;
    case TRI_EDGE_STOPPED:
        suspect(flow, TRI_NO_P, 0);
        break;
    case TRI_EDGE_FLUSHED:
    case TRI_EDGE_RESIDUE:
    case TRI_EDGE_MORE_ROOTS:
    case TRI_EDGE_VERDICT:
        flow->restarts += edge != TRI_EDGE_FLUSHED;
        flow->suspect.edge = edge;
        flow->suspect.round = flow->round;
        flow->suspect.step = state->step;
        memcpy(&flow->retries[flow->retry_count++ % TRI_RETRIES_KEPT], &flow->suspect,
               sizeof flow->suspect);
        break;
    default:
        break;
    }
}

static bool holds_lock(enum tri_node node)
{
    return node != TRI_NODE_MARKING && node != TRI_NODE_END_WORK && node != TRI_NODE_LOCK;
}

/* The chart follows one G, and none takes that from the lock's holder or from the finisher. */
static void follow_edge(struct tri_state *state, uint64_t g, int p, enum tri_edge edge)
{
    struct tri_flow *flow = &state->flow;
    struct tri_edge_ends ends = tri_edge_ends[edge];
    move_g(state, g, p, ends.to);
    flow->edges_taken |= 1U << edge;
    note_edge(state, edge);
    if (flow->node == TRI_NODE_FINISH || (holds_lock(flow->node) && !holds_lock(ends.from)))
        return;

    const uint32_t to_lock = 1U << TRI_EDGE_STOPPED_WORK | 1U << TRI_EDGE_LAST;
    const uint32_t to_check = to_lock | 1U << TRI_EDGE_LOCKED;
    if (ends.from == TRI_NODE_MARKING)
        flow->path = 0;
    else if (!holds_lock(ends.from))
        flow->path = ends.from == TRI_NODE_LOCK ? to_lock : 1U << TRI_EDGE_STOPPED_WORK;
    else if (edge == TRI_EDGE_QUIET || edge == TRI_EDGE_RAN_DRY)
        flow->path &= to_check;
    flow->path |= 1U << edge;
    flow->edge = edge;
    flow->node = ends.to;
    flow->g = (uint32_t)g;
    flow->p = p;
}

static void visit(struct tri_state *state, int index, bool flushed_work)
{
    struct tri_p_state *p = tri_edit_p(state, index);
    p->visited = true;
    p->visit_flushed = flushed_work;
    p->flushed_work = false;
    if (flushed_work && (state->flow.suspect.p == TRI_NO_P || !state->flow.suspect.object))
        suspect(&state->flow, index, p->published);
    p->published = 0;
}

void tri_apply_termination(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    struct tri_g_state *g;
    switch (event->code) {
    case TRI_EV_EDGE:
        follow_edge(state, field[0], event->p, field[1]);
        break;
    case TRI_EV_RAGGED_VISIT:
        visit(state, (int)field[0], field[1]);
        break;
    case TRI_EV_RESIDUE: {
        int p = field[1] ? TRI_NO_P : (int)field[0];
        tri_add_ps(state, p + 1);
        suspect(&state->flow, p, tri_queued_object(state, p));
        break;
    }
    case TRI_EV_WEAK_GATE:
        state->weak_gate_closed = field[0];
        break;
    case TRI_EV_LEAK_CANDIDATE:
        if ((g = tri_edit_g(state, field[0])))
            g->leak_candidate = true;
        break;
    case TRI_EV_LEAK:
        if ((g = tri_edit_g(state, field[0]))) {
            g->leaked = g->has_run = true;
            g->stop = field[1];
        }
        break;
    default:
        break;
    }
}

/* ---- The pacer and memory ---- */

void tri_apply_pacer(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    struct tri_pacer_state *pacer = &state->pacer;
    switch (event->code) {
    case TRI_EV_PACER_COMMIT:
        memcpy(&pacer->commit, field, sizeof pacer->commit);
        if (state->pausing && state->pause != TRI_PAUSE_OTHER && state->phase == TRI_PHASE_OFF)
            pacer->heap_live = pacer->commit.heap_marked;
        break;
    case TRI_EV_PACER_START:
        memcpy(&pacer->start, field, sizeof pacer->start);
        pacer->work_per_byte = pacer->start.work_per_byte;
        break;
    case TRI_EV_HEAP_LIVE:
        pacer->heap_live = field[0];
        pacer->allocated = field[1];
        pacer->mapped = field[2];
        break;
    case TRI_EV_LIMITER:
        pacer->limiter_on = field[0];
        break;
    case TRI_EV_SCAVENGE:
        state->pages_released += tri_fill_bits(state, &state->released, field[0], field[1], true);
        state->page_limit = MAX(state->page_limit, field[0] + field[1]);
        break;
    case TRI_EV_SWEEPING:
        tri_edit_p(state, event->p)->sweeping = field[0];
        break;
    case TRI_EV_SWEEP_DONE:
        state->sweeping = false;
        break;
    default:
        break;
    }
}
