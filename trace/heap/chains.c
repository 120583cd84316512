/* trace/heap/chains.c: the longest chains of pointers, which limit parallel marking.
 *
 * A chain is the shortest way to an object, since a marker may be lucky and take that. */
#include <glib/gi18n.h>

#include "trace/heap/tables.h"
#include "trace/story/label.h"

enum { MOST_ROWS = 5 };

static char *describe(uint64_t longest, uint64_t objects)
{
    if (longest == 0)
        return g_strdup(_("Nothing in this heap is reachable."));
    return g_strdup_printf(
        _("An object can be marked only after one that points to it, so a chain is marked one "
          "object at a time, however many workers there are. The longest has a length of %1$s. "
          "Counting in objects, parallel marking of this heap can be at most %2$s times as fast "
          "as one worker."),
        tri_label_count(longest).text, tri_label_count((objects + longest - 1) / longest).text);
}

struct tri_heap_table *tri_heap_chains(const struct tri_heap_graph *graph)
{
    g_autofree uint64_t *longest = g_new0(uint64_t, graph->first_object);
    for (uint32_t node = graph->first_object; node < graph->node_count; node++) {
        uint32_t root = graph->nearest_root[node];
        longest[root] = MAX(longest[root], graph->distance[node]);
    }

    struct tri_heap_table *table =
        tri_heap_table_new("chains", _("The longest chains"), _("Starts at"));
    tri_heap_table_add_column(table, "length", _("Length"), TRI_HEAP_COUNT);
    uint32_t best[MOST_ROWS];
    size_t count = tri_heap_rank(longest, graph->first_object, best, MOST_ROWS);
    for (size_t i = 0; i < count; i++)
        *tri_heap_table_add_row(table, tri_heap_node_key(graph, best[i]),
                                tri_heap_node_label(graph, best[i])) = longest[best[i]];
    table->reading = describe(count ? longest[best[0]] : 0, graph->dump->reachable_objects);
    return table;
}
