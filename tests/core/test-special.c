/* tests/core/test-special.c: finalizers, cleanups, weak pointers and pools. */
#include "tests/core/harness.h"

#define DRIVERS "checkmark=on|checkmark=on seed=1|collector=go1.0 seed=1|collector=go1.5 seed=1"

static int calls;
static int64_t last_value;
static struct cell *revived;

static void note_call([[maybe_unused]] struct tri_g *g, void *cell)
{
    last_value = cell ? ((struct cell *)cell)->value : -1;
    g_atomic_int_inc(&calls);
}

/* The function's G holds its argument a moment longer than the function runs. */
static void collect_until_freed(struct tri_g *g, const void *object)
{
    do
        tri_collect(g);
    while (is_allocated(g, object));
}

static void a_chain_is_finalized_head_first(struct tri_g *g, [[maybe_unused]] void *arg)
{
    calls = 0;
    struct cell *head = list_new(g, 3), *cell = head;
    for (int i = 0; i < 3; i++, cell = cell->next)
        g_assert_true(tri_set_finalizer(g, cell, note_call));
    g_assert_false(tri_set_finalizer(g, head, note_call));
    tri_collect(g);
    for (int done = 1; done <= 3; done++) {
        await_count(g, &calls, done);
        g_assert_cmpint(last_value, ==, 3 - done);
        struct cell *next = head->next;
        g_assert_true(is_allocated(g, head));
        collect_until_freed(g, head);
        head = next;
    }
}

static void revive(struct tri_g *g, void *cell)
{
    tri_store(g, &revived, cell);
    g_atomic_int_inc(&calls);
}

static void a_finalizer_can_revive(struct tri_g *g, [[maybe_unused]] void *arg)
{
    calls = 0;
    revived = nullptr;
    tri_add_globals(g, &revived, 1);
    struct cell *cell = list_new(g, 2);
    struct tri_weak *weak = tri_weak_new(g, cell);
    TRI_ROOTS(g, &weak);
    tri_set_finalizer(g, cell, revive);
    tri_add_cleanup(g, cell, note_call, nullptr);
    tri_collect(g);
    await_count(g, &calls, 1);
    g_assert_null(tri_weak_get(g, weak));
    tri_collect(g);
    g_assert_true(revived == cell && is_allocated(g, cell) && is_allocated(g, cell->next));
    g_assert_cmpint(g_atomic_int_get(&calls), ==, 1);

    tri_store(g, &revived, nullptr);
    collect_until_freed(g, cell);
    await_count(g, &calls, 2);
    g_assert_cmpint(last_value, ==, -1);
}

static void a_finalizer_can_be_removed(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *cell = cell_new(g, 0);
    g_assert_false(tri_set_finalizer(g, &calls, note_call));
    g_assert_true(tri_set_finalizer(g, cell, note_call) && tri_set_finalizer(g, cell, nullptr));
    tri_collect(g);
    g_assert_false(is_allocated(g, cell));
}

static void a_cleanup_keeps_its_argument(struct tri_g *g, [[maybe_unused]] void *arg)
{
    calls = 0;
    struct cell *cell = cell_new(g, 0), *address = cell;
    TRI_ROOTS(g, &cell);
    struct cell *argument = cell_new(g, 5);
    g_assert_true(tri_add_cleanup(g, cell, note_call, argument));
    tri_collect(g);
    g_assert_true(is_allocated(g, argument));
    cell = nullptr;
    tri_collect(g);
    g_assert_false(is_allocated(g, address));
    await_count(g, &calls, 1);
    g_assert_cmpint(last_value, ==, 5);
}

static void weak_pointers_do_not_keep(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *cell = cell_new(g, 0), *address = cell;
    struct tri_weak *weak = nullptr;
    TRI_ROOTS(g, &cell, &weak);
    weak = tri_weak_new(g, cell);
    tri_collect(g);
    g_assert_true(tri_weak_new(g, cell) == weak && tri_weak_get(g, weak) == cell);
    cell = nullptr;
    tri_collect(g);
    g_assert_true(!tri_weak_get(g, weak) && !is_allocated(g, address));
}

static void pools_empty_in_two_cycles(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct tri_pool *pool = tri_pool_new(g);
    for (int i = 0; i < 100; i++)
        tri_pool_put(g, pool, cell_new(g, i));
    tri_collect(g);
    struct cell *taken = nullptr;
    for (int i = 99; i >= 30; i--) {
        taken = tri_pool_get(g, pool);
        g_assert_true(is_allocated(g, taken) && taken->value == i);
    }
    tri_pool_put(g, pool, taken);
    tri_collect(g);
    g_assert_true(tri_pool_get(g, pool) == taken);
    g_assert_null(tri_pool_get(g, pool));
}

void add_special_tests(void)
{
    add_test("/special/a-chain-is-finalized-head-first", DRIVERS, a_chain_is_finalized_head_first);
    add_test("/special/a-finalizer-can-revive", DRIVERS, a_finalizer_can_revive);
    add_test("/special/a-finalizer-can-be-removed", DRIVERS, a_finalizer_can_be_removed);
    add_test("/special/a-cleanup-keeps-its-argument", DRIVERS, a_cleanup_keeps_its_argument);
    add_test("/special/weak-pointers-do-not-keep", DRIVERS, weak_pointers_do_not_keep);
    add_test("/special/pools-empty-in-two-cycles", DRIVERS, pools_empty_in_two_cycles);
}
