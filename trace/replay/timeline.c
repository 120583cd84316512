/* trace/replay/timeline.c: read a recording's summary at any zoom.
 *
 * Each query takes a few binary searches a column, however much lies within the column. */
#include "trace/replay/index.h"

static struct tri_moment last_moment(const struct tri_recording *recording)
{
    return (struct tri_moment){recording->progress.time, recording->progress.steps};
}

/* The summary runs up to a chunk ahead of what cursors can reach, and has parts not yet ended. */
static struct tri_moment clamp(const struct tri_recording *recording, struct tri_moment moment)
{
    struct tri_moment last = last_moment(recording);
    return (struct tri_moment){MIN(moment.time, last.time), MIN(moment.step, last.step)};
}

static uint64_t column_width(struct tri_range range)
{
    return (range.to - range.from - 1) / range.columns + 1;
}

static uint64_t add_saturating(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static bool is_empty(struct tri_range range)
{
    return range.from >= range.to || range.columns == 0;
}

static void add_bar(GArray *bars, struct tri_bar bar)
{
    struct tri_bar *last =
        bars->len ? &g_array_index(bars, struct tri_bar, bars->len - 1) : nullptr;
    if (last && last->mixed && bar.mixed && last->activity == bar.activity &&
        memcmp(last->parts, bar.parts, sizeof bar.parts) == 0 && last->end.step == bar.begin.step &&
        last->end.time == bar.begin.time)
        last->end = bar.end;
    else if (bar.parts[TRI_DOING_NOTHING] < TRI_BAR_PARTS)
        g_array_append_val(bars, bar);
}

GArray *tri_timeline_lane(struct tri_recording *recording, int p, struct tri_range range)
{
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(struct tri_bar));
    TRI_HOLD(&recording->lock);
    if (is_empty(range) || (guint)p >= recording->summary.lanes->len)
        return bars;
    g_autoptr(GArray) exact = recording->summary.blended
                                  ? tri_archive_read(recording->summary.archive, p, range)
                                  : nullptr;
    GArray *lane = exact ?: recording->summary.lanes->pdata[p];
    const struct tri_stretch *stretches = (void *)lane->data;
    size_t first = MAX(tri_series_count(lane, range.axis, range.from), 1) - 1;
    for (size_t end; first < lane->len; first = end) {
        uint64_t from = tri_moment_on(stretches[first].begin, range.axis);
        if (from >= range.to)
            break;
        first = tri_series_count(lane, range.axis, from) - 1; /* skips those of no length */
        uint64_t column_end = add_saturating(from, column_width(range));
        end = first + 1;
        if (end < lane->len && tri_moment_on(stretches[end].begin, range.axis) < column_end)
            end = tri_series_count(lane, range.axis, column_end) - 1;
        struct tri_bar bar = {
            .begin = clamp(recording, stretches[first].begin),
            .end = clamp(recording, end < lane->len ? stretches[end].begin : TRI_NOT_YET),
        };
        struct tri_stretch blend = tri_blend_stretches(lane, first, end, range.axis, bar.parts);
        bar.activity = blend.activity;
        bar.g = blend.g;
        bar.mixed = blend.mixed;
        if (tri_moment_on(bar.end, range.axis) >= range.from)
            add_bar(bars, bar);
    }
    return bars;
}

GArray *tri_timeline_pauses(struct tri_recording *recording, struct tri_range range)
{
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(struct tri_bar));
    if (is_empty(range))
        return bars;
    TRI_HOLD(&recording->lock);
    GArray *series = recording->summary.pauses;
    const struct tri_pause_span *pauses = (void *)series->data;
    size_t first = range.from ? tri_series_count(series, range.axis, range.from - 1) : 0;
    if (first > 0 &&
        tri_moment_on(clamp(recording, pauses[first - 1].end), range.axis) > range.from)
        first--;
    for (size_t end; first < series->len; first = end) {
        uint64_t from = tri_moment_on(pauses[first].begin, range.axis);
        if (from >= range.to)
            break;
        end = tri_series_count(series, range.axis, add_saturating(from, column_width(range) - 1));
        add_bar(bars, (struct tri_bar){clamp(recording, pauses[first].begin),
                                       clamp(recording, pauses[end - 1].end),
                                       TRI_DOING_PAUSE,
                                       0,
                                       end > first + 1,
                                       {}});
    }
    return bars;
}

/* ---- The heap curve ---- */

static uint64_t interpolate(uint64_t x, uint64_t x0, uint64_t x1, uint64_t y0, uint64_t y1)
{
    return y0 + (uint64_t)((unsigned __int128)(y1 - y0) * (x - x0) / (x1 - x0));
}

/* What held at a position, `count` samples in. Between two readings, time brings growth evenly. */
static struct tri_heap_sample heap_at(GArray *series, size_t count, enum tri_axis axis, uint64_t at)
{
    const struct tri_heap_sample *samples = (void *)series->data;
    struct tri_heap_sample held = samples[count - 1];
    if (axis == TRI_AXIS_TIME && count < series->len && samples[count].first > held.last &&
        samples[count].at.time > at)
        held.last =
            interpolate(at, held.at.time, samples[count].at.time, held.last, samples[count].first);
    held.column.low = held.column.high = held.last;
    return held;
}

static struct tri_heap_column heap_column(const struct tri_summary *summary, enum tri_axis axis,
                                          uint64_t first, uint64_t last)
{
    const struct tri_heap_sample *samples = (void *)summary->heap->data;
    const struct tri_heap_sample *blocks = (void *)summary->heap_blocks->data;
    size_t end = tri_series_count(summary->heap, axis, last);
    if (end == 0)
        return (struct tri_heap_column){0, 0,    0, TRI_NO_BOUND, TRI_NO_BOUND, TRI_NO_BOUND,
                                        0, false};
    size_t i = first ? tri_series_count(summary->heap, axis, first - 1) : 0;
    bool read_at_first = i < end && (i == 0 || tri_moment_on(samples[i].at, axis) == first);
    struct tri_heap_sample all =
        read_at_first ? samples[i] : heap_at(summary->heap, i, axis, first);
    while (i < end) {
        bool whole_block = i % TRI_HEAP_BLOCK == 0 && end - i >= TRI_HEAP_BLOCK;
        tri_merge_heap_sample(&all, whole_block ? &blocks[i / TRI_HEAP_BLOCK] : &samples[i]);
        i += whole_block ? TRI_HEAP_BLOCK : 1;
    }
    struct tri_heap_sample at_last = heap_at(summary->heap, end, axis, last);
    tri_merge_heap_sample(&all, &at_last);
    return all.column;
}

void tri_timeline_heap(struct tri_recording *recording, struct tri_range range,
                       struct tri_heap_column *columns)
{
    TRI_HOLD(&recording->lock);
    uint64_t end = tri_moment_on(last_moment(recording), range.axis),
             to = MAX(range.from, range.to);
    for (unsigned i = 0; i < range.columns; i++) {
        uint64_t first = interpolate(i, 0, range.columns, range.from, to);
        uint64_t next = interpolate(i + 1, 0, range.columns, range.from, to);
        columns[i] = heap_column(&recording->summary, range.axis, first, next - (next > first));
        columns[i].known &= first <= end;
    }
}

/* ---- Cycles, visits and the clock ---- */

size_t tri_timeline_cycle_count(struct tri_recording *recording)
{
    return tri_timeline_cycles_begun(recording, TRI_AXIS_STEPS, UINT64_MAX);
}

size_t tri_timeline_cycles_begun(struct tri_recording *recording, enum tri_axis axis, uint64_t at)
{
    TRI_HOLD(&recording->lock);
    return tri_series_count(recording->summary.cycles, axis,
                            MIN(at, tri_moment_on(last_moment(recording), axis)));
}

bool tri_timeline_cycle(struct tri_recording *recording, size_t index,
                        struct tri_cycle_summary *cycle)
{
    TRI_HOLD(&recording->lock);
    if (index >= recording->summary.cycles->len)
        return false;
    *cycle = g_array_index(recording->summary.cycles, struct tri_cycle_entry, index).cycle;
    struct tri_moment *moments[] = {&cycle->begin, &cycle->mark_begin, &cycle->mark_end,
                                    &cycle->sweep_begin, &cycle->sweep_end};
    for (size_t i = 0; i < G_N_ELEMENTS(moments); i++) {
        *moments[i] = clamp(recording, *moments[i]);
        if (i > 0 && moments[i]->step < moments[i - 1]->step)
            *moments[i] = *moments[i - 1];
    }
    return true;
}

GArray *tri_timeline_visits(struct tri_recording *recording, struct tri_range range)
{
    GArray *visits = g_array_new(FALSE, FALSE, sizeof(struct tri_visit));
    if (is_empty(range))
        return visits;
    TRI_HOLD(&recording->lock);
    GArray *series = recording->summary.visits;
    size_t first = range.from ? tri_series_count(series, range.axis, range.from - 1) : 0;
    size_t count = tri_series_count(series, range.axis, range.to - 1) - first;
    size_t wanted = MIN(count, range.columns);
    for (size_t i = 0; i < wanted; i++) {
        const struct tri_visit_sample *sample =
            &g_array_index(series, struct tri_visit_sample, first + i * count / wanted);
        g_array_append_vals(visits, &(struct tri_visit){sample->at.step, sample->object}, 1);
    }
    return visits;
}

static void narrow(struct tri_moment known, enum tri_axis axis, uint64_t at, struct tri_moment *low,
                   struct tri_moment *high)
{
    if (known.step > low->step && known.step < high->step)
        *(tri_moment_on(known, axis) <= at ? low : high) = known;
}

/* A long recording keeps few of its clock readings, but every pause. */
static void narrow_by_pauses(GArray *pauses, enum tri_axis axis, uint64_t at,
                             struct tri_moment *low, struct tri_moment *high)
{
    size_t count = tri_series_count(pauses, axis, at);
    for (size_t i = count ? count - 1 : 0; i < MIN(count + 1, pauses->len); i++) {
        const struct tri_pause_span *pause = &g_array_index(pauses, struct tri_pause_span, i);
        narrow(pause->begin, axis, at, low, high);
        narrow(pause->end, axis, at, low, high);
    }
}

static uint64_t convert(struct tri_recording *recording, enum tri_axis from, uint64_t at)
{
    enum tri_axis to = from == TRI_AXIS_TIME ? TRI_AXIS_STEPS : TRI_AXIS_TIME;
    TRI_HOLD(&recording->lock);
    struct tri_moment low = {0, 0}, high = last_moment(recording);
    if (at >= tri_moment_on(high, from))
        return tri_moment_on(high, to);
    GArray *clock = recording->summary.clock;
    size_t count = tri_series_count(clock, from, at);
    if (count > 0)
        low = g_array_index(clock, struct tri_moment, count - 1);
    if (count < clock->len)
        high = g_array_index(clock, struct tri_moment, count);
    narrow_by_pauses(recording->summary.pauses, from, at, &low, &high);
    return interpolate(at, tri_moment_on(low, from), tri_moment_on(high, from),
                       tri_moment_on(low, to), tri_moment_on(high, to));
}

uint64_t tri_timeline_time_of(struct tri_recording *recording, uint64_t step)
{
    return convert(recording, TRI_AXIS_STEPS, step);
}

uint64_t tri_timeline_step_at(struct tri_recording *recording, uint64_t time)
{
    return convert(recording, TRI_AXIS_TIME, time);
}
