/* tests/trace/check/test-rare.c: right behaviour that real runs show too rarely to rely on. */
#include "cli/pacer_model.h"
#include "tests/trace/tape.h"
#include "trace/replay/player.h"

static unsigned faults_of(struct tape *tape)
{
    g_autoptr(TriInput) recording = tape_input(tape);
    g_autoptr(TriReport) report = tri_check(recording, &cli_pacer_model, nullptr);
    return tri_report_faults(report);
}

static void test_snapshot_with_a_finalizer_due(void)
{
    struct tape tape = tape_new();
    PUT(&tape, 0, SPAN_NEW, 1, 1, 16, 8);
    PUT(&tape, 0, ALLOC, OBJECT(1, 0), 1);
    PUT(&tape, 0, SPECIAL_ADD, 1, TRI_SPECIAL_FINALIZER, OBJECT(1, 0));
    PUT(&tape, 0, SPECIAL_QUEUE, 1, TRI_SPECIAL_FINALIZER, OBJECT(1, 0));
    PUT(&tape, 0, READY, 3);
    PUT(&tape, 0, PAUSE_BEGIN, TRI_PAUSE_SWEEP_TERMINATION);
    PUT(&tape, 0, WORLD_STOPPED, 0);
    PUT(&tape, 0, CYCLE_BEGIN, 4);
    PUT(&tape, 0, PHASE, TRI_PHASE_MARK);
    g_assert_cmpuint(faults_of(&tape), ==, 0);
}

static void test_snapshot_with_a_g_at_the_lock(void)
{
    for (uint64_t cycles_before = 0; cycles_before <= 1; cycles_before++) {
        struct tape tape = tape_new();
        PUT(&tape, 0, READY, cycles_before);
        PUT(&tape, 0, EDGE, 7, TRI_EDGE_LOCKED);
        g_assert_cmpuint(faults_of(&tape), ==, !cycles_before);
    }
}

static void test_the_g_that_ended_a_cycle_can_exit(void)
{
    struct tape tape = tape_new();
    PUT(&tape, 0, PAUSE_BEGIN, TRI_PAUSE_MARK_TERMINATION);
    PUT(&tape, 0, EDGE, 7, TRI_EDGE_LOCKED);
    PUT(&tape, 0, EDGE, 7, TRI_EDGE_EMPTY);
    PUT(&tape, 0, PAUSE_END, 0);
    PUT(&tape, 0, G_STOP, 7, TRI_STOP_EXIT);
    PUT(&tape, 0, PAUSE_BEGIN, TRI_PAUSE_OTHER);
    PUT(&tape, 0, PAUSE_END, 0);
    g_autoptr(TriInput) recording = tape_input(&tape);
    g_autoptr(TriPlayer) player = tri_player_new(recording, nullptr, nullptr);
    while (tri_player_next(player))
        continue;
    g_assert_null(tri_state_g(tri_player_state(player), 7));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/rare/snapshot-with-a-finalizer-due", test_snapshot_with_a_finalizer_due);
    g_test_add_func("/rare/snapshot-with-a-g-at-the-lock", test_snapshot_with_a_g_at_the_lock);
    g_test_add_func("/rare/the-g-that-ended-a-cycle-can-exit",
                    test_the_g_that_ended_a_cycle_can_exit);
    return g_test_run();
}
