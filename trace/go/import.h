/* trace/go/import.h: a Go execution trace or a gctrace log, as a recording. */
#pragma once

#include "trace/read/input.h"

/* A new reference to the events in `input`, for a reader, a player or a recording. Go's two formats
 * are converted as they are read, live from a pipe too; any other input is returned as it is.
 * Fails if nothing in the file can be read. Later damage is the problem of whoever reads that far.
 */
struct tri_input *tri_go_import(struct tri_input *input, GCancellable *cancel, GError **error);
