/* trace/analysis/cycles.c: a row for each cycle, and the columns that show it. */
#include "trace/analysis/cycles.h"

#include <glib/gi18n.h>
#include <math.h>

static uint64_t less(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

static void begin_cycle(struct tri_cycle_gatherer *gatherer, const struct tri_state *state,
                        const struct tri_event *event)
{
    struct tri_cycle *cycle = &gatherer->open;
    gatherer->begun = true;
    cycle->begin =
        state->pausing ? gatherer->pause_began : (struct tri_moment){event->time, state->step + 1};
    cycle->trigger = event->field[1];
    cycle->heap_begin = event->field[2];
    cycle->partial |= cycle->begin.time < gatherer->period.from;
    memcpy(gatherer->cpu_before, tri_cpu_meter_read(gatherer->meter, event->time),
           sizeof gatherer->cpu_before);
}

static void end_marking(struct tri_cycle_gatherer *gatherer, const struct tri_state *state,
                        const struct tri_event *event)
{
    const struct tri_pacer_commit *commit = &state->pacer.commit;
    struct tri_cycle *cycle = &gatherer->open;
    gatherer->ended = true;
    cycle->number = event->field[0];
    cycle->heap_end = event->field[1];
    cycle->marked = event->field[2];
    cycle->restarts = state->flow.restarts;
    cycle->goal = commit->goal;
    cycle->knows_goal = gatherer->seen_goal;
    cycle->limited = commit->goal != TRI_NO_BOUND && commit->goal == commit->limit_goal &&
                     !state->setup.imported;
    cycle->marked_before = commit->heap_marked;
    cycle->roots = commit->stack_scan + commit->globals_scan;
    cycle->other_memory = less(state->pacer.mapped, cycle->heap_end);
    if (!gatherer->begun) {
        cycle->begin = (struct tri_moment){event->time, state->step + 1};
        cycle->partial = true;
    }
    if (cycle->partial && !cycle->heap_begin)
        cycle->heap_begin = cycle->heap_end;
}

/* Works out how the cycle follows on the table's last, and what was allocated since. */
static void link_cycle(struct tri_cycle *cycle, const struct tri_cycle *last,
                       const struct tri_state *state, uint64_t from)
{
    if (!last || cycle->sequence == TRI_FIRST_SEEN) {
        /* An execution trace need not begin with its program, whatever its cycles' numbers. */
        bool from_birth = cycle->number == 1 && !cycle->partial && (last || !from) &&
                          state->setup.imported != TRI_IMPORTED_TRACE;
        cycle->sequence = from_birth ? TRI_FIRST_OF_PROCESS : TRI_FIRST_SEEN;
        cycle->since = last ? last->end : from_birth ? 0 : MAX(cycle->begin.time, from);
        cycle->allocated =
            cycle->heap_end - (from_birth ? 0 : MIN(cycle->heap_begin, cycle->heap_end));
        return;
    }
    cycle->since = last->end;
    cycle->sequence = cycle->skipped ? TRI_FOLLOWS_A_GAP : TRI_FOLLOWS;
    /* Each cycle that is missing is taken to be like this one. */
    cycle->allocated = less(cycle->heap_end, last->marked) * (1 + (uint64_t)cycle->skipped);
    if (!cycle->skipped)
        cycle->marked_before = last->marked;
}

static void close_cycle(struct tri_cycle_gatherer *gatherer, const struct tri_state *state,
                        uint64_t now)
{
    struct tri_cycle *cycle = &gatherer->open;
    GArray *cycles = gatherer->cycles;
    const uint64_t *cpu_ns = tri_cpu_meter_read(gatherer->meter, now);
    for (int use = 0; gatherer->begun && use < TRI_CPU_SWEEP; use++)
        cycle->cpu_ns[use] = cpu_ns[use] - gatherer->cpu_before[use];
    cycle->cpu_ns[TRI_CPU_PAUSE] = cycle->pause_ns * (uint64_t)state->procs;
    cycle->end = now;
    if (now >= gatherer->period.from && now <= gatherer->period.to) {
        link_cycle(cycle,
                   cycles->len ? &g_array_index(cycles, struct tri_cycle, cycles->len - 1)
                               : nullptr,
                   state, gatherer->period.from);
        g_array_append_vals(cycles, cycle, 1);
    }
    *cycle = (struct tri_cycle){};
    gatherer->begun = gatherer->ended = false;
}

static void see_gap(struct tri_cycle *next, enum tri_gap gap, uint64_t cycles)
{
    if (gap == TRI_GAP_MID_CYCLE)
        next->partial = true;
    else if (gap == TRI_GAP_RESTART || gap == TRI_GAP_INTERLEAVED)
        next->sequence = TRI_FIRST_SEEN;
    else
        next->skipped = (uint32_t)MIN(next->skipped + MIN(cycles, G_MAXINT32), G_MAXINT32);
}

void tri_cycles_see(struct tri_cycle_gatherer *gatherer, const struct tri_state *state,
                    const struct tri_event *event)
{
    switch (event->code) {
    case TRI_EV_GAP:
        see_gap(&gatherer->open, event->field[0], event->field[1]);
        break;
    case TRI_EV_PACER_COMMIT:
        gatherer->seen_goal = true;
        break;
    case TRI_EV_PAUSE_BEGIN:
        gatherer->pause_began = (struct tri_moment){event->time, state->step + 1};
        break;
    case TRI_EV_PAUSE_END:
        if (state->pausing && state->pause != TRI_PAUSE_OTHER)
            gatherer->open.pause_ns += event->time - state->pause_began;
        if (gatherer->ended)
            close_cycle(gatherer, state, event->time);
        break;
    case TRI_EV_CYCLE_BEGIN:
        tri_cycles_finish(gatherer, state);
        begin_cycle(gatherer, state, event);
        break;
    case TRI_EV_CYCLE_END:
        tri_cycles_finish(gatherer, state);
        end_marking(gatherer, state, event);
        if (!state->pausing)
            close_cycle(gatherer, state, event->time);
        break;
    default:
        break;
    }
}

void tri_cycles_finish(struct tri_cycle_gatherer *gatherer, const struct tri_state *state)
{
    if (gatherer->ended)
        close_cycle(gatherer, state, state->time);
}

#define COLUMN(name, expression)                      \
    static double name(const struct tri_cycle *cycle) \
    {                                                 \
        return expression;                            \
    }
#define IF_WHOLE(value) (cycle->partial ? NAN : (double)(value))

COLUMN(number, (double)cycle->number)
COLUMN(start, (double)cycle->begin.time)
COLUMN(trigger, IF_WHOLE(cycle->trigger))
COLUMN(duration, IF_WHOLE(cycle->end - cycle->begin.time))
COLUMN(paused, (double)cycle->pause_ns)
COLUMN(cpu, IF_WHOLE(tri_collector_ns(cycle->cpu_ns)))
COLUMN(assists, IF_WHOLE(cycle->cpu_ns[TRI_CPU_ASSIST]))
COLUMN(idle, IF_WHOLE(cycle->cpu_ns[TRI_CPU_IDLE]))
COLUMN(heap_begin, IF_WHOLE(cycle->heap_begin))
COLUMN(heap_end, (double)cycle->heap_end)
COLUMN(marked, (double)cycle->marked)
COLUMN(goal, !cycle->knows_goal            ? NAN
             : cycle->goal == TRI_NO_BOUND ? INFINITY
                                           : (double)cycle->goal)
COLUMN(allocation_rate,
       cycle->sequence == TRI_FIRST_SEEN
           ? NAN
           : 1e9 * tri_share((double)cycle->allocated, (double)(cycle->end - cycle->since)))

const struct tri_cycle_column tri_cycle_columns[] = {
    {"cycle", N_("Cycle"), TRI_UNIT_COUNT, number},
    {"start_ns", N_("Start"), TRI_UNIT_NS, start},
    {"trigger", N_("Trigger"), TRI_UNIT_TRIGGER, trigger},
    {"duration_ns", N_("Duration"), TRI_UNIT_NS, duration},
    {"pause_ns", N_("Paused"), TRI_UNIT_NS, paused},
    {"collector_cpu_ns", N_("CPU"), TRI_UNIT_NS, cpu},
    {"assist_ns", N_("Assists"), TRI_UNIT_NS, assists},
    {"idle_ns", N_("Idle marking"), TRI_UNIT_NS, idle},
    {"heap_start_bytes", N_("Heap at start"), TRI_UNIT_BYTES, heap_begin},
    {"heap_end_bytes", N_("Heap at end"), TRI_UNIT_BYTES, heap_end},
    {"live_bytes", N_("Live"), TRI_UNIT_BYTES, marked},
    {"goal_bytes", N_("Goal"), TRI_UNIT_BYTES, goal},
    {"allocated_bytes_per_s", N_("Allocation"), TRI_UNIT_BYTES_PER_SECOND, allocation_rate},
};
const size_t tri_cycle_column_count = G_N_ELEMENTS(tri_cycle_columns);
