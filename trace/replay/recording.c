/* trace/replay/recording.c: index a .tri: play it once, keeping snapshots and a summary.
 *
 * A seek replays from the last snapshot, so snapshots are spaced by the work of replaying. When
 * they outgrow their budget the most crowded are dropped and the spacing widens: memory follows
 * the size of the heap, and only a very long recording of a large one seeks more slowly. */
#include <glib/gi18n.h>

#include "trace/replay/block.h"
#include "trace/replay/index.h"

enum {
    SNAPSHOT_BUDGET_BYTES = 340 << 20,
    FIRST_SPACING = 1 << 16, /* events, which is one full chunk */
    FEWEST_SNAPSHOTS = 4,
    MOST_SNAPSHOTS = 512,
    WATCH_INTERVAL_US = 50000,
};

static void clear_snapshot(void *entry)
{
    tri_state_unref(((struct tri_snapshot_entry *)entry)->bookmark.state);
}

struct tri_recording *tri_recording_new(struct tri_input *input, GError **error)
{
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    struct tri_player *indexer = tri_player_new(input, cancel, error);
    if (!indexer)
        return nullptr;
    struct tri_recording *recording = g_atomic_rc_box_new0(struct tri_recording);
    recording->input = tri_input_ref(input);
    recording->cancel = g_steal_pointer(&cancel);
    recording->indexer = indexer;
    recording->snapshot_spacing = FIRST_SPACING;
    g_mutex_init(&recording->lock);
    recording->progress.procs = 1;
    recording->progress.fraction = tri_input_is_pipe(input) ? -1 : 0;
    recording->snapshots = g_array_new(FALSE, FALSE, sizeof(struct tri_snapshot_entry));
    g_array_set_clear_func(recording->snapshots, clear_snapshot);
    struct tri_snapshot_entry start = {tri_player_bookmark(indexer), 0};
    g_array_append_val(recording->snapshots, start);
    recording->indexed = start.bookmark.place;
    tri_summary_init(&recording->summary);
    return recording;
}

struct tri_recording *tri_recording_load(const char *path, GError **error)
{
    g_autoptr(TriInput) input = tri_input_open(path, nullptr, error);
    struct tri_recording *recording = input ? tri_recording_new(input, error) : nullptr;
    if (recording)
        tri_recording_index(recording);
    return recording;
}

struct tri_recording *tri_recording_ref(struct tri_recording *recording)
{
    return g_atomic_rc_box_acquire(recording);
}

static void close_recording(void *data)
{
    struct tri_recording *recording = data;
    tri_recording_cancel(recording);
    if (recording->thread)
        g_thread_join(recording->thread);
    g_clear_pointer(&recording->indexer, tri_player_free);
    g_array_unref(recording->snapshots);
    tri_summary_clear(&recording->summary);
    g_clear_error(&recording->problem);
    g_mutex_clear(&recording->lock);
    g_object_unref(recording->cancel);
    tri_input_unref(recording->input);
}

void tri_recording_unref(struct tri_recording *recording)
{
    g_atomic_rc_box_release_full(recording, close_recording);
}

/* ---- Indexing ---- */

/* Removes the snapshot whose neighbours are closest together, but never the first or last. */
static void drop_snapshot(struct tri_recording *recording)
{
    const struct tri_snapshot_entry *entries = (void *)recording->snapshots->data;
    guint victim = 1;
    uint64_t gap = UINT64_MAX;
    for (guint i = 1; i + 1 < recording->snapshots->len; i++) {
        if (entries[i + 1].events - entries[i - 1].events < gap) {
            gap = entries[i + 1].events - entries[i - 1].events;
            victim = i;
        }
    }
    recording->snapshot_spacing = MAX(recording->snapshot_spacing, gap / 4 * 3);
    const struct tri_state *state = tri_state_ref(entries[victim].bookmark.state);
    g_mutex_lock(&recording->lock);
    g_array_remove_index(recording->snapshots, victim);
    g_mutex_unlock(&recording->lock);
    tri_state_unref(state); /* outside the lock, as it takes a while on a large heap */
}

/* A file's length tells how far apart the snapshots must end up. Spacing them so at once leaves
 * even gaps, where thinning them out later leaves some twice as long as others. */
static void plan_spacing(struct tri_recording *recording, uint64_t events)
{
    double fraction = recording->progress.fraction;
    if (fraction <= 0)
        return;
    /* A little wider, since the early ones are closer than they need be. */
    double even = 1.15 * (double)events / fraction / recording->snapshots->len;
    recording->snapshot_spacing = MAX(recording->snapshot_spacing, (uint64_t)even);
}

static void take_snapshot(struct tri_recording *recording, uint64_t events)
{
    struct tri_snapshot_entry entry = {tri_player_bookmark(recording->indexer), events};
    GArray *snapshots = recording->snapshots;
    g_mutex_lock(&recording->lock);
    g_array_append_val(snapshots, entry);
    g_mutex_unlock(&recording->lock);
    while (snapshots->len > MOST_SNAPSHOTS ||
           (snapshots->len > FEWEST_SNAPSHOTS &&
            tri_player_memory(recording->indexer) > SNAPSHOT_BUDGET_BYTES)) {
        drop_snapshot(recording);
        plan_spacing(recording, events);
    }
}

static void publish(struct tri_recording *recording, bool done)
{
    const struct tri_player *indexer = recording->indexer;
    const GError *problem = done ? tri_player_problem(indexer) : nullptr;
    struct tri_place place = tri_reader_place(indexer->reader);
    bool cancelled = g_error_matches(problem, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    double fraction = done && !cancelled ? 1 : tri_input_fraction(recording->input, place.offset);

    TRI_HOLD(&recording->lock);
    recording->indexed = place;
    recording->progress = (struct tri_progress){
        .steps = indexer->state->step,
        .time = indexer->state->time,
        .ready_step = recording->summary.ready_step,
        .procs = indexer->state->procs,
        .fraction = fraction,
        .done = done,
    };
    g_clear_error(&recording->problem);
    if (problem && !cancelled)
        recording->problem = g_error_copy(problem);
}

static void hold_lock(struct tri_recording *recording, bool *held, bool wanted)
{
    if (wanted && !*held)
        g_mutex_lock(&recording->lock);
    else if (*held && !wanted)
        g_mutex_unlock(&recording->lock);
    *held = wanted;
}

/* Returns the events applied, which are 0 only at the end. The lock is kept while one event after
 * another goes into the summary, but never while more are read. */
static uint64_t index_chunk(struct tri_recording *recording)
{
    struct tri_player *indexer = recording->indexer;
    uint64_t events = 0;
    bool locked = false;
    for (const struct tri_event *event; (event = tri_player_peek(indexer));) {
        tri_player_apply(indexer);
        events++;
        hold_lock(recording, &locked,
                  tri_summary_wants(&recording->summary, indexer->state, event));
        if (locked && !tri_summary_add(&recording->summary, indexer->state, event))
            tri_reader_refuse(indexer->reader,
                              _("it has over two million cycles or eight million pauses"));
        if (indexer->run_taken < indexer->run_length)
            continue;
        hold_lock(recording, &locked, false);
        if (tri_reader_place(indexer->reader).event == 0)
            break;
    }
    return events;
}

static bool may_grow(const struct tri_recording *recording)
{
    return !tri_input_is_pipe(recording->input) && !g_cancellable_is_cancelled(recording->cancel) &&
           g_error_matches(tri_player_problem(recording->indexer), TRI_READ_ERROR,
                           TRI_READ_TRUNCATED);
}

static void run_indexer(struct tri_recording *recording, bool watch)
{
    recording->indexer->balance_at_start = tri_block_balance(); /* this may be another thread */
    for (uint64_t total = 0, at_snapshot = 0;;) {
        while (g_atomic_int_get(&recording->held) && !g_cancellable_is_cancelled(recording->cancel))
            g_usleep(WATCH_INTERVAL_US);
        uint64_t events = index_chunk(recording);
        publish(recording, events == 0);
        total += events;
        if (total - at_snapshot >= recording->snapshot_spacing) {
            take_snapshot(recording, total);
            at_snapshot = total;
        }
        if (events > 0)
            continue;
        if (!watch || !may_grow(recording))
            break;
        g_usleep(WATCH_INTERVAL_US);
    }
    if (tri_player_problem(recording->indexer))
        tri_input_hang_up(recording->input);
    g_clear_pointer(&recording->indexer, tri_player_free);
}

void tri_recording_index(struct tri_recording *recording)
{
    run_indexer(recording, false);
}

static void *index_and_watch(void *recording)
{
    run_indexer(recording, true);
    return nullptr;
}

void tri_recording_index_in_background(struct tri_recording *recording)
{
    recording->thread = g_thread_new("indexer", index_and_watch, recording);
}

void tri_recording_cancel(struct tri_recording *recording)
{
    g_cancellable_cancel(recording->cancel);
}

void tri_recording_hold(struct tri_recording *recording, bool held)
{
    g_atomic_int_set(&recording->held, held);
}

/* ---- What has been indexed ---- */

struct tri_progress tri_recording_progress(struct tri_recording *recording)
{
    TRI_HOLD(&recording->lock);
    return recording->progress;
}

GError *tri_recording_problem(struct tri_recording *recording)
{
    TRI_HOLD(&recording->lock);
    return recording->problem ? g_error_copy(recording->problem) : nullptr;
}

struct tri_input *tri_recording_input(const struct tri_recording *recording)
{
    return recording->input;
}

bool tri_recording_save(struct tri_recording *recording, const char *path, GCancellable *cancel,
                        GError **error)
{
    struct tri_place end;
    tri_recording_extent(recording, &end);
    g_autoptr(GError) problem = tri_recording_problem(recording);
    if (problem || !tri_input_is_pipe(recording->input))
        return tri_input_save(recording->input, path, cancel, error);
    g_autoptr(GBytes) end_mark = tri_end_mark(end.chunk);
    return tri_input_save_part(recording->input, end.offset, end_mark, path, cancel, error);
}

uint64_t tri_recording_extent(struct tri_recording *recording, struct tri_place *end)
{
    TRI_HOLD(&recording->lock);
    *end = recording->indexed;
    return recording->progress.steps;
}

struct tri_bookmark tri_recording_snapshot(struct tri_recording *recording, uint64_t step)
{
    TRI_HOLD(&recording->lock);
    const struct tri_snapshot_entry *entry = &g_array_index(
        recording->snapshots, struct tri_snapshot_entry, recording->snapshots->len - 1);
    while (entry->bookmark.state->step > step)
        entry--;
    tri_state_ref(entry->bookmark.state);
    return entry->bookmark;
}
