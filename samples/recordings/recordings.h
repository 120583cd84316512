/* samples/recordings/recordings.h: one real file of each kind that Go programs write, compiled in.
 * The program in orders/ wrote them. */
#pragma once

#include "trace/read/input.h"

struct tri_shipped_recording {
    const char *name;            /* as the command line takes it */
    const char *title, *summary; /* to be translated */
    const char *file;
};

enum { TRI_SHIPPED_RECORDINGS = 3 };

extern const struct tri_shipped_recording tri_shipped_recordings[TRI_SHIPPED_RECORDINGS];

/* nullptr if none has this name, or if a file has it too. */
const struct tri_shipped_recording *tri_shipped_recording_find(const char *name);

/* Like tri_input_open(), but takes the name of a shipped recording as well. */
struct tri_input *tri_open_file_or_shipped(const char *path, GCancellable *cancel, GError **error);
