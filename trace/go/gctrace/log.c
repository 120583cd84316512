/* trace/go/gctrace/log.c: find the gctrace lines in a log, whatever surrounds them.
 *
 * The log is searched, not split into lines: collectors put a line behind a prefix, inside JSON or
 * many to a line. */
#include "trace/go/gctrace/log.h"

#include <glib/gi18n.h>

#include "trace/go/gctrace/cycles.h"
#include "trace/read/limits.h"

enum { BLOCK_BYTES = 1 << 20, MOST_LINES_REVERSED = 1 << 21 };

/* The runtime writes each in one piece, so other output cannot tear them. Every gctrace line has
 * the first, and the second comes before a cycle that the two-minute timer started. */
static const char torn_mark[] = " ms clock,", timer_mark[] = "GC forced";

struct entry {
    struct tri_gc_line line;
    uint64_t offset;
    uint64_t torn; /* what was seen between the line before and this one */
    bool timed;
};

enum order { ORDER_UNKNOWN, OLDEST_FIRST, NEWEST_FIRST };

struct log {
    struct tri_input *input;
    struct tri_gc_cycles cycles;
    struct entry next;
    enum order order;
    GArray *held; /* of entries: the first until the order is known, or all if it is reversed */
    GError *error;
};

static void fail(struct log *log, enum tri_read_error code, uint64_t offset, const char *cause)
{
    if (!log->error)
        log->error = g_error_new(TRI_READ_ERROR, code, _("%s: at byte %lu: %s"),
                                 tri_input_name(log->input), offset, cause);
}

static void emit(struct log *log, const struct entry *entry, const struct entry *before)
{
    if (!tri_gc_cycles_add(&log->cycles, &entry->line, before->timed, before->torn))
        fail(log, TRI_READ_TOO_BIG, entry->offset, _("the log covers more than 146 years"));
}

/* In a reversed log, what came before a line in time lies after it. */
static void release_held(struct log *log)
{
    const struct entry *held = (void *)log->held->data;
    if (log->order != NEWEST_FIRST) {
        if (log->held->len) {
            log->order = OLDEST_FIRST;
            emit(log, held, held);
        }
    } else {
        for (guint i = log->held->len; i--;)
            emit(log, &held[i], i + 1 < log->held->len ? &held[i + 1] : &log->next);
        log->next.torn = held[0].torn;
    }
    g_array_set_size(log->held, 0);
}

/* Log search tools often export the newest line first. */
static void find_order(struct log *log, const struct tri_gc_line *second)
{
    const struct tri_gc_line *first = &g_array_index(log->held, struct entry, 0).line;
    if (second->cycle < first->cycle && first->cycle - second->cycle <= 1 + log->next.torn &&
        second->start_ns <= first->start_ns)
        log->order = NEWEST_FIRST;
    else
        release_held(log);
}

static void take_line(struct log *log)
{
    struct entry *entry = &log->next;
    if (log->order == ORDER_UNKNOWN && log->held->len)
        find_order(log, &entry->line);
    if (entry->line.procs > TRI_MAX_PS)
        fail(log, TRI_READ_TOO_BIG, entry->offset, _("the program has more than 1024 Ps"));
    else if (log->order == OLDEST_FIRST)
        emit(log, entry, entry);
    else if (log->held->len < MOST_LINES_REVERSED)
        g_array_append_vals(log->held, entry, 1);
    else
        fail(log, TRI_READ_TOO_BIG, entry->offset, _("the log has more than 2 million cycles"));
    entry->torn = 0;
    entry->timed = false;
}

static uint64_t occurrences(const char *mark, const char *text, const char *end)
{
    uint64_t count = 0;
    for (; (text = memmem(text, (size_t)(end - text), mark, strlen(mark))); text++)
        count++;
    return count;
}

/* Counts the marks that begin before `stop`. */
static void pass_over(struct log *log, const char *text, const char *stop, const char *end)
{
    log->next.torn +=
        occurrences(torn_mark, text, stop + MIN(end - stop, (long)strlen(torn_mark) - 1));
    log->next.timed |=
        occurrences(timer_mark, text, stop + MIN(end - stop, (long)strlen(timer_mark) - 1)) > 0;
}

/* Takes the lines in a block that begins at `offset`. Returns how much of it is done with. */
static size_t search(struct log *log, const char *block, size_t size, uint64_t offset, bool more)
{
    const char *end = block + size, *done = block;
    for (const char *at = block; !log->error && (at = memmem(at, (size_t)(end - at), "gc", 2));) {
        const char *start = at;
        enum tri_gc_match match = tri_gc_line_read(&at, end, more, &log->next.line);
        log->next.offset = offset + (uint64_t)(start - block);
        if (match == TRI_GC_LINE) {
            pass_over(log, done, start, end);
            take_line(log);
            done = at;
        } else if (match == TRI_GC_UNFINISHED && (more || log->next.line.cycle)) {
            pass_over(log, done, start, end);
            log->next.torn += !more;
            if (!more)
                fail(log, TRI_READ_TRUNCATED, log->next.offset, _("the last line is cut short"));
            return (size_t)(start - block);
        } else {
            at++;
        }
    }
    /* The last few bytes may be the beginning of a mark or of a line. */
    const char *stop = more ? end - MIN(end - done, (long)sizeof torn_mark) : end;
    pass_over(log, done, stop, end);
    return (size_t)(stop - block);
}

/* Whoever watches a pipe sees each cycle as soon as its line is complete. */
static void catch_up(struct log *log)
{
    if (log->order == ORDER_UNKNOWN)
        release_held(log);
    if (log->cycles.output.encoder)
        tri_encoder_flush(log->cycles.output.encoder);
}

static void read_log(struct log *log, GCancellable *cancel)
{
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    g_autoptr(GError) failure = nullptr;
    uint64_t offset = 0;
    size_t size = 0;
    for (bool more = true; more && !log->error && !tri_go_is_unread(&log->cycles.output);) {
        size_t got = tri_input_read_some(log->input, offset + size, block + size,
                                         BLOCK_BYTES - size, cancel, &failure);
        size += got;
        more = got && !failure;
        size_t done = search(log, block, size, offset, more);
        memmove(block, block + done, size - done);
        offset += done;
        size -= done;
        if (tri_input_is_pipe(log->input))
            catch_up(log);
    }
    if (failure) {
        g_clear_error(&log->error);
        log->error = g_steal_pointer(&failure);
    }
}

void tri_go_convert_log(struct tri_input *origin, int fd, GCancellable *cancel, GError **error)
{
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(struct entry));
    struct log log = {.input = origin, .cycles.output.fd = fd, .held = held};
    struct tri_go_output *output = &log.cycles.output;
    read_log(&log, cancel);
    release_held(&log);
    if (output->encoder && log.next.torn)
        TRI_GO_EMIT(output, TRI_NO_P, GAP, TRI_GAP_UNREADABLE, log.next.torn);
    if (!output->encoder && !log.error)
        log.error = g_error_new(TRI_READ_ERROR, TRI_READ_UNKNOWN,
                                _("%s: no gctrace line in it can be read; they may be torn by "
                                  "other output, cut off at the right, or from Go 1.5"),
                                tri_input_name(origin));
    tri_go_end(output, !log.error);
    if (log.error)
        g_propagate_error(error, log.error);
}
