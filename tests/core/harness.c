/* tests/core/harness.c: what all of the collector's tests share, and their main(). */
#include "tests/core/harness.h"

const struct tri_type cell_type = {
    .name = "cell", .size = sizeof(struct cell), .pointers = TRI_POINTER(struct cell, next)};

struct tri_settings settings_from(const char *text)
{
    struct tri_settings settings;
    tri_settings_init(&settings);
    settings.ignore_environment = true;
    settings.procs = 2;
    settings.max_heap = 1024 * MIB;
    g_auto(GStrv) pairs = g_strsplit_set(text, " =", -1);
    for (char **pair = pairs; pair[0]; pair += 2) {
        struct tri_error error;
        if (!tri_settings_set(&settings, pair[0], pair[1], &error))
            g_error("%s", error.message);
    }
    return settings;
}

struct tri_heap *heap_with(const struct tri_settings *settings)
{
    struct tri_error error;
    struct tri_heap *heap = tri_heap_new(settings, &error);
    if (!heap)
        g_error("%s", error.message);
    return heap;
}

void run_with(const char *settings, tri_func *func, void *arg)
{
    struct tri_settings parsed = settings_from(settings);
    struct tri_heap *heap = heap_with(&parsed);
    g_assert_cmpint(tri_run(heap, func, arg), ==, TRI_OK);
    g_assert_true(tri_heap_free(heap));
}

struct test {
    const char *settings;
    tri_func *func;
};

static void run_test(const void *data)
{
    const struct test *test = data;
    g_auto(GStrv) variants = g_strsplit(test->settings, "|", -1);
    for (char **variant = variants; *variant; variant++) {
        if (!SEEKS_RACES || !strstr(*variant, "seed="))
            run_with(*variant, test->func, nullptr);
        else if (g_strv_length(variants) == 1)
            g_test_skip("one thread");
    }
}

void add_test(const char *path, const char *settings, tri_func *func)
{
    g_assert_cmpstr(settings, !=, ""); /* which would split into no variant at all */
    struct test test = {settings, func};
    g_test_add_data_func_full(path, g_memdup2(&test, sizeof test), run_test, g_free);
}

void trap(const char *settings, tri_func *func)
{
    if (g_test_subprocess()) {
        run_with(settings, func, nullptr);
        _exit(0);
    }
    g_test_trap_subprocess(nullptr, 0, G_TEST_SUBPROCESS_DEFAULT);
}

struct tri_stats stats(struct tri_g *g)
{
    struct tri_stats result;
    tri_read_stats(tri_heap_of(g), &result);
    return result;
}

bool is_allocated(struct tri_g *g, const void *pointer)
{
    return tri_is_allocated(tri_heap_of(g), pointer);
}

struct cell *cell_new(struct tri_g *g, int64_t value)
{
    struct cell *cell = tri_new(g, &cell_type);
    g_assert_nonnull(cell);
    cell->value = value;
    return cell;
}

struct cell *list_new(struct tri_g *g, size_t length)
{
    struct cell *head = nullptr;
    TRI_ROOTS(g, &head);
    for (size_t i = 0; i < length; i++) {
        struct cell *cell = cell_new(g, (int64_t)i);
        tri_store(g, &cell->next, head);
        head = cell;
    }
    return head;
}

void make_garbage(struct tri_g *g, size_t bytes)
{
    for (size_t made = 0; made < bytes; made += KIB)
        g_assert_nonnull(tri_new_bytes(g, KIB));
}

void await_count(struct tri_g *g, const int *counter, int value)
{
    while (g_atomic_int_get(counter) < value)
        tri_sleep(g, 100000);
    g_assert_cmpint(g_atomic_int_get(counter), ==, value);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    add_heap_tests();
    add_sched_tests();
    add_mark_tests();
    add_special_tests();
    add_pacer_tests();
    add_memory_tests();
    add_diagnostic_tests();
    add_mutator_tests();
    add_scan_tests();
    add_failure_tests();
    add_soak_tests();
    return g_test_run();
}
