/* trace/format/event.h: what an event is, and the table that describes each kind. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "trace/format/vocabulary.h"

enum {
    TRI_EVENT_CODES = 128,
    TRI_MAX_FIELDS = 10,
    TRI_MAX_TEXT = 1000,
    TRI_NO_P = -1,
    /* A span is named by its first page, an object by span << 10 | slot. Page 0 is never used. */
    TRI_PAGE_BYTES = 8192,
    TRI_SLOT_BITS = 10,
    TRI_MAX_SLOTS = 1 << TRI_SLOT_BITS,
    TRI_OBLET_BYTES = 128 << 10,
};

enum tri_event_code {
#define TRI_EVENT(code, id, ...) TRI_EV_##id = (code),
#include "trace/format/events.def"
#undef TRI_EVENT
};

enum tri_level { TRI_LEVEL_PHASES, TRI_LEVEL_OBJECTS, TRI_LEVEL_GRAPH };
enum tri_event_flag { TRI_EVENT_STEP = 1, TRI_EVENT_TIMED = 2 };

enum tri_field_kind {
    TRI_FIELD_COUNT,
    TRI_FIELD_FLAG,
    TRI_FIELD_WORD,
    TRI_FIELD_P,
    TRI_FIELD_NS,
    TRI_FIELD_REAL, /* the bits of a double */
    TRI_FIELD_SIGNED,
    TRI_FIELD_BYTES,
    TRI_FIELD_ID,
    TRI_FIELD_G,
    TRI_FIELD_SPAN,
    TRI_FIELD_OBJECT,
    TRI_FIELD_BITS,
    TRI_FIELD_TEXT, /* the length of the event's text; always the last field */
};

struct tri_field_spec {
    const char *name;
    enum tri_field_kind kind;
    const struct tri_words *words; /* for TRI_FIELD_WORD */
};

struct tri_event_spec {
    const char *name; /* nullptr if no event has this code */
    const char *meaning;
    enum tri_level level;
    unsigned flags;
    unsigned field_count;
    struct tri_field_spec fields[TRI_MAX_FIELDS];
};

extern const struct tri_event_spec tri_event_specs[TRI_EVENT_CODES];

struct tri_event {
    enum tri_event_code code;
    int p;
    uint64_t time; /* ns since the heap was made; the last timed event's, if this one is not */
    uint64_t field[TRI_MAX_FIELDS];
    const char *text; /* not terminated */
};

/* How many steps of a replay the event unfolds into. */
unsigned tri_event_steps(const struct tri_event *event);

static inline bool tri_event_has_text(const struct tri_event_spec *spec)
{
    return spec->field_count && spec->fields[spec->field_count - 1].kind == TRI_FIELD_TEXT;
}

static inline uint64_t tri_object_id(uint64_t span, uint64_t slot)
{
    return span << TRI_SLOT_BITS | slot;
}

static inline uint64_t tri_object_span(uint64_t object)
{
    return object >> TRI_SLOT_BITS;
}

static inline unsigned tri_object_slot(uint64_t object)
{
    return (unsigned)(object % TRI_MAX_SLOTS);
}

static inline uint64_t tri_field_from_real(double real)
{
    uint64_t field;
    memcpy(&field, &real, sizeof field);
    return field;
}

static inline double tri_field_to_real(uint64_t field)
{
    double real;
    memcpy(&real, &field, sizeof real);
    return real;
}
