/* trace/replay/goroutines.c: the events of Gs, and of the workers and assists among them. */
#include "trace/replay/edit.h"

const struct tri_g_state *tri_state_g(const struct tri_state *state, uint64_t id)
{
    return tri_table_get(state->gs, id).block;
}

const struct tri_g_state *tri_state_next_g(const struct tri_state *state, uint64_t from)
{
    return tri_table_next(state->gs, &from).block;
}

enum tri_stack_status tri_g_stack(const struct tri_state *state, const struct tri_g_state *g)
{
    bool current = g && g->cycle == state->cycle && state->phase != TRI_PHASE_OFF;
    return current ? g->stack_status : TRI_STACK_UNSCANNED;
}

int64_t tri_g_balance(const struct tri_state *state, const struct tri_g_state *g)
{
    return g && g->cycle == state->cycle && state->phase != TRI_PHASE_OFF ? g->balance : 0;
}

/* A new cycle does not visit the Gs, who may be a million; each catches up when next touched. */
struct tri_g_state *tri_edit_g(struct tri_state *state, uint64_t id)
{
    if (id == 0 || id > UINT32_MAX)
        return nullptr;
    struct tri_g_state *g = tri_table_edit(&state->gs, id);
    if (!g) {
        g = tri_block_new(sizeof *g, TRI_CHILDREN(struct tri_g_state, id));
        g->id = (uint32_t)id;
        g->p = g->node_p = TRI_NO_P;
        tri_table_put(&state->gs, id, g);
        state->g_count++;
    }
    if (g->cycle != state->cycle) {
        g->cycle = state->cycle;
        g->stack_status = TRI_STACK_UNSCANNED;
        g->balance = 0;
        g->assist_parked = g->leak_candidate = false;
    }
    return g;
}

static uint64_t debt_of(int64_t balance)
{
    return balance < 0 ? 0 - (uint64_t)balance : 0;
}

static void set_balance(struct tri_state *state, uint64_t id, int64_t balance, bool parked)
{
    struct tri_g_state *g = tri_edit_g(state, id);
    if (!g)
        return;
    struct tri_pacer_state *pacer = &state->pacer;
    pacer->debt -= MIN(pacer->debt, debt_of(g->balance));
    pacer->debt += state->phase == TRI_PHASE_OFF ? 0 : debt_of(balance);
    pacer->parked -= MIN(pacer->parked, g->assist_parked);
    pacer->parked += parked;
    g->balance = balance;
    g->assist_parked = parked;
}

static int64_t owing(uint64_t debt)
{
    return -(int64_t)MIN(debt, INT64_MAX);
}

/* At phases detail this is all that tells which G a P runs, except in Go's own traces. */
static void set_marking(struct tri_state *state, struct tri_p_state *p, bool *flag, bool on,
                        uint64_t g)
{
    state->workers += (uint32_t)(on - *flag);
    *flag = on;
    p->source = TRI_FROM_NOWHERE;
    p->span = 0;
    if (g || (state->setup.detail == TRI_LEVEL_PHASES && !state->setup.imported))
        p->g = (uint32_t)g;
    if (on && !state->stopped)
        p->node = TRI_NODE_MARKING;
}

void tri_apply_work(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    struct tri_p_state *p = tri_edit_p(state, event->p);
    switch (event->code) {
    case TRI_EV_WORKER_BEGIN:
        set_marking(state, p, &p->working, true, field[0]);
        p->mode = field[1];
        if (field[0])
            p->g_kind = tri_edit_g(state, field[0])->kind = TRI_G_WORKER;
        break;
    case TRI_EV_WORKER_END:
        set_marking(state, p, &p->working, false, 0);
        break;
    case TRI_EV_ASSIST_BEGIN:
        set_marking(state, p, &p->assisting, true, field[0]);
        set_balance(state, field[0], owing(field[1]), false);
        state->pacer.work_per_byte = tri_field_to_real(field[2]);
        state->pacer.assists++;
        break;
    case TRI_EV_ASSIST_END:
        set_balance(state, p->g, (int64_t)field[1], false);
        set_marking(state, p, &p->assisting, false, 0);
        break;
    case TRI_EV_ASSIST_PARK:
        set_balance(state, field[0], owing(field[1]), true);
        break;
    case TRI_EV_ASSIST_WAKE:
    case TRI_EV_ASSIST_CREDIT:
        set_balance(state, field[0], 0, false);
        break;
    default:
        break;
    }
}

static void start_g(struct tri_state *state, struct tri_g_state *g, int index)
{
    struct tri_p_state *p = tri_edit_p(state, index);
    const struct tri_g_state *replaced = p->g ? tri_state_g(state, p->g) : nullptr;
    if (replaced && replaced->p == index) {
        struct tri_g_state *stopped = tri_edit_g(state, p->g);
        stopped->p = TRI_NO_P;
        stopped->stop = TRI_STOP_OTHER;
    }
    p->g = g->id;
    p->g_kind = g->kind;
    p->node = g->node;
    g->p = index;
    g->has_run = true;
}

static void stop_g(struct tri_state *state, struct tri_g_state *g, int index, enum tri_stop reason)
{
    struct tri_p_state *p = tri_edit_p(state, index);
    p->g = 0;
    p->node = TRI_NODE_MARKING;
    g->p = TRI_NO_P;
    g->has_run = true;
    g->stop = reason;
    if (reason != TRI_STOP_EXIT)
        return;
    uint64_t id = g->id;
    set_balance(state, id, 0, false);
    tri_table_erase(&state->gs, id, id);
    state->g_count--;
    state->stack_version++;
}

void tri_apply_goroutine(struct tri_state *state, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    struct tri_g_state *g = tri_edit_g(state, field[0]);
    if (!g)
        return;
    switch (event->code) {
    case TRI_EV_G_CREATE:
        g->kind = field[1];
        g->parent = (uint32_t)field[2];
        if (state->phase != TRI_PHASE_OFF)
            g->stack_status = TRI_STACK_SCANNED;
        break;
    case TRI_EV_G_START:
        start_g(state, g, event->p);
        break;
    case TRI_EV_G_STOP:
        stop_g(state, g, event->p, field[1]);
        break;
    case TRI_EV_STACK_DIRTY:
        g->stack_status = TRI_STACK_DIRTIED;
        break;
    default:
        break;
    }
}
