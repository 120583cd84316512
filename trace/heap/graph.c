/* trace/heap/graph.c: build the graph, measure distances in it, and name its nodes. */
#include "trace/heap/graph.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <sys/mman.h>

#include "trace/story/label.h"

struct edge {
    uint32_t from, to;
};

struct root_list {
    GArray *roots; /* of struct tri_heap_root, by node */
    GArray *edges; /* of struct edge, to an index among the dump's objects */
};

void *tri_heap_new_scattered(size_t count, size_t size)
{
    enum { HUGE_PAGE_BYTES = 2 << 20 };
    char *memory = g_malloc0_n(count, size);
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (count * size > skipped)
        madvise(memory + skipped, count * size - skipped, MADV_HUGEPAGE);
    return memory;
}

static uint32_t add_root(struct root_list *list, struct tri_heap_root root)
{
    g_array_append_val(list->roots, root);
    return list->roots->len - 1;
}

static void add_root_edge(struct root_list *list, uint32_t root, const struct tri_go_pointer *to)
{
    g_array_append_vals(list->edges, &(struct edge){root, to->target}, 1);
}

static void list_globals(struct root_list *list, const struct tri_go_dump *dump)
{
    uint32_t finalizers = add_root(list, (struct tri_heap_root){});
    for (size_t i = 0; i < dump->global_count; i++) {
        uint64_t address = dump->global_addresses[dump->globals[i].word];
        uint32_t root =
            address ? add_root(list, (struct tri_heap_root){.address = address}) : finalizers;
        add_root_edge(list, root, &dump->globals[i]);
    }
}

static void list_goroutines(struct root_list *list, const struct tri_go_dump *dump)
{
    g_autoptr(GHashTable) by_function = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < dump->goroutine_count; i++) {
        const struct tri_go_goroutine *goroutine = &dump->goroutines[i];
        uint32_t root = GPOINTER_TO_UINT(g_hash_table_lookup(by_function, goroutine->function));
        if (!root) {
            root = add_root(list, (struct tri_heap_root){.function = goroutine->function});
            g_hash_table_insert(by_function, (char *)goroutine->function, GUINT_TO_POINTER(root));
        }
        g_array_index(list->roots, struct tri_heap_root, root).goroutines++;
        for (uint32_t j = 0; j < goroutine->roots.count; j++)
            add_root_edge(list, root, &dump->stack_roots[goroutine->roots.first + j]);
    }
}

static int compare_edges(const void *a, const void *b)
{
    const struct edge *first = a, *second = b;
    return (first->from > second->from) - (first->from < second->from);
}

static void add_edges(struct tri_heap_graph *graph, GArray *root_edges)
{
    const struct tri_go_dump *dump = graph->dump;
    uint32_t count = 0, node = TRI_HEAP_TOP + 1;
    graph->first_edge = tri_heap_new_scattered(graph->node_count + 1, sizeof(uint32_t));
    graph->edges = tri_heap_new_scattered(
        graph->first_object + root_edges->len + dump->pointer_count, sizeof(uint32_t));
    for (uint32_t root = node; root < graph->first_object; root++)
        graph->edges[count++] = root;

    g_array_sort(root_edges, compare_edges);
    for (guint i = 0; node < graph->first_object; node++) {
        graph->first_edge[node] = count;
        for (; i < root_edges->len && g_array_index(root_edges, struct edge, i).from == node; i++)
            graph->edges[count++] =
                graph->first_object + g_array_index(root_edges, struct edge, i).to;
    }

    for (; node < graph->node_count; node++) {
        graph->first_edge[node] = count;
        struct tri_go_range pointers = tri_heap_object(graph, node)->pointers;
        for (uint32_t i = pointers.first; i < pointers.first + pointers.count; i++)
            if (dump->pointers[i].target != TRI_GO_NO_OBJECT)
                graph->edges[count++] = graph->first_object + dump->pointers[i].target;
    }
    graph->first_edge[node] = count;
}

/* Breadth first, from all the roots at once. */
static void measure_distances(struct tri_heap_graph *graph)
{
    g_autofree uint32_t *queue = g_new(uint32_t, graph->node_count);
    uint32_t *nearest = graph->nearest_root = g_new0(uint32_t, graph->node_count);
    graph->distance = g_new0(uint32_t, graph->node_count);
    size_t length = 0;
    for (uint32_t root = TRI_HEAP_TOP + 1; root < graph->first_object; root++)
        queue[length++] = nearest[root] = root;

    for (size_t next = 0; next < length; next++) {
        uint32_t from = queue[next];
        for (uint32_t i = graph->first_edge[from]; i < graph->first_edge[from + 1]; i++) {
            uint32_t to = graph->edges[i];
            if (nearest[to])
                continue;
            nearest[to] = nearest[from];
            graph->distance[to] = graph->distance[from] + 1;
            queue[length++] = to;
        }
    }
}

struct tri_heap_graph *tri_heap_graph_new(const struct tri_go_dump *dump)
{
    g_autoptr(GArray) root_edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    struct root_list list = {g_array_new(FALSE, FALSE, sizeof(struct tri_heap_root)), root_edges};
    add_root(&list, (struct tri_heap_root){}); /* the top */
    list_globals(&list, dump);
    list_goroutines(&list, dump);

    struct tri_heap_graph *graph = g_new0(struct tri_heap_graph, 1);
    graph->dump = dump;
    graph->first_object = list.roots->len;
    graph->node_count = graph->first_object + (uint32_t)dump->object_count;
    graph->roots = (void *)g_array_free(list.roots, FALSE);
    add_edges(graph, root_edges);
    measure_distances(graph);
    return graph;
}

void tri_heap_graph_free(struct tri_heap_graph *graph)
{
    g_free(graph->roots);
    g_free(graph->first_edge);
    g_free(graph->edges);
    g_free(graph->nearest_root);
    g_free(graph->distance);
    g_free(graph);
}

char *tri_heap_node_key(const struct tri_heap_graph *graph, uint32_t node)
{
    if (node >= graph->first_object)
        return g_strdup_printf("object 0x%" PRIx64, tri_heap_object(graph, node)->address);
    const struct tri_heap_root *root = &graph->roots[node];
    if (root->function)
        return g_strconcat("goroutine ", root->function, nullptr);
    if (root->address)
        return g_strdup_printf("global 0x%" PRIx64, root->address);
    return g_strdup("finalizers");
}

static char *root_label(const struct tri_heap_root *root)
{
    if (root->function)
        return g_strdup_printf(
            ngettext("%1$s goroutine in %2$s", "%1$s goroutines in %2$s", root->goroutines),
            tri_label_count(root->goroutines).text, root->function);
    if (!root->address)
        return g_strdup(_("finalizers"));
    g_autofree char *address = g_strdup_printf("0x%" PRIx64, root->address);
    return g_strdup_printf(_("global at %s"), address);
}

char *tri_heap_node_label(const struct tri_heap_graph *graph, uint32_t node)
{
    char *root = root_label(&graph->roots[graph->nearest_root[node]]);
    if (node < graph->first_object)
        return root;
    g_autofree char *nearest = root;
    return g_strdup_printf(_("shared object of %1$s (%2$s, and others)"),
                           tri_label_bytes(tri_heap_object(graph, node)->size).text, nearest);
}

size_t tri_heap_rank(const uint64_t *scores, uint32_t node_count, uint32_t *best, size_t capacity)
{
    size_t count = 0;
    for (uint32_t node = TRI_HEAP_TOP + 1; node < node_count; node++) {
        if (scores[node] <= (count < capacity ? 0 : scores[best[count - 1]]))
            continue;
        size_t place = count < capacity ? count++ : count - 1;
        for (; place > 0 && scores[best[place - 1]] < scores[node]; place--)
            best[place] = best[place - 1];
        best[place] = node;
    }
    return count;
}
