/* cli/subject.h: the file that a command works on: a recording, or something to make one from. */
#pragma once

#include "lessons/scenario.h"
#include "trace/go/heapdump.h"
#include "trace/read/input.h"

/* One of the last three is set. */
struct cli_subject {
    char *name;
    struct tri_input *recording;
    struct tri_scenario *scenario;
    struct tri_go_dump *dump;
};

/* `path` is a file, "-", or the name of a shipped scenario. */
struct cli_subject *cli_subject_open(const char *path, GError **error);
void cli_subject_free(struct cli_subject *subject);

/* Runs a scenario or a dump, recording to `trace_fd` unless that is -1. Fills in `stats` and
 * returns an exit status; all that went wrong has been said. */
int cli_subject_run(const struct cli_subject *subject, const GPtrArray *chosen, int trace_fd,
                    struct tri_stats *stats);

/* A reference to the recording, which is made now if need be; nullptr after a message. */
struct tri_input *cli_subject_recording(const struct cli_subject *subject);
struct tri_input *cli_open_recording(const char *path);

typedef struct cli_subject CliSubject;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CliSubject, cli_subject_free)
