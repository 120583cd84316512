/* trace/analysis/cpu.c: follow what each P does, and add up the time.
 *
 * Utilisation comes from the loss curve: the time lost to the collector so far, with a corner
 * wherever its slope changes. What a window loses is the curve's rise across it. */
#include "trace/analysis/cpu.h"

#include <math.h>

enum { MOST_CORNERS = 1 << 23, PROGRAM = TRI_CPU_USES };

struct corner {
    uint64_t time;
    double lost; /* in ns of the whole machine */
};

struct tri_cpu_meter {
    struct tri_period period;
    uint64_t now, total[TRI_CPU_USES];
    int procs;
    bool pausing, collector_pause;
    uint8_t use[TRI_MAX_PS + 1]; /* by P + 1 */
    unsigned busy[PROGRAM + 1];  /* how many Ps have each use */

    GArray *curve;
    uint64_t grain; /* corners closer than this are dropped, once there have been too many */

    /* For a log, which gives a cycle's marking only as totals: the latest time between pauses. */
    struct tri_period between;
};

struct tri_cpu_meter *tri_cpu_meter_new(struct tri_period period)
{
    struct tri_cpu_meter *meter = g_new0(struct tri_cpu_meter, 1);
    meter->period = period;
    meter->now = period.from;
    meter->procs = 1;
    meter->curve = g_array_new(FALSE, FALSE, sizeof(struct corner));
    g_array_append_vals(meter->curve, &(struct corner){period.from, 0}, 1);
    memset(meter->use, PROGRAM, sizeof meter->use);
    meter->busy[PROGRAM] = G_N_ELEMENTS(meter->use);
    return meter;
}

void tri_cpu_meter_free(struct tri_cpu_meter *meter)
{
    g_array_unref(meter->curve);
    g_free(meter);
}

static double lost_so_far(const struct tri_cpu_meter *meter, uint64_t since_ns)
{
    return g_array_index(meter->curve, struct corner, meter->curve->len - 1).lost +
           (double)since_ns / meter->procs;
}

static void thin_curve(struct tri_cpu_meter *meter)
{
    struct corner *corners = (struct corner *)meter->curve->data;
    guint kept = 1, last = meter->curve->len - 1;
    meter->grain = 4 * (corners[last].time - corners[0].time) / MOST_CORNERS + 1;
    for (guint i = 1; i <= last; i++)
        if (i == last || corners[i].time - corners[kept - 1].time >= meter->grain)
            corners[kept++] = corners[i];
    g_array_set_size(meter->curve, kept);
}

static void advance(struct tri_cpu_meter *meter, uint64_t time)
{
    time = MIN(time, meter->period.to);
    if (time <= meter->now)
        return;
    uint64_t passed = time - meter->now, before = tri_collector_ns(meter->total);
    if (meter->collector_pause)
        meter->total[TRI_CPU_PAUSE] += passed * (uint64_t)meter->procs;
    for (int use = 0; !meter->pausing && use < TRI_CPU_USES; use++)
        meter->total[use] += passed * meter->busy[use];
    meter->now = time;

    struct corner corner = {time, lost_so_far(meter, tri_collector_ns(meter->total) - before)};
    if (meter->curve->len == MOST_CORNERS)
        thin_curve(meter);
    g_array_append_val(meter->curve, corner);
}

const uint64_t *tri_cpu_meter_read(struct tri_cpu_meter *meter, uint64_t now)
{
    advance(meter, now);
    return meter->total;
}

static void set_use(struct tri_cpu_meter *meter, const struct tri_event *event, int use)
{
    advance(meter, event->time);
    meter->busy[meter->use[event->p + 1]]--;
    meter->use[event->p + 1] = (uint8_t)use;
    meter->busy[use]++;
}

/* Spreads a cycle's totals evenly over the time between its pauses. */
static void spread_marking(struct tri_cpu_meter *meter, const uint64_t *field)
{
    struct tri_period marking = meter->between;
    uint64_t from = MAX(marking.from, meter->period.from), to = MIN(marking.to, meter->period.to);
    if (from >= to)
        return;
    double part = (double)(to - from) / (double)(marking.to - marking.from);
    uint64_t before = tri_collector_ns(meter->total);
    meter->total[TRI_CPU_ASSIST] += (uint64_t)(part * (double)field[5]);
    meter->total[TRI_CPU_DEDICATED] += (uint64_t)(part * (double)field[6]);
    meter->total[TRI_CPU_IDLE] += (uint64_t)(part * (double)field[8]);

    double lost =
        fmin((double)(tri_collector_ns(meter->total) - before) / meter->procs, (double)(to - from));
    struct corner *corners = (struct corner *)meter->curve->data;
    for (guint i = meter->curve->len - 1; corners[i].time >= to; i--)
        corners[i].lost += lost;
}

static void set_pause(struct tri_cpu_meter *meter, const struct tri_event *event)
{
    advance(meter, event->time);
    meter->pausing = event->code == TRI_EV_PAUSE_BEGIN;
    meter->collector_pause = meter->pausing && event->field[0] != TRI_PAUSE_OTHER;
    meter->between.to = event->time;
    if (!meter->pausing)
        meter->between.from = event->time;
}

void tri_cpu_meter_see(struct tri_cpu_meter *meter, const struct tri_state *state,
                       const struct tri_event *event)
{
    meter->procs = MAX(state->procs, 1);
    switch (event->code) {
    case TRI_EV_PAUSE_BEGIN:
    case TRI_EV_PAUSE_END:
        set_pause(meter, event);
        break;
    case TRI_EV_WORKER_BEGIN:
        set_use(meter, event,
                event->field[1] == TRI_WORKER_IN_PAUSE ? PROGRAM : (int)event->field[1]);
        break;
    case TRI_EV_ASSIST_BEGIN:
        set_use(meter, event, TRI_CPU_ASSIST);
        break;
    case TRI_EV_SWEEPING:
        set_use(meter, event, event->field[0] ? TRI_CPU_SWEEP : PROGRAM);
        break;
    case TRI_EV_WORKER_END:
    case TRI_EV_ASSIST_END:
        set_use(meter, event, PROGRAM);
        break;
    case TRI_EV_CYCLE_END:
        if (state->setup.imported == TRI_IMPORTED_LOG)
            spread_marking(meter, event->field);
        break;
    default:
        break;
    }
}

/* The curve's height at `time`. `index` is a corner at or before it, and only moves forwards. */
static inline double height(const GArray *curve, guint *index, uint64_t time)
{
    const struct corner *corners = (const struct corner *)curve->data;
    while (*index + 1 < curve->len && corners[*index + 1].time <= time)
        ++*index;
    const struct corner *left = &corners[*index], *right = left + 1;
    if (*index + 1 == curve->len)
        return left->lost;
    return left->lost + (right->lost - left->lost) * (double)(time - left->time) /
                            (double)(right->time - left->time);
}

/* Lowers `point` to the worst of the windows that begin `lead` before some corner. */
static void try_windows(const GArray *curve, struct tri_period period, uint64_t lead,
                        struct tri_mmu_point *point)
{
    guint first = 0, last = 0;
    double most = (1 - point->utilisation) * (double)point->window_ns;
    for (guint i = 0; i < curve->len; i++) {
        uint64_t corner = g_array_index(curve, struct corner, i).time;
        uint64_t from = MIN(MAX(corner, period.from + lead) - lead, period.to - point->window_ns);
        double lost = height(curve, &last, from + point->window_ns) - height(curve, &first, from);
        if (lost > most) {
            most = lost;
            point->worst_at = from;
            point->utilisation = fmax(1 - lost / (double)point->window_ns, 0);
        }
    }
}

GArray *tri_cpu_meter_mmu(struct tri_cpu_meter *meter, struct tri_period period)
{
    advance(meter, period.to);
    GArray *points = g_array_new(FALSE, FALSE, sizeof(struct tri_mmu_point));
    for (uint64_t window = 10000; window <= period.to - period.from;
         window = points->len % 2 ? window * 3 : window / 3 * 10) {
        /* The worst window begins or ends at a corner. */
        struct tri_mmu_point point = {window, period.from, 1};
        try_windows(meter->curve, period, 0, &point);
        try_windows(meter->curve, period, window, &point);
        g_array_append_val(points, point);
    }
    return points;
}
