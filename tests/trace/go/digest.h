/* Imports a Go program's file, and sums up the events that come out. */
#pragma once

#include "trace/go/import.h"
#include "trace/replay/player.h"

struct digest {
    uint64_t cycles, pauses, pause_ns, assists, assist_ns, heap_peak;
    uint64_t triggers[TRI_TRIGGER_FORCED + 1];
    uint64_t gaps[TRI_GAP_INTERLEAVED + 1], left_out[TRI_GAP_INTERLEAVED + 1];
    int procs;
    GString *events; /* a line each, as "TIME P EVENT" */
    GError *error;   /* from opening, if there are no events, or else from reading */
};

/* Fails the test if pauses, workers, assists or Gs do not begin and end in turn. */
struct digest *digest_input(struct tri_input *input);

/* From an input called "test". */
struct digest *digest_bytes(const void *bytes, size_t size);
void digest_free(struct digest *digest);

void assert_event(const struct digest *digest, const char *text);
void assert_problem(const struct digest *digest, enum tri_read_error code, const char *text);

typedef struct digest Digest;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, digest_free)
