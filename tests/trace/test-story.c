/* tests/trace/test-story.c: labels, the text form, narration, searches and histories. */
#include "tests/trace/tape.h"
#include "trace/story/glossary.h"
#include "trace/story/history.h"
#include "trace/story/label.h"
#include "trace/story/narration.h"
#include "trace/story/search.h"
#include "trace/story/text.h"

#define A OBJECT(1, 0)
#define C OBJECT(1, 1)
#define X OBJECT(1, 2)

/* G1 takes the only pointer to C out of A, and then drops its copy. X is garbage throughout. */
struct theft {
    struct tri_recording *recording;
    uint64_t ready, pause, shade_a, root_done, steal, barrier, store, blacken_a, shade_c,
        flush_done;
    uint64_t retry, drop, off, free_x, swept;
};

static void set_up_heap(struct tape *tape, const char *setting)
{
    tape_setting(tape, "procs=2");
    tape_setting(tape, "detail=graph");
    tape_setting(tape, "marker=object");
    tape_setting(tape, setting);
    PUT(tape, 0, SPAN_NEW, 1, 1, 32, 8);
    PUT(tape, 0, ALLOC, A, 0x7);
    tape_name(tape, TRI_NAMED_OBJECT, A, "A");
    tape_name(tape, TRI_NAMED_OBJECT, C, "C");
    tape_name(tape, TRI_NAMED_OBJECT, X, "X");
    tape_name(tape, TRI_NAMED_FIELD, 0, "f");
    tape_name(tape, TRI_NAMED_GLOBAL, 0, "cfg");
    tape_name(tape, TRI_NAMED_G, 5, "G1");
    tape_name(tape, TRI_NAMED_ROOT, UINT64_C(5) << 32, "r");
    PUT(tape, 0, GLOBALS, 0, 1);
    PUT(tape, 0, STORE, A, 0, C);
    PUT(tape, 0, GLOBAL, 0, A);
    PUT(tape, 0, G_CREATE, 5, TRI_G_PROGRAM, 0);
    PUT(tape, 1, G_START, 5);
}

static struct theft record_theft(const char *setting, bool barrier)
{
    struct tape tape = tape_new(), *t = &tape;
    struct theft theft;
    set_up_heap(t, setting);
    theft.ready = PUT(t, 0, READY, 0);
    theft.pause = PUT(t, 0, PAUSE_BEGIN, TRI_PAUSE_SWEEP_TERMINATION);
    PUT(t, 0, CYCLE_BEGIN, 1, TRI_TRIGGER_FORCED);
    PUT(t, 0, PHASE, TRI_PHASE_MARK);
    PUT(t, 0, PAUSE_END, 0);
    PUT(t, 0, ROOT_BEGIN, 0, TRI_ROOT_STACK, 5, 1);
    PUT(t, 0, ROOT_END, 0);
    PUT(t, 0, ROOT_BEGIN, 1, TRI_ROOT_GLOBALS, 0, 1);
    theft.shade_a = PUT(t, 0, SHADE, A, 1);
    PUT(t, 0, WORKBUFS, 0, 1, 2);
    PUT(t, 0, PUSH, A, 0, 1);
    theft.root_done = PUT(t, 0, ROOT_END, 8);
    theft.steal = PUT(t, 1, STACK_SLOT, 5, 0, C);
    theft.barrier = PUT(t, 1, BARRIER, barrier ? C : 0, 0);
    theft.store = PUT(t, 1, STORE, A, 0, 0);
    PUT(t, 0, POP, A, 0, 1);
    PUT(t, 0, SCAN_OBJECT, A);
    theft.blacken_a = PUT(t, 0, BLACKEN, A, 1);
    PUT(t, 0, EDGE, 2, TRI_EDGE_BLOCKED);
    PUT(t, 1, FLUSH, 1, TRI_FLUSH_RAGGED, 2);
    theft.shade_c = PUT(t, 1, SHADE, C, 1);
    PUT(t, 1, PUSH, C, 0, 3);
    theft.flush_done = PUT(t, 1, FLUSH_END, 1);
    PUT(t, 1, PUBLISH, 1, 3, TRI_PUBLISH_DISPOSE);
    PUT(t, 1, RAGGED_VISIT, 1, true);
    theft.retry = PUT(t, 0, EDGE, 2, TRI_EDGE_FLUSHED);
    theft.drop = PUT(t, 1, STACK_SLOT, 5, 0, 0);
    PUT(t, 0, TAKE, 0, 3);
    PUT(t, 0, POP, C, 0, 3);
    PUT(t, 0, BLACKEN, C, 1);
    theft.off = PUT(t, 0, PHASE, TRI_PHASE_OFF);
    PUT(t, 0, SWEEP_SPAN, 1, TRI_SWEEP_FORCED);
    theft.free_x = PUT(t, 0, FREE, X, 1);
    theft.swept = PUT(t, 0, SWEPT, 1, 2);
    theft.recording = tape_recording(t);
    return theft;
}

static void set_up(struct theft *theft, [[maybe_unused]] const void *data)
{
    *theft = record_theft("without=", true);
}

static void tear_down(struct theft *theft, [[maybe_unused]] const void *data)
{
    tri_recording_unref(theft->recording);
}

static struct tri_narration told(struct tri_recording *recording, uint64_t step)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    struct tri_narration narration;
    tri_cursor_seek(cursor, step);
    tri_narrate(tri_cursor_step(cursor), &narration);
    return narration;
}

/* Functions, since the text of a returned struct would not outlive a macro's first statement. */
static void assert_contains(const char *text, const char *part)
{
    g_assert_cmpstr(strstr(text, part) ? part : text, ==, part);
}

static void assert_label(struct tri_label label, const char *text)
{
    g_assert_cmpstr(label.text, ==, text);
}

static void assert_told(struct tri_recording *recording, uint64_t step, const char *headline,
                        const char *part_of_reason)
{
    struct tri_narration narration = told(recording, step);
    g_assert_cmpstr(narration.headline, ==, headline);
    assert_contains(narration.reason, part_of_reason);
}

static void test_tells_with_names(struct theft *theft, [[maybe_unused]] const void *data)
{
    struct tri_recording *recording = theft->recording;
    assert_told(recording, 2, "P0 allocates 1:0.", "white");
    assert_told(recording, 4, "P0 allocates X.", "white");
    assert_told(recording, theft->shade_a, "P0 follows cfg and marks A.", "A turns gray");
    assert_told(recording, theft->steal, "G1 sets r on its stack to C.", "counts as scanned");
    assert_told(recording, theft->store, "G1 clears A.f, which pointed to C.",
                "barrier buffer has it");
    assert_told(recording, theft->shade_c,
                "P1 marks C, the old pointer that P1's barrier recorded.", "C turns gray");
    assert_told(recording, theft->retry, "P0 finds that work was published, so this round fails.",
                "P1 published C");
    assert_told(recording, theft->free_x, "X is freed.", "the program cannot either");
}

static void test_claims_no_mechanism_that_is_missing(void)
{
    struct theft knocked_out = record_theft("without=deletion-barrier", false);
    assert_contains(told(knocked_out.recording, knocked_out.pause + 2).reason,
                    "but not the one it overwrites");
    assert_contains(told(knocked_out.recording, knocked_out.store).reason, "it is lost");
    assert_contains(told(knocked_out.recording, knocked_out.free_x).reason, "takes it for garbage");
    tear_down(&knocked_out, nullptr);

    struct theft rescanning = record_theft("stacks=rescan-dirty", false);
    assert_contains(told(rescanning.recording, rescanning.store).reason, "the rescan will find it");
    tear_down(&rescanning, nullptr);
}

static void assert_sentence(const char *text)
{
    g_assert_true(g_utf8_validate(text, -1, nullptr));
    g_assert_true(g_str_has_suffix(text, ".") || g_str_has_suffix(text, "?"));
    g_assert_null(strstr(text, "(null)"));
}

static struct tri_recording *noise_recording(unsigned events)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(events);
    struct tape tape = tape_new();
    tape_put_noise(&tape, random, events);
    return tape_recording(&tape);
}

static void test_tells_every_kind_of_step(void)
{
    g_autoptr(TriRecording) recording = noise_recording(60000);
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    g_autoptr(GHashTable) told_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    bool seen[TRI_EVENT_CODES] = {};
    do {
        const struct tri_step *step = tri_cursor_step(cursor);
        struct tri_narration narration;
        tri_narrate(step, &narration);
        seen[step->event.code] = true;
        if (step->event.code == TRI_EV_NOTE)
            continue;
        assert_sentence(narration.headline);
        assert_sentence(narration.reason);
        /* A kind of step that a teller forgot would be told as some other kind. */
        void *kind = (void *)&tri_event_specs[step->event.code];
        g_assert_true((g_hash_table_lookup(told_of, narration.headline) ?: kind) == kind);
        g_hash_table_insert(told_of, g_strdup(narration.headline), kind);
    } while (tri_cursor_forward(cursor));
    for (unsigned code = 1; code < TRI_EVENT_CODES; code++)
        g_assert_cmpint(seen[code], ==, tri_event_specs[code].flags & TRI_EVENT_STEP);
}

static void test_prints_a_line_a_step(struct theft *theft, [[maybe_unused]] const void *data)
{
    g_autoptr(TriPlayer) player =
        tri_player_new(tri_recording_input(theft->recording), nullptr, nullptr);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    g_assert_true(tri_print_steps(player, theft->shade_a, theft->steal, out));
    fclose(out);
    g_assert_cmpstr(text, ==,
                    "15 230ns P0 shade object=A; workbufs p=0 primary=1 secondary=2\n"
                    "16 230ns P0 push object=A oblet=0 workbuf=1; root-end work=8\n"
                    "17 230ns P1 stack-slot g=G1 slot=0 target=C\n");
    free(text);
}

static void test_labels(struct theft *theft, [[maybe_unused]] const void *data)
{
    assert_label(tri_label_bytes(1023), "1023 B");
    assert_label(tri_label_bytes(7 << 19), "3.5 MiB");
    assert_label(tri_label_bytes((1 << 20) - 1), "1 MiB");
    assert_label(tri_label_time(65400), "65.4 µs");
    assert_label(tri_label_time(UINT64_C(7200000000000)), "7200 s");
    assert_label(tri_label_count(1002003), "1,002,003");

    g_autoptr(TriCursor) cursor = tri_cursor_new(theft->recording);
    tri_cursor_seek(cursor, theft->ready);
    const struct tri_state *state = tri_cursor_step(cursor)->after;
    g_assert_cmpuint(tri_object_by_label(state, "C"), ==, C);
    g_assert_cmpuint(tri_object_by_label(state, "7:9"), ==, OBJECT(7, 9));
    g_assert_cmpuint(tri_object_by_label(state, "7:1024"), ==, 0);
    g_assert_cmpuint(tri_object_by_label(state, ""), ==, 0);
}

static void test_glossary(void)
{
    for (size_t i = 0; i < tri_glossary_size; i++) {
        g_assert_true(tri_glossary_find(tri_glossary[i].key) == &tri_glossary[i]);
        assert_sentence(tri_glossary[i].meaning);
    }
    for (size_t node = 0; node < tri_node_words.count; node++) {
        g_autofree char *key = g_strconcat("node-", tri_node_words.word[node], nullptr);
        g_assert_nonnull(tri_glossary_find(key));
    }
    g_assert_nonnull(tri_glossary_find("Floating Garbage"));
    g_assert_null(tri_glossary_find("nursery"));
}

/* ---- Searching ---- */

#define STOP(from, direction, ...) \
    tri_search_stop(theft->recording, from, direction, &(struct tri_query){__VA_ARGS__}, 1, nullptr)

static void test_strides(struct theft *theft, [[maybe_unused]] const void *data)
{
    uint64_t ends[] = {theft->shade_a - 2, theft->root_done,     theft->steal,     theft->store,
                       theft->blacken_a,   theft->blacken_a + 1, theft->flush_done};
    for (size_t i = 1; i < G_N_ELEMENTS(ends); i++) {
        g_assert_cmpuint(STOP(ends[i - 1], TRI_FORWARD, .match = TRI_MATCH_ACTION), ==, ends[i]);
        g_assert_cmpuint(STOP(ends[i], TRI_BACKWARD, .match = TRI_MATCH_ACTION), ==, ends[i - 1]);
    }
    g_assert_cmpuint(STOP(theft->off, TRI_FORWARD, .match = TRI_MATCH_ACTION), ==, theft->swept);
    g_assert_cmpuint(STOP(theft->store, TRI_FORWARD, .match = TRI_MATCH_STAGE), ==, theft->off);
    g_assert_cmpuint(STOP(theft->store, TRI_BACKWARD, .match = TRI_MATCH_STAGE), ==,
                     theft->pause + 3);
    g_assert_cmpuint(STOP(theft->store, TRI_BACKWARD, .match = TRI_MATCH_CYCLE), ==, theft->pause);
    g_assert_cmpuint(STOP(theft->pause, TRI_BACKWARD, .match = TRI_MATCH_CYCLE), ==, 0);
    g_assert_cmpuint(STOP(theft->pause, TRI_FORWARD, .match = TRI_MATCH_CYCLE), ==, theft->swept);
    g_assert_cmpuint(STOP(0, TRI_FORWARD, .one_p = true, .p = 1), ==, theft->steal);
    g_assert_cmpuint(STOP(theft->ready, TRI_FORWARD, .g = 5), ==, theft->shade_a - 2);
}

static void test_breakpoints_and_text(struct theft *theft, [[maybe_unused]] const void *data)
{
    g_assert_cmpuint(STOP(theft->ready, TRI_FORWARD, .match = TRI_MATCH_COLOR, .which = C), ==,
                     theft->barrier);
    g_assert_cmpuint(STOP(theft->barrier, TRI_FORWARD, .match = TRI_MATCH_COLOR, .which = C), ==,
                     theft->shade_c);
    g_assert_cmpuint(STOP(0, TRI_FORWARD, .match = TRI_MATCH_BARRIER), ==, theft->barrier);
    g_assert_cmpuint(STOP(0, TRI_FORWARD, .match = TRI_MATCH_BARRIER, .which = A), ==,
                     theft->swept);
    g_assert_cmpuint(STOP(0, TRI_FORWARD, .match = TRI_MATCH_NODE, .which = TRI_NODE_CHECK), ==,
                     theft->retry);
    g_assert_cmpuint(STOP(0, TRI_FORWARD, .match = TRI_MATCH_EDGE, .which = TRI_EDGE_FLUSHED), ==,
                     theft->retry);
    g_assert_cmpuint(STOP(0, TRI_FORWARD, .match = TRI_MATCH_PAUSE), ==, theft->pause);
    g_assert_cmpuint(STOP(0, TRI_FORWARD, .text = " a.F  CLEARS"), ==, theft->store);
    g_assert_cmpuint(STOP(0, TRI_FORWARD, .topics = 1 << TRI_TOPIC_BARRIER), ==, theft->barrier);

    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_cancellable_cancel(cancel);
    g_assert_cmpuint(
        tri_search_stop(theft->recording, 3, TRI_FORWARD, &(struct tri_query){}, 1, cancel), ==, 3);
}

static void test_searches_agree_with_stepping(void)
{
    enum { MOST = 40000 };
    g_autoptr(TriRecording) recording = noise_recording(200000);
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    struct tri_query query = {.match = TRI_MATCH_EVENT, .which = TRI_EV_FREE};
    g_autofree uint64_t *forward = g_new(uint64_t, MOST), *backward = g_new(uint64_t, MOST);
    size_t count = tri_search(recording, 0, TRI_FORWARD, &query, 1, forward, MOST, nullptr),
           seen = 0;
    g_assert_cmpuint(
        tri_search(recording, UINT64_MAX, TRI_BACKWARD, &query, 1, backward, MOST, nullptr), ==,
        count);
    for (size_t i = 0; i < count; i++)
        g_assert_cmpuint(forward[i], ==, backward[count - 1 - i]);
    while (seen < count && tri_cursor_forward(cursor))
        if (tri_cursor_step(cursor)->event.code == TRI_EV_FREE)
            g_assert_cmpuint(tri_cursor_step(cursor)->number, ==, forward[seen++]);
    g_assert_cmpuint(seen, >, 1000);
    g_assert_cmpuint(count, <, MOST);
}

/* ---- Histories ---- */

static const struct tri_history_line *line(const GArray *lines, guint index)
{
    g_assert_cmpuint(index, <, lines->len);
    return &g_array_index(lines, struct tri_history_line, index);
}

static void test_why_this_color(struct theft *theft, [[maybe_unused]] const void *data)
{
    g_autoptr(TriHistory) gray = tri_history_new(theft->recording, theft->retry, C, nullptr);
    g_assert_cmpint(gray->color, ==, TRI_COLOR_GRAY);
    g_assert_cmpuint(line(gray->why_color, 1)->step, ==, theft->shade_c);
    g_assert_cmpstr(line(gray->why_color, 2)->text, ==,
                    "It waits in a workbuf on the global list.");
    g_assert_cmpstr(line(gray->path, 0)->text, ==, "G1's r → C");
    g_assert_false(gray->floating);
    g_assert_true(gray->complete);
    uint64_t steps[] = {
        3, 5, theft->steal, theft->barrier, theft->store, theft->shade_c, theft->flush_done};
    g_assert_cmpuint(gray->events->len, ==, G_N_ELEMENTS(steps));
    for (guint i = 0; i < G_N_ELEMENTS(steps); i++)
        g_assert_cmpuint(line(gray->events, i)->step, ==, steps[i]);

    g_autoptr(TriHistory) pending = tri_history_new(theft->recording, theft->store, C, nullptr);
    g_assert_cmpuint(line(pending->why_color, 1)->step, ==, theft->barrier);
}

static void test_why_it_survived(struct theft *theft, [[maybe_unused]] const void *data)
{
    g_autoptr(TriHistory) held = tri_history_new(theft->recording, theft->ready, C, nullptr);
    g_assert_cmpstr(line(held->path, 0)->text, ==, "cfg → A");
    g_assert_cmpstr(line(held->path, 1)->text, ==, "A.f → C");

    g_autoptr(TriHistory) floating = tri_history_new(theft->recording, theft->off, C, nullptr);
    g_assert_true(floating->floating);
    assert_contains(line(floating->why_alive, 0)->text, "the barrier had it marked");
    g_assert_cmpuint(line(floating->why_alive, 1)->step, ==, theft->shade_c);

    g_autoptr(TriHistory) doomed = tri_history_new(theft->recording, theft->off, X, nullptr);
    assert_contains(line(doomed->why_alive, 0)->text, "will be freed when its span is swept");
    g_autoptr(TriHistory) freed = tri_history_new(theft->recording, theft->swept, X, nullptr);
    g_assert_cmpstr(line(freed->why_color, 1)->text, ==, "X is freed.");
}

static void test_history_of_nonsense(void)
{
    g_autoptr(TriRecording) recording = noise_recording(20000);
    for (uint64_t step = 0; step < 20000; step += 331) {
        g_autoptr(TriHistory) history =
            tri_history_new(recording, step, OBJECT(step % 7, step % 3), nullptr);
        assert_sentence(line(history->why_color, 0)->text);
        assert_sentence(line(history->why_alive, 0)->text);
        for (guint i = 0; i < history->events->len; i++)
            g_assert_cmpuint(line(history->events, i)->step, <=, step);
    }
}

#define ADD(path, test) g_test_add(path, struct theft, nullptr, set_up, test, tear_down)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    ADD("/narration/tells-with-names", test_tells_with_names);
    g_test_add_func("/narration/claims-no-mechanism-that-is-missing",
                    test_claims_no_mechanism_that_is_missing);
    g_test_add_func("/narration/tells-every-kind-of-step", test_tells_every_kind_of_step);
    ADD("/text/prints-a-line-a-step", test_prints_a_line_a_step);
    ADD("/text/labels", test_labels);
    g_test_add_func("/text/glossary", test_glossary);
    ADD("/search/strides", test_strides);
    ADD("/search/breakpoints-and-text", test_breakpoints_and_text);
    g_test_add_func("/search/agrees-with-stepping", test_searches_agree_with_stepping);
    ADD("/history/why-this-color", test_why_this_color);
    ADD("/history/why-it-survived", test_why_it_survived);
    g_test_add_func("/history/of-nonsense", test_history_of_nonsense);
    return g_test_run();
}
