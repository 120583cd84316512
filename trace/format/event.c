/* trace/format/event.c: events.def and the vocabularies as data. */
#include "trace/format/event.h"

/* clang-format off */
#define WORD_OF(id, word, ...) word,
#define DEFINE_VOCABULARY(name, LIST) \
    static const char *const name##_list[] = {LIST(WORD_OF)}; \
    const struct tri_words name##_words = {sizeof name##_list / sizeof(char *), name##_list};
TRI_VOCABULARIES(DEFINE_VOCABULARY)

#define ENDS_OF(id, word, from, to) {from, to},
const struct tri_edge_ends tri_edge_ends[] = {TRI_EDGES(ENDS_OF)};

enum { QUIET = 0, STEP = TRI_EVENT_STEP, TIMED = TRI_EVENT_TIMED };

#define COUNT(name) {name, TRI_FIELD_COUNT, nullptr}
#define FLAG(name) {name, TRI_FIELD_FLAG, nullptr}
#define WORD(name, vocabulary) {name, TRI_FIELD_WORD, &vocabulary##_words}
#define P(name) {name, TRI_FIELD_P, nullptr}
#define NS(name) {name, TRI_FIELD_NS, nullptr}
#define REAL(name) {name, TRI_FIELD_REAL, nullptr}
#define SIGNED(name) {name, TRI_FIELD_SIGNED, nullptr}
#define BYTES(name) {name, TRI_FIELD_BYTES, nullptr}
#define ID(name) {name, TRI_FIELD_ID, nullptr}
#define G(name) {name, TRI_FIELD_G, nullptr}
#define SPAN(name) {name, TRI_FIELD_SPAN, nullptr}
#define OBJECT(name) {name, TRI_FIELD_OBJECT, nullptr}
#define BITS(name) {name, TRI_FIELD_BITS, nullptr}
#define TEXT(name) {name, TRI_FIELD_TEXT, nullptr}

#define COUNT_FIELDS(...) \
    (sizeof(struct tri_field_spec[]){{}, __VA_ARGS__} / sizeof(struct tri_field_spec) - 1)

const struct tri_event_spec tri_event_specs[TRI_EVENT_CODES] = {
#define TRI_EVENT(code, id, name, level, flags, meaning, ...) \
    [code] = {name, meaning, TRI_LEVEL_##level, flags, COUNT_FIELDS(__VA_ARGS__), {__VA_ARGS__}},
#include "trace/format/events.def"
#undef TRI_EVENT
};
/* clang-format on */

unsigned tri_event_steps(const struct tri_event *event)
{
    const struct tri_event_spec *spec = &tri_event_specs[event->code];
    if (!(spec->flags & TRI_EVENT_STEP))
        return 0;
    if (spec->fields[1].kind == TRI_FIELD_BITS)
        return (unsigned)__builtin_popcountll(event->field[1]);
    return 1;
}
