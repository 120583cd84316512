/* tests/core/test-soak.c: one heap under everything at once, for a long time.
 *
 * Random mutators with specials run beside attached threads that come and go and change the
 * settings. TRICOLOR_SOAK_MINUTES says for how long; without it this is a brief trial. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/core/harness.h"
#include "tests/core/mutator.h"

enum { THREADS = 2, LEAST_BOUTS = 4 };

struct soak {
    struct tri_heap *heap;
    int64_t until;
    int over, visits;
};

static uint64_t resident_bytes(void)
{
    g_autofree char *text = nullptr;
    g_assert_true(g_file_get_contents("/proc/self/statm", &text, nullptr, nullptr));
    return g_ascii_strtoull(strchr(text, ' '), nullptr, 10) * (uint64_t)getpagesize();
}

static void visit_heap(struct tri_g *g, uint64_t random)
{
    struct cell *list = list_new(g, 1000);
    TRI_ROOTS(g, &list);
    bool limited = random % 3 == 0;
    tri_set_gogc(g, limited && random & 8 ? TRI_OFF : (int64_t)(random % 200));
    tri_set_memory_limit(g, limited ? (int64_t)(8 * MIB + random % (16 * MIB)) : TRI_OFF);
    make_garbage(g, random % (2 * MIB));
    if (random % 7 == 0)
        tri_free_os_memory(g);
    for (int64_t value = 999; value >= 0; value--, list = list->next)
        g_assert_true(is_allocated(g, list) && list->value == value);
}

static void *come_and_go(void *arg)
{
    struct soak *soak = arg;
    while (!g_atomic_int_get(&soak->over)) {
        struct tri_g *g = tri_attach(soak->heap);
        g_assert_nonnull(g);
        visit_heap(g, mix(0, (uint64_t)g_atomic_int_add(&soak->visits, 1)));
        tri_detach(g);
        g_usleep(20000);
    }
    return nullptr;
}

static void mutate_for_long(struct tri_g *g, void *arg)
{
    struct soak *soak = arg;
    struct mutation mutation = {.rounds = 4, .steps = SANITIZED ? 300 : 3000, .specials = true};
    uint64_t peaks[2] = {}; /* in the first tenth of the time, and afterwards */
    for (; mutation.seed < LEAST_BOUTS || tri_now(soak->heap) < soak->until; mutation.seed++) {
        mutate(g, &mutation);
        g_assert_cmpuint(mutation.lost, ==, 0);
        bool late = mutation.seed >= LEAST_BOUTS / 2 && tri_now(soak->heap) > soak->until / 10;
        peaks[late] = MAX(peaks[late], resident_bytes());
    }
    g_test_message("%" G_GUINT64_FORMAT " cycles, %" G_GUINT64_FORMAT " objects checked; peak "
                   "resident %.1f MiB early and %.1f MiB late",
                   mutation.cycles, mutation.checked, (double)peaks[0] / MIB,
                   (double)peaks[1] / MIB);
    g_assert_cmpuint(mutation.checked, >, 0);
    if (!SANITIZED) /* whose own memory grows */
        g_assert_cmpuint(peaks[1], <, peaks[0] + 32 * MIB);
}

static void test_soak(void)
{
    const char *minutes = g_getenv("TRICOLOR_SOAK_MINUTES");
    struct tri_settings settings = settings_from("procs=4 checkmark=on");
    struct soak soak = {.heap = heap_with(&settings),
                        .until = minutes ? g_ascii_strtoll(minutes, nullptr, 10) * 60 * SECOND : 0};
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        g_assert_cmpint(pthread_create(&threads[i], nullptr, come_and_go, &soak), ==, 0);
    g_assert_cmpint(tri_run(soak.heap, mutate_for_long, &soak), ==, TRI_OK);
    g_atomic_int_set(&soak.over, true);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], nullptr);
    g_assert_true(tri_heap_free(soak.heap));
}

void add_soak_tests(void)
{
    g_test_add_func("/soak/everything-at-once", test_soak);
}
