/* tests/cli/test-corpus.c: the collector marks exactly the live objects of real Go programs. */
#include "tests/cli/shell.h"

static void check_dump(const char *path, const json_t *expected)
{
    const char *const keys[] = {"goroutines", "reachable_objects", "reachable_bytes"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_assert_cmpint(figure(path, keys[i]), ==,
                        json_integer_value(json_object_get(expected, keys[i])));

    const char *const options[] = {"--marker green-tea", "--marker green-tea --seed 1",
                                   "--marker object", "--marker object --seed 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        shell(0, "tricolor run '%s' %s -o dump.tri", path, options[i]);
        g_assert_cmpint(figure("dump.tri", "marked_objects"), ==,
                        json_integer_value(json_object_get(expected, "reachable_objects")));
        shell(0, "tricolor check dump.tri");
    }
}

static void test_heap_dumps(void)
{
    const char *corpus = g_getenv("TRICOLOR_CORPUS");
    if (!corpus || !*corpus) {
        g_test_skip("no corpus");
        return;
    }
    g_autofree char *index = g_build_filename(corpus, "expected.json", NULL);
    json_auto_t *files = json_load_file(index, 0, NULL);
    const char *name;
    json_t *expected;
    unsigned dumps = 0;
    json_object_foreach(files, name, expected)
    {
        if (g_str_has_prefix(name, "go-heapdump/")) {
            g_autofree char *path = g_build_filename(corpus, name, NULL);
            check_dump(path, expected);
            dumps++;
        }
    }
    g_assert_cmpuint(dumps, >=, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    shell_add_test("/corpus/heap-dumps", test_heap_dumps);
    return g_test_run();
}
