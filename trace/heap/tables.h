/* trace/heap/tables.h: the tables that follow from a dump alone. */
#pragma once

#include "trace/heap/explanation.h"
#include "trace/heap/graph.h"

struct tri_heap_table *tri_heap_size_classes(const struct tri_go_dump *dump);
struct tri_heap_table *tri_heap_occupancy(const struct tri_go_dump *dump);
struct tri_heap_table *tri_heap_retainers(const struct tri_heap_graph *graph);
struct tri_heap_table *tri_heap_chains(const struct tri_heap_graph *graph);

static inline double tri_heap_percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}
