/* trace/replay/summary.c: gather the series behind the timeline, and keep them small. */
#include "trace/replay/summary.h"

#include "trace/read/batch.h"

enum {
    MOST_STRETCHES = 1 << 20, /* in all lanes together */
    MOST_CLOCK_READINGS = 1 << 19,
    MOST_HEAP_SAMPLES = 1 << 18,
    MOST_VISITS = 1 << 18,
    MOST_CYCLES = 1 << 21,
    MOST_PAUSES = 1 << 23,
};

#define NEW_SERIES(type) g_array_new(FALSE, FALSE, sizeof(type))
#define LAST(series, type) \
    ((series)->len ? &g_array_index(series, type, (series)->len - 1) : nullptr)

void tri_summary_init(struct tri_summary *summary)
{
    *summary = (struct tri_summary){
        .lanes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .archive = tri_archive_new(),
        .pauses = NEW_SERIES(struct tri_pause_span),
        .cycles = NEW_SERIES(struct tri_cycle_entry),
        .clock = NEW_SERIES(struct tri_moment),
        .visits = NEW_SERIES(struct tri_visit_sample),
        .heap = NEW_SERIES(struct tri_heap_sample),
        .heap_blocks = NEW_SERIES(struct tri_heap_sample),
        .lane_grain = 1,
        .clock_stride = 1,
        .heap_stride = 1,
        .visit_stride = 1,
    };
}

void tri_summary_clear(struct tri_summary *summary)
{
    g_ptr_array_unref(summary->lanes);
    tri_archive_free(summary->archive);
    g_array_unref(summary->pauses);
    g_array_unref(summary->cycles);
    g_array_unref(summary->clock);
    g_array_unref(summary->visits);
    g_array_unref(summary->heap);
    g_array_unref(summary->heap_blocks);
}

static size_t count_between(GArray *series, size_t low, size_t high, enum tri_axis axis,
                            uint64_t at)
{
    size_t size = g_array_get_element_size(series);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tri_moment_on(*(struct tri_moment *)(series->data + middle * size), axis) <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t tri_series_count(GArray *series, enum tri_axis axis, uint64_t at)
{
    return count_between(series, 0, series->len, axis, at);
}

static void keep_every_other(GArray *series)
{
    size_t size = g_array_get_element_size(series), kept = (series->len + 1) / 2;
    for (size_t i = 1; i < kept; i++)
        memcpy(series->data + i * size, series->data + 2 * i * size, size);
    g_array_set_size(series, (guint)kept);
}

/* ---- Lanes ---- */

struct tri_stretch tri_blend_stretches(GArray *lane, size_t first, size_t end, enum tri_axis axis,
                                       uint8_t parts[TRI_ACTIVITIES])
{
    const struct tri_stretch *stretches = &g_array_index(lane, struct tri_stretch, 0);
    struct tri_stretch blend = stretches[first];
    if (end - first == 1) {
        parts[blend.activity] += TRI_BAR_PARTS;
        return blend;
    }
    uint64_t from = tri_moment_on(blend.begin, axis);
    double length = (double)(tri_moment_on(stretches[end].begin, axis) - from);
    for (unsigned i = 0; i < TRI_BAR_PARTS; i++) {
        uint64_t at = from + (uint64_t)(length * (i + 0.5) / TRI_BAR_PARTS);
        const struct tri_stretch *hit = &stretches[count_between(lane, first, end, axis, at) - 1];
        if (++parts[hit->activity] > parts[blend.activity])
            blend.activity = hit->activity;
    }
    blend.g = 0;
    blend.mixed = true;
    return blend;
}

/* A merged stretch has one activity: of those in it, the one that is owed most time. So over many
 * of them each activity keeps its share, even one that is never in the majority. */
static struct tri_stretch merge(const struct tri_stretch *stretches, size_t first, size_t end,
                                int64_t owed[TRI_ACTIVITIES])
{
    struct tri_stretch merged = {stretches[first].begin, 0, stretches[first].activity, true};
    for (size_t i = first; i < end; i++)
        owed[stretches[i].activity] +=
            (int64_t)(stretches[i + 1].begin.time - stretches[i].begin.time);
    for (size_t i = first; i < end; i++)
        if (owed[stretches[i].activity] > owed[merged.activity])
            merged.activity = stretches[i].activity;
    owed[merged.activity] -= (int64_t)(stretches[end].begin.time - merged.begin.time);
    return merged;
}

/* Blends the stretches that lie within one grain of time. */
static void coarsen_lane(GArray *lane, uint64_t grain)
{
    struct tri_stretch *stretches = &g_array_index(lane, struct tri_stretch, 0);
    size_t kept = 0;
    int64_t owed[TRI_ACTIVITIES] = {};
    for (size_t first = 0, end; first < lane->len; first = end) {
        end = first + 1;
        while (end + 1 < lane->len &&
               stretches[end + 1].begin.time - stretches[first].begin.time < grain)
            end++;
        stretches[kept++] =
            end - first == 1 ? stretches[first] : merge(stretches, first, end, owed);
    }
    g_array_set_size(lane, (guint)kept);
}

static void coarsen_lanes(struct tri_summary *summary, uint64_t now)
{
    summary->blended = true;
    while (summary->stretches > MOST_STRETCHES / 2) {
        summary->lane_grain = MAX(summary->lane_grain * 2, now / MOST_STRETCHES);
        summary->stretches = 0;
        for (guint p = 0; p < summary->lanes->len; p++) {
            GArray *lane = summary->lanes->pdata[p];
            coarsen_lane(lane, summary->lane_grain);
            summary->stretches += lane->len;
        }
    }
    summary->lane_grain /= 2; /* next time, this grain may do again */
    summary->lane_grain += summary->lane_grain == 0;
}

static void update_lane(struct tri_summary *summary, const struct tri_state *state, int p)
{
    while (summary->lanes->len <= (guint)p)
        g_ptr_array_add(summary->lanes, NEW_SERIES(struct tri_stretch));
    GArray *lane = summary->lanes->pdata[p];
    enum tri_activity activity = tri_state_activity(state, p);
    bool has_g = activity != TRI_DOING_PAUSE && activity != TRI_DOING_NOTHING;
    uint32_t g = has_g ? tri_state_p(state, p)->g : 0;
    struct tri_stretch *last = LAST(lane, struct tri_stretch);
    if (last && last->activity == activity && last->g == g)
        return;
    struct tri_stretch next = {{state->time, state->step}, g, activity, false};
    tri_archive_add(summary->archive, p, &next);
    if (last && last->begin.time == next.begin.time && last->begin.step == next.begin.step) {
        *last = next;
        return;
    }
    g_array_append_val(lane, next);
    if (++summary->stretches > MOST_STRETCHES)
        coarsen_lanes(summary, state->time);
}

/* ---- The heap curve ---- */

void tri_merge_heap_sample(struct tri_heap_sample *into, const struct tri_heap_sample *later)
{
    struct tri_heap_column merged = later->column;
    merged.low = MIN(merged.low, into->column.low);
    merged.high = MAX(merged.high, into->column.high);
    merged.debt = MAX(merged.debt, into->column.debt);
    into->column = merged;
    into->last = later->last;
}

/* Every `stride` samples added become one element. */
static void accumulate(GArray *series, uint64_t index, uint64_t stride,
                       const struct tri_heap_sample *sample)
{
    if (index / stride == series->len)
        g_array_append_vals(series, sample, 1);
    else
        tri_merge_heap_sample(&g_array_index(series, struct tri_heap_sample, index / stride),
                              sample);
}

static void coarsen_heap(struct tri_summary *summary)
{
    g_autoptr(GArray) old = summary->heap;
    summary->heap = NEW_SERIES(struct tri_heap_sample);
    g_array_set_size(summary->heap_blocks, 0);
    for (guint i = 0; i < old->len; i++) {
        const struct tri_heap_sample *sample = &g_array_index(old, struct tri_heap_sample, i);
        accumulate(summary->heap, i, 2, sample);
        accumulate(summary->heap_blocks, i, 2 * TRI_HEAP_BLOCK, sample);
    }
    summary->heap_stride *= 2;
}

static void sample_heap(struct tri_summary *summary, const struct tri_state *state)
{
    const struct tri_pacer_state *pacer = &state->pacer;
    struct tri_heap_sample sample = {
        .at = {state->time, state->step},
        .first = pacer->heap_live,
        .last = pacer->heap_live,
        .column = {pacer->heap_live, pacer->heap_live, pacer->commit.heap_marked,
                   pacer->commit.goal, pacer->commit.trigger, state->setup.memory_limit,
                   pacer->debt, true},
    };
    uint64_t index = summary->heap_readings++;
    if (index == MOST_HEAP_SAMPLES * summary->heap_stride)
        coarsen_heap(summary);
    accumulate(summary->heap, index, summary->heap_stride, &sample);
    accumulate(summary->heap_blocks, index, summary->heap_stride * TRI_HEAP_BLOCK, &sample);
}

/* ---- Pauses and cycles ---- */

static void begin_cycle(struct tri_summary *summary, const struct tri_state *state,
                        struct tri_moment now)
{
    const struct tri_pause_span *pause = LAST(summary->pauses, struct tri_pause_span);
    struct tri_cycle_entry *previous = LAST(summary->cycles, struct tri_cycle_entry);
    struct tri_moment begin = state->pausing && pause ? pause->begin : now;
    if (previous && begin.step <= previous->at.step)
        begin = now;
    if (previous && previous->cycle.sweep_end.step == UINT64_MAX)
        previous->cycle.sweep_end = now;
    struct tri_cycle_entry entry = {
        .at = begin,
        .cycle = {state->cycle, state->trigger, begin, TRI_NOT_YET, TRI_NOT_YET, TRI_NOT_YET,
                  TRI_NOT_YET, .after_gap = state->after_gap, .triggered = state->pacer.triggered,
                  .commit = state->pacer.commit},
    };
    g_array_append_val(summary->cycles, entry);
}

static void update_cycle(struct tri_cycle_summary *cycle, const struct tri_state *state,
                         enum tri_event_code code, struct tri_moment now)
{
    cycle->rounds = state->flow.round;
    cycle->restarts = state->flow.restarts;
    if (!cycle->finished && state->phase != TRI_PHASE_OFF)
        cycle->start = state->pacer.start;
    if (code == TRI_EV_CYCLE_END) {
        cycle->finished = true;
        cycle->totals = state->pacer.totals;
    }
    if (code == TRI_EV_PAUSE_END && state->pause != TRI_PAUSE_OTHER) {
        cycle->pauses++;
        cycle->pause_ns += state->time - state->pause_began;
    }
    if (code == TRI_EV_SWEEP_DONE && cycle->finished && cycle->sweep_end.step == UINT64_MAX)
        cycle->sweep_end = now;
}

/* A stage that was skipped gets no length, and a restart takes the end of marking back. */
static void enter_stage(struct tri_cycle_summary *cycle, enum tri_stage stage,
                        struct tri_moment now)
{
    struct tri_moment *starts[] = {&cycle->mark_begin, &cycle->mark_end, &cycle->sweep_begin};
    int reached = stage >= TRI_STAGE_MARK                     ? (int)stage - TRI_STAGE_MARK + 1
                  : cycle->finished || stage == TRI_STAGE_OFF ? 3
                                                              : 0;
    for (int i = 0; i < reached; i++)
        if (starts[i]->step == UINT64_MAX)
            *starts[i] = now;
    if (stage == TRI_STAGE_MARK && !cycle->finished)
        cycle->mark_end = TRI_NOT_YET;
    if (stage == TRI_STAGE_OFF && cycle->sweep_end.step < now.step)
        cycle->sweep_end = now; /* the sweep fell inside the pause */
}

static void end_pause(struct tri_summary *summary, struct tri_moment now)
{
    struct tri_pause_span *pause = LAST(summary->pauses, struct tri_pause_span);
    if (pause && pause->end.step == UINT64_MAX)
        pause->end = now;
}

static void follow_cycles(struct tri_summary *summary, const struct tri_state *state,
                          enum tri_event_code code, struct tri_moment now)
{
    if (code == TRI_EV_PAUSE_BEGIN || code == TRI_EV_PAUSE_END)
        end_pause(summary, now);
    if (code == TRI_EV_PAUSE_BEGIN)
        g_array_append_vals(summary->pauses, &(struct tri_pause_span){now, TRI_NOT_YET}, 1);
    if (code == TRI_EV_CYCLE_BEGIN)
        begin_cycle(summary, state, now);

    struct tri_cycle_entry *entry = LAST(summary->cycles, struct tri_cycle_entry);
    enum tri_stage stage = tri_state_stage(state);
    if (entry)
        update_cycle(&entry->cycle, state, code, now);
    if (entry && stage != summary->stage && (stage != TRI_STAGE_OFF || entry->cycle.finished))
        enter_stage(&entry->cycle, stage, now);
    summary->stage = stage;
}

/* ---- Samples ---- */

static void read_clock(struct tri_summary *summary, struct tri_moment now)
{
    if (summary->clock_readings++ & (summary->clock_stride - 1)) /* a power of two */
        return;
    if (summary->clock->len == MOST_CLOCK_READINGS) {
        keep_every_other(summary->clock);
        summary->clock_stride *= 2;
    }
    g_array_append_val(summary->clock, now);
}

static void sample_visit(struct tri_summary *summary, struct tri_moment now, uint64_t object)
{
    if (summary->visits->len == MOST_VISITS) {
        keep_every_other(summary->visits);
        summary->visit_stride *= 2;
    }
    g_array_append_vals(summary->visits, &(struct tri_visit_sample){now, object}, 1);
    summary->next_visit = now.step + summary->visit_stride;
}

bool tri_summary_add(struct tri_summary *summary, const struct tri_state *state,
                     const struct tri_event *event)
{
    struct tri_moment now = {state->time, state->step};
    bool moves_every_p = false;
    switch (event->code) {
    case TRI_EV_BLACKEN:
        sample_visit(summary, now, tri_batch_last(event));
        return true;
    case TRI_EV_G_START: /* most of a Go trace, and no part of a cycle */
    case TRI_EV_G_STOP:
        read_clock(summary, now);
        if (event->p != TRI_NO_P)
            update_lane(summary, state, event->p);
        return true;
    case TRI_EV_READY:
        summary->ready_step = summary->ready_step ?: state->step;
        break;
    case TRI_EV_WORLD_STOPPED:
    case TRI_EV_PAUSE_END:
        moves_every_p = true;
        break;
    case TRI_EV_EDGE:
        moves_every_p = event->field[1] == TRI_EDGE_LOCKED; /* the G may have changed Ps */
        break;
    case TRI_EV_HEAP_LIVE:
    case TRI_EV_CYCLE_BEGIN:
    case TRI_EV_CYCLE_END:
    case TRI_EV_PACER_COMMIT:
    case TRI_EV_ASSIST_BEGIN:
    case TRI_EV_ASSIST_END:
    case TRI_EV_ASSIST_WAKE:
        sample_heap(summary, state);
        break;
    default:
        break;
    }
    read_clock(summary, now);
    follow_cycles(summary, state, event->code, now);
    if (state->setup.imported == TRI_IMPORTED_LOG)
        update_lane(summary, state, 0);
    else if (moves_every_p)
        for (int p = 0; p < state->procs; p++)
            update_lane(summary, state, p);
    else if (event->p != TRI_NO_P)
        update_lane(summary, state, event->p);
    return summary->cycles->len <= MOST_CYCLES && summary->pauses->len <= MOST_PAUSES;
}
