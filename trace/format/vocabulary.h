/* trace/format/vocabulary.h: the enumerations that events carry, each with its words.
 *
 * Values are stored in files: append to a list, never reorder one. */
#pragma once

#include <stddef.h>

struct tri_words {
    size_t count;
    const char *const *word;
};

/* clang-format off */
#define TRI_PHASES(X) \
    X(TRI_PHASE_OFF, "off") X(TRI_PHASE_MARK, "mark") X(TRI_PHASE_TERMINATION, "marktermination")

#define TRI_TRIGGERS(X) \
    X(TRI_TRIGGER_HEAP, "heap") X(TRI_TRIGGER_TIME, "time") X(TRI_TRIGGER_FORCED, "forced")

/* "other" is no pause of the collector's: a change of GOGC, the start of a recording. */
#define TRI_PAUSES(X) \
    X(TRI_PAUSE_SWEEP_TERMINATION, "sweep-termination") \
    X(TRI_PAUSE_MARK_TERMINATION, "mark-termination") X(TRI_PAUSE_OTHER, "other")

#define TRI_WORKER_MODES(X) \
    X(TRI_WORKER_DEDICATED, "dedicated") X(TRI_WORKER_FRACTIONAL, "fractional") \
    X(TRI_WORKER_IDLE, "idle") X(TRI_WORKER_IN_PAUSE, "in-pause")

#define TRI_G_KINDS(X) \
    X(TRI_G_PROGRAM, "program") X(TRI_G_WORKER, "worker") X(TRI_G_SWEEPER, "sweeper") \
    X(TRI_G_FINALIZER, "finalizer") X(TRI_G_CLEANUP, "cleanup") X(TRI_G_SCAVENGER, "scavenger") \
    X(TRI_G_TIMER, "timer") X(TRI_G_THREAD, "thread")

#define TRI_STOPS(X) \
    X(TRI_STOP_EXIT, "exit") X(TRI_STOP_YIELD, "yield") X(TRI_STOP_BLOCKING_CALL, "blocking-call") \
    X(TRI_STOP_SLEEP, "sleep") X(TRI_STOP_SEND, "send") X(TRI_STOP_RECEIVE, "receive") \
    X(TRI_STOP_MUTEX, "mutex") X(TRI_STOP_WAIT_GROUP, "wait-group") X(TRI_STOP_SEMA, "sema") \
    X(TRI_STOP_CYCLE, "cycle") X(TRI_STOP_ASSIST, "assist") X(TRI_STOP_WEAK_GATE, "weak-gate") \
    X(TRI_STOP_NO_WORK, "no-work") X(TRI_STOP_OTHER, "other")

#define TRI_ROOT_KINDS(X) \
    X(TRI_ROOT_FINALIZERS, "finalizers") X(TRI_ROOT_DEAD_STACKS, "dead-stacks") \
    X(TRI_ROOT_CLEANUPS, "cleanups") X(TRI_ROOT_GLOBALS, "globals") \
    X(TRI_ROOT_SPECIALS, "specials") X(TRI_ROOT_STACK, "stack")

/* Why a P shades outside any scan or flush. */
#define TRI_DIRECT_SHADES(X) \
    X(TRI_SHADE_TINY_BLOCK, "tiny-block") X(TRI_SHADE_WEAK, "weak") \
    X(TRI_SHADE_SPECIAL, "special") X(TRI_SHADE_LEAKED, "leaked")

/* Why a barrier buffer is emptied. "discard" shades nothing; "at-once" is the unbuffered barrier. */
#define TRI_FLUSHES(X) \
    X(TRI_FLUSH_FULL, "full") X(TRI_FLUSH_DRAIN, "drain") X(TRI_FLUSH_RAGGED, "ragged") \
    X(TRI_FLUSH_RECHECK, "recheck") X(TRI_FLUSH_AT_ONCE, "at-once") X(TRI_FLUSH_DISCARD, "discard")

#define TRI_PUBLICATIONS(X) \
    X(TRI_PUBLISH_FULL, "full") X(TRI_PUBLISH_BALANCE, "balance") \
    X(TRI_PUBLISH_DISPOSE, "dispose") X(TRI_PUBLISH_ORDER, "order")

#define TRI_SPAN_SCANS(X) \
    X(TRI_SCAN_SINGLE, "single") X(TRI_SCAN_SPARSE, "sparse") X(TRI_SCAN_DENSE, "dense")

#define TRI_SWEEP_PATHS(X) \
    X(TRI_SWEEP_BACKGROUND, "background") X(TRI_SWEEP_ON_DEMAND, "on-demand") \
    X(TRI_SWEEP_PROPORTIONAL, "proportional") X(TRI_SWEEP_RECLAIM, "reclaim") \
    X(TRI_SWEEP_FORCED, "forced") X(TRI_SWEEP_LEFTOVER, "leftover") X(TRI_SWEEP_IN_PAUSE, "in-pause")

#define TRI_SPECIAL_KINDS(X) \
    X(TRI_SPECIAL_FINALIZER, "finalizer") X(TRI_SPECIAL_CLEANUP, "cleanup") \
    X(TRI_SPECIAL_WEAK, "weak")

/* Roots that the library holds for a G, scanned with its stack. */
#define TRI_REGISTERS(X) \
    X(TRI_REGISTER_ARG, "argument") X(TRI_REGISTER_WAITS_ON, "waits-on") \
    X(TRI_REGISTER_IN_TRANSIT, "in-transit") X(TRI_REGISTER_NEW, "new")

/* What a name event's `which` is: a G, an object, a global's number, G << 32 | stack slot, the
 * word of a field in any object, a line number, a number that other events use for this text. */
#define TRI_NAMED(X) \
    X(TRI_NAMED_G, "g") X(TRI_NAMED_OBJECT, "object") X(TRI_NAMED_GLOBAL, "global") \
    X(TRI_NAMED_ROOT, "root") X(TRI_NAMED_FIELD, "field") X(TRI_NAMED_SOURCE, "source") \
    X(TRI_NAMED_LABEL, "label")

/* Why a Go program's file has a gap: the cycle began before the file did, lines were torn by other
 * output, lines are absent, the program started again, or the lines are from several programs. */
#define TRI_GAPS(X) \
    X(TRI_GAP_MID_CYCLE, "mid-cycle") X(TRI_GAP_UNREADABLE, "unreadable") \
    X(TRI_GAP_MISSING, "missing") X(TRI_GAP_RESTART, "restart") X(TRI_GAP_INTERLEAVED, "interleaved")

/* The flowcharts of the three termination protocols. Ragged: MARKING to FINISH. Mark 1 and 2
 * share MARKING to GIVE_UP, then WHICH_MARK to DRAIN. One pause: MARKING (here "the program
 * runs"), SCAN_ROOTS, DRAIN, FINISH. */
#define TRI_NODES(X) \
    X(TRI_NODE_MARKING, "MARKING") X(TRI_NODE_END_WORK, "END_WORK") X(TRI_NODE_LOCK, "LOCK") \
    X(TRI_NODE_CHECK, "CHECK") X(TRI_NODE_GIVE_UP, "GIVE_UP") X(TRI_NODE_BLOCK_WEAK, "BLOCK_WEAK") \
    X(TRI_NODE_RAGGED, "RAGGED") X(TRI_NODE_TALLY, "TALLY") X(TRI_NODE_STOP, "STOP") \
    X(TRI_NODE_RECHECK, "RECHECK") X(TRI_NODE_LEAKS, "LEAKS") X(TRI_NODE_RESTART, "RESTART") \
    X(TRI_NODE_FINISH, "FINISH") X(TRI_NODE_WHICH_MARK, "WHICH_MARK") \
    X(TRI_NODE_FLUSH_CACHES, "FLUSH_CACHES") X(TRI_NODE_FINAL_STOP, "FINAL_STOP") \
    X(TRI_NODE_SCAN_ROOTS, "SCAN_ROOTS") X(TRI_NODE_DRAIN, "DRAIN")

#define TRI_EDGES(X) \
    X(TRI_EDGE_STOPPED_WORK, "stopped-work", TRI_NODE_MARKING, TRI_NODE_END_WORK) \
    X(TRI_EDGE_NOT_LAST, "not-last", TRI_NODE_END_WORK, TRI_NODE_MARKING) \
    X(TRI_EDGE_LAST, "last", TRI_NODE_END_WORK, TRI_NODE_LOCK) \
    X(TRI_EDGE_LOCKED, "locked", TRI_NODE_LOCK, TRI_NODE_CHECK) \
    X(TRI_EDGE_BUSY, "busy", TRI_NODE_CHECK, TRI_NODE_GIVE_UP) \
    X(TRI_EDGE_QUIET, "quiet", TRI_NODE_CHECK, TRI_NODE_BLOCK_WEAK) \
    X(TRI_EDGE_RETURNED, "returned", TRI_NODE_GIVE_UP, TRI_NODE_MARKING) \
    X(TRI_EDGE_BLOCKED, "blocked", TRI_NODE_BLOCK_WEAK, TRI_NODE_RAGGED) \
    X(TRI_EDGE_VISITED, "visited", TRI_NODE_RAGGED, TRI_NODE_TALLY) \
    X(TRI_EDGE_FLUSHED, "flushed", TRI_NODE_TALLY, TRI_NODE_CHECK) \
    X(TRI_EDGE_CLEAN, "clean", TRI_NODE_TALLY, TRI_NODE_STOP) \
    X(TRI_EDGE_STOPPED, "stopped", TRI_NODE_STOP, TRI_NODE_RECHECK) \
    X(TRI_EDGE_RESIDUE, "residue", TRI_NODE_RECHECK, TRI_NODE_RESTART) \
    X(TRI_EDGE_LEAK_PENDING, "leak-pending", TRI_NODE_RECHECK, TRI_NODE_LEAKS) \
    X(TRI_EDGE_EMPTY, "empty", TRI_NODE_RECHECK, TRI_NODE_FINISH) \
    X(TRI_EDGE_MORE_ROOTS, "more-roots", TRI_NODE_LEAKS, TRI_NODE_RESTART) \
    X(TRI_EDGE_VERDICT, "verdict", TRI_NODE_LEAKS, TRI_NODE_RESTART) \
    X(TRI_EDGE_RESUMED, "resumed", TRI_NODE_RESTART, TRI_NODE_CHECK) \
    X(TRI_EDGE_RAN_DRY, "ran-dry", TRI_NODE_CHECK, TRI_NODE_WHICH_MARK) \
    X(TRI_EDGE_MARK_1, "mark-1", TRI_NODE_WHICH_MARK, TRI_NODE_FLUSH_CACHES) \
    X(TRI_EDGE_CACHES_FLUSHED, "caches-flushed", TRI_NODE_FLUSH_CACHES, TRI_NODE_CHECK) \
    X(TRI_EDGE_MARK_2, "mark-2", TRI_NODE_WHICH_MARK, TRI_NODE_FINAL_STOP) \
    X(TRI_EDGE_RESCAN, "rescan", TRI_NODE_FINAL_STOP, TRI_NODE_SCAN_ROOTS) \
    X(TRI_EDGE_ONE_PAUSE, "one-pause", TRI_NODE_MARKING, TRI_NODE_SCAN_ROOTS) \
    X(TRI_EDGE_ROOTS_QUEUED, "roots-queued", TRI_NODE_SCAN_ROOTS, TRI_NODE_DRAIN) \
    X(TRI_EDGE_DRAINED, "drained", TRI_NODE_DRAIN, TRI_NODE_FINISH)

#define TRI_VOCABULARIES(V) \
    V(tri_phase, TRI_PHASES) V(tri_trigger, TRI_TRIGGERS) V(tri_pause, TRI_PAUSES) \
    V(tri_worker_mode, TRI_WORKER_MODES) V(tri_g_kind, TRI_G_KINDS) V(tri_stop, TRI_STOPS) \
    V(tri_root_kind, TRI_ROOT_KINDS) V(tri_direct_shade, TRI_DIRECT_SHADES) \
    V(tri_flush, TRI_FLUSHES) V(tri_publication, TRI_PUBLICATIONS) \
    V(tri_span_scan, TRI_SPAN_SCANS) V(tri_sweep_path, TRI_SWEEP_PATHS) \
    V(tri_special_kind, TRI_SPECIAL_KINDS) V(tri_register, TRI_REGISTERS) \
    V(tri_named, TRI_NAMED) V(tri_node, TRI_NODES) V(tri_edge, TRI_EDGES) V(tri_gap, TRI_GAPS)

/* For example: enum tri_phase, and tri_phase_words. */
#define TRI_ENUMERATOR(id, ...) id,
#define TRI_DECLARE_VOCABULARY(name, LIST) \
    enum name { LIST(TRI_ENUMERATOR) }; \
    extern const struct tri_words name##_words;
TRI_VOCABULARIES(TRI_DECLARE_VOCABULARY)
/* clang-format on */

enum { TRI_REGISTER_COUNT = TRI_REGISTER_NEW + 1 };

struct tri_edge_ends {
    enum tri_node from, to;
};

extern const struct tri_edge_ends tri_edge_ends[]; /* by enum tri_edge */
