/* tests/bench/boehm/main.c: set the Boehm collector up at its best, and run one workload.
 *
 *     boehm-twins WORKLOAD SIZE [REQUESTS] */
#include "tests/bench/boehm/twins.h"

#include <gc/gc_mark.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void *new_zeroed_bytes(size_t size)
{
    return memset(need(GC_MALLOC_ATOMIC(size)), 0, size);
}

static void count_object([[maybe_unused]] void *object, [[maybe_unused]] size_t size, void *count)
{
    ++*(uint64_t *)count;
}

static void *count_marked(void *count)
{
    GC_enumerate_reachable_objects_inner(count_object, count);
    return nullptr;
}

static void time_forced_cycles(void *root)
{
    GC_enable();
    GC_gcollect();
    int64_t durations[FORCED_CYCLES];
    for (size_t i = 0; i < FORCED_CYCLES; i++) {
        int64_t began = now_ns();
        GC_gcollect();
        durations[i] = now_ns() - began;
    }
    uint64_t objects = 0;
    GC_call_with_alloc_lock(count_marked, &objects);
    printf("cycle_ms=%.3f objects=%" PRIu64 "\n", median(durations, FORCED_CYCLES) / 1e6, objects);
    GC_reachable_here(root);
}

static void *build_tree(int64_t depth)
{
    return tree_new(depth);
}

static void *build_list(int64_t length)
{
    return list_new(length);
}

static const struct {
    const char *name;
    void *(*build)(int64_t size); /* for forced cycles */
    void (*run)(int64_t size);    /* for the others */
} workloads[] = {
    {"mark-tree", build_tree, nullptr}, {"mark-graph", build_graph, nullptr},
    {"mark-list", build_list, nullptr}, {"mark-table", build_table, nullptr},
    {"parked", build_parked, nullptr},  {"trees", nullptr, run_trees},
    {"cache", nullptr, run_cache},
};

static int start_collector(void)
{
    /* With interior pointers each object takes an extra byte, which doubles a 16-byte node. */
    GC_set_all_interior_pointers(0);
    GC_set_markers_count(2);
    GC_INIT();
    GC_start_mark_threads();
    return GC_get_parallel();
}

int main(int argc, char **argv)
{
    if (!start_collector()) {
        fputs("boehm-twins: this libgc cannot mark in parallel\n", stderr);
        return 1;
    }
    if (argc > 3)
        request_count = parse_count(argv[3], "the number of requests", INT32_MAX);
    for (size_t i = 0; argc > 2 && i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(argv[1], workloads[i].name) != 0)
            continue;
        int64_t size = parse_count(argv[2], "the size", INT32_MAX);
        if (workloads[i].build) {
            GC_disable();
            time_forced_cycles(workloads[i].build(size));
        } else {
            workloads[i].run(size);
        }
        return 0;
    }
    fputs("usage: boehm-twins WORKLOAD SIZE [REQUESTS]\n", stderr);
    return 2;
}
