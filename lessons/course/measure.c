/* lessons/course/measure.c: figures of a state, and estimates for the designs that Go gave up. */
#include "lessons/course/measure.h"

#include "trace/analysis/generational.h"
#include "trace/analysis/request_oriented.h"
#include "trace/analysis/rescan.h"
#include "trace/replay/cursor.h"
#include "trace/replay/player.h"

struct measure {
    const char *name;
    uint64_t number;
    enum tri_unit unit;
};

static bool pick(const struct measure *measures, size_t count, const char *name,
                 struct tri_value *value)
{
    for (size_t i = 0; i < count; i++) {
        if (g_str_equal(measures[i].name, name)) {
            *value = (struct tri_value){(double)measures[i].number, measures[i].unit, nullptr};
            return true;
        }
    }
    return false;
}

static bool measure_state(const char *name, struct tri_spot spot, struct tri_value *value)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(spot.take->recording);
    tri_cursor_seek(cursor, spot.step);
    const struct tri_state *state = tri_cursor_step(cursor)->after;
    uint64_t colors[TRI_COLORS] = {};
    for (const struct tri_span_state *span = tri_state_next_span(state, 0); span;
         span = tri_state_next_span(state, span->id + 1))
        tri_span_tally(span, colors);
    const struct measure measures[] = {
        {"step", state->step, TRI_UNIT_COUNT},
        {"time", state->time, TRI_UNIT_NS},
        {"cycle", state->cycle, TRI_UNIT_COUNT},
        {"paused", state->stopped, TRI_UNIT_COUNT},
        {"barrier_on", tri_state_barrier_on(state), TRI_UNIT_COUNT},
        {"objects", state->objects, TRI_UNIT_COUNT},
        {"white", colors[TRI_COLOR_WHITE], TRI_UNIT_COUNT},
        {"pending", colors[TRI_COLOR_PENDING], TRI_UNIT_COUNT},
        {"gray", colors[TRI_COLOR_GRAY], TRI_UNIT_COUNT},
        {"black", colors[TRI_COLOR_BLACK], TRI_UNIT_COUNT},
        {"spans", state->span_count, TRI_UNIT_COUNT},
        {"unswept_spans", state->unswept_spans, TRI_UNIT_COUNT},
        {"root_jobs", state->root_jobs, TRI_UNIT_COUNT},
        {"rounds", state->flow.round, TRI_UNIT_COUNT},
        {"restarts", state->flow.restarts, TRI_UNIT_COUNT},
        {"span_scans", state->span_scans, TRI_UNIT_COUNT},
        {"span_scan_objects", state->span_scan_objects, TRI_UNIT_COUNT},
        {"heap_live", state->pacer.heap_live, TRI_UNIT_BYTES},
        {"heap_marked", state->pacer.commit.heap_marked, TRI_UNIT_BYTES},
        {"trigger", state->pacer.commit.trigger, TRI_UNIT_BYTES},
        {"goal", state->pacer.commit.goal, TRI_UNIT_BYTES},
        {"mapped", state->pacer.mapped, TRI_UNIT_BYTES},
        {"in_use", state->pages_in_use * TRI_PAGE_BYTES, TRI_UNIT_BYTES},
        {"released", state->pages_released * TRI_PAGE_BYTES, TRI_UNIT_BYTES},
    };
    return pick(measures, G_N_ELEMENTS(measures), name, value);
}

static bool estimate(const char *name, struct tri_spot spot, struct tri_value *value)
{
    struct tri_generational_model *ages = tri_generational_begin();
    struct tri_request_oriented_model *requests = tri_request_oriented_begin();
    struct tri_rescan_model *stacks = tri_rescan_begin();
    g_autoptr(TriPlayer) player =
        tri_player_new(tri_recording_input(spot.take->recording), nullptr, nullptr);
    for (const struct tri_event *event; player && (event = tri_player_next(player));) {
        const struct tri_state *state = tri_player_state(player);
        if (state->step + tri_event_steps(event) > spot.step)
            break;
        tri_generational_see(ages, state, event);
        tri_request_oriented_see(requests, state, event);
        tri_rescan_see(stacks, state, event);
    }
    struct tri_generational generational = tri_generational_end(ages);
    struct tri_request_oriented request = tri_request_oriented_end(requests);
    struct tri_rescan_estimate rescan = tri_rescan_end(stacks);
    const struct measure measures[] = {
        {"traced_bytes", generational.traced_bytes, TRI_UNIT_BYTES},
        {"old_traced_bytes", generational.old_traced_bytes, TRI_UNIT_BYTES},
        {"old_to_young_stores", generational.old_to_young_stores, TRI_UNIT_COUNT},
        {"private_objects", request.exit_freed_objects, TRI_UNIT_COUNT},
        {"largest_publication", request.largest_publication, TRI_UNIT_COUNT},
        {"dirty_stacks", rescan.dirty, TRI_UNIT_COUNT},
    };
    return pick(measures, G_N_ELEMENTS(measures), name, value);
}

bool tri_measure_at(const char *name, struct tri_spot spot, struct tri_value *value)
{
    return measure_state(name, spot, value) || estimate(name, spot, value);
}
