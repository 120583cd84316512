/* samples/workload.c: start a workload, time its cycles, and build the shapes that several use. */
#include "samples/workload.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

struct job {
    const struct workload *workload;
    int64_t size;
};

static void run_job(struct tri_g *g, void *arg)
{
    const struct job *job = arg;
    job->workload->run(g, job->size);
}

int workload_main(const struct workload *workload, int argc, char **argv)
{
    if (argc > 2) {
        fprintf(stderr, "%s: too many arguments; give only %s\n", program_invocation_short_name,
                workload->size_meaning);
        return 2;
    }
    struct job job = {workload, workload->default_size};
    if (argc == 2)
        job.size = parse_count(argv[1], workload->size_meaning, workload->max_size);

    struct tri_settings settings;
    struct tri_error error;
    tri_settings_init(&settings);
    if (workload->collector &&
        !tri_settings_set(&settings, "collector", workload->collector, &error)) {
        fprintf(stderr, "%s: %s\n", program_invocation_short_name, error.message);
        return 2;
    }
    settings.title = program_invocation_short_name;
    settings.procs = 2;
    if (workload->stack_size)
        settings.stack_size = workload->stack_size;
    if (workload->forces_cycles)
        settings.gogc = TRI_OFF;
    return tri_main(&settings, run_job, &job);
}

uint32_t start(struct tri_g *g, tri_func *func, void *arg)
{
    uint32_t id = tri_go(g, func, arg);
    if (!id)
        out_of_memory();
    return id;
}

struct tri_stats stats_of(struct tri_g *g)
{
    struct tri_stats stats;
    tri_read_stats(tri_heap_of(g), &stats);
    return stats;
}

void time_forced_cycles(struct tri_g *g)
{
    struct tri_heap *heap = tri_heap_of(g);
    tri_note_ready(heap);
    tri_collect(g);

    int64_t durations[FORCED_CYCLES];
    for (size_t i = 0; i < FORCED_CYCLES; i++) {
        int64_t began = tri_now(heap);
        tri_collect(g);
        durations[i] = tri_now(heap) - began;
    }
    printf("cycle_ms=%.3f objects=%" PRIu64 "\n", median(durations, FORCED_CYCLES) / 1e6,
           stats_of(g).marked_objects);
}

static const struct tri_type tree_type = {
    .name = "tree",
    .size = sizeof(struct tree),
    .pointers = TRI_POINTER(struct tree, left) | TRI_POINTER(struct tree, right),
};

static struct tree *branch_new(struct tri_g *g, int64_t depth);

/* Half of all nodes are leaves, which hold nothing across a safepoint and so need no frame. */
static inline struct tree *subtree_new(struct tri_g *g, int64_t depth)
{
    return depth == 0 ? need(tri_new(g, &tree_type)) : branch_new(g, depth);
}

static struct tree *branch_new(struct tri_g *g, int64_t depth)
{
    struct tree *left = subtree_new(g, depth - 1), *right = nullptr;
    TRI_ROOTS(g, &left, &right);
    right = subtree_new(g, depth - 1);

    struct tree *tree = need(tri_new(g, &tree_type));
    tri_store(g, &tree->left, left);
    tri_store(g, &tree->right, right);
    return tree;
}

struct tree *tree_new(struct tri_g *g, int64_t depth)
{
    return subtree_new(g, depth);
}

static const struct tri_type list_type = {
    .name = "list",
    .size = sizeof(struct list),
    .pointers = TRI_POINTER(struct list, next),
};

struct list *list_new(struct tri_g *g, int64_t length)
{
    struct list *head = nullptr;
    TRI_ROOTS(g, &head);
    for (int64_t i = 0; i < length; i++) {
        struct list *node = need(tri_new(g, &list_type));
        node->value = i;
        tri_store(g, &node->next, head);
        head = node;
    }
    return head;
}
