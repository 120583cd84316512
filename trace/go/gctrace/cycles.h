/* trace/go/gctrace/cycles.h: gctrace lines in, the events of their cycles out.
 *
 * A log may begin at any cycle, lack some, and hold several processes, one after the other or
 * mixed. Their cycles are laid on one time line, with a gap event wherever one does not follow on
 * from the last. */
#pragma once

#include "trace/go/gctrace/line.h"
#include "trace/go/output.h"

enum { TRI_GC_PROCESSES = 64 }; /* how many can be told apart when their lines are mixed */

struct tri_gc_process {
    uint64_t cycle, start_ns, marked; /* from its last line; cycle 0 if there is none */
    uint64_t offset;                  /* from its clock to ours, modulo 2^64 */
};

struct tri_gc_cycles {
    struct tri_go_output output;
    struct tri_gc_process processes[TRI_GC_PROCESSES];
    unsigned current, started;
};

/* `timed` says that "GC forced" came before the line, and `torn` counts the unreadable lines since
 * the last. Fails if the recording would be too long. */
bool tri_gc_cycles_add(struct tri_gc_cycles *cycles, const struct tri_gc_line *line, bool timed,
                       uint64_t torn);
