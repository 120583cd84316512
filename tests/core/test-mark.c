/* tests/core/test-mark.c: triggers, workers, assists, the bulk barrier and leak detection. */
#include "tests/core/harness.h"

static void heap_growth_triggers(struct tri_g *g, [[maybe_unused]] void *arg)
{
    make_garbage(g, 3 * MIB);
    g_assert_cmpuint(stats(g).pauses, ==, 0);
    make_garbage(g, 40 * MIB);
    g_assert_cmpuint(stats(g).cycles, >=, 5);
    g_assert_cmpuint(stats(g).forced_cycles, ==, 0);

    g_assert_cmpint(tri_set_gogc(g, TRI_OFF), ==, 100);
    uint64_t cycles = stats(g).cycles;
    make_garbage(g, 20 * MIB);
    g_assert_cmpuint(stats(g).cycles, ==, cycles);
}

static void two_minutes_trigger(struct tri_g *g, [[maybe_unused]] void *arg)
{
    tri_sleep(g, 200 * SECOND);
    g_assert_cmpuint(stats(g).cycles, ==, 0); /* the clock runs from the first cycle */
    tri_collect(g);
    tri_sleep(g, 119 * SECOND);
    g_assert_cmpuint(stats(g).cycles, ==, 1);
    tri_sleep(g, 3 * SECOND);
    g_assert_cmpuint(stats(g).cycles, ==, 2);
    g_assert_cmpuint(stats(g).forced_cycles, ==, 1);
}

static void churn_beside_a_list(struct tri_g *g, void *result)
{
    struct cell *list = list_new(g, 200000);
    TRI_ROOTS(g, &list);
    make_garbage(g, 40 * MIB);
    void **wide = tri_new_array(g, &tri_pointer_type, MIB / 8); /* enough oblets to share */
    TRI_ROOTS(g, &wide);
    tri_collect(g);
    *(struct tri_stats *)result = stats(g);
}

static void test_worker_modes(void)
{
    struct tri_stats one, four;
    run_with("procs=1 seed=1", churn_beside_a_list, &one);
    g_assert_true(one.fractional_ns > 0 && one.dedicated_ns == 0 && one.assist_ns > 0);
    run_with("procs=4 seed=1", churn_beside_a_list, &four);
    g_assert_true(four.fractional_ns == 0 && four.dedicated_ns > 0 && four.idle_ns > 0);
}

static void test_assists_hold_the_heap_down(void)
{
    struct tri_stats with, without;
    run_with("procs=1 seed=1", churn_beside_a_list, &with);
    run_with("procs=1 seed=1 assists=off", churn_beside_a_list, &without);
    g_assert_cmpuint(without.assist_ns, ==, 0);
    g_assert_cmpuint(with.cycles, >, without.cycles);
}

static void the_program_waits(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *list = list_new(g, 100000);
    TRI_ROOTS(g, &list);
    while (stats(g).cycles < 3) {
        make_garbage(g, KIB);
        tri_poll(g);
        g_assert_false(tri_is_marking(tri_heap_of(g)));
    }
}

/* Stress holds each cycle open with the stacks scanned, so only a barrier can save the cells. */
static void copies_have_barriers(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *array = tri_new_array(g, &cell_type, 4), *held = nullptr;
    TRI_ROOTS(g, &array, &held);
    for (int i = 0; i < 4; i++) {
        array[i].value = i;
        tri_store(g, &array[i].next, cell_new(g, i));
    }
    tri_poll(g);
    g_assert_true(tri_is_marking(tri_heap_of(g)));
    held = array[3].next;
    tri_copy(g, &cell_type, &array[1], &array[0], 3);
    tri_poll(g);
    g_assert_cmpint(held->value, ==, 3);
    g_assert_true(array[3].value == 2 && array[3].next->value == 2 && array[1].value == 0);

    held = array[3].next;
    tri_clear(g, &cell_type, &array[2], 2);
    tri_poll(g);
    g_assert_true(held->value == 2 && !array[3].next && array[3].value == 0);

    g_assert_false(tri_compare_and_swap(g, &array[0].next, held, nullptr));
    g_assert_true(tri_compare_and_swap(g, &array[0].next, array[1].next, held));
    held = tri_swap(g, &array[1].next, nullptr);
    tri_poll(g);
    g_assert_true(held->value == 0 && array[0].next->value == 2);
}

static void receive_on(struct tri_g *g, void *chan)
{
    tri_receive(g, chan, nullptr);
}

static void lock_twice(struct tri_g *g, void *mutex)
{
    tri_lock(g, mutex);
    tri_lock(g, mutex);
}

static void wait_for_nobody(struct tri_g *g, void *group)
{
    tri_wait_group_add(g, group, 1);
    tri_wait_group_wait(g, group);
}

/* Holds the only other pointer to the channel that its child waits on. */
static void relay(struct tri_g *g, void *chan)
{
    struct tri_chan *own = tri_chan_new(g, 0);
    TRI_ROOTS(g, &own);
    tri_go(g, receive_on, own);
    tri_receive(g, chan, nullptr);
}

static void leaks_are_found(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct tri_chan *kept = tri_chan_new(g, 0);
    TRI_ROOTS(g, &kept);
    tri_go(g, relay, kept);
    uint32_t leaked[3], found[8];
    leaked[0] = tri_go(g, receive_on, tri_chan_new(g, 0));
    leaked[1] = tri_go(g, lock_twice, tri_mutex_new(g));
    leaked[2] = tri_go(g, wait_for_nobody, tri_wait_group_new(g));
    size_t count;
    while ((count = tri_find_leaks(g, found, 8)) < 3) /* until they have all blocked */
        tri_sleep(g, MILLISECOND);
    g_assert_cmpmem(found, (int)(count * sizeof *found), leaked, sizeof leaked);
    g_assert_cmpuint(stats(g).restarts, >, 0);

    kept = nullptr;
    while ((count = tri_find_leaks(g, found, 1)) < 5)
        tri_sleep(g, MILLISECOND);
    g_assert_cmpuint(count, ==, 5);
}

void add_mark_tests(void)
{
    add_test("/mark/heap-growth-triggers", "procs=2|seed=1", heap_growth_triggers);
    add_test("/mark/two-minutes-trigger", "seed=1|seed=1 procs=4", two_minutes_trigger);
    if (!SEEKS_RACES) {
        g_test_add_func("/mark/worker-modes", test_worker_modes);
        g_test_add_func("/mark/assists-hold-the-heap-down", test_assists_hold_the_heap_down);
    }
    add_test("/mark/the-program-waits", "gcstoptheworld=1|gcstoptheworld=2 seed=1|collector=go1.0",
             the_program_waits);
    add_test("/mark/copies-have-barriers", "stress=on seed=1", copies_have_barriers);
    add_test("/mark/leaks-are-found", "checkmark=on|checkmark=on seed=1 procs=3", leaks_are_found);
}
