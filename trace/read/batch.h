/* trace/read/batch.h: counting and unfolding the steps of an event, inline for the inner loops. */
#pragma once

#include "trace/format/event.h"

/* Without a target option, the builtin is a library call on x86-64. This adds up the bits in
 * pairs, nibbles and bytes. */
static inline unsigned tri_count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (unsigned)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

static inline bool tri_is_batch(const struct tri_event *event)
{
    return tri_event_specs[event->code].fields[1].kind == TRI_FIELD_BITS;
}

/* tri_event_steps(), inline. */
static inline unsigned tri_steps_of(const struct tri_event *event)
{
    if (!(tri_event_specs[event->code].flags & TRI_EVENT_STEP))
        return 0;
    return tri_is_batch(event) ? tri_count_bits(event->field[1]) : 1;
}

/* The object of the last step that a batch, not empty, unfolds into. */
static inline uint64_t tri_batch_last(const struct tri_event *event)
{
    return event->field[0] + 63 - (unsigned)__builtin_clzll(event->field[1]);
}

/* The lowest `count` of the bits that are set. */
static inline uint64_t tri_lowest_bits(uint64_t bits, uint64_t count)
{
    uint64_t rest = bits;
    for (; count > 0 && rest; count--)
        rest &= rest - 1;
    return bits ^ rest;
}
