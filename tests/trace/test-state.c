/* tests/trace/test-state.c: what each kind of event does to the replay state. */
#include "tests/trace/tape.h"
#include "trace/replay/reach.h"
#include "trace/replay/table.h"

struct fixture {
    struct tri_state *state;
};

#define DO(on, id, ...)        \
    tri_state_apply(&f->state, \
                    &(struct tri_event){.code = TRI_EV_##id, .p = (on), .field = {__VA_ARGS__}})
#define assert_color(object, color) \
    g_assert_cmpint(tri_state_color(f->state, object), ==, TRI_COLOR_##color)
#define assert_list(list, ...)                          \
    assert_items(list, (const uint64_t[]){__VA_ARGS__}, \
                 sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))
#define TEST(name) static void name(struct fixture *f, [[maybe_unused]] const void *data)

/* Three objects with pointers, one without, and a large one. */
#define A OBJECT(1, 0)
#define B OBJECT(1, 1)
#define C OBJECT(1, 2)
#define BYTES OBJECT(2, 0)
#define LARGE OBJECT(3, 0)

static void assert_items(const struct tri_list *list, const uint64_t *items, size_t count)
{
    g_assert_cmpuint(tri_list_length(list), ==, count);
    for (size_t i = 0; i < count; i++)
        g_assert_cmpuint(tri_list_at(list, i), ==, items[i]);
}

static void set(struct fixture *f, const char *text)
{
    tri_state_apply(&f->state,
                    &(struct tri_event){TRI_EV_SETTING, TRI_NO_P, 0, {strlen(text)}, text});
}

TEST(set_up)
{
    f->state = tri_state_new();
    set(f, "procs=2");
    DO(0, SPAN_NEW, 1, 1, 32, 200, false, true);
    DO(0, SPAN_NEW, 2, 1, 32, 8, true, true);
    DO(0, SPAN_NEW, 3, 48, 48 * TRI_PAGE_BYTES, 1);
    DO(0, ALLOC, A, 0x7);
    DO(0, ALLOC, BYTES, 1);
    DO(0, ALLOC, LARGE, 1);
    DO(0, G_CREATE, 1, TRI_G_PROGRAM);
    DO(0, CYCLE_BEGIN, 1, TRI_TRIGGER_HEAP);
    DO(0, PHASE, TRI_PHASE_MARK);
}

TEST(tear_down)
{
    tri_state_unref(f->state);
}

TEST(test_settings)
{
    const struct tri_setup *setup = &f->state->setup;
    g_assert_true(setup->green_tea && setup->deletion_barrier && setup->insertion_barrier);
    set(f, "without=recheck,deletion-barrier");
    set(f, "gogc=off");
    set(f, "memory-limit=4096");
    set(f, "title=a=b");
    set(f, "termination=mark-1-and-2");
    set(f, "procs=999999999");
    g_assert_false(setup->deletion_barrier);
    g_assert_true(tri_state_without(f->state, "recheck"));
    g_assert_false(tri_state_without(f->state, "check"));
    g_assert_cmpint(setup->gogc, <, 0);
    g_assert_cmpuint(setup->memory_limit, ==, 4096);
    g_assert_cmpint(setup->termination, ==, TRI_PROTOCOL_MARK_1_AND_2);
    g_assert_cmpstr(tri_state_setting(f->state, "title"), ==, "a=b");
    g_assert_cmpint(f->state->procs, ==, 2);
    set(f, "gogc=300");
    g_assert_cmpint(setup->gogc, ==, 300);
}

TEST(test_colors_through_a_cycle)
{
    DO(1, BARRIER, A, BYTES);
    assert_color(A, PENDING);
    DO(1, FLUSH, 1, TRI_FLUSH_FULL, 2);
    DO(1, SHADE, A, 1);
    DO(1, SHADE, BYTES, 1);
    assert_color(A, GRAY);
    assert_color(BYTES, BLACK);
    DO(1, FLUSH_END, 1);
    DO(0, BLACKEN, A, 1);
    DO(0, ALLOC, OBJECT(1, 63), 0x3, true); /* across two words */
    assert_color(A, BLACK);
    assert_color(OBJECT(1, 64), BLACK);
    g_assert_true(tri_state_bit(f->state, TRI_BITS_SCAN, OBJECT(1, 64)));
    uint64_t tally[TRI_COLORS] = {};
    tri_span_tally(tri_state_span(f->state, 1), tally);
    g_assert_cmpmem(tally, sizeof tally, ((uint64_t[]){195, 2, 0, 0, 3}), sizeof tally);
    g_assert_cmpuint(f->state->marked_bytes, ==, 4 * 32);

    DO(1, BARRIER, B, 0);
    DO(0, PHASE, TRI_PHASE_OFF);
    assert_color(B, WHITE);
    g_assert_cmpuint(f->state->unswept_spans, ==, 3);
    DO(0, FREE, B, 0x3);
    DO(0, SWEPT, 1, 3);
    assert_color(A, WHITE);
    assert_color(C, FREE);
    g_assert_cmpuint(f->state->unswept_spans, ==, 2);
    g_assert_cmpuint(f->state->objects, ==, 5);
    g_assert_cmpuint(tri_state_next_object(f->state, B), ==, OBJECT(1, 63));
}

TEST(test_bits_in_any_order)
{
    DO(1, SCAN_BITS, A, 1);
    DO(1, BLACKEN, A, 1);
    assert_color(A, WHITE);
    DO(0, SHADE, A, 1);
    DO(1, SHADE, A, 1);
    assert_color(A, BLACK);
    g_assert_cmpuint(f->state->marked_objects, ==, 1);

    DO(0, SHADE, OBJECT(1, 9), 1);
    DO(1, ALLOC, OBJECT(1, 9), 1, false);
    assert_color(OBJECT(1, 9), GRAY);
}

TEST(test_large_object_is_gray_to_its_last_oblet)
{
    DO(0, SHADE, LARGE, 1);
    DO(0, PUSH, LARGE, 0, 1);
    DO(0, POP, LARGE, 0, 1);
    DO(0, PUSH, LARGE, 1, 1);
    DO(0, PUSH, LARGE, 2, 1);
    for (uint64_t oblet = 2; oblet > 0; oblet--) {
        DO(0, BLACKEN, LARGE, 1);
        assert_color(LARGE, GRAY);
        g_assert_cmpuint(tri_work_oblet(tri_list_last(tri_state_workbuf(f->state, 1))), ==, oblet);
        DO(0, POP, LARGE, oblet, 1);
    }
    DO(0, BLACKEN, LARGE, 1);
    assert_color(LARGE, BLACK);
}

TEST(test_queues)
{
    DO(0, WORKBUFS, 0, 1, 2);
    DO(0, PUSH, A, 0, 1);
    DO(0, PUSH, B, 0, 1);
    DO(0, PUSH, C, 0, 1);
    DO(0, HANDOFF, 1, 3, 2);
    DO(0, PUBLISH, 0, 1, TRI_PUBLISH_BALANCE);
    assert_list(tri_state_workbuf(f->state, 1), A);
    assert_list(tri_state_workbuf(f->state, 3), B, C);
    assert_list(f->state->full, 1);
    g_assert_true(tri_state_p(f->state, 0)->flushed_work);
    DO(1, TAKE, 1, 1);
    g_assert_cmpuint(tri_list_length(f->state->full), ==, 0);

    for (uint64_t span = 1; span <= 3; span++)
        DO(1, SPAN_PUSH, span, 1);
    DO(1, SPAN_SPILL, 1, 2, TRI_PUBLISH_FULL);
    DO(0, SPAN_TAKE, 1, 1);
    assert_list(tri_state_p(f->state, 0)->ring, 1);
    assert_list(tri_state_p(f->state, 1)->chain, 2);
    assert_list(tri_state_p(f->state, 1)->ring, 3);
    g_assert_cmpint(tri_state_span(f->state, 1)->queued_on, ==, 0);
    DO(0, SPAN_POP, 1);
    g_assert_cmpint(tri_state_span(f->state, 1)->held_by, ==, 0);
    g_assert_cmpint(tri_state_span(f->state, 1)->queued_on, ==, TRI_NO_P);
}

static void take_edges(struct fixture *f, const enum tri_edge *edges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        DO(0, EDGE, 7, edges[i]);
}

#define EDGES(...)                                      \
    take_edges(f, (const enum tri_edge[]){__VA_ARGS__}, \
               G_N_ELEMENTS(((enum tri_edge[]){__VA_ARGS__})))

TEST(test_flowchart_names_what_caused_each_retry)
{
    const struct tri_flow *flow = &f->state->flow;
    EDGES(TRI_EDGE_STOPPED_WORK, TRI_EDGE_LAST, TRI_EDGE_LOCKED, TRI_EDGE_QUIET, TRI_EDGE_BLOCKED);
    DO(1, EDGE, 8, TRI_EDGE_STOPPED_WORK);
    DO(1, EDGE, 8, TRI_EDGE_NOT_LAST);
    g_assert_cmpint(flow->node, ==, TRI_NODE_RAGGED);
    g_assert_cmpint(tri_state_activity(f->state, 0), ==, TRI_DOING_MARK_DONE);

    DO(1, SHADE, B, 1);
    DO(1, SPAN_PUSH, 1, 1);
    DO(1, SPAN_SPILL, 1, 1, TRI_PUBLISH_DISPOSE);
    DO(1, RAGGED_VISIT, 1, true);
    g_assert_true(tri_state_p(f->state, 1)->visited && !tri_state_p(f->state, 0)->visited);
    EDGES(TRI_EDGE_VISITED, TRI_EDGE_FLUSHED, TRI_EDGE_QUIET, TRI_EDGE_BLOCKED);
    g_assert_false(flow->path >> TRI_EDGE_FLUSHED & 1);
    g_assert_false(tri_state_p(f->state, 1)->visited);

    EDGES(TRI_EDGE_VISITED, TRI_EDGE_CLEAN, TRI_EDGE_STOPPED);
    DO(0, WORKBUFS, 0, 1, 2);
    DO(0, PUSH, C, 0, 1);
    DO(0, RESIDUE, 0, false);
    EDGES(TRI_EDGE_RESIDUE);
    const struct tri_retry *restart = tri_flow_retry(flow, 0), *retry = tri_flow_retry(flow, 1);
    g_assert_true(retry->p == 1 && retry->object == B && retry->round == 1);
    g_assert_true(restart->p == 0 && restart->object == C && restart->round == 2);
    g_assert_null(tri_flow_retry(flow, 2));
    g_assert_cmpuint(flow->restarts, ==, 1);
}

TEST(test_stacks_and_debts_last_one_cycle)
{
    DO(1, G_START, 1);
    DO(1, ASSIST_BEGIN, 1, 500);
    g_assert_cmpint(tri_state_activity(f->state, 1), ==, TRI_DOING_ASSIST);
    DO(1, ROOT_BEGIN, 0, TRI_ROOT_STACK, 1, 1);
    DO(1, ROOT_END, 0);
    DO(1, ASSIST_END, 10, (uint64_t)-200);
    const struct tri_g_state *g = tri_state_g(f->state, 1);
    g_assert_cmpint(tri_state_activity(f->state, 1), ==, TRI_DOING_PROGRAM);
    g_assert_cmpint(tri_g_stack(f->state, g), ==, TRI_STACK_SCANNED);
    g_assert_cmpint(tri_g_balance(f->state, g), ==, -200);
    g_assert_cmpuint(f->state->pacer.debt, ==, 200);
    DO(0, CYCLE_BEGIN, 2, TRI_TRIGGER_HEAP);
    g_assert_cmpint(tri_g_stack(f->state, g), ==, TRI_STACK_UNSCANNED);
    g_assert_cmpint(tri_g_balance(f->state, g), ==, 0);
    DO(1, G_STOP, 1, TRI_STOP_EXIT);
    g_assert_null(tri_state_g(f->state, 1));
}

TEST(test_pages)
{
    g_assert_cmpuint(tri_state_span_covering(f->state, 50)->id, ==, 3);
    g_assert_null(tri_state_span_covering(f->state, 51));
    g_assert_null(tri_state_span_covering(f->state, UINT64_MAX));
    DO(0, SPAN_FREE, 3);
    DO(0, SCAVENGE, 3, 100);
    DO(0, SPAN_NEW, 63, 2, 2048, 8);
    g_assert_cmpuint(f->state->pages_released, ==, 98);
    g_assert_cmpuint(f->state->pages_in_use, ==, 4);
    g_assert_true(tri_state_page_released(f->state, 65) && !tri_state_page_released(f->state, 64));
}

TEST(test_reachability)
{
    DO(0, STORE, A, 3, B);
    DO(0, STORE, A, 4, C); /* past its end: not B's first word */
    DO(0, STORE, C, 0, LARGE);
    DO(0, STORE, LARGE, 40000, BYTES);
    DO(0, STACK_SLOT, 1, 2, A);
    DO(0, SPECIAL_ADD, 1, TRI_SPECIAL_FINALIZER, C, 0);
    g_autoptr(TriReach) reach = tri_reach_new(f->state);
    g_assert_cmpuint(tri_reach_count(reach), ==, 4);
    g_assert_false(tri_reach_has(reach, C));
    g_autoptr(GArray) path = tri_reach_path(reach, BYTES);
    g_assert_cmpuint(path->len, ==, 2);
    g_assert_cmpint(g_array_index(path, struct tri_link, 0).holder, ==, TRI_HELD_BY_SPECIAL);
    g_assert_cmpuint(g_array_index(path, struct tri_link, 1).index, ==, 40000);
    g_autoptr(GArray) links = tri_links_to(f->state, LARGE, 10);
    g_assert_cmpuint(links->len, ==, 2);

    DO(0, SHADE, A, 1);
    g_assert_true(tri_reach_is_current(reach, f->state));
    DO(0, STACK_SIZE, 1, 2);
    g_assert_false(tri_reach_is_current(reach, f->state));
    DO(0, SPECIAL_QUEUE, 1, TRI_SPECIAL_FINALIZER, C);
    g_autoptr(TriReach) later = tri_reach_new(f->state);
    g_assert_true(tri_reach_has(later, C) && !tri_reach_has(later, A));
    DO(0, FREE, A, 1);
    g_assert_cmpuint(tri_state_pointer(f->state, A, 3), ==, 0);
}

/* Against a plain array, with keys spread so that the tree has many heights. */
static void test_table(void)
{
    enum { KEYS = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int64_t balance = tri_block_balance();
    for (unsigned spread = 0; spread <= 56; spread += 7) {
        uint64_t model[KEYS] = {};
        struct tri_table *table = nullptr;
        for (uint64_t round = 1; round < 2000; round++) {
            uint64_t i = g_rand_int(random) % KEYS, last = MIN(i + round % 40, KEYS - 1);
            struct tri_table *kept = tri_block_ref(table);
            uint64_t before = model[i], key = i << spread, next = i;
            if (round % 7) {
                tri_table_set(&table, key, model[i] = round);
            } else {
                tri_table_erase(&table, key, last << spread);
                memset(model + i, 0, (last - i + 1) * sizeof *model);
            }
            g_assert_cmpuint(tri_table_get(kept, key).number, ==, before);
            tri_block_unref(kept);
            while (next < KEYS && !model[next])
                next++;
            g_assert_cmpuint(tri_table_next(table, &key).number, ==, next < KEYS ? model[next] : 0);
            g_assert_cmpuint(key, ==, (next < KEYS ? next : i) << spread);
        }
        tri_table_erase(&table, 0, UINT64_MAX);
        g_assert_null(table);
    }
    g_assert_cmpint(tri_block_balance(), ==, balance);
}

#define ADD(path, test) g_test_add(path, struct fixture, nullptr, set_up, test, tear_down)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    ADD("/state/settings", test_settings);
    ADD("/state/colors-through-a-cycle", test_colors_through_a_cycle);
    ADD("/state/bits-in-any-order", test_bits_in_any_order);
    ADD("/state/large-object-is-gray-to-its-last-oblet",
        test_large_object_is_gray_to_its_last_oblet);
    ADD("/state/queues", test_queues);
    ADD("/state/flowchart-names-what-caused-each-retry",
        test_flowchart_names_what_caused_each_retry);
    ADD("/state/stacks-and-debts-last-one-cycle", test_stacks_and_debts_last_one_cycle);
    ADD("/state/pages", test_pages);
    ADD("/state/reachability", test_reachability);
    g_test_add_func("/state/table", test_table);
    return g_test_run();
}
