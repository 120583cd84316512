/* cli/pacer_model.c: rebuild a pacer from recorded inputs, and ask it again. */
#include "cli/pacer_model.h"

#include "core/pace/pacer.h"

static struct tri_pacer rebuild(const struct tri_state *state,
                                const struct tri_pacer_commit *commit)
{
    static const enum tri_pacer_kind kinds[] = {
        [TRI_PACING_RUNWAY] = TRI_RUNWAY_PACER,
        [TRI_PACING_RATIO] = TRI_RATIO_PACER,
        [TRI_PACING_NONE] = TRI_NO_PACER,
    };
    struct tri_pacer pacer;
    tri_pacer_init(&pacer, kinds[state->setup.pacer], MAX(commit->gogc, TRI_OFF), TRI_OFF);
    pacer.heap_marked = commit->heap_marked;
    pacer.heap_scan = commit->heap_scan;
    pacer.stack_scan = commit->stack_scan;
    pacer.globals_scan = commit->globals_scan;
    pacer.cons_mark = pacer.trigger_ratio = commit->tuning;
    tri_pacer_commit(&pacer, 0, true);
    pacer.sweep_min = commit->sweep_min;
    if (state->phase == TRI_PHASE_MARK)
        pacer.triggered = state->pacer.triggered;
    return pacer;
}

static void recompute_commit(const struct tri_state *state, struct tri_pacer_commit *commit)
{
    struct tri_pacer pacer = rebuild(state, commit);
    struct tri_pacer_targets targets = tri_pacer_targets(&pacer, commit->limit_goal);
    commit->goal = targets.goal;
    commit->trigger = targets.trigger;
}

static void recompute_start(const struct tri_state *state, struct tri_pacer_start *start)
{
    struct tri_pacer pacer = rebuild(state, &state->pacer.commit);
    pacer.triggered = state->pacer.triggered;
    struct tri_pacer_workers workers = tri_pacer_workers(MAX(state->procs, 1));
    const char *stops_world = tri_state_setting(state, "gcstoptheworld");
    if (stops_world && !g_str_equal(stops_world, "0"))
        workers = (struct tri_pacer_workers){.dedicated = state->procs};
    start->dedicated = (uint64_t)workers.dedicated;
    start->fractional_goal = workers.fractional_goal;
    start->expected_work = tri_pacer_expected_work(&pacer);
    start->work_per_byte =
        tri_pacer_assist_ratio(&pacer, (struct tri_pacer_progress){.goal = start->goal,
                                                                   .heap_live = pacer.triggered,
                                                                   .most_work = start->most_work});
}

const struct tri_pacer_model cli_pacer_model = {recompute_commit, recompute_start};
