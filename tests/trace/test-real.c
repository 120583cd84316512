/* tests/trace/test-real.c: replay and narration, on what the collector and Go really wrote. */
#include "lessons/scenario.h"
#include "tests/trace/real.h"
#include "trace/story/label.h"
#include "trace/story/narration.h"

enum { LANDMARKS = 24, STEPS_BACK = 3 };

struct landmark {
    uint64_t step;
    const struct tri_state *before, *after;
    struct tri_narration narration;
};

static void assert_sentence(const struct tri_step *step)
{
    struct tri_narration narration;
    tri_narrate(step, &narration);
    if (step->event.code == TRI_EV_NOTE)
        return;
    g_autofree char *both = g_strconcat(narration.headline, " ", narration.reason, nullptr);
    static const char *const blunders[] = {"(null)", " g0.", " g0 ", " 0 B", " 0 ns", " none."};
    for (size_t i = 0; i < G_N_ELEMENTS(blunders); i++)
        if (strstr(both, blunders[i]))
            g_test_fail_printf("step %lu says: %s", step->number, both);
    g_assert_true(g_str_has_suffix(narration.headline, "."));
    g_assert_null(strstr(narration.headline, ". "));
    g_assert_cmpstr(narration.reason, !=, "");
}

/* The collector counts for itself what the replay derives from single events. */
static void assert_totals(const struct tri_step *step)
{
    const struct tri_state *state = step->after;
    if (step->event.code != TRI_EV_CYCLE_END || state->setup.detail == TRI_LEVEL_PHASES)
        return;
    g_assert_cmpuint(state->marked_objects, ==, state->pacer.totals.marked_objects);
    g_assert_cmpuint(state->marked_bytes, ==, state->pacer.totals.marked_bytes);
}

static void assert_arrives(struct tri_cursor *cursor, const struct landmark *landmark)
{
    const struct tri_step *step = tri_cursor_step(cursor);
    g_assert_cmpuint(step->number, ==, landmark->step);
    g_assert_true(tri_state_equal(step->before, landmark->before));
    g_assert_true(tri_state_equal(step->after, landmark->after));
    struct tri_narration narration;
    tri_narrate(step, &narration);
    g_assert_cmpstr(narration.headline, ==, landmark->narration.headline);
}

/* Steps through the recording, then comes to some of its steps again: by a seek, and backwards. */
static void check_recording(struct tri_recording *recording)
{
    struct tri_progress progress = tri_recording_progress(recording);
    g_autoptr(TriCursor) walker = tri_cursor_new(recording);
    g_autofree struct landmark *landmarks = g_new0(struct landmark, LANDMARKS + 1);
    size_t count = 0;
    while (tri_cursor_forward(walker)) {
        const struct tri_step *step = tri_cursor_step(walker);
        assert_totals(step);
        if (step->number >= progress.ready_step && (step->number < 3000 || step->number % 97 == 0))
            assert_sentence(step);
        if (step->number % (progress.steps / LANDMARKS + 1))
            continue;
        landmarks[count] = (struct landmark){.step = step->number,
                                             .before = tri_state_ref(step->before),
                                             .after = tri_state_ref(step->after)};
        tri_narrate(step, &landmarks[count++].narration);
    }
    g_assert_cmpuint(count, >, 0);

    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    for (size_t i = 0; i < count; i++) {
        const struct landmark *landmark = &landmarks[i % 2 ? i / 2 : count - 1 - i / 2];
        tri_cursor_seek(cursor, landmark->step);
        assert_arrives(cursor, landmark);
        for (uint64_t at = tri_cursor_seek(walker, landmark->step + STEPS_BACK);
             at > landmark->step; at--)
            g_assert_true(tri_cursor_back(walker));
        assert_arrives(walker, landmark);
        tri_state_unref(landmark->before);
        tri_state_unref(landmark->after);
    }
    tri_recording_unref(recording);
}

static void test_scenarios(void)
{
    g_auto(GStrv) names = tri_scenario_list_shipped();
    for (char **name = names; *name; name++)
        check_recording(real_scenario(*name, ""));
    check_recording(real_scenario(real_specials, ""));
    check_recording(real_scenario("deletion-barrier", "without=deletion-barrier"));
    check_recording(real_scenario("flushed-work", "without=flushed-work"));
}

static void test_collectors(void)
{
    static const char *const releases[] = {"0", "3", "5", "7", "8", "12", "24", "26"};
    for (size_t i = 0; i < G_N_ELEMENTS(releases); i++) {
        g_autofree char *settings =
            g_strdup_printf("collector=go1.%s seed=%zu", releases[i], i + 1);
        check_recording(real_scenario(TRI_FIRST_SCENARIO, settings));
    }
}

static void test_cache(gconstpointer settings)
{
    check_recording(real_cache(settings));
}

static void test_dump(void)
{
    check_recording(real_dump("seed=1"));
}

static void test_go_files(void)
{
    check_recording(real_go_file("go-log"));
    check_recording(real_go_file("go-trace"));
}

static bool says(struct tri_recording *recording, const char *headline)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    struct tri_narration narration = {};
    while (!g_str_equal(narration.headline, headline) && tri_cursor_forward(cursor))
        tri_narrate(tri_cursor_step(cursor), &narration);
    return g_str_equal(narration.headline, headline);
}

static void test_tells_fates(void)
{
    g_autoptr(TriRecording) lost = real_scenario("deletion-barrier", "without=deletion-barrier");
    g_assert_true(says(lost, "C is lost: it is reachable, but marking missed it."));
    g_assert_true(says(lost, "G1 uses C, which has been freed."));

    g_autoptr(TriRecording) specials = real_scenario(real_specials, "");
    g_assert_true(says(specials, "A is unmarked, but is revived for its finalizer."));
    g_assert_true(says(specials, "B is unmarked, so the weak pointers to it turn nil."));
    g_assert_true(says(specials, "D is unmarked, so its cleanup is queued."));
    g_assert_true(says(specials, "G2 is leaked."));
}

/* The file is never written again: every later release must read it. */
static void test_reads_format_1(void)
{
    g_autoptr(TriRecording) recording = tri_recording_load(FORMAT_1_FILE, nullptr);
    g_assert_nonnull(recording);
    g_assert_no_error(tri_recording_problem(recording));
    g_assert_true(says(recording, "P1 marks C, the old pointer that P1's barrier recorded."));
    g_autoptr(TriCursor) cursor = tri_cursor_new(recording);
    g_assert_cmpuint(tri_cursor_seek(cursor, UINT64_MAX), ==, 119);
    const struct tri_state *last = tri_cursor_step(cursor)->after;
    g_assert_cmpuint(last->objects, ==, 5);
    g_assert_cmpuint(last->freed_objects, ==, 2);
    g_assert_cmpuint(last->flow.round, ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/real/scenarios", test_scenarios);
    g_test_add_func("/real/collectors", test_collectors);
    g_test_add_data_func("/real/cache/stepped", "seed=1 procs=4", test_cache);
    g_test_add_data_func("/real/cache/threaded", "procs=2", test_cache);
    g_test_add_func("/real/heap-dump", test_dump);
    g_test_add_func("/real/go-files", test_go_files);
    g_test_add_func("/real/tells-fates", test_tells_fates);
    g_test_add_func("/real/reads-format-1", test_reads_format_1);
    return g_test_run();
}
