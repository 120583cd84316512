/* lessons/run/describe.c: put moves into words, and a session into the text of a scenario. */
#include <glib/gi18n.h>

#include "lessons/language/settings.h"
#include "lessons/run/history.h"
#include "trace/format/vocabulary.h"

static const char *describe_node(enum tri_node node)
{
    switch (node) {
    case TRI_NODE_LOCK:
    case TRI_NODE_CHECK:
        return _("check whether any work is left");
    case TRI_NODE_BLOCK_WEAK:
        return _("start a ragged round");
    case TRI_NODE_RAGGED:
        return _("go on with the ragged round");
    case TRI_NODE_TALLY:
        return _("tally the round; if it is clean, stop the world");
    default:
        return _("go on with gcMarkDone");
    }
}

static const char *describe_point(const struct tri_move *move)
{
    static const char *const phrases[] = {
        [TRI_AT_SAFEPOINT] = N_("go on"),
        [TRI_AT_DRAIN] = N_("take the next piece of mark work"),
        [TRI_AT_SCAN_STACK] = N_("scan a stack"),
        [TRI_AT_READ_SLOTS] = N_("read an object's pointers"),
        [TRI_AT_SHADE] = N_("shade what was read"),
        [TRI_AT_QUEUE_SPAN] = N_("queue a span"),
        [TRI_AT_SPAN_IN_HAND] = N_("go on with the span in hand"),
        [TRI_AT_STORE] = N_("finish the store"),
        [TRI_AT_START_BARRIER] = N_("turn the barrier on"),
        [TRI_AT_SWEEP] = N_("sweep"),
    };
    return move->point == TRI_AT_MARK_DONE ? describe_node((enum tri_node)move->node)
                                           : _(phrases[move->point]);
}

static const char *describe_statement(const struct machine *machine, unsigned routine,
                                      GStringChunk *strings)
{
    const struct op *op = next_op(machine, routine);
    if (routine == MAIN_ROUTINE)
        return _("start the cycle");
    if (op->code == OP_RETURN)
        return "return";
    g_autofree char *text =
        g_strndup(machine->scenario->text + op->source.start, op->source.end - op->source.start);
    return g_string_chunk_insert_const(strings, text);
}

struct tri_choice describe_move(const struct machine *machine, size_t index, GStringChunk *strings)
{
    const struct tri_move *move = &machine->moves[index];
    struct mover mover = machine_mover(machine, index);
    const struct op *op = mover.actor == TRI_ACTOR_PROGRAM ? next_op(machine, mover.index) : NULL;
    g_autofree char *who =
        mover_name(machine->scenario, (struct mover){.actor = mover.actor, .index = mover.index});
    struct tri_choice choice = {
        .who = g_string_chunk_insert_const(strings, who),
        .actor = move->actor,
        .p = move->p,
        .line = op ? op->at.line : 0,
    };
    if (mover.stops)
        choice.what = _("stop marking");
    else if (move->visits)
        choice.what = _("answer the ragged barrier");
    else if (op && move->point == TRI_AT_SAFEPOINT)
        choice.what = describe_statement(machine, mover.index, strings);
    else
        choice.what = describe_point(move);
    return choice;
}

/* ---- Writing a scenario ---- */

static void write_code(GString *text, const struct tri_scenario *scenario)
{
    g_autofree char *kept = g_strdup(scenario->text);
    for (unsigned i = 0; i < scenario->directions->len; i++) {
        const struct extent *extent = &g_array_index(scenario->directions, struct extent, i);
        memset(kept + extent->start, '\r', extent->end - extent->start); /* in no cleaned text */
    }
    for (const char *c = kept; *c; c++) {
        if (*c != '\r' && !(*c == '\n' && g_str_has_suffix(text->str, "\n\n")))
            g_string_append_c(text, *c);
    }
    while (!g_str_has_suffix(text->str, "\n\n"))
        g_string_append_c(text, '\n');
}

/* A line for each move, so that its comment can say what it does. Only equal moves share one. */
static unsigned write_line(GString *text, const struct tri_session *session, unsigned first)
{
    struct mover mover = mover_at(session->history, first);
    const char *what = tri_session_move_made(session, first).what;
    unsigned count = 1;
    while (!mover.stops && first + count < session->history->len &&
           same_mover(mover_at(session->history, first + count), mover) &&
           g_str_equal(tri_session_move_made(session, first + count).what, what))
        count++;
    g_autofree char *who = mover_name(session->machine->scenario, mover);
    g_autofree char *cue =
        mover.stops ? g_strdup(who)
                    : g_strdup_printf("%s %u %s", who, count, count == 1 ? "move" : "moves");
    g_string_append_printf(text, "    %-15s # %s\n", cue, what);
    return count;
}

char *tri_session_write(const struct tri_session *session)
{
    GString *text = g_string_new(NULL);
    write_code(text, session->machine->scenario);
    write_settings(text, &session->machine->settings);
    g_string_append(text, "\nschedule {\n");
    for (unsigned i = 0; i < session->history->len;)
        i += write_line(text, session, i);
    g_string_append(text, "}\n");
    return g_string_free(text, false);
}
