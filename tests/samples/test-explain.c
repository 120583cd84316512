/* The explanation of a heap: on dumps whose answers are known, and against brute force. */
#include "core/heap/heap.h"
#include "samples/explain.h"
#include "tests/samples/dump-writer.h"
#include "trace/heap/tables.h"

static GPtrArray *explain(const struct tri_go_dump *dump)
{
    g_autoptr(GError) error = nullptr;
    GPtrArray *tables = tri_explain_dump(dump, nullptr, &error);
    g_assert_no_error(error);
    return tables;
}

static const struct tri_heap_table *table_of(const GPtrArray *tables, const char *key)
{
    for (size_t i = 0; i < tables->len; i++)
        if (g_str_equal(((struct tri_heap_table *)tables->pdata[i])->key, key))
            return tables->pdata[i];
    g_error("there is no table %s", key);
}

/* The sum of a column, over the row with this key or over all rows. */
static uint64_t sum_of(const struct tri_heap_table *table, const char *row_key, const char *key)
{
    size_t column = 0;
    while (!g_str_equal(table->columns[column].key, key))
        column++;
    uint64_t sum = 0;
    for (size_t i = 0; i < table->rows->len; i++) {
        const struct tri_heap_row *row = &g_array_index(table->rows, struct tri_heap_row, i);
        if (!row_key || g_str_equal(row->key, row_key))
            sum += row->values[column];
    }
    return sum;
}

static void dump_list(struct dump_writer *writer, uint64_t address, size_t length)
{
    for (size_t i = 0; i < length; i++, address += 16)
        dump_object(writer, address, 16, SLOTS({0, i + 1 < length ? address + 16 : 0}));
}

/* A global holds a list of ten. Two workers hold an object each, which both lead to a third that
 * the main goroutine holds too. One object beside those is garbage. */
static void test_known_heap(void)
{
    const uint64_t own = HEAP + PAGE, shared = HEAP + 2 * PAGE;
    struct dump_writer writer = dump_begin("go1.19", 8, false);
    dump_list(&writer, HEAP, 10);
    for (uint64_t i = 0; i < 3; i++)
        dump_object(&writer, own + 48 * i, 48, SLOTS({0, shared}));
    dump_object(&writer, shared, 4096, NO_SLOTS);
    for (uint64_t i = 0; i < 3; i++) {
        dump_goroutine(&writer, i + 1, 0);
        dump_frame(&writer, i < 2 ? "main.work" : "main.main",
                   SLOTS({0, i < 2 ? own + 48 * i : shared}));
    }
    dump_globals(&writer, SLOTS({1, 0}, {3, HEAP}));
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
    g_autoptr(GPtrArray) tables = explain(dump);

    const struct tri_heap_table *retainers = table_of(tables, "retainers");
    const struct tri_heap_row *rows = (void *)retainers->rows->data;
    g_assert_cmpuint(retainers->rows->len, ==, 3);
    g_assert_cmpstr(rows[0].label, ==,
                    "shared object of 4 KiB (1 goroutine in main.main, and others)");
    g_assert_cmpstr(rows[1].label, ==, "global at 0x5018");
    g_assert_cmpstr(rows[2].label, ==, "2 goroutines in main.work");
    g_assert_cmpuint(sum_of(retainers, "global 0x5018", "bytes"), ==, 160);
    g_assert_cmpuint(sum_of(retainers, "goroutine main.work", "objects"), ==, 2);
    g_assert_cmpuint(sum_of(table_of(tables, "chains"), "global 0x5018", "length"), ==, 10);

    const struct tri_heap_table *classes = table_of(tables, "size_classes");
    g_assert_cmpuint(sum_of(classes, "48", "live_bytes"), ==, 96);
    g_assert_cmpuint(sum_of(classes, "48", "dead_bytes"), ==, 48);
    g_assert_cmpuint(sum_of(classes, "48", "free_bytes"), ==, PAGE - 144);
    g_assert_cmpuint(sum_of(table_of(tables, "occupancy"), "10", "spans"), ==, 2);
    g_assert_cmpuint(sum_of(table_of(tables, "occupancy"), "50", "spans"), ==, 1);

    /* Each node of the list queues its span anew; the workers' two objects go together. */
    g_assert_cmpuint(sum_of(table_of(tables, "markers"), "object", "visits"), ==, 12);
    g_assert_cmpuint(sum_of(table_of(tables, "markers"), "green-tea", "visits"), ==, 11);
}

static void test_empty_heap(void)
{
    struct dump_writer writer = dump_begin("go1.26.2", 8, false);
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
    g_autoptr(GPtrArray) tables = explain(dump);
    for (size_t i = 0; i < tables->len; i++)
        g_assert_null(strstr(((struct tri_heap_table *)tables->pdata[i])->reading, "nan"));
    g_assert_cmpuint(table_of(tables, "retainers")->rows->len, ==, 0);
    g_assert_cmpuint(sum_of(table_of(tables, "markers"), nullptr, "visits"), ==, 0);
}

static void test_long_list(void)
{
    enum { LENGTH = 300000 };
    struct dump_writer writer = dump_begin("go1.19", 8, false);
    dump_list(&writer, HEAP, LENGTH);
    dump_globals(&writer, SLOTS({0, HEAP}));
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
    g_autoptr(TriHeapGraph) graph = tri_heap_graph_new(dump);
    g_autoptr(TriHeapTable) chains = tri_heap_chains(graph);
    g_autoptr(TriHeapTable) retainers = tri_heap_retainers(graph);
    g_assert_cmpuint(sum_of(chains, nullptr, "length"), ==, LENGTH);
    g_assert_cmpuint(sum_of(retainers, "global 0x5000", "objects"), ==, LENGTH);
}

static void test_span_lengths_are_the_collectors(void)
{
    struct dump_writer writer = dump_begin("go1.26.2", 8, false);
    for (size_t i = 1; i < SIZE_CLASSES; i++)
        dump_object(&writer, HEAP + 16 * PAGE * i, size_classes[i].bytes, NO_SLOTS);
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
    g_autoptr(TriHeapTable) classes = tri_heap_size_classes(dump);
    for (size_t i = 1; i < SIZE_CLASSES; i++) {
        g_autofree char *key = g_strdup_printf("%u", (unsigned)size_classes[i].bytes);
        g_assert_cmpuint(sum_of(classes, key, "dead_bytes") + sum_of(classes, key, "free_bytes"),
                         ==, size_classes[i].pages * PAGE);
    }
}

static void reach(const struct tri_heap_graph *graph, uint32_t node, bool *seen)
{
    if (seen[node])
        return;
    seen[node] = true;
    for (uint32_t i = graph->first_edge[node]; i < graph->first_edge[node + 1]; i++)
        reach(graph, graph->edges[i], seen);
}

static struct tri_go_dump *random_dump(GRand *random)
{
    int count = g_rand_int_range(random, 1, 40), choices = count * g_rand_int_range(random, 1, 3);
    uint64_t to[3];
    struct dump_writer writer = dump_begin("go1.19", 8, false);
    for (int i = 0; i <= count; i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(to); j++)
            to[j] = HEAP + 32 * g_rand_int_range(random, 0, choices);
        if (i < count)
            dump_object(&writer, HEAP + 32 * i, 32, SLOTS({0, to[0]}, {1, to[1]}, {2, to[2]}));
    }
    dump_globals(&writer, SLOTS({0, to[0]}, {1, to[1]}));
    return dump_end_and_read(&writer);
}

/* A keeper is the node whose removal loses an object, and is itself lost by no other's. */
static void test_keepers_against_removal(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(TriGoDump) dump = random_dump(random);
        g_autoptr(TriHeapGraph) graph = tri_heap_graph_new(dump);
        g_autofree uint32_t *keepers = tri_heap_keepers(graph);
        for (uint32_t removed = 1; removed < graph->node_count; removed++) {
            bool seen[64] = {};
            seen[removed] = true;
            reach(graph, TRI_HEAP_TOP, seen);
            for (uint32_t node = graph->first_object; node < graph->node_count; node++) {
                bool live = tri_heap_object(graph, node)->reachable;
                g_assert_cmpint(keepers[node] != TRI_HEAP_TOP, ==, live);
                if (live && node != removed && keepers[removed] == removed)
                    g_assert_cmpint(keepers[node] == removed, ==, !seen[node]);
                if (keepers[node] == node)
                    g_assert_true(seen[node]);
            }
        }
    }
}

static void check_totals(const struct tri_go_dump *dump, struct expected expected)
{
    g_autoptr(GPtrArray) tables = explain(dump);
    const char *const whole[] = {"size_classes", "occupancy"};
    for (size_t i = 0; i < G_N_ELEMENTS(whole); i++) {
        const struct tri_heap_table *table = table_of(tables, whole[i]);
        g_assert_cmpuint(sum_of(table, nullptr, "live_objects"), ==, expected.reachable_objects);
        g_assert_cmpuint(sum_of(table, nullptr, "live_bytes"), ==, expected.reachable_bytes);
    }
    g_assert_cmpuint(sum_of(table_of(tables, "retainers"), nullptr, "bytes"), <=,
                     expected.reachable_bytes);
    g_assert_cmpuint(sum_of(table_of(tables, "markers"), "green-tea", "visits"), <,
                     sum_of(table_of(tables, "markers"), "object", "visits"));
}

static void test_corpus(void)
{
    for_each_corpus_dump(check_totals);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/explain/known-heap", test_known_heap);
    g_test_add_func("/explain/empty-heap", test_empty_heap);
    g_test_add_func("/explain/long-list", test_long_list);
    g_test_add_func("/explain/span-lengths", test_span_lengths_are_the_collectors);
    g_test_add_func("/explain/keepers", test_keepers_against_removal);
    g_test_add_func("/explain/corpus", test_corpus);
    return g_test_run();
}
