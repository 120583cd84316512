/* tests/fuzz/gctrace.c: gctrace logs. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(TriInput) input = fuzz_input(data, size, TRI_FORMAT_GCTRACE);
    fuzz_replay(input);
    return 0;
}

#define TIMES "s 5%: 0.10+2.5+0.020 ms clock, 0.20+1.1/1.2/0.3+0.040 ms cpu, "

void fuzz_add_seeds(GPtrArray *seeds)
{
    static const char *const logs[] = {
        "gc 1 @0.010" TIMES "3->4->1 MB, 4 MB goal, 0 MB stacks, 0 MB globals, 2 P\n"
        "GC forced\n"
        "gc 2 @120.010" TIMES "2->2->1 MB, 4 MB goal, 0 MB stacks, 0 MB globals, 2 P\n"
        "gc 3 @121.000" TIMES "2027/01/04 order 7\n2->2->1 MB, 4 MB goal, 2 P\n"
        "gc 9 @130.000" TIMES "9->9->5 MB, 8796093022207 MB goal, 8 P (forced)\n"
        "gc 1 @0.020" TIMES "4->4->1 MB, 5 MB goal, 4 P\n",

        "{\"log\":\"gc 71 @9.000" TIMES "8-\\u003e9-\\u003e4 MB, 10 MB goal, 2 P\\n\"}\n"
        "{\"log\":\"gc 70 @8.000" TIMES "8-&gt;9-&gt;4 MB, 10 MB goal, 2 P\\n\"}\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++)
        g_ptr_array_add(seeds, g_bytes_new_static(logs[i], strlen(logs[i])));
}
