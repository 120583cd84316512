/* tests/core/test-failure.c: running out of memory or threads is an error, never a crash.
 *
 * The linker sends the library's calls through the wrappers here. Each run lets one more call
 * succeed than the last, until a run gets through with no failure at all. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/core/harness.h"

enum { GOROUTINES = SANITIZED ? 3 : 40, LENGTH = 100, NEVER_FAIL = INT32_MAX };

static int calls_left = NEVER_FAIL, failures_left;

static bool must_fail(void)
{
    if (g_atomic_int_get(&calls_left) == NEVER_FAIL || g_atomic_int_add(&calls_left, -1) > 0 ||
        g_atomic_int_add(&failures_left, -1) <= 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
#define WRAP(type, name, failure, parameters, ...)                   \
    type __real_##name parameters;                                   \
    type __wrap_##name parameters;                                   \
    type __wrap_##name parameters                                    \
    {                                                                \
        return must_fail() ? (failure) : __real_##name(__VA_ARGS__); \
    }

WRAP(void *, malloc, nullptr, (size_t size), size)
WRAP(void *, calloc, nullptr, (size_t count, size_t size), count, size)
WRAP(void *, realloc, nullptr, (void *old, size_t size), old, size)
WRAP(void *, mmap64, MAP_FAILED,
     (void *at, size_t size, int access, int flags, int fd, off_t offset), at, size, access, flags,
     fd, offset)
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*main)(void *), void *arg),
     thread, attributes, main, arg)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void keep_a_list(struct tri_g *g, void *finished)
{
    struct cell *list = list_new(g, LENGTH);
    TRI_ROOTS(g, &list);
    tri_collect(g);
    for (int64_t value = LENGTH - 1; value >= 0; value--, list = list->next)
        g_assert_true(is_allocated(g, list) && list->value == value);
    g_atomic_int_inc((int *)finished);
}

static void start_many(struct tri_g *g, [[maybe_unused]] void *arg)
{
    int started = 0, finished = 0;
    for (int i = 0; i < GOROUTINES; i++)
        started += tri_go(g, keep_a_list, &finished) != 0;
    await_count(g, &finished, started);
}

static void run_once(struct tri_settings settings)
{
    struct tri_error error = {""};
    struct tri_heap *heap = tri_heap_new(&settings, &error);
    if (!heap) {
        g_assert_cmpstr(error.message, !=, "");
        return;
    }
    g_assert_cmpint(tri_run(heap, start_many, nullptr), !=, TRI_DEADLOCK);
    bool whole = tri_heap_free(heap);
    g_assert_true(whole || calls_left < 0);
}

/* A shortage lasts for a few calls. One that never ends would leave nothing to run on. */
static void test_each_call_fails(const void *text)
{
    struct tri_settings settings = settings_from(text);
    settings.trace_fd = open("/dev/null", O_WRONLY | O_CLOEXEC);
    int runs = 0;
    for (bool failed = true; failed; runs++) {
        failures_left = 1 + runs % 3;
        g_atomic_int_set(&calls_left, runs < 40 ? runs : runs * runs / 40);
        run_once(settings);
        failed = calls_left < 0;
    }
    g_atomic_int_set(&calls_left, NEVER_FAIL);
    close((int)settings.trace_fd);
    g_assert_cmpint(runs, >, 10);
}

void add_failure_tests(void)
{
    g_test_add_data_func("/failure/threaded", "procs=4 detail=objects", test_each_call_fails);
    g_test_add_data_func("/failure/graph", "procs=2 detail=graph", test_each_call_fails);
    if (!SEEKS_RACES)
        g_test_add_data_func("/failure/seeded", "seed=1 detail=phases checkmark=on",
                             test_each_call_fails);
}
