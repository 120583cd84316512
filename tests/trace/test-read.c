/* tests/trace/test-read.c: recognising input, decoding it, and what is said of a bad file. */
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <math.h>
#include <zlib.h>

#include "tests/trace/tape.h"
#include "trace/format/chunk.h"
#include "trace/read/spool.h"
#include "trace/replay/player.h"
#include "trace/story/narration.h"

static GBytes *gzip(const void *bytes, size_t size)
{
    g_autoptr(GConverter) packer =
        G_CONVERTER(g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1));
    size_t room = size + size / 8 + 100, taken, made;
    char *packed = g_malloc(room);
    g_assert_cmpint(g_converter_convert(packer, bytes, size, packed, room, G_CONVERTER_INPUT_AT_END,
                                        &taken, &made, nullptr),
                    ==, G_CONVERTER_FINISHED);
    return g_bytes_new_take(packed, made);
}

static struct tri_input *input_of_bytes(GBytes *bytes, GError **error)
{
    return input_of(g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes), error);
}

/* The bytes must fit a pipe's buffer. */
static struct tri_input *pipe_of(GBytes *bytes)
{
    int ends[2];
    g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, nullptr));
    g_assert_true(
        tri_write_all(ends[1], g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes)));
    close(ends[1]);
    return tri_input_open_fd(ends[0], "test", nullptr, nullptr);
}

static void assert_recognised(const void *bytes, size_t size, enum tri_format format)
{
    g_autoptr(GBytes) plain = g_bytes_new(bytes, size);
    g_autoptr(GBytes) packed = gzip(bytes, size);
    struct tri_input *inputs[] = {input_of_bytes(plain, nullptr), input_of_bytes(packed, nullptr),
                                  pipe_of(packed), pipe_of(size < 4096 ? plain : packed)};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_assert_nonnull(inputs[i]);
        g_assert_cmpstr(tri_format_word(tri_input_format(inputs[i])), ==, tri_format_word(format));
        g_autoptr(GBytes) content = tri_input_bytes(inputs[i], nullptr, nullptr);
        g_assert_true(g_bytes_equal(content, plain));
        tri_input_unref(inputs[i]);
    }
}

#define RECOGNISED(literal, format) assert_recognised(literal, sizeof(literal) - 1, format)
#define GC_LINE "gc 12 @0.005s 11%: 0.092+1.0+0.028 ms clock\n"

static void test_recognises_by_content(void)
{
    RECOGNISED(TRI_FILE_MAGIC "\1\0\0\0", TRI_FORMAT_TRICOLOR);
    RECOGNISED("go1.7 heap dump\n\6\0", TRI_FORMAT_GO_HEAPDUMP);
    RECOGNISED("go 1.26 trace\0\0\0\1", TRI_FORMAT_GO_TRACE);
    RECOGNISED("go 1.5 trace\0\0\0\0", TRI_FORMAT_GO_TRACE);
    RECOGNISED(GC_LINE, TRI_FORMAT_GCTRACE);
    RECOGNISED("\xef\xbb\xbfTuesday\r\n\r\n{\"log\":\"" GC_LINE, TRI_FORMAT_GCTRACE);
    RECOGNISED("procs 2\ngo G1 {\n    gc\n}\n", TRI_FORMAT_SCENARIO);
    RECOGNISED("x", TRI_FORMAT_SCENARIO);

    /* Far in, and across the edge of a block. */
    g_autofree char *chatter = g_strnfill(65530, '.');
    g_autofree char *log =
        g_strconcat(chatter, GC_LINE, chatter, chatter, chatter, chatter, nullptr);
    assert_recognised(log, strlen(log), TRI_FORMAT_GCTRACE);
}

static void test_reads_utf16_as_utf8(void)
{
    gsize size;
    g_autofree char *wide = g_convert(GC_LINE, -1, "UTF-16", "UTF-8", nullptr, &size, nullptr);
    g_autoptr(TriInput) input = input_of(wide, size, nullptr);
    g_autoptr(GBytes) text = tri_input_bytes(input, nullptr, nullptr);
    g_assert_cmpint(tri_input_format(input), ==, TRI_FORMAT_GCTRACE);
    g_assert_cmpmem(g_bytes_get_data(text, nullptr), g_bytes_get_size(text), GC_LINE,
                    strlen(GC_LINE));
}

static void assert_says(const GError *error, enum tri_read_error code, const char *pattern)
{
    g_assert_error(error, TRI_READ_ERROR, (int)code);
    g_assert_cmpstr(g_pattern_match_simple(pattern, error->message) ? pattern : error->message, ==,
                    pattern);
}

static void assert_refused(const void *bytes, size_t size, enum tri_read_error code,
                           const char *pattern)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriInput) input = input_of(bytes, size, &error);
    g_assert_null(input ? tri_recording_new(input, &error) : nullptr);
    assert_says(error, code, pattern);
}

#define REFUSED(literal, code, pattern) assert_refused(literal, sizeof(literal) - 1, code, pattern)

static void test_refuses_with_the_cause(void)
{
    REFUSED("", TRI_READ_UNKNOWN, "test: it is empty");
    REFUSED("\x89PNG\r\n\x1a\n\0\0", TRI_READ_UNKNOWN,
            "test: not a Tricolor recording, a scenario*");
    REFUSED(GC_LINE, TRI_READ_UNKNOWN, "test: not a Tricolor recording (its format is gctrace)");
    REFUSED("\x89TRI\r", TRI_READ_TRUNCATED, "test: truncated at byte 5: *");
    REFUSED("\x89TRI\n\x1a\n\1\0\0\0\0", TRI_READ_DAMAGED, "*changes line ends");
    REFUSED(TRI_FILE_MAGIC "\2\0\0\0", TRI_READ_UNKNOWN, "*format 2, but*format 1");
    REFUSED("\x1f\x8bnonsense", TRI_READ_DAMAGED, "test: at byte *: the gzip data is damaged");

    g_autoptr(GError) missing = nullptr;
    g_assert_null(tri_input_open("no\033such", nullptr, &missing));
    assert_says(missing, TRI_READ_FAILED, "no?such: No such file*");
    g_assert_null(strchr(missing->message, '\033'));
    g_autoptr(GError) directory = nullptr;
    g_assert_null(tri_input_open(".", nullptr, &directory));
    assert_says(directory, TRI_READ_FAILED, ".: Is a directory");
}

static void test_saves_what_a_pipe_brought(void)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(GC_LINE, strlen(GC_LINE));
    g_autoptr(TriInput) input = pipe_of(bytes);
    g_autofree char *folder = g_dir_make_tmp(nullptr, nullptr);
    g_autofree char *path = g_build_filename(folder, "saved", nullptr), *saved = nullptr;
    g_assert_true(tri_input_save(input, path, nullptr, nullptr));
    g_assert_true(g_file_get_contents(path, &saved, nullptr, nullptr));
    g_assert_cmpstr(saved, ==, GC_LINE);
    g_assert_false(tri_input_save(input, folder, nullptr, nullptr));
    g_assert_cmpint(g_remove(path), ==, 0);
    g_assert_cmpint(g_rmdir(folder), ==, 0);
}

/* ---- Decoding ---- */

static void test_gives_back_what_was_written(void)
{
    const struct tri_event events[] = {
        {TRI_EV_NOTE, TRI_NO_P, 0, {6}, "订单"},
        {TRI_EV_PACER_COMMIT,
         3,
         20,
         {1, 2, 3, 4, (uint64_t)-1, tri_field_from_real(0.125), 7, TRI_NO_BOUND, 9, 10},
         nullptr},
        {TRI_EV_SHADE, 3, 20, {OBJECT(9, 960), UINT64_MAX}, nullptr},
        {TRI_EV_BARRIER, TRI_MAX_PS - 1, 20, {0, OBJECT(TRI_MAX_PAGES - 1, 1023)}, nullptr},
        {TRI_EV_WORLD_STOPPED, 0, 50, {}, nullptr},
        {TRI_EV_SPAN_POP, 0, 50, {2}, nullptr},
    };
    struct tape tape = tape_new();
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        tape_put(&tape, events[i]);
        if (i % 2 == 0) /* time carries over into a new chunk */
            tri_encoder_flush(tape.encoder);
    }
    g_autoptr(TriInput) input = tape_input(&tape);
    g_autoptr(TriPlayer) player = tri_player_new(input, nullptr, nullptr);
    for (const struct tri_event *want = events; want < events + G_N_ELEMENTS(events); want++) {
        const struct tri_event *got = tri_player_next_batch(player);
        size_t size = tri_event_specs[want->code].field_count * sizeof(uint64_t);
        g_assert_cmpint(got->code, ==, want->code);
        g_assert_cmpint(got->p, ==, want->p);
        g_assert_cmpuint(got->time, ==, want->time);
        g_assert_cmpmem(got->field, size, want->field, size);
        g_assert_true(!want->text || memcmp(got->text, want->text, strlen(want->text)) == 0);
    }
    g_assert_null(tri_player_next_batch(player));
    g_assert_null(tri_player_problem(player));
}

static void test_cleans_text(void)
{
    struct tape tape = tape_new();
    tape_name(&tape, TRI_NAMED_G, 1, "a\033[2J\tb\n\xc2\x9b é \xe8\xae");
    g_autoptr(TriRecording) recording = tape_recording(&tape);
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    g_assert_cmpstr(tri_state_name(tri_cursor_step(cursor)->after, TRI_NAMED_G, 1), ==,
                    "a?[2J b ?\? é ?\?");
}

/* Opens whatever it can, and returns how many steps that is. */
static uint64_t open_damaged(const void *bytes, size_t size, GError **problem)
{
    g_autoptr(TriInput) input = input_of(bytes, size, nullptr);
    g_autoptr(TriRecording) recording = recording_of(input);
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    *problem = tri_recording_problem(recording);
    uint64_t steps = tri_recording_progress(recording).steps;
    for (struct tri_narration narration; tri_cursor_forward(cursor);)
        tri_narrate(tri_cursor_step(cursor), &narration);
    g_assert_cmpuint(tri_cursor_step(cursor)->number, ==, steps);
    return steps;
}

static void test_rejects_fields_past_the_limits(void)
{
    const struct {
        struct tri_event event;
        const char *cause;
    } cases[] = {
        {{.code = TRI_EV_PHASE, .field = {3}},
         "*\"phase\" of phase is 3, and the most allowed is 2"},
        {{.code = TRI_EV_LIMITER, .field = {2}}, "*\"on\" of limiter is 2*"},
        {{.code = TRI_EV_FLUSH_END, .field = {TRI_MAX_PS}}, "*\"p\" of flush-end*"},
        {{.code = TRI_EV_WORLD_STOPPED, .p = TRI_MAX_PS}, "*its P*"},
        {{.code = TRI_EV_G_START, .field = {UINT64_C(1) << 32}}, "*\"g\" of g-start*"},
        {{.code = TRI_EV_SPAN_FREE, .field = {TRI_MAX_PAGES}}, "*\"span\" of span-free*"},
        {{.code = TRI_EV_SPAN_NEW, .field = {1, 1, 8, 1025}}, "*\"slots\" of span-new*"},
        {{.code = TRI_EV_SPAN_NEW, .field = {1, 1, 32, 257}}, "*do not fit together"},
        {{.code = TRI_EV_SPAN_NEW, .field = {1, 1, 0, 1}}, "*do not fit together"},
        {{.code = TRI_EV_FREE, .field = {OBJECT(1, 1023), 2}}, "*batch runs past*"},
        {{.code = TRI_EV_GLOBALS, .field = {1, TRI_MAX_GLOBALS}}, "*globals"},
        {{.code = TRI_EV_STACK_SIZE, .field = {1, UINT32_MAX}}, "*\"slots\" of stack-size*"},
        {{TRI_EV_NAME, 0, 0, {TRI_NAMED_SOURCE, UINT32_MAX}, ""}, "*lines"},
        {{.code = TRI_EV_ASSIST_BEGIN, .field = {1, 1, tri_field_from_real(NAN)}}, "*not finite"},
        {{.code = 9}, "*no event has code 9*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct tape tape = tape_new();
        PUT(&tape, 0, READY, 0);
        tape_put(&tape, cases[i].event);
        PUT(&tape, 0, READY, 0);
        g_autoptr(GBytes) bytes = tape_bytes(&tape);
        g_autoptr(GError) problem = nullptr;
        g_assert_cmpuint(
            open_damaged(g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes), &problem), ==,
            1);
        assert_says(problem, TRI_READ_DAMAGED, "test: damaged at byte 12 (chunk 0, after 1 of*");
        assert_says(problem, TRI_READ_DAMAGED, cases[i].cause);
    }
}

static void test_refuses_endless_bulk_work(void)
{
    struct tape tape = tape_new();
    for (int i = 0; i < 100000; i++)
        PUT(&tape, 0, SCAVENGE, 1, TRI_MAX_SPAN_PAGES);
    g_autoptr(TriInput) input = tape_input(&tape);
    g_autoptr(TriRecording) recording = recording_of(input);
    g_autoptr(GError) problem = tri_recording_problem(recording);
    assert_says(problem, TRI_READ_TOO_BIG, "test: too big to read past byte 12 *");
    g_assert_cmpuint(tri_recording_progress(recording).steps, <, 1000);
}

/* Three chunks of one step each; `ends` gets where each ends. */
static GBytes *three_chunks(size_t ends[3])
{
    struct tape tape = tape_new();
    for (int i = 0; i < 3; i++) {
        PUT(&tape, 0, SWEEP_DONE, i);
        tri_encoder_flush(tape.encoder);
        ends[i] = (size_t)lseek(tape.fd, 0, SEEK_CUR);
    }
    return tape_bytes(&tape);
}

static void test_opens_up_to_any_cut_or_flipped_byte(void)
{
    size_t ends[3], size;
    uint8_t *bytes = g_bytes_unref_to_data(three_chunks(ends), &size);
    for (size_t at = TRI_FILE_HEADER_BYTES; at < size; at++) {
        unsigned whole = (at >= ends[0]) + (at >= ends[1]) + (at >= ends[2]);
        g_autofree char *place =
            g_strdup_printf("test: * at byte %zu (chunk %u): *",
                            whole ? ends[whole - 1] : TRI_FILE_HEADER_BYTES, whole);
        g_autoptr(GError) cut = nullptr;
        g_assert_cmpuint(open_damaged(bytes, at, &cut), ==, whole);
        assert_says(cut, TRI_READ_TRUNCATED, place);

        g_autoptr(GError) flipped = nullptr;
        bytes[at] ^= 0x10;
        g_assert_cmpuint(open_damaged(bytes, size, &flipped), ==, whole);
        assert_says(flipped, TRI_READ_DAMAGED, place);
        bytes[at] ^= 0x10;
    }
    g_free(bytes);
}

/* Large chunks are inflated ahead, on another thread. */
static void test_reads_ahead_no_further_than_damage(void)
{
    enum { CHUNKS = 4, STEPS = 20000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct tape tape = tape_new();
    size_t ends[CHUNKS], size;
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        for (int i = 0; i < STEPS; i++)
            PUT(&tape, 0, SWEEP_DONE, g_rand_int(random));
        tri_encoder_flush(tape.encoder);
        ends[chunk] = (size_t)lseek(tape.fd, 0, SEEK_CUR);
    }
    g_autofree uint8_t *bytes = g_bytes_unref_to_data(tape_bytes(&tape), &size);
    g_autoptr(GError) none = nullptr;
    g_assert_cmpuint(open_damaged(bytes, size, &none), ==, CHUNKS * STEPS);
    g_assert_no_error(none);

    for (unsigned chunk = CHUNKS; chunk-- > 0;) {
        g_autofree char *place = g_strdup_printf("test: * (chunk %u): *", chunk);
        g_autoptr(GError) cut = nullptr;
        g_assert_cmpuint(open_damaged(bytes, ends[chunk] - 1, &cut), ==, chunk * STEPS);
        assert_says(cut, TRI_READ_TRUNCATED, place);

        g_autoptr(GError) flipped = nullptr;
        bytes[ends[chunk] - 1] ^= 1;
        g_assert_cmpuint(open_damaged(bytes, size, &flipped), ==, chunk * STEPS);
        assert_says(flipped, TRI_READ_DAMAGED, place);
    }
}

static void test_notices_missing_and_extra_chunks(void)
{
    size_t ends[3];
    g_autoptr(GByteArray) file = g_bytes_unref_to_array(three_chunks(ends));
    g_autoptr(GError) extra = nullptr;
    g_byte_array_append(file, (const uint8_t *)TRI_FILE_MAGIC, TRI_FILE_MAGIC_BYTES);
    g_assert_cmpuint(open_damaged(file->data, file->len, &extra), ==, 3);
    assert_says(extra, TRI_READ_DAMAGED, "*more bytes follow the end mark");

    g_autoptr(GError) missing = nullptr;
    g_byte_array_remove_range(file, (guint)ends[0], (guint)(ends[1] - ends[0]));
    g_assert_cmpuint(open_damaged(file->data, file->len, &missing), ==, 1);
    assert_says(missing, TRI_READ_DAMAGED, "*a chunk is missing*");
}

static void test_reads_gzip_in_members_and_up_to_a_cut(void)
{
    size_t ends[3], size;
    g_autoptr(GBytes) whole = three_chunks(ends);
    const char *bytes = g_bytes_get_data(whole, &size);
    g_autoptr(GByteArray) file = g_bytes_unref_to_array(gzip(bytes, ends[1]));
    g_autoptr(GBytes) rest = gzip(bytes + ends[1], size - ends[1]);
    guint first_member = file->len;
    g_byte_array_append(file, g_bytes_get_data(rest, nullptr), (guint)g_bytes_get_size(rest));
    g_autoptr(GError) problem = nullptr;
    g_assert_cmpuint(open_damaged(file->data, file->len, &problem), ==, 3);
    g_assert_no_error(problem);
    g_assert_cmpuint(open_damaged(file->data, first_member + 12, &problem), ==, 2);
    assert_says(problem, TRI_READ_TRUNCATED, "test: at byte *: the gzip data is cut short");
}

/* A file of one chunk with these columns, and checksums that are right. */
static GByteArray *file_of_columns(struct tri_chunk_header header, const uint8_t *raw)
{
    enum { ZLIB_HEADER = 2, ZLIB_TRAILER = 4 };
    uLongf size = compressBound(header.raw_bytes);
    g_autofree uint8_t *packed = g_malloc(size);
    g_assert_cmpint(compress(packed, &size, raw, header.raw_bytes), ==, Z_OK);
    header.packed_bytes = (uint32_t)size - ZLIB_HEADER - ZLIB_TRAILER;
    header.packed_crc = (uint32_t)crc32(0, packed + ZLIB_HEADER, header.packed_bytes);
    header.header_crc =
        (uint32_t)crc32(0, (void *)&header, offsetof(struct tri_chunk_header, header_crc));
    GByteArray *file = g_byte_array_new();
    g_byte_array_append(file, (const uint8_t *)TRI_FILE_MAGIC "\1\0\0\0", TRI_FILE_HEADER_BYTES);
    g_byte_array_append(file, (void *)&header, sizeof header);
    return g_byte_array_append(file, packed + ZLIB_HEADER, header.packed_bytes);
}

static void test_survives_wrong_columns_under_right_checksums(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct tape tape = tape_new();
    tape_put_noise(&tape, random, 400);
    g_autoptr(GBytes) good = tape_bytes(&tape);
    const uint8_t *chunk = (const uint8_t *)g_bytes_get_data(good, nullptr) + TRI_FILE_HEADER_BYTES;
    struct tri_chunk_header header;
    memcpy(&header, chunk, sizeof header);
    g_autofree uint8_t *raw = g_malloc(header.raw_bytes);
    z_stream zlib = {.next_in = (Bytef *)chunk + sizeof header,
                     .avail_in = header.packed_bytes,
                     .next_out = raw,
                     .avail_out = header.raw_bytes};
    inflateInit2(&zlib, -MAX_WBITS);
    g_assert_cmpint(inflate(&zlib, Z_FINISH), ==, Z_STREAM_END);
    inflateEnd(&zlib);

    unsigned noticed = 0;
    for (int round = 0; round < 500; round++) {
        g_autofree uint8_t *changed = g_memdup2(raw, header.raw_bytes);
        for (int i = 0; i <= round % 3; i++)
            changed[g_rand_int(random) % header.raw_bytes] = (uint8_t)g_rand_int(random);
        g_autoptr(GByteArray) file = file_of_columns(header, changed);
        g_autoptr(GError) problem = nullptr;
        open_damaged(file->data, file->len, &problem);
        noticed += g_error_matches(problem, TRI_READ_ERROR, TRI_READ_DAMAGED);
    }
    g_assert_cmpuint(noticed, >, 100);
    g_assert_cmpuint(noticed, <, 500);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/input/recognises-by-content", test_recognises_by_content);
    g_test_add_func("/input/reads-utf16-as-utf8", test_reads_utf16_as_utf8);
    g_test_add_func("/input/refuses-with-the-cause", test_refuses_with_the_cause);
    g_test_add_func("/input/saves-what-a-pipe-brought", test_saves_what_a_pipe_brought);
    g_test_add_func("/reader/gives-back-what-was-written", test_gives_back_what_was_written);
    g_test_add_func("/reader/cleans-text", test_cleans_text);
    g_test_add_func("/damage/rejects-fields-past-the-limits", test_rejects_fields_past_the_limits);
    g_test_add_func("/damage/refuses-endless-bulk-work", test_refuses_endless_bulk_work);
    g_test_add_func("/damage/opens-up-to-any-cut-or-flipped-byte",
                    test_opens_up_to_any_cut_or_flipped_byte);
    g_test_add_func("/damage/reads-ahead-no-further-than-damage",
                    test_reads_ahead_no_further_than_damage);
    g_test_add_func("/damage/notices-missing-and-extra-chunks",
                    test_notices_missing_and_extra_chunks);
    g_test_add_func("/damage/reads-gzip-in-members-and-up-to-a-cut",
                    test_reads_gzip_in_members_and_up_to_a_cut);
    g_test_add_func("/damage/survives-wrong-columns-under-right-checksums",
                    test_survives_wrong_columns_under_right_checksums);
    return g_test_run();
}
