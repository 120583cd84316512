/* tests/trace/analysis/test-analysis.c: figures and estimates for programs whose answers can be
 * worked out on paper. */
#include "tests/trace/check/busy.h"
#include "trace/analysis/analysis.h"

struct pair {
    struct pair *left, *right;
};

static const struct tri_type pair_type = {"pair", sizeof(struct pair), 3, nullptr};

static struct tri_analysis *analysis_of(const char *settings, tri_func *func, void *arg)
{
    g_autoptr(TriInput) recording = record_program(settings, func, arg);
    struct tri_analysis *analysis = tri_analyse(recording, TRI_ALL_TIME, nullptr, nullptr);
    g_assert_no_error(analysis->problem);
    return analysis;
}

static struct pair *new_list(struct tri_g *g, int length)
{
    struct pair *list = nullptr;
    TRI_ROOTS(g, &list);
    while (length--) {
        struct pair *pair = tri_new(g, &pair_type);
        if (list)
            tri_store(g, &pair->left, list);
        list = pair;
    }
    return list;
}

static void churn(struct tri_g *g, void *stats)
{
    struct pair *kept = new_list(g, 20000);
    TRI_ROOTS(g, &kept);
    for (int i = 0; i < 60; i++)
        new_list(g, 10000);
    tri_collect(g);
    tri_read_stats(tri_heap_of(g), stats);
}

static void test_figures_agree_with_the_collector(void)
{
    struct tri_stats stats;
    g_autoptr(TriAnalysis) analysis = analysis_of("seed=1 procs=2 detail=objects", churn, &stats);
    g_assert_cmpuint(analysis->cycles->len, >=, 2);
    g_assert_cmpuint(analysis->cycles->len, ==, stats.cycles);
    g_assert_cmpuint(analysis->forced_cycles, ==, 1);
    g_assert_cmpuint(analysis->restarts, ==, stats.restarts);
    g_assert_cmpuint(analysis->delays.pauses.count, ==, 2 * stats.cycles + stats.restarts);
    g_assert_cmpfloat_with_epsilon(analysis->delays.pauses.total_ns, stats.pause_total_ns,
                                   0.05 * (double)stats.pause_total_ns + 1);
    g_assert_cmpuint(analysis->last->pacer.totals.marked_objects, ==, 20000);
    g_assert_cmpuint(analysis->allocated_objects, ==, 620000);
    g_assert_cmpuint(analysis->freed_objects, ==, 600000);
    g_assert_cmpuint(analysis->heap_peak_bytes, >, 2 << 20);
}

static void grow_old(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct pair *old = new_list(g, 10);
    TRI_ROOTS(g, &old);
    new_list(g, 30);
    tri_collect(g); /* 10 of 40 survive */
    struct pair *young = new_list(g, 2);
    tri_store(g, &old->right, young);
    tri_store(g, &old->left, young); /* which drops the other 9 old ones */
    tri_collect(g);
}

static void test_generational(void)
{
    g_autoptr(TriAnalysis) analysis = analysis_of("seed=1 detail=graph", grow_old, nullptr);
    const struct tri_generational *estimate = &analysis->generational;
    g_assert_cmpuint(estimate->tested[0], ==, 42);
    g_assert_cmpuint(estimate->survived[0], ==, 12);
    g_assert_cmpuint(estimate->tested[1], ==, 10);
    g_assert_cmpuint(estimate->survived[1], ==, 1);
    g_assert_cmpuint(estimate->traced_bytes, ==, 13 * sizeof(struct pair));
    g_assert_cmpuint(estimate->old_traced_bytes, ==, sizeof(struct pair));
    g_assert_cmpuint(estimate->old_dead_bytes, ==, 9 * sizeof(struct pair));
    g_assert_cmpuint(estimate->old_to_young_stores, ==, 2);
    g_assert_cmpuint(estimate->remembered_objects, ==, 1);
    g_assert_cmpuint(analysis->stores, ==, 9 + 29 + 1 + 2);
    g_assert_cmpuint(analysis->stores_while_marking, ==, 0);
}

static void serve(struct tri_g *g, void *global)
{
    new_list(g, 7);
    tri_store(g, global, new_list(g, 3));
}

static void serve_two_requests(struct tri_g *g, void *global)
{
    tri_add_globals(g, global, 1);
    tri_go(g, serve, global);
    tri_go(g, serve, global);
    tri_sleep(g, G_GINT64_CONSTANT(1000000000));
}

static void test_request_oriented(void)
{
    struct pair *global = nullptr;
    g_autoptr(TriAnalysis) analysis =
        analysis_of("seed=1 detail=graph", serve_two_requests, &global);
    const struct tri_request_oriented *estimate = &analysis->request_oriented;
    g_assert_cmpuint(estimate->allocated_objects, ==, 20);
    g_assert_cmpuint(estimate->published_objects, ==, 6);
    g_assert_cmpuint(estimate->publications, ==, 2);
    g_assert_cmpuint(estimate->largest_publication, ==, 3);
    g_assert_cmpuint(estimate->exit_freed_objects, ==, 14);
    g_assert_cmpuint(estimate->exit_freed_bytes, ==, 14 * sizeof(struct pair));
}

static void sleep_on(struct tri_g *g, [[maybe_unused]] void *arg)
{
    tri_sleep(g, G_GINT64_CONSTANT(60000000000));
}

static void spin(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct pair *list = new_list(g, 2000); /* so that marking goes on after the stack is scanned */
    TRI_ROOTS(g, &list);
    for (;;)
        tri_poll(g);
}

static void spin_among_sleepers(struct tri_g *g, [[maybe_unused]] void *arg)
{
    for (int i = 0; i < 5; i++)
        tri_go(g, sleep_on, nullptr);
    tri_go(g, spin, nullptr);
    tri_sleep(g, 1000000);
    tri_collect(g);
    tri_sleep(g, 1000000);
}

static void test_rescan(void)
{
    g_autoptr(TriAnalysis) analysis =
        analysis_of("seed=1 procs=4 detail=graph", spin_among_sleepers, nullptr);
    const struct tri_rescan_estimate *estimate = &analysis->rescan;
    g_assert_cmpuint(estimate->scanned, ==, 7);
    g_assert_cmpuint(estimate->dirty, ==, 1);
    /* The spinning G never stays clean; the first G wakes when the cycle ends. */
    for (unsigned i = 0; i < TRI_RESCANS; i++) {
        g_assert_cmpuint(estimate->dirtied_again[i], >=, 1);
        g_assert_cmpuint(estimate->dirtied_again[i], <=, 2);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/figures/agree-with-the-collector", test_figures_agree_with_the_collector);
    g_test_add_func("/estimates/generational", test_generational);
    g_test_add_func("/estimates/request-oriented", test_request_oriented);
    g_test_add_func("/estimates/rescan", test_rescan);
    return g_test_run();
}
