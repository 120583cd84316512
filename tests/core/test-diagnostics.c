/* tests/core/test-diagnostics.c: settings, trace lines, the profile, and catching misuse. */
#include "core/pace/pace.h"
#include "tests/core/harness.h"

static void assert_refused(const char *name, const char *value, const char *cause)
{
    struct tri_settings settings;
    struct tri_error error;
    tri_settings_init(&settings);
    g_assert_false(tri_settings_set(&settings, name, value, &error) &&
                   tri_settings_check(&settings, &error));
    g_assert_true(g_pattern_match_simple(cause, error.message));
}

static void test_settings(void)
{
    struct tri_settings settings =
        settings_from("Memory-Limit=3mib collector=GO1.5 without=recheck,tiny-mark seed=0");
    g_assert_cmpint(settings.memory_limit, ==, 3 * MIB);
    g_assert_cmpint(settings.barrier, ==, TRI_INSERTION);
    g_assert_cmpint(settings.without, ==, TRI_RECHECK | TRI_TINY_MARK);
    g_assert_cmpint(settings.driver, ==, TRI_SEEDED);

    assert_refused("colour", "gray", "there is no setting \"colour\"");
    assert_refused("procs", "0", "procs cannot be \"0\"*from 1 to 256");
    assert_refused("gogc", "-5", "*or off");
    assert_refused("gogc", "10x", "gogc cannot be*");
    assert_refused("memory-limit", "99999999TiB", "*a size such as 64MiB*");
    assert_refused("without", "recheck,care", "*one of deletion-barrier*");
    assert_refused("barrier", "insertion", "*needs stacks=rescan-dirty*");
}

static void test_environment(void)
{
    if (g_test_subprocess()) {
        g_setenv("TRICOLOR_MEMORY_LIMIT", "lots", TRUE);
        _exit(tri_main(nullptr, nullptr, nullptr));
    }
    g_test_trap_subprocess(nullptr, 0, G_TEST_SUBPROCESS_DEFAULT);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("tricolor: TRICOLOR_MEMORY_LIMIT: memory-limit cannot be \"lots\"*");
}

static void test_number_formats(void)
{
    const int64_t ns[] = {999, 1000, 54321, 549999, 5499999, 54999999};
    const char *as_ms[] = {"0", "0.001", "0.054", "0.54", "5.4", "54"};
    const double reals[] = {0, 0.25, 1.0 / 3, 0.00001, 123456, 1234567};
    const char *shortest[] = {"0", "0.25", "0.3333333333333333", "1e-05", "123456", "1.234567e+06"};
    for (size_t i = 0; i < G_N_ELEMENTS(ns); i++) {
        char text[32];
        format_milliseconds(text, ns[i]);
        g_assert_cmpstr(text, ==, as_ms[i]);
        format_shortest(text, reals[i]);
        g_assert_cmpstr(text, ==, shortest[i]);
    }
}

static void collect_twice(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *list = list_new(g, 140000);
    TRI_ROOTS(g, &list);
    while (stats(g).cycles == 0)
        make_garbage(g, KIB);
    tri_collect(g);
    tri_yield(g); /* the line is printed after the pause */
}

static void test_gctrace(void)
{
    trap("gctrace=2 gcpacertrace=1 seed=1 procs=1", collect_twice);
    g_test_trap_assert_passed();
    g_test_trap_assert_stderr(
        "pacer: assist ratio=* (scan 2 MB in 3->4 MB) workers=0+0.25\n"
        "pacer: *% CPU (25 exp.) for *+8+0 B work (0 B exp.) in 3997696 B -> * B (∆goal *, "
        "cons/mark 0)\n"
        "*gc 1 @0.0*s *%: *+*+* ms clock, *+*/*/*+* ms cpu, 3->*->* MB, 4 MB goal, 0 MB stacks, "
        "0 MB globals, 1 P\n"
        "scan: total 0+140000+0=140000 objs, *+0=* spans\nscan: class 16B *"
        "pacer: sweep done at heap size *MB; allocated *MB during sweep; swept * pages at *"
        "gc 2 @*->2 MB, * 1 P (forced)\n*");
}

static struct tri_profile_row cells_in_profile(struct tri_g *g)
{
    struct tri_profile_row rows[4];
    for (size_t count = tri_read_profile(g, rows, 4); count > 0; count--)
        if (rows[count - 1].type == &cell_type)
            return rows[count - 1];
    return (struct tri_profile_row){};
}

static void the_exact_profile_waits_for_a_cycle(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *kept = list_new(g, 300);
    TRI_ROOTS(g, &kept);
    list_new(g, 700);
    g_assert_null(cells_in_profile(g).type);
    tri_collect(g);
    list_new(g, 50);
    g_assert_cmpfloat(cells_in_profile(g).allocated_objects, ==, 1000);
    g_assert_cmpfloat(cells_in_profile(g).live_bytes, ==, 300 * sizeof *kept);
}

static void the_sampled_profile_is_close(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *kept = list_new(g, 200000);
    TRI_ROOTS(g, &kept);
    list_new(g, 200000);
    tri_collect(g);
    g_assert_cmpfloat_with_epsilon(cells_in_profile(g).allocated_objects, 400000, 30000);
    g_assert_cmpfloat_with_epsilon(cells_in_profile(g).live_objects, 200000, 20000);
}

static void forget_a_root(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *holder = cell_new(g, 0);
    TRI_ROOTS(g, &holder);
    struct cell *forgotten = cell_new(g, 1);
    tri_poll(g);
    tri_poll(g);
    g_assert_cmpint(forgotten->value, !=, 1);
    tri_store(g, &holder->next, forgotten);
    tri_poll(g);
}

static void forget_a_barrier(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *holder = list_new(g, 2), *stolen = nullptr;
    TRI_ROOTS(g, &holder, &stolen);
    tri_poll(g);
    stolen = holder->next;
    holder->next = nullptr;
    tri_poll(g);
}

static void test_forgotten_root(void)
{
    trap("stress=on seed=1", forget_a_root);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*tricolor: look for a missing TRI_ROOTS*");
}

static void test_forgotten_barrier(void)
{
    trap("stress=on seed=1", forget_a_barrier);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*marking missed a reachable object*through the root at*");
}

void add_diagnostic_tests(void)
{
    g_test_add_func("/diagnostics/settings", test_settings);
    g_test_add_func("/diagnostics/environment", test_environment);
    g_test_add_func("/diagnostics/number-formats", test_number_formats);
    g_test_add_func("/diagnostics/gctrace", test_gctrace);
    add_test("/diagnostics/the-exact-profile-waits-for-a-cycle", "profile-rate=1",
             the_exact_profile_waits_for_a_cycle);
    add_test("/diagnostics/the-sampled-profile-is-close", "profile-rate=4KiB seed=1",
             the_sampled_profile_is_close);
    g_test_add_func("/diagnostics/forgotten-root", test_forgotten_root);
    g_test_add_func("/diagnostics/forgotten-barrier", test_forgotten_barrier);
}
