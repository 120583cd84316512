/* tests/bench/boehm/churn.c: the two workloads that keep allocating. */
#include "tests/bench/boehm/twins.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct builder {
    pthread_t thread;
    int64_t max_depth;
    int64_t check;
};

static int64_t count_nodes(const struct tree *tree)
{
    return tree->left ? 1 + count_nodes(tree->left) + count_nodes(tree->right) : 1;
}

static void *build_trees(void *arg)
{
    struct builder *builder = arg;
    int64_t check = 0;
    for (int64_t depth = 4; depth <= builder->max_depth; depth += 4)
        for (int64_t left = INT64_C(1) << (builder->max_depth - depth + 3); left > 0; left--)
            check += count_nodes(tree_new(depth));
    builder->check = check;
    return nullptr;
}

void run_trees(int64_t depth)
{
    int64_t began = now_ns();
    struct tree *long_lived = tree_new(depth);
    struct builder builders[2] = {{.max_depth = depth}, {.max_depth = depth}};
    for (size_t i = 0; i < 2; i++)
        if (pthread_create(&builders[i].thread, nullptr, build_trees, &builders[i]) != 0)
            out_of_memory();
    for (size_t i = 0; i < 2; i++)
        pthread_join(builders[i].thread, nullptr);

    int64_t check = count_nodes(long_lived) + builders[0].check + builders[1].check;
    printf("check=%" PRId64 " wall_ms=%.3f cycles=%lu\n", check, (now_ns() - began) / 1e6,
           GC_get_gc_no());
}

struct item {
    char *value;
    size_t length, capacity;
    uint64_t flags, checksum;
};

struct entry {
    struct item *item;
    uint64_t key, version, hits, expiry;
};

int64_t request_count = 500000;

static struct entry *entry_new(uint64_t key, uint64_t *random)
{
    struct entry *entry = NEW(struct entry);
    entry->key = key;
    struct item *item = entry->item = NEW(struct item);
    item->length = item->capacity = 32 + next_random(random) % 480;
    item->value = new_zeroed_bytes(item->length);
    return entry;
}

void run_cache(int64_t size)
{
    assert(size > 0);
    uint64_t slot_count = size, random = 0;
    struct entry **slots = need(GC_MALLOC(slot_count * sizeof *slots));
    for (uint64_t key = 0; key < slot_count; key++)
        slots[key] = entry_new(key, &random);

    int64_t *latencies = need(malloc(request_count * sizeof *latencies));
    int64_t began = now_ns(), previous = began;
    for (int64_t request = 0; request < request_count; request++) {
        for (int i = 0; i < 16; i++) {
            uint64_t key = next_random(&random) % slot_count;
            slots[key] = entry_new(key, &random);
        }
        int64_t now = now_ns();
        latencies[request] = now - previous;
        previous = now;
    }
    print_latencies(latencies, request_count);
    printf("wall_ms=%.3f cycles=%lu\n", (previous - began) / 1e6, GC_get_gc_no());
    free(latencies);
}
