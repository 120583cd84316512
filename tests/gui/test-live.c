/* tests/gui/test-live.c: watching a program while it runs. */
#include "tests/gui/driver.h"

#include <glib/gstdio.h>

#include "trace/write/encoder.h"

static gint64 file_size(const char *path)
{
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    return status.st_size;
}

static pid_t ticker_pid(const char *pulse)
{
    g_autofree char *text = nullptr;
    g_assert_true(g_file_get_contents(pulse, &text, nullptr, nullptr));
    return (pid_t)g_ascii_strtoll(text, nullptr, 10);
}

static gboolean is_stopped(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid), *text = nullptr;
    g_assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    return strstr(text, ") T ") != nullptr;
}

static void await_more_ticks(const char *pulse)
{
    gint64 size = file_size(pulse);
    AWAIT(file_size(pulse) > size + 60);
}

/* Returns the path of the ticker's file. */
static char *watch_ticker(void)
{
    char *pulse = write_file("pulse", "", 0);
    g_autoptr(TriJob) job = tri_job_new((const char *[]){"--", g_getenv("TICKER"), pulse, nullptr});
    open_window(nullptr);
    tri_window_run(window, job, "ticker");
    AWAIT(!tri_deck_incoming(deck) && find_label(window->banner, "is running"));
    AWAIT(file_size(pulse) > 0);
    return pulse;
}

static void test_follows_scrubs_back_and_saves(void)
{
    g_autofree char *pulse = watch_ticker(), *saved = test_path("seen.tri");
    uint64_t first = position();
    AWAIT(position() > first);

    press("Left");
    uint64_t stayed = position(), steps = deck->sides[0]->progress.steps;
    AWAIT(deck->sides[0]->progress.steps > steps);
    g_assert_cmpuint(position(), ==, stayed);
    press("End");
    uint64_t seen = position();
    AWAIT(position() > seen);

    press("ctrl+s");
    choose_file(saved);
    AWAIT(!window->saving);
    g_autoptr(TriRecording) copy = tri_recording_load(saved, nullptr);
    g_assert_cmpuint(tri_recording_progress(copy).steps, >=, seen);

    g_remove(pulse);
    await_recording();
    AWAIT(!tri_process_is_running(deck->sides[0]->process));
    g_assert_null(tri_banner_text(window->banner));
}

static void test_holds_and_closing_releases(void)
{
    g_autofree char *pulse = watch_ticker();
    pid_t pid = ticker_pid(pulse);
    press("h");
    AWAIT(is_stopped(pid));
    g_assert_nonnull(find_label(window->banner, "is held"));
    press("h");
    AWAIT(!is_stopped(pid));

    press("h");
    AWAIT(is_stopped(pid));
    press("ctrl+q");
    AWAIT(!window);
    await_more_ticks(pulse);
    g_remove(pulse);
}

static void test_stopping_spares_the_program(void)
{
    g_autofree char *pulse = watch_ticker();
    press("ctrl+period");
    AWAIT(find_label(window->banner, "Reading was stopped"));
    await_more_ticks(pulse);
    g_remove(pulse);
}

static void test_analyses_while_running(void)
{
    g_autofree char *pulse = watch_ticker();
    press("F8");
    AWAIT(find_label(window->stage->report, "Collector CPU"));
    g_assert_nonnull(find_label(window->stage->report, "Update"));
    g_remove(pulse);
    await_recording();
    AWAIT(!find_label(window->stage->report, "Update"));
}

static void test_death_leaves_the_recording(void)
{
    g_autofree char *pulse = watch_ticker();
    uint64_t seen = position();
    kill(ticker_pid(pulse), SIGKILL);
    AWAIT(find_label(window->banner, "The program was ended by a signal"));
    press("End Left");
    g_assert_cmpuint(position() + 1, >=, seen);
}

static void test_follows_a_pipe(void)
{
    g_autofree char *pulse = write_file("pulse", "", 0);
    const char *argv[] = {g_getenv("TRICOLOR"), "run", "-o",   "-", "--",
                          g_getenv("TICKER"),   pulse, nullptr};
    int stream;
    g_assert_true(g_spawn_async_with_pipes(nullptr, (char **)argv, nullptr, G_SPAWN_DEFAULT,
                                           nullptr, nullptr, nullptr, nullptr, &stream, nullptr,
                                           nullptr));
    dup2(stream, STDIN_FILENO);
    close(stream);
    start_window("-");
    AWAIT(find_label(window->banner, "is running"));
    press("h");
    g_assert_nonnull(find_label(window->banner, "is held"));
    uint64_t held_at = position();
    press("h");
    AWAIT(position() > held_at);

    g_remove(pulse);
    await_recording();
    g_assert_cmpuint(position(), ==, deck->sides[0]->progress.steps);
    g_assert_null(deck->sides[0]->problem);
}

static void add_event(struct tri_encoder *encoder, enum tri_event_code code)
{
    tri_encoder_add(encoder, &(struct tri_event){.code = code});
}

/* The window opens while a large heap is still being rebuilt. */
static void test_plays_a_dump_from_its_marking(void)
{
    int ends[2];
    g_assert_cmpint(pipe(ends), ==, 0);
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    struct tri_encoder *encoder = tri_encoder_new(ends[1]);
    static const char driver[] = "driver=threaded";
    tri_encoder_add(encoder,
                    &(struct tri_event){TRI_EV_SETTING, TRI_NO_P, 0, {sizeof driver - 1}, driver});
    add_event(encoder, TRI_EV_SWEEP_DONE);
    add_event(encoder, TRI_EV_REENACTMENT);
    tri_encoder_flush(encoder);
    start_window("-");
    AWAIT(deck->sides[0]);
    g_assert_false(deck->playing);

    add_event(encoder, TRI_EV_READY);
    for (int i = 0; i < 100; i++)
        add_event(encoder, TRI_EV_SWEEP_DONE);
    tri_encoder_finish(encoder);
    close(ends[1]);
    AWAIT(deck->playing);
    g_assert_cmpuint(position(), >=, 2);
}

static void test_run_dialog(void)
{
    open_window(nullptr);
    press("ctrl+n");
    AWAIT(dialog());
    press("Tab Tab Tab Tab ctrl+a"); /* size, collector, detail, Ps */
    enter("many");
    AWAIT(find_label(dialog(), "many"));
    press("ctrl+a");
    enter("3");
    AWAIT(!dialog());
    await_recording();
    g_assert_cmpstr(tri_document_title(deck->sides[0]), ==, "hello");
    g_assert_cmpint(step_on(0)->after->procs, ==, 3);
}

void add_live_tests(void)
{
    add_test("/live/follows-scrubs-back-and-saves", test_follows_scrubs_back_and_saves);
    add_test("/live/holds-and-closing-releases", test_holds_and_closing_releases);
    add_test("/live/stopping-spares-the-program", test_stopping_spares_the_program);
    add_test("/live/analyses-while-running", test_analyses_while_running);
    add_test("/live/death-leaves-the-recording", test_death_leaves_the_recording);
    add_test("/live/follows-a-pipe", test_follows_a_pipe);
    add_test("/live/plays-a-dump-from-its-marking", test_plays_a_dump_from_its_marking);
    add_test("/live/run-dialog", test_run_dialog);
}
