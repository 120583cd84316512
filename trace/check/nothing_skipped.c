/* trace/check/nothing_skipped.c: marking does its three duties. Every root job is done once, every
 * store goes through the barrier, and every new object is black. */
#include "trace/check/invariant.h"

/* What a P's barrier has recorded since its last safepoint, and no store has used yet. A bulk
 * copy records all of its slots first. */
struct records {
    struct tri_tally old, new;
    uint64_t stores; /* the count below, when the P last recorded or stored */
    bool raced;      /* another P has stored since, perhaps to the same slot */
};

struct memory {
    struct tri_tally jobs;
    uint64_t stores;
    struct records records[TRI_P_PLACES];
};

static struct records *records_of(const struct tri_probe *probe, int p)
{
    struct memory *memory = probe->memory;
    return &memory->records[tri_p_place(p)];
}

static void drop_records(struct records *records)
{
    tri_tally_clear(&records->old);
    tri_tally_clear(&records->new);
    records->raced = false;
}

static void forget(void *data)
{
    struct memory *memory = data;
    tri_tally_clear(&memory->jobs);
    for (size_t i = 0; i < TRI_P_PLACES; i++)
        drop_records(&memory->records[i]);
}

static void job_begins(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    uint64_t job = event->field[0];
    REQUIRE(probe, job < probe->state->root_jobs, "there is no root job %" PRIu64, job);
    REQUIRE(probe, tri_tally_add(&memory->jobs, job) == 1, "root job %" PRIu64 " is claimed twice",
            job);
}

static void cycle_ends(struct tri_probe *probe, G_GNUC_UNUSED const struct tri_event *event)
{
    const struct tri_state *state = probe->state;
    REQUIRE(probe, state->root_jobs_done == state->root_jobs,
            "marking ends with %" PRIu64 " of %" PRIu64 " root jobs done", state->root_jobs_done,
            state->root_jobs);
    for (const struct tri_g_state *g = tri_state_next_g(state, 0); g;
         g = tri_state_next_g(state, (uint64_t)g->id + 1))
        REQUIRE(probe, g->kind != TRI_G_PROGRAM || tri_g_stack(state, g) == TRI_STACK_SCANNED,
                "marking ends with the stack of %s unscanned", GOROUTINE(probe, g->id));
    for (uint64_t global = 0; tri_state_next_global(state, &global); global++)
        REQUIRE(probe, tri_state_global_scanned(state, global),
                "marking ends with the global %s unscanned", tri_label_global(state, global).text);
    forget(probe->memory);
}

static void allocates(struct tri_probe *probe, const struct tri_event *event)
{
    const struct tri_state *state = probe->state;
    REQUIRE(probe, event->field[2] || !tri_in_cycle(probe) || state->setup.allocate_white,
            "%s is born white during marking", OBJECT(probe, event->field[0]));
}

static void barrier_records(struct tri_probe *probe, const struct tri_event *event)
{
    const struct memory *memory = probe->memory;
    struct records *records = records_of(probe, event->p);
    if (!tri_has_detail(probe, TRI_LEVEL_GRAPH))
        return;
    if (!tri_tally_keys(&records->old)) {
        records->stores = memory->stores;
        records->raced = false;
    }
    tri_tally_add(&records->old, event->field[0]);
    tri_tally_add(&records->new, event->field[1]);
}

static void require_record(struct tri_probe *probe, int p, uint64_t old, uint64_t new)
{
    struct memory *memory = probe->memory;
    struct records *records = records_of(probe, p);
    const struct tri_setup *setup = &probe->state->setup;
    if (!tri_in_cycle(probe))
        return;
    records->raced |= tri_tally_keys(&records->old) && records->stores != memory->stores;
    records->stores = ++memory->stores;

    bool has_old = tri_tally_take(&records->old, setup->deletion_barrier ? old : 0);
    bool has_new = tri_tally_take(&records->new, setup->insertion_barrier ? new : 0);
    if (old && setup->deletion_barrier && tri_is_exact(probe) && !records->raced)
        REQUIRE(probe, has_old, "%s overwrites a pointer to %s that its barrier did not record",
                PROC(p), OBJECT(probe, old));
    if (new && setup->insertion_barrier)
        REQUIRE(probe, has_new, "%s stores a pointer to %s that its barrier did not record",
                PROC(p), OBJECT(probe, new));
}

static void stores(struct tri_probe *probe, const struct tri_event *event)
{
    uint64_t old = tri_state_pointer(probe->state, event->field[0], event->field[1]);
    require_record(probe, event->p, old, event->field[2]);
}

static void stores_global(struct tri_probe *probe, const struct tri_event *event)
{
    require_record(probe, event->p, tri_state_global(probe->state, event->field[0]),
                   event->field[1]);
}

static void g_stops(struct tri_probe *probe, const struct tri_event *event)
{
    drop_records(records_of(probe, event->p));
}

static void p_is_visited(struct tri_probe *probe, const struct tri_event *event)
{
    drop_records(records_of(probe, (int)event->field[0]));
}

const struct tri_invariant tri_nothing_skipped = {
    .name = "nothing-skipped",
    .statement = "Each root job is done once, each store is recorded, each new object is black.",
    .some_from = TRI_LEVEL_OBJECTS,
    .all_from = TRI_LEVEL_GRAPH,
    .safeguards = (const char *const[]){"allocate-black", "barrier-first", NULL},
    .memory_size = sizeof(struct memory),
    .forget = forget,
    .before =
        {
            [TRI_EV_ROOT_BEGIN] = job_begins,
            [TRI_EV_CYCLE_END] = cycle_ends,
            [TRI_EV_ALLOC] = allocates,
            [TRI_EV_BARRIER] = barrier_records,
            [TRI_EV_STORE] = stores,
            [TRI_EV_GLOBAL] = stores_global,
            [TRI_EV_G_STOP] = g_stops,
            [TRI_EV_RAGGED_VISIT] = p_is_visited,
        },
};
