/* trace/story/text.c: events as terse lines, straight from the event table. */
#include "trace/story/text.h"

#include "trace/read/batch.h"
#include "trace/story/label.h"

/* By hand, since printf() would take most of the time of a long listing. */
static void append_number(GString *text, uint64_t number)
{
    char digits[20], *end = digits + sizeof digits, *at = end;
    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    g_string_append_len(text, at, end - at);
}

static void append_quoted(GString *text, const char *bytes, size_t size)
{
    g_string_append_c(text, '"');
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '"' || bytes[i] == '\\')
            g_string_append_c(text, '\\');
        g_string_append_c(text, bytes[i]);
    }
    g_string_append_c(text, '"');
}

static bool append_name(GString *text, const char *name)
{
    if (!name || !*name)
        return false;
    if (strpbrk(name, " \"\\;="))
        append_quoted(text, name, strlen(name));
    else
        g_string_append(text, name);
    return true;
}

static void append_object(GString *text, const struct tri_state *state, uint64_t object)
{
    if (!object) {
        g_string_append(text, "nil");
    } else if (!append_name(text, tri_object_name(state, object))) {
        append_number(text, tri_object_span(object));
        g_string_append_c(text, ':');
        append_number(text, tri_object_slot(object));
    }
}

static void append_value(GString *text, const struct tri_state *state,
                         const struct tri_event *event, unsigned i)
{
    const struct tri_field_spec *field = &tri_event_specs[event->code].fields[i];
    uint64_t value = event->field[i];
    char real[G_ASCII_DTOSTR_BUF_SIZE];
    bool names_object = event->code == TRI_EV_NAME && i == 1 && event->field[0] == TRI_NAMED_OBJECT;
    switch (names_object ? TRI_FIELD_OBJECT : field->kind) {
    case TRI_FIELD_WORD:
        g_string_append(text, field->words->word[value]);
        break;
    case TRI_FIELD_REAL:
        g_string_append(text, g_ascii_formatd(real, sizeof real, "%.6g", tri_field_to_real(value)));
        break;
    case TRI_FIELD_SIGNED:
        g_string_append_printf(text, "%ld", (int64_t)value);
        break;
    case TRI_FIELD_OBJECT:
        append_object(text, state, value);
        break;
    case TRI_FIELD_BITS:
        g_string_append_printf(text, "0x%lx", value);
        break;
    case TRI_FIELD_TEXT:
        append_quoted(text, event->text, value);
        break;
    default:
        if (field->kind == TRI_FIELD_BYTES && value == TRI_NO_BOUND)
            g_string_append(text, "none");
        else if (field->kind != TRI_FIELD_G ||
                 !append_name(text, tri_state_name(state, TRI_NAMED_G, value)))
            append_number(text, value);
        break;
    }
}

void tri_event_text(GString *text, const struct tri_state *state, const struct tri_event *event)
{
    const struct tri_event_spec *spec = &tri_event_specs[event->code];
    g_string_append(text, spec->name ? spec->name : "start");
    for (unsigned i = 0; i < spec->field_count; i++) {
        if (spec->fields[i].kind == TRI_FIELD_BITS && event->field[i] == 1)
            continue;
        g_string_append_c(text, ' ');
        if (spec->field_count > 1 || spec->fields[i].kind != TRI_FIELD_TEXT) {
            g_string_append(text, spec->fields[i].name);
            g_string_append_c(text, '=');
        }
        append_value(text, state, event, i);
    }
}

static void begin_line(GString *text, uint64_t step, const struct tri_event *event)
{
    append_number(text, step);
    g_string_append_c(text, ' ');
    append_number(text, event->time);
    g_string_append(text, event->p == TRI_NO_P ? "ns -" : "ns P");
    if (event->p != TRI_NO_P)
        append_number(text, (uint64_t)event->p);
    g_string_append_c(text, ' ');
}

static bool flush(GString *text, FILE *out)
{
    bool written = fwrite(text->str, 1, text->len, out) == text->len;
    g_string_truncate(text, 0);
    return written;
}

bool tri_print_steps(struct tri_player *player, uint64_t first, uint64_t last, FILE *out)
{
    enum { BUFFER_BYTES = 1 << 13, BATCH_STEPS = 64 };
    g_autoptr(GString) text = g_string_sized_new(2 * BUFFER_BYTES);
    bool line_open = false;
    for (uint64_t step = 0;;) {
        bool far_off = step + BATCH_STEPS < first;
        const struct tri_event *event = (far_off ? tri_player_next_batch : tri_player_next)(player);
        if (!event)
            break;
        unsigned steps = tri_steps_of(event);
        step += steps;
        if (step > last)
            break;
        if (step < first)
            continue;
        if (line_open)
            g_string_append(text, steps ? "\n" : "; ");
        if (steps || !line_open)
            begin_line(text, step, event);
        line_open = true;
        tri_event_text(text, tri_player_state(player), event);
        if (text->len >= BUFFER_BYTES && !flush(text, out))
            return false;
    }
    if (line_open)
        g_string_append_c(text, '\n');
    return flush(text, out);
}
