/* Writes small execution traces, as Go's runtime would. A tick is a nanosecond. */
#pragma once

#include <glib.h>

#include "trace/go/exectrace/wire.h"

/* The strings and the stacks of every generation. */
enum {
    S_SWEEP_TERMINATION = 1,
    S_MARK_TERMINATION,
    S_START_TRACE,
    S_ASSIST_WAIT,
    S_SWEEPER_WAIT,
    S_CHAN_RECEIVE,
    S_DEDICATED,
    S_IDLE,
    S_REQUEST,
    S_PARSE,
};
enum { STACK_ALLOCATING = 1, STACK_FORCING, STACK_TIMER };

struct trace_writer {
    GByteArray *bytes, *batch;
    unsigned version;
    uint64_t generation, thread, batch_time, time;
};

struct trace_writer trace_begin(unsigned version);

/* A thread's events go into one batch until another thread has one. */
void trace_event(struct trace_writer *writer, uint64_t thread, uint64_t time, const uint64_t *event,
                 size_t count);
#define EVENT(writer, thread, time, CODE, ...)                                                \
    trace_event(writer, thread, time, (uint64_t[]){TRI_GO_##CODE __VA_OPT__(, ) __VA_ARGS__}, \
                sizeof(uint64_t[]){TRI_GO_##CODE __VA_OPT__(, ) __VA_ARGS__} / sizeof(uint64_t))

void trace_end_generation(struct trace_writer *writer);
GBytes *trace_end(struct trace_writer *writer);

/* Thread n + 1 is running G n + 1 on P n, for two Ps. */
void trace_two_ps(struct trace_writer *writer, uint64_t time);

/* A generation with one whole cycle, which is the `index`th from 0 and takes 10,000 ns. Its pauses
 * are 100 and 200 ns. G1 assists for 3000, mostly parked, and ends up on the other P. */
void trace_cycle(struct trace_writer *writer, uint64_t index, uint64_t stack);

/* After trace_two_ps(): G1 loses its P in a system call, to a thread whose clock is ahead. It goes
 * on there, and switches to a coroutine with a very high id and back. */
void trace_hand_offs(struct trace_writer *writer);
