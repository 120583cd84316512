/* tests/bench/replay.c: time how a recording is indexed, and then replayed from start to end. */
#include <inttypes.h>
#include <stdio.h>

#include "trace/replay/cursor.h"

static bool never_stop([[maybe_unused]] const struct tri_state *before,
                       [[maybe_unused]] const struct tri_event *event, [[maybe_unused]] void *data)
{
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("usage: replay FILE\n");
        return 2;
    }
    int64_t began = g_get_monotonic_time();
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriRecording) recording = tri_recording_load(argv[1], &error);
    if (recording)
        error = tri_recording_problem(recording);
    if (error) {
        g_printerr("replay: %s\n", error->message);
        return 1;
    }

    int64_t indexed = g_get_monotonic_time();
    uint64_t steps = tri_recording_progress(recording).steps;
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    tri_cursor_forward_to(cursor, steps, never_stop, nullptr);
    printf("steps=%" PRIu64 " index_ms=%.3f replay_ms=%.3f\n", steps, (indexed - began) / 1e3,
           (g_get_monotonic_time() - indexed) / 1e3);
    return 0;
}
