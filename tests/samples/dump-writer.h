/* Writes small heap dumps, as Go's runtime would, for the tests to read. */
#pragma once

#include "trace/go/heapdump.h"

#define SECRET "hunter2!" /* fills every byte that is not a pointer */
constexpr uint64_t HEAP = 0x10000000;
constexpr uint64_t PAGE = 8192;

struct dump_writer {
    GByteArray *bytes;
    unsigned word_size;
    bool big_endian;
};

struct slot {
    uint64_t word, value;
};

/* An array of slots and their count, as two arguments. */
#define SLOTS(...) \
    (struct slot[]){__VA_ARGS__}, sizeof(struct slot[]){__VA_ARGS__} / sizeof(struct slot)
#define NO_SLOTS nullptr, 0

struct dump_writer dump_begin(const char *version, unsigned word_size, bool big_endian);
void dump_number(struct dump_writer *writer, uint64_t number);
void dump_numbers(struct dump_writer *writer, const uint64_t *numbers, size_t count);
#define DUMP_NUMBERS(writer, ...)                   \
    dump_numbers(writer, (uint64_t[]){__VA_ARGS__}, \
                 sizeof(uint64_t[]){__VA_ARGS__} / sizeof(uint64_t))

void dump_object(struct dump_writer *writer, uint64_t address, size_t size,
                 const struct slot *slots, size_t count);
void dump_globals(struct dump_writer *writer, const struct slot *slots, size_t count);
void dump_goroutine(struct dump_writer *writer, uint64_t id, uint64_t context);
void dump_frame(struct dump_writer *writer, const char *function, const struct slot *slots,
                size_t count);
GBytes *dump_end(struct dump_writer *writer);

/* Reads the first `size` bytes back, from an input called "test.dump". */
struct tri_go_dump *dump_read(const void *data, size_t size, GError **error);
struct tri_go_dump *dump_end_and_read(struct dump_writer *writer);

/* Calls `check` with each dump of the corpus and its expected figures, or skips the test. */
struct expected {
    uint64_t goroutines, reachable_objects, reachable_bytes;
};
void for_each_corpus_dump(void (*check)(const struct tri_go_dump *dump, struct expected expected));
