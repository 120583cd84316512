/* trace/write/recorder.c: a ring between the threads that record and the one that encodes.
 *
 * A writer reserves words with one atomic add, which is its sequence number, fills them, and
 * stores the batch's header word last. The encoder takes batches in order as their headers
 * appear, and zeroes the words behind it. */
#include "trace/write/recorder.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "trace/write/encoder.h"

enum {
    RING_WORDS = 1 << 19,
    NAP_NS = 500 * 1000,
    LONGEST_NAP_NS = 8 * 1000 * 1000,
    FLUSH_NS = 100 * 1000 * 1000, /* what a live view lags by, and a killed program loses */
};

struct tri_recorder {
    struct tri_encoder *encoder;
    bool reported;
    uint64_t time, flushed_at;

    _Atomic uint64_t *ring; /* nullptr without a thread */
    pthread_t thread;
    atomic_bool closing;
    atomic_int failure;
    _Atomic uint64_t consumed;
    char apart[64]; /* writers contend for the next word, and should not for the encoder's */
    _Atomic uint64_t reserved;
};

static void report(struct tri_recorder *recorder, int error)
{
    if (error && !recorder->reported)
        (void)fprintf(stderr, "tricolor: the recording stops here: %s\n", strerror(error));
    recorder->reported |= error != 0;
}

static void encode_batch(struct tri_recorder *recorder, int p, const uint64_t *word, size_t count)
{
    int failure = atomic_load(&recorder->failure);
    if (failure)
        tri_encoder_fail(recorder->encoder, failure);
    struct tri_event event = {.p = p};
    for (const uint64_t *end = word + count; word < end;) {
        event.code = (enum tri_event_code)word[0];
        word++;
        const struct tri_event_spec *spec = &tri_event_specs[event.code];
        if (spec->flags & TRI_EVENT_TIMED)
            recorder->time = event.time = *word++;
        for (unsigned i = 0; i < spec->field_count; i++)
            event.field[i] = *word++;
        if (tri_event_has_text(spec)) {
            event.text = (const char *)word;
            word += (word[-1] + 7) / 8;
        }
        tri_encoder_add(recorder->encoder, &event);
    }
}

static void flush_if_due(struct tri_recorder *recorder, uint64_t now)
{
    if (now - recorder->flushed_at >= FLUSH_NS) {
        tri_encoder_flush(recorder->encoder);
        recorder->flushed_at = now;
    }
    report(recorder, tri_encoder_error(recorder->encoder));
}

static void nap(long ns)
{
    nanosleep(&(struct timespec){.tv_nsec = ns}, nullptr);
}

static bool consume_batch(struct tri_recorder *recorder)
{
    uint64_t at = atomic_load_explicit(&recorder->consumed, memory_order_relaxed);
    /* Acquire, paired with the header's store in tri_recorder_commit(): the words are there. */
    uint64_t header = atomic_load_explicit(&recorder->ring[at % RING_WORDS], memory_order_acquire);
    if (!header)
        return false;
    uint64_t words[1 + TRI_BATCH_WORDS];
    size_t count = (uint32_t)header;
    for (size_t i = 0; i <= count; i++) {
        _Atomic uint64_t *place = &recorder->ring[(at + i) % RING_WORDS];
        words[i] = atomic_load_explicit(place, memory_order_relaxed);
        atomic_store_explicit(place, 0, memory_order_relaxed);
    }
    /* Release, paired with the wait for room: our zeros land before the next writer's words. */
    atomic_store_explicit(&recorder->consumed, at + 1 + count, memory_order_release);
    encode_batch(recorder, (int32_t)(header >> 32), words + 1, count);
    return true;
}

static void *encode_until_closed(void *arg)
{
    struct tri_recorder *recorder = arg;
    for (long nap_ns = NAP_NS;;) {
        bool closing = atomic_load(&recorder->closing);
        unsigned batches = 0;
        while (batches < 4096 && consume_batch(recorder))
            batches++;
        if (batches == 0 && closing)
            return nullptr;
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        flush_if_due(recorder, (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec);
        /* Each waking takes a CPU from the program, so wake rarely while little is recorded. */
        if (batches > 1024)
            nap_ns = NAP_NS;
        else if (nap_ns < LONGEST_NAP_NS)
            nap_ns *= 2;
        if (batches < 4096 && !closing)
            nap(nap_ns);
    }
}

static bool start_thread(struct tri_recorder *recorder)
{
    recorder->ring = calloc(RING_WORDS, sizeof *recorder->ring);
    return recorder->ring &&
           pthread_create(&recorder->thread, nullptr, encode_until_closed, recorder) == 0;
}

struct tri_recorder *tri_recorder_new(int fd, bool own_thread)
{
    struct tri_recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder)
        return nullptr;
    recorder->encoder = tri_encoder_new(fd);
    if (recorder->encoder && (!own_thread || start_thread(recorder)))
        return recorder;
    if (recorder->encoder)
        tri_encoder_finish(recorder->encoder);
    free(recorder->ring);
    free(recorder);
    return nullptr;
}

void tri_recorder_commit(struct tri_recorder *recorder, int p, const uint64_t *words, size_t count)
{
    if (!recorder->ring) {
        encode_batch(recorder, p, words, count);
        flush_if_due(recorder, recorder->time);
        return;
    }
    /* Relaxed is enough for the order: adds to one word agree with happens-before. */
    uint64_t at = atomic_fetch_add_explicit(&recorder->reserved, 1 + count, memory_order_relaxed);
    while (at + count - atomic_load_explicit(&recorder->consumed, memory_order_acquire) >=
           RING_WORDS)
        nap(NAP_NS);
    for (size_t i = 0; i < count; i++)
        atomic_store_explicit(&recorder->ring[(at + 1 + i) % RING_WORDS], words[i],
                              memory_order_relaxed);
    atomic_store_explicit(&recorder->ring[at % RING_WORDS], (uint64_t)(uint32_t)p << 32 | count,
                          memory_order_release);
}

void tri_recorder_fail(struct tri_recorder *recorder, int error)
{
    atomic_store(&recorder->failure, error);
}

bool tri_recorder_finish(struct tri_recorder *recorder)
{
    if (recorder->ring) {
        atomic_store(&recorder->closing, true);
        pthread_join(recorder->thread, nullptr);
    }
    int error = tri_encoder_finish(recorder->encoder);
    report(recorder, error);
    free(recorder->ring);
    free(recorder);
    return error == 0;
}
