/* The sample programs, at small sizes, under both drivers. */
#include <glib/gstdio.h>
#include <sys/wait.h>

#include "samples/catalog.h"

struct outcome {
    int status;
    char *output, *messages;
};

static void outcome_clear(struct outcome *outcome)
{
    g_free(outcome->output);
    g_free(outcome->messages);
}

typedef struct outcome Outcome;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* `settings` are variables such as "TRICOLOR_SEED=1", separated by spaces, and the only ones set.
 */
static struct outcome run(const char *settings, const char *command)
{
    g_auto(GStrv) environment = g_strsplit(settings, " ", -1);
    g_auto(GStrv) argv = nullptr;
    g_assert_true(g_shell_parse_argv(command, nullptr, &argv, nullptr));
    g_autofree char *name = argv[0];
    argv[0] = g_build_filename(g_getenv("SAMPLES"), name, nullptr);

    struct outcome outcome;
    g_autoptr(GError) error = nullptr;
    g_spawn_sync(nullptr, argv, environment, G_SPAWN_DEFAULT, nullptr, nullptr, &outcome.output,
                 &outcome.messages, &outcome.status, &error);
    g_assert_no_error(error);
    g_test_message("%s %s: %s%s", settings, command, outcome.output, outcome.messages);
    g_assert_true(WIFEXITED(outcome.status));
    outcome.status = WEXITSTATUS(outcome.status);
    return outcome;
}

static double value_of(const char *line, const char *key)
{
    const char *pair = strstr(line, key);
    g_assert_nonnull(pair);
    return g_ascii_strtod(pair + strlen(key), nullptr);
}

static const struct expectation {
    const char *name, *command;
    const char *smaller; /* for collecting at every safepoint */
    const char *output;
} expectations[] = {
    {"hello", "hello 2500", "hello 50", "objects=500 cycles=1\n"},
    {"mark-tree", "mark-tree 10", "mark-tree 4", "cycle_ms=* objects=2047\n"},
    {"mark-graph", "mark-graph 5000", "mark-graph 30", "cycle_ms=* objects=5000\n"},
    {"mark-list", "mark-list 5000", "mark-list 30", "cycle_ms=* objects=5000\n"},
    /* Entries, values and the buckets. */
    {"mark-table", "mark-table 5000", "mark-table 30", "cycle_ms=* objects=10001\n"},
    /* 34 nodes a goroutine, the channel and the wait group. */
    {"parked", "parked 100", "parked 3", "cycle_ms=* objects=3402\n"},
    {"crowd", "crowd 100", "crowd 3", "pause_us=* objects=102\n"},
    {"pool", "pool 64", "pool 64", "pool=empty\n"},
    {"steady", "steady 10000", "steady 20", "cycles=*\n"},
    /* 2^13 - 1 + 2 * (2^11 * 31 + 2^7 * 511 + 2^3 * 8191) */
    {"trees", "trees 12", "trees 4", "check=397039 wall_ms=* cycles=*\n"},
    {"cache", "cache 1000 2000", "cache 10 3",
     "p50_us=* p99_us=* p999_us=* max_us=* wall_ms=* cycles=*\n"},
    /* Ten values a record, and the array. */
    {"json", "json 300", "json 2", "values=3001 depth=5 sum=* increments=* objects=* cycles=*\n"},
    {"pipeline", "pipeline 20000", "pipeline 20", "sum=200010000 buffers_made=* cycles=*\n"},
    {"weak-cache", "weak-cache 4000", "weak-cache 20",
     "hits=* misses=* cleanups=* wrong=0 entries_left=0 cycles=*\n"},
};

static void test_output(const void *data)
{
    const struct expectation *expected = data;
    const char *const drivers[] = {"TRICOLOR_CHECKMARK=1", "TRICOLOR_CHECKMARK=1 TRICOLOR_SEED=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        g_auto(Outcome) outcome = run(drivers[i], expected->command);
        g_assert_cmpint(outcome.status, ==, 0);
        g_assert_cmpstr(outcome.messages, ==, "");
        g_assert_true(g_pattern_match_simple(expected->output, outcome.output));
    }
}

static void test_no_root_is_forgotten(const void *data)
{
    const struct expectation *expected = data;
    g_auto(Outcome) outcome = run("TRICOLOR_STRESS=1 TRICOLOR_SEED=1", expected->smaller);
    g_assert_cmpint(outcome.status, ==, 0);
    g_assert_cmpstr(outcome.messages, ==, "");
}

static void test_seed_repeats(void)
{
    g_auto(Outcome) first = run("TRICOLOR_SEED=5", "cache 1000 2000");
    g_auto(Outcome) second = run("TRICOLOR_SEED=5", "cache 1000 2000");
    g_assert_cmpstr(first.output, ==, second.output);
    g_assert_cmpfloat(value_of(first.output, "cycles="), >=, 2);
}

/* Under a seed the clock is virtual and counts work, so these lengths are the same every time. */
static void test_history_of_pauses(void)
{
    g_auto(Outcome) outcome = run("TRICOLOR_SEED=1", "pauses 20000");
    g_assert_cmpint(outcome.status, ==, 0);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(outcome.output), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 3);

    double with_heap[3], with_stacks[3];
    for (size_t i = 0; i < 3; i++) {
        with_heap[i] = value_of(lines[i], "heap_x10_us=") / value_of(lines[i], "pause_us=");
        with_stacks[i] = value_of(lines[i], "stacks_x10_us=") / value_of(lines[i], "pause_us=");
    }
    g_assert_true(g_str_has_prefix(lines[0], "collector=go1.0 "));
    g_assert_cmpfloat(with_heap[0], >, 4);
    g_assert_cmpfloat(with_heap[1], <, 1.5);
    g_assert_cmpfloat(with_stacks[1], >, 4);
    g_assert_cmpfloat(with_heap[2], <, 1.5);
    g_assert_cmpfloat(with_stacks[2], <, 1.5);
}

static void test_every_miss_is_cleaned_up(void)
{
    g_auto(Outcome) outcome = run("TRICOLOR_SEED=1", "weak-cache 4000");
    double hits = value_of(outcome.output, "hits="), misses = value_of(outcome.output, "misses=");
    g_assert_cmpfloat(hits, >, 0);
    g_assert_cmpfloat(hits + misses, ==, 2 * 4000);
    g_assert_cmpfloat(value_of(outcome.output, "cleanups="), ==, misses);
}

/* Under a seed the three idle seconds are virtual. */
static void test_memory_comes_back_after_a_burst(void)
{
    g_auto(Outcome) outcome = run("TRICOLOR_SEED=1", "burst 32");
    g_assert_cmpint(outcome.status, ==, 0);
    double collected = value_of(outcome.output, "collected_mib=");
    g_assert_cmpfloat(collected, >, 30);
    g_assert_cmpfloat(value_of(outcome.output, "idle_mib="), <, collected);
    g_assert_cmpfloat(value_of(outcome.output, "freed_mib="), <, 2);
}

static struct outcome run_json_on(const char *text)
{
    g_autofree char *path = nullptr;
    g_close(g_file_open_tmp("sample-XXXXXX.json", &path, nullptr), nullptr);
    g_assert_true(g_file_set_contents(path, text, -1, nullptr));
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *command = g_strconcat("json ", quoted, nullptr);
    struct outcome outcome = run("TRICOLOR_CHECKMARK=1", command);
    g_remove(path);
    return outcome;
}

static void test_json_documents(void)
{
    g_autofree char *opening = g_strnfill(2000, '['), *closing = g_strnfill(2000, ']');
    g_autofree char *deep = g_strconcat(opening, "7", closing, nullptr);
    const struct {
        const char *text;
        double values, depth, sum;
    } documents[] = {
        {"{\"a\": [1, 2.5, null], \"\": {}, \"b\": \"x\\u0000y\"}", 7, 3, 3.5},
        {"\xEF\xBB\xBF[\r\n 4,\r\n []\r\n]\r\n", 3, 2, 4},
        {"12", 1, 1, 12},
        {deep, 2001, 2001, 7},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(documents); i++) {
        g_auto(Outcome) outcome = run_json_on(documents[i].text);
        g_assert_cmpint(outcome.status, ==, 0);
        g_assert_cmpfloat(value_of(outcome.output, "values="), ==, documents[i].values);
        g_assert_cmpfloat(value_of(outcome.output, "depth="), ==, documents[i].depth);
        g_assert_cmpfloat(value_of(outcome.output, "sum="), ==,
                          documents[i].sum + value_of(outcome.output, "increments="));
    }
}

static void test_bad_json(void)
{
    g_auto(Outcome) broken = run_json_on("[1,\n 2,,]");
    g_assert_cmpint(broken.status, ==, 2);
    g_assert_true(g_pattern_match_simple("json: *.json:2:4: *", broken.messages));
    g_auto(Outcome) missing = run("", "json /missing.json");
    g_assert_cmpint(missing.status, ==, 2);
    g_assert_cmpstr(missing.messages, ==, "json: /missing.json: No such file or directory\n");
}

static void test_out_of_memory(void)
{
    g_auto(Outcome) outcome = run("TRICOLOR_MAX_HEAP=64MiB", "mark-list 8000000");
    g_assert_cmpint(outcome.status, ==, 1);
    g_assert_cmpstr(outcome.messages, ==, "mark-list: out of memory; try a smaller size\n");
}

static void test_bad_size(void)
{
    const char *const commands[] = {"trees 0", "trees 31", "trees 4x", "trees -1", "trees 4 4"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_auto(Outcome) outcome = run("", commands[i]);
        g_assert_cmpint(outcome.status, ==, 2);
        g_assert_nonnull(strstr(outcome.messages, "the depth"));
    }
}

static void test_catalog_lists_every_program(void)
{
    g_auto(GStrv) built = g_strsplit(g_getenv("SAMPLE_NAMES"), " ", -1);
    g_assert_cmpuint(g_strv_length(built), ==, tri_sample_count);
    for (char **name = built; *name; name++)
        g_assert_nonnull(tri_sample_find(*name));
    g_assert_null(tri_sample_find("catalog"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(expectations); i++) {
        g_autofree char *output = g_strconcat("/samples/output/", expectations[i].name, nullptr);
        g_autofree char *stress = g_strconcat("/samples/stress/", expectations[i].name, nullptr);
        g_test_add_data_func(output, &expectations[i], test_output);
        g_test_add_data_func(stress, &expectations[i], test_no_root_is_forgotten);
    }
    g_test_add_func("/samples/seed-repeats", test_seed_repeats);
    g_test_add_func("/samples/history-of-pauses", test_history_of_pauses);
    g_test_add_func("/samples/weak-cache", test_every_miss_is_cleaned_up);
    g_test_add_func("/samples/burst", test_memory_comes_back_after_a_burst);
    g_test_add_func("/samples/json/documents", test_json_documents);
    g_test_add_func("/samples/json/bad", test_bad_json);
    g_test_add_func("/samples/out-of-memory", test_out_of_memory);
    g_test_add_func("/samples/bad-size", test_bad_size);
    g_test_add_func("/samples/catalog", test_catalog_lists_every_program);
    return g_test_run();
}
