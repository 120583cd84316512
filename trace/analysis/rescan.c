/* trace/analysis/rescan.c: follow which stacks are dirty. */
#include "trace/analysis/rescan.h"

#include "trace/analysis/tally.h"

struct tri_rescan_model {
    struct tri_rescan_estimate result;
    struct tri_tally dirty; /* Gs */

    /* Measured in each cycle. */
    uint64_t mark_began, stacks, stack_work;
    double ns_per_stack;

    bool marked;   /* the last pause is not over yet */
    unsigned left; /* rescans still to do, the current one included */
    double ends;   /* when the current one does */
};

struct tri_rescan_model *tri_rescan_begin(void)
{
    return g_new0(struct tri_rescan_model, 1);
}

static bool is_program(const struct tri_g_state *g)
{
    return g && (g->kind == TRI_G_PROGRAM || g->kind == TRI_G_THREAD);
}

static void begin_rescan(struct tri_rescan_model *model, const struct tri_state *state)
{
    size_t stacks = tri_tally_keys(&model->dirty);
    model->ends += model->ns_per_stack * (double)stacks;
    tri_tally_clear(&model->dirty);
    if (!stacks)
        model->left = 0;
    /* A G that is running dirties its stack the moment it is let go. */
    for (int p = 0; p < state->procs && model->left; p++)
        if (is_program(tri_state_g(state, tri_state_p(state, p)->g)))
            tri_tally_add(&model->dirty, tri_state_p(state, p)->g);
}

static void end_rescan(struct tri_rescan_model *model)
{
    model->result.dirtied_again[TRI_RESCANS - model->left--] += tri_tally_keys(&model->dirty);
}

static void end_job(struct tri_rescan_model *model, const struct tri_state *state,
                    const struct tri_event *event)
{
    const struct tri_root_job *job = &tri_state_p(state, event->p)->root;
    const struct tri_g_state *g = tri_state_g(state, job->first);
    if (job->kind != TRI_ROOT_STACK || !is_program(g))
        return;
    model->stacks++;
    model->stack_work += event->field[0];
    if (g->p != TRI_NO_P) /* it scans its own stack, in an assist */
        tri_tally_add(&model->dirty, g->id);
}

static void end_marking(struct tri_rescan_model *model, uint64_t time, uint64_t scan_work)
{
    double stack_share = (double)model->stack_work / (double)MAX(scan_work, 1);
    model->ns_per_stack =
        (double)(time - model->mark_began) * stack_share / (double)MAX(model->stacks, 1);
    model->result.scanned += model->stacks;
    model->result.dirty += tri_tally_keys(&model->dirty);
    model->marked = true;
}

static void start_g(struct tri_rescan_model *model, const struct tri_state *state, uint64_t id)
{
    const struct tri_g_state *g = tri_state_g(state, id);
    if (is_program(g) && (model->left || (state->phase == TRI_PHASE_MARK &&
                                          tri_g_stack(state, g) != TRI_STACK_UNSCANNED)))
        tri_tally_add(&model->dirty, id);
}

void tri_rescan_see(struct tri_rescan_model *model, const struct tri_state *state,
                    const struct tri_event *event)
{
    while (model->left &&
           ((double)event->time > model->ends || event->code == TRI_EV_CYCLE_BEGIN)) {
        end_rescan(model);
        begin_rescan(model, state);
    }
    switch (event->code) {
    case TRI_EV_CYCLE_BEGIN:
        tri_tally_clear(&model->dirty);
        model->mark_began = event->time;
        model->stacks = model->stack_work = 0;
        break;
    case TRI_EV_ROOT_END:
        end_job(model, state, event);
        break;
    case TRI_EV_G_START:
        start_g(model, state, event->field[0]);
        break;
    case TRI_EV_G_STOP:
        if (event->field[1] == TRI_STOP_EXIT)
            tri_tally_set(&model->dirty, event->field[0], 0);
        break;
    case TRI_EV_CYCLE_END:
        end_marking(model, event->time, event->field[4]);
        break;
    case TRI_EV_PAUSE_END:
        if (model->marked) {
            model->marked = false;
            model->left = TRI_RESCANS;
            model->ends = (double)event->time;
            begin_rescan(model, state);
        }
        break;
    default:
        break;
    }
}

struct tri_rescan_estimate tri_rescan_end(struct tri_rescan_model *model)
{
    if (model->left)
        end_rescan(model);
    struct tri_rescan_estimate result = model->result;
    tri_tally_clear(&model->dirty);
    g_free(model);
    return result;
}
