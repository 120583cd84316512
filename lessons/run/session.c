/* lessons/run/session.c: a machine with a history, which can be taken back or written down. */
#include <glib/gi18n.h>

#include "lessons/language/settings.h"
#include "lessons/run/history.h"
#include "trace/format/vocabulary.h"

struct tri_session *tri_session_new(const struct tri_scenario *scenario,
                                    const struct tri_settings *settings, GError **error)
{
    struct tri_settings unrecorded = *settings;
    unrecorded.trace = NULL;
    unrecorded.trace_fd = -1;
    struct machine *machine = machine_new(scenario, &unrecorded, error);
    if (!machine)
        return NULL;
    struct tri_session *session = g_new(struct tri_session, 1);
    *session = (struct tri_session){machine, machine_save(machine, NULL),
                                    g_array_new(false, false, sizeof(struct mover))};
    return session;
}

void tri_session_free(struct tri_session *session)
{
    machine_free(session->machine);
    free(session->start);
    g_array_unref(session->history);
    g_free(session);
}

size_t tri_session_choices(const struct tri_session *session)
{
    return session->machine->move_count;
}

size_t tri_session_moves_made(const struct tri_session *session)
{
    return session->history->len;
}

void tri_session_move(struct tri_session *session, size_t choice)
{
    g_return_if_fail(choice < session->machine->move_count);
    struct mover mover = machine_mover(session->machine, choice);
    g_array_append_val(session->history, mover);
    machine_move(session->machine, choice);
}

void session_play(struct tri_session *session, const GArray *movers)
{
    for (unsigned i = 0; i < movers->len; i++) {
        size_t choice;
        if (!machine_find_move(session->machine, g_array_index(movers, struct mover, i), &choice))
            g_assert_not_reached();
        tri_session_move(session, choice);
    }
}

void tri_session_rewind(struct tri_session *session, size_t moves_made)
{
    g_return_if_fail(moves_made <= session->history->len);
    g_autoptr(GArray) kept = g_array_set_size(session->history, (unsigned)moves_made);
    session->history = g_array_new(false, false, sizeof(struct mover));
    machine_restore(session->machine, session->start);
    session_play(session, kept);
}

struct tri_outcome *tri_session_outcome(const struct tri_session *session)
{
    struct tri_outcome *outcome = outcome_new();
    outcome_fill(outcome, session->machine);
    return outcome;
}

/* ---- Moves in words ---- */

char *tri_session_who(const struct tri_session *session, size_t choice)
{
    return mover_name(session->machine->scenario, machine_mover(session->machine, choice));
}

static char *describe_program(const struct machine *machine, struct mover mover)
{
    if (mover.actor != TRI_ACTOR_PROGRAM)
        return g_strdup(_("run"));
    const struct op *op = next_op(machine, mover.index);
    if (mover.index == MAIN_ROUTINE)
        return g_strdup(machine_stats(machine).pauses ? _("sweep") : _("start the cycle"));
    if (op->code == OP_RETURN)
        return g_strdup(_("return"));
    return g_strndup(machine->scenario->text + op->source.start, op->source.end - op->source.start);
}

static char *describe_move(const struct machine *machine, size_t choice)
{
    static const char *const phrases[] = {
        [TRI_AT_DRAIN] = N_("look for work"),
        [TRI_AT_SCAN_STACK] = N_("scan a stack"),
        [TRI_AT_READ_SLOTS] = N_("read an object's pointers"),
        [TRI_AT_SHADE] = N_("shade what was read"),
        [TRI_AT_QUEUE_SPAN] = N_("queue a span"),
        [TRI_AT_SPAN_IN_HAND] = N_("go on with the span in hand"),
        [TRI_AT_STORE] = N_("finish the store"),
        [TRI_AT_START_BARRIER] = N_("turn the barrier on"),
        [TRI_AT_SWEEP] = N_("sweep"),
    };
    const struct tri_move *move = &machine->moves[choice];
    if (machine_mover(machine, choice).stops)
        return g_strdup(_("stop marking"));
    if (move->visits)
        return g_strdup(_("answer the ragged barrier"));
    if (move->point == TRI_AT_SAFEPOINT)
        return describe_program(machine, machine_mover(machine, choice));
    if (move->point == TRI_AT_MARK_DONE)
        return g_strdup(tri_node_words.word[move->node]);
    return g_strdup(_(phrases[move->point]));
}

char *tri_session_what(const struct tri_session *session, size_t choice)
{
    return describe_move(session->machine, choice);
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

/* One line for the moves of one mover in a row. Returns where the next line starts. */
static unsigned write_turn(GString *text, struct machine *machine, const GArray *history,
                           unsigned first)
{
    struct mover mover = g_array_index(history, struct mover, first);
    g_autoptr(GString) comment = g_string_new(NULL);
    unsigned next = first;
    for (size_t choice; next < history->len &&
                        same_mover(g_array_index(history, struct mover, next), mover) &&
                        machine_find_move(machine, mover, &choice);
         next++) {
        g_autofree char *what = describe_move(machine, choice);
        if (mover.actor == TRI_ACTOR_PROGRAM || machine->moves[choice].point == TRI_AT_MARK_DONE)
            g_string_append_printf(comment, "%s%s", comment->len ? "; " : "# ", what);
        machine_move(machine, choice);
    }
    g_autofree char *who = mover_name(machine->scenario, mover);
    g_autofree char *cue = mover.stops ? g_strdup(who)
                                       : g_strdup_printf("%s %u %s", who, next - first,
                                                         next - first == 1 ? "move" : "moves");
    g_autofree char *line = g_strdup_printf("    %-15s %s", cue, comment->str);
    g_string_append_printf(text, "%s\n", g_strchomp(line));
    return next;
}

char *tri_session_write(const struct tri_session *session)
{
    struct machine *machine = session->machine;
    GString *text = g_string_new(NULL);
    write_code(text, machine->scenario);
    write_settings(text, &machine->settings);
    g_string_append(text, "\nschedule {\n");
    /* The comments come from playing the moves again, which ends where the session stood. */
    machine_restore(machine, session->start);
    for (unsigned i = 0; i < session->history->len;)
        i = write_turn(text, machine, session->history, i);
    g_string_append(text, "}\n");
    return g_string_free(text, false);
}
