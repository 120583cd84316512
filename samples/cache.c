/* samples/cache.c: a server replaces entries of a large cache and times each request. The live
 * heap is large and keeps changing, so the slowest requests show pauses and assists.
 *
 *     cache [SLOTS [REQUESTS]] */
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "samples/workload.h"

enum { REPLACED_PER_REQUEST = 16, MIN_VALUE_BYTES = 32, MAX_VALUE_BYTES = 511 };

struct item {
    char *value; /* with its length and capacity, like a slice in Go */
    size_t length, capacity;
    uint64_t flags, checksum;
};

struct entry {
    struct item *item;
    uint64_t key, version, hits, expiry;
};

static const struct tri_type item_type = {
    .name = "item",
    .size = sizeof(struct item),
    .pointers = TRI_POINTER(struct item, value),
};

static const struct tri_type entry_type = {
    .name = "entry",
    .size = sizeof(struct entry),
    .pointers = TRI_POINTER(struct entry, item),
};

static int64_t request_count = 500000;

static struct entry *entry_new(struct tri_g *g, uint64_t key, uint64_t *random)
{
    struct entry *entry = need(tri_new(g, &entry_type));
    TRI_ROOTS(g, &entry);
    entry->key = key;

    struct item *item = need(tri_new(g, &item_type));
    tri_store(g, &entry->item, item);
    item->length = item->capacity =
        MIN_VALUE_BYTES + next_random(random) % (MAX_VALUE_BYTES - MIN_VALUE_BYTES + 1);
    tri_store(g, &item->value, need(tri_new_bytes(g, item->length)));
    return entry;
}

static void run(struct tri_g *g, int64_t size)
{
    struct tri_heap *heap = tri_heap_of(g);
    assert(size > 0);
    uint64_t slot_count = size, random = 0;
    struct entry **slots = need(tri_new_array(g, &tri_pointer_type, slot_count));
    TRI_ROOTS(g, &slots);
    for (uint64_t key = 0; key < slot_count; key++)
        tri_store(g, &slots[key], entry_new(g, key, &random));

    int64_t *latencies = need(malloc(request_count * sizeof *latencies));
    int64_t began = tri_now(heap), previous = began;
    for (int64_t request = 0; request < request_count; request++) {
        for (int i = 0; i < REPLACED_PER_REQUEST; i++) {
            uint64_t key = next_random(&random) % slot_count;
            tri_store(g, &slots[key], entry_new(g, key, &random));
        }
        int64_t now = tri_now(heap);
        latencies[request] = now - previous;
        previous = now;
    }

    uint64_t cycles = stats_of(g).cycles;
    tri_blocking_begin(g); /* sorting takes a while and has no safepoints */
    print_latencies(latencies, request_count);
    printf("wall_ms=%.3f cycles=%" PRIu64 "\n", (previous - began) / 1e6, cycles);
    tri_blocking_end(g);
    free(latencies);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of slots",
        .default_size = 500000,
        .max_size = INT32_MAX,
    };
    if (argc == 3)
        request_count = parse_count(argv[--argc], "the number of requests", INT32_MAX);
    return workload_main(&workload, argc, argv);
}
