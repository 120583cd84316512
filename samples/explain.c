/* samples/explain.c: the tables of trace/heap, and a race of the two markers over the same heap. */
#include "samples/explain.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "samples/reenact.h"
#include "trace/heap/tables.h"
#include "trace/read/reader.h"

enum { TIMED_CYCLES = 5, ENOUGH_NS = 50000000 }; /* a long cycle is steady enough by itself */
enum { CYCLE_NS, VISITS };

struct trial {
    int recording; /* for one more cycle, after the timed ones; or -1 */
    int64_t cycle_ns;
    uint64_t span_scans, span_scan_objects;
};

static void run_trial(struct tri_g *g, void *arg)
{
    struct trial *trial = arg;
    trial->cycle_ns = INT64_MAX; /* the fastest counts, as the least disturbed */
    int64_t deadline = tri_now(tri_heap_of(g)) + ENOUGH_NS;
    for (size_t i = 0; i < TIMED_CYCLES && tri_now(tri_heap_of(g)) < deadline; i++) {
        int64_t began = tri_now(tri_heap_of(g));
        tri_collect(g);
        int64_t duration = tri_now(tri_heap_of(g)) - began;
        trial->cycle_ns = MIN(trial->cycle_ns, duration);
    }

    struct tri_error error;
    if (trial->recording >= 0 &&
        tri_record_start(g, trial->recording, TRI_DETAIL_OBJECTS, &error)) {
        tri_collect(g);
        tri_record_stop(g); /* its reader will tell if it is incomplete */
    }
}

/* With one P the counts do not depend on luck, and Go does not follow pointers within a span. */
static bool try_marker(const struct tri_go_dump *dump, enum tri_marker marker, struct trial *trial,
                       GCancellable *cancellable, GError **error)
{
    struct tri_settings settings;
    tri_settings_init(&settings);
    settings.procs = 1;
    settings.marker = marker;
    settings.follow_in_span = false;
    return !g_cancellable_set_error_if_cancelled(cancellable, error) &&
           tri_reenact_and(run_trial, trial, dump, &settings, error);
}

static bool count_span_scans(struct trial *trial, GCancellable *cancellable, GError **error)
{
    g_autoptr(TriInput) input =
        tri_input_open_fd(trial->recording, _("the markers' recording"), cancellable, error);
    g_autoptr(TriReader) reader = input ? tri_reader_new(input, cancellable, error) : nullptr;
    if (!reader)
        return false;
    for (const struct tri_event *event; (event = tri_reader_next(reader));) {
        if (event->code == TRI_EV_SPAN_SCAN) {
            trial->span_scans++;
            trial->span_scan_objects += event->field[2];
        }
    }
    const GError *problem = tri_reader_problem(reader);
    if (problem)
        g_propagate_error(error, g_error_copy(problem));
    return !problem;
}

static bool try_green_tea(const struct tri_go_dump *dump, struct trial *trial,
                          GCancellable *cancellable, GError **error)
{
    trial->recording = tri_spool_new(error);
    if (trial->recording < 0)
        return false;
    if (try_marker(dump, TRI_GREEN_TEA, trial, cancellable, error))
        return count_span_scans(trial, cancellable, error);
    close(trial->recording);
    return false;
}

/* Either marker scans each live object that has pointer slots once: alone, or with its span. */
static void add_marker(struct tri_heap_table *table, const char *key, const char *label,
                       const struct trial *trial, uint64_t scanned)
{
    uint64_t *values = tri_heap_table_add_row(table, g_strdup(key), g_strdup(label));
    values[CYCLE_NS] = (uint64_t)trial->cycle_ns;
    values[VISITS] = scanned - trial->span_scan_objects + trial->span_scans;
}

static struct tri_heap_table *compare_markers(const struct tri_go_dump *dump,
                                              GCancellable *cancellable, GError **error)
{
    struct trial by_object = {.recording = -1}, by_span = {};
    if (!try_marker(dump, TRI_OBJECT_MARKER, &by_object, cancellable, error) ||
        !try_green_tea(dump, &by_span, cancellable, error))
        return nullptr;
    uint64_t scanned = 0;
    for (size_t i = 0; i < dump->object_count; i++)
        scanned += dump->objects[i].reachable && dump->objects[i].pointers.count;

    struct tri_heap_table *table =
        tri_heap_table_new("markers", _("Green Tea against object marking"), _("Marker"));
    tri_heap_table_add_column(table, "cycle_ns", _("Cycle"), TRI_HEAP_NS);
    tri_heap_table_add_column(table, "visits", _("Queue entries"), TRI_HEAP_COUNT);
    add_marker(table, "object", _("object by object"), &by_object, scanned);
    add_marker(table, "green-tea", _("Green Tea"), &by_span, scanned);
    table->reading = g_strdup_printf(
        _("A re-enactment: Tricolor collected a copy of this heap both ways, on one P. Green Tea "
          "queued %1$.0f%% of the objects to scan by span, and found %2$.1f of them in a span on "
          "average; near 1, it gains nothing. The times are Tricolor's on this machine, not Go's."),
        tri_heap_percent(by_span.span_scan_objects, scanned),
        (double)by_span.span_scan_objects / (double)MAX(by_span.span_scans, 1));
    return table;
}

static void add_graph_tables(GPtrArray *tables, const struct tri_go_dump *dump)
{
    g_autoptr(TriHeapGraph) graph = tri_heap_graph_new(dump);
    g_ptr_array_add(tables, tri_heap_retainers(graph));
    g_ptr_array_add(tables, tri_heap_chains(graph));
}

GPtrArray *tri_explain_dump(const struct tri_go_dump *dump, GCancellable *cancellable,
                            GError **error)
{
    g_autoptr(GPtrArray) tables =
        g_ptr_array_new_with_free_func((GDestroyNotify)tri_heap_table_free);
    add_graph_tables(tables, dump);
    struct tri_heap_table *markers = compare_markers(dump, cancellable, error);
    if (!markers)
        return nullptr;
    g_ptr_array_add(tables, markers);
    g_ptr_array_add(tables, tri_heap_occupancy(dump));
    g_ptr_array_add(tables, tri_heap_size_classes(dump));
    return g_steal_pointer(&tables);
}
