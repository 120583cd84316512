/* tests/cli/test-samples.c: every sample passes the checker under every collector. The detail and
 * the driver take turns; `-m slow` tries all six combinations each time. */
#include <tricolor.h>

#include "samples/catalog.h"
#include "tests/cli/shell.h"

/* Small, yet enough for a cycle at the GOGC below. Other samples run at their size for watching. */
static const char *const arguments[][2] = {
    {"hello", "6000"},    {"trees", "8"},        {"cache", "100 60"},   {"json", "20"},
    {"pipeline", "1000"}, {"weak-cache", "500"}, {"burst", "1"},        {"pauses", "20"},
    {"parked", "5"},      {"mark-tree", "6"},    {"mark-graph", "100"}, {"mark-list", "100"},
    {"mark-table", "50"},
};

static char *arguments_of(const struct tri_sample *sample)
{
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
        if (g_str_equal(arguments[i][0], sample->name))
            return g_strdup(arguments[i][1]);
    return g_strdup_printf("%" G_GINT64_FORMAT, sample->watch_size);
}

static void check(const struct tri_sample *sample, const char *release, size_t turn)
{
    static const char *const details[] = {"phases", "objects", "graph"};
    g_autofree char *size = arguments_of(sample);
    shell(0,
          "tricolor run --collector %s --detail %s %s --procs 3 --gogc 2 -o a.tri -- "
          "\"$SAMPLES/%s\" %s && tricolor check a.tri",
          release, details[turn % 3], turn % 2 ? "--seed 1" : "", sample->name, size);
    assert_contains(shell_out, "OK: no fault found.");
}

static void test_samples(void)
{
    const char *release;
    for (size_t sample = 0; sample < tri_sample_count; sample++)
        for (size_t i = 0; (release = tri_setting_word("collector", i)); i++)
            for (size_t turn = 0; turn < (g_test_slow() ? 6 : 1); turn++)
                check(&tri_samples[sample], release, sample + i + turn);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    shell_add_test("/samples/pass-the-checker", test_samples);
    return g_test_run();
}
