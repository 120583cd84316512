/* Reading gctrace logs. */
#include <glib-unix.h>
#include <unistd.h>

#include "tests/trace/go/digest.h"
#include "trace/read/spool.h"

#define TIMES "5%: 0.10+2.5+0.020 ms clock, 0.20+1.1/1.2/0.3+0.040 ms cpu, "
#define SIZES "8->9->4 MB, 10 MB goal, 1 MB stacks, 2 MB globals, 2 P"
#define LINE(cycle, start) "gc " #cycle " @" #start "s " TIMES SIZES

static struct digest *digest_text(const char *text)
{
    return digest_bytes(text, strlen(text));
}

static void test_cycle(void)
{
    g_autoptr(Digest) digest = digest_text(LINE(1, 0.050) "\n" LINE(2, 0.052) "\n");
    g_assert_no_error(digest->error);
    assert_event(digest, "stack_scan=1048576 globals_scan=2097152");
    assert_event(digest, "goal=10485760 trigger=8388608");
    assert_event(digest, "\n50000000 P-1 cycle-begin cycle=1 trigger=heap heap_live=8388608");
    assert_event(digest, "\n50100000 P-1 pause-end");
    assert_event(digest, "\n52620000 P-1 cycle-end cycle=1 heap_live=9437184 marked_bytes=4194304 "
                         "marked_objects=0 scan_work=0 assist_ns=1100000 dedicated_ns=1200000 "
                         "fractional_ns=0 idle_ns=300000");
    /* Its start was cut to a millisecond that lies inside the first cycle. */
    assert_event(digest, "\n52620000 P-1 cycle-begin cycle=2");
    assert_event(digest, "heap_live=4194304 allocated=14680064");
    g_assert_cmpuint(digest->pause_ns, ==, 240000);
    g_assert_cmpint(digest->procs, ==, 2);
}

static void test_as_collected(void)
{
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", "  \n\n"},
        {"\n", "\\n\",\"stream\":\"stderr\"},{\"log\":\""},
        {"\n", "\033[0m\nscan: total 1+2+0=3 objs\npacer: sweep done\ngc is slow\n"},
        {"gc ", "Nov 03 09:14:00 host orders[812]: gc "},
        {"gc ", "no newline 12gc "},
        {">", "\\u003e"},
        {">", "\\\\u003E"},
        {">", "&gt;"},
        {"+", "\\u002B"},
        {"/", "\\/"},
        {" ", "\xc2\xa0"},
        {" ", "  "},
        {"cpu, ", "cpu,\n    "},
        {"%:", "% (checking for goroutine leaks):"},
        {"globals, ", "globals, 7 MB something new, "},
    };
    const char *clean = LINE(1, 0.050) "\n" LINE(2, 0.070) " (forced)\n" LINE(3, 0.090) "\n";
    g_autoptr(Digest) expected = digest_text(clean);
    g_assert_cmpuint(expected->triggers[TRI_TRIGGER_FORCED], ==, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new(clean);
        g_string_replace(text, changes[i][0], changes[i][1], 0);
        g_autoptr(Digest) digest = digest_text(text->str);
        g_assert_no_error(digest->error);
        g_assert_cmpstr(digest->events->str, ==, expected->events->str);
    }
    g_autoptr(Digest) newest_first =
        digest_text(LINE(3, 0.090) "\n" LINE(2, 0.070) " (forced)\n" LINE(1, 0.050));
    g_assert_cmpstr(newest_first->events->str, ==, expected->events->str);
}

static void test_old_and_odd_lines(void)
{
    g_autoptr(Digest) digest = digest_text(
        "GC forced\n"
        "gc 900 @86400.000s 0%: 0+0+3 ms clock, 0+0/0/0+12 ms cpu, 7->7->4 MB, 7 MB goal, 4 P\n"
        "gc 901 @86401.000s " TIMES "7->7->4 MB, 8796093022207 MB goal, 64 P (forced)\n");
    g_assert_no_error(digest->error);
    assert_event(digest, "ready cycles=899");
    assert_event(digest, "\n0 P-1 cycle-begin cycle=900 trigger=time");
    assert_event(digest, "\n1000000000 P-1 cycle-begin cycle=901 trigger=forced");
    assert_event(digest, " goal=none");
    g_assert_cmpint(digest->procs, ==, 64);
}

/* The runtime writes each of these pieces by itself. */
static void test_torn_anywhere(void)
{
    g_auto(GStrv) pieces = g_strsplit(
        "gc |2| @|0.070|s |5|%|: |0.10|+|2.5|+|0.020| ms clock, |0.20|+|1.1|/|1.2|/|0.3|+|0.040|"
        " ms cpu, |8|->|9|->|4| MB, |10| MB goal, |1| MB stacks, |2| MB globals, |2| P| (forced)",
        "|", -1);
    const char *const intruders[] = {"2027/01/04 order 7\n", "7\n", "{\"level\":1}\n"};
    for (size_t n = 0; n < G_N_ELEMENTS(intruders); n++) {
        for (guint tear = 1; pieces[tear]; tear++) {
            g_autoptr(GString) text = g_string_new(LINE(1, 0.050) "\n");
            for (guint i = 0; pieces[i]; i++)
                g_string_append_printf(text, "%s%s", i == tear ? intruders[n] : "", pieces[i]);
            g_string_append(text, "\n" LINE(3, 0.090) "\n");
            g_autoptr(Digest) digest = digest_text(text->str);
            if (digest->cycles != 2 || digest->left_out[TRI_GAP_UNREADABLE] != 1)
                g_error("misread: %s", text->str);
        }
    }
}

static void test_gaps(void)
{
    g_autoptr(Digest) missing = digest_text(LINE(1, 0.050) "\n" LINE(9, 0.900) "\n");
    g_assert_cmpuint(missing->left_out[TRI_GAP_MISSING], ==, 7);

    g_autoptr(Digest) restarted = digest_text(LINE(1, 0.050) "\n" LINE(2, 1.000) "\n" LINE(
        1, 0.050) "\n" LINE(2, 0.070) "\n" LINE(3, 2.000) "\n");
    g_assert_cmpuint(restarted->cycles, ==, 5);
    g_assert_cmpuint(restarted->gaps[TRI_GAP_RESTART], ==, 1);
    g_assert_cmpuint(restarted->gaps[TRI_GAP_INTERLEAVED], ==, 0);
    assert_event(restarted, "\n1052620000 P-1 cycle-begin cycle=1");

    g_autoptr(GString) mixed = g_string_new("");
    for (int i = 0; i < 10; i++)
        g_string_append_printf(mixed, "a | gc %d @%d.000s %s\nb | gc %d @%d.000s %s\n", 1 + i,
                               1 + i, TIMES SIZES, 500 + i, 9000 + i, TIMES SIZES);
    g_autoptr(Digest) interleaved = digest_text(mixed->str);
    g_assert_cmpuint(interleaved->cycles, ==, 20);
    g_assert_cmpuint(interleaved->gaps[TRI_GAP_INTERLEAVED], >=, 17);
}

static void test_cut_short(void)
{
    const char *text = LINE(1, 0.050) "\n" LINE(2, 0.070);
    size_t first = strlen(LINE(1, 0.050) "\n");
    for (size_t size = first + strlen("gc 2"); size < strlen(text); size++) {
        g_autoptr(Digest) digest = digest_bytes(text, size);
        g_assert_cmpuint(digest->cycles, ==, 1);
        g_assert_cmpuint(digest->left_out[TRI_GAP_UNREADABLE], ==, 1);
        assert_problem(digest, TRI_READ_TRUNCATED, "the last line is cut short");
    }
}

static void test_refusals(void)
{
    g_autoptr(Digest) old = digest_text(
        "gc 1 @0.010s 1%: 0.1+0.2+0.3+0.4+0.5 ms clock, 0.1+0.2+0+0/0.1/0.2+0.5 ms cpu, "
        "4->4->1 MB, 4 MB goal, 4 P\n");
    assert_problem(old, TRI_READ_UNKNOWN, "Go 1.5");
    g_autoptr(Digest) wide = digest_text("gc 1 @0.010s " TIMES "7->7->4 MB, 7 MB goal, 5000 P\n");
    assert_problem(wide, TRI_READ_TOO_BIG, "1024 Ps");
}

static void send(int fd, const char *text)
{
    g_assert_true(tri_write_all(fd, text, strlen(text)));
}

static void await_cycle(struct tri_player *player, uint64_t cycle, enum tri_trigger trigger)
{
    const struct tri_event *event;
    do {
        event = tri_player_next(player);
        g_assert_nonnull(event);
    } while (event->code != TRI_EV_CYCLE_END);
    g_assert_cmpuint(event->field[0], ==, cycle);
    g_assert_cmpint(tri_player_state(player)->trigger, ==, trigger);
}

/* Each cycle is read while the pipe is open and silent, wherever the writes divide the text. */
static void test_live(void)
{
    int ends[2];
    g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, nullptr));
    send(ends[1], "starting\n" LINE(1, 0.050) "\n");
    g_autoptr(TriInput) input = tri_input_open_fd(ends[0], "test", nullptr, nullptr);
    g_autoptr(TriInput) events = tri_go_import(input, nullptr, nullptr);
    g_assert_true(tri_input_is_pipe(events));
    g_autoptr(TriPlayer) player = tri_player_new(events, nullptr, nullptr);
    await_cycle(player, 1, TRI_TRIGGER_HEAP);

    g_autofree char *rest = g_strdup("");
    for (size_t cycle = 2; cycle < 150; cycle++) {
        g_autofree char *next =
            g_strdup_printf("GC forced\ngc %zu @1.000s %s\n", cycle, TIMES SIZES);
        size_t split = cycle % strlen(next);
        g_autofree char *text = g_strdup_printf("%s%.*s", rest, (int)split, next);
        send(ends[1], text);
        if (cycle > 2)
            await_cycle(player, cycle - 1, TRI_TRIGGER_TIME);
        g_free(rest);
        rest = g_strdup(next + split);
    }
    /* The converter is still waiting for more, and must not keep us from closing. */
    g_clear_pointer(&player, tri_player_free);
    g_clear_pointer(&events, tri_input_unref);
    close(ends[1]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/gctrace/cycle", test_cycle);
    g_test_add_func("/gctrace/as-collected", test_as_collected);
    g_test_add_func("/gctrace/old-and-odd-lines", test_old_and_odd_lines);
    g_test_add_func("/gctrace/torn-anywhere", test_torn_anywhere);
    g_test_add_func("/gctrace/gaps", test_gaps);
    g_test_add_func("/gctrace/cut-short", test_cut_short);
    g_test_add_func("/gctrace/refusals", test_refusals);
    g_test_add_func("/gctrace/live", test_live);
    return g_test_run();
}
