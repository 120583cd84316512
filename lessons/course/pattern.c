/* lessons/course/pattern.c: each question about events is one pass over the recording. */
#include "lessons/course/pattern.h"

#include <glib/gi18n.h>

#include "lessons/course/script.h"
#include "trace/story/text.h"

enum { ANY_P = -2, NO_FIELD = -1, PAUSE_LENGTH = -2 };

struct pattern {
    const struct tri_take *take;
    enum tri_event_code code;
    int p, field;
    bool paused;      /* only while the world is stopped */
    GPtrArray *parts; /* " name=value ", each to be found in the event's text */
    GString *scratch;
};

static void clear_pattern(struct pattern *pattern)
{
    g_ptr_array_unref(pattern->parts);
    g_string_free(pattern->scratch, true);
}

static bool find_field(const struct pattern *pattern, const char *name, int *field, GError **error)
{
    const struct tri_event_spec *spec = &tri_event_specs[pattern->code];
    for (*field = 0; *field < (int)spec->field_count; ++*field)
        if (g_ascii_strcasecmp(spec->fields[*field].name, name) == 0)
            return true;
    return tri_lesson_fail(error, _("the event “%1$s” has no field “%2$s”"), spec->name, name);
}

static bool read_event(struct pattern *pattern, const char *word, GError **error)
{
    g_auto(GStrv) names = g_strsplit(word, ".", 2);
    for (int code = 0; code < TRI_EVENT_CODES; code++)
        if (tri_event_specs[code].name && !g_ascii_strcasecmp(tri_event_specs[code].name, names[0]))
            pattern->code = code;
    if (!pattern->code)
        return tri_lesson_fail(
            error, _("there is no event “%s”; `tricolor print` shows those of a run"), names[0]);
    if (names[1] && pattern->code == TRI_EV_PAUSE_END && !g_ascii_strcasecmp(names[1], "length")) {
        pattern->field = PAUSE_LENGTH;
        return true;
    }
    return !names[1] || find_field(pattern, names[1], &pattern->field, error);
}

/* A misspelt value would match nothing, and so make a claim of absence true. */
static bool check_value(const struct pattern *pattern, const struct tri_field_spec *field,
                        const char *value, GError **error)
{
    bool is_g = field->kind == TRI_FIELD_G, is_object = field->kind == TRI_FIELD_OBJECT;
    if (field->kind == TRI_FIELD_WORD) {
        for (unsigned i = 0; i < field->words->count; i++)
            if (g_str_equal(field->words->word[i], value))
                return true;
    } else if (g_ascii_isdigit(value[*value == '-']) ||
               g_str_equal(value, is_object ? "nil" : "none")) {
        return true;
    } else if (is_g || is_object) {
        struct tri_naming naming;
        return tri_take_find_name(pattern->take, is_g ? TRI_NAMED_G : TRI_NAMED_OBJECT, value,
                                  &naming, error);
    }
    return tri_lesson_fail(error, _("“%1$s” is never “%2$s”"), field->name, value);
}

static bool read_part(struct pattern *pattern, const char *word, GError **error)
{
    if (g_ascii_strcasecmp(word, "paused") == 0)
        return pattern->paused = true;
    g_auto(GStrv) sides = g_strsplit(word, "=", 2);
    int index;
    if (!sides[1])
        return tri_lesson_fail(error, _("“%s” should be FIELD=VALUE"), word);
    if (!find_field(pattern, sides[0], &index, error))
        return false;
    const struct tri_field_spec *field = &tri_event_specs[pattern->code].fields[index];
    g_ptr_array_add(pattern->parts, g_strdup_printf(" %s=%s ", field->name, sides[1]));
    return check_value(pattern, field, sides[1], error);
}

/* Clear the pattern even if this fails. */
static bool read_pattern(struct pattern *pattern, const char *text, const struct tri_take *take,
                         GError **error)
{
    *pattern = (struct pattern){.take = take,
                                .p = ANY_P,
                                .field = NO_FIELD,
                                .parts = g_ptr_array_new_with_free_func(g_free),
                                .scratch = g_string_new(nullptr)};
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        guint64 p;
        if (!**word)
            continue;
        if (g_ascii_toupper(**word) == 'P' &&
            g_ascii_string_to_unsigned(*word + 1, 10, 0, TRI_MAX_PROCS, &p, nullptr))
            pattern->p = (int)p;
        else if (!(pattern->code ? read_part : read_event)(pattern, *word, error))
            return false;
    }
    return pattern->code || tri_lesson_fail(error, _("an event is missing"));
}

static bool matches(const struct pattern *pattern, const struct tri_state *before,
                    const struct tri_event *event)
{
    if (event->code != pattern->code || (pattern->p != ANY_P && event->p != pattern->p) ||
        (pattern->paused && !before->stopped))
        return false;
    if (!pattern->parts->len)
        return true;
    g_string_truncate(pattern->scratch, 0);
    tri_event_text(pattern->scratch, before, event);
    g_string_append_c(pattern->scratch, ' ');
    for (unsigned i = 0; i < pattern->parts->len; i++)
        if (!strstr(pattern->scratch->str, pattern->parts->pdata[i]))
            return false;
    return true;
}

/* The next match up to step `last`, and the step that it belongs to. */
static const struct tri_event *next_match(struct tri_player *player, const struct pattern *pattern,
                                          uint64_t last, uint64_t *step)
{
    for (const struct tri_event *event; (event = tri_player_next(player));) {
        const struct tri_state *before = tri_player_state(player);
        *step = before->step + tri_event_steps(event);
        if (*step > last)
            break;
        if (matches(pattern, before, event))
            return event;
    }
    return nullptr;
}

static struct tri_player *play(struct tri_spot spot, GError **error)
{
    return tri_player_new(tri_recording_input(spot.take->recording), nullptr, error);
}

bool tri_pattern_find(const char *text, struct tri_spot after, uint64_t nth, uint64_t *step,
                      GError **error)
{
    [[gnu::cleanup(clear_pattern)]] struct pattern pattern;
    g_autoptr(TriPlayer) player =
        read_pattern(&pattern, text, after.take, error) ? play(after, error) : nullptr;
    if (!player)
        return false;
    uint64_t found = 0;
    for (uint64_t at; (!nth || found < nth) && next_match(player, &pattern, UINT64_MAX, &at);) {
        if (at > after.step) {
            *step = at;
            found++;
        }
    }
    return found >= MAX(nth, 1) ||
           tri_lesson_fail(error,
                           _("“%1$s” does not happen after step %2$lu of %3$s, or too seldom"),
                           text, after.step, after.take->words[0]);
}

static enum tri_unit unit_of(const struct pattern *pattern)
{
    enum tri_field_kind kind = pattern->field == PAUSE_LENGTH
                                   ? TRI_FIELD_NS
                                   : tri_event_specs[pattern->code].fields[pattern->field].kind;
    if (kind == TRI_FIELD_NS)
        return TRI_UNIT_NS;
    return kind == TRI_FIELD_BYTES ? TRI_UNIT_BYTES : TRI_UNIT_COUNT;
}

static double number_of(const struct pattern *pattern, const struct tri_state *before,
                        const struct tri_event *event)
{
    if (pattern->field == PAUSE_LENGTH)
        return (double)(event->time - before->pause_began);
    uint64_t field = event->field[pattern->field];
    switch (tri_event_specs[event->code].fields[pattern->field].kind) {
    case TRI_FIELD_REAL:
        return tri_field_to_real(field);
    case TRI_FIELD_SIGNED:
        return (double)(int64_t)field;
    default:
        return (double)field;
    }
}

static double fold(enum tri_tally tally, double so_far, double number)
{
    switch (tally) {
    case TRI_TALLY_MAX:
        return MAX(so_far, number);
    case TRI_TALLY_MIN:
        return MIN(so_far, number);
    case TRI_TALLY_LAST:
        return number;
    default:
        return so_far + number;
    }
}

bool tri_pattern_tally(const char *text, struct tri_spot until, enum tri_tally tally,
                       struct tri_value *value, GError **error)
{
    [[gnu::cleanup(clear_pattern)]] struct pattern pattern;
    g_autoptr(TriPlayer) player =
        read_pattern(&pattern, text, until.take, error) ? play(until, error) : nullptr;
    if (!player)
        return false;
    bool counts = tally == TRI_TALLY_COUNT, found = false;
    if (!counts && pattern.field == NO_FIELD)
        return tri_lesson_fail(error, _("name a field, as in cycle-end.scan_work"));
    *value = (struct tri_value){.unit = counts ? TRI_UNIT_COUNT : unit_of(&pattern)};
    uint64_t step;
    for (const struct tri_event *event;
         (event = next_match(player, &pattern, until.step, &step));) {
        double number = counts ? 1 : number_of(&pattern, tri_player_state(player), event);
        value->number = found ? fold(tally, value->number, number) : number;
        found = true;
    }
    return found || counts || tally == TRI_TALLY_SUM ||
           tri_lesson_fail(error, _("“%s” has not happened yet"), text);
}
