/* tests/core/test-mutator.c: every collector loses nothing and leaks nothing.
 *
 * With -m slow it runs a hundred times as long. */
#include "tests/core/harness.h"
#include "tests/core/mutator.h"

#define CRAMPED " workbuf-size=2 barrier-buffer-size=4 span-ring-size=2"

/* Returns how many objects the oracle checked. */
static uint64_t mutate_with(const char *design, int procs, int seed, bool seeded, bool specials)
{
    g_autofree char *settings =
        g_strdup_printf("%s procs=%d gogc=10 checkmark=%d seed=%d driver=%s", design, procs,
                        specials, seed, seeded ? "seeded" : "threaded");
    struct mutation mutation = {(uint64_t)seed, .rounds = 4, .steps = SANITIZED ? 500 : 2000,
                                .specials = specials};
    if (g_test_verbose())
        g_test_message("%s", settings);
    run_with(settings, mutate, &mutation);
    g_assert_cmpuint(mutation.lost, ==, 0);
    g_assert_cmpuint(mutation.leaked, ==, 0);
    return mutation.checked;
}

static void test_design(const void *design)
{
    static const int procs[] = {1, 2, 4, 16};
    uint64_t checked = 0;
    for (int seed = 0; seed < (g_test_slow() ? 1600 : 16); seed++)
        if (!SEEKS_RACES || seed / 4 % 2 == 0)
            checked += mutate_with(design, procs[seed % 4], seed, seed / 4 % 2, seed / 8 % 2);
    g_assert_cmpuint(checked, >, 400);
}

static void ignore_fault([[maybe_unused]] const struct tri_fault *fault,
                         [[maybe_unused]] void *context)
{
}

static void test_the_oracle_notices_a_loss(void)
{
    struct tri_settings settings =
        settings_from("without=deletion-barrier,insertion-barrier seed=1");
    settings.on_fault = ignore_fault;
    struct tri_heap *heap = heap_with(&settings);
    struct mutation mutation = {.rounds = 20, .steps = 500};
    g_assert_cmpint(tri_run(heap, mutate, &mutation), ==, TRI_OK);
    g_assert_cmpuint(mutation.lost, >, 0);
    tri_heap_free(heap);
}

void add_mutator_tests(void)
{
    static const char *const designs[][2] = {
        {"go1.0", "collector=go1.0"},
        {"go1.3", "collector=go1.3"},
        {"go1.5", "collector=go1.5"},
        {"go1.7", "collector=go1.7"},
        {"go1.8", "collector=go1.8"},
        {"go1.12", "collector=go1.12"},
        {"go1.24", "collector=go1.24"},
        {"go1.26", "collector=go1.26"},
        {"deletion-barrier", "barrier=deletion stacks=first-pause"},
        {"green-tea-with-go1.5", "collector=go1.5 marker=green-tea"},
        {"cramped", "follow-in-span=off span-slots=5" CRAMPED},
        {"gcstoptheworld", "gcstoptheworld=1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        g_autofree char *path = g_strconcat("/mutator/", designs[i][0], nullptr);
        g_test_add_data_func(path, designs[i][1], test_design);
    }
    if (!SEEKS_RACES)
        g_test_add_func("/mutator/the-oracle-notices-a-loss", test_the_oracle_notices_a_loss);
}
