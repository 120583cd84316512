/* tests/core/mutator.c: Gs that rewire one shared graph at random, while cycles run.
 *
 * Each G mirrors its stores in a model made of plain numbers, which the collector never sees.
 * Any G reads any edge, but only G number i writes edge i, so the model needs no lock. */
#include "tests/core/mutator.h"

#include "tests/core/harness.h"

enum { MUTATORS = 4, HANDS = 4, GLOBALS = 8 };

struct node {
    struct node *edges[MUTATORS];
    size_t id;
    void *extra; /* a slot in some layouts, where it stays nullptr */
};

/* The last is for leaves, whose edges stay nullptr. */
static const struct tri_type node_types[] = {
    {"node", 48, 0xf, nullptr},    {"node", 48, 0xf, nullptr},
    {"node", 48, 0xf, nullptr},    {"mixed", 48, 0x2f, nullptr},
    {"medium", 400, 0xf, nullptr}, {"with header", 1000, 0xf, nullptr},
    {"leaf", 64, 0, nullptr},      {"large", 40 * KIB, 0xf, nullptr},
};

struct model_node {
    struct node *address;
    size_t edges[MUTATORS];
    bool is_leaf;
    int seen_in;
};

struct mutator {
    struct world *world;
    size_t index, next_id, end_id;
    uint64_t random;
    size_t hands[HANDS], globals[GLOBALS]; /* the model of its roots */
};

struct world {
    struct mutation *mutation;
    struct model_node *model;
    struct mutator mutators[MUTATORS];
    struct node **globals; /* GLOBALS for each mutator */
    struct tri_wait_group *resting;
    struct tri_chan *resume[MUTATORS];
    int running;
};

static size_t pick(struct mutator *mutator, size_t count)
{
    return next_random(&mutator->random) % count;
}

/* A collector with a safeguard knocked out can hand us anything. */
static size_t id_of(const struct world *world, const struct node *node)
{
    return node && node->id < world->mutators[MUTATORS - 1].end_id ? node->id : 0;
}

static struct node *node_new(struct tri_g *g, struct mutator *mutator)
{
    size_t kinds = G_N_ELEMENTS(node_types) - (pick(mutator, 16) > 0);
    const struct tri_type *type = &node_types[pick(mutator, kinds)];
    struct node *node = tri_new(g, type);
    g_assert_nonnull(node);
    node->id = mutator->next_id++;
    mutator->world->model[node->id] = (struct model_node){node, .is_leaf = !type->pointers};
    return node;
}

static void link_nodes(struct tri_g *g, struct mutator *mutator, struct node *from, struct node *to)
{
    struct model_node *model = &mutator->world->model[id_of(mutator->world, from)];
    if (!from || model->is_leaf)
        return;
    model->edges[mutator->index] = id_of(mutator->world, to);
    tri_store(g, &from->edges[mutator->index], to);
}

static void set_global(struct tri_g *g, struct mutator *mutator, struct node *node)
{
    size_t index = pick(mutator, GLOBALS);
    mutator->globals[index] = id_of(mutator->world, node);
    tri_store(g, &mutator->world->globals[mutator->index * GLOBALS + index], node);
}

struct errand {
    struct tri_chan *chan;
    struct node *node;
};

static void send_back(struct tri_g *g, void *arg)
{
    struct errand *errand = arg;
    tri_send(g, errand->chan, tri_swap(g, &errand->node, nullptr));
}

/* For a while the only path to the node is through another G's stack. */
static void pass_through_a_g(struct tri_g *g, struct node **hand, size_t capacity)
{
    static const struct tri_type type = {"errand", sizeof(struct errand), 3, nullptr};
    struct errand *errand = tri_new(g, &type);
    TRI_ROOTS(g, &errand);
    tri_store(g, &errand->chan, tri_chan_new(g, capacity));
    tri_store(g, &errand->node, *hand);
    *hand = nullptr;
    g_assert_cmpuint(tri_go(g, send_back, errand), !=, 0);
    tri_receive(g, errand->chan, hand);
}

static void expect_intact([[maybe_unused]] struct tri_g *g, void *cell)
{
    g_assert_true(((struct cell *)cell)->value == 1 && ((struct cell *)cell)->next->value == 0);
}

static void use_specials(struct tri_g *g, struct mutator *mutator, struct node **hand)
{
    struct cell *pair = list_new(g, 2), *pooled = nullptr;
    struct tri_weak *weak = nullptr;
    TRI_ROOTS(g, &pair, &pooled, &weak);
    if (pick(mutator, 2))
        g_assert_true(tri_set_finalizer(g, pair, expect_intact));
    else
        g_assert_true(tri_add_cleanup(g, cell_new(g, 0), expect_intact, pair));
    if ((pooled = tri_pool_get(g, mutator->world->mutation->pool)))
        expect_intact(g, pooled);
    tri_pool_put(g, mutator->world->mutation->pool, list_new(g, 2));
    if (*hand) {
        weak = tri_weak_new(g, *hand);
        *hand = nullptr;
        tri_yield(g);
        *hand = tri_weak_get(g, weak);
    }
}

static void take_a_step(struct tri_g *g, struct mutator *mutator, struct node **hands)
{
    struct node **hand = &hands[pick(mutator, HANDS)], *other = hands[pick(mutator, HANDS)];
    size_t action = pick(mutator, 100);
    if (action < 20) {
        *hand = node_new(g, mutator);
        link_nodes(g, mutator, *hand, hands[pick(mutator, HANDS)]);
    } else if (action < 45) {
        link_nodes(g, mutator, *hand, other);
    } else if (action < 70 && other) {
        size_t edge = pick(mutator, MUTATORS);
        *hand = tri_load(&other->edges[edge]);
        if (edge == mutator->index && pick(mutator, 2))
            link_nodes(g, mutator, other, nullptr); /* a move from the heap to the stack */
    } else if (action < 82) {
        *hand = tri_load(&mutator->world->globals[pick(mutator, (size_t)MUTATORS * GLOBALS)]);
    } else if (action < 86) {
        set_global(g, mutator, other);
    } else if (action < 87) {
        pass_through_a_g(g, hand, pick(mutator, 2));
    } else if (action < 89 && mutator->world->mutation->specials) {
        use_specials(g, mutator, hand);
    } else if (action < 92) {
        tri_yield(g);
    } else {
        tri_poll(g);
    }
}

static void mutator_main(struct tri_g *g, void *arg)
{
    struct mutator *mutator = arg;
    struct world *world = mutator->world;
    struct node *hands[HANDS] = {};
    TRI_ROOTS(g, &hands[0], &hands[1], &hands[2], &hands[3]);
    while (tri_receive(g, world->resume[mutator->index], nullptr)) {
        for (int i = 0; i < world->mutation->steps; i++)
            take_a_step(g, mutator, hands);
        for (size_t i = 0; i < HANDS; i++)
            mutator->hands[i] = id_of(world, hands[i]);
        g_atomic_int_add(&world->running, -1);
        tri_wait_group_add(g, world->resting, -1);
    }
}

static bool is_intact(struct tri_g *g, const struct world *world, size_t id)
{
    const struct model_node *model = &world->model[id];
    bool intact = is_allocated(g, model->address) && model->address->id == id;
    for (size_t i = 0; i < MUTATORS; i++)
        intact &= model->address->edges[i] == world->model[model->edges[i]].address;
    return intact;
}

/* Walks the model, counts what the heap has lost, and returns how much is reachable. */
static uint64_t consult_oracle(struct tri_g *g, struct world *world, int round)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < MUTATORS; i++) {
        g_array_append_vals(stack, world->mutators[i].hands, HANDS);
        g_array_append_vals(stack, world->mutators[i].globals, GLOBALS);
    }
    uint64_t reachable = 0;
    while (stack->len) {
        size_t id = g_array_index(stack, size_t, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        if (id == 0 || world->model[id].seen_in == round)
            continue;
        world->model[id].seen_in = round;
        reachable++;
        world->mutation->lost += !is_intact(g, world, id);
        g_array_append_vals(stack, world->model[id].edges, MUTATORS);
    }
    return reachable;
}

static void play_round(struct tri_g *g, struct world *world, int round)
{
    struct mutation *mutation = world->mutation;
    g_atomic_int_set(&world->running, MUTATORS);
    tri_wait_group_add(g, world->resting, MUTATORS);
    for (size_t i = 0; i < MUTATORS; i++)
        tri_send(g, world->resume[i], nullptr);
    /* In every other round only the pacer starts cycles. */
    for (int i = 1; round % 2 && g_atomic_int_get(&world->running); i++) {
        if (mutation->specials && i % 4 == 0)
            g_assert_cmpuint(tri_find_leaks(g, nullptr, 0), ==, 0);
        else
            tri_collect(g);
        tri_yield(g);
    }
    tri_wait_group_wait(g, world->resting);
    while (stats(g).goroutines > 1 + MUTATORS)
        tri_sleep(g, 10 * MICROSECOND);

    tri_collect(g);
    uint64_t reachable = consult_oracle(g, world, round), own = 1 + MUTATORS;
    mutation->checked += reachable;
    if (!mutation->specials) /* which keep things that the model does not know */
        mutation->leaked += sub_or_zero(stats(g).marked_objects, reachable + own);
}

static void prepare_heap(struct tri_g *g, struct mutation *mutation)
{
    size_t count = (size_t)MUTATORS * GLOBALS;
    if (mutation->globals) {
        tri_clear(g, &tri_pointer_type, mutation->globals, count);
        return;
    }
    mutation->pool = tri_pool_new(g);
    mutation->globals = tri_program_state(tri_heap_of(g), count * sizeof(void *));
    g_assert_true(tri_add_globals(g, mutation->globals, count));
}

void mutate(struct tri_g *g, void *arg)
{
    struct mutation *mutation = arg;
    prepare_heap(g, mutation);
    size_t ids_each = (size_t)mutation->rounds * (size_t)mutation->steps;
    g_autofree struct model_node *model = g_new0(struct model_node, 1 + MUTATORS * ids_each);
    struct world world = {.mutation = mutation, .model = model, .globals = mutation->globals};
    TRI_ROOTS(g, &world.resting, &world.resume[0], &world.resume[1], &world.resume[2],
              &world.resume[3]);
    world.resting = tri_wait_group_new(g);
    for (size_t i = 0; i < MUTATORS; i++) {
        world.mutators[i] = (struct mutator){&world, i, 1 + i * ids_each, 1 + (i + 1) * ids_each,
                                             .random = mix(mutation->seed, i)};
        world.resume[i] = tri_chan_new(g, 0);
        tri_go(g, mutator_main, &world.mutators[i]);
    }
    for (int round = 1; round <= mutation->rounds && !mutation->lost; round++)
        play_round(g, &world, round);
    mutation->cycles = stats(g).cycles;
    for (size_t i = 0; i < MUTATORS; i++)
        tri_close(g, world.resume[i]);
    while (stats(g).goroutines > 1)
        tri_sleep(g, 10 * MICROSECOND);
}
