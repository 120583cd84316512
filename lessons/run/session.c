/* lessons/run/session.c: a machine with a history, which can be taken back or played again. */
#include <glib/gi18n.h>

#include "lessons/run/history.h"
#include "lessons/run/policy.h"

struct tri_session *tri_session_new(const struct tri_scenario *scenario,
                                    const struct tri_settings *settings, GError **error)
{
    struct tri_settings unrecorded = settings ? *settings : scenario->settings;
    unrecorded.trace = nullptr;
    unrecorded.trace_fd = -1;
    struct machine *machine = machine_new(scenario, &unrecorded, error);
    if (!machine)
        return nullptr;
    struct tri_session *session = g_new(struct tri_session, 1);
    *session = (struct tri_session){
        .machine = machine,
        .start = machine_save(machine, nullptr),
        .history = movers_new(),
        .told = g_array_new(false, false, sizeof(struct tri_choice)),
        .strings = g_string_chunk_new(256),
    };
    return session;
}

struct tri_session *tri_session_copy(const struct tri_session *session, GError **error)
{
    const struct machine *machine = session->machine;
    struct tri_session *copy = tri_session_new(machine->scenario, &machine->settings, error);
    if (copy)
        session_play(copy, session->history);
    return copy;
}

void tri_session_free(struct tri_session *session)
{
    machine_free(session->machine, nullptr);
    free(session->start);
    g_array_unref(session->history);
    g_array_unref(session->told);
    g_string_chunk_free(session->strings);
    g_free(session);
}

size_t tri_session_choices(const struct tri_session *session)
{
    return session->machine->move_count;
}

struct tri_choice tri_session_choice(const struct tri_session *session, size_t choice)
{
    g_assert(choice < session->machine->move_count);
    return describe_move(session->machine, choice, session->strings);
}

size_t tri_session_moves_made(const struct tri_session *session)
{
    return session->history->len;
}

struct tri_choice tri_session_move_made(const struct tri_session *session, size_t index)
{
    g_assert(index < session->told->len);
    return g_array_index(session->told, struct tri_choice, index);
}

void tri_session_move(struct tri_session *session, size_t choice)
{
    struct tri_choice told = tri_session_choice(session, choice);
    struct mover mover = machine_mover(session->machine, choice);
    g_array_append_val(session->told, told);
    g_array_append_val(session->history, mover);
    machine_move(session->machine, choice);
}

void tri_session_finish(struct tri_session *session)
{
    const GArray *history = session->history;
    for (struct mover last = goroutine_mover(MAIN_ROUTINE); session->machine->move_count > 0;
         last = mover_at(history, history->len - 1))
        tri_session_move(session, policy_choose_fairly(session->machine, last));
}

static size_t move_of(const struct machine *machine, struct mover mover)
{
    size_t index;
    if (!machine_find_move(machine, mover, &index))
        g_error("the same moves led to another state");
    return index;
}

void session_play(struct tri_session *session, const GArray *movers)
{
    for (unsigned i = 0; i < movers->len; i++)
        tri_session_move(session, move_of(session->machine, mover_at(movers, i)));
}

static void repeat_moves(struct machine *machine, const GArray *history, size_t count)
{
    for (unsigned i = 0; i < count; i++)
        machine_move(machine, move_of(machine, mover_at(history, i)));
}

void session_revisit(const struct tri_session *session, size_t moves_made)
{
    machine_restore(session->machine, session->start);
    repeat_moves(session->machine, session->history, moves_made);
}

void tri_session_rewind(struct tri_session *session, size_t moves_made)
{
    g_return_if_fail(moves_made <= session->history->len);
    g_array_set_size(session->history, (unsigned)moves_made);
    g_array_set_size(session->told, (unsigned)moves_made);
    session_revisit(session, moves_made);
}

struct tri_outcome *tri_session_outcome(const struct tri_session *session)
{
    struct tri_outcome *outcome = outcome_new();
    outcome_fill(outcome, session->machine);
    return outcome;
}

/* A heap that is being recorded cannot be taken back, so the moves are made again on one. */
bool tri_session_record(const struct tri_session *session, int fd, GError **error)
{
    struct tri_settings recorded = session->machine->settings;
    recorded.trace_fd = fd;
    struct machine *machine = machine_new(session->machine->scenario, &recorded, error);
    if (!machine)
        return false;
    repeat_moves(machine, session->history, session->history->len);
    return machine_free(machine, error);
}
