/* trace/analysis/analysis.c: one pass over a recording, showing each event to those who count. */
#include "trace/analysis/analysis.h"

#include "trace/analysis/gogc.h"
#include "trace/replay/player.h"

struct pass {
    struct tri_analysis *analysis;
    struct tri_period period;
    uint64_t first_time; /* a snapshot starts late in its program's life */
    struct tri_cycle_gatherer cycles;
    struct tri_delay_gatherer *delays;
    struct tri_generational_model *generational;
    struct tri_request_oriented_model *request_oriented;
    struct tri_rescan_model *rescan;
};

static void count_gap(struct tri_analysis *analysis, enum tri_gap gap, uint64_t cycles)
{
    analysis->unreadable_cycles += gap == TRI_GAP_UNREADABLE ? cycles : 0;
    analysis->processes += gap == TRI_GAP_RESTART;
    analysis->interleaved |= gap == TRI_GAP_INTERLEAVED;
}

static void count(struct tri_analysis *analysis, const struct tri_state *state,
                  const struct tri_event *event)
{
    const uint64_t *field = event->field;
    switch (event->code) {
    case TRI_EV_GAP:
        count_gap(analysis, field[0], field[1]);
        break;
    case TRI_EV_CYCLE_BEGIN:
        analysis->heap_peak_bytes = MAX(analysis->heap_peak_bytes, field[2]);
        break;
    case TRI_EV_CYCLE_END:
        analysis->heap_peak_bytes = MAX(analysis->heap_peak_bytes, field[1]);
        break;
    case TRI_EV_HEAP_LIVE:
        analysis->heap_peak_bytes = MAX(analysis->heap_peak_bytes, field[0]);
        break;
    case TRI_EV_EDGE:
        analysis->ragged_rounds += field[1] == TRI_EDGE_VISITED;
        analysis->restarts += field[1] == TRI_EDGE_RESUMED;
        break;
    case TRI_EV_SCAVENGE:
        analysis->scavenged_bytes += field[1] * TRI_PAGE_BYTES;
        break;
    case TRI_EV_FAULT:
        if (analysis->lost_objects++ == 0)
            analysis->first_loss = (struct tri_moment){event->time, state->step + 1};
        break;
    case TRI_EV_LEAK:
        analysis->leaked_goroutines +=
            !(tri_state_g(state, field[0]) && tri_state_g(state, field[0])->leaked);
        break;
    case TRI_EV_ALLOC:
        analysis->allocated_objects += tri_event_steps(event);
        break;
    case TRI_EV_FREE:
        analysis->freed_objects += tri_event_steps(event);
        break;
    case TRI_EV_SPAN_SCAN:
        analysis->span_scans++;
        analysis->span_scan_objects += field[2];
        break;
    case TRI_EV_STORE:
    case TRI_EV_GLOBAL:
        analysis->stores++;
        analysis->stores_while_marking += state->phase != TRI_PHASE_OFF;
        break;
    case TRI_EV_READY:
        analysis->stores = analysis->stores_while_marking = 0;
        break;
    default:
        break;
    }
}

static void see(struct pass *pass, const struct tri_state *state, const struct tri_event *event)
{
    if (event->time >= pass->period.from && event->time <= pass->period.to)
        count(pass->analysis, state, event);
    if (tri_event_specs[event->code].level == TRI_LEVEL_PHASES) {
        if (tri_event_specs[event->code].flags & TRI_EVENT_TIMED)
            pass->first_time = MIN(pass->first_time, event->time);
        tri_cpu_meter_see(pass->cycles.meter, state, event);
        tri_cycles_see(&pass->cycles, state, event);
        tri_delays_see(pass->delays, state, event);
    }
    if (pass->analysis->has_estimates && state->setup.detail == TRI_LEVEL_GRAPH) {
        tri_generational_see(pass->generational, state, event);
        tri_request_oriented_see(pass->request_oriented, state, event);
        tri_rescan_see(pass->rescan, state, event);
    }
}

/* A log tells what a cycle's marking cost only at its end, so that cycle is read to the end. */
static bool is_past(const struct pass *pass, const struct tri_state *state,
                    const struct tri_event *event)
{
    return event->time > pass->period.to &&
           (state->setup.imported != TRI_IMPORTED_LOG || !pass->cycles.begun);
}

static void sum_up(struct pass *pass)
{
    struct tri_analysis *analysis = pass->analysis;
    const struct tri_state *last = analysis->last;
    analysis->period.from = MAX(pass->period.from, MIN(pass->first_time, analysis->period.to));
    analysis->period.to = MAX(analysis->period.to, analysis->period.from);

    tri_cycles_finish(&pass->cycles, last);
    analysis->mmu = tri_cpu_meter_mmu(pass->cycles.meter, analysis->period);
    memcpy(analysis->cpu_ns, tri_cpu_meter_read(pass->cycles.meter, analysis->period.to),
           sizeof analysis->cpu_ns);
    tri_cpu_meter_free(pass->cycles.meter);
    analysis->delays = tri_delays_end(pass->delays);
    analysis->generational = tri_generational_end(pass->generational);
    analysis->request_oriented = tri_request_oriented_end(pass->request_oriented);
    analysis->rescan = tri_rescan_end(pass->rescan);
    /* A re-enactment has the shape of a program's heap, but none of its behaviour. */
    analysis->has_estimates &= last->setup.detail == TRI_LEVEL_GRAPH && !last->setup.reenactment;

    analysis->gogc = last->setup.gogc;
    analysis->memory_limit = last->setup.memory_limit;
    analysis->knows_gogc =
        last->setup.imported
            ? tri_infer_gogc(analysis->cycles, last->setup.imported, &analysis->gogc)
            : !tri_analysis_is_blank(analysis);
    for (size_t i = 0; i < analysis->cycles->len; i++) {
        analysis->forced_cycles += tri_analysis_cycle(analysis, i)->trigger == TRI_TRIGGER_FORCED;
        analysis->limited_cycles += tri_analysis_cycle(analysis, i)->limited;
    }
}

struct tri_analysis *tri_analyse(struct tri_input *input, struct tri_period period,
                                 GCancellable *cancel, GError **error)
{
    g_autoptr(TriPlayer) player = tri_player_new(input, cancel, error);
    if (!player)
        return nullptr;
    g_autoptr(TriAnalysis) analysis = g_new0(struct tri_analysis, 1);
    analysis->cycles = g_array_new(FALSE, FALSE, sizeof(struct tri_cycle));
    analysis->processes = 1;
    analysis->has_estimates = period.from == 0 && period.to == UINT64_MAX;
    struct pass pass = {
        .analysis = analysis,
        .period = period,
        .first_time = UINT64_MAX,
        .cycles = {.cycles = analysis->cycles,
                   .meter = tri_cpu_meter_new(period),
                   .period = period},
        .delays = tri_delays_begin(period),
        .generational = tri_generational_begin(),
        .request_oriented = tri_request_oriented_begin(),
        .rescan = tri_rescan_begin(),
    };
    const struct tri_event *event;
    while ((event = tri_player_next_batch(player)) &&
           !is_past(&pass, tri_player_state(player), event))
        see(&pass, tri_player_state(player), event);

    analysis->last = tri_state_ref(tri_player_state(player));
    analysis->period.to = event ? period.to : MIN(analysis->last->time, period.to);
    if (!event && tri_player_problem(player))
        analysis->problem = g_error_copy(tri_player_problem(player));
    sum_up(&pass);
    return g_cancellable_set_error_if_cancelled(cancel, error) ? nullptr
                                                               : g_steal_pointer(&analysis);
}

void tri_analysis_free(struct tri_analysis *analysis)
{
    tri_state_unref(analysis->last);
    g_clear_error(&analysis->problem);
    g_array_unref(analysis->cycles);
    g_array_unref(analysis->mmu);
    tri_delays_clear(&analysis->delays);
    g_free(analysis);
}
