/* Marking copies of Go heaps with the real collector. */
#include "samples/reenact.h"
#include "tests/samples/dump-writer.h"
#include "trace/read/reader.h"

static struct tri_settings settings_for(enum tri_driver driver, enum tri_marker marker)
{
    struct tri_settings settings;
    tri_settings_init(&settings);
    settings.procs = 2;
    settings.driver = driver;
    settings.marker = marker;
    settings.checkmark = true;
    return settings;
}

static struct tri_stats reenact(const struct tri_go_dump *dump, struct tri_settings settings)
{
    struct tri_stats stats;
    g_autoptr(GError) error = nullptr;
    tri_reenact(dump, &settings, &stats, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(stats.cycles, ==, 1);
    return stats;
}

static void check_marked(const struct tri_go_dump *dump, struct expected expected)
{
    for (unsigned variant = 0; variant < 4; variant++) {
        struct tri_stats stats =
            reenact(dump, settings_for(variant & 1 ? TRI_SEEDED : TRI_THREADED,
                                       variant & 2 ? TRI_OBJECT_MARKER : TRI_GREEN_TEA));
        g_assert_cmpuint(stats.marked_objects, ==, expected.reachable_objects);
        g_assert_cmpuint(stats.goroutines, >, expected.goroutines);
        /* Older and narrower objects move to the size class that Go 1.26 on 64 bits gives them. */
        if (dump->release >= TRI_GO_HEADERS_RELEASE && dump->word_size == 8)
            g_assert_cmpuint(stats.marked_bytes, ==, expected.reachable_bytes);
    }
}

static void test_corpus(void)
{
    for_each_corpus_dump(check_marked);
}

/* A chain through each kind of size, from the last word of one object to the last byte of the
 * next. Each link has a neighbour that is garbage. */
static void check_chain(const char *version, unsigned word_size)
{
    const size_t sizes[] = {8, 16, 256, 288, 512, 576, 1024, 8192, 32768, 5 * PAGE, 40 * PAGE};
    struct dump_writer writer = dump_begin(version, word_size, false);
    struct expected expected = {.goroutines = 1, .reachable_objects = 1, .reachable_bytes = 16};
    dump_object(&writer, HEAP, 16, NO_SLOTS);
    uint64_t next = HEAP + 15;
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        uint64_t address = HEAP + (i + 1) * 128 * PAGE, last_word = sizes[i] / word_size - 1;
        dump_object(&writer, address, sizes[i], SLOTS({last_word, next}));
        dump_object(&writer, address + sizes[i], sizes[i], SLOTS({last_word, address}));
        next = address + sizes[i] - 1;
        expected.reachable_objects++;
        expected.reachable_bytes += sizes[i];
    }
    dump_goroutine(&writer, 1, 0);
    dump_frame(&writer, "main.main", SLOTS({0, next}));
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
    check_marked(dump, expected);
}

static void test_every_size(void)
{
    check_chain("go1.26.2", 8);
    check_chain("go1.26.2", 4);
    check_chain("go1.19.9", 8);
}

static void test_small_objects_stay_apart(void)
{
    struct dump_writer writer = dump_begin("go1.19.9", 8, false);
    for (unsigned i = 0; i < 4; i++)
        dump_object(&writer, HEAP + 8 * i, 8, NO_SLOTS);
    dump_globals(&writer, SLOTS({0, HEAP}, {1, HEAP + 8}, {2, HEAP + 16}));
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
    check_marked(dump, (struct expected){.reachable_objects = 3});
}

static void test_empty_heap(void)
{
    struct dump_writer writer = dump_begin("go1.26.2", 8, false);
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
    check_marked(dump, (struct expected){});
}

/* Three spans of one class, with 3, 1 and 5 objects of differing layouts, and one root. */
static void test_recording(void)
{
    const unsigned per_span[] = {3, 1, 5};
    struct dump_writer writer = dump_begin("go1.26.2", 8, false);
    for (unsigned span = 0; span < 3; span++)
        for (unsigned i = 0; i < per_span[span]; i++)
            dump_object(&writer, HEAP + span * PAGE + 64 * i, 32, SLOTS({i % 4, 0}));
    dump_goroutine(&writer, 1, HEAP);
    dump_frame(&writer, "main.serve", NO_SLOTS);
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);

    struct tri_settings settings = settings_for(TRI_SEEDED, TRI_GREEN_TEA);
    settings.detail = TRI_DETAIL_GRAPH;
    settings.trace_fd = tri_spool_new(nullptr);
    reenact(dump, settings);

    g_autoptr(TriInput) input =
        tri_input_open_fd((int)settings.trace_fd, "recording", nullptr, nullptr);
    g_autoptr(TriReader) reader = tri_reader_new(input, nullptr, nullptr);
    g_autoptr(GString) story = g_string_new(nullptr);
    for (const struct tri_event *event; (event = tri_reader_next(reader));) {
        const struct tri_event_spec *spec = &tri_event_specs[event->code];
        if (event->code == TRI_EV_REENACTMENT || event->code == TRI_EV_READY ||
            event->code == TRI_EV_SPAN_NEW)
            g_string_append_printf(story, " %s ", spec->name);
        if (event->code == TRI_EV_ALLOC || event->code == TRI_EV_FREE)
            for (unsigned i = 0; i < tri_event_steps(event); i++)
                g_string_append_c(story, event->code == TRI_EV_ALLOC ? '+' : '-');
        if (tri_event_has_text(spec)) {
            g_autofree char *text = g_strndup(event->text, event->field[spec->field_count - 1]);
            g_assert_null(strstr(text, SECRET));
            if (g_str_has_prefix(text, "main."))
                g_string_append_printf(story, " %s", text);
        }
    }
    g_assert_null(tri_reader_problem(reader));
    g_assert_cmpstr(
        story->str, ==,
        " re-enactment  span-new +++ span-new + span-new +++++ main.serve ready --------");
}

static void test_heap_too_small(void)
{
    struct dump_writer writer = dump_begin("go1.26.2", 8, false);
    for (unsigned i = 0; i < 10000; i++)
        dump_object(&writer, HEAP + i * PAGE, 16, NO_SLOTS);
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);

    struct tri_settings settings = settings_for(TRI_THREADED, TRI_GREEN_TEA);
    settings.max_heap = 64 << 20;
    struct tri_stats stats;
    g_autoptr(GError) error = nullptr;
    g_assert_false(tri_reenact(dump, &settings, &stats, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/reenact/corpus", test_corpus);
    g_test_add_func("/reenact/every-size", test_every_size);
    g_test_add_func("/reenact/small-objects-stay-apart", test_small_objects_stay_apart);
    g_test_add_func("/reenact/empty-heap", test_empty_heap);
    g_test_add_func("/reenact/recording", test_recording);
    g_test_add_func("/reenact/heap-too-small", test_heap_too_small);
    return g_test_run();
}
