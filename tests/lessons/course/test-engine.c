/* Lessons as a teacher writes them, rightly and wrongly, and a student's saved progress. */
#include "lessons/course/progress.h"
#include "lessons/course/script.h"
#include "tests/cli/shell.h"

#define OPENING "# Title\n\nGoal.\n\n## Page\n\n```lesson\nrun steal.scenario\n"
enum { FIRST_FREE_LINE = 9 }; /* after OPENING */

static const char steal[] = "procs 2\n"
                            "heap { global cfg = A; A.f = C; X }\n"
                            "go G1 on P1 { r = cfg.f; cfg.f = nil; use r }\n"
                            "schedule { gc; P0 until G1 is scanned; G1 2 }\n";

static const char whole[] = "# A *title*\n\nThe\ngoal.\n\n"
                            "## First\n\n"
                            "```lesson\nrun steal.scenario\nviews objects queues\n"
                            "at G1 is scanned\nlet n = objects\nselect C\n```\n\n"
                            "There are {n} objects. Which?\n\n"
                            "- [ ] One\n- [x] `Two`\n\n"
                            "```lesson\nat barrier old=C\nclaim C is pending\n```\n\n"
                            "Because.\n\n"
                            "## Second\n\n"
                            "```lesson\nbeside steal.scenario without=deletion-barrier\n"
                            "at end\nleft: claim C is live\nright: claim C is freed\ncover\n```\n\n"
                            "Done.\n";

/* Into the user's own folder of lessons, which each test has to itself. */
static char *write_file(const char *name, const char *text)
{
    g_autofree char *folder = tri_own_lessons_folder();
    char *path = g_build_filename(folder, name, nullptr);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, text, -1, nullptr));
    return path;
}

static struct tri_tour *try_tour(const char *text, enum tri_tour_extent extent, GError **error)
{
    g_free(write_file("steal.scenario", steal));
    g_autofree char *path = write_file("own.md", text);
    g_autoptr(TriLesson) lesson = tri_lesson_load(path, error);
    return lesson ? tri_tour_new(lesson, extent, nullptr, error) : nullptr;
}

static struct tri_tour *tour_of(const char *text)
{
    g_autoptr(GError) error = nullptr;
    struct tri_tour *tour = try_tour(text, TRI_TOUR_VERIFIED, &error);
    g_assert_no_error(error);
    return tour;
}

static char *lesson_with(const char *directions, const char *prose)
{
    return g_strconcat(OPENING, directions, "\n```\n\n", prose, "\n", nullptr);
}

static void assert_is_whole(const struct tri_tour *tour)
{
    g_assert_cmpstr(tri_lesson_title(tour->lesson), ==, "A title");
    g_assert_cmpstr(tri_lesson_goal(tour->lesson), ==, "The goal.");
    g_assert_cmpuint(tour->page_count, ==, 2);
    g_assert_cmpuint(tour->claims_checked, ==, 3);
    g_assert_cmpuint(tour->failures->len, ==, 0);
    const struct tri_lesson_page *page = tour->pages;
    g_assert_cmpstr(page->text, ==, "There are 3 objects. Which?");
    g_assert_cmpstrv(page->choices, ((const char *[]){"One", "<tt>Two</tt>", nullptr}));
    g_assert_cmpuint(page->answer, ==, 1);
    g_assert_cmpstr(page->explanation, ==, "Because.");
    g_assert_cmpstrv(page->picture.views,
                     ((const char *[]){"phases", "narration", "objects", "queues", nullptr}));
}

static void test_pages(void)
{
    g_autoptr(TriTour) tour = tour_of(whole);
    assert_is_whole(tour);
    const struct tri_lesson_page *first = &tour->pages[0], *second = &tour->pages[1];
    /* The load into r, and then the barrier. */
    g_assert_cmpuint(first->outcome.panes[0].step, ==, first->picture.panes[0].step + 2);
    g_assert_cmpuint(first->outcome.panes[0].selection, !=, 0);
    g_assert_cmpuint(second->picture.panes[0].selection, ==, 0);
    g_assert_true(second->picture.panes[0].recording == first->picture.panes[0].recording);
    g_assert_cmpuint(second->picture.pane_count, ==, 2);
    g_assert_cmpstr(second->picture.panes[1].caption, ==, "without=deletion-barrier");
    g_assert_cmpuint(tour->cover, ==, 1);
    g_assert_cmpuint(tri_lesson_question_count(tour->lesson), ==, 1);
}

static void test_as_people_save_it(void)
{
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"# A ", "\ufeff# A "},
        {"# A ", "---\nauthor: me\n---\nWeek 3\n\n# A "},
        {"## Second", "<!-- mind the time -->\n\n---\n\n## Second"},
        {"```lesson\n", "``` Lesson \n\n# a remark\n"},
        {"\nat G1 is scanned", "\n\tAT  G1\u00a0IS Scanned  "},
        {"claim C is pending", "Claim: C is PENDING"},
        {"- [x]", "- [X]"},
        {" ", "\u00a0"},
        {"{n}", "{N}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new(whole);
        g_assert_cmpuint(g_string_replace(text, changes[i][0], changes[i][1], 0), >, 0);
        g_autoptr(TriTour) tour = tour_of(text->str);
        assert_is_whole(tour);
    }
}

static void test_text_stays_text(void)
{
    g_autofree char *text = lesson_with("let n = 2", "<b>a</b> & [b](http://c) `x{y} {n} <i>`\n\n"
                                                     "3. *d*\n4. **e**\n\n垃圾\n回收");
    g_autoptr(TriTour) tour = tour_of(text);
    g_assert_cmpstr(tour->pages->text, ==,
                    "&lt;b&gt;a&lt;/b&gt; &amp; b <tt>x{y} 2 &lt;i&gt;</tt>\n\n"
                    "3. <i>d</i>\n4. <b>e</b>\n\n垃圾回收");
}

static void test_figures(void)
{
    static const char *const figures[][2] = {
        {"1 + 2 * (4 - 1)", "7"},
        {"10 - 4 - 3", "3"},
        {"1 - 3", "−2"},
        {"3 / 2", "1.5"},
        {"1000 * 1000", "1,000,000"},
        {"7 * MiB / 2", "3.5\u00a0MiB"},
        {"MiB / KiB", "1,024"},
        {"65 * us", "65\u00a0µs"},
        {"percent(1 / 4)", "25.0%"},
        {"count(shade)", "2"},
        {"count(P1 barrier)", "1"},
        {"count(P0 barrier)", "0"},
        {"count(cycle-end paused) + count(free paused)", "1"},
        {"last(cycle-end.marked_bytes)", "64\u00a0B"},
        {"sum(root-begin.count kind=globals)", "1"},
        {"min(root-begin.job kind=globals) - max(root-begin.job kind=finalizers)", "3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        g_autofree char *directions = g_strconcat("at end\nlet x = ", figures[i][0], nullptr);
        g_autofree char *text = lesson_with(directions, "{x}");
        g_autoptr(TriTour) tour = tour_of(text);
        g_assert_cmpstr(tour->pages->text, ==, figures[i][1]);
    }
}

static void test_each_kind_of_claim_can_fail(void)
{
    static const char *const true_and_false[][2] = {
        {"A is gray", "A is black"},
        {"C is pending", "C is white"},
        {"X is live", "X is freed"},
        {"C is reachable", "X is reachable"},
        {"X is not reachable", "C is not reachable"},
        {"G1 is scanned", "G1 is dirty"},
        {"gray == 1", "gray != 1"},
        {"gray <= 1", "gray < 1"},
        {"gray >= 1", "gray > 1"},
        {"gray != 2", "gray == 2"},
        {"gray < 2", "gray >= 2"},
        {"count(free) == 0", "count(free) > 0"},
        {"every schedule is safe", "some schedule loses an object"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(true_and_false); i++) {
        g_autofree char *directions = g_strdup_printf("at barrier\nclaim %s\nclaim %s",
                                                      true_and_false[i][0], true_and_false[i][1]);
        g_autofree char *text = lesson_with(directions, "");
        g_autoptr(TriTour) tour = tour_of(text);
        g_autofree char *blamed =
            g_strdup_printf("own.md:%d: “%s”", FIRST_FREE_LINE + 2, true_and_false[i][1]);
        g_assert_cmpuint(tour->failures->len, ==, 1);
        assert_contains((const char *)tour->failures->pdata[0], blamed);
    }
}

static void assert_refused(const char *text, int line, const char *cause)
{
    g_autoptr(GError) error = nullptr;
    g_autofree char *place = g_strdup_printf("own.md:%d: ", line);
    g_assert_null(try_tour(text, TRI_TOUR_VERIFIED, &error));
    assert_contains(error->message, place);
    assert_contains(error->message, cause);
}

static void test_wrong_directions(void)
{
    static const char *const mistakes[][2] = {
        {"jump somewhere", "is not a direction"},
        {"run", "say what to run"},
        {"run true", "not a file beside the lesson"},
        {"run steal.scenario procs=lots", "procs"},
        {"run steal.scenario trace=out.tri", "cannot set “trace”"},
        {"run steal.scenario fast", "not a setting"},
        {"at", "an event is missing"},
        {"at shading", "no event “shading”"},
        {"at shade colour=gray", "no field “colour”"},
        {"at 9th cycle-end", "does not happen"},
        {"at X is black", "never holds"},
        {"select Q", "no object called “Q”"},
        {"right: at end", "nothing is on the right"},
        {"let = 3", "let NAME = FORMULA"},
        {"let x = 1 / 0", "divides by zero"},
        {"let x = (1", ") is missing"},
        {"let x = 1 2", "left over"},
        {"let x = grey", "not a measure"},
        {"let x = sum(shade)", "name a field"},
        {"let x = last(cycle-end.cycle)", "has not happened yet"},
        {"let x = printed(\"a\")", "printed nothing"},
        {"claim gray = 1", "compares two formulas"},
        {"claim C is green", "“green” is not"},
        /* None of these may pass for a true claim of absence. */
        {"claim Q is freed", "no object called “Q”"},
        {"claim G9 is not scanned", "no goroutine called “G9”"},
        {"claim count(shade object=Q) == 0", "no object called “Q”"},
        {"claim count(flush reason=ful) == 0", "never “ful”"},
        {"claim count(alloc black=yes) == 0", "never “yes”"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autofree char *text = lesson_with(mistakes[i][0], "");
        g_test_message("%s", mistakes[i][0]);
        assert_refused(text, FIRST_FREE_LINE, mistakes[i][1]);
    }
}

static void test_wrong_shapes(void)
{
    assert_refused("", 1, "has a title");
    assert_refused("# Title\n\n## Page\n", 1, "its goal");
    assert_refused("# Title\n\nGoal.\n\nMore.\n\n## Page\n", 5, "only the goal");
    assert_refused("# Title\n\nGoal.\n\n## Page\n\nText.\n", 5, "nothing runs yet");
    assert_refused("# Title\n\n\033[1mGoal.\n", 3, "colour codes");
    assert_refused("# Title\n\nCaf\xe9.\n", 3, "not UTF-8");
    assert_refused(OPENING "```\n\n{missing}\n", 5, "{missing}");
    assert_refused(OPENING "```\n\n- [x] a\n- [x] b\n", 11, "exactly one");
    assert_refused(OPENING "```\n\n- [x] a\n- b\n", 11, "each choice");
    assert_refused(OPENING "```\n\n- [x] a\n- [ ] b\n\nc\n\n- [x] d\n- [ ] e\n", 16,
                   "one question");
}

static void test_cover_runs_no_further(void)
{
    const char *text = OPENING "```\n\n## Later\n\n```lesson\nrun missing.scenario\n```\n";
    g_autoptr(TriTour) tour = try_tour(text, TRI_TOUR_COVER, nullptr);
    g_assert_cmpuint(tour->page_count, ==, 1);
    g_assert_null(try_tour(text, TRI_TOUR_WHOLE, nullptr));
}

static void assert_title_in(const char *languages, const char *path, const char *title)
{
    g_setenv("LANGUAGE", languages, true);
    g_autoptr(TriLesson) lesson = tri_lesson_load(path, nullptr);
    g_assert_cmpstr(tri_lesson_title(lesson), ==, title);
    g_assert_cmpstr(tri_lesson_name(lesson), ==, path);
    g_setenv("LANGUAGE", "", true);
}

static void test_translation(void)
{
    g_autofree char *path = write_file("own.md", whole);
    g_free(write_file("own.zh_CN.md", "# 标题\n\n目标。\n\n## 页\n"));
    assert_title_in("zh_CN.UTF-8", path, "标题");
    assert_title_in("fr:zh_CN", path, "标题");
    assert_title_in("en_GB:zh_CN", path, "A title");
    assert_title_in("fr", path, "A title");
}

static void test_own_lessons(void)
{
    g_autofree char *second = write_file("week10.md", whole),
                    *first = write_file("week2.md", whole);
    g_free(write_file("week2.fr.md", whole));
    g_free(write_file("broken.md", "Notes.\n"));
    g_autoptr(TriCatalog) catalog = tri_catalog_load();
    const struct tri_lesson_group *own = catalog->groups->pdata[catalog->groups->len - 1];
    g_assert_cmpuint(own->lessons->len, ==, 2);
    g_assert_cmpstr(tri_lesson_name(tri_catalog_next(catalog, first)), ==, second);
    g_assert_null(tri_catalog_next(catalog, second));
    g_assert_cmpuint(catalog->problems->len, ==, 1);
    assert_contains((const char *)catalog->problems->pdata[0], "broken.md:1:");
}

static void test_progress(void)
{
    const char *name = "/my [lessons]/a=b\n.md";
    g_assert_false(tri_standing_of(name).begun);
    g_assert_true(tri_standing_turn_to(name, 3, nullptr));
    g_assert_true(tri_standing_answer(name, 1, true, nullptr));
    g_assert_true(tri_standing_answer(name, 2, false, nullptr));
    g_assert_true(tri_standing_answer(name, 2, true, nullptr)); /* too late */
    g_assert_true(tri_standing_finish("other", nullptr));
    struct tri_standing standing = tri_standing_of(name);
    g_assert_true(standing.begun && !standing.finished);
    g_assert_cmpuint(standing.page, ==, 3);
    g_assert_cmpuint(standing.answered, ==, 2);
    g_assert_cmpuint(standing.right, ==, 1);
    g_autofree char *latest = tri_standing_latest();
    g_assert_cmpstr(latest, ==, name);
    g_assert_true(tri_standing_forget(name, nullptr));
    g_assert_false(tri_standing_of(name).begun);
    g_assert_true(tri_standing_of("other").finished);
}

static void test_foreign_progress_is_left_alone(void)
{
    g_autofree char *path =
        g_build_filename(g_get_user_state_dir(), "tricolor", "progress.ini", nullptr);
    g_assert_true(tri_standing_finish("roots", nullptr));
    const char *const texts[] = {"not a key file", "[Tricolor progress]\nversion=2\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = nullptr;
        g_autofree char *kept = nullptr;
        g_assert_true(g_file_set_contents(path, texts[i], -1, nullptr));
        g_assert_false(tri_standing_finish("roots", &error));
        assert_contains(error->message, path);
        g_assert_true(g_file_get_contents(path, &kept, nullptr, nullptr));
        g_assert_cmpstr(kept, ==, texts[i]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, nullptr);
    g_test_add_func("/course/pages", test_pages);
    g_test_add_func("/course/as-people-save-it", test_as_people_save_it);
    g_test_add_func("/course/text-stays-text", test_text_stays_text);
    g_test_add_func("/course/figures", test_figures);
    g_test_add_func("/course/each-kind-of-claim-can-fail", test_each_kind_of_claim_can_fail);
    g_test_add_func("/course/wrong-directions", test_wrong_directions);
    g_test_add_func("/course/wrong-shapes", test_wrong_shapes);
    g_test_add_func("/course/cover-runs-no-further", test_cover_runs_no_further);
    g_test_add_func("/course/translation", test_translation);
    g_test_add_func("/course/own-lessons", test_own_lessons);
    g_test_add_func("/course/progress", test_progress);
    g_test_add_func("/course/foreign-progress", test_foreign_progress_is_left_alone);
    return g_test_run();
}
