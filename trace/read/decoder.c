/* trace/read/decoder.c: the columns of one inflated chunk, back into events.
 *
 * This is where bytes from anywhere become events that can be trusted: it keeps the promises of
 * limits.h. */
#include "trace/read/decoder.h"

#include <glib/gi18n.h>
#include <math.h>

#include "trace/read/batch.h"
#include "trace/read/limits.h"

constexpr uint64_t MOST_TIME = (UINT64_C(1) << TRI_MAX_TIME_BITS) - 1;

/* Counts that size something in a consumer. */
static const struct {
    enum tri_event_code code;
    unsigned field;
    uint64_t most;
} count_bounds[] = {
    {TRI_EV_ROOT_JOBS, 0, UINT32_MAX},
    {TRI_EV_ROOT_JOBS, 1, UINT32_MAX},
    {TRI_EV_ROOT_BEGIN, 0, UINT32_MAX},
    {TRI_EV_ROOT_BEGIN, 2, UINT32_MAX},
    {TRI_EV_ROOT_BEGIN, 3, TRI_MAX_GLOBALS},
    {TRI_EV_PACER_START, 0, TRI_MAX_PS},
    {TRI_EV_PACER_START, 2, TRI_MAX_PS},
    {TRI_EV_SCAVENGE, 1, TRI_MAX_SPAN_PAGES},
    {TRI_EV_SPAN_NEW, 1, TRI_MAX_SPAN_PAGES},
    {TRI_EV_SPAN_NEW, 2, (uint64_t)TRI_MAX_SPAN_PAGES * TRI_PAGE_BYTES},
    {TRI_EV_SPAN_NEW, 3, TRI_MAX_SLOTS},
    {TRI_EV_SWEPT, 1, TRI_MAX_SLOTS},
    {TRI_EV_SPAN_SCAN, 2, TRI_MAX_SLOTS},
    {TRI_EV_PUSH, 1, TRI_MAX_OBLETS - 1},
    {TRI_EV_POP, 1, TRI_MAX_OBLETS - 1},
    {TRI_EV_GLOBALS, 0, TRI_MAX_GLOBALS},
    {TRI_EV_GLOBALS, 1, TRI_MAX_GLOBALS},
    {TRI_EV_GLOBAL, 0, TRI_MAX_GLOBALS - 1},
    {TRI_EV_STACK_SIZE, 1, TRI_MAX_STACK_SLOTS},
    {TRI_EV_STACK_SLOT, 1, TRI_MAX_STACK_SLOTS - 1},
    {TRI_EV_LINE, 1, TRI_MAX_LINES},
};

static uint64_t bound_of(const struct tri_field_spec *field)
{
    switch (field->kind) {
    case TRI_FIELD_FLAG:
        return 1;
    case TRI_FIELD_WORD:
        return field->words->count - 1;
    case TRI_FIELD_P:
        return TRI_MAX_PS - 1;
    case TRI_FIELD_NS:
    case TRI_FIELD_ID:
        return MOST_TIME;
    case TRI_FIELD_G:
        return UINT32_MAX;
    case TRI_FIELD_SPAN:
        return TRI_MAX_PAGES - 1;
    case TRI_FIELD_OBJECT:
        return tri_object_id(TRI_MAX_PAGES, 0) - 1;
    case TRI_FIELD_TEXT:
        return TRI_MAX_TEXT;
    default:
        return UINT64_MAX;
    }
}

void tri_decoder_init(struct tri_decoder *decoder)
{
    for (unsigned code = 0; code < TRI_EVENT_CODES; code++) {
        const struct tri_event_spec *spec = &tri_event_specs[code];
        struct tri_decode_plan *plan = &decoder->plans[code];
        *plan = (struct tri_decode_plan){
            .known = spec->name,
            .timed = spec->flags & TRI_EVENT_TIMED,
            .step = spec->flags & TRI_EVENT_STEP,
            .is_batch = spec->fields[1].kind == TRI_FIELD_BITS,
            .needs_second_look = code == TRI_EV_SPAN_NEW || code == TRI_EV_GLOBALS,
            .field_count = (uint8_t)spec->field_count,
        };
        for (unsigned i = 0; i < spec->field_count; i++) {
            enum tri_field_kind kind = spec->fields[i].kind;
            plan->kind[i] = (uint8_t)kind;
            plan->most[i] = bound_of(&spec->fields[i]);
            plan->needs_second_look |= kind == TRI_FIELD_TEXT || kind == TRI_FIELD_REAL;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(count_bounds); i++)
        decoder->plans[count_bounds[i].code].most[count_bounds[i].field] = count_bounds[i].most;
}

[[gnu::cold, gnu::format(printf, 2, 3)]] static bool fault(struct tri_decoder *decoder,
                                                           const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(decoder->fault, sizeof decoder->fault, format, arguments);
    va_end(arguments);
    return false;
}

static inline bool get_varint(struct tri_column_cursor *column, uint64_t *value)
{
    uint8_t *at = column->at;
    uint64_t sum = 0;
    for (unsigned shift = 0; at != column->end && shift < 64; shift += 7) {
        uint8_t byte = *at++;
        sum |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            column->at = at;
            *value = sum;
            return true;
        }
    }
    return false;
}

bool tri_decoder_start(struct tri_decoder *decoder, const struct tri_chunk_header *header,
                       uint8_t *raw, uint64_t time)
{
    memset(decoder->columns, 0, sizeof decoder->columns);
    memset(&decoder->prediction, 0, sizeof decoder->prediction);
    decoder->p = TRI_NO_P;
    decoder->time = time;
    decoder->fault[0] = '\0';
    decoder->chunk_time = decoder->steps = 0;

    struct tri_column_cursor rest = {raw, raw + header->raw_bytes};
    for (uint64_t lowest = 0, number, size; rest.at != rest.end; lowest = number + 1) {
        if (!get_varint(&rest, &number) || !get_varint(&rest, &size) || number < lowest ||
            number >= TRI_COLUMNS || size > (size_t)(rest.end - rest.at))
            return fault(decoder, _("its list of columns is malformed"));
        decoder->columns[number] = (struct tri_column_cursor){rest.at, rest.at + size};
        rest.at += size;
    }
    const struct tri_column_cursor *codes = &decoder->columns[TRI_COLUMN_CODE];
    if (codes->end - codes->at != header->events)
        return fault(decoder, _("it does not hold as many events as its header says"));
    return true;
}

/* What is not a printable character becomes one, in as many bytes. */
static void clean_text(char *text, size_t size)
{
    for (size_t i = 0; i < size;) {
        gunichar c = g_utf8_get_char_validated(text + i, (gssize)(size - i));
        bool valid = c < 0x110000;
        size_t width = valid ? (size_t)g_unichar_to_utf8(c, nullptr) : 1;
        if (!valid || g_unichar_iscntrl(c) || c == 0xfffe || c == 0xffff)
            memset(text + i, g_ascii_isspace(text[i]) ? ' ' : '?', width);
        i += width;
    }
}

static bool take_text(struct tri_decoder *decoder, struct tri_event *event, uint64_t size)
{
    struct tri_column_cursor *column = &decoder->columns[TRI_COLUMN_TEXT];
    if (size > (size_t)(column->end - column->at))
        return fault(decoder, _("a text runs past the end of its column"));
    event->text = "";
    if (size > 0) {
        clean_text((char *)column->at, size);
        event->text = (char *)column->at;
        column->at += size;
    }
    return true;
}

/* Texts, reals, and bounds that take two fields to state. */
static bool second_look(struct tri_decoder *decoder, struct tri_event *event)
{
    const struct tri_decode_plan *plan = &decoder->plans[event->code];
    uint64_t *field = event->field;
    for (unsigned i = 0; i < plan->field_count; i++) {
        if (plan->kind[i] == TRI_FIELD_TEXT && !take_text(decoder, event, field[i]))
            return false;
        if (plan->kind[i] == TRI_FIELD_REAL && !isfinite(tri_field_to_real(field[i])))
            return fault(decoder, _("a real number is not finite"));
    }
    switch (event->code) {
    case TRI_EV_SPAN_NEW:
        return (field[0] && field[2] >= sizeof(void *) && field[3] &&
                field[2] * field[3] <= field[1] * TRI_PAGE_BYTES &&
                field[0] + field[1] <= TRI_MAX_PAGES) ||
               fault(decoder, _("a span's place, size and slots do not fit together"));
    case TRI_EV_GLOBALS:
        return field[0] + field[1] <= TRI_MAX_GLOBALS ||
               fault(decoder, _("there are more than %d globals"), TRI_MAX_GLOBALS);
    case TRI_EV_NAME:
        return field[0] != TRI_NAMED_SOURCE || field[1] <= TRI_MAX_LINES ||
               fault(decoder, _("the source has more than %d lines"), TRI_MAX_LINES);
    default:
        return true;
    }
}

[[gnu::cold]] static bool bad_field(struct tri_decoder *decoder, const struct tri_event *event,
                                    unsigned i, bool missing)
{
    enum tri_event_code code = event->code;
    const struct tri_event_spec *spec = &tri_event_specs[code];
    if (missing)
        return fault(decoder, _("%s lacks its field \"%s\""), spec->name, spec->fields[i].name);
    return fault(decoder, _("field \"%s\" of %s is %lu, and the most allowed is %lu"),
                 spec->fields[i].name, spec->name, event->field[i], decoder->plans[code].most[i]);
}

static inline bool get_p_and_time(struct tri_decoder *decoder, bool new_p, bool timed)
{
    uint64_t value;
    if (new_p) {
        if (!get_varint(&decoder->columns[TRI_COLUMN_P], &value) || value > TRI_MAX_PS)
            return fault(decoder, _("its P is missing, or not one of the first %d"), TRI_MAX_PS);
        decoder->p = (int)value - 1;
    }
    if (timed) {
        if (!get_varint(&decoder->columns[TRI_COLUMN_TIME], &value) ||
            value > MOST_TIME - decoder->chunk_time)
            return fault(decoder, _("its time is missing or absurd"));
        decoder->chunk_time += value;
        decoder->time = MAX(decoder->time, decoder->chunk_time);
    }
    return true;
}

/* Inlined where `kind` is a constant, unpacking has no branch to mispredict. */
[[gnu::always_inline]] static inline bool get_field(struct tri_decoder *decoder,
                                                    struct tri_event *event,
                                                    enum tri_event_code code, unsigned i,
                                                    enum tri_field_kind kind)
{
    unsigned column = tri_field_column(code, i);
    uint64_t value;
    if (!get_varint(&decoder->columns[column], &value))
        return bad_field(decoder, event, i, true);
    event->field[i] = value = tri_field_unpack(&decoder->prediction, column, kind, value);
    return value <= decoder->plans[code].most[i] || bad_field(decoder, event, i, false);
}

static inline bool get_batch(struct tri_decoder *decoder, struct tri_event *event,
                             enum tri_event_code code)
{
    if (!get_field(decoder, event, code, 0, TRI_FIELD_OBJECT) ||
        !get_field(decoder, event, code, 1, TRI_FIELD_BITS))
        return false;
    unsigned room = TRI_MAX_SLOTS - tri_object_slot(event->field[0]);
    return !(event->field[1] >> 1 >> (MIN(room, 64) - 1)) ||
           fault(decoder, _("a batch runs past the last slot that a span can have"));
}

static inline bool get_event(struct tri_decoder *decoder, struct tri_event *event)
{
    unsigned byte = *decoder->columns[TRI_COLUMN_CODE].at++;
    enum tri_event_code code = event->code = byte % TRI_CODE_NEW_P;
    const struct tri_decode_plan *plan = &decoder->plans[code];
    if (!plan->known)
        return fault(decoder, _("no event has code %u; a newer Tricolor may have written it"),
                     code);
    if (!get_p_and_time(decoder, byte & TRI_CODE_NEW_P, plan->timed))
        return false;
    event->p = decoder->p;
    event->time = decoder->time;

    unsigned i = 0, steps = 1;
    if (plan->is_batch) {
        if (!get_batch(decoder, event, code))
            return false;
        i = 2;
        steps = tri_count_bits(event->field[1]);
    }
    decoder->steps += plan->step ? steps : 0;
    for (; i < plan->field_count; i++)
        if (!get_field(decoder, event, code, i, plan->kind[i]))
            return false;
    return !plan->needs_second_look || second_look(decoder, event);
}

size_t tri_decoder_run(struct tri_decoder *decoder, struct tri_event *events, size_t count)
{
    size_t done = 0;
    while (done < count && get_event(decoder, &events[done]))
        done++;
    return done;
}

bool tri_decoder_finish(struct tri_decoder *decoder, const struct tri_chunk_header *header)
{
    for (unsigned i = 0; i < TRI_COLUMNS; i++)
        if (decoder->columns[i].at != decoder->columns[i].end)
            return fault(decoder, _("a column holds more than its events use"));
    return decoder->steps == header->steps ||
           fault(decoder, _("it does not hold as many steps as its header says"));
}
