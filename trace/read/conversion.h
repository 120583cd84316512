/* trace/read/conversion.h: run a converter on a thread, with its output in a pipe. */
#pragma once

#include "trace/read/input.h"

struct tri_conversion;

/* The caller gets the reading end of the pipe in `output`, and closes it before the free. */
struct tri_conversion *tri_conversion_start(struct tri_input *origin, tri_converter *convert,
                                            int *output, GError **error);
void tri_conversion_free(struct tri_conversion *conversion);

struct tri_input *tri_conversion_origin(const struct tri_conversion *conversion);

/* Once the output has ended: sets `error` if the converter did. */
void tri_conversion_tell_failure(struct tri_conversion *conversion, GError **error);
