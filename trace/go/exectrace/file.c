/* trace/go/exectrace/file.c: find the batches of a generation, and read its tables. */
#include "trace/go/exectrace/file.h"

#include <glib/gi18n.h>

enum {
    MAX_FRAMING_BYTES = 2 + 4 * 10,
    MOST_BATCHES = 1 << 20,     /* in a generation */
    MOST_TABLE_BYTES = 1 << 28, /* likewise */
    FRAME_FIELDS = 4,           /* PC, function, path, line */
};

bool tri_go_file_fail(struct tri_go_file *file, enum tri_read_error code, uint64_t offset,
                      const char *cause)
{
    if (file->error)
        return false;
    const char *name = tri_input_name(file->input);
    if (code == TRI_READ_DAMAGED && file->version > TRI_GO_NEWEST_VERSION)
        file->error = g_error_new(TRI_READ_ERROR, TRI_READ_UNKNOWN,
                                  _("%1$s: at byte %2$lu: %3$s; the trace is from Go 1.%4$u, and "
                                    "Tricolor knows the format up to Go 1.%5$d"),
                                  name, offset, cause, file->version, TRI_GO_NEWEST_VERSION);
    else
        file->error =
            g_error_new(TRI_READ_ERROR, code, _("%s: at byte %lu: %s"), name, offset, cause);
    return false;
}

/* Broken gzip is reported only when the bytes before the break are used up. */
static size_t read_bytes(struct tri_go_file *file, uint64_t offset, void *buffer, size_t least,
                         size_t size)
{
    g_autoptr(GError) failure = nullptr;
    size_t got = tri_input_read(file->input, offset, buffer, size, file->cancel, &failure);
    if (got < least && !file->error)
        file->error = g_steal_pointer(&failure);
    return got;
}

bool tri_go_file_open(struct tri_go_file *file, struct tri_input *input, GCancellable *cancel)
{
    *file = (struct tri_go_file){
        .input = input,
        .cancel = cancel,
        .offset = TRI_GO_HEADER_BYTES,
        .batches = g_array_new(FALSE, FALSE, sizeof(struct tri_go_batch)),
        .strings =
            g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_ref_string_release),
        .stacks = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_bytes_unref),
    };
    char header[TRI_GO_HEADER_BYTES + 1] = "";
    read_bytes(file, 0, header, TRI_GO_HEADER_BYTES, TRI_GO_HEADER_BYTES);
    if (g_str_has_prefix(header, "go 1."))
        file->version = (unsigned)g_ascii_strtoull(header + strlen("go 1."), nullptr, 10);
    if (file->version < TRI_GO_OLDEST_VERSION && !file->error)
        file->error =
            g_error_new(TRI_READ_ERROR, TRI_READ_UNKNOWN,
                        _("%1$s: this execution trace has the format of Go %2$.*3$s, which "
                          "Go 1.22 replaced. Record it with a newer Go, or open a "
                          "GODEBUG=gctrace=1 log instead"),
                        tri_input_name(input), header + strlen("go "),
                        (int)strspn(header + strlen("go "), "0123456789."));
    return !file->error;
}

void tri_go_file_clear(struct tri_go_file *file)
{
    g_clear_error(&file->error);
    g_array_unref(file->batches);
    g_hash_table_unref(file->strings);
    g_hash_table_unref(file->stacks);
}

/* ---- Tables ---- */

static void add_string(struct tri_go_file *file, struct tri_go_cursor *cursor)
{
    uint64_t number = tri_go_varint(cursor), size = tri_go_varint(cursor);
    cursor->bad |= size > (uint64_t)(cursor->end - cursor->at);
    if (cursor->bad)
        return;
    g_autofree char *text = g_strndup((const char *)cursor->at, size);
    g_hash_table_insert(file->strings, GSIZE_TO_POINTER(number), g_ref_string_new(text));
    cursor->at += size;
}

static void add_stack(struct tri_go_file *file, struct tri_go_cursor *cursor)
{
    uint64_t number = tri_go_varint(cursor), frames = tri_go_varint(cursor);
    const uint8_t *start = cursor->at;
    for (uint64_t i = 0; i / FRAME_FIELDS < frames && !cursor->bad; i++)
        tri_go_varint(cursor);
    g_hash_table_insert(file->stacks, GSIZE_TO_POINTER(number),
                        g_bytes_new(start, (size_t)(cursor->at - start)));
}

static bool read_table(struct tri_go_file *file, struct tri_go_cursor cursor)
{
    while (cursor.at < cursor.end && !cursor.bad) {
        switch (*cursor.at++) {
        case TRI_GO_STRINGS:
        case TRI_GO_STACKS:
        case TRI_GO_SYNC:
            break;
        case TRI_GO_STRING:
            add_string(file, &cursor);
            break;
        case TRI_GO_STACK:
            add_stack(file, &cursor);
            break;
        case TRI_GO_FREQUENCY:
            file->ticks_per_second = tri_go_varint(&cursor);
            break;
        case TRI_GO_CLOCK_SNAPSHOT: /* ticks, monotonic time, seconds, nanoseconds */
            for (int i = 0; i < 4; i++)
                tri_go_varint(&cursor);
            break;
        default:
            return false;
        }
    }
    return !cursor.bad;
}

char *tri_go_file_string(const struct tri_go_file *file, uint64_t number)
{
    return g_hash_table_lookup(file->strings, GSIZE_TO_POINTER(number));
}

struct tri_go_cursor tri_go_file_stack(const struct tri_go_file *file, uint64_t number)
{
    GBytes *stack = g_hash_table_lookup(file->stacks, GSIZE_TO_POINTER(number));
    if (!stack || !g_bytes_get_size(stack))
        return (struct tri_go_cursor){};
    const uint8_t *start = g_bytes_get_data(stack, nullptr);
    return (struct tri_go_cursor){start, start + g_bytes_get_size(stack), false};
}

struct tri_go_frame tri_go_file_frame(const struct tri_go_file *file, struct tri_go_cursor *stack)
{
    struct tri_go_frame frame;
    tri_go_varint(stack);
    frame.function = tri_go_file_string(file, tri_go_varint(stack)) ?: "?";
    frame.path = tri_go_file_string(file, tri_go_varint(stack)) ?: "?";
    frame.line = tri_go_varint(stack);
    return frame;
}

/* ---- Batches and generations ---- */

enum framing { BATCH, END_OF_GENERATION, END_OF_FILE, BROKEN };

struct search {
    uint64_t start, table_bytes;
    /* A generation ends with its stacks and then its strings. Many strings make earlier batches. */
    bool has_stacks, has_last_strings;
    uint8_t buffer[TRI_GO_MAX_BATCH_BYTES];
};

static bool fail_cut(struct tri_go_file *file, uint64_t generation_start)
{
    return tri_go_file_fail(
        file, TRI_READ_TRUNCATED, generation_start,
        generation_start == TRI_GO_HEADER_BYTES
            ? _("the trace is cut short within its first second or so, before Go wrote the tables "
                "that give its events a meaning; let the program call trace.Stop")
            : _("the trace is cut short, so its last second or so cannot be read"));
}

bool tri_go_file_load(struct tri_go_file *file, const struct tri_go_batch *batch, uint8_t *buffer)
{
    return read_bytes(file, batch->offset, buffer, batch->size, batch->size) == batch->size;
}

/* Reads the framing at the file's offset. */
static enum framing read_framing(struct tri_go_file *file, struct tri_go_batch *batch,
                                 uint64_t *generation, bool *experimental)
{
    uint8_t bytes[MAX_FRAMING_BYTES];
    /* One byte first: after the end of a generation, a pipe may bring nothing for a while. */
    if (!read_bytes(file, file->offset, bytes, 1, 1))
        return END_OF_FILE;
    if (bytes[0] == TRI_GO_END_OF_GENERATION)
        return END_OF_GENERATION;
    *experimental = bytes[0] == TRI_GO_EXPERIMENTAL_BATCH;
    if (bytes[0] != TRI_GO_BATCH && !*experimental) {
        tri_go_file_fail(file, TRI_READ_DAMAGED, file->offset, _("a batch should begin here"));
        return BROKEN;
    }
    size_t got = read_bytes(file, file->offset, bytes, 1, sizeof bytes);
    struct tri_go_cursor cursor = {bytes + MIN(got, 1U + *experimental), bytes + got, false};
    *generation = tri_go_varint(&cursor);
    batch->thread = tri_go_varint(&cursor);
    batch->ticks = tri_go_varint(&cursor);
    uint64_t size = tri_go_varint(&cursor);
    batch->size = (uint32_t)size;
    batch->offset = file->offset + (uint64_t)(cursor.at - bytes);
    if (!cursor.bad && size <= TRI_GO_MAX_BATCH_BYTES && *generation)
        return BATCH;
    if (!cursor.bad || got == sizeof bytes)
        tri_go_file_fail(file, TRI_READ_DAMAGED, file->offset, _("a batch's header is damaged"));
    return BROKEN;
}

static bool take_batch(struct tri_go_file *file, struct search *search,
                       const struct tri_go_batch *batch)
{
    uint8_t *bytes = search->buffer;
    if (!read_bytes(file, batch->offset, bytes, 1, 1))
        return fail_cut(file, search->start);
    if (bytes[0] == TRI_GO_CPU_SAMPLES)
        return true;
    if (bytes[0] != TRI_GO_STRINGS && bytes[0] != TRI_GO_STACKS && bytes[0] != TRI_GO_FREQUENCY &&
        bytes[0] != TRI_GO_SYNC) {
        search->has_last_strings = false;
        g_array_append_vals(file->batches, batch, 1);
        return file->batches->len <= MOST_BATCHES ||
               tri_go_file_fail(file, TRI_READ_TOO_BIG, batch->offset,
                                _("a generation has more than a million batches"));
    }
    search->has_stacks |= bytes[0] == TRI_GO_STACKS;
    search->has_last_strings |= search->has_stacks && bytes[0] == TRI_GO_STRINGS;
    search->table_bytes += batch->size;
    if (search->table_bytes > MOST_TABLE_BYTES)
        return tri_go_file_fail(file, TRI_READ_TOO_BIG, batch->offset,
                                _("a generation has more than 256 MiB of strings and stacks"));
    if (!tri_go_file_load(file, batch, bytes))
        return fail_cut(file, search->start);
    return read_table(file, (struct tri_go_cursor){bytes, bytes + batch->size, false}) ||
           tri_go_file_fail(file, TRI_READ_DAMAGED, batch->offset, _("a table is damaged"));
}

static bool has_byte(struct tri_go_file *file, uint64_t offset)
{
    uint8_t byte;
    return read_bytes(file, offset, &byte, 1, 1);
}

/* Before Go 1.26 nothing marks a generation's end but the next one, or the end of the file. */
static bool find_batches(struct tri_go_file *file, struct search *search)
{
    bool has_end_mark = file->version >= 26;
    for (;;) {
        struct tri_go_batch batch;
        uint64_t generation;
        bool experimental;
        enum framing framing = read_framing(file, &batch, &generation, &experimental);
        bool is_first = file->offset == search->start;
        if (framing == END_OF_GENERATION) {
            file->offset++;
            return true;
        }
        if (framing == END_OF_FILE && is_first && search->start > TRI_GO_HEADER_BYTES)
            return false;
        if (framing != BATCH) {
            if (has_end_mark || !search->has_last_strings || !file->ticks_per_second)
                return fail_cut(file, search->start);
            g_clear_error(&file->error); /* the next search meets it again */
            return true;
        }
        if (is_first && generation > file->generation)
            file->generation = generation;
        else if (generation > file->generation && !has_end_mark)
            return true;
        else if (is_first || generation != file->generation)
            return tri_go_file_fail(file, TRI_READ_DAMAGED, file->offset,
                                    _("the generations are out of order"));
        if (!has_byte(file, batch.offset + batch.size - 1))
            return fail_cut(file, search->start);
        if (batch.size && !experimental && !take_batch(file, search, &batch))
            return false;
        file->offset = batch.offset + batch.size;
    }
}

bool tri_go_file_next_generation(struct tri_go_file *file)
{
    g_array_set_size(file->batches, 0);
    g_hash_table_remove_all(file->strings);
    g_hash_table_remove_all(file->stacks);
    file->ticks_per_second = 0;
    g_autofree struct search *search = g_new0(struct search, 1);
    search->start = file->offset;
    if (file->error || !find_batches(file, search))
        return false;
    return file->ticks_per_second ||
           tri_go_file_fail(file, TRI_READ_DAMAGED, search->start,
                            _("a generation does not give its clock's frequency"));
}
