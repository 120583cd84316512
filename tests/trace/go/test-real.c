/* Files that real Go programs wrote: those that are shipped, and the corpus. */
#include "samples/recordings/recordings.h"
#include "tests/trace/go/digest.h"

static struct digest *digest_file(const char *path)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriInput) input = tri_open_file_or_shipped(path, nullptr, &error);
    g_assert_no_error(error);
    return digest_input(input);
}

/* The figures are those of `go tool trace -d=parsed`, which adds a nanosecond to break a tie. */
static void test_shipped_trace(void)
{
    g_autoptr(Digest) digest = digest_file("go-trace");
    g_assert_no_error(digest->error);
    g_assert_cmpuint(digest->cycles, ==, 15);
    g_assert_cmpuint(digest->pauses, ==, 30);
    g_assert_cmpfloat_with_epsilon(digest->pause_ns, 3446080, 100);
    g_assert_cmpuint(digest->assists, ==, 59);
    g_assert_cmpfloat_with_epsilon(digest->assist_ns, 13903616, 100);
    g_assert_cmpuint(digest->heap_peak, ==, 11859584);
    assert_event(digest, "text=\"main.newItem (main.go:");
    assert_event(digest, "text=\"price\"");
}

static void test_shipped_files_are_anonymous(void)
{
    for (size_t i = 0; i < TRI_SHIPPED_RECORDINGS; i++) {
        g_autoptr(TriInput) input =
            tri_open_file_or_shipped(tri_shipped_recordings[i].name, nullptr, nullptr);
        g_autoptr(GBytes) bytes = tri_input_bytes(input, nullptr, nullptr);
        g_assert_cmpuint(g_bytes_get_size(bytes), >, 1000);
        const char *const telltales[] = {"/home/", "/root/", "/tmp/", "/opt/", "PATH=", "HOME="};
        for (size_t k = 0; k < G_N_ELEMENTS(telltales); k++)
            g_assert_null(memmem(g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes),
                                 telltales[k], strlen(telltales[k])));
    }
}

/* A digest checks that everything begins and ends in turn. The figures are tested with `stats`. */
static void test_corpus(void)
{
    const char *corpus = g_getenv("TRICOLOR_CORPUS");
    if (!corpus || !*corpus) {
        g_test_skip("no corpus");
        return;
    }
    g_autofree char *traces = g_build_filename(corpus, "go-trace", nullptr);
    g_autoptr(GDir) folder = g_dir_open(traces, 0, nullptr);
    uint64_t cycles = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(traces, name, nullptr);
        g_autoptr(Digest) digest = digest_file(path);
        g_assert_false(g_error_matches(digest->error, TRI_READ_ERROR, TRI_READ_DAMAGED));
        cycles += digest->cycles;
    }
    g_assert_cmpuint(cycles, >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/real/shipped-trace", test_shipped_trace);
    g_test_add_func("/real/shipped-files-are-anonymous", test_shipped_files_are_anonymous);
    g_test_add_func("/real/corpus", test_corpus);
    return g_test_run();
}
