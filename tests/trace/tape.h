/* tests/trace/tape.h: write a recording event by event, with the real encoder. */
#pragma once

#include "trace/replay/cursor.h"
#include "trace/write/encoder.h"

struct tape {
    int fd;
    struct tri_encoder *encoder;
    uint64_t time, steps; /* each event is TAPE_TICK ns after the last */
};

enum { TAPE_TICK = 10 };

#define OBJECT(span, slot) ((uint64_t)(span) << TRI_SLOT_BITS | (slot))

/* Each returns the number of steps so far. */
#define PUT(tape, on, id, ...) \
    tape_put(tape, (struct tri_event){.code = TRI_EV_##id, .p = (on), .field = {__VA_ARGS__}})
uint64_t tape_put(struct tape *tape, struct tri_event event);
void tape_setting(struct tape *tape, const char *text);
void tape_name(struct tape *tape, enum tri_named what, uint64_t which, const char *name);

struct tape tape_new(void);
struct tape tape_on(int fd);

/* Each ends the tape. */
GBytes *tape_bytes(struct tape *tape);
struct tri_input *tape_input(struct tape *tape);
struct tri_recording *tape_recording(struct tape *tape);

/* An input named "test" with this content. */
struct tri_input *input_of(const void *bytes, size_t size, GError **error);
struct tri_recording *recording_of(struct tri_input *input); /* indexed */

/* Events of every kind with fields within the limits, about so few things that they collide.
 * They follow none of the collector's rules. */
void tape_put_noise(struct tape *tape, GRand *random, unsigned events);
