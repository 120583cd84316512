/* trace/go/heapdump.h: the shape of a heap that Go's debug.WriteHeapDump wrote.
 *
 * A dump holds a program's data, secrets included. Only sizes, pointers and function names are
 * kept. Go's counterpart: runtime/heapdump.go. */
#pragma once

#include "trace/read/input.h"

#define TRI_GO_DUMP_MAGIC "go1.7 heap dump\n" /* in every version since */
constexpr uint32_t TRI_GO_NO_OBJECT = UINT32_MAX;

struct tri_go_pointer {
    uint64_t address;
    uint32_t word;   /* which word of its object holds it; for a global, see below */
    uint32_t target; /* the object that `address` points to or into, or TRI_GO_NO_OBJECT */
};

/* Adjacent elements of one of the dump's arrays. */
struct tri_go_range {
    uint32_t first, count;
};

struct tri_go_object {
    uint64_t address;
    uint64_t size : 56; /* of its slot, header included */
    bool reachable : 1;
    bool phantom : 1;             /* no object at all: the slot overlaps its span's own bitmaps */
    struct tri_go_range pointers; /* every pointer slot, nil or not, in order */
};

/* A dump does not list spans. These are worked out from the objects' addresses. */
struct tri_go_span {
    uint64_t slot_size;
    uint64_t address;
    uint64_t offset; /* of its first record in the dump */
    struct tri_go_range objects;
};

struct tri_go_goroutine {
    uint64_t id;
    const char *function;      /* the one it was started with; printable UTF-8 */
    struct tri_go_range roots; /* in `stack_roots`: its context, frames, defers and panics */
};

struct tri_go_dump {
    const char *version; /* such as "go1.26.2"; printable UTF-8, like `arch` */
    const char *arch;
    unsigned release; /* 26 for Go 1.26; 0 if `version` does not tell */
    unsigned word_size;
    bool truncated; /* cut short, but only in the statistics that follow the heap and its roots */

    struct tri_go_span *spans;     /* by address */
    struct tri_go_object *objects; /* garbage and phantoms too */
    struct tri_go_pointer *pointers;
    struct tri_go_goroutine *goroutines;
    struct tri_go_pointer *stack_roots;
    struct tri_go_pointer *globals; /* data, BSS and finalizers */
    uint64_t *global_addresses;     /* by a global's `word`: where it lies, or 0 for a finalizer */
    size_t span_count, object_count, pointer_count, goroutine_count, global_count;

    uint64_t phantom_count;
    uint64_t object_bytes; /* without the phantoms */
    uint64_t reachable_objects, reachable_bytes;

    GStringChunk *strings;
};

/* Gives nullptr and a TRI_READ_ERROR for a dump that is damaged, or cut short before the end of its
 * roots. Roots that point to no object are left out. */
struct tri_go_dump *tri_go_dump_read(struct tri_input *source, GError **error);

void tri_go_dump_free(struct tri_go_dump *dump);

/* From this release on, a span of small objects ends in their pointer bitmap, and larger objects
 * begin with a header that names their type. */
enum { TRI_GO_HEADERS_RELEASE = 22 };

typedef struct tri_go_dump TriGoDump;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriGoDump, tri_go_dump_free)
