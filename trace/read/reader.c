/* trace/read/reader.c: find, verify and inflate the chunks of a .tri stream. */
#include "trace/read/reader.h"

#include <glib/gi18n.h>
#include <zlib.h>

#include "trace/read/decoder.h"

enum { WORTH_A_THREAD_BYTES = 16 << 10 };

struct tri_reader {
    struct tri_input *input;
    GCancellable *cancel;
    GError *problem;
    bool ended;
    struct tri_place place, limit, run_place;
    struct tri_event run[TRI_RUN_EVENTS];

    uint64_t loaded_offset; /* of the chunk in `header` and `raw`; 0 if none */
    bool started;           /* the decoder stands at `place` */
    struct tri_chunk_header header;
    uint8_t *packed, *raw;
    z_stream zlib;
    struct tri_decoder decoder;

    /* Inflating is a third of replay, so a second reader does it for the next chunk meanwhile. */
    struct tri_reader *scout;
    GThread *scouting;
};

static bool stop(struct tri_reader *reader, enum tri_read_error code, const char *cause)
{
    const char *name = tri_input_name(reader->input);
    const struct tri_place *at = &reader->place;
    g_autofree char *place = at->event
                                 ? g_strdup_printf(_("byte %lu (chunk %u, after %u of its events)"),
                                                   at->offset, at->chunk, at->event)
                                 : g_strdup_printf(_("byte %lu (chunk %u)"), at->offset, at->chunk);
    g_clear_error(&reader->problem);
    g_set_error(&reader->problem, TRI_READ_ERROR, code,
                code == TRI_READ_TRUNCATED ? _("%s: truncated at %s: %s")
                : code == TRI_READ_DAMAGED ? _("%s: damaged at %s: %s")
                                           : _("%s: too big to read past %s: %s"),
                name, place, cause);
    return false;
}

void tri_reader_refuse(struct tri_reader *reader, const char *cause)
{
    stop(reader, TRI_READ_TOO_BIG, cause);
}

static bool read_part(struct tri_reader *reader, size_t skip, void *buffer, size_t size)
{
    size_t got = tri_input_read(reader->input, reader->place.offset + skip, buffer, size,
                                reader->cancel, &reader->problem);
    if (got == size || reader->problem)
        return got == size;
    return stop(reader, TRI_READ_TRUNCATED,
                got + skip
                    ? _("the file ends inside this chunk")
                    : _("there is no end mark; the program was stopped, or is still writing"));
}

static uint32_t checksum(const struct tri_chunk_header *header)
{
    return (uint32_t)crc32_z(0, (const Bytef *)header,
                             offsetof(struct tri_chunk_header, header_crc));
}

GBytes *tri_end_mark(uint32_t chunks)
{
    struct tri_chunk_header header = {.index = chunks};
    header.header_crc = checksum(&header);
    return g_bytes_new(&header, sizeof header);
}

static bool read_header(struct tri_reader *reader)
{
    struct tri_chunk_header *header = &reader->header;
    if (!read_part(reader, 0, header, sizeof *header))
        return false;
    if (header->header_crc != checksum(header))
        return stop(reader, TRI_READ_DAMAGED, _("the checksum of its header is wrong"));
    if (header->index != reader->place.chunk)
        return stop(reader, TRI_READ_DAMAGED, _("a chunk is missing or repeated"));
    if (header->events > TRI_MAX_CHUNK_EVENTS || header->raw_bytes > TRI_MAX_CHUNK_BYTES ||
        header->packed_bytes > TRI_MAX_CHUNK_BYTES)
        return stop(reader, TRI_READ_DAMAGED, _("it is larger than a chunk may be"));
    return true;
}

static bool read_body(struct tri_reader *reader)
{
    const struct tri_chunk_header *header = &reader->header;
    if (!read_part(reader, sizeof *header, reader->packed, header->packed_bytes))
        return false;
    if (header->packed_crc != crc32_z(0, reader->packed, header->packed_bytes))
        return stop(reader, TRI_READ_DAMAGED, _("its checksum is wrong"));
    z_stream *zlib = &reader->zlib;
    inflateReset(zlib);
    zlib->next_in = reader->packed;
    zlib->avail_in = header->packed_bytes;
    zlib->next_out = reader->raw;
    zlib->avail_out = header->raw_bytes;
    if (inflate(zlib, Z_FINISH) != Z_STREAM_END || zlib->avail_out || zlib->avail_in)
        return stop(reader, TRI_READ_DAMAGED, _("it does not inflate to the size in its header"));
    return true;
}

/* A pipe is not asked for more: its writer may keep it open long after the recording. */
static bool reach_end_mark(struct tri_reader *reader)
{
    char byte;
    reader->ended = true;
    if (!tri_input_is_pipe(reader->input) &&
        tri_input_read(reader->input, reader->place.offset + sizeof reader->header, &byte, 1,
                       reader->cancel, &reader->problem))
        stop(reader, TRI_READ_DAMAGED, _("more bytes follow the end mark"));
    return false;
}

static bool load_chunk(struct tri_reader *reader)
{
    reader->loaded_offset = 0;
    if (!read_header(reader))
        return false;
    if (reader->header.events == 0)
        return reach_end_mark(reader);
    if (!read_body(reader))
        return false;
    reader->loaded_offset = reader->place.offset;
    return true;
}

static struct tri_place next_chunk(const struct tri_reader *reader)
{
    return (struct tri_place){
        .offset = reader->place.offset + sizeof reader->header + reader->header.packed_bytes,
        .time = reader->decoder.time,
        .chunk = reader->place.chunk + 1,
    };
}

static void *run_scout(void *scout)
{
    load_chunk(scout);
    return nullptr;
}

/* Not into a pipe, where the next chunk may be long in coming. */
static void send_scout(struct tri_reader *reader)
{
    if (tri_input_is_pipe(reader->input) || reader->header.packed_bytes < WORTH_A_THREAD_BYTES)
        return;
    if (!reader->scout)
        reader->scout = tri_reader_reopen(reader->input, reader->cancel);
    tri_reader_seek(reader->scout, next_chunk(reader));
    reader->scouting = g_thread_try_new("scout", run_scout, reader->scout, nullptr);
}

/* A chunk that the scout could not load is loaded again, which tells the cause. */
static bool take_from_scout(struct tri_reader *reader)
{
    if (!reader->scouting)
        return false;
    g_thread_join(g_steal_pointer(&reader->scouting));
    struct tri_reader *scout = reader->scout;
    if (scout->loaded_offset != reader->place.offset)
        return false;
    uint8_t *spare = reader->raw;
    reader->raw = scout->raw;
    scout->raw = spare;
    reader->header = scout->header;
    reader->loaded_offset = scout->loaded_offset;
    return true;
}

/* Brings the decoder to `place`. A chunk decodes only from its start. */
static bool start_chunk(struct tri_reader *reader)
{
    if (reader->loaded_offset != reader->place.offset) {
        if (!take_from_scout(reader) && !load_chunk(reader))
            return false;
        send_scout(reader);
    }
    bool good =
        tri_decoder_start(&reader->decoder, &reader->header, reader->raw, reader->place.time);
    if (good && reader->place.event >= reader->header.events)
        return stop(reader, TRI_READ_DAMAGED, _("the file changed while it was open"));
    for (size_t left = reader->place.event, count; good && left > 0; left -= count) {
        count = MIN(left, TRI_RUN_EVENTS);
        good = tri_decoder_run(&reader->decoder, reader->run, count) == count;
    }
    reader->started = good;
    return good || stop(reader, TRI_READ_DAMAGED, reader->decoder.fault);
}

/* Returns how many events are left in this chunk and before the limit. */
static uint32_t get_ready(struct tri_reader *reader)
{
    if (g_error_matches(reader->problem, TRI_READ_ERROR, TRI_READ_TRUNCATED))
        g_clear_error(&reader->problem);
    const struct tri_place *place = &reader->place, *limit = &reader->limit;
    if (reader->problem || reader->ended || place->chunk > limit->chunk ||
        (place->chunk == limit->chunk && place->event >= limit->event))
        return 0;
    if (!reader->started && !start_chunk(reader))
        return 0;
    uint32_t end = reader->header.events;
    return (place->chunk == limit->chunk ? MIN(end, limit->event) : end) - place->event;
}

static void leave_chunk(struct tri_reader *reader)
{
    if (!tri_decoder_finish(&reader->decoder, &reader->header))
        stop(reader, TRI_READ_DAMAGED, reader->decoder.fault);
    reader->started = false;
    reader->place = next_chunk(reader);
}

static size_t decode(struct tri_reader *reader, size_t most)
{
    size_t ready = get_ready(reader);

    if (ready == 0)
        return 0;
    size_t count = tri_decoder_run(&reader->decoder, reader->run, MIN(ready, most));
    reader->run_place = reader->place;
    reader->place.event += (uint32_t)count;
    if (reader->decoder.fault[0])
        stop(reader, TRI_READ_DAMAGED, reader->decoder.fault);
    else if (reader->place.event == reader->header.events)
        leave_chunk(reader);
    return count;
}

size_t tri_reader_next_run(struct tri_reader *reader, const struct tri_event **events)
{
    *events = reader->run;
    return decode(reader, TRI_RUN_EVENTS);
}

const struct tri_event *tri_reader_next(struct tri_reader *reader)
{
    return decode(reader, 1) ? reader->run : nullptr;
}

static bool check_file_header(struct tri_input *input, GCancellable *cancel, GError **error)
{
    const char *name = tri_input_name(input);
    if (tri_input_format(input) != TRI_FORMAT_TRICOLOR) {
        g_set_error(error, TRI_READ_ERROR, TRI_READ_UNKNOWN,
                    _("%s: not a Tricolor recording (its format is %s)"), name,
                    tri_format_word(tri_input_format(input)));
        return false;
    }
    struct {
        char magic[TRI_FILE_MAGIC_BYTES];
        uint32_t version;
    } header;
    g_autoptr(GError) failure = nullptr;
    size_t size = tri_input_read(input, 0, &header, TRI_FILE_HEADER_BYTES, cancel, &failure);
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (size < TRI_FILE_HEADER_BYTES)
        g_set_error(error, TRI_READ_ERROR, TRI_READ_TRUNCATED,
                    _("%s: truncated at byte %zu: the file ends inside its header"), name, size);
    else if (memcmp(header.magic, TRI_FILE_MAGIC, sizeof header.magic) != 0)
        g_set_error(error, TRI_READ_ERROR, TRI_READ_DAMAGED,
                    _("%s: damaged in its header, as happens when a copy or a terminal changes "
                      "line ends"),
                    name);
    else if (header.version != TRI_FILE_VERSION)
        g_set_error(error, TRI_READ_ERROR, TRI_READ_UNKNOWN,
                    _("%s: a recording in format %u, but this Tricolor reads format %d"), name,
                    header.version, TRI_FILE_VERSION);
    else
        return true;
    return false;
}

struct tri_reader *tri_reader_new(struct tri_input *input, GCancellable *cancel, GError **error)
{
    return check_file_header(input, cancel, error) ? tri_reader_reopen(input, cancel) : nullptr;
}

struct tri_reader *tri_reader_reopen(struct tri_input *input, GCancellable *cancel)
{
    struct tri_reader *reader = g_new0(struct tri_reader, 1);
    reader->input = tri_input_ref(input);
    reader->cancel = cancel ? g_object_ref(cancel) : nullptr;
    reader->place.offset = TRI_FILE_HEADER_BYTES;
    reader->limit.chunk = UINT32_MAX;
    reader->packed = g_malloc(TRI_MAX_CHUNK_BYTES);
    reader->raw = g_malloc(TRI_MAX_CHUNK_BYTES);
    if (inflateInit2(&reader->zlib, -MAX_WBITS) != Z_OK)
        g_error("out of memory");
    tri_decoder_init(&reader->decoder);
    return reader;
}

void tri_reader_free(struct tri_reader *reader)
{
    g_clear_pointer(&reader->scouting, g_thread_join);
    g_clear_pointer(&reader->scout, tri_reader_free);
    inflateEnd(&reader->zlib);
    g_free(reader->packed);
    g_free(reader->raw);
    g_clear_error(&reader->problem);
    g_clear_object(&reader->cancel);
    tri_input_unref(reader->input);
    g_free(reader);
}

const GError *tri_reader_problem(const struct tri_reader *reader)
{
    return reader->problem;
}

struct tri_place tri_reader_place(const struct tri_reader *reader)
{
    return reader->place;
}

struct tri_place tri_reader_last_place(const struct tri_reader *reader)
{
    return reader->run_place;
}

void tri_reader_seek(struct tri_reader *reader, struct tri_place place)
{
    g_clear_error(&reader->problem);
    reader->place = place;
    reader->ended = reader->started = false;
}

void tri_reader_set_limit(struct tri_reader *reader, struct tri_place limit)
{
    reader->limit = limit;
}
