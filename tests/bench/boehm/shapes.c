/* tests/bench/boehm/shapes.c: the tree, the list, the graph and the hash table. */
#include "tests/bench/boehm/twins.h"

#include <assert.h>
#include <stdlib.h>

struct tree *tree_new(int64_t depth)
{
    if (depth == 0)
        return NEW(struct tree);
    struct tree *left = tree_new(depth - 1), *right = tree_new(depth - 1);
    struct tree *tree = NEW(struct tree);
    *tree = (struct tree){left, right};
    return tree;
}

struct list *list_new(int64_t length)
{
    struct list *head = nullptr;
    for (int64_t i = 0; i < length; i++) {
        struct list *node = NEW(struct list);
        *node = (struct list){head, i};
        head = node;
    }
    return head;
}

struct vertex {
    struct vertex *edges[4];
    int64_t id, weight;
};

void *build_graph(int64_t count)
{
    assert(count > 0);
    /* Not from the collector, or a stale copy of its address could keep it as a second root.
     * Nothing is collected until the graph is built. */
    struct vertex **vertices = need(malloc(count * sizeof *vertices));
    for (int64_t i = 0; i < count; i++)
        vertices[i] = NEW(struct vertex);

    uint64_t random = 0;
    for (int64_t i = 0; i < count; i++) {
        vertices[i]->id = i;
        vertices[i]->edges[0] = vertices[(i + 1) % count];
        for (size_t edge = 1; edge < 4; edge++)
            vertices[i]->edges[edge] = vertices[next_random(&random) % count];
    }
    struct vertex *first = vertices[0];
    free(vertices);
    return first;
}

struct table_entry {
    struct table_entry *next;
    uint64_t key;
    char *value;
    size_t length, capacity;
};

void *build_table(int64_t count)
{
    uint64_t bucket_count = (count + 1) / 2, random = 0;
    struct table_entry **buckets = need(GC_MALLOC(bucket_count * sizeof *buckets));
    for (int64_t i = 0; i < count; i++) {
        uint64_t key = next_random(&random);
        size_t length = 16 + next_random(&random) % 112;
        struct table_entry **bucket = &buckets[key % bucket_count];
        struct table_entry *entry = NEW(struct table_entry);
        *entry = (struct table_entry){*bucket, key, new_zeroed_bytes(length), length, length};
        *bucket = entry;
    }
    return buckets;
}
