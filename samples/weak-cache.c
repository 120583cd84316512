/* samples/weak-cache.c: a cache that keeps nothing alive.
 *
 * Its slots hold weak pointers, so an image stays in it only while some client holds the image,
 * or until a cycle finds that none does. A cleanup then empties the slot. */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

#include "samples/workload.h"

enum { CLIENTS = 2, KEYS = 8192, HELD_BY_A_CLIENT = 64, IMAGE_BYTES = 2048 };

struct image {
    uint64_t key;
    char pixels[IMAGE_BYTES - sizeof(uint64_t)];
};

/* It is the cleanup's argument, so it must not point to the image but weakly. */
struct entry {
    struct tri_weak *image;
    uint64_t key;
};

static const struct tri_type image_type = {.name = "image", .size = sizeof(struct image)};
static const struct tri_type entry_type = {
    .name = "entry",
    .size = sizeof(struct entry),
    .pointers = TRI_POINTER(struct entry, image),
};

static struct {
    struct entry **slots;
    struct tri_wait_group *clients, *images;
} globals;

static int64_t request_count;
static _Atomic int64_t hits, misses, cleanups, wrong;

static void forget(struct tri_g *g, void *arg)
{
    struct entry *entry = arg;
    /* By now the slot may hold a newer image of the same key, which has to stay. */
    tri_compare_and_swap(g, &globals.slots[entry->key], entry, nullptr);
    cleanups++;
    tri_wait_group_add(g, globals.images, -1);
}

static struct image *look_up(struct tri_g *g, uint64_t key)
{
    struct entry *entry = tri_load(&globals.slots[key]);
    struct image *image = nullptr;
    TRI_ROOTS(g, &entry, &image);
    if (entry && (image = tri_weak_get(g, entry->image))) {
        hits++;
        return image;
    }

    misses++;
    tri_wait_group_add(g, globals.images, 1);
    image = need(tri_new(g, &image_type));
    entry = need(tri_new(g, &entry_type));
    image->key = entry->key = key;
    tri_store(g, &entry->image, need(tri_weak_new(g, image)));
    if (!tri_add_cleanup(g, image, forget, entry))
        out_of_memory();
    tri_store(g, &globals.slots[key], entry);
    return image;
}

static void make_requests(struct tri_g *g)
{
    struct image **held = need(tri_new_array(g, &tri_pointer_type, HELD_BY_A_CLIENT));
    TRI_ROOTS(g, &held);
    uint64_t random = tri_id(g);
    for (int64_t request = 0; request < request_count; request++) {
        uint64_t most = 1 + next_random(&random) % KEYS; /* so that low keys are popular */
        uint64_t key = next_random(&random) % most;
        struct image *image = look_up(g, key);
        wrong += image->key != key;
        tri_store(g, &held[request % HELD_BY_A_CLIENT], image);
    }
}

static void client(struct tri_g *g, [[maybe_unused]] void *arg)
{
    make_requests(g);
    tri_wait_group_add(g, globals.clients, -1);
}

static void run(struct tri_g *g, int64_t count)
{
    if (!tri_add_globals(g, &globals, sizeof globals / sizeof(void *)))
        out_of_memory();
    tri_store(g, &globals.slots, need(tri_new_array(g, &tri_pointer_type, KEYS)));
    tri_store(g, &globals.clients, need(tri_wait_group_new(g)));
    tri_store(g, &globals.images, need(tri_wait_group_new(g)));
    request_count = count;

    tri_wait_group_add(g, globals.clients, CLIENTS);
    for (int i = 0; i < CLIENTS; i++)
        tri_name_g(tri_heap_of(g), start(g, client, nullptr), "client");
    tri_wait_group_wait(g, globals.clients);

    tri_note(tri_heap_of(g), "The clients have gone, so the cache empties itself.");
    tri_collect(g);
    tri_wait_group_wait(g, globals.images);
    int64_t entries = 0;
    for (size_t key = 0; key < KEYS; key++)
        entries += globals.slots[key] != nullptr;
    printf("hits=%" PRId64 " misses=%" PRId64 " cleanups=%" PRId64 " wrong=%" PRId64
           " entries_left=%" PRId64 " cycles=%" PRIu64 "\n",
           hits, misses, cleanups, wrong, entries, stats_of(g).cycles);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of requests a client",
        .default_size = 500000,
        .max_size = INT32_MAX,
    };
    return workload_main(&workload, argc, argv);
}
