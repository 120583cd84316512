/* Reading Go's heap dumps. */
#include "tests/samples/dump-writer.h"

static void check_figures(const struct tri_go_dump *dump, struct expected expected)
{
    g_assert_cmpuint(dump->goroutine_count, ==, expected.goroutines);
    g_assert_cmpuint(dump->reachable_objects, ==, expected.reachable_objects);
    g_assert_cmpuint(dump->reachable_bytes, ==, expected.reachable_bytes);
    g_assert_false(dump->truncated);
}

static void test_corpus(void)
{
    for_each_corpus_dump(check_figures);
}

static uint64_t cell(unsigned index)
{
    return HEAP + 16 * index;
}

/* Cells 0 to 9 hang from one kind of root each, 10 from an interior pointer in 0, and 11 is
 * garbage that points at a live cell. */
static struct dump_writer write_every_root(unsigned word_size, bool big_endian)
{
    struct dump_writer writer = dump_begin("go1.26.2", word_size, big_endian);
    dump_object(&writer, cell(0), 16, SLOTS({0, 0x4000}, {1, cell(10) + 15}));
    for (unsigned i = 1; i <= 10; i++)
        dump_object(&writer, cell(i), 16, SLOTS({0, 0}));
    dump_object(&writer, cell(11), 16, SLOTS({0, cell(1)}));

    dump_goroutine(&writer, 7, cell(1));
    dump_frame(&writer, "runtime.gopark", SLOTS({1, cell(2)}, {2, cell(12)}));
    dump_frame(&writer, "main.serve", NO_SLOTS);
    dump_frame(&writer, "main.main.gowrap1", NO_SLOTS);
    dump_frame(&writer, "runtime.goexit", NO_SLOTS);
    DUMP_NUMBERS(&writer, 14, cell(3), cell(11), cell(11), cell(11), cell(4), cell(11), 0);
    DUMP_NUMBERS(&writer, 15, cell(5), cell(11), cell(11), cell(6), 0, 0);
    dump_goroutine(&writer, 8, 0);

    dump_globals(&writer, SLOTS({3, cell(0)}));
    DUMP_NUMBERS(&writer, 7, cell(7), cell(8), cell(11), 0, 0);
    DUMP_NUMBERS(&writer, 11, cell(9), 0, 0, 0, 0);
    return writer;
}

static void test_every_root(void)
{
    for (unsigned variant = 0; variant < 4; variant++) {
        struct dump_writer writer = write_every_root(variant & 1 ? 4 : 8, variant & 2);
        g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
        check_figures(dump, (struct expected){2, 11, 11 * 16});
        g_assert_cmpuint(dump->object_bytes, ==, 12 * 16);
        g_assert_cmpuint(dump->release, ==, 26);
        g_assert_cmpuint(dump->global_count, ==, 4);
        g_assert_cmpuint(dump->goroutines[0].id, ==, 7);
        g_assert_cmpstr(dump->goroutines[0].function, ==, "main.serve");
        g_assert_cmpuint(dump->goroutines[0].roots.count, ==, 6);
        g_assert_cmpuint(dump->goroutines[1].roots.count, ==, 0);
    }
}

static void test_spans(void)
{
    struct dump_writer writer = dump_begin("go1.26.2", 8, false);
    /* Two adjacent spans of three pages, the second without its first slot; then, lower down,
     * two adjacent spans of one page. */
    uint64_t wide = HEAP + 4 * PAGE;
    dump_object(&writer, wide, 3072, NO_SLOTS);
    dump_object(&writer, wide + 7 * 3072, 3072, NO_SLOTS);
    dump_object(&writer, wide + 9 * 3072, 3072, NO_SLOTS);
    dump_object(&writer, HEAP + 48, 48, NO_SLOTS);
    dump_object(&writer, HEAP + 480, 48, NO_SLOTS);
    dump_object(&writer, HEAP + PAGE, 48, NO_SLOTS);
    /* Only the first and the last of these hit an object; the others hit free slots. */
    dump_globals(&writer, SLOTS({0, HEAP + 95}, {1, HEAP + 47}, {2, HEAP + 96},
                                {3, wide + 8 * 3072}, {4, wide + 8 * 3072 - 1}));
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);

    const uint64_t addresses[] = {HEAP, HEAP + PAGE, wide, wide + 3 * PAGE},
                   counts[] = {2, 1, 2, 1};
    g_assert_cmpuint(dump->span_count, ==, 4);
    for (size_t i = 0; i < 4; i++) {
        g_assert_cmphex(dump->spans[i].address, ==, addresses[i]);
        g_assert_cmpuint(dump->spans[i].objects.count, ==, counts[i]);
    }
    check_figures(dump, (struct expected){0, 2, 48 + 3072});
}

static uint64_t count_phantoms(const char *version, bool pointers)
{
    struct dump_writer writer = dump_begin(version, 8, false);
    for (unsigned i = 0; i < 512; i++)
        dump_object(&writer, cell(i), 16, &(struct slot){0, 0}, pointers);
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
    return dump->phantom_count;
}

static void test_phantoms(void)
{
    g_assert_cmpuint(count_phantoms("go1.21.13", true), ==, 0);
    g_assert_cmpuint(count_phantoms("go1.24.1", true), ==, 8);
    g_assert_cmpuint(count_phantoms("go1.24.1", false), ==, 0);
    g_assert_cmpuint(count_phantoms("go1.25.0 X:greenteagc", true), ==, 16);
    g_assert_cmpuint(count_phantoms("go1.26.2", true), ==, 16);
    g_assert_cmpuint(count_phantoms("go1.26.2", false), ==, 8);
    g_assert_cmpuint(count_phantoms("go1.26.2-X:nogreenteagc", true), ==, 8);
}

static void test_names_are_printable(void)
{
    struct dump_writer writer = dump_begin("go1.26.2", 8, false);
    dump_goroutine(&writer, 1, 0);
    dump_frame(&writer, "main.\033[2J\xff世界\n", NO_SLOTS);
    g_autoptr(TriGoDump) dump = dump_end_and_read(&writer);
    g_assert_cmpstr(dump->goroutines[0].function, ==, "main.?[2J\uFFFD世界?");
}

static void test_cut_anywhere(void)
{
    struct dump_writer writer = write_every_root(8, false);
    size_t roots_end = writer.bytes->len;
    g_autoptr(GBytes) bytes = dump_end(&writer);
    for (size_t size = strlen(TRI_GO_DUMP_MAGIC); size < g_bytes_get_size(bytes); size++) {
        g_autoptr(GError) error = nullptr;
        g_autoptr(TriGoDump) dump = dump_read(g_bytes_get_data(bytes, nullptr), size, &error);
        if (size > roots_end) {
            g_assert_no_error(error);
            g_assert_true(dump->truncated);
            g_assert_cmpuint(dump->reachable_objects, ==, 11);
            continue;
        }
        g_autofree char *start = g_strdup_printf("test.dump: cut short at byte %zu:", size);
        g_assert_error(error, TRI_READ_ERROR, TRI_READ_TRUNCATED);
        g_assert_true(g_str_has_prefix(error->message, start));
    }
}

static void write_damage(struct dump_writer *writer, size_t kind)
{
    switch (kind) {
    case 0:
        dump_number(writer, 99);
        break;
    case 1:
        dump_object(writer, cell(4), 16, SLOTS({2, 0}));
        break;
    case 2:
        dump_object(writer, cell(4), 16, SLOTS({1, 0}, {1, 0}));
        break;
    case 3:
        dump_object(writer, cell(4), 0, NO_SLOTS);
        break;
    case 4:
        dump_object(writer, cell(0), 32, NO_SLOTS);
        break;
    case 5:
        DUMP_NUMBERS(writer, 1, cell(4), UINT64_MAX);
        break;
    case 6:
        dump_frame(writer, "main.f", NO_SLOTS);
        break;
    default:
        dump_number(writer, 0);
    }
}

static void test_damage_is_located(void)
{
    const char *const causes[] = {
        "unexpected tag 99",    "pointer at offset 16",  "pointer at offset 8",
        "can have 0 bytes",     "overlaps another",      "limit is 16 GiB",
        "before any goroutine", "ends before its roots",
    };
    for (size_t kind = 0; kind < G_N_ELEMENTS(causes); kind++) {
        struct dump_writer writer = dump_begin("go1.26.2", 8, false);
        dump_object(&writer, cell(0), 16, NO_SLOTS);
        g_autofree char *pattern =
            g_strdup_printf("test.dump: damaged at byte %u: *%s*", writer.bytes->len, causes[kind]);
        write_damage(&writer, kind);
        g_autoptr(GBytes) bytes = dump_end(&writer);

        g_autoptr(GError) error = nullptr;
        g_assert_null(dump_read(g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes), &error));
        g_assert_error(error, TRI_READ_ERROR, TRI_READ_DAMAGED);
        if (!g_pattern_match_simple(pattern, error->message))
            g_test_fail_printf("\"%s\" is not like \"%s\"", error->message, pattern);
    }
}

static void test_changed_bytes(void)
{
    struct dump_writer writer = write_every_root(8, false);
    size_t roots_end = writer.bytes->len, size;
    g_autoptr(GBytes) bytes = dump_end(&writer);
    const void *original = g_bytes_get_data(bytes, &size);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autofree guint8 *changed = g_memdup2(original, size);
        for (int i = 0; i <= round % 3; i++)
            changed[g_rand_int_range(random, 16, (int)roots_end)] = (guint8)g_rand_int(random);

        g_autoptr(GError) error = nullptr;
        g_autoptr(TriGoDump) dump = dump_read(changed, size, &error);
        if (dump)
            g_assert_cmpuint(dump->reachable_bytes, <=, dump->object_bytes);
        else
            g_assert_nonnull(strstr(error->message, " at byte "));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/heapdump/corpus", test_corpus);
    g_test_add_func("/heapdump/every-root", test_every_root);
    g_test_add_func("/heapdump/spans", test_spans);
    g_test_add_func("/heapdump/phantoms", test_phantoms);
    g_test_add_func("/heapdump/names-are-printable", test_names_are_printable);
    g_test_add_func("/heapdump/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/heapdump/damage-is-located", test_damage_is_located);
    g_test_add_func("/heapdump/changed-bytes", test_changed_bytes);
    return g_test_run();
}
