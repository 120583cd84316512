/* tests/bench/import.c: time how a Go trace or log is opened as the window does it: converted,
 * replayed and indexed to its end. */
#include <stdio.h>

#include "trace/go/import.h"
#include "trace/replay/timeline.h"

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("usage: import FILE\n");
        return 2;
    }
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriInput) input = tri_input_open(argv[1], nullptr, &error);
    g_autoptr(TriInput) events = input ? tri_go_import(input, nullptr, &error) : nullptr;
    g_autoptr(TriRecording) recording = events ? tri_recording_new(events, &error) : nullptr;
    if (recording) {
        tri_recording_index(recording);
        error = tri_recording_problem(recording);
    }
    if (error) {
        g_printerr("import: %s\n", error->message);
        return 1;
    }
    printf("cycles=%zu\n", tri_timeline_cycle_count(recording));
    return 0;
}
