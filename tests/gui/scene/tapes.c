/* tests/gui/scene/tapes.c: small recordings whose every step is known. */
#include "tests/gui/scene/fixtures.h"

enum { B = OBJECT(1, 1), D = OBJECT(1, 3), G1 = 1, WORKER = 2, SLOTS = 504 };

constexpr uint64_t MIB = UINT64_C(1) << 20;

static void set_up_steal(struct tape *tape, int procs)
{
    static const char *const source[] = {"go G1 {", "    r = cfg.f  # <b>steal</b> & hide",
                                         "    cfg.f = nil", "    use r", "}"};
    g_autofree char *setting = g_strdup_printf("procs=%d", procs);
    tape_setting(tape, setting);
    tape_setting(tape, "detail=graph");
    tape_setting(tape, "driver=seeded");
    for (size_t line = 0; line < G_N_ELEMENTS(source); line++)
        tape_name(tape, TRI_NAMED_SOURCE, line + 1, source[line]);
    PUT(tape, 0, SPAN_NEW, 1, 1, 32, 8, false, true);
    PUT(tape, 0, ALLOC, STEAL_A, 0x1f, false);
    for (int slot = 0; slot < 5; slot++)
        tape_name(tape, TRI_NAMED_OBJECT, OBJECT(1, slot), (char[]){"ABCDX"[slot], 0});
    tape_name(tape, TRI_NAMED_FIELD, 0, "f");
    tape_name(tape, TRI_NAMED_FIELD, 1, "next");
    tape_name(tape, TRI_NAMED_GLOBAL, 0, "cfg");
    PUT(tape, 0, STORE, STEAL_A, 0, STEAL_C);
    PUT(tape, 0, STORE, STEAL_A, 1, B);
    PUT(tape, 0, STORE, STEAL_C, 1, D);
    PUT(tape, 0, GLOBALS, 0, 1);
    PUT(tape, 0, GLOBAL, 0, STEAL_A);
    PUT(tape, 0, G_CREATE, G1, TRI_G_PROGRAM, 0);
    tape_name(tape, TRI_NAMED_G, G1, "G1");
    tape_name(tape, TRI_NAMED_ROOT, (uint64_t)G1 << 32, "r");
    PUT(tape, 0, STACK_SIZE, G1, 1);
    PUT(tape, 0, LINE, G1, 2);
    PUT(tape, 0, READY, 0);
    PUT(tape, procs - 1, G_START, G1);
}

static void begin_cycle(struct tape *tape, uint64_t heap_live)
{
    PUT(tape, 0, HEAP_LIVE, heap_live, heap_live, heap_live);
    PUT(tape, 0, PAUSE_BEGIN, TRI_PAUSE_SWEEP_TERMINATION);
    PUT(tape, 0, WORLD_STOPPED, 0);
    PUT(tape, 0, CYCLE_BEGIN, 1, TRI_TRIGGER_FORCED, heap_live, false);
    PUT(tape, 0, PHASE, TRI_PHASE_MARK);
    PUT(tape, 0, ROOT_JOBS, 2, 1);
    PUT(tape, 0, PAUSE_END, 0);
    PUT(tape, 0, WORKER_BEGIN, WORKER, TRI_WORKER_DEDICATED);
}

static void end_cycle(struct tape *tape)
{
    PUT(tape, 0, PAUSE_BEGIN, TRI_PAUSE_MARK_TERMINATION);
    PUT(tape, 0, WORLD_STOPPED, 0);
    PUT(tape, 0, PHASE, TRI_PHASE_TERMINATION);
    PUT(tape, 0, CYCLE_END, 1);
    PUT(tape, 0, PHASE, TRI_PHASE_OFF);
    PUT(tape, 0, PAUSE_END, 0);
}

static void scan(struct tape *tape, uint64_t object, uint64_t target)
{
    PUT(tape, 0, SPAN_POP, 1);
    PUT(tape, 0, SCAN_BITS, object, 1);
    PUT(tape, 0, SCAN_OBJECT, object);
    PUT(tape, 0, SHADE, target, 1);
    PUT(tape, 0, SCAN_BITS, target, 1);
    PUT(tape, 0, BLACKEN, object, 1);
    PUT(tape, 0, BLACKEN, target, 1);
    PUT(tape, 0, SPAN_RELEASE, 1);
}

static void fail_a_round(struct tape *tape, struct steal *steal, int procs)
{
    static const enum tri_edge to_ragged[] = {TRI_EDGE_STOPPED_WORK, TRI_EDGE_LAST, TRI_EDGE_LOCKED,
                                              TRI_EDGE_QUIET, TRI_EDGE_BLOCKED};
    int last = procs - 1;
    PUT(tape, 0, WORKER_END, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(to_ragged); i++)
        PUT(tape, 0, EDGE, WORKER, to_ragged[i]);
    for (int p = 0; p < last; p++)
        PUT(tape, p, RAGGED_VISIT, p, false);
    PUT(tape, last, FLUSH, last, TRI_FLUSH_RAGGED, 2);
    steal->shaded = PUT(tape, last, SHADE, STEAL_C, 1);
    steal->queued = PUT(tape, last, SPAN_PUSH, 1, last);
    PUT(tape, last, FLUSH_END, last);
    PUT(tape, last, SPAN_SPILL, last, 1, TRI_PUBLISH_DISPOSE);
    PUT(tape, last, RAGGED_VISIT, last, true);
    PUT(tape, 0, EDGE, WORKER, TRI_EDGE_VISITED);
    steal->failed = PUT(tape, 0, EDGE, WORKER, TRI_EDGE_FLUSHED);
    PUT(tape, 0, SPAN_TAKE, last, 1);
}

struct steal steal_new(int procs)
{
    struct steal steal;
    struct tape tape = tape_new();
    set_up_steal(&tape, procs);
    /* 64 MiB marked, 32 MiB of scan work and a cons/mark of 1/8: goal 128 MiB, trigger 116. */
    PUT(&tape, 0, PACER_COMMIT, 64 * MIB, 32 * MIB, 0, 0, 100, tri_field_from_real(0.125), 0,
        TRI_NO_BOUND, 128 * MIB, 116 * MIB);
    begin_cycle(&tape, 116 * MIB);
    PUT(&tape, 0, ROOT_BEGIN, 0, TRI_ROOT_GLOBALS, 0, 1);
    PUT(&tape, 0, SHADE, STEAL_A, 1);
    PUT(&tape, 0, SPAN_PUSH, 1, 0);
    PUT(&tape, 0, ROOT_END, 8);
    PUT(&tape, 0, ROOT_BEGIN, 1, TRI_ROOT_STACK, G1, 1);
    PUT(&tape, 0, ROOT_END, 8);
    PUT(&tape, procs - 1, STACK_SLOT, G1, 0, STEAL_C);
    PUT(&tape, procs - 1, LINE, G1, 3);
    PUT(&tape, procs - 1, BARRIER, STEAL_C, 0);
    steal.deleted = PUT(&tape, procs - 1, STORE, STEAL_A, 0, 0);
    PUT(&tape, procs - 1, LINE, G1, 4);
    scan(&tape, STEAL_A, B);
    fail_a_round(&tape, &steal, procs);
    scan(&tape, STEAL_C, D);
    end_cycle(&tape);
    PUT(&tape, 0, SWEEP_SPAN, 1, TRI_SWEEP_BACKGROUND);
    steal.freed = PUT(&tape, 0, FREE, STEAL_X, 1);
    PUT(&tape, 0, SWEPT, 1, 4);
    PUT(&tape, 0, SWEEP_DONE, 1);
    steal.recording = tape_recording(&tape);
    return steal;
}

static void put_whole_span(struct tape *tape, enum tri_event_code code, uint64_t span)
{
    for (unsigned slot = 0; slot < SLOTS; slot += 63)
        tape_put(tape,
                 (struct tri_event){.code = code, .field = {OBJECT(span, slot), UINT64_MAX >> 1}});
}

struct dense dense_new(unsigned spans)
{
    struct dense dense;
    struct tape tape = tape_new();
    tape_setting(&tape, "driver=threaded");
    for (uint64_t span = 1; span <= spans; span++) {
        PUT(&tape, 0, SPAN_NEW, span, 1, 16, SLOTS, false, true);
        put_whole_span(&tape, TRI_EV_ALLOC, span);
    }
    begin_cycle(&tape, (uint64_t)spans * TRI_PAGE_BYTES);
    for (uint64_t span = 1; span <= spans / 2; span++) {
        put_whole_span(&tape, TRI_EV_SHADE, span);
        put_whole_span(&tape, TRI_EV_BLACKEN, span);
    }
    dense.half_marked = tape.steps;
    end_cycle(&tape);
    for (uint64_t span = spans / 2 + 1; span <= spans; span++) {
        put_whole_span(&tape, TRI_EV_FREE, span);
        PUT(&tape, 0, SPAN_FREE, span);
    }
    dense.scavenged = PUT(&tape, 0, SCAVENGE, spans - spans / 4 + 1, spans / 4, true);
    dense.recording = tape_recording(&tape);
    return dense;
}
