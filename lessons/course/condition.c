/* lessons/course/condition.c: claims and anchors. A name that the run never gives is an error and
 * not a falsehood, so a typing mistake cannot make "X is freed" or "X is not gray" hold. */
#include "lessons/course/condition.h"

#include <glib/gi18n.h>
#include <math.h>

#include "lessons/course/pattern.h"
#include "lessons/course/script.h"
#include "lessons/explore.h"
#include "trace/replay/cursor.h"
#include "trace/replay/reach.h"

/* ---- NAME is [not] QUALITY ---- */

/* The first are in the order of enum tri_color. */
enum quality { FREED, WHITE, PENDING, GRAY, BLACK, LIVE, REACHABLE, SCANNED, DIRTY, QUALITIES };
static const char *const qualities[QUALITIES] = {
    "freed", "white", "pending", "gray", "black", "live", "reachable", "scanned", "dirty",
};

struct statement {
    char name[128];
    enum quality quality;
    bool negated;
    struct tri_naming named;
};

static bool is_statement(const char *text)
{
    const char *space = strchr(text, ' ');
    return space && g_ascii_strncasecmp(space, " is ", strlen(" is ")) == 0;
}

static bool find_name(struct statement *statement, const struct tri_take *take, GError **error)
{
    enum tri_named what = statement->quality >= SCANNED ? TRI_NAMED_G : TRI_NAMED_OBJECT;
    return tri_take_find_name(take, what, statement->name, &statement->named, error);
}

static bool read_statement(struct statement *statement, const char *text,
                           const struct tri_take *take, GError **error)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 3);
    *statement = (struct statement){.negated = !g_ascii_strncasecmp(words[2], "not ", 4)};
    g_strlcpy(statement->name, words[0], sizeof statement->name);
    const char *quality = words[2] + (statement->negated ? strlen("not ") : 0);
    for (; statement->quality < QUALITIES; statement->quality++)
        if (g_ascii_strcasecmp(quality, qualities[statement->quality]) == 0)
            return find_name(statement, take, error);
    return tri_lesson_fail(error,
                           _("“%s” is not white, pending, gray, black, live, freed or reachable, "
                             "nor scanned or dirty"),
                           quality);
}

/* Its slot may have gone to another object since. */
static bool is_live(const struct statement *statement, const struct tri_state *state)
{
    const char *name = tri_state_name(state, TRI_NAMED_OBJECT, statement->named.which);
    return tri_state_color(state, statement->named.which) != TRI_COLOR_FREE &&
           g_strcmp0(name, statement->name) == 0;
}

static enum quality color_of(const struct statement *statement, const struct tri_state *state)
{
    return is_live(statement, state) ? (enum quality)tri_state_color(state, statement->named.which)
                                     : FREED;
}

static bool has_quality(const struct statement *statement, const struct tri_state *state)
{
    if (state->step < statement->named.step)
        return false;
    if (statement->quality >= SCANNED) {
        const struct tri_g_state *g = tri_state_g(state, statement->named.which);
        return g && tri_g_stack(state, g) ==
                        (statement->quality == DIRTY ? TRI_STACK_DIRTIED : TRI_STACK_SCANNED);
    }
    if (statement->quality == REACHABLE) {
        g_autoptr(TriReach) reach = tri_reach_new(state);
        return tri_reach_has(reach, statement->named.which);
    }
    return statement->quality == LIVE ? is_live(statement, state)
                                      : color_of(statement, state) == statement->quality;
}

static struct tri_cursor *cursor_at(struct tri_spot spot)
{
    struct tri_cursor *cursor = tri_cursor_new(spot.take->recording);
    tri_cursor_seek(cursor, spot.step);
    return cursor;
}

static bool holds(const struct statement *statement, const struct tri_cursor *cursor)
{
    return has_quality(statement, tri_cursor_step(cursor)->after) != statement->negated;
}

bool tri_object_at(const char *name, struct tri_spot spot, uint64_t *object, GError **error)
{
    struct statement statement = {.quality = LIVE};
    g_strlcpy(statement.name, name, sizeof statement.name);
    if (!find_name(&statement, spot.take, error))
        return false;
    g_autoptr(TriCursor) cursor = cursor_at(spot);
    *object = holds(&statement, cursor) ? statement.named.which : 0;
    return true;
}

/* ---- Claims ---- */

static bool judge_statement(const char *text, struct tri_spot spot, char **instead, GError **error)
{
    struct statement statement;
    if (!read_statement(&statement, text, spot.take, error))
        return false;
    g_autoptr(TriCursor) cursor = cursor_at(spot);
    if (holds(&statement, cursor))
        return true;
    if (statement.quality <= LIVE && spot.step >= statement.named.step)
        *instead = g_strdup(qualities[color_of(&statement, tri_cursor_step(cursor)->after)]);
    else
        *instead = g_strdup(_("the opposite"));
    return true;
}

static bool judge_schedules(enum tri_verdict claimed, const struct tri_take *take, char **instead,
                            GError **error)
{
    static const char *const verdicts[] = {
        [TRI_VERDICT_SAFE] = N_("no schedule that loses an object"),
        [TRI_VERDICT_LOST] = N_("a schedule that loses an object"),
        [TRI_VERDICT_INCOMPLETE] = N_("too many schedules to try"),
    };
    if (!take->scenario)
        return tri_lesson_fail(error, _("only a scenario's schedules can be explored"));
    g_autoptr(TriSession) session = tri_session_new(take->scenario, &take->settings, error);
    if (!session)
        return false;
    struct tri_search search = {.max_states = TRI_DEFAULT_MAX_STATES};
    enum tri_verdict verdict = tri_explore(session, &search).verdict;
    if (verdict != claimed)
        *instead = g_strdup(_(verdicts[verdict]));
    return true;
}

static bool judge_comparison(const char *text, const struct tri_scope *scope, char **instead,
                             GError **error)
{
    struct tri_value left, right;
    if (!tri_formula_read(&text, scope, &left, error))
        return false;
    g_autofree char *sign = g_strndup(text, strspn(text, "<>=!"));
    if (!g_strv_contains((const char *[]){"==", "!=", "<", "<=", ">", ">=", nullptr}, sign))
        return tri_lesson_fail(error, _("a claim is like “C is gray”, or compares two formulas "
                                        "with ==, !=, <, <=, > or >="));
    if (!tri_formula_value(text + strlen(sign), scope, &right, error))
        return false;
    bool same = left.number == right.number;
    bool held = *sign == '!'
                    ? islessgreater(left.number, right.number)
                    : (*sign == '<' && left.number < right.number) ||
                          (*sign == '>' && left.number > right.number) || (sign[1] == '=' && same);
    if (!held)
        *instead = g_strdup_printf(_("%1$.10g against %2$.10g"), left.number, right.number);
    return true;
}

bool tri_claim_judge(const char *text, const struct tri_scope *scope, char **instead,
                     GError **error)
{
    *instead = nullptr;
    if (g_ascii_strcasecmp(text, "every schedule is safe") == 0)
        return judge_schedules(TRI_VERDICT_SAFE, scope->spot.take, instead, error);
    if (g_ascii_strcasecmp(text, "some schedule loses an object") == 0)
        return judge_schedules(TRI_VERDICT_LOST, scope->spot.take, instead, error);
    if (is_statement(text))
        return judge_statement(text, scope->spot, instead, error);
    return judge_comparison(text, scope, instead, error);
}

/* ---- Anchors ---- */

static bool go_until(const char *text, struct tri_spot *spot, GError **error)
{
    struct statement statement;
    if (!read_statement(&statement, text, spot->take, error))
        return false;
    g_autoptr(TriCursor) cursor = cursor_at(*spot);
    while (!holds(&statement, cursor))
        if (!tri_cursor_forward(cursor))
            return tri_lesson_fail(error, _("“%1$s” never holds from step %2$lu of %3$s on"), text,
                                   spot->step, spot->take->words[0]);
    spot->step = tri_cursor_step(cursor)->number;
    return true;
}

bool tri_anchor_follow(const char *text, struct tri_spot *spot, GError **error)
{
    struct tri_progress extent = tri_recording_progress(spot->take->recording);
    bool to_start = g_ascii_strcasecmp(text, "start") == 0;
    if (to_start || g_ascii_strcasecmp(text, "end") == 0) {
        spot->step = to_start ? extent.ready_step : extent.steps;
        return true;
    }
    if (is_statement(text))
        return go_until(text, spot, error);
    uint64_t nth = g_ascii_strtoull(text, nullptr, 10);
    bool to_last = g_ascii_strncasecmp(text, "last ", strlen("last ")) == 0;
    if (nth || to_last)
        text += strcspn(text, " ");
    return tri_pattern_find(text + strspn(text, " "), *spot, to_last ? 0 : MAX(nth, 1), &spot->step,
                            error);
}
