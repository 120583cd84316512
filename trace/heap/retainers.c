/* trace/heap/retainers.c: what keeps the most memory alive. No byte is counted in two rows. */
#include <glib/gi18n.h>

#include "trace/heap/tables.h"

enum { MOST_ROWS = 10 };
enum { OBJECTS, BYTES };

struct tri_heap_table *tri_heap_retainers(const struct tri_heap_graph *graph)
{
    g_autofree uint32_t *keepers = tri_heap_keepers(graph);
    g_autofree uint32_t *objects = g_new0(uint32_t, graph->node_count);
    g_autofree uint64_t *bytes = g_new0(uint64_t, graph->node_count);
    for (uint32_t node = graph->first_object; node < graph->node_count; node++) {
        objects[keepers[node]]++;
        bytes[keepers[node]] += tri_heap_object(graph, node)->size;
    }

    struct tri_heap_table *table =
        tri_heap_table_new("retainers", _("What retains the most"), _("Retained by"));
    tri_heap_table_add_column(table, "objects", _("Objects"), TRI_HEAP_COUNT);
    tri_heap_table_add_column(table, "bytes", _("Bytes"), TRI_HEAP_BYTES);
    table->main_column = BYTES;

    uint32_t best[MOST_ROWS];
    size_t count = tri_heap_rank(bytes, graph->node_count, best, MOST_ROWS);
    uint64_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t *values = tri_heap_table_add_row(table, tri_heap_node_key(graph, best[i]),
                                                  tri_heap_node_label(graph, best[i]));
        values[OBJECTS] = objects[best[i]];
        values[BYTES] = bytes[best[i]];
        listed += values[BYTES];
    }
    table->reading = g_strdup_printf(
        _("A row is what would become garbage without that root, or without an object that "
          "several roots share. These rows hold %.0f%% of the live bytes. A dump has no names for "
          "globals; “go tool nm -n PROGRAM” lists them by address."),
        tri_heap_percent(listed, graph->dump->reachable_bytes));
    return table;
}
