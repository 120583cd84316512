/* trace/go/heapdump.h: the shape of a heap that Go's debug.WriteHeapDump wrote.
 *
 * A dump holds a program's data, secrets included. Only sizes, pointers and function names are
 * kept. Go's counterpart: runtime/heapdump.go. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

#define TRI_GO_DUMP_MAGIC "go1.7 heap dump\n" /* in every version since */
#define TRI_GO_NO_OBJECT UINT32_MAX

struct tri_go_pointer {
    uint64_t address;
    uint32_t word;   /* which word of its object holds it; 0 for a root */
    uint32_t target; /* the object that `address` points to or into, or TRI_GO_NO_OBJECT */
};

/* Adjacent elements of the dump's `pointers`. */
struct tri_go_range {
    uint32_t first, count;
};

struct tri_go_object {
    uint64_t address;
    uint64_t size;                /* of its slot, header included */
    struct tri_go_range pointers; /* every pointer slot, nil or not */
};

struct tri_go_goroutine {
    uint64_t id;
    const char *function;      /* the one it was started with; valid UTF-8 */
    struct tri_go_range roots; /* context, frames, defers and panics */
};

struct tri_go_dump {
    const char *version; /* such as "go1.26.2"; valid UTF-8, like `arch` */
    const char *arch;
    unsigned word_size;
    bool truncated; /* cut short, but only in the statistics that follow the heap and its roots */

    struct tri_go_object *objects; /* by address; garbage too */
    struct tri_go_goroutine *goroutines;
    struct tri_go_pointer *pointers;
    struct tri_go_pointer *globals; /* data, BSS and finalizers */
    size_t object_count, goroutine_count, pointer_count, global_count;

    uint64_t object_bytes;
    uint64_t reachable_objects, reachable_bytes;

    GStringChunk *strings;
};

/* Reads a dump from its first byte; `stream` gives it uncompressed. An error begins with `name`
 * and gives the offset of the damage. Roots that point to no object are left out. */
struct tri_go_dump *tri_go_dump_read(GInputStream *stream, const char *name, GError **error);

/* The same for a file, gzipped or not. */
struct tri_go_dump *tri_go_dump_load(const char *path, GError **error);

void tri_go_dump_free(struct tri_go_dump *dump);

typedef struct tri_go_dump TriGoDump;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriGoDump, tri_go_dump_free)
