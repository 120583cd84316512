/* trace/analysis/delays.c: time each pause and assist, and total the assists by who paid them. */
#include "trace/analysis/delays.h"

#include <glib/gi18n.h>

#include "trace/analysis/tally.h"
#include "trace/story/label.h"

const struct tri_grouping_name tri_groupings[TRI_GROUPINGS] = {
    [TRI_BY_GOROUTINE] = {"goroutine", N_("Assists by goroutine")},
    [TRI_BY_TASK] = {"task", N_("Assists by task")},
    [TRI_BY_REGION] = {"region", N_("Assists by region")},
    [TRI_BY_STACK] = {"stack", N_("Assists by allocating stack")},
};

struct tri_delay_gatherer {
    struct tri_period period;
    struct tri_delays delays;
    GArray *pauses, *stopping, *stopped; /* lengths */
    uint64_t stopped_at;

    struct {
        uint64_t g, since;
    } assisting[TRI_MAX_PS + 1];              /* by P + 1 */
    struct tri_tally waiting_since;           /* by G: the time + 1 */
    struct tri_tally group_of[TRI_GROUPINGS]; /* by G or label: its index + 1 */
};

static void clear_group(void *group)
{
    g_free(((struct tri_assist_group *)group)->name);
}

struct tri_delay_gatherer *tri_delays_begin(struct tri_period period)
{
    struct tri_delay_gatherer *gatherer = g_new0(struct tri_delay_gatherer, 1);
    gatherer->period = period;
    gatherer->pauses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    gatherer->stopping = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    gatherer->stopped = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (int by = 0; by < TRI_GROUPINGS; by++) {
        GArray *groups = g_array_new(FALSE, FALSE, sizeof(struct tri_assist_group));
        g_array_set_clear_func(groups, clear_group);
        gatherer->delays.assists_by[by] = groups;
    }
    return gatherer;
}

static void add_delay(struct tri_delay_total *total, uint64_t ns, struct tri_moment end)
{
    total->count++;
    total->total_ns += ns;
    if (ns >= total->max_ns) {
        total->max_ns = ns;
        total->worst = end;
    }
}

static void end_pause(struct tri_delay_gatherer *gatherer, const struct tri_state *state,
                      struct tri_moment now)
{
    if (!state->pausing || state->pause == TRI_PAUSE_OTHER)
        return;
    uint64_t length = now.time - state->pause_began;
    add_delay(&gatherer->delays.pauses, length, now);
    g_array_append_val(gatherer->pauses, length);
    if (state->stopped) {
        uint64_t stopped = MIN(now.time - gatherer->stopped_at, length),
                 stopping = length - stopped;
        g_array_append_val(gatherer->stopping, stopping);
        g_array_append_val(gatherer->stopped, stopped);
    }
}

/* The total of the G or label `key`. A new one is named after both `g` and `label`. */
static struct tri_delay_total *group(struct tri_delay_gatherer *gatherer,
                                     const struct tri_state *state, enum tri_grouping by,
                                     uint64_t key, uint64_t label)
{
    GArray *groups = gatherer->delays.assists_by[by];
    size_t place = tri_tally_of(&gatherer->group_of[by], key);
    if (!place) {
        const char *text = label ? tri_state_name(state, TRI_NAMED_LABEL, label) : nullptr;
        struct tri_assist_group fresh = {
            .name = by != TRI_BY_GOROUTINE ? g_strdup(text ?: "")
                    : text                 ? g_strdup_printf("g%" G_GUINT64_FORMAT " %s", key, text)
                                           : g_strdup(tri_label_g(state, key).text),
        };
        place = g_array_append_val(groups, fresh)->len;
        tri_tally_set(&gatherer->group_of[by], key, place);
    }
    return &g_array_index(groups, struct tri_assist_group, place - 1).assists;
}

static void end_go_assist(struct tri_delay_gatherer *gatherer, const struct tri_state *state,
                          const uint64_t *field, struct tri_moment now)
{
    const uint64_t labels[TRI_GROUPINGS] = {
        [TRI_BY_STACK] = field[3], [TRI_BY_TASK] = field[4], [TRI_BY_REGION] = field[5]};
    add_delay(&gatherer->delays.assists, field[1], now);
    add_delay(group(gatherer, state, TRI_BY_GOROUTINE, field[0], field[2]), field[1], now);
    for (int by = 0; by < TRI_GROUPINGS; by++)
        if (labels[by])
            add_delay(group(gatherer, state, by, labels[by], labels[by]), field[1], now);
}

static void end_assist(struct tri_delay_gatherer *gatherer, const struct tri_state *state, int p,
                       struct tri_moment now)
{
    if (state->setup.imported || !tri_state_p(state, p)->assisting)
        return;
    uint64_t length = now.time - gatherer->assisting[p + 1].since;
    add_delay(&gatherer->delays.assists, length, now);
    add_delay(group(gatherer, state, TRI_BY_GOROUTINE, gatherer->assisting[p + 1].g, 0), length,
              now);
}

static void see_beginning(struct tri_delay_gatherer *gatherer, const struct tri_event *event)
{
    if (event->code == TRI_EV_WORLD_STOPPED)
        gatherer->stopped_at = event->time;
    if (event->code == TRI_EV_ASSIST_PARK)
        tri_tally_set(&gatherer->waiting_since, event->field[0], event->time + 1);
    if (event->code == TRI_EV_ASSIST_BEGIN) {
        gatherer->assisting[event->p + 1].g = event->field[0];
        gatherer->assisting[event->p + 1].since = event->time;
    }
}

static void end_wait(struct tri_delay_gatherer *gatherer, uint64_t g, struct tri_moment now)
{
    uint64_t since = tri_tally_of(&gatherer->waiting_since, g);
    if (since)
        add_delay(&gatherer->delays.assist_waits, now.time - (since - 1), now);
    tri_tally_set(&gatherer->waiting_since, g, 0);
}

void tri_delays_see(struct tri_delay_gatherer *gatherer, const struct tri_state *state,
                    const struct tri_event *event)
{
    see_beginning(gatherer, event);
    struct tri_moment now = {event->time, state->step + tri_event_steps(event)};
    if (now.time < gatherer->period.from || now.time > gatherer->period.to)
        return;
    if (event->code == TRI_EV_PAUSE_END)
        end_pause(gatherer, state, now);
    else if (event->code == TRI_EV_ASSIST_END)
        end_assist(gatherer, state, event->p, now);
    else if (event->code == TRI_EV_ASSISTED)
        end_go_assist(gatherer, state, event->field, now);
    else if (event->code == TRI_EV_ASSIST_WAKE)
        end_wait(gatherer, event->field[0], now);
}

static int shorter_first(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* By nearest rank: the least length that this share of them does not exceed. */
static uint64_t percentile(const GArray *sorted, uint64_t percent)
{
    return sorted->len ? g_array_index(sorted, uint64_t, (sorted->len * percent - 1) / 100) : 0;
}

static struct tri_percentiles take_percentiles(GArray *lengths)
{
    g_autoptr(GArray) sorted = lengths;
    g_array_sort(sorted, shorter_first);
    return (struct tri_percentiles){percentile(sorted, 50), percentile(sorted, 90),
                                    percentile(sorted, 99), percentile(sorted, 100)};
}

static int most_time_first(const void *a, const void *b)
{
    return shorter_first(&((const struct tri_assist_group *)b)->assists.total_ns,
                         &((const struct tri_assist_group *)a)->assists.total_ns);
}

struct tri_delays tri_delays_end(struct tri_delay_gatherer *gatherer)
{
    struct tri_delays delays = gatherer->delays;
    delays.tells_stopping = gatherer->stopping->len;
    delays.pause = take_percentiles(gatherer->pauses);
    delays.stopping = take_percentiles(gatherer->stopping);
    delays.stopped = take_percentiles(gatherer->stopped);
    for (int by = 0; by < TRI_GROUPINGS; by++) {
        g_array_sort(delays.assists_by[by], most_time_first);
        tri_tally_clear(&gatherer->group_of[by]);
    }
    tri_tally_clear(&gatherer->waiting_since);
    g_free(gatherer);
    return delays;
}

void tri_delays_clear(struct tri_delays *delays)
{
    for (int by = 0; by < TRI_GROUPINGS; by++)
        g_array_unref(delays->assists_by[by]);
}
