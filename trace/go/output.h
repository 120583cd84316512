/* trace/go/output.h: the recording that a Go program's file becomes.
 *
 * What the file does not tell is 0, or TRI_NO_BOUND for a goal or a trigger. Nothing is written
 * before tri_go_begin(), so a file with nothing to read fails to open. */
#pragma once

#include "trace/read/input.h"
#include "trace/replay/state.h"
#include "trace/write/encoder.h"

struct tri_go_output {
    int fd;
    struct tri_encoder *encoder;
    uint64_t time; /* of the events that come next; the encoder does not let it fall */
    unsigned procs;
    uint64_t heap_live;
    /* heapLive counts whole spans, and falls when part of one is given back unused. The total
     * that is reported is the highest so far, so that it never falls. */
    int64_t allocated, most_allocated;
};

/* An event without fields takes a single 0. */
#define TRI_GO_EMIT(output, p, CODE, ...) \
    tri_encoder_add((output)->encoder,    \
                    &(struct tri_event){TRI_EV_##CODE, p, (output)->time, {__VA_ARGS__}, nullptr})

void tri_go_begin(struct tri_go_output *output, enum tri_format source, uint64_t cycles_before);

/* Ends the recording: whole, or cut short so that its reader asks for the cause. */
void tri_go_end(struct tri_go_output *output, bool whole);

/* True once the reader has gone away. */
bool tri_go_is_unread(const struct tri_go_output *output);

/* GOMAXPROCS can change; the recording has the highest. */
void tri_go_procs(struct tri_go_output *output, unsigned procs);
void tri_go_note(struct tri_go_output *output, const char *text);
void tri_go_label(struct tri_go_output *output, uint64_t number, const char *text);

/* A reading of heapLive. Its growth since the last counts as allocation. */
void tri_go_heap_live(struct tri_go_output *output, int p, uint64_t heap_live);

/* The events of the first pause, and of the last up to the pacer's commit. */
void tri_go_begin_cycle(struct tri_go_output *output, int p, uint64_t cycle,
                        enum tri_trigger trigger);
void tri_go_end_cycle(struct tri_go_output *output, int p, const struct tri_cycle_totals *totals);
void tri_go_commit(struct tri_go_output *output, int p, const struct tri_pacer_commit *commit);
