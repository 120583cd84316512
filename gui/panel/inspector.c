/* gui/panel/inspector.c: what is known about the selection. For an object: why it has its colour,
 * why it survives, and its history, each line leading to its step. */
#include "gui/panel/panel.h"

#include <glib/gi18n.h>

#include "gui/model/errand.h"
#include "gui/widgets/words.h"
#include "trace/story/history.h"
#include "trace/story/label.h"

enum { MOST_HISTORY_LINES = 60 };

struct inspector {
    TriDeck *deck;
    GtkWidget *root, *hint;
    GtkLabel *title;
    GtkSpinner *spinner;
    GtkBox *story, *controls;
    GCancellable *inquiry;
    gboolean stale; /* the step changed while the inquiry was out */
};

struct inquiry {
    struct tri_recording *recording;
    uint64_t step, object;
    struct tri_history *history;
};

static const struct tri_step *inspected_step(const struct inspector *inspector)
{
    return tri_document_step(inspector->deck->sides[inspector->deck->selection_side]);
}

static G_GNUC_PRINTF(2, 3) void add_fact(struct inspector *inspector, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    gtk_box_append(inspector->story, tri_text_new(text, "line"));
}

/* ---- Objects ---- */

static void add_section(struct inspector *inspector, const char *heading, const GArray *lines)
{
    if (!lines->len)
        return;
    gtk_box_append(inspector->story, tri_text_new(heading, "section"));
    guint first = lines->len - MIN(lines->len, MOST_HISTORY_LINES);
    for (guint i = first; i < lines->len; i++) {
        const struct tri_history_line *line = &g_array_index(lines, struct tri_history_line, i);
        if (line->step)
            gtk_box_append(
                inspector->story,
                tri_step_link_new(line->text, inspector->deck->selection_side, line->step));
        else
            add_fact(inspector, "%s", line->text);
    }
}

static void inquire(void *data, GCancellable *cancel)
{
    struct inquiry *inquiry = data;
    inquiry->history = tri_history_new(inquiry->recording, inquiry->step, inquiry->object, cancel);
}

static void free_inquiry(void *data)
{
    struct inquiry *inquiry = data;
    g_clear_pointer(&inquiry->history, tri_history_free);
    tri_recording_unref(inquiry->recording);
    g_free(inquiry);
}

static void start_inquiry(struct inspector *inspector);

static void finish_inquiry(void *data, void *owner)
{
    const struct tri_history *history = ((struct inquiry *)data)->history;
    struct inspector *inspector = owner;
    tri_box_clear(inspector->story);
    add_section(inspector, _("Why this colour?"), history->why_color);
    add_section(inspector, _("Why does it survive, or not?"), history->why_alive);
    add_section(inspector, _("Path from a root"), history->path);
    gboolean whole = history->complete && history->events->len <= MOST_HISTORY_LINES;
    add_section(inspector, whole ? _("History") : _("Recent history"), history->events);
    tri_spin(inspector->spinner, FALSE);
    if (inspector->stale)
        start_inquiry(inspector);
}

static void start_inquiry(struct inspector *inspector)
{
    static const struct tri_errand errand = {inquire, finish_inquiry, free_inquiry};
    const TriDeck *deck = inspector->deck;
    struct inquiry *inquiry = g_new0(struct inquiry, 1);
    inquiry->recording = tri_recording_ref(deck->sides[deck->selection_side]->recording);
    inquiry->step = inspected_step(inspector)->number;
    inquiry->object = deck->selection.id;
    inspector->stale = FALSE;
    tri_spin(inspector->spinner, TRUE);
    tri_errand_start(&inspector->inquiry, &errand, inquiry, inspector);
}

/* ---- Everything else ---- */

static void describe_span(struct inspector *inspector, const struct tri_state *state, uint64_t id)
{
    const struct tri_span_state *span = tri_state_span(state, id);
    if (!span) {
        add_fact(inspector, _("There is no such span at this step."));
        return;
    }
    add_fact(inspector,
             span->noscan ? _("Slots: %1$u of %2$s, without pointers.")
                          : _("Slots: %1$u of %2$s, with pointers."),
             span->slots, tri_label_bytes(span->slot_size).text);
    uint64_t count[TRI_COLORS] = {};
    tri_span_tally(span, count);
    for (int color = 0; color < TRI_COLORS; color++)
        if (count[color])
            add_fact(inspector, _("%1$s: %2$s"), tri_color_name(color),
                     tri_label_count(count[color]).text);
    if (span->cached_by != TRI_NO_P)
        add_fact(inspector, _("%s allocates from it."), tri_label_p(span->cached_by).text);
    if (span->queued_on != TRI_NO_P)
        add_fact(inspector, _("It is queued on %s."), tri_label_p(span->queued_on).text);
    if (span->held_by != TRI_NO_P)
        add_fact(inspector, _("%s is scanning it."), tri_label_p(span->held_by).text);
    if (span->scans)
        add_fact(inspector, _("Scans in this cycle: %u."), span->scans);
    if (tri_span_unswept(state, span))
        add_fact(inspector, _("It has not been swept yet."));
}

static void describe_p(struct inspector *inspector, const struct tri_state *state, int id)
{
    const struct tri_p_state *p = tri_state_p(state, id);
    add_fact(inspector, _("Doing: %s."), tri_activity_name(tri_state_activity(state, id)));
    if (p->g)
        add_fact(inspector, _("It runs %s."), tri_label_g(state, p->g).text);
    if (p->flushed_work)
        add_fact(inspector, _("It has published work since the last ragged barrier visited it."));
}

static void describe_g(struct inspector *inspector, const struct tri_state *state, uint64_t id)
{
    static const char *const stacks[] = {
        [TRI_STACK_UNSCANNED] = N_("Its stack has not been scanned in this cycle."),
        [TRI_STACK_SCANNING] = N_("Its stack is being scanned."),
        [TRI_STACK_SCANNED] = N_("Its stack counts as scanned."),
        [TRI_STACK_DIRTIED] = N_("It ran after its stack was scanned, so it needs a rescan."),
    };
    const struct tri_g_state *g = tri_state_g(state, id);
    if (!g) {
        add_fact(inspector, _("It has not been created yet, or it has exited."));
        return;
    }
    if (g->p != TRI_NO_P)
        add_fact(inspector, _("It runs on %s."), tri_label_p(g->p).text);
    else if (g->has_run)
        add_fact(inspector, _("It last stopped for this reason: %s."),
                 tri_stop_words.word[g->stop]);
    else
        add_fact(inspector, _("It has not run yet."));
    if (tri_state_barrier_on(state))
        add_fact(inspector, "%s", _(stacks[tri_g_stack(state, g)]));
    if (tri_g_balance(state, g) < 0)
        add_fact(inspector, _("Its assist debt is %s."),
                 tri_label_bytes(0 - (uint64_t)tri_g_balance(state, g)).text);
    if (g->leaked)
        add_fact(inspector, _("It is leaked: it can never run again."));
}

static void describe(struct inspector *inspector, const struct tri_state *state)
{
    struct tri_thing thing = inspector->deck->selection;
    tri_box_clear(inspector->story);
    if (thing.kind == TRI_THING_SPAN)
        describe_span(inspector, state, thing.id);
    else if (thing.kind == TRI_THING_P)
        describe_p(inspector, state, (int)thing.id);
    else if (thing.kind == TRI_THING_G)
        describe_g(inspector, state, thing.id);
    else if (thing.kind == TRI_THING_NODE)
        add_fact(inspector, "%s", _(tri_node_term(thing.id)->meaning));
    else if (thing.kind == TRI_THING_EDGE)
        add_fact(inspector, "%s",
                 state->flow.edges_taken >> thing.id & 1
                     ? _("This edge has been taken in this cycle.")
                     : _("This edge has not been taken in this cycle."));
}

static void offer_controls(struct inspector *inspector)
{
    TriDeck *deck = inspector->deck;
    struct tri_thing thing = tri_deck_selection(deck, 0);
    GtkBox *box = inspector->controls;
    tri_box_clear(box);
    if (thing.kind == TRI_THING_P || thing.kind == TRI_THING_G) {
        GtkWidget *follow = gtk_check_button_new_with_label(_("Step only through what it does"));
        gtk_actionable_set_action_name(GTK_ACTIONABLE(follow), "win.follow-selection");
        gtk_box_append(box, follow);
    } else if (tri_breakpoint_match(thing) != TRI_MATCH_ANY) {
        gtk_box_append(box, tri_text_new(_("Break when"), "section"));
        gtk_box_append(box, tri_breakpoint_check_new(deck, tri_breakpoint_match(thing), thing.id));
    }
    if (thing.kind == TRI_THING_OBJECT)
        gtk_box_append(box, tri_breakpoint_check_new(deck, TRI_MATCH_BARRIER, thing.id));
}

static void update(void *data, unsigned changes)
{
    struct inspector *inspector = data;
    TriDeck *deck = inspector->deck;
    if (changes & TRI_CHANGED_SELECTION)
        tri_errand_cancel(&inspector->inquiry);
    if (!(changes & (TRI_CHANGED_SELECTION | TRI_CHANGED_STEP)) || !deck->sides[0] ||
        !gtk_widget_get_mapped(inspector->root))
        return;

    const struct tri_state *state = inspected_step(inspector)->after;
    g_autofree char *title = tri_thing_title(state, deck->selection);
    gtk_label_set_text(inspector->title, title);
    gtk_widget_set_visible(inspector->hint, deck->selection.kind == TRI_THING_NONE);
    if (changes & TRI_CHANGED_SELECTION) {
        tri_spin(inspector->spinner, FALSE);
        tri_box_clear(inspector->story);
        offer_controls(inspector);
    }
    if (deck->selection.kind != TRI_THING_OBJECT)
        describe(inspector, state);
    else if (inspector->inquiry && deck->playing)
        inspector->stale = TRUE; /* or, when playing fast, none would ever finish */
    else
        start_inquiry(inspector);
}

static void on_map(struct inspector *inspector)
{
    update(inspector, TRI_CHANGED_SELECTION);
}

static void on_unmap(struct inspector *inspector)
{
    tri_errand_cancel(&inspector->inquiry);
}

static void select_by_name(GtkEditable *entry, struct inspector *inspector)
{
    TriDeck *deck = inspector->deck;
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    uint64_t object = tri_object_by_label(inspected_step(inspector)->after, name);
    if (object) {
        tri_deck_select(deck, deck->selection_side, (struct tri_thing){TRI_THING_OBJECT, object});
        gtk_editable_select_region(entry, 0, -1);
    } else {
        g_autofree char *text = g_strdup_printf(_("No object is called “%s” at this step"), name);
        tri_deck_notice(deck, text);
    }
}

GtkWidget *tri_inspector_new(TriDeck *deck)
{
    g_autoptr(GtkBuilder) builder = tri_builder_new("inspector");
    struct inspector *inspector = g_new(struct inspector, 1);
    *inspector = (struct inspector){
        .deck = deck,
        .root = tri_part(builder, "root"),
        .hint = tri_part(builder, "hint"),
        .title = tri_part(builder, "title"),
        .spinner = tri_part(builder, "spinner"),
        .story = tri_part(builder, "story"),
        .controls = tri_part(builder, "controls"),
    };
    g_signal_connect_swapped(inspector->root, "map", G_CALLBACK(on_map), inspector);
    g_signal_connect_swapped(inspector->root, "unmap", G_CALLBACK(on_unmap), inspector);
    g_signal_connect(tri_part(builder, "name"), "activate", G_CALLBACK(select_by_name), inspector);
    return tri_part_attach(builder, deck, inspector, update, g_free);
}
