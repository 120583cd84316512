/* tests/trace/check/busy.c: a few Gs change a shared graph while another forces cycles. */
#include "tests/trace/check/busy.h"

enum { GS = 4, MOVES = 500, ROOTS = 4, GLOBALS = 12, LINKS = 3, OBLET_WORDS = 16 << 10 };

/* Arrays begin like a node, so any of them can stand for one. */
struct node {
    struct node *links[LINKS];
    void *leaf; /* pointer-free */
};

static const struct tri_type node_type = {"node", sizeof(struct node), 0xf, nullptr};

struct world {
    struct node *globals[GLOBALS];
    struct tri_weak *weak;
    struct tri_chan *chan;
    struct tri_pool *pool;
    guint32 seed;
    int running;
    int late_fd; /* if not -1, record to it from the second cycle on, at `late_detail` */
    enum tri_detail late_detail;
};

static void ignore([[maybe_unused]] struct tri_g *g, [[maybe_unused]] void *arg)
{
}

static void touch(struct tri_g *g, void *arg)
{
    struct node *node = arg;
    if (node)
        tri_store(g, &node->leaf, nullptr);
}

static void wait_for_ever(struct tri_g *g, [[maybe_unused]] void *arg)
{
    struct tri_chan *chan = tri_chan_new(g, 0);
    TRI_ROOTS(g, &chan);
    tri_receive(g, chan, nullptr);
}

static struct node *new_node(struct tri_g *g, GRand *rand)
{
    int dice = g_rand_int_range(rand, 0, 100);
    if (dice < 60)
        return tri_new(g, &node_type);
    if (dice < 98)
        return tri_new_array(g, &node_type, dice < 75 ? 4 : 20); /* by span, or by workbuf */
    return tri_new_array(g, &tri_pointer_type, 2 * OBLET_WORDS + 8);
}

/* `a` is not nil. */
static void change_object(struct tri_g *g, struct world *world, GRand *rand, struct node **a,
                          struct node **b)
{
    struct node **link = &(*a)->links[g_rand_int_range(rand, 0, LINKS)];
    switch (g_rand_int_range(rand, 0, 20)) {
    case 0:
        *b = tri_swap(g, link, nullptr);
        break;
    case 1:
        if (*b)
            tri_copy(g, &node_type, *a, *b, 1);
        break;
    case 2:
        tri_compare_and_swap(g, link, tri_load(link), *b);
        break;
    case 3:
        tri_set_finalizer(g, *a, g_rand_int_range(rand, 0, 4) ? touch : nullptr);
        break;
    case 4:
        tri_add_cleanup(g, *a, ignore, *a == *b ? nullptr : *b);
        break;
    case 5:
        tri_store(g, &world->weak, tri_weak_new(g, *a));
        break;
    case 6:
        tri_pool_put(g, world->pool, *a);
        break;
    case 7:
    case 8:
        tri_store(g, &(*a)->leaf, tri_new_bytes(g, g_rand_boolean(rand) ? 4 : 40));
        break;
    case 9:
    case 10:
    case 11:
        *b = tri_load(link);
        break;
    case 12:
        tri_clear(g, &node_type, *a, 1);
        break;
    default:
        tri_store(g, link, *b);
    }
}

static void move(struct tri_g *g, struct world *world, GRand *rand, struct node **a,
                 struct node **b)
{
    struct node **global = &world->globals[g_rand_int_range(rand, 0, GLOBALS)];
    struct tri_weak *weak = nullptr;
    TRI_ROOTS(g, &weak);
    switch (g_rand_int_range(rand, 0, 24)) {
    case 0:
    case 1:
        *a = tri_load(global);
        break;
    case 2:
    case 3:
        tri_store(g, global, *a);
        break;
    case 4:
        weak = tri_load(&world->weak);
        *a = weak ? tri_weak_get(g, weak) : nullptr;
        break;
    case 5:
        *a = tri_pool_get(g, world->pool);
        break;
    case 6:
        tri_send(g, world->chan, *a);
        tri_receive(g, world->chan, b);
        break;
    case 7:
        tri_go(g, touch, *a);
        break;
    case 8:
        tri_yield(g);
        break;
    case 9:
    case 10:
    case 11:
    case 12:
        *a = new_node(g, rand);
        break;
    default:
        if (*a)
            change_object(g, world, rand, a, b);
    }
    tri_poll(g);
}

static void mutate(struct tri_g *g, void *arg)
{
    struct world *world = arg;
    struct node *roots[ROOTS] = {};
    TRI_ROOTS(g, &roots[0], &roots[1], &roots[2], &roots[3]);
    GRand *rand = g_rand_new_with_seed(world->seed + tri_id(g));
    for (int i = 0; i < MOVES; i++) {
        struct node **a = &roots[g_rand_int_range(rand, 0, ROOTS)];
        move(g, world, rand, a, &roots[g_rand_int_range(rand, 0, ROOTS)]);
    }
    g_rand_free(rand);
    g_atomic_int_add(&world->running, -1);
}

static void busy(struct tri_g *g, void *arg)
{
    struct world *world = arg;
    tri_add_globals(g, world->globals, GLOBALS);
    tri_add_globals(g, &world->weak, 1);
    tri_add_globals(g, &world->chan, 1);
    tri_store(g, &world->chan, tri_chan_new(g, GS));
    world->pool = tri_pool_new(g);
    tri_go(g, wait_for_ever, nullptr);
    world->running = GS;
    for (int i = 0; i < GS; i++)
        tri_go(g, mutate, world);
    for (int cycle = 0; g_atomic_int_get(&world->running) || cycle < 4; cycle++) {
        if (cycle % 4 == 1)
            tri_find_leaks(g, nullptr, 0);
        else
            tri_collect(g);
        if (cycle == 0 && world->late_fd >= 0)
            g_assert_true(tri_record_start(g, world->late_fd, world->late_detail, nullptr));
        if (cycle == 2)
            tri_set_gogc(g, 10);
        tri_yield(g);
    }
    tri_free_os_memory(g);
}

static void carry_on([[maybe_unused]] const struct tri_fault *fault, [[maybe_unused]] void *context)
{
}

/* Records to `fd` unless that is -1. */
static void run_program(const char *text, int fd, tri_func *func, void *arg)
{
    struct tri_settings settings;
    struct tri_error reason;
    tri_settings_init(&settings);
    g_auto(GStrv) words = g_strsplit_set(text, " =", -1);
    for (char **word = words; word[0] && word[1]; word += 2)
        if (!tri_settings_set(&settings, word[0], word[1], &reason))
            g_error("%s: %s", text, reason.message);
    settings.trace_fd = fd;
    settings.ignore_environment = true;
    settings.on_fault = carry_on;

    struct tri_heap *heap = tri_heap_new(&settings, &reason);
    if (!heap)
        g_error("%s: %s", text, reason.message);
    g_assert_cmpint(tri_run(heap, func, arg), ==, TRI_OK);
    g_assert_true(tri_heap_free(heap));
}

struct tri_input *record_program(const char *settings, tri_func *func, void *arg)
{
    int fd = tri_spool_new(nullptr);
    run_program(settings, fd, func, arg);
    return tri_input_open_fd(fd, settings, nullptr, nullptr);
}

struct tri_input *record_busy_program(const char *settings)
{
    struct world world = {.seed = g_str_hash(settings), .late_fd = -1};
    return record_program(settings, busy, &world);
}

struct tri_input *record_busy_program_late(const char *settings, enum tri_detail detail)
{
    struct world world = {
        .seed = g_str_hash(settings), .late_fd = tri_spool_new(nullptr), .late_detail = detail};
    run_program(settings, -1, busy, &world);
    return tri_input_open_fd(world.late_fd, settings, nullptr, nullptr);
}
