/* trace/go/exectrace/translate.c: turn Go's events into ours.
 *
 * Go traces an assist from beginning to end, whether the G marks, waits or is preempted meanwhile.
 * We emit the stretches that it spends on a P as assist-begin and assist-end, and the whole as one
 * `assisted`. Go does not trace the moment that the world is stopped; it is when the last other P
 * stopped. */
#include "trace/go/exectrace/translate.h"

#include <glib/gi18n.h>

#include "trace/go/exectrace/blame.h"
#include "trace/read/limits.h"

enum { KNOWN_REASONS = 256 }; /* Go registers the reasons first, so their numbers are small */

enum marking { NOT_MARKING, AS_WORKER, AS_ASSIST };

/* What has been emitted of a P. */
struct lane {
    uint64_t g;
    enum marking marking;
    uint64_t since, *total; /* of its marking */
    bool sweeping;
};

enum pause { NO_PAUSE, STOPPING, STOPPED };

struct translator {
    struct tri_go_file file;
    struct tri_go_order *order;
    struct tri_go_output output;
    struct tri_go_blame blame;
    struct lane lanes[TRI_MAX_PS];
    uint8_t stops[KNOWN_REASONS]; /* by string: 1 + enum tri_stop, or 0 until it is needed */
    uint64_t sweeper;             /* the G of the background sweeper */
    bool sweep_unfinished, heap_seen;

    enum pause pause;
    enum tri_pause pause_reason;
    int pause_p;
    uint64_t last_p_stopped;

    bool cycle_due, in_cycle, has_marked;
    enum tri_trigger trigger;
    struct tri_cycle_totals totals; /* of this cycle, or of the last */
    uint64_t last_marked;
};

#define EMIT(translator, p, CODE, ...) TRI_GO_EMIT(&(translator)->output, p, CODE, __VA_ARGS__)

/* A process that has started 4 billion Gs reuses our numbers; those Gs are long gone. */
static uint64_t number_of(const struct tri_go_g *g)
{
    return g->id <= UINT32_MAX ? g->id : g->id % UINT32_MAX + 1;
}

static const char *string_of(const struct translator *translator, uint64_t number)
{
    return tri_go_file_string(&translator->file, number) ?: "";
}

/* ---- What each P does ---- */

static void end_marking(struct translator *translator, int p)
{
    if (p == TRI_NO_P || translator->lanes[p].marking == NOT_MARKING)
        return;
    struct lane *lane = &translator->lanes[p];
    if (lane->marking == AS_WORKER)
        EMIT(translator, p, WORKER_END, 0);
    else
        EMIT(translator, p, ASSIST_END, 0);
    if (translator->in_cycle)
        *lane->total += translator->output.time - lane->since;
    lane->marking = NOT_MARKING;
}

static void begin_marking(struct translator *translator, int p, enum marking marking,
                          uint64_t *total)
{
    end_marking(translator, p);
    struct lane *lane = &translator->lanes[p];
    lane->marking = marking;
    lane->since = translator->output.time;
    lane->total = total;
}

static void begin_assisting(struct translator *translator, int p, const struct tri_go_g *g)
{
    if (p == TRI_NO_P || !translator->in_cycle)
        return;
    begin_marking(translator, p, AS_ASSIST, &translator->totals.assist_ns);
    EMIT(translator, p, ASSIST_BEGIN, number_of(g));
}

/* Go labels a G as it starts, if its P is in a worker mode. */
static void begin_working(struct translator *translator, const struct tri_go_event *event)
{
    static const char *const labels[] = {
        [TRI_WORKER_DEDICATED] = "GC (dedicated)",
        [TRI_WORKER_FRACTIONAL] = "GC (fractional)",
        [TRI_WORKER_IDLE] = "GC (idle)",
    };
    struct tri_cycle_totals *totals = &translator->totals;
    uint64_t *total[] = {&totals->dedicated_ns, &totals->fractional_ns, &totals->idle_ns};
    const char *label = string_of(translator, event->argument[0]);
    for (size_t mode = 0; mode < G_N_ELEMENTS(labels); mode++) {
        if (g_str_equal(label, labels[mode]) && event->g && event->p != TRI_NO_P) {
            begin_marking(translator, event->p, AS_WORKER, total[mode]);
            EMIT(translator, event->p, WORKER_BEGIN, number_of(event->g), mode);
        }
    }
}

static void set_sweeping(struct translator *translator, int p, bool on)
{
    if (p == TRI_NO_P || translator->lanes[p].sweeping == on)
        return;
    translator->lanes[p].sweeping = on;
    EMIT(translator, p, SWEEPING, on);
}

static void stop_g(struct translator *translator, int p, enum tri_stop reason)
{
    if (p == TRI_NO_P)
        return;
    end_marking(translator, p);
    set_sweeping(translator, p, false);
    if (translator->lanes[p].g)
        EMIT(translator, p, G_STOP, translator->lanes[p].g, reason);
    translator->lanes[p].g = 0;
}

/* Most of a busy trace is one G making way for the next. The instant in between is not worth an
 * event and a stretch of the timeline, so g-start alone tells of it. */
static void make_way(struct translator *translator, const struct tri_go_event *event,
                     enum tri_stop reason)
{
    if (event->hands_over && event->p != TRI_NO_P)
        translator->lanes[event->p].g = 0;
    stop_g(translator, event->p, reason);
}

static void start_g(struct translator *translator, int p, const struct tri_go_g *g)
{
    if (p == TRI_NO_P || translator->lanes[p].g == number_of(g))
        return;
    stop_g(translator, p, TRI_STOP_OTHER);
    translator->lanes[p].g = number_of(g);
    EMIT(translator, p, G_START, number_of(g));
    const struct tri_go_notes *notes = g->notes;
    if (notes && notes->assisting && !notes->parked)
        begin_assisting(translator, p, g);
    if (g->id == translator->sweeper)
        set_sweeping(translator, p, true);
}

/* ---- Blocking and assists ---- */

static enum tri_stop look_up_stop(const char *reason)
{
    static const struct {
        const char *reason;
        enum tri_stop stop;
    } stops[] = {
        {"sleep", TRI_STOP_SLEEP},
        {"chan send", TRI_STOP_SEND},
        {"chan receive", TRI_STOP_RECEIVE},
        {"sync", TRI_STOP_SEMA},
        {"preempted", TRI_STOP_YIELD},
        {"wait until GC ends", TRI_STOP_CYCLE},
        {"GC mark assist wait for work", TRI_STOP_ASSIST},
        {"GC weak to strong wait", TRI_STOP_WEAK_GATE},
        {"GC background sweeper wait", TRI_STOP_NO_WORK},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(stops); i++)
        if (g_str_equal(reason, stops[i].reason))
            return stops[i].stop;
    return TRI_STOP_OTHER;
}

static enum tri_stop stop_for(struct translator *translator, uint64_t reason)
{
    if (reason >= KNOWN_REASONS)
        return look_up_stop(string_of(translator, reason));
    if (!translator->stops[reason])
        translator->stops[reason] = (uint8_t)(1 + look_up_stop(string_of(translator, reason)));
    return translator->stops[reason] - 1;
}

static void block_g(struct translator *translator, const struct tri_go_event *event)
{
    enum tri_stop reason = stop_for(translator, event->argument[0]);
    if (reason == TRI_STOP_ASSIST && event->g) {
        end_marking(translator, event->p);
        tri_go_notes_of(event->g)->parked = true;
        EMIT(translator, event->p, ASSIST_PARK, number_of(event->g));
    }
    make_way(translator, event, reason);
    if (reason != TRI_STOP_NO_WORK || !event->g)
        return;
    /* The sweeper parks when no span is left to sweep. */
    translator->sweeper = event->g->id;
    if (translator->sweep_unfinished)
        EMIT(translator, event->p, SWEEP_DONE, translator->totals.cycle);
    translator->sweep_unfinished = false;
}

static void unblock_g(struct translator *translator, const struct tri_go_event *event)
{
    const struct tri_go_notes *notes = event->other->notes;
    if (notes && notes->parked)
        EMIT(translator, event->p, ASSIST_WAKE, number_of(event->other),
             translator->pause == NO_PAUSE);
    else if (translator->has_marked && translator->in_cycle && event->p == translator->pause_p)
        translator->sweeper = event->other->id; /* gcSweep wakes it, just before the cycle ends */
}

static void begin_assist(struct translator *translator, const struct tri_go_event *event)
{
    struct tri_go_notes *notes = tri_go_notes_of(event->g);
    notes->assisting = notes->seen_beginning = true;
    notes->parked = false;
    notes->began = event->time;
    notes->culprit = tri_go_blame_assist(&translator->blame, notes, event->argument[0]);
    begin_assisting(translator, event->p, event->g);
}

/* Each generation repeats which Gs are in an assist. One that is waiting is taken to be parked. */
static void continue_assist(struct translator *translator, const struct tri_go_event *event)
{
    struct tri_go_notes *notes = tri_go_notes_of(event->other);
    if (notes->assisting)
        return;
    notes->assisting = true;
    notes->parked = event->other->status == TRI_GO_G_WAITING;
    if (event->other == event->g)
        begin_assisting(translator, event->p, event->g);
}

static void end_assist(struct translator *translator, const struct tri_go_event *event)
{
    struct tri_go_notes *notes = tri_go_notes_of(event->g);
    const struct tri_go_culprit *culprit = &notes->culprit;
    end_marking(translator, event->p);
    if (notes->seen_beginning)
        EMIT(translator, event->p, ASSISTED, number_of(event->g), event->time - notes->began,
             culprit->function, culprit->stack, culprit->task, culprit->region);
    notes->assisting = notes->parked = notes->seen_beginning = false;
}

/* ---- Pauses and cycles ---- */

static void begin_cycle(struct translator *translator, int p)
{
    translator->totals = (struct tri_cycle_totals){.cycle = translator->totals.cycle + 1};
    translator->in_cycle = true;
    translator->cycle_due = translator->has_marked = translator->sweep_unfinished = false;
    tri_go_begin_cycle(&translator->output, p, translator->totals.cycle, translator->trigger);
}

/* The stack is that of gcStart's caller. */
static enum tri_trigger find_trigger(const struct translator *translator, uint64_t number)
{
    for (struct tri_go_cursor stack = tri_go_file_stack(&translator->file, number);
         stack.at < stack.end;) {
        const char *function = tri_go_file_frame(&translator->file, &stack).function;
        if (g_str_equal(function, "runtime.GC"))
            return TRI_TRIGGER_FORCED;
        if (g_str_equal(function, "runtime.forcegchelper"))
            return TRI_TRIGGER_TIME;
    }
    return TRI_TRIGGER_HEAP;
}

static void begin_pause(struct translator *translator, const struct tri_go_event *event)
{
    const char *kind = tri_go_file_string(&translator->file, event->argument[0]);
    if (!kind) {
        tri_go_file_fail(&translator->file, TRI_READ_DAMAGED, translator->file.offset,
                         _("the table of strings is incomplete"));
        return;
    }
    translator->pause_reason =
        g_str_equal(kind, "GC sweep termination")  ? TRI_PAUSE_SWEEP_TERMINATION
        : g_str_equal(kind, "GC mark termination") ? TRI_PAUSE_MARK_TERMINATION
                                                   : TRI_PAUSE_OTHER;
    translator->pause = STOPPING;
    translator->pause_p = event->p;
    translator->last_p_stopped = event->time;
    end_marking(translator, event->p);
    EMIT(translator, event->p, PAUSE_BEGIN, translator->pause_reason);
}

/* The world is known to be stopped once the P that asked goes on with other business. */
static void watch_stopping(struct translator *translator, const struct tri_go_event *event)
{
    switch (event->code) {
    case TRI_GO_P_STOP:
    case TRI_GO_P_STEAL:
    case TRI_GO_G_DESTROY_IN_SYSCALL:
        translator->last_p_stopped = event->time;
        return;
    case TRI_GO_P_STATUS:
    case TRI_GO_G_STATUS:
    case TRI_GO_G_STATUS_STACK:
        return;
    case TRI_GO_PROCS_CHANGE:
    case TRI_GO_GC_END:
    case TRI_GO_STW_END:
        break;
    default:
        if (event->p != translator->pause_p || tri_go_order_busy_ps(translator->order) > 1)
            return;
    }
    translator->pause = STOPPED;
    translator->output.time = translator->last_p_stopped;
    EMIT(translator, translator->pause_p, WORLD_STOPPED, 0);
    if (translator->cycle_due)
        begin_cycle(translator, translator->pause_p);
}

/* In the last pause, Go resets heapLive to the bytes marked and only then ends the cycle. */
static void read_heap(struct translator *translator, int p, uint64_t bytes)
{
    struct tri_go_output *output = &translator->output;
    if (!translator->heap_seen)
        output->heap_live = bytes;
    translator->heap_seen = true;
    if (translator->pause != STOPPED || translator->pause_reason != TRI_PAUSE_MARK_TERMINATION ||
        !translator->in_cycle || p != translator->pause_p) {
        tri_go_heap_live(output, p, bytes);
        return;
    }
    if (translator->has_marked)
        tri_go_heap_live(output, p, translator->totals.marked_bytes);
    translator->has_marked = true;
    translator->totals.marked_bytes = bytes;
}

static void end_cycle(struct translator *translator, int p)
{
    if (!translator->in_cycle)
        begin_cycle(translator, p);
    translator->totals.heap_live = translator->output.heap_live;
    tri_go_end_cycle(&translator->output, p, &translator->totals);
    translator->last_marked = translator->totals.marked_bytes;
    translator->in_cycle = false;
    translator->sweep_unfinished = true;
}

static void commit(struct translator *translator, int p, uint64_t goal)
{
    struct tri_pacer_commit commit = {
        .heap_marked = translator->last_marked,
        .gogc = goal ? 0 : -1,
        .limit_goal = TRI_NO_BOUND,
        .goal = goal ?: TRI_NO_BOUND,
        .trigger = TRI_NO_BOUND,
    };
    tri_go_commit(&translator->output, p, &commit);
}

/* ---- The whole ---- */

static void translate_collector(struct translator *translator, const struct tri_go_event *event)
{
    const uint64_t *argument = event->argument;
    int p = event->p;
    switch (event->code) {
    case TRI_GO_STW_BEGIN:
        begin_pause(translator, event);
        break;
    case TRI_GO_STW_END:
        if (translator->pause != NO_PAUSE)
            EMIT(translator, translator->pause_p, PAUSE_END, 0);
        translator->pause = NO_PAUSE;
        break;
    case TRI_GO_GC_BEGIN:
        translator->cycle_due = true;
        translator->trigger = find_trigger(translator, argument[1]);
        break;
    case TRI_GO_GC_ACTIVE:
        if (!translator->in_cycle) {
            EMIT(translator, p, GAP, TRI_GAP_MID_CYCLE);
            begin_cycle(translator, p);
        }
        break;
    case TRI_GO_GC_END:
        end_cycle(translator, p);
        break;
    case TRI_GO_HEAP_LIVE:
        read_heap(translator, p, argument[0]);
        break;
    case TRI_GO_HEAP_GOAL:
        commit(translator, p, argument[0]);
        break;
    case TRI_GO_G_LABEL:
        begin_working(translator, event);
        break;
    case TRI_GO_ASSIST_BEGIN:
        if (event->g)
            begin_assist(translator, event);
        break;
    case TRI_GO_ASSIST_ACTIVE:
        if (event->other)
            continue_assist(translator, event);
        break;
    case TRI_GO_ASSIST_END:
        if (event->g)
            end_assist(translator, event);
        break;
    case TRI_GO_SWEEP_BEGIN:
    case TRI_GO_SWEEP_END:
        set_sweeping(translator, p, event->code == TRI_GO_SWEEP_BEGIN);
        break;
    case TRI_GO_SWEEP_ACTIVE:
        set_sweeping(translator, (int)argument[0], true);
        break;
    default:
        break;
    }
}

static void translate(struct translator *translator, const struct tri_go_event *event)
{
    if (translator->pause == STOPPING)
        watch_stopping(translator, event);
    translator->output.time = event->time;
    int p = event->p;
    switch (event->code) {
    case TRI_GO_PROCS_CHANGE:
        tri_go_procs(&translator->output, (unsigned)event->argument[0]);
        break;
    case TRI_GO_G_STATUS:
    case TRI_GO_G_STATUS_STACK:
        if (event->other->status == TRI_GO_G_RUNNING)
            start_g(translator, p, event->other);
        break;
    case TRI_GO_SYSCALL_END:
        if (event->g)
            start_g(translator, p, event->g);
        break;
    case TRI_GO_G_SWITCH_DESTROY:
        stop_g(translator, p, TRI_STOP_EXIT);
        start_g(translator, p, event->other);
        break;
    case TRI_GO_G_START:
    case TRI_GO_G_SWITCH:
        start_g(translator, p, event->other);
        break;
    case TRI_GO_G_STOP:
        make_way(translator, event, TRI_STOP_YIELD);
        break;
    case TRI_GO_G_BLOCK:
        block_g(translator, event);
        break;
    case TRI_GO_G_UNBLOCK:
        unblock_g(translator, event);
        break;
    case TRI_GO_G_DESTROY:
    case TRI_GO_G_DESTROY_IN_SYSCALL:
        stop_g(translator, p, TRI_STOP_EXIT);
        break;
    case TRI_GO_P_STOP:
        stop_g(translator, p, TRI_STOP_BLOCKING_CALL);
        break;
    case TRI_GO_P_STEAL:
        stop_g(translator, (int)event->argument[0], TRI_STOP_BLOCKING_CALL);
        break;
    case TRI_GO_TASK_BEGIN:
    case TRI_GO_TASK_END:
    case TRI_GO_REGION_BEGIN:
    case TRI_GO_REGION_END:
        tri_go_blame_follow(&translator->blame, event);
        break;
    default:
        translate_collector(translator, event);
    }
}

static void begin_recording(struct translator *translator)
{
    tri_go_begin(&translator->output, TRI_FORMAT_GO_TRACE, 0);
    if (translator->file.version <= TRI_GO_NEWEST_VERSION)
        return;
    g_autofree char *note = g_strdup_printf(
        _("This trace is from Go 1.%1$u. It was read as if from Go 1.%2$d, the newest known."),
        translator->file.version, TRI_GO_NEWEST_VERSION);
    tri_go_note(&translator->output, note);
}

static void translate_generation(struct translator *translator)
{
    memset(translator->stops, 0, sizeof translator->stops);
    tri_go_blame_begin_generation(&translator->blame);
    tri_go_order_begin_generation(translator->order);
    for (const struct tri_go_event *event; (event = tri_go_order_next(translator->order));) {
        if (!translator->output.encoder)
            begin_recording(translator);
        translate(translator, event);
    }
    if (translator->output.encoder)
        tri_encoder_flush(translator->output.encoder);
}

void tri_go_convert_trace(struct tri_input *origin, int fd, GCancellable *cancel, GError **error)
{
    g_autofree struct translator *translator = g_new0(struct translator, 1);
    struct tri_go_file *file = &translator->file;
    struct tri_go_output *output = &translator->output;
    output->fd = fd;
    tri_go_file_open(file, origin, cancel);
    translator->order = tri_go_order_new(file, tri_go_notes_free);
    tri_go_blame_init(&translator->blame, file, output);
    while (!tri_go_is_unread(output) && tri_go_file_next_generation(file))
        translate_generation(translator);
    if (!output->encoder)
        tri_go_file_fail(file, TRI_READ_UNKNOWN, file->offset, _("the trace has no events"));

    tri_go_end(output, !file->error);
    if (file->error)
        g_propagate_error(error, g_steal_pointer(&file->error));
    tri_go_blame_clear(&translator->blame);
    tri_go_order_free(translator->order);
    tri_go_file_clear(file);
}
