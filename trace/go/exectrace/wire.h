/* trace/go/exectrace/wire.h: the codes of Go's execution traces, from 1.22 on.
 *
 * A trace is a header and batches. A batch holds a table, or one thread's events: each a code, the
 * ticks since the event before, and its arguments, all varints.
 *
 * Go's counterpart: internal/trace/tracev2. */
#pragma once

#include <stdint.h>

enum {
    TRI_GO_HEADER_BYTES = 16,
    TRI_GO_OLDEST_VERSION = 22,
    TRI_GO_NEWEST_VERSION = 26,
    TRI_GO_MAX_BATCH_BYTES = 64 << 10,
    TRI_GO_MAX_ARGUMENTS = 4,
};

/* What frames a batch, and what begins one that holds no thread's events. */
enum tri_go_structure {
    TRI_GO_BATCH = 1,
    TRI_GO_STACKS = 2,
    TRI_GO_STACK = 3,
    TRI_GO_STRINGS = 4,
    TRI_GO_STRING = 5,
    TRI_GO_CPU_SAMPLES = 6,
    TRI_GO_FREQUENCY = 8,
    TRI_GO_EXPERIMENTAL_BATCH = 49,
    TRI_GO_SYNC = 50,
    TRI_GO_CLOCK_SNAPSHOT = 51,
    TRI_GO_END_OF_GENERATION = 52,
};

/* X(code, name, number of arguments), with the arguments beside it. A name, reason or kind is the
 * number of a string, and a stack the number of a stack, in the generation's tables. */
/* clang-format off */
#define TRI_GO_EVENTS(X) \
    X(9, PROCS_CHANGE, 2)          /* procs, stack */ \
    X(10, P_START, 2)              /* p, seq */ \
    X(11, P_STOP, 0) \
    X(12, P_STEAL, 3)              /* p, seq, thread */ \
    X(13, P_STATUS, 2)             /* p, status */ \
    X(14, G_CREATE, 3)             /* g, its stack, stack */ \
    X(15, G_CREATE_IN_SYSCALL, 1)  /* g */ \
    X(16, G_START, 2)              /* g, seq */ \
    X(17, G_DESTROY, 0) \
    X(18, G_DESTROY_IN_SYSCALL, 0) \
    X(19, G_STOP, 2)               /* reason, stack */ \
    X(20, G_BLOCK, 2)              /* reason, stack */ \
    X(21, G_UNBLOCK, 3)            /* g, seq, stack */ \
    X(22, SYSCALL_BEGIN, 2)        /* the P's seq, stack */ \
    X(23, SYSCALL_END, 0) \
    X(24, SYSCALL_END_BLOCKED, 0) \
    X(25, G_STATUS, 3)             /* g, thread, status */ \
    X(26, STW_BEGIN, 2)            /* kind, stack */ \
    X(27, STW_END, 0) \
    X(28, GC_ACTIVE, 1)            /* seq */ \
    X(29, GC_BEGIN, 2)             /* seq, stack */ \
    X(30, GC_END, 1)               /* seq */ \
    X(31, SWEEP_ACTIVE, 1)         /* p */ \
    X(32, SWEEP_BEGIN, 1)          /* stack */ \
    X(33, SWEEP_END, 2)            /* swept, reclaimed */ \
    X(34, ASSIST_ACTIVE, 1)        /* g */ \
    X(35, ASSIST_BEGIN, 1)         /* stack */ \
    X(36, ASSIST_END, 0) \
    X(37, HEAP_LIVE, 1)            /* bytes */ \
    X(38, HEAP_GOAL, 1)            /* bytes, or 0 with GOGC off */ \
    X(39, G_LABEL, 1)              /* name */ \
    X(40, TASK_BEGIN, 4)           /* task, parent, name, stack */ \
    X(41, TASK_END, 2)             /* task, stack */ \
    X(42, REGION_BEGIN, 3)         /* task, name, stack */ \
    X(43, REGION_END, 3)           /* task, name, stack */ \
    X(44, LOG, 4)                  /* task, key, value, stack */ \
    X(45, G_SWITCH, 2)             /* g, seq */ \
    X(46, G_SWITCH_DESTROY, 2)     /* g, seq */ \
    X(47, G_CREATE_BLOCKED, 3)     /* g, its stack, stack */ \
    X(48, G_STATUS_STACK, 4)       /* g, thread, status, stack */ \
    /* With GODEBUG=traceallocfree=1: */ \
    X(128, SPAN, 3) X(129, SPAN_ALLOC, 3) X(130, SPAN_FREE, 1) \
    X(131, OBJECT, 2) X(132, OBJECT_ALLOC, 2) X(133, OBJECT_FREE, 1) \
    X(134, G_STACK, 2) X(135, G_STACK_ALLOC, 2) X(136, G_STACK_FREE, 1)
/* clang-format on */

enum tri_go_code {
#define TRI_GO_CODE(code, name, arguments) TRI_GO_##name = (code),
    TRI_GO_EVENTS(TRI_GO_CODE)
#undef TRI_GO_CODE
};

enum tri_go_g_status {
    TRI_GO_G_RUNNABLE = 1,
    TRI_GO_G_RUNNING,
    TRI_GO_G_SYSCALL,
    TRI_GO_G_WAITING
};
enum tri_go_p_status { TRI_GO_P_RUNNING = 1, TRI_GO_P_IDLE, TRI_GO_P_SYSCALL, TRI_GO_P_ABANDONED };

/* Bytes in memory. A read past the end, or of a number that is too long, gives 0 and sets `bad`. */
struct tri_go_cursor {
    const uint8_t *at, *end;
    bool bad;
};

static inline uint64_t tri_go_varint(struct tri_go_cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->bad = true;
    return 0;
}
