/* tests/fuzz/recording.c: .tri files.
 *
 * Checksums would stop nearly every mutation at the door. So an input that does not begin like a
 * file is taken for the columns of one chunk, and is given a right header and checksums. */
#include <zlib.h>

#include "tests/fuzz/fuzz.h"
#include "tests/trace/real.h"
#include "trace/format/chunk.h"
/* The first column has a byte for each event. */
static uint32_t count_events(const uint8_t *columns, size_t size)
{
    if (size < 3)
        return 1;
    return columns[1] < 0x80 ? columns[1] : (columns[1] & 0x7fU) | (uint32_t)columns[2] << 7;
}

/* A wrong count of steps is noticed only after the chunk's events have been given out. */
static GByteArray *wrap_chunk(const uint8_t *columns, uint16_t size)
{
    /* Deflate's stored block: "last", the length, and its complement. */
    const uint8_t block[] = {1, size & 0xff, size >> 8, ~size & 0xff, ~size >> 8 & 0xff};
    struct tri_chunk_header header = {
        .events = count_events(columns, size),
        .raw_bytes = size,
        .packed_bytes = sizeof block + size,
        .packed_crc = (uint32_t)crc32_z(crc32_z(0, block, sizeof block), columns, size),
    };
    header.header_crc =
        (uint32_t)crc32_z(0, (const Bytef *)&header, offsetof(struct tri_chunk_header, header_crc));
    GByteArray *file = g_byte_array_new();
    g_byte_array_append(file, (const guint8 *)TRI_FILE_MAGIC, TRI_FILE_MAGIC_BYTES);
    g_byte_array_append(file, (const guint8 *)&(uint32_t){TRI_FILE_VERSION}, sizeof(uint32_t));
    g_byte_array_append(file, (const guint8 *)&header, sizeof header);
    g_byte_array_append(file, block, sizeof block);
    return g_byte_array_append(file, columns, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool is_file = size > 0 && data[0] == (uint8_t)TRI_FILE_MAGIC[0];
    g_autoptr(GByteArray) file = is_file ? nullptr : wrap_chunk(data, MIN(size, UINT16_MAX));
    g_autoptr(TriInput) input =
        fuzz_input(file ? file->data : data, file ? file->len : size, TRI_FORMAT_TRICOLOR);
    fuzz_replay(input);
    return 0;
}

static GBytes *first_chunk(GBytes *file)
{
    const uint8_t *start = (const uint8_t *)g_bytes_get_data(file, nullptr) + TRI_FILE_HEADER_BYTES;
    struct tri_chunk_header header;
    memcpy(&header, start, sizeof header);
    uint8_t *columns = g_malloc(header.raw_bytes);
    z_stream zlib = {.next_in = (Bytef *)start + sizeof header,
                     .avail_in = header.packed_bytes,
                     .next_out = columns,
                     .avail_out = header.raw_bytes};
    g_assert_cmpint(inflateInit2(&zlib, -MAX_WBITS), ==, Z_OK);
    g_assert_cmpint(inflate(&zlib, Z_FINISH), ==, Z_STREAM_END);
    inflateEnd(&zlib);
    return g_bytes_new_take(columns, header.raw_bytes);
}

void fuzz_add_seeds(GPtrArray *seeds)
{
    const char *const runs[][2] = {
        {"when-is-marking-done", ""},
        {"when-is-marking-done", "collector=go1.5"},
        {"when-is-marking-done", "detail=phases"},
        {"deletion-barrier", "without=deletion-barrier"},
        {real_specials, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(TriRecording) recording = real_scenario(runs[i][0], runs[i][1]);
        g_autoptr(GBytes) file = tri_input_bytes(tri_recording_input(recording), nullptr, nullptr);
        g_ptr_array_add(seeds, first_chunk(file));
        if (i == 0)
            g_ptr_array_add(seeds, g_bytes_ref(file));
    }
}
