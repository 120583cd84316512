/* trace/check/nothing_skipped.c: marking does its three duties. Every root job is done once, every
 * store goes through the barrier, and every new object is black. */
#include "trace/check/invariant.h"

/* What a P's barrier recorded last, if no store or safepoint has come since. */
struct record {
    uint64_t old, new;
    uint64_t store; /* the number that its store will have, unless another P stores first */
    bool delayed;   /* by a flush between reading the slot and recording it */
};

struct memory {
    struct tri_tally jobs;
    uint64_t stores;
    struct record records[TRI_P_PLACES];
};

static struct record *record_of(const struct tri_probe *probe, int p)
{
    struct memory *memory = probe->memory;
    return &memory->records[tri_p_place(p)];
}

static void drop_record(const struct tri_probe *probe, int p)
{
    *record_of(probe, p) = (struct record){};
}

static void forget(void *data)
{
    struct memory *memory = data;
    tri_tally_clear(&memory->jobs);
}

static void job_begins(struct tri_probe *probe, const struct tri_event *event)
{
    struct memory *memory = probe->memory;
    uint64_t job = event->field[0];
    REQUIRE(probe, job < probe->state->root_jobs, "there is no root job %" PRIu64, job);
    REQUIRE(probe, tri_tally_add(&memory->jobs, job) == 1, "root job %" PRIu64 " is claimed twice",
            job);
}

static void cycle_ends(struct tri_probe *probe, [[maybe_unused]] const struct tri_event *event)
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

static void flushes(struct tri_probe *probe, const struct tri_event *event)
{
    record_of(probe, event->p)->delayed |= event->field[1] == TRI_FLUSH_FULL;
}

static void barrier_records(struct tri_probe *probe, const struct tri_event *event)
{
    const struct memory *memory = probe->memory;
    struct record *record = record_of(probe, event->p);
    *record =
        (struct record){event->field[0], event->field[1], memory->stores + 1, record->delayed};
}

static void require_record(struct tri_probe *probe, int p, uint64_t old, uint64_t new)
{
    struct memory *memory = probe->memory;
    const struct tri_setup *setup = &probe->state->setup;
    struct record record = *record_of(probe, p);
    drop_record(probe, p);
    memory->stores++;
    if (!tri_in_cycle(probe))
        return;
    /* If another P got to the slot in between, the old value is one that its barrier saw to. */
    bool raced =
        !tri_is_exact(probe) || record.delayed || (record.store && record.store != memory->stores);
    if (old && setup->deletion_barrier && !raced)
        REQUIRE(probe, record.old == old,
                "%s overwrites a pointer to %s that its barrier did not record", PROC(p),
                OBJECT(probe, old));
    if (new && setup->insertion_barrier)
        REQUIRE(probe, record.new == new,
                "%s stores a pointer to %s that its barrier did not record", PROC(p),
                OBJECT(probe, new));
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
    drop_record(probe, event->p);
}

static void p_is_visited(struct tri_probe *probe, const struct tri_event *event)
{
    drop_record(probe, (int)event->field[0]);
}

const struct tri_invariant tri_nothing_skipped = {
    .name = "nothing-skipped",
    .statement = "Each root job is done once, each store is recorded, each new object is black.",
    .some_from = TRI_LEVEL_OBJECTS,
    .all_from = TRI_LEVEL_GRAPH,
    .safeguards = (const char *const[]){"allocate-black", "barrier-first", nullptr},
    .memory_size = sizeof(struct memory),
    .forget = forget,
    .before =
        {
            [TRI_EV_ROOT_BEGIN] = job_begins,
            [TRI_EV_CYCLE_END] = cycle_ends,
            [TRI_EV_ALLOC] = allocates,
            [TRI_EV_FLUSH] = flushes,
            [TRI_EV_BARRIER] = barrier_records,
            [TRI_EV_STORE] = stores,
            [TRI_EV_GLOBAL] = stores_global,
            [TRI_EV_G_STOP] = g_stops,
            [TRI_EV_RAGGED_VISIT] = p_is_visited,
        },
};
