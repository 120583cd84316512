/* tests/core/test-sched.c: goroutines, what they block on, and threads that attach. */
#include <pthread.h>
#include <unistd.h>

#include "tests/core/harness.h"

#define DRIVERS "procs=1|procs=4|procs=1 seed=1|procs=4 seed=2"

enum { MESSAGES = 500 };

static void send_cells(struct tri_g *g, void *chan)
{
    for (int i = 0; i < MESSAGES; i++)
        g_assert_true(tri_send(g, chan, cell_new(g, i)));
    tri_close(g, chan);
    g_assert_false(tri_send(g, chan, nullptr));
}

static void channels_keep_order_and_values(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct tri_chan *chan = nullptr;
    struct cell *cell = nullptr;
    TRI_ROOTS(g, &chan, &cell);
    for (size_t capacity = 0; capacity < 10; capacity += 3) {
        chan = tri_chan_new(g, capacity);
        tri_go(g, send_cells, chan);
        int received = 0;
        for (; tri_receive(g, chan, &cell); received++) {
            if (received % 50 == 0)
                tri_collect(g);
            g_assert_true(is_allocated(g, cell));
            g_assert_cmpint(cell->value, ==, received);
        }
        g_assert_cmpint(received, ==, MESSAGES);
        g_assert_null(cell);
    }
}

struct counter {
    struct tri_mutex *mutex;
    struct tri_wait_group *done;
    int count;
};

static void count_slowly(struct tri_g *g, void *arg)
{
    struct counter *counter = arg;
    for (int i = 0; i < 100; i++) {
        tri_lock(g, counter->mutex);
        int seen = counter->count;
        tri_yield(g);
        counter->count = seen + 1;
        tri_unlock(g, counter->mutex);
    }
    tri_wait_group_add(g, counter->done, -1);
}

static void mutexes_exclude(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct counter counter = {};
    TRI_ROOTS(g, &counter.mutex, &counter.done);
    counter.mutex = tri_mutex_new(g);
    counter.done = tri_wait_group_new(g);
    tri_wait_group_add(g, counter.done, 8);
    for (int i = 0; i < 8; i++)
        tri_go(g, count_slowly, &counter);
    tri_wait_group_wait(g, counter.done);
    g_assert_cmpint(counter.count, ==, 800);
}

static void read_a_byte(struct tri_g *g, void *arg)
{
    int *ends = arg;
    struct cell *cell = cell_new(g, 7);
    TRI_ROOTS(g, &cell);
    char byte;
    tri_blocking_begin(g);
    g_atomic_int_inc(&ends[2]);
    g_assert_cmpint(read(ends[0], &byte, 1), ==, 1);
    tri_blocking_end(g);
    g_assert_true(is_allocated(g, cell));
    g_atomic_int_inc(&ends[2]);
}

static void blocking_calls_hold_nothing_up(struct tri_g *g, [[maybe_unused]] void *arg)
{
    int ends_and_stage[3] = {};
    g_assert_cmpint(pipe(ends_and_stage), ==, 0);
    tri_go(g, read_a_byte, ends_and_stage);
    await_count(g, &ends_and_stage[2], 1);
    tri_collect(g);
    g_assert_cmpint(write(ends_and_stage[1], "x", 1), ==, 1);
    await_count(g, &ends_and_stage[2], 2);
    close(ends_and_stage[0]);
    close(ends_and_stage[1]);
}

static void spin(struct tri_g *g, void *started)
{
    g_atomic_int_inc((int *)started);
    for (;;)
        tri_poll(g);
}

static void spinning_gs_are_preempted(struct tri_g *g, [[maybe_unused]] void *arg)
{
    static int started;
    g_atomic_int_set(&started, 0);
    tri_go(g, spin, &started);
    tri_go(g, spin, &started);
    await_count(g, &started, 2);
    tri_collect(g);
    g_assert_cmpuint(stats(g).cycles, ==, 1);
}

struct sleeper {
    int64_t seconds;
    GString *order;
};

static void sleep_and_sign(struct tri_g *g, void *arg)
{
    struct sleeper *sleeper = arg;
    tri_sleep(g, sleeper->seconds * SECOND);
    g_string_append_printf(sleeper->order, "%d", (int)sleeper->seconds);
}

static void sleepers_wake_in_order(struct tri_g *g, [[maybe_unused]] void *arg)
{
    g_autoptr(GString) order = g_string_new("");
    struct sleeper sleepers[9];
    for (int i = 0; i < 9; i++) {
        sleepers[i] = (struct sleeper){i * 4 % 9 + 1, order};
        tri_go(g, sleep_and_sign, &sleepers[i]);
    }
    tri_sleep(g, 10 * SECOND);
    g_assert_cmpstr(order->str, ==, "123456789");
}

static void wait_for_ever(struct tri_g *g, [[maybe_unused]] void *arg)
{
    tri_receive(g, tri_chan_new(g, 0), nullptr);
}

static void test_deadlock(const void *text)
{
    struct tri_settings settings = settings_from(text);
    struct tri_heap *heap = heap_with(&settings);
    g_assert_cmpint(tri_run(heap, wait_for_ever, nullptr), ==, TRI_DEADLOCK);
    g_assert_true(tri_heap_free(heap));
}

static void *use_heap_from_thread(void *heap)
{
    struct tri_g *g = tri_attach(heap);
    g_assert_nonnull(g);
    {
        struct cell *list = list_new(g, 1000);
        TRI_ROOTS(g, &list);
        make_garbage(g, 8 * MIB);
        tri_collect(g);
        for (int64_t value = 999; value >= 0; value--, list = list->next)
            g_assert_true(is_allocated(g, list) && list->value == value);
    }
    tri_detach(g);
    return nullptr;
}

static void test_attached_threads(void)
{
    struct tri_settings settings = settings_from("checkmark=on");
    struct tri_heap *heap = heap_with(&settings);
    pthread_t threads[5];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        g_assert_cmpint(pthread_create(&threads[i], nullptr, use_heap_from_thread, heap), ==, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_join(threads[i], nullptr);
    g_assert_true(tri_heap_free(heap));
}

static int recurse(const volatile char *above, int depth)
{
    volatile char frame[512] = {above[0]};
    return depth ? recurse(frame, depth - 1) + frame[1] : 0;
}

static void overflow([[maybe_unused]] struct tri_g *g, [[maybe_unused]] void *arg)
{
    g_assert_cmpint(recurse("", 1 << 20), ==, 0);
}

static void test_overflow(const void *settings)
{
    if (SANITIZED) {
        g_test_skip("the sanitizer reports it");
        return;
    }
    trap(settings, overflow);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*overflowed its stack; raise stack-size*");
}

void add_sched_tests(void)
{
    add_test("/sched/channels-keep-order-and-values", DRIVERS, channels_keep_order_and_values);
    add_test("/sched/mutexes-exclude", DRIVERS, mutexes_exclude);
    add_test("/sched/blocking-calls-hold-nothing-up", "procs=1|procs=2",
             blocking_calls_hold_nothing_up);
    add_test("/sched/spinning-gs-are-preempted", "procs=1|procs=2 seed=1",
             spinning_gs_are_preempted);
    add_test("/sched/sleepers-wake-in-order", "seed=1", sleepers_wake_in_order);
    g_test_add_data_func("/sched/deadlock/threaded", "procs=2", test_deadlock);
    g_test_add_data_func("/sched/deadlock/seeded", "seed=1", test_deadlock);
    g_test_add_func("/sched/attached-threads", test_attached_threads);
    g_test_add_data_func("/sched/overflow/threaded", "procs=2", test_overflow);
    g_test_add_data_func("/sched/overflow/seeded", "seed=1", test_overflow);
}
