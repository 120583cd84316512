/* tests/trace/test-timeline.c: a recording's summary, close up and from far away. */
#include "tests/trace/tape.h"
#include "trace/replay/timeline.h"

#define BAR(bars, i) g_array_index(bars, struct tri_bar, i)

struct cycle_steps {
    uint64_t begin, mark, worker, worker_end, mark_end, sweep, sweep_end;
};

static uint64_t put_pause(struct tape *tape, enum tri_pause reason)
{
    uint64_t step = PUT(tape, 0, PAUSE_BEGIN, reason);
    PUT(tape, 0, WORLD_STOPPED, 0);
    return step;
}

/* With one restart. */
static struct cycle_steps put_cycle(struct tape *tape, uint64_t number)
{
    struct cycle_steps steps = {.begin = put_pause(tape, TRI_PAUSE_SWEEP_TERMINATION)};
    PUT(tape, 0, CYCLE_BEGIN, number, TRI_TRIGGER_HEAP, 3000);
    PUT(tape, 0, PHASE, TRI_PHASE_MARK);
    steps.mark = PUT(tape, 0, PAUSE_END, 0);
    steps.worker = PUT(tape, 1, WORKER_BEGIN, 9, TRI_WORKER_DEDICATED);
    PUT(tape, 1, BLACKEN, OBJECT(number, 0), 0xff);
    steps.worker_end = PUT(tape, 1, WORKER_END, 0);
    put_pause(tape, TRI_PAUSE_MARK_TERMINATION);
    PUT(tape, 0, EDGE, 1, TRI_EDGE_RESIDUE);
    PUT(tape, 0, PAUSE_END, 0);
    steps.mark_end = put_pause(tape, TRI_PAUSE_MARK_TERMINATION);
    PUT(tape, 0, EDGE, 1, TRI_EDGE_EMPTY);
    PUT(tape, 0, CYCLE_END, number, 4000, 1000, 8);
    PUT(tape, 0, PHASE, TRI_PHASE_OFF);
    PUT(tape, 0, PACER_COMMIT, 1000, 0, 0, 0, 100, 0, 0, TRI_NO_BOUND, 5000, 3000);
    steps.sweep = PUT(tape, 0, PAUSE_END, 0);
    steps.sweep_end = PUT(tape, 0, SWEEP_DONE, number);
    return steps;
}

static void test_close_up(void)
{
    struct tape tape = tape_new();
    tape_setting(&tape, "detail=phases");
    tape_setting(&tape, "procs=2");
    PUT(&tape, 0, READY, 0);
    struct cycle_steps want = put_cycle(&tape, 1), second = put_cycle(&tape, 2);
    g_autoptr(TriRecording) recording = tape_recording(&tape);
    g_assert_cmpuint(tri_recording_progress(recording).ready_step, ==, 1);

    struct tri_cycle_summary cycle;
    g_assert_cmpuint(tri_timeline_cycle_count(recording), ==, 2);
    g_assert_true(tri_timeline_cycle(recording, 0, &cycle));
    uint64_t got[] = {cycle.begin.step, cycle.mark_begin.step, cycle.mark_end.step,
                      cycle.sweep_begin.step, cycle.sweep_end.step};
    g_assert_cmpmem(
        got, sizeof got,
        ((uint64_t[]){want.begin, want.mark, want.mark_end, want.sweep, want.sweep_end}),
        sizeof got);
    g_assert_true(cycle.finished && cycle.pauses == 3 && cycle.restarts == 1);
    g_assert_cmpuint(cycle.pause_ns, ==, (4 + 3 + 6) * TAPE_TICK);
    g_assert_cmpuint(tri_timeline_cycles_begun(recording, TRI_AXIS_STEPS, second.begin - 1), ==, 1);

    struct tri_range first_cycle = {TRI_AXIS_STEPS, 0, second.begin, (unsigned)second.begin};
    g_autoptr(GArray) lane = tri_timeline_lane(recording, 1, first_cycle);
    g_autoptr(GArray) pauses = tri_timeline_pauses(recording, first_cycle);
    g_assert_cmpuint(pauses->len, ==, 3);
    g_assert_cmpuint(lane->len, ==, 4);
    struct tri_bar worker = BAR(lane, 1);
    g_assert_true(worker.activity == TRI_DOING_DEDICATED && worker.g == 9 && !worker.mixed);
    g_assert_true(worker.begin.step == want.worker && worker.end.step == want.worker_end);

    g_autofree struct tri_heap_column *heap = g_new(struct tri_heap_column, first_cycle.columns);
    tri_timeline_heap(recording, first_cycle, heap);
    g_assert_false(heap[want.begin].known);
    g_assert_true(heap[want.worker].high == 3000 && heap[want.worker].goal == TRI_NO_BOUND);
    g_assert_true(heap[want.sweep].high == 1000 && heap[want.sweep].goal == 5000);

    g_autoptr(GArray) visits = tri_timeline_visits(recording, first_cycle);
    g_assert_cmpuint(g_array_index(visits, struct tri_visit, 0).object, ==, OBJECT(1, 7));
    g_assert_cmpuint(tri_timeline_time_of(recording, want.worker), ==, worker.begin.time);
    g_assert_cmpuint(tri_timeline_step_at(recording, worker.end.time), ==, want.worker_end);
    g_assert_cmpuint(tri_timeline_step_at(recording, worker.begin.time + TAPE_TICK), ==,
                     want.worker + 4);
}

/* More stretches and readings than a summary keeps. */
static void test_from_far_away(void)
{
    enum { TURNS = 600000, COLUMNS = 100, SPIKE = 1 << 30 };
    struct tape tape = tape_new();
    for (uint64_t turn = 0; turn < TURNS; turn++) {
        if (turn == TURNS / 2 + 9000)
            PUT(&tape, 0, HEAP_LIVE, SPIKE);
        if (turn == TURNS / 4) {
            put_pause(&tape, TRI_PAUSE_OTHER);
            PUT(&tape, 0, PAUSE_END, 0);
        }
        PUT(&tape, 0, HEAP_LIVE, 1000);
        PUT(&tape, 0, ASSIST_BEGIN, 1);
        tape.time += turn < TURNS / 2 ? 1000 : 0;
        PUT(&tape, 0, ASSIST_END, 0);
        tape.time += turn < TURNS / 2 ? 0 : 1000;
    }
    g_autoptr(TriRecording) recording = tape_recording(&tape);
    uint64_t end = tri_recording_progress(recording).time;
    struct tri_range all = {TRI_AXIS_TIME, 0, end, COLUMNS};

    g_autoptr(GArray) lane = tri_timeline_lane(recording, 0, all);
    g_assert_cmpuint(lane->len, <=, 2 * COLUMNS);
    g_assert_true(BAR(lane, 0).mixed && BAR(lane, 0).activity == TRI_DOING_ASSIST);
    uint64_t assisting = 0;
    for (guint i = 0; i < lane->len; i++)
        if (BAR(lane, i).activity == TRI_DOING_ASSIST)
            assisting += BAR(lane, i).end.time - BAR(lane, i).begin.time;
    g_assert_cmpfloat_with_epsilon((double)assisting / (double)end, 0.5, 0.02);
    g_autoptr(GArray) pauses = tri_timeline_pauses(recording, all);
    g_assert_cmpuint(pauses->len, ==, 1);

    struct tri_range close_up = {TRI_AXIS_STEPS, 100001, 100011, COLUMNS};
    g_autoptr(GArray) exact = tri_timeline_lane(recording, 0, close_up);
    g_assert_cmpuint(exact->len, ==, 10);
    g_assert_true(!BAR(exact, 0).mixed && BAR(exact, 0).activity == TRI_DOING_ASSIST);
    g_assert_cmpuint(BAR(exact, 0).end.time - BAR(exact, 0).begin.time, ==, 1000 + TAPE_TICK);

    struct tri_heap_column heap[COLUMNS];
    tri_timeline_heap(recording, all, heap);
    for (unsigned i = 0; i < COLUMNS; i++)
        g_assert_cmpuint(heap[i].high, ==, i == 51 ? SPIKE : 1000);
    g_assert_cmpfloat_with_epsilon(tri_timeline_step_at(recording, end / 2), TURNS, 50);
}

static void assert_in_order(GArray *bars, struct tri_range range)
{
    g_assert_cmpuint(bars->len, <=, 2 * range.columns + 2);
    for (guint i = 0; i < bars->len; i++) {
        g_assert_cmpuint(BAR(bars, i).begin.step, <=, BAR(bars, i).end.step);
        g_assert_true(i == 0 || BAR(bars, i - 1).end.time <= BAR(bars, i).begin.time);
    }
    g_array_unref(bars);
}

static void test_any_range_of_nonsense(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct tape tape = tape_new();
    tape_put_noise(&tape, random, 30000);
    g_autoptr(TriRecording) recording = tape_recording(&tape);
    for (unsigned i = 0; i < 2000; i++) {
        uint64_t from = g_rand_int(random) % 50000, length = g_rand_int(random) % (1U << i % 20);
        struct tri_range range = {i % 3 > 0, from, i % 50 ? from + length : UINT64_MAX, i % 41};
        struct tri_heap_column heap[41];
        assert_in_order(tri_timeline_lane(recording, (int)(i % 7) - 1, range), range);
        assert_in_order(tri_timeline_pauses(recording, range), range);
        tri_timeline_heap(recording, range, heap);
        for (unsigned column = 0; column < range.columns; column++)
            g_assert_cmpuint(heap[column].low, <=, heap[column].high);
        g_assert_cmpuint(tri_timeline_time_of(recording, from), <=,
                         tri_timeline_time_of(recording, from + length));
    }
}

/* Marking takes a fifth of the time, so it is in the majority in no coarsened stretch. */
static void test_keeps_shares_of_a_long_log(void)
{
    enum { CYCLES = 540000, PERIOD = 1000 };
    struct tape tape = tape_new();
    tape_setting(&tape, "source=gctrace");
    for (uint64_t cycle = 0; cycle < CYCLES; cycle++) {
        tape.time = cycle * PERIOD;
        PUT(&tape, TRI_NO_P, PHASE, TRI_PHASE_MARK);
        tape.time = cycle * PERIOD + PERIOD / 5;
        PUT(&tape, TRI_NO_P, PHASE, TRI_PHASE_OFF);
    }
    g_autoptr(TriRecording) recording = tape_recording(&tape);
    struct tri_range range = {TRI_AXIS_TIME, 0, (uint64_t)CYCLES * PERIOD, 499};
    g_autoptr(GArray) bars = tri_timeline_lane(recording, 0, range);
    double marking = 0;
    for (guint i = 0; i < bars->len; i++) {
        const struct tri_bar *bar = &g_array_index(bars, struct tri_bar, i);
        marking += (double)(bar->end.time - bar->begin.time) * bar->parts[TRI_DOING_DEDICATED] /
                   TRI_BAR_PARTS;
    }
    g_assert_cmpfloat_with_epsilon(marking / (double)range.to, 0.2, 0.04);
}

static void test_places_pauses_of_a_long_recording(void)
{
    enum { PAUSES = 300000 }; /* more clock readings than are kept */
    struct tape tape = tape_new();
    for (uint64_t i = 0; i < PAUSES; i++) {
        tape.time = i * 1000000;
        PUT(&tape, 0, PAUSE_BEGIN, TRI_PAUSE_OTHER);
        PUT(&tape, 0, PAUSE_END, 0);
    }
    g_autoptr(TriRecording) recording = tape_recording(&tape);
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    for (uint64_t step = 5001; step < 5009; step++) {
        tri_cursor_seek(cursor, step);
        g_assert_cmpuint(tri_timeline_time_of(recording, step), ==,
                         tri_cursor_step(cursor)->after->time);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/timeline/close-up", test_close_up);
    g_test_add_func("/timeline/from-far-away", test_from_far_away);
    g_test_add_func("/timeline/any-range-of-nonsense", test_any_range_of_nonsense);
    g_test_add_func("/timeline/keeps-shares-of-a-long-log", test_keeps_shares_of_a_long_log);
    g_test_add_func("/timeline/places-pauses-of-a-long-recording",
                    test_places_pauses_of_a_long_recording);
    return g_test_run();
}
