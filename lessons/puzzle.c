/* lessons/puzzle.c: a puzzle's goal, its hints, and marking a solution. */
#include "lessons/puzzle.h"

#include <glib/gi18n.h>

#include "lessons/explore/search.h"
#include "lessons/run/history.h"
#include "lessons/run/policy.h"
#include "trace/story/label.h"

struct tri_scenario *tri_puzzle_load(const char *path, GError **error)
{
    g_autoptr(TriScenario) puzzle = tri_scenario_load(path, error);
    if (puzzle && puzzle->goal.kind == NO_GOAL) {
        g_set_error(error, TRI_SCENARIO_ERROR, TRI_SCENARIO_ERROR_TEXT,
                    _("%s: a puzzle needs a line such as 'goal lose C' or 'goal restart'"),
                    puzzle->name);
        return nullptr;
    }
    return g_steal_pointer(&puzzle);
}

const char *tri_puzzle_goal(const struct tri_scenario *puzzle)
{
    return puzzle->goal_text;
}

const char *tri_puzzle_moral(const struct tri_scenario *puzzle)
{
    return tri_translate_remark(puzzle->moral);
}

bool tri_puzzle_is_solved(const struct tri_session *session)
{
    return goal_is_reached(session->machine, session->machine->scenario->goal);
}

static struct tri_hint hint_first_move(struct explorer *explorer, const struct machine *machine)
{
    g_autoptr(GArray) schedule = explorer_schedule(explorer);
    struct tri_hint hint = {TRI_HINT_MOVE, .moves = schedule->len};
    machine_find_move(machine, mover_at(schedule, 0), &hint.choice);
    return hint;
}

/* A position that cannot be won stays seen, so going back move by move costs one search in all. */
struct tri_hint tri_puzzle_hint(struct tri_session *session, const struct tri_search *search)
{
    static const struct tri_search unwatched = {.max_states = TRI_DEFAULT_MAX_STATES};
    struct machine *machine = session->machine;
    if (tri_puzzle_is_solved(session))
        return (struct tri_hint){.kind = TRI_HINT_NONE};
    g_autoptr(Explorer) explorer =
        explorer_new(machine, search ? search : &unwatched, machine->scenario->goal);
    enum tri_verdict verdict = explorer_search(explorer).verdict;
    if (verdict == TRI_VERDICT_LOST)
        return hint_first_move(explorer, machine);

    size_t made = session->history->len;
    size_t undone = 0;
    while (verdict == TRI_VERDICT_SAFE && undone < made) {
        session_revisit(session, made - ++undone);
        verdict = explorer_search(explorer).verdict;
    }
    session_revisit(session, made);
    if (verdict == TRI_VERDICT_LOST)
        return (struct tri_hint){TRI_HINT_UNDO, .moves = undone};
    return (struct tri_hint){.kind =
                                 verdict == TRI_VERDICT_SAFE ? TRI_HINT_NONE : TRI_HINT_UNKNOWN};
}

struct tri_session *tri_puzzle_replay_guarded(const struct tri_session *session, GError **error)
{
    struct tri_settings settings = session->machine->settings;
    settings.without = 0;
    struct tri_session *guarded = tri_session_new(session->machine->scenario, &settings, error);
    if (!guarded)
        return nullptr;
    for (unsigned i = 0; i < session->history->len; i++) {
        size_t choice;
        if (machine_find_move(guarded->machine, mover_at(session->history, i), &choice))
            tri_session_move(guarded, choice);
    }
    tri_session_finish(guarded);
    return guarded;
}

/* ---- Solutions ---- */

struct tri_scenario *tri_puzzle_find(const struct tri_scenario *solution)
{
    g_auto(GStrv) names = tri_puzzle_list();
    for (char **name = names; *name; name++) {
        g_autoptr(TriScenario) puzzle = load_shipped_puzzle(*name);
        if (g_str_equal(puzzle->settings.title, solution->settings.title))
            return g_steal_pointer(&puzzle);
    }
    return nullptr;
}

static bool reject(GError **error, const char *reason)
{
    g_set_error_literal(error, TRI_SCENARIO_ERROR, TRI_SCENARIO_ERROR_RUN, reason);
    return false;
}

/* The puzzle's text with the solution's schedule in place of its own. */
static struct tri_scenario *graft(const struct tri_scenario *puzzle,
                                  const struct tri_scenario *solution)
{
    struct extent old = puzzle->schedule_source;
    struct extent new = solution->schedule_source;
    g_autoptr(GString) text = g_string_new(puzzle->text);
    g_string_erase(text, (gssize)old.start, (gssize)(old.end - old.start));
    g_string_append_c(text, '\n');
    g_string_append_len(text, solution->text + new.start, (gssize)(new.end - new.start));
    return tri_scenario_parse(solution->name, text->str, text->len, nullptr);
}

bool tri_puzzle_check(const struct tri_scenario *puzzle, const struct tri_scenario *solution,
                      GError **error)
{
    if (solution->schedule->len == 0)
        return reject(error, _("it has no schedule"));
    g_autoptr(TriScenario) attempt = graft(puzzle, solution);
    if (!attempt)
        return reject(error, _("its schedule names something that the puzzle does not have"));
    g_autoptr(TriOutcome) outcome = tri_scenario_run(attempt, &attempt->settings, error);
    return outcome && (outcome->solved || reject(error, _("its schedule does not reach the goal")));
}
