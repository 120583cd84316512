/* trace/read/input.c: open a file or a pipe, gzipped or not, and tell what it holds. */
#include "trace/read/input.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/format/chunk.h"
#include "trace/read/conversion.h"
#include "trace/read/spool.h"

enum {
    MAGIC_BYTES = 16,
    TEXT_BLOCK_BYTES = 1 << 16,
    TEXT_OVERLAP_BYTES = 64,   /* more than the start of a gctrace line */
    MAX_TEXT_SEARCH = 1 << 28, /* a log's first gctrace line, and all of a UTF-16 text */
};

struct tri_input {
    char *name;
    enum tri_format format;
    bool is_pipe, is_stdin;
    int source;
    struct tri_spool *spool;           /* nullptr if the source is a plain file */
    struct tri_conversion *conversion; /* nullptr unless the source is its output */
    _Atomic uint64_t last_read;        /* where that read ended */
};

G_DEFINE_QUARK(tri_read_error, tri_read_error)

static bool refuse(const char *name, enum tri_read_error code, const char *cause, GError **error)
{
    g_set_error(error, TRI_READ_ERROR, code, "%s: %s", name, cause);
    return false;
}

static int content_fd(const struct tri_input *input)
{
    return input->spool ? tri_spool_fd(input->spool) : input->source;
}

static size_t read_at_least(struct tri_input *input, uint64_t offset, void *buffer, size_t least,
                            size_t size, GCancellable *cancel, GError **error)
{
    if (g_cancellable_set_error_if_cancelled(cancel, error))
        return 0;
    if (input->spool && !tri_spool_fill(input->spool, offset + least, cancel, error))
        error = nullptr;
    size_t done = 0;
    while (done < size) {
        ssize_t got = TEMP_FAILURE_RETRY(
            pread(content_fd(input), (char *)buffer + done, size - done, (off_t)(offset + done)));
        if (got < 0)
            refuse(input->name, TRI_READ_FAILED, g_strerror(errno), error);
        if (got == 0 && done < least && input->conversion)
            tri_conversion_tell_failure(input->conversion, error);
        if (got <= 0)
            break;
        done += (size_t)got;
    }
    input->last_read = offset + done;
    return done;
}

size_t tri_input_read(struct tri_input *input, uint64_t offset, void *buffer, size_t size,
                      GCancellable *cancel, GError **error)
{
    return read_at_least(input, offset, buffer, size, size, cancel, error);
}

size_t tri_input_read_some(struct tri_input *input, uint64_t offset, void *buffer, size_t size,
                           GCancellable *cancel, GError **error)
{
    return read_at_least(input, offset, buffer, 1, size, cancel, error);
}

static GBytes *map_content(struct tri_input *input, GError **error)
{
    g_autoptr(GError) failure = nullptr;
    g_autoptr(GMappedFile) map = g_mapped_file_new_from_fd(content_fd(input), FALSE, &failure);
    if (map)
        return g_mapped_file_get_bytes(map);
    refuse(input->name, TRI_READ_FAILED, failure->message, error);
    return nullptr;
}

GBytes *tri_input_bytes(struct tri_input *input, GCancellable *cancel, GError **error)
{
    g_autoptr(GError) failure = nullptr;
    if (!input->spool || tri_spool_fill(input->spool, UINT64_MAX, cancel, &failure))
        return map_content(input, error);
    bool usable = failure->domain == TRI_READ_ERROR && failure->code != TRI_READ_FAILED;
    g_propagate_error(error, g_steal_pointer(&failure));
    return usable ? map_content(input, nullptr) : nullptr;
}

static bool write_bytes(GOutputStream *out, GBytes *bytes, uint64_t most, GCancellable *cancel,
                        GError **error)
{
    enum { PIECE_BYTES = 1 << 22 }; /* so that cancelling is prompt */
    const char *data = g_bytes_get_data(bytes, nullptr);
    for (size_t done = 0, size = MIN(most, g_bytes_get_size(bytes)); done < size;
         done += PIECE_BYTES)
        if (!g_output_stream_write_all(out, data + done, MIN(size - done, PIECE_BYTES), nullptr,
                                       cancel, error))
            return false;
    return true;
}

bool tri_input_save_part(struct tri_input *input, uint64_t size, GBytes *ending, const char *path,
                         GCancellable *cancel, GError **error)
{
    g_autoptr(GBytes) bytes = map_content(input, error);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GOutputStream) out =
        bytes ? G_OUTPUT_STREAM(g_file_replace(file, nullptr, FALSE,
                                               G_FILE_CREATE_REPLACE_DESTINATION, cancel, error))
              : nullptr;
    if (!out)
        return false;
    if (write_bytes(out, bytes, size, cancel, error) &&
        (!ending || write_bytes(out, ending, UINT64_MAX, cancel, error)))
        return g_output_stream_close(out, cancel, error);
    /* Only a cancelled close leaves the old file in place. */
    g_autoptr(GCancellable) abandon = g_cancellable_new();
    g_cancellable_cancel(abandon);
    g_output_stream_close(out, abandon, nullptr);
    return false;
}

bool tri_input_save(struct tri_input *input, const char *path, GCancellable *cancel, GError **error)
{
    if (input->spool && !input->is_pipe) /* broken gzip is saved as far as it goes */
        tri_spool_fill(input->spool, UINT64_MAX, cancel, nullptr);
    return tri_input_save_part(input, UINT64_MAX, nullptr, path, cancel, error);
}

/* ---- Recognising the content ---- */

/* Some shells redirect output as UTF-16. The input becomes the same text in UTF-8. */
static bool convert_utf16(struct tri_input *input, GCancellable *cancel, GError **error)
{
    char byte;
    if (tri_input_read(input, MAX_TEXT_SEARCH, &byte, 1, cancel, nullptr))
        return refuse(input->name, TRI_READ_TOO_BIG,
                      _("UTF-16 text is read only up to 256 MiB; convert it to UTF-8"), error);
    g_autoptr(GError) failure = nullptr;
    g_autoptr(GBytes) bytes = tri_input_bytes(input, cancel, &failure);
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    gsize size;
    g_autofree char *text =
        g_convert(g_bytes_get_data(bytes, nullptr), (gssize)g_bytes_get_size(bytes), "UTF-8",
                  "UTF-16", nullptr, &size, nullptr);
    if (!text)
        return refuse(input->name, TRI_READ_UNKNOWN, _("it begins as UTF-16 text, but is not"),
                      error);
    int fd = tri_spool_new(error);
    if (fd < 0)
        return false;
    g_clear_pointer(&input->spool, tri_spool_free);
    close(input->source);
    input->source = fd;
    input->is_pipe = false;
    return tri_write_all(fd, text, size) ||
           refuse(input->name, TRI_READ_FAILED, g_strerror(errno), error);
}

static bool matches(const char *pattern, const char *bytes, size_t size)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, nullptr);
    return g_regex_match_full(regex, bytes, (gssize)size, 0, 0, nullptr, nullptr);
}

static bool refuse_content(const struct tri_input *input, GError **error)
{
    return refuse(input->name, TRI_READ_UNKNOWN,
                  _("not a Tricolor recording, a scenario, or a Go heap dump, execution "
                    "trace or gctrace log"),
                  error);
}

/* A log's gctrace lines may begin far in, behind the program's own output. */
static bool recognise_text(struct tri_input *input, GCancellable *cancel, GError **error)
{
    g_autofree char *block = g_malloc(TEXT_BLOCK_BYTES);
    uint64_t zeros = 0;
    for (uint64_t seen = 0; seen < MAX_TEXT_SEARCH;) {
        size_t overlap = MIN(seen, TEXT_OVERLAP_BYTES);
        size_t size = read_at_least(input, seen - overlap, block, overlap + 1, TEXT_BLOCK_BYTES,
                                    cancel, nullptr);
        if (size <= overlap)
            break;
        seen += size - overlap;
        if (matches("gc[ \\xc2\\xa0]+[0-9]+[ \\xc2\\xa0]+@[0-9]+\\.[0-9]+s", block, size)) {
            input->format = TRI_FORMAT_GCTRACE;
            return true;
        }
        /* A log that was truncated under its writer, as logrotate does, begins with zeros. */
        while (zeros < seen && zeros >= seen - size && !block[zeros - (seen - size)])
            zeros++;
        size_t text = MIN(size, seen - zeros);
        if (memchr(block + size - text, '\0', text))
            return refuse_content(input, error);
    }
    if (zeros)
        return refuse_content(input, error);
    input->format = TRI_FORMAT_SCENARIO;
    return !g_cancellable_set_error_if_cancelled(cancel, error);
}

static bool recognise(struct tri_input *input, GCancellable *cancel, GError **error)
{
    /* Half the magic is enough: the reader says more about a file whose line ends were changed. */
    enum { SURE_BYTES = TRI_FILE_MAGIC_BYTES / 2 };
    char start[MAGIC_BYTES];
    g_autoptr(GError) failure = nullptr;
    size_t size = tri_input_read(input, 0, start, SURE_BYTES, cancel, &failure);
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (size == 0)
        return refuse(input->name, TRI_READ_UNKNOWN, _("it is empty"), error);
    if (size == SURE_BYTES && memcmp(start, TRI_FILE_MAGIC, SURE_BYTES) == 0) {
        input->format = TRI_FORMAT_TRICOLOR;
        return true;
    }
    size = tri_input_read(input, 0, start, sizeof start, cancel, nullptr);
    if (matches("^go1\\.[0-9] heap dump", start, size))
        input->format = TRI_FORMAT_GO_HEAPDUMP;
    else if (matches("^go [0-9]\\.[0-9]+ trace", start, size))
        input->format = TRI_FORMAT_GO_TRACE;
    else if (matches("^(\\x28\\xb5\\x2f\\xfd|\\xfd7zXZ|BZh[1-9]1AY|PK\\x03\\x04)", start, size))
        return refuse(input->name, TRI_READ_UNKNOWN,
                      _("it is packed with zstd, xz, bzip2 or zip, and only gzip is read directly; "
                        "unpack it first, or pipe it in and give - as the file"),
                      error);
    else if (matches("^(\\xff\\xfe|\\xfe\\xff)", start, size))
        return convert_utf16(input, cancel, error) && recognise_text(input, cancel, error);
    else
        return recognise_text(input, cancel, error);
    return true;
}

/* ---- Opening and closing ---- */

static bool spool_if_needed(struct tri_input *input, GError **error)
{
    struct stat status;
    if (fstat(input->source, &status))
        return refuse(input->name, TRI_READ_FAILED, g_strerror(errno), error);
    if (S_ISDIR(status.st_mode))
        return refuse(input->name, TRI_READ_FAILED, g_strerror(EISDIR), error);
    input->is_pipe = !S_ISREG(status.st_mode);
    if (!input->is_pipe) {
        uint8_t start[2];
        if (!tri_is_gzip(start, tri_input_read(input, 0, start, sizeof start, nullptr, nullptr)))
            return true;
        lseek(input->source, 0, SEEK_SET);
    }
    input->spool = tri_spool_open(input->source, input->name, error);
    return input->spool;
}

/* A name goes to terminals, so it must not carry control characters. */
static char *showable_name(const char *name)
{
    char *shown = g_filename_display_name(name);
    for (char *at = shown; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = '?';
    return shown;
}

struct tri_input *tri_input_open_as(int fd, const char *name, enum tri_format format,
                                    GError **error)
{
    g_autoptr(TriInput) input = g_atomic_rc_box_new0(struct tri_input);
    input->name = showable_name(name);
    input->source = fd;
    input->format = format;
    return spool_if_needed(input, error) ? g_steal_pointer(&input) : nullptr;
}

struct tri_input *tri_input_open_fd(int fd, const char *name, GCancellable *cancel, GError **error)
{
    g_autoptr(TriInput) input = tri_input_open_as(fd, name, TRI_FORMAT_TRICOLOR, error);
    return input && recognise(input, cancel, error) ? g_steal_pointer(&input) : nullptr;
}

struct tri_input *tri_input_convert(struct tri_input *origin, tri_converter *convert,
                                    GCancellable *cancel, GError **error)
{
    int fd;
    struct tri_conversion *conversion = tri_conversion_start(origin, convert, &fd, error);
    if (!conversion)
        return nullptr;
    g_autoptr(TriInput) input = tri_input_open_as(fd, origin->name, TRI_FORMAT_TRICOLOR, error);
    if (!input) {
        tri_conversion_free(conversion);
        return nullptr;
    }
    input->conversion = conversion;
    input->is_pipe = origin->is_pipe;
    return recognise(input, cancel, error) ? g_steal_pointer(&input) : nullptr;
}

struct tri_input *tri_input_open(const char *path, GCancellable *cancel, GError **error)
{
    bool is_stdin = g_str_equal(path, "-");
    const char *name = is_stdin ? _("standard input") : path;
    /* Without O_NONBLOCK, opening a FIFO would wait for its writer beyond the reach of `cancel`. */
    int fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0) {
        struct tri_input *input = tri_input_open_fd(fd, name, cancel, error);
        if (input)
            input->is_stdin = is_stdin;
        return input;
    }
    const char *cause = g_strerror(errno);
    g_autofree char *shown = showable_name(name);
    refuse(shown, TRI_READ_FAILED, cause, error);
    return nullptr;
}

struct tri_input *tri_input_ref(struct tri_input *input)
{
    return g_atomic_rc_box_acquire(input);
}

static void close_input(void *data)
{
    struct tri_input *input = data;
    g_clear_pointer(&input->spool, tri_spool_free);
    close(input->source);
    g_clear_pointer(&input->conversion, tri_conversion_free);
    g_free(input->name);
}

void tri_input_unref(struct tri_input *input)
{
    g_atomic_rc_box_release_full(input, close_input);
}

const char *tri_input_name(const struct tri_input *input)
{
    return input->name;
}

enum tri_format tri_input_format(const struct tri_input *input)
{
    return input->format;
}

const char *tri_format_word(enum tri_format format)
{
    static const char *const words[] = {
        [TRI_FORMAT_TRICOLOR] = "tricolor", [TRI_FORMAT_GO_HEAPDUMP] = "go-heapdump",
        [TRI_FORMAT_GO_TRACE] = "go-trace", [TRI_FORMAT_GCTRACE] = "gctrace",
        [TRI_FORMAT_SCENARIO] = "scenario",
    };
    return words[format];
}

bool tri_input_is_pipe(const struct tri_input *input)
{
    return input->is_pipe;
}

/* The descriptor stays valid for other threads, who now read the end from it. */
void tri_input_hang_up(struct tri_input *input)
{
    if (input->conversion)
        input = tri_conversion_origin(input->conversion);
    int nothing = input->is_pipe ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
    if (nothing < 0)
        return;
    if (input->is_stdin)
        dup2(nothing, STDIN_FILENO);
    dup3(nothing, input->source, O_CLOEXEC);
    close(nothing);
}

double tri_input_fraction(struct tri_input *input, uint64_t offset)
{
    if (input->conversion) {
        input = tri_conversion_origin(input->conversion);
        offset = input->last_read;
    }
    struct stat status;
    if (input->is_pipe || fstat(input->source, &status) || status.st_size == 0)
        return -1;
    uint64_t done = input->spool ? tri_spool_consumed(input->spool) : offset;
    return MIN(1.0, (double)done / (double)status.st_size);
}
