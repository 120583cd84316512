#include "tests/samples/dump-writer.h"

#include <jansson.h>

void dump_number(struct dump_writer *writer, uint64_t number)
{
    do {
        guint8 byte = (number & 0x7f) | (number > 0x7f ? 0x80 : 0);
        g_byte_array_append(writer->bytes, &byte, 1);
        number >>= 7;
    } while (number);
}

void dump_numbers(struct dump_writer *writer, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        dump_number(writer, numbers[i]);
}

static void dump_string(struct dump_writer *writer, const char *text)
{
    dump_number(writer, strlen(text));
    g_byte_array_append(writer->bytes, (const guint8 *)text, strlen(text));
}

static void dump_memory(struct dump_writer *writer, size_t size, const struct slot *slots,
                        size_t count)
{
    g_autofree guint8 *memory = g_malloc(size + 1);
    for (size_t i = 0; i < size; i++)
        memory[i] = SECRET[i % strlen(SECRET)];
    for (size_t i = 0; i < count; i++) {
        for (unsigned byte = 0; byte < writer->word_size; byte++) {
            size_t at = slots[i].word * writer->word_size +
                        (writer->big_endian ? writer->word_size - 1 - byte : byte);
            if (at < size)
                memory[at] = (guint8)(slots[i].value >> 8 * byte);
        }
    }
    dump_number(writer, size);
    g_byte_array_append(writer->bytes, memory, size);
}

static void dump_fields(struct dump_writer *writer, const struct slot *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        DUMP_NUMBERS(writer, 1, slots[i].word * writer->word_size);
    dump_number(writer, 0);
}

struct dump_writer dump_begin(const char *version, unsigned word_size, bool big_endian)
{
    struct dump_writer writer = {g_byte_array_new(), word_size, big_endian};
    g_byte_array_append(writer.bytes, (const guint8 *)"go1.7 heap dump\n", 16);
    DUMP_NUMBERS(&writer, 6, big_endian, word_size, HEAP, 2 * HEAP);
    dump_string(&writer, "arch");
    dump_string(&writer, version);
    dump_number(&writer, 2);
    return writer;
}

void dump_object(struct dump_writer *writer, uint64_t address, size_t size,
                 const struct slot *slots, size_t count)
{
    DUMP_NUMBERS(writer, 1, address);
    dump_memory(writer, size, slots, count);
    dump_fields(writer, slots, count);
}

void dump_globals(struct dump_writer *writer, const struct slot *slots, size_t count)
{
    DUMP_NUMBERS(writer, 12, 0x5000);
    dump_memory(writer, 64, slots, count);
    dump_fields(writer, slots, count);
}

void dump_goroutine(struct dump_writer *writer, uint64_t id, uint64_t context)
{
    DUMP_NUMBERS(writer, 4, 0x6000, 0x7000, id, 0x400, 4, 0, 0, 0);
    dump_string(writer, "chan receive");
    DUMP_NUMBERS(writer, context, 0, 0, 0);
}

void dump_frame(struct dump_writer *writer, const char *function, const struct slot *slots,
                size_t count)
{
    DUMP_NUMBERS(writer, 5, 0x7000, 0, 0);
    dump_memory(writer, 32, slots, count);
    DUMP_NUMBERS(writer, 0x400, 0x410, 0x410);
    dump_string(writer, function);
    dump_fields(writer, slots, count);
}

GBytes *dump_end(struct dump_writer *writer)
{
    dump_number(writer, 10);
    for (int i = 0; i < 281; i++)
        dump_number(writer, 7);
    dump_number(writer, 0);
    return g_byte_array_free_to_bytes(writer->bytes);
}

struct tri_go_dump *dump_read(const void *data, size_t size, GError **error)
{
    int fd = tri_spool_new(nullptr);
    g_assert_cmpint(write(fd, data, size), ==, size);
    g_autoptr(TriInput) input = tri_input_open_fd(fd, "test.dump", nullptr, error);
    return input ? tri_go_dump_read(input, error) : nullptr;
}

struct tri_go_dump *dump_end_and_read(struct dump_writer *writer)
{
    g_autoptr(GBytes) bytes = dump_end(writer);
    g_autoptr(GError) error = nullptr;
    struct tri_go_dump *dump =
        dump_read(g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes), &error);
    g_assert_no_error(error);
    return dump;
}

void for_each_corpus_dump(void (*check)(const struct tri_go_dump *dump, struct expected expected))
{
    const char *corpus = g_getenv("TRICOLOR_CORPUS");
    if (!corpus || !*corpus) {
        g_test_skip("no corpus");
        return;
    }
    g_autofree char *index_path = g_build_filename(corpus, "expected.json", nullptr);
    json_t *index = json_load_file(index_path, 0, nullptr), *figures;
    const char *name;
    int checked = 0;
    json_object_foreach(index, name, figures)
    {
        json_int_t goroutines, objects, bytes;
        if (json_unpack(figures, "{sI sI sI}", "goroutines", &goroutines, "reachable_objects",
                        &objects, "reachable_bytes", &bytes) != 0)
            continue;
        g_test_message("%s", name);
        g_autofree char *path = g_build_filename(corpus, name, nullptr);
        g_autoptr(GError) error = nullptr;
        g_autoptr(TriInput) input = tri_input_open(path, nullptr, &error);
        g_assert_no_error(error);
        g_autoptr(TriGoDump) dump = tri_go_dump_read(input, &error);
        g_assert_no_error(error);
        check(dump, (struct expected){goroutines, objects, bytes});
        checked++;
    }
    g_assert_cmpint(checked, >, 0);
    json_decref(index);
}
