/* samples/explain.h: explain a Go heap. It is here, above the collector, because the markers are
 * compared by really running them. */
#pragma once

#include "trace/go/heapdump.h"
#include "trace/heap/explanation.h"

/* Returns an array that owns its struct tri_heap_table: size classes, span occupancy, retaining
 * roots, chains and markers. Any thread may call it; it takes seconds on a large dump. */
GPtrArray *tri_explain_dump(const struct tri_go_dump *dump, GCancellable *cancellable,
                            GError **error);
