/* tests/cli/test-corpus.c: files written by real Go programs give the figures in expected.json. */
#include <math.h>

#include "tests/cli/shell.h"

static const char *corpus;
static json_t *expectations;

static bool has_finding(const json_t *stats, const char *id)
{
    const json_t *findings = json_object_get(stats, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (g_str_equal(json_string_value(json_object_get(json_array_get(findings, i), "id")), id))
            return true;
    return false;
}

static bool holds(const json_t *stats, const char *key, const json_t *expected)
{
    double number = json_number_value(expected);
    if (g_str_equal(key, "finding"))
        return has_finding(stats, json_string_value(expected));
    if (g_str_equal(key, "cycles_at_least"))
        return number_in(stats, "cycles") >= number;
    if (g_str_equal(key, "cycles_plus_unreadable"))
        return number_in(stats, "cycles") + number_in(stats, "unreadable_cycles") == number;
    if (g_str_has_suffix(key, "_ns"))
        return fabs(number_in(stats, key) - number) <= number / 100;
    return json_equal(json_object_get(stats, key), expected);
}

static void check_file(const char *name, json_t *expected)
{
    const char *refusal = json_string_value(json_object_get(expected, "refused_naming"));
    shell(refusal ? 2 : 0, "tricolor stats --json '%s/%s'", corpus, name);
    if (refusal) {
        assert_contains(strstr(shell_err, name) + strlen(name), refusal);
        return;
    }
    json_auto_t *stats = shell_json();
    for (void *at = json_object_iter(expected); at; at = json_object_iter_next(expected, at))
        if (!holds(stats, json_object_iter_key(at), json_object_iter_value(at)))
            g_error("%s: %s is wrong in %s", name, json_object_iter_key(at), shell_out);
}

static void test_expected_figures(void)
{
    g_assert_cmpuint(json_object_size(expectations), >=, 31);
    for (void *at = json_object_iter(expectations); at;
         at = json_object_iter_next(expectations, at))
        check_file(json_object_iter_key(at), json_object_iter_value(at));
}

static void check_marking(const char *name, double reachable)
{
    const char *const options[] = {"--marker green-tea", "--marker green-tea --seed 1",
                                   "--marker object", "--marker object --seed 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        shell(0, "tricolor run '%s/%s' %s -o dump.tri", corpus, name, options[i]);
        g_assert_cmpfloat(figure("dump.tri", "marked_objects"), ==, reachable);
        shell(0, "tricolor check dump.tri");
    }
}

static void test_heap_dumps_are_marked(void)
{
    unsigned dumps = 0;
    for (void *at = json_object_iter(expectations); at;
         at = json_object_iter_next(expectations, at)) {
        if (g_str_has_prefix(json_object_iter_key(at), "go-heapdump/")) {
            check_marking(json_object_iter_key(at),
                          number_in(json_object_iter_value(at), "reachable_objects"));
            dumps++;
        }
    }
    g_assert_cmpuint(dumps, >=, 3);
}

#define SAME_WORK "'%s/gctrace/same-work-gogc%d-go1.26.log'"

static void check_prediction(int recorded, int asked)
{
    shell(0, "tricolor stats --json " SAME_WORK, corpus, asked);
    json_auto_t *real = shell_json();
    g_assert_cmpfloat(number_in(real, "gogc"), ==, asked);
    shell(0, "tricolor predict --json " SAME_WORK " --gogc %d", corpus, recorded, asked);
    json_auto_t *predicted = shell_json();
    const char *const keys[] = {"cycles", "heap_peak_bytes", "collector_cpu_ns"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_assert_cmpfloat_with_epsilon(number_in(predicted, keys[i]), number_in(real, keys[i]),
                                       0.15 * number_in(real, keys[i]));
}

static void test_predictions(void)
{
    check_prediction(100, 300);
    check_prediction(300, 100);
}

static void test_inferred_gogc(void)
{
    static const struct {
        const char *file;
        int gogc;
    } cases[] = {
        {"gctrace/healthy-go1.26.log", 1000},
        {"gctrace/memory-limit-go1.26.log", 100},
        {"gctrace/serve-go1.8.log", 100},
        {"gctrace/serve-go1.17.log", 100},
        {"go-trace/memory-limit-go1.26.trace.gz", 100},
        {"go-trace/starts-mid-cycle-go1.26.trace.gz", 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_build_filename(corpus, cases[i].file, nullptr);
        g_assert_cmpint(figure(path, "gogc"), ==, cases[i].gogc);
    }
}

static void test_verdicts(void)
{
    static const char *const cases[][2] = {
        {"go-trace/flight-go1.26.trace.gz", ".limited_cycles == 0"},
        {"gctrace/serve-go1.26.log", ".verdict | contains(\"just under\")"},
        {"gctrace/same-work-gogc100-go1.26.log", ".verdict | contains(\"just under\")"},
        {"go-trace/serve-go1.26.trace.gz", ".verdict | contains(\"just over\")"},
        {"gctrace/healthy-go1.26.log", ".verdict | contains(\"not the problem\")"},
        {"go-trace/starts-mid-cycle-go1.26.trace.gz",
         "all(.findings[]; .evidence | contains(\"in runtime\") | not)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        shell(0, "tricolor stats --json '%s/%s' | jq -e '%s'", corpus, cases[i][0], cases[i][1]);
}

static void skip(void)
{
    g_test_skip("no corpus");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    corpus = g_getenv("TRICOLOR_CORPUS") ?: "";
    g_autofree char *index = g_build_filename(corpus, "expected.json", nullptr);
    expectations = json_load_file(index, 0, nullptr);
    shell_add_test("/corpus/expected-figures", *corpus ? test_expected_figures : skip);
    shell_add_test("/corpus/heap-dumps-are-marked", *corpus ? test_heap_dumps_are_marked : skip);
    shell_add_test("/corpus/predictions", *corpus ? test_predictions : skip);
    shell_add_test("/corpus/inferred-gogc", *corpus ? test_inferred_gogc : skip);
    shell_add_test("/corpus/verdicts", *corpus ? test_verdicts : skip);
    int status = g_test_run();
    json_decref(expectations);
    return status;
}
