/* The benchmark's arithmetic, on figures whose answers are known. */
#include "tests/bench/bench.h"

#include <math.h>

static double value_of(const char *text, GHashTable *round)
{
    for (size_t i = 0; i < goal_count; i++)
        if (g_str_equal(goals[i].text, text))
            return goal_value(&goals[i], round);
    g_error("no goal is called %s", text);
}

static void set(GHashTable *round, const char *name, const char *contender, const char *key,
                double value)
{
    round_set(round, &(struct run){.name = name, .contender = contender}, key, value);
}

static void test_forced_cycles(void)
{
    g_autoptr(GHashTable) round = round_new();
    const char *const names[] = {"mark-tree", "mark-graph", "mark-list", "mark-table", "parked"};
    const double go[] = {10, 20, 40, 80, 160}, boehm[] = {5, 999, 999, 999, 10};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_assert_true(isnan(value_of("forced cycles: speed over Go's, worst", round)));
        set(round, names[i], "tricolor", "cycle_ms", 10);
        set(round, names[i], "go", "cycle_ms", go[i]);
        set(round, names[i], "boehm", "cycle_ms", boehm[i]);
    }
    g_assert_cmpfloat_with_epsilon(
        value_of("forced cycles: speed over Go's, geometric mean", round), 4, 1e-9);
    g_assert_cmpfloat(value_of("forced cycles: speed over Go's, worst", round), ==, 1);
    g_assert_cmpfloat_with_epsilon(
        value_of("forced cycles: speed over the faster peer's, geometric mean", round), 2, 1e-9);
    g_assert_cmpfloat(value_of("forced cycles: speed over the faster peer's, worst", round), ==,
                      0.5);
}

static void test_units(void)
{
    g_autoptr(GHashTable) round = round_new();
    set(round, "heap dump", "tricolor", "total_ms", 3000);
    set(round, "heap dump", "tricolor", "file_bytes", 200e6);
    set(round, "replay of trees", "tricolor", "steps", 30e6);
    set(round, "replay of trees", "tricolor", "replay_ms", 500);
    g_assert_cmpfloat_with_epsilon(
        value_of("heap dump: seconds for 100 MB, loading included", round), 1.5, 1e-9);
    g_assert_cmpfloat_with_epsilon(value_of("replay: million steps a second", round), 60, 1e-9);
}

static void test_carry(void)
{
    g_autoptr(GHashTable) first = round_new();
    g_autoptr(GHashTable) second = round_new();
    set(first, "cache", "boehm", "wall_ms", 7);
    set(first, "cache", "go", "wall_ms", 3);
    round_carry(second, first, &(struct run){.name = "cache", .contender = "boehm"});
    g_assert_cmpfloat(figure(second, "cache/boehm/wall_ms"), ==, 7);
    g_assert_true(isnan(figure(second, "cache/go/wall_ms")));
}

static void test_spread(void)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(values, (double[]){9, 1, 4}, 3);
    struct spread spread = spread_of(values);
    g_assert_cmpfloat(spread.median, ==, 4);
    g_assert_cmpfloat(spread.least, ==, 1);
    g_assert_cmpfloat(spread.most, ==, 9);

    g_array_append_vals(values, (double[]){2}, 1);
    g_assert_cmpfloat(spread_of(values).median, ==, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/bench/forced-cycles", test_forced_cycles);
    g_test_add_func("/bench/units", test_units);
    g_test_add_func("/bench/carry", test_carry);
    g_test_add_func("/bench/spread", test_spread);
    return g_test_run();
}
