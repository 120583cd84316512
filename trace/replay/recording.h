/* trace/replay/recording.h: a .tri with its index: snapshots to seek by, and a timeline.
 *
 * Cursors and the timeline can be used from any thread while indexing goes on, and see the steps
 * indexed so far. */
#pragma once

#include "trace/read/input.h"

struct tri_recording;

struct tri_progress {
    uint64_t steps, time; /* indexed so far */
    uint64_t ready_step;  /* where a viewer starts; 0 if none has been seen */
    int procs;
    double fraction; /* from 0 to 1; negative for a pipe that is still open */
    bool done;       /* at the end mark, at a problem, or cancelled */
};

/* Reads only the file's header. The recording takes its own reference to `input`. */
struct tri_recording *tri_recording_new(struct tri_input *input, GError **error);

/* Opens and indexes a path or "-" in one call. Damage is not a failure; ask for the problem. */
struct tri_recording *tri_recording_load(const char *path, GError **error);

struct tri_recording *tri_recording_ref(struct tri_recording *recording);
void tri_recording_unref(struct tri_recording *recording); /* the last one cancels indexing */

/* Call one of these, once. The second returns at once; poll the progress. It goes on watching a
 * file without an end mark, and if that grows, `done` and the problem are taken back. */
void tri_recording_index(struct tri_recording *recording);
void tri_recording_index_in_background(struct tri_recording *recording);

/* Stops indexing, and hangs up a pipe. What was indexed stays usable. */
void tri_recording_cancel(struct tri_recording *recording);

/* While held, nothing more is indexed. */
void tri_recording_hold(struct tri_recording *recording, bool held);

struct tri_progress tri_recording_progress(struct tri_recording *recording);

/* A copy of what cut the recording short, or nullptr. */
GError *tri_recording_problem(struct tri_recording *recording);

struct tri_input *tri_recording_input(const struct tri_recording *recording);

/* Like tri_input_save(), but a pipe that is still running, or was cancelled, is saved as a whole
 * recording: the chunks indexed so far, and an end mark. */
bool tri_recording_save(struct tri_recording *recording, const char *path, GCancellable *cancel,
                        GError **error);

typedef struct tri_recording TriRecording;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriRecording, tri_recording_unref)
