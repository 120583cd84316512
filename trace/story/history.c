/* trace/story/history.c: an object's story up to a step, for the inspector.
 *
 * The steps that concern the object are gathered backwards to its allocation, and the answers are
 * put together from those and from the state at the step. */
#include "trace/story/history.h"

#include <glib/gi18n.h>

#include "trace/story/narration.h"
#include "trace/story/origin.h"
#include "trace/story/search.h"

enum { MOST_EVENTS = 200, PATH_ENDS = 8 };

/* A line of the history, with what the answers need to know of its step. */
struct moment {
    struct tri_history_line line;
    enum tri_event_code code;
    enum tri_color from, to;
    enum tri_source source; /* of a shade */
    uint64_t cycle;
};

struct inquiry {
    struct tri_cursor *cursor;
    GCancellable *cancel;
    uint64_t object;
    const struct tri_state *state;
    GArray *moments; /* the newest first */
    struct tri_history *history;
};

static void clear_line(void *line)
{
    g_free(((struct tri_history_line *)line)->text);
}

static GArray *new_lines(size_t size)
{
    GArray *lines = g_array_new(FALSE, FALSE, (guint)size);
    g_array_set_clear_func(lines, clear_line);
    return lines;
}

G_GNUC_PRINTF(4, 5)
static void say(GArray *lines, uint64_t step, uint64_t object, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct tri_history_line line = {g_strdup_vprintf(format, arguments), step, object};
    va_end(arguments);
    g_array_append_val(lines, line);
}

static void repeat(GArray *lines, const struct moment *moment)
{
    if (moment)
        say(lines, moment->line.step, moment->line.object, "%s", moment->line.text);
}

/* ---- Gathering ---- */

static uint64_t overwritten_by(const struct tri_state *before, const struct tri_event *event)
{
    const uint64_t *field = event->field;
    switch (event->code) {
    case TRI_EV_STORE:
        return tri_state_pointer(before, field[0], field[1]);
    case TRI_EV_GLOBAL:
        return tri_state_global(before, field[0]);
    case TRI_EV_STACK_SLOT:
        return tri_stack_target(tri_state_g(before, field[0]), field[1]);
    default:
        return 0;
    }
}

static bool concerns(const struct tri_state *before, const struct tri_event *event, void *data)
{
    uint64_t object = *(const uint64_t *)data;
    return tri_event_may_color(before, event, object) || overwritten_by(before, event) == object;
}

static void note_step(const struct inquiry *inquiry, GArray *moments)
{
    const struct tri_step *step = tri_cursor_step(inquiry->cursor);
    const struct tri_event *event = &step->event;
    uint64_t object = inquiry->object;
    struct moment moment = {
        .line.step = step->number,
        .code = event->code,
        .from = tri_state_color(step->before, object),
        .to = tri_state_color(step->after, object),
        .cycle = step->after->cycle,
    };
    if (moment.from == moment.to && !tri_event_mentions(event, object) &&
        overwritten_by(step->before, event) != object)
        return;
    if (event->code == TRI_EV_SHADE) {
        struct tri_origin origin = tri_find_origin(step->before, event->p, object);
        moment.source = origin.source;
        moment.line.object = origin.link.holder == TRI_HELD_BY_OBJECT ? origin.link.owner : 0;
    } else if (event->code == TRI_EV_STORE) {
        moment.line.object = event->field[event->field[0] == object ? 2 : 0];
    }
    struct tri_narration narration;
    tri_narrate(step, &narration);
    moment.line.text =
        event->code == TRI_EV_SWEPT
            ? g_strdup_printf(_("%s survives cycle %lu, and is white again."),
                              tri_label_object(step->after, object).text, moment.cycle)
            : g_strdup(narration.headline);
    g_array_append_val(moments, moment);
}

static bool changes_color(const struct moment *moment)
{
    return moment->from != moment->to;
}

/* Adds the steps after `start` up to `last`. Returns whether the search can end. Past MOST_EVENTS
 * only changes of colour are kept, until there is one to explain the present colour. */
static bool gather_stretch(struct inquiry *inquiry, uint64_t start, uint64_t last)
{
    g_autoptr(GArray) found = new_lines(sizeof(struct moment));
    tri_cursor_seek(inquiry->cursor, start);
    while (!g_cancellable_is_cancelled(inquiry->cancel) &&
           tri_cursor_forward_to(inquiry->cursor, last, concerns, &inquiry->object))
        note_step(inquiry, found);

    bool explained = false;
    for (guint i = found->len; i > 0; i--) {
        struct moment *moment = &g_array_index(found, struct moment, i - 1);
        bool has_room = inquiry->moments->len < MOST_EVENTS;
        inquiry->history->complete &= has_room;
        if (!has_room && !changes_color(moment))
            continue;
        g_array_append_vals(inquiry->moments, moment, 1);
        moment->line.text = nullptr;
        if (moment->code == TRI_EV_ALLOC)
            return true;
        explained = !has_room && moment->from != TRI_COLOR_GRAY && moment->code != TRI_EV_SWEPT;
        if (explained)
            break;
    }
    return explained;
}

static void gather(struct inquiry *inquiry)
{
    for (uint64_t last = inquiry->state->step;
         last > 0 && !g_cancellable_is_cancelled(inquiry->cancel);) {
        uint64_t start = tri_cursor_landmark(inquiry->cursor, last - 1);
        if (gather_stretch(inquiry, start, last))
            return;
        last = start;
    }
}

static bool is_marked(enum tri_color color)
{
    return color == TRI_COLOR_GRAY || color == TRI_COLOR_BLACK;
}

static bool marks(const struct moment *moment)
{
    return !is_marked(moment->from) && is_marked(moment->to);
}

static const struct moment *latest(const struct inquiry *inquiry, bool (*is)(const struct moment *))
{
    for (guint i = 0; i < inquiry->moments->len; i++)
        if (is(&g_array_index(inquiry->moments, struct moment, i)))
            return &g_array_index(inquiry->moments, struct moment, i);
    return nullptr;
}

/* ---- Why this colour? ---- */

static const struct tri_span_state *span_of(const struct inquiry *inquiry)
{
    return tri_state_span(inquiry->state, tri_object_span(inquiry->object));
}

static bool workbuf_holds(const struct inquiry *inquiry, uint64_t workbuf)
{
    const struct tri_list *entries = tri_state_workbuf(inquiry->state, workbuf);
    for (size_t i = 0; i < tri_list_length(entries); i++)
        if (tri_work_object(tri_list_at(entries, i)) == inquiry->object)
            return true;
    return false;
}

static struct tri_sentence where_it_waits(const struct inquiry *inquiry)
{
    const struct tri_state *state = inquiry->state;
    const struct tri_span_state *span = span_of(inquiry);
    bool in_hand = tri_state_bit(state, TRI_BITS_SCAN, inquiry->object);
    if (state->phase == TRI_PHASE_OFF)
        return tri_sentence(_("Marking ended without scanning it."));
    for (int i = 0; i < state->procs; i++) {
        const struct tri_p_state *p = tri_state_p(state, i);
        if (p->object == inquiry->object || (in_hand && p->span == span->id))
            return tri_sentence(_("%s is scanning it now."), tri_label_p(i).text);
        if (workbuf_holds(inquiry, p->primary) || workbuf_holds(inquiry, p->secondary))
            return tri_sentence(_("It waits in one of %s's workbufs."), tri_label_p(i).text);
    }
    for (size_t i = 0; i < tri_list_length(state->full); i++)
        if (workbuf_holds(inquiry, tri_list_at(state->full, i)))
            return tri_sentence(_("It waits in a workbuf on the global list."));
    if (span->queued_on != TRI_NO_P)
        return tri_sentence(_("Its span waits in %s's span queue."),
                            tri_label_p(span->queued_on).text);
    if (span->held_by != TRI_NO_P)
        return tri_sentence(_("%s has its span in hand."), tri_label_p(span->held_by).text);
    return tri_sentence(_("It is in no queue at this moment."));
}

static bool awaits_sweep(const struct inquiry *inquiry)
{
    return tri_span_unswept(inquiry->state, span_of(inquiry));
}

static const char *meaning_of_color(const struct inquiry *inquiry, const struct moment *marked)
{
    switch (inquiry->history->color) {
    case TRI_COLOR_WHITE:
        if (inquiry->state->phase != TRI_PHASE_OFF)
            return _("White: marking has not reached it so far.");
        return awaits_sweep(inquiry)
                   ? _("White: marking ended without reaching it.")
                   : _("White: no marking is under way, and its mark bit is clear.");
    case TRI_COLOR_PENDING:
        return _("Pending: unmarked, but a barrier buffer names it, and a flush will shade it.");
    case TRI_COLOR_GRAY:
        return _("Gray: it is marked, but its pointers have not all been followed.");
    case TRI_COLOR_BLACK:
        if (marked && marked->code == TRI_EV_ALLOC)
            return _("Black: it was allocated during marking, so it needs no scan.");
        if (marked && marked->code == TRI_EV_SPECIAL_QUEUE)
            return _("Black: the sweep marked it, so that its finalizer can have it.");
        return span_of(inquiry)->noscan ? _("Black: it is marked, and has no pointers to scan.")
                                        : _("Black: it is marked, and has been scanned.");
    default:
        return _("Free: this slot holds no object.");
    }
}

static void explain_color(const struct inquiry *inquiry)
{
    GArray *lines = inquiry->history->why_color;
    enum tri_color color = inquiry->history->color;
    const struct moment *marked = latest(inquiry, marks), *changed = latest(inquiry, changes_color);
    say(lines, 0, 0, "%s", meaning_of_color(inquiry, marked));
    if (is_marked(color) && marked != changed)
        repeat(lines, marked);
    repeat(lines, changed);
    if (color == TRI_COLOR_GRAY)
        say(lines, 0, 0, "%s", where_it_waits(inquiry).text);
}

/* ---- Why did it survive? ---- */

static void tell_path(const struct inquiry *inquiry, const GArray *path)
{
    GArray *lines = inquiry->history->path;
    for (guint i = 0; i < path->len; i++) {
        if (i == PATH_ENDS && path->len > 2 * PATH_ENDS + 1) {
            guint skipped = path->len - 2 * PATH_ENDS;
            say(lines, 0, 0, ngettext("… %s more pointer …", "… %s more pointers …", skipped),
                tri_label_count(skipped).text);
            i += skipped;
        }
        const struct tri_link *link = &g_array_index(path, struct tri_link, i);
        say(lines, 0, link->target, "%s → %s", tri_label_link(inquiry->state, link).text,
            tri_label_object(inquiry->state, link->target).text);
    }
}

static bool has_finalizer(const struct inquiry *inquiry)
{
    for (const struct tri_special_state *special = tri_state_next_special(inquiry->state, 0);
         special; special = tri_state_next_special(inquiry->state, special->id + 1))
        if (special->object == inquiry->object && special->kind == TRI_SPECIAL_FINALIZER)
            return true;
    return false;
}

static const char *verdict_on_reachable(const struct inquiry *inquiry)
{
    enum tri_color color = inquiry->history->color;
    if (color == TRI_COLOR_FREE)
        return _("It was lost: it has been freed, and a root still leads to its slot.");
    if (!is_marked(color) && awaits_sweep(inquiry))
        return _("It is lost: a root leads to it, yet it is unmarked and its span is to be swept.");
    return is_marked(color) ? _("It survives: a root leads to it, and it is marked.")
                            : _("A root leads to it, so it must be kept.");
}

static const char *verdict_on_unreachable(const struct inquiry *inquiry,
                                          const struct moment *marked)
{
    enum tri_color color = inquiry->history->color;
    if (color == TRI_COLOR_FREE)
        return _("Nothing leads to this slot, and it can be allocated.");
    if (color == TRI_COLOR_PENDING)
        return _("No root leads to it, but the barrier recorded it: a flush will make it floating "
                 "garbage.");
    if (color == TRI_COLOR_WHITE && has_finalizer(inquiry))
        return _("No root leads to it, but it will not be freed before its finalizer has run.");
    if (color == TRI_COLOR_WHITE && inquiry->state->phase != TRI_PHASE_OFF)
        return _("It is garbage: no root leads to it. This cycle frees it, unless something gray "
                 "or pending still does.");
    if (color == TRI_COLOR_WHITE)
        return awaits_sweep(inquiry)
                   ? _("It is garbage, and will be freed when its span is swept.")
                   : _("It is garbage: no root leads to it. It stays until the next cycle.");
    if (marked && marked->code == TRI_EV_ALLOC)
        return _("It is floating garbage: no root leads to it, but it was born black, so it "
                 "outlives this cycle.");
    if (marked && marked->source == TRI_FROM_FLUSH)
        return _("It is floating garbage: no root leads to it, but the barrier had it marked, so "
                 "it outlives this cycle.");
    return _("It is floating garbage: no root leads to it now, but it is marked, so it outlives "
             "this cycle.");
}

static void explain_survival(const struct inquiry *inquiry)
{
    struct tri_history *history = inquiry->history;
    const struct moment *marked = latest(inquiry, marks);
    if (inquiry->state->setup.detail == TRI_LEVEL_GRAPH) {
        g_autoptr(TriReach) reach = tri_reach_new(inquiry->state);
        g_autoptr(GArray) path = tri_reach_path(reach, inquiry->object);
        tell_path(inquiry, path);
        history->floating = path->len == 0 && is_marked(history->color);
        say(history->why_alive, 0, 0, "%s",
            path->len ? verdict_on_reachable(inquiry) : verdict_on_unreachable(inquiry, marked));
        if (inquiry->state->setup.threaded && !inquiry->state->stopped)
            say(history->why_alive, 0, 0,
                _("On real threads, what the stacks hold is known exactly only in a pause."));
    } else {
        say(history->why_alive, 0, 0,
            _("This recording holds no pointers. One made with --detail graph shows the path from "
              "a root."));
    }
    if (marked && history->color != TRI_COLOR_FREE)
        say(history->why_alive, marked->line.step, marked->line.object, _("In cycle %lu: %s"),
            marked->cycle, marked->line.text);
}

struct tri_history *tri_history_new(struct tri_recording *recording, uint64_t step, uint64_t object,
                                    GCancellable *cancel)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    g_autoptr(GArray) moments = new_lines(sizeof(struct moment));
    g_autoptr(TriHistory) history = g_new0(struct tri_history, 1);
    GArray **parts[] = {&history->why_color, &history->why_alive, &history->path, &history->events};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        *parts[i] = new_lines(sizeof(struct tri_history_line));

    tri_cursor_seek(cursor, step);
    const struct tri_state *state = tri_state_ref(tri_cursor_step(cursor)->after);
    struct inquiry inquiry = {cursor, cancel, object, state, moments, history};
    history->color = tri_state_color(state, object);
    history->complete = true;
    if (object)
        gather(&inquiry);
    if (!g_cancellable_is_cancelled(cancel)) {
        explain_color(&inquiry);
        explain_survival(&inquiry);
        for (guint i = MIN(moments->len, MOST_EVENTS); i > 0; i--)
            repeat(history->events, &g_array_index(moments, struct moment, i - 1));
    }
    tri_state_unref(state);
    return g_cancellable_is_cancelled(cancel) ? nullptr : g_steal_pointer(&history);
}

void tri_history_free(struct tri_history *history)
{
    g_array_unref(history->why_color);
    g_array_unref(history->why_alive);
    g_array_unref(history->path);
    g_array_unref(history->events);
    g_free(history);
}
