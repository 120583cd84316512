/* tests/bench/calls.c: the time that each call of the library takes, collection included.
 *
 *     calls COUNT */
#include <stdio.h>

#include "samples/workload.h"

enum { COPIED = 16, LARGE_BYTES = 64 << 10 };

/* What the calls work on, as globals of the heap. `kept` has a slot for each call. */
static struct {
    void **kept;
    struct tri_chan *there, *back, *buffered;
    struct tri_mutex *mutex;
    struct tri_wait_group *group;
} at;
static struct tri_pool *pool;

static void ignore([[maybe_unused]] struct tri_g *g, [[maybe_unused]] void *arg)
{
}

static void leave_group(struct tri_g *g, [[maybe_unused]] void *arg)
{
    tri_wait_group_add(g, at.group, -1);
}

static void echo(struct tri_g *g, [[maybe_unused]] void *arg)
{
    while (tri_receive(g, at.there, nullptr))
        tri_send(g, at.back, nullptr);
}

static void new_object(struct tri_g *g, size_t i)
{
    tri_store(g, &at.kept[i], list_new(g, 1));
}

static void new_tiny(struct tri_g *g, size_t i)
{
    need(tri_new_bytes(g, 1 + i % 15));
}

static void new_array(struct tri_g *g, size_t i)
{
    need(tri_new_array(g, &tri_pointer_type, 1 + i % 128));
}

static void new_large(struct tri_g *g, [[maybe_unused]] size_t i)
{
    need(tri_new_bytes(g, LARGE_BYTES));
}

static void swap(struct tri_g *g, size_t i)
{
    tri_swap(g, &at.kept[i], at.kept[i]);
}

static void copy(struct tri_g *g, size_t i)
{
    tri_copy(g, &tri_pointer_type, &at.kept[i], &at.kept[i], COPIED);
}

static void weak(struct tri_g *g, size_t i)
{
    need(tri_weak_get(g, need(tri_weak_new(g, at.kept[i]))));
}

static void finalizer(struct tri_g *g, [[maybe_unused]] size_t i)
{
    tri_set_finalizer(g, list_new(g, 1), ignore);
}

static void cleanup(struct tri_g *g, [[maybe_unused]] size_t i)
{
    tri_add_cleanup(g, list_new(g, 1), ignore, nullptr);
}

static void use_pool(struct tri_g *g, size_t i)
{
    tri_pool_put(g, pool, at.kept[i]);
    tri_pool_get(g, pool);
}

static void use_mutex(struct tri_g *g, [[maybe_unused]] size_t i)
{
    tri_lock(g, at.mutex);
    tri_unlock(g, at.mutex);
}

static void use_buffer(struct tri_g *g, size_t i)
{
    tri_send(g, at.buffered, at.kept[i]);
    tri_receive(g, at.buffered, nullptr);
}

static void round_trip(struct tri_g *g, size_t i)
{
    tri_send(g, at.there, at.kept[i]);
    tri_receive(g, at.back, nullptr);
}

static void go_and_wait(struct tri_g *g, [[maybe_unused]] size_t i)
{
    tri_wait_group_add(g, at.group, 1);
    start(g, leave_group, nullptr);
    tri_wait_group_wait(g, at.group);
}

static void yield(struct tri_g *g, [[maybe_unused]] size_t i)
{
    tri_yield(g);
}

static void blocking(struct tri_g *g, [[maybe_unused]] size_t i)
{
    tri_blocking_begin(g);
    tri_blocking_end(g);
}

static void read_stats(struct tri_g *g, [[maybe_unused]] size_t i)
{
    stats_of(g);
}

/* The first fills `kept` for the others. */
static const struct {
    const char *name;
    void (*call)(struct tri_g *g, size_t i);
    size_t rarity; /* it is made this many times fewer */
} calls[] = {
    {"new", new_object, 1},
    {"tiny", new_tiny, 1},
    {"array", new_array, 1},
    {"large", new_large, 32},
    {"swap", swap, 1},
    {"copy", copy, 1},
    {"weak", weak, 1},
    {"finalizer", finalizer, 1},
    {"cleanup", cleanup, 1},
    {"pool", use_pool, 1},
    {"mutex", use_mutex, 1},
    {"buffered", use_buffer, 1},
    {"round_trip", round_trip, 8},
    {"go", go_and_wait, 8},
    {"yield", yield, 1},
    {"blocking", blocking, 1},
    {"stats", read_stats, 1},
};

static void run(struct tri_g *g, int64_t count)
{
    if (!tri_add_globals(g, &at, sizeof at / sizeof(void *)))
        out_of_memory();
    tri_store(g, &at.kept, need(tri_new_array(g, &tri_pointer_type, count + COPIED)));
    tri_store(g, &at.there, need(tri_chan_new(g, 0)));
    tri_store(g, &at.back, need(tri_chan_new(g, 0)));
    tri_store(g, &at.buffered, need(tri_chan_new(g, 1)));
    tri_store(g, &at.mutex, need(tri_mutex_new(g)));
    tri_store(g, &at.group, need(tri_wait_group_new(g)));
    pool = need(tri_pool_new(g));
    start(g, echo, nullptr);

    for (size_t kind = 0; kind < sizeof calls / sizeof *calls; kind++) {
        size_t times = (count + calls[kind].rarity - 1) / calls[kind].rarity;
        int64_t began = tri_now(tri_heap_of(g));
        for (size_t i = 0; i < times; i++) {
            calls[kind].call(g, i);
            tri_poll(g);
        }
        printf("%s_ns=%.1f ", calls[kind].name, (tri_now(tri_heap_of(g)) - began) / (double)times);
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of calls",
        .default_size = 1000000,
        .max_size = INT32_MAX,
    };
    return workload_main(&workload, argc, argv);
}
