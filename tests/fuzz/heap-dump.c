/* tests/fuzz/heap-dump.c: Go's heap dumps, read, explained and marked. */
#include <unistd.h>

#include "samples/explain.h"
#include "samples/reenact.h"
#include "tests/fuzz/fuzz.h"
#include "tests/samples/dump-writer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(TriInput) input = fuzz_input(data, size, TRI_FORMAT_GO_HEAPDUMP);
    g_autoptr(TriGoDump) dump = tri_go_dump_read(input, nullptr);
    if (!dump)
        return 0;
    GPtrArray *tables = tri_explain_dump(dump, nullptr, nullptr);
    g_clear_pointer(&tables, g_ptr_array_unref);

    struct tri_settings settings;
    tri_settings_init(&settings);
    settings.driver = TRI_SEEDED;
    settings.procs = 2;
    settings.detail = TRI_DETAIL_GRAPH;
    settings.trace_fd = tri_spool_new(nullptr);
    struct tri_stats stats;
    bool marked = tri_reenact(dump, &settings, &stats, nullptr);
    g_autoptr(TriInput) recording =
        tri_input_open_as(settings.trace_fd, "fuzz", TRI_FORMAT_TRICOLOR, nullptr);
    if (marked) {
        g_assert_cmpuint(stats.marked_objects, ==, dump->reachable_objects);
        fuzz_replay(recording);
    }
    return 0;
}

void fuzz_add_seeds(GPtrArray *seeds)
{
    for (unsigned word_size = 4; word_size <= 8; word_size += 4) {
        struct dump_writer writer =
            dump_begin(word_size == 8 ? "go1.26.2" : "go1.19", word_size, false);
        for (uint64_t i = 0; i < 6; i++)
            dump_object(&writer, HEAP + 16 * i, 16,
                        SLOTS({0, HEAP + 16 * (i + 2)}, {1, HEAP + PAGE}));
        dump_object(&writer, HEAP + PAGE, 576, SLOTS({2, HEAP + 4 * PAGE + 7}));
        dump_object(&writer, HEAP + 4 * PAGE, 8, NO_SLOTS);
        dump_goroutine(&writer, 7, HEAP + 32);
        dump_frame(&writer, "main.serve", SLOTS({1, HEAP + 48}));
        DUMP_NUMBERS(&writer, 14, HEAP + 64, 0, 0, 0, HEAP + 80, 0, 0); /* a defer */
        dump_globals(&writer, SLOTS({3, HEAP}));
        DUMP_NUMBERS(&writer, 7, HEAP + 80, HEAP, 0, 0, 0); /* a finalizer */
        g_ptr_array_add(seeds, dump_end(&writer));
    }
}
