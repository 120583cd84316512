/* trace/go/gctrace/line.h: the line that GODEBUG=gctrace=1 prints for a cycle, Go 1.6 and later.
 *
 *     gc 7 @0.081s 9%: 0.10+2.8+0.007 ms clock, 0.20+0.97/1.1/0+0.014 ms cpu,
 *         8->9->4 MB, 10 MB goal, 0 MB stacks, 0 MB globals, 2 P (forced)
 *
 * Invariant [whole-or-nothing]: a line is read only if all of it is there, with nothing else
 * inside. The runtime writes it in pieces, and other output that lands between two of them may
 * begin with digits: "gc 43" and "2027/01/04" must not become cycle 432027.
 *
 * Go's counterpart: gcMarkTermination in runtime/mgc.go. */
#pragma once

#include <stdint.h>

enum { TRI_GC_LINE_MAX_BYTES = 1000 };

struct tri_gc_line {
    uint64_t cycle, start_ns;
    uint64_t first_pause_ns, mark_ns, last_pause_ns;
    uint64_t assist_ns, background_ns, idle_ns; /* of CPU; background is dedicated + fractional */
    uint64_t heap_begin, heap_end, marked, goal, stacks, globals; /* bytes, in whole MiB */
    uint64_t procs;
    bool forced;
};

enum tri_gc_match {
    TRI_GC_NO_LINE,
    TRI_GC_LINE,
    TRI_GC_UNFINISHED, /* the text ran out while it still matched */
};

/* Reads the line that begins at `*text`, and moves past it. `more` says that the text may go on
 * after `end`. The line may be escaped as in JSON or HTML, and wrapped. */
enum tri_gc_match tri_gc_line_read(const char **text, const char *end, bool more,
                                   struct tri_gc_line *line);
