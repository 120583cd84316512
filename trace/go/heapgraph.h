/* trace/go/heapgraph.h: from a dump's addresses to spans, edges and reachability. */
#pragma once

#include "trace/go/heapdump.h"

/* Where the span begins that has a slot of this size at this address. */
uint64_t tri_go_span_address(uint64_t address, uint64_t size);

/* Whether `object` is a later slot of the span at `span_address`, which holds `previous`. */
bool tri_go_span_continues(uint64_t span_address, const struct tri_go_object *previous,
                           const struct tri_go_object *object);

/* Puts the spans in order. Returns one that overlaps another, or nullptr if none does. */
const struct tri_go_span *tri_go_sort_spans(struct tri_go_dump *dump);

/* Finds each pointer's target, what is reachable and what is a phantom, and adds them up. */
void tri_go_trace_heap(struct tri_go_dump *dump);
