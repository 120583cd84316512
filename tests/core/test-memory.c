/* tests/core/test-memory.c: the memory limit, and memory that really goes back to the system. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/runtime.h"
#include "tests/core/harness.h"

/* By the kernel's account. */
static size_t resident_bytes(char *start, size_t bytes)
{
    size_t page = (size_t)getpagesize(), resident = 0;
    g_autofree unsigned char *pages = g_malloc(bytes / page);
    g_assert_cmpint(mincore(start, bytes, pages), ==, 0);
    for (size_t i = 0; i < bytes / page; i++)
        resident += (pages[i] & 1) * page;
    return resident;
}

static size_t resident_heap(struct tri_g *g)
{
    return resident_bytes(g->heap->pages.base, 64 * MIB);
}

static void fill_and_drop(struct tri_g *g)
{
    void **blocks = tri_new_array(g, &tri_pointer_type, 48);
    TRI_ROOTS(g, &blocks);
    for (int i = 0; i < 48; i++)
        tri_store(g, &blocks[i], memset(tri_new_bytes(g, MIB), 1, MIB));
    g_assert_cmpuint(resident_heap(g), >=, 48 * MIB);
}

static void the_scavenger_releases(struct tri_g *g, [[maybe_unused]] void *arg)
{
    fill_and_drop(g);
    tri_collect(g);
    g_assert_cmpuint(resident_heap(g), >=, 48 * MIB); /* sweeping alone gives nothing back */
    tri_collect(g);
    tri_sleep(g, 100 * SECOND);
    g_assert_cmpuint(resident_heap(g), <, 4 * MIB);
    g_assert_cmpuint(stats(g).heap_released, >, 44 * MIB);
}

static void all_can_be_released_at_once(struct tri_g *g, [[maybe_unused]] void *arg)
{
    fill_and_drop(g);
    tri_free_os_memory(g);
    g_assert_cmpuint(resident_heap(g), <, MIB);
    g_assert_cmpint(((char *)tri_new_bytes(g, 40 * MIB))[20 * MIB], ==, 0);
}

static void the_limit_triggers(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *list = list_new(g, 100000);
    TRI_ROOTS(g, &list);
    tri_collect(g); /* or the pacer would expect no work at all */
    g_assert_cmpint(tri_set_memory_limit(g, 16 * MIB), ==, TRI_OFF);
    for (int i = 0; i < 100; i++) {
        make_garbage(g, MIB);
        g_assert_cmpuint(stats(g).mapped, <=, 17 * MIB); /* the limit is soft */
    }
    g_assert_cmpuint(stats(g).cycles, <, 15);
    g_assert_false(stats(g).limiter_on);
}

static uint64_t collector_time(struct tri_stats now, int procs)
{
    return now.assist_ns + now.dedicated_ns + now.fractional_ns + now.pause_total_ns * procs;
}

static void allocate_and_compute(struct tri_g *g)
{
    make_garbage(g, KIB);
    for (int i = 0; i < 20; i++)
        tri_poll(g);
}

/* On the virtual clock, so that the load on the machine does not matter. */
static void the_limiter_lets_the_program_run(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct cell *list = list_new(g, 100000);
    TRI_ROOTS(g, &list);
    tri_set_memory_limit(g, MIB);
    while (!stats(g).limiter_on)
        allocate_and_compute(g);
    int64_t start = tri_now(g->heap);
    uint64_t before = collector_time(stats(g), 1);
    for (uint64_t end = stats(g).cycles + 15; stats(g).cycles < end;)
        allocate_and_compute(g);
    double share =
        (double)(collector_time(stats(g), 1) - before) / (double)(tri_now(g->heap) - start);
    g_assert_cmpfloat_with_epsilon(share, 0.5, 0.1);
}

[[gnu::noinline]] static void touch_stack(void)
{
    volatile char frame[600 * KIB];
    for (size_t i = 0; i < sizeof frame; i += 512)
        frame[i] = 1;
}

static void go_deep_then_wait(struct tri_g *g, void *published)
{
    touch_stack();
    g_atomic_pointer_set((struct tri_g **)published, g);
    tri_sleep(g, 3600 * SECOND);
}

static size_t resident_stack(const struct tri_g *g)
{
    return resident_bytes(g->fiber.stack.low, (size_t)(g->fiber.stack.high - g->fiber.stack.low));
}

static void stacks_shrink(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct tri_g *other = nullptr;
    tri_go(g, go_deep_then_wait, &other);
    while (!g_atomic_pointer_get(&other))
        tri_yield(g);
    touch_stack();
    g_assert_true(resident_stack(g) >= 600 * KIB && resident_stack(other) >= 600 * KIB);
    tri_collect(g);
    g_assert_cmpuint(resident_stack(other), >=, 300 * KIB); /* by half a cycle */
    for (int i = 0; i < 5; i++)
        tri_collect(g);
    g_assert_true(resident_stack(g) < 64 * KIB && resident_stack(other) < 64 * KIB);
}

void add_memory_tests(void)
{
    add_test("/memory/the-scavenger-releases", "seed=1", the_scavenger_releases);
    add_test("/memory/all-can-be-released-at-once", "procs=1|seed=1", all_can_be_released_at_once);
    add_test("/memory/the-limit-triggers", "gogc=off seed=1", the_limit_triggers);
    if (!SANITIZED) /* millions of steps on one thread: slow there, and nothing to find */
        add_test("/memory/the-limiter-lets-the-program-run", "procs=1 seed=1",
                 the_limiter_lets_the_program_run);
    add_test("/memory/stacks-shrink", "procs=1 stack-size=1MiB", stacks_shrink);
}
