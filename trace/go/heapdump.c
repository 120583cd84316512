/* trace/go/heapdump.c: the records of a heap dump, read in one pass.
 *
 * After the first line, a dump is a series of records, each a tag and its fields. A field is a
 * varint, or a length and that many bytes. Memory is followed by the offsets of its pointers. */
#include "trace/go/heapdump.h"

#include <glib/gi18n.h>

#include "trace/go/bytes.h"
#include "trace/go/heapgraph.h"

enum tag {
    TAG_END,
    TAG_OBJECT,
    TAG_OTHER_ROOT,
    TAG_TYPE,
    TAG_GOROUTINE,
    TAG_FRAME,
    TAG_PARAMETERS,
    TAG_FINALIZER,
    TAG_ITAB,
    TAG_THREAD,
    TAG_STATISTICS,
    TAG_QUEUED_FINALIZER,
    TAG_DATA,
    TAG_BSS,
    TAG_DEFER,
    TAG_PANIC,
    TAG_PROFILE_BUCKET,
    TAG_PROFILE_SAMPLE,
};

enum {
    FIELD_END = 0,
    FIELD_POINTER = 1,
    STATISTICS_FIELDS = 24 + 256 + 1, /* the figures, the recent pauses and their count */
    MAX_NAME_BYTES = 512,
    MAX_ELEMENTS = 1 << 27, /* of each array; a GArray's length in bytes must fit 32 bits */
};

constexpr uint64_t MAX_MEMORY_BYTES = UINT64_C(16) << 30; /* so that a word's index fits 32 bits */

struct reader {
    struct tri_go_bytes input;
    struct tri_go_dump *dump;
    uint64_t record; /* the offset of the one being read */
    bool big_endian;
    bool roots_complete;
    GArray *spans, *objects, *pointers, *goroutines, *stack_roots, *globals, *global_addresses;
};

#define FAIL(reader, code, ...) \
    tri_go_bytes_fail(&(reader)->input, code, (reader)->record, __VA_ARGS__)
#define DAMAGED(reader, ...) FAIL(reader, TRI_READ_DAMAGED, __VA_ARGS__)
#define LAST(array, type) (&g_array_index(array, type, (array)->len - 1))

/* ---- Fields ---- */

static uint64_t read_number(struct reader *reader)
{
    return tri_go_bytes_varint(&reader->input);
}

static void skip_numbers(struct reader *reader, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        read_number(reader);
}

static void skip_string(struct reader *reader)
{
    tri_go_bytes_copy(&reader->input, nullptr, read_number(reader));
}

/* Names end up on terminals, so whatever is not printable is replaced. */
static const char *read_name(struct reader *reader)
{
    char raw[MAX_NAME_BYTES + 1] = "";
    uint64_t length = read_number(reader);
    uint64_t kept = MIN(length, MAX_NAME_BYTES);
    tri_go_bytes_copy(&reader->input, raw, kept);
    tri_go_bytes_copy(&reader->input, nullptr, length - kept);

    g_autofree char *name = g_utf8_make_valid(raw, -1);
    for (char *at = name, *next; *at; at = next) {
        next = g_utf8_next_char(at);
        if (!g_unichar_isprint(g_utf8_get_char(at)))
            memset(at, '?', (size_t)(next - at));
    }
    return g_string_chunk_insert_const(reader->dump->strings, name);
}

static void append(struct reader *reader, GArray *array, const void *element)
{
    if (array->len < MAX_ELEMENTS)
        g_array_append_vals(array, element, 1);
    else
        FAIL(reader, TRI_READ_TOO_BIG, _("the limit is %d objects, and as many pointers"),
             MAX_ELEMENTS);
}

static void add_stack_root(struct reader *reader, uint64_t address)
{
    if (address)
        append(reader, reader->stack_roots, &(struct tri_go_pointer){.address = address});
}

static void add_global(struct reader *reader, uint64_t place, uint64_t address)
{
    if (!address)
        return;
    append(reader, reader->globals,
           &(struct tri_go_pointer){.address = address, .word = reader->global_addresses->len});
    append(reader, reader->global_addresses, &place);
}

/* Reads a stretch of the program's memory, which is held until the next one, and gives its size. */
static uint64_t read_memory(struct reader *reader)
{
    uint64_t size = read_number(reader);
    if (size > MAX_MEMORY_BYTES)
        DAMAGED(reader, _("a record claims %lu bytes, and the limit is 16 GiB"), size);
    tri_go_bytes_run(&reader->input, size);
    return size;
}

/* The offset of the next pointer in that memory; false after the last. */
static bool read_pointer_offset(struct reader *reader, uint64_t *offset)
{
    uint64_t kind = read_number(reader);
    if (kind == FIELD_END)
        return false;
    if (kind != FIELD_POINTER)
        DAMAGED(reader, _("a field is of unknown kind %lu"), kind);
    *offset = read_number(reader);
    return !reader->input.error;
}

static bool holds_word(const struct reader *reader, uint64_t size, uint64_t offset)
{
    unsigned word_size = reader->dump->word_size;
    return offset < size && size - offset >= word_size && (offset & (word_size - 1)) == 0;
}

static uint64_t word_at(const struct reader *reader, uint64_t offset)
{
    const uint8_t *at = reader->input.run + offset;
    if (reader->dump->word_size == 4) {
        uint32_t word;
        memcpy(&word, at, sizeof word);
        return reader->big_endian ? GUINT32_FROM_BE(word) : GUINT32_FROM_LE(word);
    }
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return reader->big_endian ? GUINT64_FROM_BE(word) : GUINT64_FROM_LE(word);
}

/* A frame lists its callee's arguments, which an assembly routine may declare beyond the frame's
 * end. So a stray offset here is passed over, where in an object it is damage. */
static void read_frame_roots(struct reader *reader, uint64_t size)
{
    for (uint64_t offset; read_pointer_offset(reader, &offset);)
        if (holds_word(reader, size, offset))
            add_stack_root(reader, word_at(reader, offset));
}

static void read_globals(struct reader *reader)
{
    uint64_t address = read_number(reader);
    uint64_t size = read_memory(reader);
    for (uint64_t offset; read_pointer_offset(reader, &offset);)
        if (holds_word(reader, size, offset))
            add_global(reader, address + offset, word_at(reader, offset));
}

/* ---- Records ---- */

static void read_parameters(struct reader *reader)
{
    struct tri_go_dump *dump = reader->dump;
    reader->big_endian = read_number(reader) != 0;
    uint64_t word_size = read_number(reader);
    if (word_size != 4 && word_size != 8)
        DAMAGED(reader, _("a word has %lu bytes, not 4 or 8"), word_size);
    dump->word_size = (unsigned)word_size;
    skip_numbers(reader, 2); /* the heap's bounds */
    dump->arch = read_name(reader);
    dump->version = read_name(reader);
    skip_numbers(reader, 1); /* processors */

    const char *release = strstr(dump->version, "go1.");
    if (release)
        dump->release = (unsigned)g_ascii_strtoull(release + strlen("go1."), nullptr, 10);
}

static void add_to_span(struct reader *reader, const struct tri_go_object *object)
{
    if (reader->spans->len) {
        struct tri_go_span *span = LAST(reader->spans, struct tri_go_span);
        if (tri_go_span_continues(span->address, LAST(reader->objects, struct tri_go_object),
                                  object)) {
            span->objects.count++;
            return;
        }
    }
    append(reader, reader->spans,
           &(struct tri_go_span){.address = tri_go_span_address(object->address, object->size),
                                 .slot_size = object->size,
                                 .offset = reader->record,
                                 .objects = {reader->objects->len, 1}});
}

static void read_object(struct reader *reader)
{
    uint64_t address = read_number(reader);
    uint64_t size = read_memory(reader);
    if (size == 0 || size % 8 || address == 0 || address % 8 || address + size < address)
        DAMAGED(reader, _("no object can have %lu bytes at address 0x%lx"), size, address);

    uint32_t first = reader->pointers->len;
    for (uint64_t offset, lowest = 0; read_pointer_offset(reader, &offset); lowest = offset + 1) {
        if (offset < lowest || !holds_word(reader, size, offset)) {
            DAMAGED(reader, _("an object of %lu bytes lists a pointer at offset %lu"), size,
                    offset);
            break;
        }
        append(reader, reader->pointers,
               &(struct tri_go_pointer){.address = word_at(reader, offset),
                                        .word = (uint32_t)(offset / reader->dump->word_size)});
    }
    if (reader->input.error)
        return;
    struct tri_go_object object = {
        .address = address, .size = size, .pointers = {first, reader->pointers->len - first}};
    add_to_span(reader, &object);
    append(reader, reader->objects, &object);
}

static void read_goroutine(struct reader *reader)
{
    struct tri_go_goroutine goroutine = {.function = "unknown function",
                                         .roots.first = reader->stack_roots->len};
    skip_numbers(reader, 2); /* its address and stack pointer */
    goroutine.id = read_number(reader);
    skip_numbers(reader, 5);                     /* creator, status, two flags, waiting time */
    skip_string(reader);                         /* why it waits */
    add_stack_root(reader, read_number(reader)); /* its closure context */
    skip_numbers(reader, 3);                     /* thread, first defer, first panic */
    append(reader, reader->goroutines, &goroutine);
}

static void read_frame(struct reader *reader, struct tri_go_goroutine *goroutine)
{
    skip_numbers(reader, 3); /* stack pointer, depth, the callee's stack pointer */
    uint64_t size = read_memory(reader);
    skip_numbers(reader, 3); /* program counters */
    const char *function = read_name(reader);
    read_frame_roots(reader, size);

    /* Frames come innermost first, and end with what the go statement puts under the function. */
    if (!g_str_equal(function, "runtime.goexit") && !strstr(function, ".gowrap"))
        goroutine->function = function;
}

/* A record that belongs to the goroutine before it. */
static void read_goroutine_part(struct reader *reader, enum tag tag)
{
    if (reader->goroutines->len == 0) {
        DAMAGED(reader, _("part of a goroutine comes before any goroutine"));
        return;
    }
    if (tag == TAG_FRAME) {
        read_frame(reader, LAST(reader->goroutines, struct tri_go_goroutine));
        return;
    }
    add_stack_root(reader, read_number(reader));    /* the defer or panic itself */
    skip_numbers(reader, tag == TAG_DEFER ? 3 : 2); /* its goroutine; a place, or a type */
    add_stack_root(reader, read_number(reader));    /* the deferred closure, or the panic's value */
    skip_numbers(reader, 2);                        /* code, and the next one */
}

static void skip_profile_bucket(struct reader *reader)
{
    skip_numbers(reader, 2); /* its address and object size */
    for (uint64_t frames = read_number(reader); frames && !reader->input.error; frames--) {
        skip_string(reader);     /* function */
        skip_string(reader);     /* file */
        skip_numbers(reader, 1); /* line */
    }
    skip_numbers(reader, 2); /* allocations and frees */
}

static void read_record(struct reader *reader, uint64_t tag)
{
    switch (tag) {
    case TAG_OBJECT:
        read_object(reader);
        break;
    case TAG_GOROUTINE:
        read_goroutine(reader);
        break;
    case TAG_FRAME:
    case TAG_DEFER:
    case TAG_PANIC:
        read_goroutine_part(reader, tag);
        break;
    case TAG_DATA:
    case TAG_BSS:
        read_globals(reader);
        break;
    case TAG_FINALIZER:
    case TAG_QUEUED_FINALIZER:
        add_global(reader, 0, read_number(reader)); /* the object */
        add_global(reader, 0, read_number(reader)); /* the closure */
        skip_numbers(reader, 3);                    /* code and types */
        break;
    case TAG_OTHER_ROOT:
        skip_string(reader);
        add_global(reader, 0, read_number(reader));
        break;
    case TAG_TYPE:
        skip_numbers(reader, 2);
        skip_string(reader);
        skip_numbers(reader, 1);
        break;
    case TAG_ITAB:
    case TAG_PROFILE_SAMPLE:
        skip_numbers(reader, 2);
        break;
    case TAG_THREAD:
        skip_numbers(reader, 3);
        break;
    case TAG_STATISTICS:
        reader->roots_complete = true;
        skip_numbers(reader, STATISTICS_FIELDS);
        break;
    case TAG_PROFILE_BUCKET:
        skip_profile_bucket(reader);
        break;
    default:
        DAMAGED(reader, _("a record has the unexpected tag %lu"), tag);
    }
}

/* ---- The whole dump ---- */

static uint64_t read_tag(struct reader *reader)
{
    reader->record = tri_go_bytes_offset(&reader->input);
    return read_number(reader);
}

static void read_records(struct reader *reader)
{
    struct tri_go_bytes *input = &reader->input;
    char magic[sizeof TRI_GO_DUMP_MAGIC] = "";
    tri_go_bytes_copy(input, magic, strlen(TRI_GO_DUMP_MAGIC));
    if (!g_str_equal(magic, TRI_GO_DUMP_MAGIC))
        DAMAGED(reader, _("it does not begin like a heap dump of Go 1.7 or later"));
    if (read_tag(reader) != TAG_PARAMETERS)
        DAMAGED(reader, _("the first record is not the parameters"));
    read_parameters(reader);

    for (uint64_t tag; (tag = read_tag(reader)) != TAG_END && !input->error;)
        read_record(reader, tag);
    /* The end tag is a zero, which is also what a hole in a file reads as. */
    if (!reader->roots_complete)
        DAMAGED(reader, _("the dump ends before its roots"));
    tri_go_bytes_drain(input);

    if (reader->roots_complete &&
        g_error_matches(input->error, TRI_READ_ERROR, TRI_READ_TRUNCATED)) {
        g_clear_error(&input->error);
        reader->dump->truncated = true;
    }
}

static void *take_array(GArray *array, size_t *length)
{
    *length = array->len;
    return g_array_free(array, FALSE);
}

static void take_arrays(struct reader *reader)
{
    struct tri_go_dump *dump = reader->dump;
    size_t roots_end;
    dump->spans = take_array(reader->spans, &dump->span_count);
    dump->objects = take_array(reader->objects, &dump->object_count);
    dump->pointers = take_array(reader->pointers, &dump->pointer_count);
    dump->goroutines = take_array(reader->goroutines, &dump->goroutine_count);
    dump->stack_roots = take_array(reader->stack_roots, &roots_end);
    dump->globals = take_array(reader->globals, &dump->global_count);
    dump->global_addresses = take_array(reader->global_addresses, &dump->global_count);

    /* A goroutine's roots end where the next one's begin. */
    for (size_t i = dump->goroutine_count; i-- > 0;) {
        struct tri_go_range *roots = &dump->goroutines[i].roots;
        roots->count = (uint32_t)roots_end - roots->first;
        roots_end = roots->first;
    }
}

struct tri_go_dump *tri_go_dump_read(struct tri_input *source, GError **error)
{
    g_autoptr(TriGoDump) dump = g_new0(struct tri_go_dump, 1);
    dump->strings = g_string_chunk_new(4096);
    struct reader reader = {
        .dump = dump,
        .spans = g_array_new(FALSE, FALSE, sizeof(struct tri_go_span)),
        .objects = g_array_new(FALSE, FALSE, sizeof(struct tri_go_object)),
        .pointers = g_array_new(FALSE, FALSE, sizeof(struct tri_go_pointer)),
        .goroutines = g_array_new(FALSE, FALSE, sizeof(struct tri_go_goroutine)),
        .stack_roots = g_array_new(FALSE, FALSE, sizeof(struct tri_go_pointer)),
        .globals = g_array_new(FALSE, FALSE, sizeof(struct tri_go_pointer)),
        .global_addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
    };
    tri_go_bytes_init(&reader.input, source);
    read_records(&reader);
    take_arrays(&reader);

    const struct tri_go_span *overlapping = reader.input.error ? nullptr : tri_go_sort_spans(dump);
    if (overlapping)
        tri_go_bytes_fail(&reader.input, TRI_READ_DAMAGED, overlapping->offset,
                          _("an object overlaps another"));
    GError *failure = g_steal_pointer(&reader.input.error);
    tri_go_bytes_clear(&reader.input);
    if (failure) {
        g_propagate_error(error, failure);
        return nullptr;
    }
    tri_go_trace_heap(dump);
    return g_steal_pointer(&dump);
}

void tri_go_dump_free(struct tri_go_dump *dump)
{
    if (!dump)
        return;
    g_free(dump->spans);
    g_free(dump->objects);
    g_free(dump->pointers);
    g_free(dump->goroutines);
    g_free(dump->stack_roots);
    g_free(dump->globals);
    g_free(dump->global_addresses);
    g_string_chunk_free(dump->strings);
    g_free(dump);
}
