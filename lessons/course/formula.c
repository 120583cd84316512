/* lessons/course/formula.c: a recursive descent that evaluates as it reads. */
#include "lessons/course/formula.h"

#include <glib/gi18n.h>
#include <math.h>

#include "lessons/course/measure.h"
#include "lessons/course/pattern.h"
#include "lessons/course/script.h"

enum { MOST_DEPTH = 32 };

struct reader {
    const char *at;
    const struct tri_scope *scope;
    unsigned depth;
    GError **error;
};

static const struct {
    const char *name;
    struct tri_value value;
} units[] = {
    {"bytes", {1, TRI_UNIT_BYTES, nullptr}},     {"kib", {1 << 10, TRI_UNIT_BYTES, nullptr}},
    {"mib", {1 << 20, TRI_UNIT_BYTES, nullptr}}, {"us", {1e3, TRI_UNIT_NS, nullptr}},
    {"ms", {1e6, TRI_UNIT_NS, nullptr}},
};

static const char *const tallies[] = {
    [TRI_TALLY_COUNT] = "count", [TRI_TALLY_SUM] = "sum",   [TRI_TALLY_MAX] = "max",
    [TRI_TALLY_MIN] = "min",     [TRI_TALLY_LAST] = "last",
};

static bool read_sum(struct reader *reader, struct tri_value *value);

/* Steps over the next sign if it is one of these, and gives it; otherwise 0. */
static char accept(struct reader *reader, const char *signs)
{
    reader->at += strspn(reader->at, " ");
    if (!*reader->at || !strchr(signs, *reader->at))
        return '\0';
    return *reader->at++;
}

static bool expect(struct reader *reader, const char *sign)
{
    return accept(reader, sign) || tri_lesson_fail(reader->error, _("a %s is missing"), sign);
}

/* The text before `end`, which is stepped over too. */
static char *read_up_to(struct reader *reader, const char *end)
{
    size_t length = strcspn(reader->at, end);
    g_autofree char *text = g_strndup(reader->at, length);
    reader->at += length;
    return expect(reader, end) ? g_steal_pointer(&text) : nullptr;
}

/* printed("p99_us=(\S+)") is the first group of the first match in a sample's output. */
static bool read_printed(struct reader *reader, struct tri_value *value)
{
    g_autofree char *pattern = expect(reader, "\"") ? read_up_to(reader, "\"") : nullptr;
    g_autoptr(GRegex) regex =
        pattern ? g_regex_new(pattern, G_REGEX_MULTILINE, 0, reader->error) : nullptr;
    if (!regex || !expect(reader, ")"))
        return false;
    const char *printed = reader->scope->spot.take->printed;
    g_autoptr(GMatchInfo) match = nullptr;
    if (!printed || !g_regex_match(regex, printed, 0, &match))
        return tri_lesson_fail(reader->error, _("the run printed nothing like “%s”"), pattern);
    g_autofree char *text = g_match_info_fetch(match, g_match_info_get_match_count(match) > 1);
    char *end;
    double number = g_ascii_strtod(text, &end);
    *value = (struct tri_value){.number = *end || end == text ? NAN : number,
                                .text = g_string_chunk_insert(reader->scope->strings, text)};
    return true;
}

static bool read_call(struct reader *reader, const char *name, struct tri_value *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tallies); i++) {
        if (g_str_equal(name, tallies[i])) {
            g_autofree char *pattern = read_up_to(reader, ")");
            return pattern &&
                   tri_pattern_tally(pattern, reader->scope->spot, i, value, reader->error);
        }
    }
    if (g_str_equal(name, "printed"))
        return read_printed(reader, value);
    if (!g_str_equal(name, "percent"))
        return tri_lesson_fail(
            reader->error, _("“%s” is not count, sum, max, min, last, printed or percent"), name);
    if (!read_sum(reader, value))
        return false;
    *value = (struct tri_value){value->number, TRI_UNIT_SHARE, nullptr};
    return expect(reader, ")");
}

static bool look_up(const struct reader *reader, const char *name, struct tri_value *value)
{
    const struct tri_value *known = g_hash_table_lookup(reader->scope->values, name);
    for (size_t i = 0; !known && i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(name, units[i].name))
            known = &units[i].value;
    if (known)
        *value = *known;
    return known || tri_measure_at(name, reader->scope->spot, value) ||
           tri_lesson_fail(reader->error, _("“%s” is not a measure, and no “let” has set it"),
                           name);
}

static bool read_factor(struct reader *reader, struct tri_value *value)
{
    if (accept(reader, "("))
        return read_sum(reader, value) && expect(reader, ")");
    const char *start = reader->at;
    if (g_ascii_isdigit(*start)) {
        *value = (struct tri_value){.number = g_ascii_strtod(start, (char **)&reader->at)};
        return true;
    }
    while (g_ascii_isalnum(*reader->at) || *reader->at == '_')
        reader->at++;
    if (reader->at == start)
        return tri_lesson_fail(reader->error, _("a number or a name is missing at “%s”"), start);
    g_autofree char *name = g_ascii_strdown(start, reader->at - start);
    return accept(reader, "(") ? read_call(reader, name, value) : look_up(reader, name, value);
}

static struct tri_value combine(struct tri_value left, char sign, struct tri_value right)
{
    enum tri_unit unit = left.unit ? left.unit : right.unit;
    switch (sign) {
    case '+':
        return (struct tri_value){left.number + right.number, unit, nullptr};
    case '-':
        return (struct tri_value){left.number - right.number, unit, nullptr};
    case '*':
        return (struct tri_value){left.number * right.number, unit, nullptr};
    default:
        return (struct tri_value){left.number / right.number,
                                  right.unit ? TRI_UNIT_COUNT : left.unit, nullptr};
    }
}

typedef bool operand_reader(struct reader *reader, struct tri_value *value);

static bool read_chain(struct reader *reader, const char *signs, operand_reader *read_operand,
                       struct tri_value *value)
{
    if (!read_operand(reader, value))
        return false;
    for (char sign; (sign = accept(reader, signs));) {
        struct tri_value right = {};
        if (!read_operand(reader, &right))
            return false;
        *value = combine(*value, sign, right);
        if (!isfinite(value->number))
            return tri_lesson_fail(reader->error, _("this divides by zero, or reckons with text"));
    }
    return true;
}

static bool read_product(struct reader *reader, struct tri_value *value)
{
    return read_chain(reader, "*/", read_factor, value);
}

static bool read_sum(struct reader *reader, struct tri_value *value)
{
    if (++reader->depth > MOST_DEPTH)
        return tri_lesson_fail(reader->error, _("brackets nest at most %d deep"), MOST_DEPTH);
    bool read = read_chain(reader, "+-", read_product, value);
    reader->depth--;
    return read;
}

bool tri_formula_read(const char **text, const struct tri_scope *scope, struct tri_value *value,
                      GError **error)
{
    struct reader reader = {.at = *text, .scope = scope, .error = error};
    bool read = read_sum(&reader, value);
    *text = reader.at;
    return read;
}

bool tri_formula_value(const char *text, const struct tri_scope *scope, struct tri_value *value,
                       GError **error)
{
    return tri_formula_read(&text, scope, value, error) &&
           (!*text || tri_lesson_fail(error, _("“%s” is left over after the formula"), text));
}

char *tri_value_text(struct tri_value value)
{
    if (value.text)
        return g_strdup(value.text);
    double size = fabs(value.number);
    GString *text = g_string_new(value.number < 0 ? "−" : "");
    if (value.unit == TRI_UNIT_COUNT && size < 10 && size != round(size))
        g_string_append_printf(text, "%.2g", size);
    else
        g_string_append(text, tri_label_quantity(size, value.unit).text);
    g_string_replace(text, " ", "\u00a0", 0); /* a number and its unit stay on one line */
    return g_string_free(text, false);
}
