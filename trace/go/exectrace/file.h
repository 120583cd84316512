/* trace/go/exectrace/file.h: an execution trace, one generation at a time.
 *
 * A generation is about a second of events with its own tables of strings and stacks. Threads hand
 * in their batches as they fill, and the tables come last, so a generation that is cut short has
 * holes in it and is left out whole. Only the tables are kept in memory. */
#pragma once

#include "trace/go/exectrace/wire.h"
#include "trace/read/input.h"

struct tri_go_batch {
    uint64_t thread, ticks;
    uint64_t offset; /* of its events */
    uint32_t size;
};

struct tri_go_file {
    struct tri_input *input;
    GCancellable *cancel;
    GError *error;    /* the first failure */
    unsigned version; /* 26 for Go 1.26 */
    uint64_t offset;  /* of the next generation */

    uint64_t generation, ticks_per_second;
    GArray *batches; /* of events, in the file's order */
    GHashTable *strings, *stacks;
};

struct tri_go_frame {
    const char *function, *path;
    uint64_t line;
};

/* Reads the header. Clear the file even if this fails. */
bool tri_go_file_open(struct tri_go_file *file, struct tri_input *input, GCancellable *cancel);
void tri_go_file_clear(struct tri_go_file *file);

/* False at the end of the file, and on failure. */
bool tri_go_file_next_generation(struct tri_go_file *file);

/* Reads a batch's bytes into `buffer`. */
bool tri_go_file_load(struct tri_go_file *file, const struct tri_go_batch *batch, uint8_t *buffer);

/* Always false. */
bool tri_go_file_fail(struct tri_go_file *file, enum tri_read_error code, uint64_t offset,
                      const char *cause);

/* A GRefString, or nullptr if there is none of that number. */
char *tri_go_file_string(const struct tri_go_file *file, uint64_t number);

/* A stack's frames, innermost first: read them while the cursor is not at its end. */
struct tri_go_cursor tri_go_file_stack(const struct tri_go_file *file, uint64_t number);
struct tri_go_frame tri_go_file_frame(const struct tri_go_file *file, struct tri_go_cursor *stack);
