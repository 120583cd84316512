/* tests/trace/test-cursor.c: however a cursor comes to a step, it finds the same state. */
#include <fcntl.h>
#include <glib-unix.h>

#include "tests/trace/tape.h"
#include "trace/replay/player.h"

/* Short chunks, so that there are many boundaries to cross. */
static struct tri_recording *noise_recording(guint32 seed, unsigned chunks, unsigned most_events)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct tape tape = tape_new();
    for (unsigned i = 0; i < chunks; i++) {
        tape_put_noise(&tape, random, (unsigned)g_rand_int_range(random, 1, (gint32)most_events));
        tri_encoder_flush(tape.encoder);
    }
    return tape_recording(&tape);
}

/* What a player gives, one step at a time: every `stride`th state and the one before it. */
static GHashTable *played_states(struct tri_recording *recording, uint64_t stride)
{
    GHashTable *states =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)tri_state_unref);
    g_autoptr(TriPlayer) player = tri_player_new(tri_recording_input(recording), nullptr, nullptr);
    for (bool more = true; more;) {
        const struct tri_event *event = tri_player_next(player);
        const struct tri_state *state = tri_player_state(player);
        more = event;
        if ((!more || tri_event_steps(event)) && (state->step + 1) % stride <= 1)
            g_hash_table_insert(states, GSIZE_TO_POINTER(state->step),
                                (void *)tri_state_ref(state));
    }
    return states;
}

static void assert_at(struct tri_cursor *cursor, GHashTable *states, uint64_t number)
{
    const struct tri_step *step = tri_cursor_step(cursor);
    g_assert_cmpuint(step->number, ==, number);
    g_assert_true(
        tri_state_equal(step->after, g_hash_table_lookup(states, GSIZE_TO_POINTER(number))));
    g_assert_true(tri_state_equal(
        step->before, g_hash_table_lookup(states, GSIZE_TO_POINTER(number - (number > 0)))));
    g_assert_cmpuint(tri_event_steps(&step->event), ==, number > 0);
    g_assert_true(tri_state_equal(step->before, step->after) == (number == 0));
}

static void test_steps_both_ways(void)
{
    for (guint32 seed = 0; seed < 4; seed++) {
        g_autoptr(TriRecording) recording = noise_recording(seed, 30, 60);
        g_autoptr(GHashTable) states = played_states(recording, 1);
        g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
        uint64_t number = 0;
        do
            assert_at(cursor, states, number++);
        while (tri_cursor_forward(cursor));
        g_assert_cmpuint(number, ==, tri_recording_progress(recording).steps + 1);
        do
            assert_at(cursor, states, --number);
        while (tri_cursor_back(cursor));
        g_assert_cmpuint(number, ==, 0);
    }
}

enum { STRIDE = 997 };

struct seeker {
    struct tri_recording *recording;
    GHashTable *states;
    guint32 seed;
};

/* Jumps anywhere, then creeps back, which uses the cursor's own bookmarks. */
static void *seek_about(void *data)
{
    const struct seeker *seeker = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(seeker->seed);
    g_autoptr(TriCursor) cursor = tri_cursor_new(seeker->recording);
    gint32 stops = (gint32)(tri_recording_progress(seeker->recording).steps / STRIDE);
    for (int i = 0; i < 12; i++) {
        int stop = g_rand_int_range(random, 0, stops);
        for (int back = 0; back < 6 && stop >= 0; back++, stop--) {
            tri_cursor_seek(cursor, (uint64_t)stop * STRIDE);
            assert_at(cursor, seeker->states, (uint64_t)stop * STRIDE);
        }
    }
    return nullptr;
}

static void test_seeks_from_several_threads(void)
{
    g_autoptr(TriRecording) recording = noise_recording(7, 60, 10000);
    g_autoptr(GHashTable) states = played_states(recording, STRIDE);
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    g_assert_cmpuint(tri_cursor_landmark(cursor, UINT64_MAX), >, 0);
    struct seeker seekers[] = {{recording, states, 1}, {recording, states, 2}};
    GThread *other = g_thread_new("seeker", seek_about, &seekers[0]);
    seek_about(&seekers[1]);
    g_thread_join(other);
    g_assert_cmpuint(tri_cursor_seek(cursor, UINT64_MAX), ==,
                     tri_recording_progress(recording).steps);
}

static bool is_free([[maybe_unused]] const struct tri_state *before, const struct tri_event *event,
                    [[maybe_unused]] void *data)
{
    return event->code == TRI_EV_FREE;
}

static void test_runs_to_what_passes_a_sieve(void)
{
    g_autoptr(TriRecording) recording = noise_recording(3, 30, 200);
    g_autoptr(GHashTable) states = played_states(recording, 1);
    g_autoptr(TriCursor) slow = tri_cursor_new(recording);
    g_autoptr(TriCursor) fast = tri_cursor_new(recording);
    uint64_t last = tri_recording_progress(recording).steps - 5, found = 0;
    while (tri_cursor_forward(slow) && tri_cursor_step(slow)->number <= last) {
        if (tri_cursor_step(slow)->event.code != TRI_EV_FREE)
            continue;
        g_assert_true(tri_cursor_forward_to(fast, last, is_free, nullptr));
        assert_at(fast, states, tri_cursor_step(slow)->number);
        found++;
    }
    g_assert_cmpuint(found, >, 10);
    g_assert_false(tri_cursor_forward_to(fast, last, is_free, nullptr));
    assert_at(fast, states, last);
}

static void test_a_step_shares_what_it_leaves_alone(void)
{
    struct tape tape = tape_new();
    PUT(&tape, 0, SPAN_NEW, 1, 1, 32, 8);
    PUT(&tape, 0, SPAN_NEW, 2, 1, 32, 8);
    PUT(&tape, 0, ALLOC, OBJECT(2, 1), 0x5);
    g_autoptr(TriRecording) recording = tape_recording(&tape);
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    tri_cursor_seek(cursor, 4);
    const struct tri_step *step = tri_cursor_step(cursor);
    g_assert_cmpuint(step->event.field[0], ==, OBJECT(2, 3));
    g_assert_cmpuint(step->event.field[1], ==, 1);
    g_assert_true(tri_state_span(step->before, 1) == tri_state_span(step->after, 1));
    g_assert_cmpint(tri_state_color(step->before, OBJECT(2, 1)), ==, TRI_COLOR_WHITE);
    g_assert_cmpint(tri_state_color(step->before, OBJECT(2, 3)), ==, TRI_COLOR_FREE);
    g_assert_cmpint(tri_state_color(step->after, OBJECT(2, 3)), ==, TRI_COLOR_WHITE);
}

/* ---- Streams that are still being written ---- */

#define WAIT_UNTIL(condition) \
    while (!(condition))      \
    g_usleep(1000)

static struct tri_recording *watch(int fd)
{
    g_autoptr(TriInput) input = tri_input_open_fd(fd, "live", nullptr, nullptr);
    struct tri_recording *recording = tri_recording_new(input, nullptr);
    tri_recording_index_in_background(recording);
    return recording;
}

static void follow(struct tape *tape, struct tri_recording *recording)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    g_assert_false(tri_cursor_forward(cursor));
    PUT(tape, 0, SPAN_NEW, 1, 1, 32, 8);
    PUT(tape, 0, ALLOC, OBJECT(1, 0), 1);
    tri_encoder_flush(tape->encoder);
    WAIT_UNTIL(tri_cursor_seek(cursor, UINT64_MAX) == 2);

    tape_name(tape, TRI_NAMED_OBJECT, OBJECT(1, 0), "late");
    tri_encoder_flush(tape->encoder);
    WAIT_UNTIL(tri_cursor_seek(cursor, 2) &&
               tri_state_name(tri_cursor_step(cursor)->after, TRI_NAMED_OBJECT, OBJECT(1, 0)));
    g_assert_cmpint(tri_cursor_step(cursor)->event.code, ==, TRI_EV_ALLOC);
    g_assert_true(tri_cursor_back(cursor));
}

static void assert_saves_whole(struct tri_recording *recording)
{
    g_autofree char *path = nullptr;
    close(g_file_open_tmp(nullptr, &path, nullptr));
    g_assert_true(tri_recording_save(recording, path, nullptr, nullptr));
    g_autoptr(GCancellable) cancelled = g_cancellable_new();
    g_cancellable_cancel(cancelled);
    g_assert_false(tri_recording_save(recording, path, cancelled, nullptr));

    g_autoptr(TriRecording) saved = tri_recording_load(path, nullptr);
    g_assert_null(tri_recording_problem(saved));
    g_assert_cmpuint(tri_recording_progress(saved).steps, ==,
                     tri_recording_progress(recording).steps);
    g_assert_cmpint(unlink(path), ==, 0);
}

static void test_follows_a_pipe_until_its_writer_dies(void)
{
    int ends[2];
    g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, nullptr));
    struct tape tape = tape_on(ends[1]);
    g_autoptr(TriRecording) recording = watch(ends[0]);
    follow(&tape, recording);
    g_assert_false(tri_recording_progress(recording).done);
    g_assert_cmpfloat(tri_recording_progress(recording).fraction, <, 0);
    assert_saves_whole(recording);

    close(ends[1]);
    WAIT_UNTIL(tri_recording_progress(recording).done);
    g_autoptr(GError) problem = tri_recording_problem(recording);
    g_assert_error(problem, TRI_READ_ERROR, TRI_READ_TRUNCATED);
    g_assert_cmpint(tri_encoder_finish(tape.encoder), ==, EBADF);
}

static void test_cancelling_hangs_up_a_pipe(void)
{
    int ends[2];
    g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, nullptr));
    struct tape tape = tape_on(ends[1]);
    g_autoptr(TriRecording) recording = watch(ends[0]);
    follow(&tape, recording);
    tri_recording_cancel(recording);
    GPollFD writer = {.fd = ends[1]};
    WAIT_UNTIL(g_poll(&writer, 1, 0) == 1);
    g_assert_cmpint(tri_encoder_finish(tape.encoder), ==, EPIPE);
    close(ends[1]);

    g_assert_true(tri_recording_progress(recording).done);
    g_assert_null(tri_recording_problem(recording));
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    g_assert_cmpuint(tri_cursor_seek(cursor, UINT64_MAX), ==, 2);
}

static bool ended_well(struct tri_recording *recording)
{
    bool done = tri_recording_progress(recording).done;
    g_autoptr(GError) problem = tri_recording_problem(recording);
    return done && !problem;
}

static void test_follows_a_growing_file(void)
{
    struct tape tape = tape_new();
    g_autoptr(TriRecording) recording = watch(dup(tape.fd));
    follow(&tape, recording);
    PUT(&tape, 0, SPAN_FREE, 1);
    g_assert_cmpint(tri_encoder_finish(tape.encoder), ==, 0);
    close(tape.fd);
    WAIT_UNTIL(tri_recording_progress(recording).steps == 3 && ended_well(recording));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/cursor/steps-both-ways", test_steps_both_ways);
    g_test_add_func("/cursor/seeks-from-several-threads", test_seeks_from_several_threads);
    g_test_add_func("/cursor/runs-to-what-passes-a-sieve", test_runs_to_what_passes_a_sieve);
    g_test_add_func("/cursor/a-step-shares-what-it-leaves-alone",
                    test_a_step_shares_what_it_leaves_alone);
    g_test_add_func("/live/follows-a-pipe-until-its-writer-dies",
                    test_follows_a_pipe_until_its_writer_dies);
    g_test_add_func("/live/cancelling-hangs-up-a-pipe", test_cancelling_hangs_up_a_pipe);
    g_test_add_func("/live/follows-a-growing-file", test_follows_a_growing_file);
    return g_test_run();
}
