/* tests/fuzz/go-trace.c: Go's execution traces. */
#include "tests/fuzz/fuzz.h"
#include "tests/trace/go/trace-writer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(TriInput) input = fuzz_input(data, size, TRI_FORMAT_GO_TRACE);
    fuzz_replay(input);
    return 0;
}

void fuzz_add_seeds(GPtrArray *seeds)
{
    for (unsigned version = 22; version <= 26; version += 4) {
        struct trace_writer writer = trace_begin(version);
        trace_cycle(&writer, 0, STACK_ALLOCATING);
        trace_cycle(&writer, 1, STACK_FORCING);
        g_ptr_array_add(seeds, trace_end(&writer));
    }
    struct trace_writer writer = trace_begin(25);
    trace_two_ps(&writer, 0);
    EVENT(&writer, 1, 1, GC_ACTIVE, 17);
    EVENT(&writer, 1, 2, ASSIST_ACTIVE, 1);
    EVENT(&writer, 2, 3, SWEEP_ACTIVE, 1);
    EVENT(&writer, 2, 4, SWEEP_END, 0, 0);
    trace_hand_offs(&writer);
    trace_end_generation(&writer);
    g_ptr_array_add(seeds, trace_end(&writer));
}
