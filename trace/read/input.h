/* trace/read/input.h: open a file or a pipe, gzipped or not, and tell what it holds.
 *
 * Whatever it came from, an input is plain bytes that can be read at any offset. Pipes and gzip
 * are copied to an unlinked temporary file as they are read. Threads may share an input. */
#pragma once

#include <gio/gio.h>
#include <stdint.h>

enum tri_format {
    TRI_FORMAT_TRICOLOR,
    TRI_FORMAT_GO_HEAPDUMP,
    TRI_FORMAT_GO_TRACE,
    TRI_FORMAT_GCTRACE,
    TRI_FORMAT_SCENARIO, /* any other text */
};

/* Each message begins with the input's name, and gives the place and the cause. */
#define TRI_READ_ERROR tri_read_error_quark()
GQuark tri_read_error_quark(void);

enum tri_read_error {
    TRI_READ_FAILED,    /* the operating system refused */
    TRI_READ_UNKNOWN,   /* empty, or not a format or version that is understood */
    TRI_READ_TRUNCATED, /* what came before the place named is good */
    TRI_READ_DAMAGED,   /* likewise */
    TRI_READ_TOO_BIG,   /* likewise */
};

struct tri_input;

/* "-" is standard input. On a pipe this waits for enough bytes to tell the format.
 * `cancel` may be nullptr, here and everywhere; cancelling gives G_IO_ERROR_CANCELLED. */
struct tri_input *tri_input_open(const char *path, GCancellable *cancel, GError **error);

/* Takes over `fd`, even on failure. A regular file is read from its start. */
struct tri_input *tri_input_open_fd(int fd, const char *name, GCancellable *cancel, GError **error);

/* The same without a look at the content, so it does not wait. */
struct tri_input *tri_input_open_as(int fd, const char *name, enum tri_format format,
                                    GError **error);

/* Writes a recording to `fd` as it reads `origin`. One that sets `error` leaves out the end mark.
 */
typedef void tri_converter(struct tri_input *origin, int fd, GCancellable *cancel, GError **error);

/* The recording that `convert` makes on a thread of its own, a little ahead of its readers. It
 * has the name and the progress of `origin`, is a pipe if that is, and ends with the converter's
 * error. Waits for the first bytes, and fails if there are none. */
struct tri_input *tri_input_convert(struct tri_input *origin, tri_converter *convert,
                                    GCancellable *cancel, GError **error);

struct tri_input *tri_input_ref(struct tri_input *input);
void tri_input_unref(struct tri_input *input);

const char *tri_input_name(const struct tri_input *input); /* fit to show */
enum tri_format tri_input_format(const struct tri_input *input);
const char *tri_format_word(enum tri_format format); /* such as "go-heapdump" */
bool tri_input_is_pipe(const struct tri_input *input);

/* Lets go of a pipe, so that its writer is not left waiting. What has arrived stays readable. */
void tri_input_hang_up(struct tri_input *input);

/* How much of the source lies before `offset`, from 0 to 1; negative for a pipe. */
double tri_input_fraction(struct tri_input *input, uint64_t offset);

/* Reads `size` bytes, waiting for a pipe to bring them. Returns fewer only at the end, and sets
 * `error` as well if that end is a failure or broken gzip. */
size_t tri_input_read(struct tri_input *input, uint64_t offset, void *buffer, size_t size,
                      GCancellable *cancel, GError **error);

/* The same, but waits for only one byte of a pipe. Returns 0 only at the end. */
size_t tri_input_read_some(struct tri_input *input, uint64_t offset, void *buffer, size_t size,
                           GCancellable *cancel, GError **error);

/* The whole content, mapped and not terminated; nullptr on failure. Broken gzip gives the bytes
 * before the break and sets `error` too. */
GBytes *tri_input_bytes(struct tri_input *input, GCancellable *cancel, GError **error);

/* Copies what has arrived so far. An existing file is replaced only on success. */
bool tri_input_save(struct tri_input *input, const char *path, GCancellable *cancel,
                    GError **error);

/* The same for the first `size` bytes, with `ending` after them. */
bool tri_input_save_part(struct tri_input *input, uint64_t size, GBytes *ending, const char *path,
                         GCancellable *cancel, GError **error);

/* An unlinked temporary file, or -1: record into it, then give it to tri_input_open_fd(). */
int tri_spool_new(GError **error);

typedef struct tri_input TriInput; /* for g_autoptr() */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TriInput, tri_input_unref)
