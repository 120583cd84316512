/* samples/mark-table.c: forced cycles over a chained hash table. The buckets are one large object,
 * scanned in oblets, and the values hold no pointers, so they are marked but never queued. */
#include "samples/workload.h"

enum { MIN_VALUE_BYTES = 16, MAX_VALUE_BYTES = 127 };

struct entry {
    struct entry *next;
    uint64_t key;
    char *value; /* with its length and capacity, like a slice in Go */
    size_t length, capacity;
};

static const struct tri_type entry_type = {
    .name = "entry",
    .size = sizeof(struct entry),
    .pointers = TRI_POINTER(struct entry, next) | TRI_POINTER(struct entry, value),
};

static void run(struct tri_g *g, int64_t count)
{
    uint64_t bucket_count = (count + 1) / 2;
    struct entry **buckets = need(tri_new_array(g, &tri_pointer_type, bucket_count));
    TRI_ROOTS(g, &buckets);

    uint64_t random = 0;
    for (int64_t i = 0; i < count; i++) {
        struct entry *entry = need(tri_new(g, &entry_type));
        entry->key = next_random(&random);
        struct entry **bucket = &buckets[entry->key % bucket_count];
        tri_store(g, &entry->next, *bucket);
        tri_store(g, bucket, entry);

        /* The table holds the entry by now, so it needs no root across this allocation. */
        entry->length = entry->capacity =
            MIN_VALUE_BYTES + next_random(&random) % (MAX_VALUE_BYTES - MIN_VALUE_BYTES + 1);
        tri_store(g, &entry->value, need(tri_new_bytes(g, entry->length)));
    }
    time_forced_cycles(g);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of entries",
        .default_size = 2 << 20,
        .max_size = INT32_MAX,
        .forces_cycles = true,
    };
    return workload_main(&workload, argc, argv);
}
