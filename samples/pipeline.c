/* samples/pipeline.c: lines of text flow from a source, through parsers, to a sum.
 *
 * A pointer in a channel moves from one stack to another while they are being scanned, and the
 * buffers go round through a pool, which each cycle ages. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "samples/workload.h"

enum { PARSERS = 3, CHANNEL_CAPACITY = 64, LINE_BYTES = 256, PAYLOAD_BYTES = 400 };

struct record {
    char *payload;
    int64_t amount;
};

static const struct tri_type record_type = {
    .name = "record",
    .size = sizeof(struct record),
    .pointers = TRI_POINTER(struct record, payload),
};

static struct {
    struct tri_chan *lines, *records;
    struct tri_wait_group *parsing;
} globals;

static struct tri_pool *buffers; /* not a heap object, so not among the roots */
static int64_t line_count, buffers_made;

static void write_lines(struct tri_g *g, [[maybe_unused]] void *arg)
{
    char *line = nullptr;
    TRI_ROOTS(g, &line);
    for (int64_t number = 1; number <= line_count; number++) {
        line = tri_pool_get(g, buffers);
        if (!line) {
            line = need(tri_new_bytes(g, LINE_BYTES));
            buffers_made++;
        }
        snprintf(line, LINE_BYTES, "%" PRId64, number);
        tri_send(g, globals.lines, line);
    }
    tri_close(g, globals.lines);
    tri_wait_group_wait(g, globals.parsing);
    tri_close(g, globals.records);
}

static void parse_lines(struct tri_g *g, [[maybe_unused]] void *arg)
{
    char *line = nullptr;
    struct record *record = nullptr;
    TRI_ROOTS(g, &line, &record);
    while (tri_receive(g, globals.lines, &line)) {
        record = need(tri_new(g, &record_type));
        record->amount = strtoll(line, nullptr, 10);
        tri_store(g, &record->payload, need(tri_new_bytes(g, PAYLOAD_BYTES)));
        tri_pool_put(g, buffers, line);
        tri_send(g, globals.records, record);
    }
    tri_wait_group_add(g, globals.parsing, -1);
}

static void run(struct tri_g *g, int64_t count)
{
    if (!tri_add_globals(g, &globals, sizeof globals / sizeof(void *)))
        out_of_memory();
    tri_store(g, &globals.lines, need(tri_chan_new(g, CHANNEL_CAPACITY)));
    tri_store(g, &globals.records, need(tri_chan_new(g, CHANNEL_CAPACITY)));
    tri_store(g, &globals.parsing, need(tri_wait_group_new(g)));
    buffers = need(tri_pool_new(g));
    line_count = count;

    tri_wait_group_add(g, globals.parsing, PARSERS);
    tri_name_g(tri_heap_of(g), start(g, write_lines, nullptr), "source");
    for (int i = 0; i < PARSERS; i++)
        tri_name_g(tri_heap_of(g), start(g, parse_lines, nullptr), "parser");

    struct record *record = nullptr;
    TRI_ROOTS(g, &record);
    int64_t sum = 0;
    while (tri_receive(g, globals.records, &record))
        sum += record->amount;
    printf("sum=%" PRId64 " buffers_made=%" PRId64 " cycles=%" PRIu64 "\n", sum, buffers_made,
           stats_of(g).cycles);
}

int main(int argc, char **argv)
{
    static const struct workload workload = {
        .run = run,
        .size_meaning = "the number of lines",
        .default_size = 1000000,
        .max_size = INT32_MAX,
    };
    return workload_main(&workload, argc, argv);
}
