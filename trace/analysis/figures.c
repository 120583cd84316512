/* trace/analysis/figures.c: one pass over a recording, counting. */
#include "trace/analysis/figures.h"

#include "trace/replay/player.h"

struct pass {
    struct tri_figures *figures;
    uint64_t assist_began[TRI_MAX_PS + 1]; /* by P + 1 */
    struct tri_generational_model *generational;
    struct tri_request_oriented_model *request_oriented;
    struct tri_rescan_model *rescan;
};

static void count_pause(struct tri_figures *figures, const struct tri_state *state, uint64_t end)
{
    if (!state->pausing || state->pause == TRI_PAUSE_OTHER)
        return;
    figures->pauses++;
    figures->pause_total_ns += end - state->pause_began;
    figures->pause_max_ns = MAX(figures->pause_max_ns, end - state->pause_began);
}

static void count_cycle(struct tri_figures *figures, const struct tri_state *state,
                        const uint64_t *field)
{
    figures->cycles++;
    figures->forced_cycles += state->trigger == TRI_TRIGGER_FORCED;
    figures->heap_peak_bytes = MAX(figures->heap_peak_bytes, field[1]);
    figures->worker_ns[TRI_WORKER_DEDICATED] += field[6];
    figures->worker_ns[TRI_WORKER_FRACTIONAL] += field[7];
    figures->worker_ns[TRI_WORKER_IDLE] += field[8];
}

static void count(struct pass *pass, const struct tri_state *state, const struct tri_event *event)
{
    struct tri_figures *figures = pass->figures;
    const uint64_t *field = event->field;
    switch (event->code) {
    case TRI_EV_PAUSE_END:
        count_pause(figures, state, event->time);
        break;
    case TRI_EV_CYCLE_BEGIN:
        figures->heap_peak_bytes = MAX(figures->heap_peak_bytes, field[2]);
        break;
    case TRI_EV_HEAP_LIVE:
        figures->heap_peak_bytes = MAX(figures->heap_peak_bytes, field[0]);
        break;
    case TRI_EV_CYCLE_END:
        count_cycle(figures, state, field);
        break;
    case TRI_EV_ASSIST_BEGIN:
        pass->assist_began[event->p + 1] = event->time;
        break;
    case TRI_EV_ASSIST_END:
        figures->assists++;
        figures->assist_total_ns += event->time - pass->assist_began[event->p + 1];
        break;
    case TRI_EV_EDGE:
        figures->ragged_rounds += field[1] == TRI_EDGE_VISITED;
        figures->restarts += field[1] == TRI_EDGE_RESUMED;
        break;
    case TRI_EV_SCAVENGE:
        figures->scavenged_bytes += field[1] * TRI_PAGE_BYTES;
        break;
    case TRI_EV_FAULT:
        figures->lost_objects++;
        break;
    case TRI_EV_LEAK:
        figures->leaked_goroutines +=
            !(tri_state_g(state, field[0]) && tri_state_g(state, field[0])->leaked);
        break;
    case TRI_EV_ALLOC:
        figures->allocated_objects += tri_event_steps(event);
        break;
    case TRI_EV_FREE:
        figures->freed_objects += tri_event_steps(event);
        break;
    case TRI_EV_SPAN_SCAN:
        figures->span_scans++;
        figures->span_scan_objects += field[2];
        break;
    case TRI_EV_STORE:
    case TRI_EV_GLOBAL:
        figures->stores++;
        figures->stores_while_marking += state->phase != TRI_PHASE_OFF;
        break;
    case TRI_EV_READY:
        figures->stores = figures->stores_while_marking = 0;
        break;
    default:
        break;
    }
}

static void play(struct pass *pass, struct tri_player *player)
{
    const struct tri_event *event;
    while ((event = tri_player_next_batch(player))) {
        const struct tri_state *state = tri_player_state(player);
        count(pass, state, event);
        if (state->setup.detail == TRI_LEVEL_GRAPH) {
            tri_generational_see(pass->generational, state, event);
            tri_request_oriented_see(pass->request_oriented, state, event);
            tri_rescan_see(pass->rescan, state, event);
        }
    }
}

struct tri_figures *tri_figures_new(struct tri_input *input, GError **error)
{
    g_autoptr(TriPlayer) player = tri_player_new(input, NULL, error);
    if (!player)
        return NULL;
    struct tri_figures *figures = g_new0(struct tri_figures, 1);
    struct pass pass = {
        .figures = figures,
        .generational = tri_generational_begin(),
        .request_oriented = tri_request_oriented_begin(),
        .rescan = tri_rescan_begin(),
    };
    play(&pass, player);
    figures->generational = tri_generational_end(pass.generational);
    figures->request_oriented = tri_request_oriented_end(pass.request_oriented);
    figures->rescan = tri_rescan_end(pass.rescan);

    figures->last = tri_state_ref(tri_player_state(player));
    if (tri_player_problem(player))
        figures->problem = g_error_copy(tri_player_problem(player));
    return figures;
}

void tri_figures_free(struct tri_figures *figures)
{
    tri_state_unref(figures->last);
    g_clear_error(&figures->problem);
    g_free(figures);
}
