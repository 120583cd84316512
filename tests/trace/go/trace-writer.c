#include "tests/trace/go/trace-writer.h"

enum { S_PATH = S_PARSE + 1, S_MALLOC, S_DECODE, S_SERVE, S_GC, S_TIMER, STRINGS };

static const char *const strings[STRINGS] = {
    [S_SWEEP_TERMINATION] = "GC sweep termination",
    [S_MARK_TERMINATION] = "GC mark termination",
    [S_START_TRACE] = "start trace",
    [S_ASSIST_WAIT] = "GC mark assist wait for work",
    [S_SWEEPER_WAIT] = "GC background sweeper wait",
    [S_CHAN_RECEIVE] = "chan receive",
    [S_DEDICATED] = "GC (dedicated)",
    [S_IDLE] = "GC (idle)",
    [S_REQUEST] = "request",
    [S_PARSE] = "parse",
    [S_PATH] = "/src/shop/main.go",
    [S_MALLOC] = "runtime.mallocgc",
    [S_DECODE] = "main.decode",
    [S_SERVE] = "main.serve",
    [S_GC] = "runtime.GC",
    [S_TIMER] = "runtime.forcegchelper",
};

static void put_numbers(GByteArray *bytes, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t rest = numbers[i];
        do {
            uint8_t byte = (rest & 0x7f) | (rest > 0x7f ? 0x80 : 0);
            g_byte_array_append(bytes, &byte, 1);
        } while (rest >>= 7);
    }
}

#define PUT(bytes, ...)                           \
    put_numbers(bytes, (uint64_t[]){__VA_ARGS__}, \
                sizeof(uint64_t[]){__VA_ARGS__} / sizeof(uint64_t))

static void end_batch(struct trace_writer *writer)
{
    if (writer->batch->len) {
        PUT(writer->bytes, TRI_GO_BATCH, writer->generation, writer->thread, writer->batch_time,
            writer->batch->len);
        g_byte_array_append(writer->bytes, writer->batch->data, writer->batch->len);
    }
    g_byte_array_set_size(writer->batch, 0);
    writer->thread = UINT64_MAX;
}

struct trace_writer trace_begin(unsigned version)
{
    char header[TRI_GO_HEADER_BYTES] = "";
    g_snprintf(header, sizeof header, "go 1.%u trace", version);
    struct trace_writer writer = {g_byte_array_new(), g_byte_array_new(), version, .generation = 1};
    g_byte_array_append(writer.bytes, (uint8_t *)header, sizeof header);
    return writer;
}

void trace_event(struct trace_writer *writer, uint64_t thread, uint64_t time, const uint64_t *event,
                 size_t count)
{
    if (thread != writer->thread) {
        end_batch(writer);
        writer->thread = thread;
        writer->batch_time = writer->time = time;
    }
    g_byte_array_append(writer->batch, &(uint8_t){(uint8_t)event[0]}, 1);
    PUT(writer->batch, time - writer->time);
    put_numbers(writer->batch, event + 1, count - 1);
    writer->time = time;
}

void trace_end_generation(struct trace_writer *writer)
{
    GByteArray *batch = writer->batch;
    end_batch(writer);
    if (writer->version >= 25)
        PUT(batch, TRI_GO_SYNC, TRI_GO_CLOCK_SNAPSHOT, 0, 0, 0, 0);
    PUT(batch, TRI_GO_FREQUENCY, 1000000000);
    end_batch(writer);

    PUT(batch, TRI_GO_STACKS, TRI_GO_STACK, STACK_ALLOCATING, 3);
    PUT(batch, 1, S_MALLOC, S_PATH, 1, 2, S_DECODE, S_PATH, 12, 3, S_SERVE, S_PATH, 30);
    PUT(batch, TRI_GO_STACK, STACK_FORCING, 1, 4, S_GC, S_PATH, 1);
    PUT(batch, TRI_GO_STACK, STACK_TIMER, 1, 5, S_TIMER, S_PATH, 1);
    end_batch(writer);

    PUT(batch, TRI_GO_STRINGS);
    for (uint64_t i = 1; i < STRINGS; i++) {
        PUT(batch, TRI_GO_STRING, i, strlen(strings[i]));
        g_byte_array_append(batch, (const uint8_t *)strings[i], (guint)strlen(strings[i]));
    }
    end_batch(writer);
    if (writer->version >= 26)
        PUT(writer->bytes, TRI_GO_END_OF_GENERATION);
    writer->generation++;
}

GBytes *trace_end(struct trace_writer *writer)
{
    g_byte_array_unref(writer->batch);
    return g_byte_array_free_to_bytes(writer->bytes);
}

void trace_two_ps(struct trace_writer *writer, uint64_t time)
{
    for (uint64_t p = 0; p < 2; p++) {
        EVENT(writer, p + 1, time, P_STATUS, p, TRI_GO_P_RUNNING);
        EVENT(writer, p + 1, time, G_STATUS, p + 1, p + 1, TRI_GO_G_RUNNING);
    }
    EVENT(writer, 1, time, PROCS_CHANGE, 2, 0);
}

/* The second P stops for a pause, 30 ns after it is asked to, and comes back. */
static void sit_out(struct trace_writer *writer, uint64_t time, uint64_t length, uint64_t p_seq)
{
    EVENT(writer, 2, time + 20, G_STOP, 0, 0);
    EVENT(writer, 2, time + 30, P_STOP);
    EVENT(writer, 2, time + length + 10, P_START, 1, p_seq);
}

void trace_cycle(struct trace_writer *writer, uint64_t index, uint64_t stack)
{
    enum { WORKER = 3, SWEEPER = 4 };
    uint64_t t = index * 10000;
    trace_two_ps(writer, t);
    EVENT(writer, 1, t, G_STATUS, WORKER, 0, TRI_GO_G_RUNNABLE);
    EVENT(writer, 1, t, G_STATUS, SWEEPER, 0, TRI_GO_G_WAITING);
    EVENT(writer, 1, t + 500, HEAP_LIVE, 4000);
    EVENT(writer, 1, t + 900, GC_BEGIN, 2 * index, stack);
    EVENT(writer, 1, t + 1000, STW_BEGIN, S_SWEEP_TERMINATION, 0);
    EVENT(writer, 1, t + 1090, PROCS_CHANGE, 2, 0);
    EVENT(writer, 1, t + 1100, STW_END);
    sit_out(writer, t + 1000, 100, 1);
    EVENT(writer, 2, t + 1200, G_START, 2, 1);

    EVENT(writer, 1, t + 1500, TASK_BEGIN, 7, 0, S_REQUEST, 0);
    EVENT(writer, 1, t + 1600, REGION_BEGIN, 7, S_PARSE, 0);
    EVENT(writer, 1, t + 2000, ASSIST_BEGIN, STACK_ALLOCATING);
    EVENT(writer, 1, t + 2400, G_BLOCK, S_ASSIST_WAIT, 0);
    EVENT(writer, 1, t + 2500, G_START, WORKER, 1);
    EVENT(writer, 1, t + 2500, G_LABEL, S_DEDICATED);
    EVENT(writer, 1, t + 4000, G_UNBLOCK, 1, 1, 0);
    EVENT(writer, 2, t + 4800, G_STOP, 0, 0);
    EVENT(writer, 2, t + 4900, G_START, 1, 2);
    EVENT(writer, 2, t + 5000, ASSIST_END);
    EVENT(writer, 2, t + 5100, REGION_END, 7, S_PARSE, 0);
    EVENT(writer, 2, t + 5200, TASK_END, 7, 0);
    EVENT(writer, 2, t + 5300, HEAP_LIVE, 5000);

    EVENT(writer, 1, t + 6000, STW_BEGIN, S_MARK_TERMINATION, 0);
    EVENT(writer, 1, t + 6100, HEAP_LIVE, 3000);
    EVENT(writer, 1, t + 6110, G_UNBLOCK, SWEEPER, 1, 0);
    EVENT(writer, 1, t + 6120, GC_END, 2 * index + 1);
    EVENT(writer, 1, t + 6130, HEAP_GOAL, 6000);
    EVENT(writer, 1, t + 6200, STW_END);
    sit_out(writer, t + 6000, 200, 2);
    EVENT(writer, 2, t + 7000, G_START, SWEEPER, 2);
    EVENT(writer, 2, t + 8000, G_BLOCK, S_SWEEPER_WAIT, 0);
    EVENT(writer, 2, t + 8100, G_START, 2, 2);
    EVENT(writer, 1, t + 9000, G_STOP, 0, 0);
    EVENT(writer, 1, t + 9100, G_START, 1, 3);
    trace_end_generation(writer);
}

void trace_hand_offs(struct trace_writer *writer)
{
    EVENT(writer, 1, 100, SYSCALL_BEGIN, 1, 0);
    EVENT(writer, 1, 150, SYSCALL_END_BLOCKED);
    EVENT(writer, 3, 200, P_STEAL, 0, 2, 1);
    EVENT(writer, 3, 210, P_START, 0, 3);
    EVENT(writer, 3, 220, G_START, 1, 1);
    EVENT(writer, 3, 230, G_CREATE_BLOCKED, UINT64_C(1) << 32, 0, 0);
    EVENT(writer, 3, 240, G_SWITCH, UINT64_C(1) << 32, 1);
    EVENT(writer, 3, 250, G_SWITCH_DESTROY, 1, 2);
}
