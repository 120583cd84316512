/* trace/check/strong_invariant.c: no black object or scanned global points to a white object.
 * Stacks are exempt, having no barrier.
 *
 * Such a pointer can only come from a store or from its holder turning black, so in exact order
 * those two are all that need looking at. */
#include "trace/check/invariant.h"

static void require_shaded(struct tri_probe *probe, struct tri_link link)
{
    REQUIRE(probe, tri_state_color(probe->state, link.target) != TRI_COLOR_WHITE,
            "%s is black, and points to the white %s", tri_label_link(probe->state, &link).text,
            OBJECT(probe, link.target));
}

static bool is_black(const struct tri_probe *probe, uint64_t object)
{
    return tri_in_cycle(probe) && tri_state_color(probe->state, object) == TRI_COLOR_BLACK;
}

static void audit_object(struct tri_probe *probe, uint64_t object)
{
    for (uint64_t word = 0, to; (to = tri_state_next_pointer(probe->state, object, &word)); word++)
        require_shaded(probe, (struct tri_link){TRI_HELD_BY_OBJECT, object, word, to});
}

static void audit_globals(struct tri_probe *probe, uint64_t first, uint64_t count)
{
    for (uint64_t at = first, to;
         (to = tri_state_next_global(probe->state, &at)) && at - first < count; at++)
        if (tri_state_global_scanned(probe->state, at))
            require_shaded(probe, (struct tri_link){TRI_HELD_BY_GLOBAL, 0, at, to});
}

static void stored(struct tri_probe *probe, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    if (tri_is_exact(probe) && is_black(probe, field[0]))
        require_shaded(probe, (struct tri_link){TRI_HELD_BY_OBJECT, field[0], field[1], field[2]});
}

static void stored_global(struct tri_probe *probe, const struct tri_event *event)
{
    if (tri_is_exact(probe) && tri_in_cycle(probe) && event->field[1])
        audit_globals(probe, event->field[0], 1);
}

static void blackened(struct tri_probe *probe, const struct tri_event *event)
{
    if (tri_is_exact(probe) && is_black(probe, event->field[0]))
        audit_object(probe, event->field[0]);
}

/* The P's record of its job is gone once the job has ended, and only then do globals count. */
static void job_ends(struct tri_probe *probe, const struct tri_event *event)
{
    *(struct tri_root_job *)probe->memory = tri_state_p(probe->state, event->p)->root;
}

static void job_ended(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    const struct tri_root_job *job = probe->memory;
    if (tri_is_exact(probe) && job->kind == TRI_ROOT_GLOBALS)
        audit_globals(probe, job->first, job->count);
}

static void world_stopped(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
{
    if (tri_is_exact(probe) || !tri_in_cycle(probe))
        return;
    for (uint64_t at = 0; (at = tri_next_colored(probe->state, at, TRI_COLOR_BLACK)); at++)
        audit_object(probe, at);
    audit_globals(probe, 0, UINT64_MAX);
}

static const char *design_lacks(const struct tri_setup *setup)
{
    bool concurrent = setup->termination != TRI_PROTOCOL_ONE_PAUSE;
    return concurrent && !setup->insertion_barrier ? "insertion barrier" : nullptr;
}

const struct tri_invariant tri_strong_invariant = {
    .name = "strong-invariant",
    .statement = "No black object or scanned global points to a white object.",
    .some_from = TRI_LEVEL_GRAPH,
    .all_from = TRI_LEVEL_GRAPH,
    .needs_exact_order = true,
    .safeguards = (const char *const[]){"insertion-barrier", "barrier-first", nullptr},
    .design_lacks = design_lacks,
    .memory_size = sizeof(struct tri_root_job),
    .before = {[TRI_EV_ROOT_END] = job_ends},
    .after =
        {
            [TRI_EV_STORE] = stored,
            [TRI_EV_GLOBAL] = stored_global,
            [TRI_EV_BLACKEN] = blackened,
            [TRI_EV_ROOT_END] = job_ended,
            [TRI_EV_WORLD_STOPPED] = world_stopped,
        },
};
