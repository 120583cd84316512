/* Reading Go's execution traces. */
#include "tests/trace/go/digest.h"
#include "tests/trace/go/trace-writer.h"

static const unsigned versions[] = {22, 23, 25, 26};

static struct digest *finish(struct trace_writer *writer)
{
    g_autoptr(GBytes) bytes = trace_end(writer);
    return digest_bytes(g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes));
}

static struct digest *finish_generation(struct trace_writer *writer)
{
    trace_end_generation(writer);
    return finish(writer);
}

static void test_cycle(void)
{
    struct trace_writer writer = trace_begin(26);
    trace_cycle(&writer, 0, STACK_ALLOCATING);
    g_autoptr(Digest) digest = finish(&writer);
    g_assert_no_error(digest->error);
    assert_event(digest, "1000 P0 pause-begin reason=sweep-termination");
    assert_event(digest, "1030 P0 world-stopped\n1030 P0 cycle-begin cycle=1 trigger=heap "
                         "heap_live=4000");
    assert_event(digest, "2400 P0 assist-end done=0 balance=0\n2400 P0 assist-park g=1");
    assert_event(digest, "debt=0\n2500 P0 g-start g=3\n2500 P0 worker-begin g=3 mode=dedicated");
    assert_event(digest, "4000 P0 assist-wake g=1 paid=1");
    assert_event(digest, "6030 P0 world-stopped");
    assert_event(digest, "6120 P0 cycle-end cycle=1 heap_live=5000 marked_bytes=3000 "
                         "marked_objects=0 scan_work=0 assist_ns=400 dedicated_ns=3500 ");
    assert_event(digest, "6130 P0 pacer-commit heap_marked=3000");
    assert_event(digest, "goal=6000 trigger=none");
    assert_event(digest, "7000 P1 sweeping on=1");
    assert_event(digest, "8000 P1 sweep-done cycle=1");
}

static void test_blame(void)
{
    struct trace_writer writer = trace_begin(26);
    trace_cycle(&writer, 0, STACK_ALLOCATING);
    trace_cycle(&writer, 1, STACK_ALLOCATING);
    g_autoptr(Digest) digest = finish(&writer);
    assert_event(digest, "which=1 text=\"main.serve\"");
    assert_event(digest, "which=2 text=\"main.decode (main.go:12) < main.serve (main.go:30)\"");
    assert_event(digest, "which=3 text=\"parse\"");
    assert_event(digest, "which=4 text=\"request\"");
    assert_event(digest, "\n5000 P1 assisted g=1 held_ns=3000 function=1 stack=2 task=4 region=3");
    assert_event(digest, "15000 P1 assisted g=1 held_ns=3000 function=1 stack=2 task=4 region=3");
}

static void test_versions(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        struct trace_writer writer = trace_begin(versions[i]);
        trace_cycle(&writer, 0, STACK_ALLOCATING);
        trace_cycle(&writer, 1, STACK_FORCING);
        trace_cycle(&writer, 2, STACK_TIMER);
        g_autoptr(Digest) digest = finish(&writer);
        g_assert_no_error(digest->error);
        for (size_t trigger = 0; trigger < G_N_ELEMENTS(digest->triggers); trigger++)
            g_assert_cmpuint(digest->triggers[trigger], ==, 1);
        g_assert_cmpuint(digest->pauses, ==, 6);
        g_assert_cmpuint(digest->pause_ns, ==, 900);
        g_assert_cmpuint(digest->assist_ns, ==, 9000);
        g_assert_cmpuint(digest->heap_peak, ==, 5000);
        g_assert_cmpint(digest->procs, ==, 2);
    }
}

static void test_other_versions(void)
{
    struct trace_writer writer = trace_begin(21);
    g_autoptr(Digest) old = finish(&writer);
    assert_problem(old, TRI_READ_UNKNOWN, "Go 1.21");

    writer = trace_begin(31);
    trace_cycle(&writer, 0, STACK_ALLOCATING);
    trace_two_ps(&writer, 10000);
    trace_event(&writer, 1, 10100, (uint64_t[]){77}, 1);
    g_autoptr(Digest) new = finish_generation(&writer);
    assert_event(new, "note \"This trace is from Go 1.31.");
    g_assert_cmpuint(new->cycles, ==, 1);
    assert_problem(new, TRI_READ_UNKNOWN, "Go 1.31");
}

/* Whole generations are kept. Only a cut between two can pass for a trace that was stopped. */
static void test_cut_anywhere(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        struct trace_writer writer = trace_begin(versions[i]);
        trace_cycle(&writer, 0, STACK_ALLOCATING);
        size_t first = writer.bytes->len;
        trace_cycle(&writer, 1, STACK_ALLOCATING);
        g_autoptr(GBytes) bytes = trace_end(&writer);
        for (size_t size = TRI_GO_HEADER_BYTES; size < g_bytes_get_size(bytes); size++) {
            if (size < first - 8 && size % 16)
                continue;
            g_autoptr(Digest) digest = digest_bytes(g_bytes_get_data(bytes, nullptr), size);
            g_assert_cmpuint(digest->cycles, ==, size >= first);
            g_assert_cmpuint(digest->pauses, ==, 2 * digest->cycles);
            if (size == first)
                g_assert_no_error(digest->error);
            else
                assert_problem(digest, TRI_READ_TRUNCATED, "cut short");
        }
    }
}

/* The second thread's clock is behind, so by it G1 starts there before it has blocked here. */
static void test_clocks_disagree(void)
{
    struct trace_writer writer = trace_begin(26);
    trace_two_ps(&writer, 0);
    EVENT(&writer, 1, 10, GC_ACTIVE, 5);
    EVENT(&writer, 1, 500, ASSIST_BEGIN, STACK_ALLOCATING);
    EVENT(&writer, 1, 600, G_BLOCK, S_ASSIST_WAIT, 0);
    EVENT(&writer, 2, 100, G_UNBLOCK, 1, 1, 0);
    EVENT(&writer, 2, 110, G_STOP, 0, 0);
    EVENT(&writer, 2, 120, G_START, 1, 2);
    EVENT(&writer, 2, 130, ASSIST_END);
    g_autoptr(Digest) digest = finish_generation(&writer);
    g_assert_no_error(digest->error);
    assert_event(digest, "600 P1 assisted g=1 held_ns=100 ");
}

static void test_begins_mid_cycle(void)
{
    struct trace_writer writer = trace_begin(26);
    writer.generation = 40;
    trace_two_ps(&writer, 0);
    EVENT(&writer, 1, 1, GC_ACTIVE, 17);
    EVENT(&writer, 1, 2, ASSIST_ACTIVE, 1);
    EVENT(&writer, 1, 50, ASSIST_END);
    EVENT(&writer, 1, 60, REGION_END, 7, S_PARSE, 0);
    EVENT(&writer, 2, 90, G_STOP, 0, 0);
    EVENT(&writer, 2, 95, P_STOP);
    /* The first attempt to end the cycle finds more work. */
    EVENT(&writer, 1, 100, STW_BEGIN, S_MARK_TERMINATION, 0);
    EVENT(&writer, 1, 110, STW_END);
    EVENT(&writer, 1, 200, STW_BEGIN, S_MARK_TERMINATION, 0);
    EVENT(&writer, 1, 210, HEAP_LIVE, 3000);
    EVENT(&writer, 1, 220, GC_END, 18);
    EVENT(&writer, 1, 230, HEAP_GOAL, 0);
    EVENT(&writer, 1, 240, STW_END);
    EVENT(&writer, 1, 300, STW_BEGIN, S_START_TRACE, 0);
    EVENT(&writer, 1, 400, STW_END);
    g_autoptr(Digest) digest = finish_generation(&writer);
    g_assert_no_error(digest->error);
    g_assert_cmpuint(digest->gaps[TRI_GAP_MID_CYCLE], ==, 1);
    g_assert_cmpuint(digest->cycles, ==, 1);
    g_assert_cmpuint(digest->assists, ==, 0);
    g_assert_cmpuint(digest->pauses, ==, 2);
    g_assert_cmpuint(digest->pause_ns, ==, 50);
    assert_event(digest, "gogc=-1");
}

static void test_system_calls_and_coroutines(void)
{
    struct trace_writer writer = trace_begin(26);
    trace_two_ps(&writer, 0);
    trace_hand_offs(&writer);
    g_autoptr(Digest) digest = finish_generation(&writer);
    g_assert_no_error(digest->error);
    assert_event(digest, "200 P0 g-stop g=1 reason=blocking-call\n220 P0 g-start g=1");
    assert_event(digest, "reason=exit\n250 P0 g-start g=1");
}

static void test_refusals(void)
{
    struct trace_writer writer = trace_begin(26);
    trace_two_ps(&writer, 0);
    EVENT(&writer, 1, 100, G_UNBLOCK, 9, 1, 0);
    g_autoptr(Digest) stuck = finish_generation(&writer);
    assert_problem(stuck, TRI_READ_DAMAGED, "fit no order");

    writer = trace_begin(26);
    trace_two_ps(&writer, 0);
    EVENT(&writer, 1, 100, STW_BEGIN, 99, 0);
    g_autoptr(Digest) nameless = finish_generation(&writer);
    assert_problem(nameless, TRI_READ_DAMAGED, "table of strings");

    writer = trace_begin(26);
    EVENT(&writer, 1, 0, P_STATUS, TRI_MAX_PS, TRI_GO_P_IDLE);
    g_autoptr(Digest) wide = finish_generation(&writer);
    assert_problem(wide, TRI_READ_TOO_BIG, "1024 Ps");

    writer = trace_begin(26);
    trace_cycle(&writer, 0, STACK_ALLOCATING);
    writer.generation = 1;
    trace_cycle(&writer, 1, STACK_ALLOCATING);
    g_autoptr(Digest) repeated = finish(&writer);
    g_assert_cmpuint(repeated->cycles, ==, 1);
    assert_problem(repeated, TRI_READ_DAMAGED, "out of order");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/exectrace/cycle", test_cycle);
    g_test_add_func("/exectrace/blame", test_blame);
    g_test_add_func("/exectrace/versions", test_versions);
    g_test_add_func("/exectrace/other-versions", test_other_versions);
    g_test_add_func("/exectrace/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/exectrace/clocks-disagree", test_clocks_disagree);
    g_test_add_func("/exectrace/begins-mid-cycle", test_begins_mid_cycle);
    g_test_add_func("/exectrace/system-calls-and-coroutines", test_system_calls_and_coroutines);
    g_test_add_func("/exectrace/refusals", test_refusals);
    return g_test_run();
}
