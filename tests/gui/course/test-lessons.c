/* tests/gui/course/test-lessons.c: reading lessons, answering, the browser and saved progress. */
#include "gui/course/card.h"
#include "lessons/course/course.h"
#include "lessons/course/progress.h"
#include "tests/gui/course/support.h"

static const char scenario[] = "heap { global g = A; X.f = A }\ngo G1 { gc }\n";

static const char lesson[] = "# Fish & <i>chips\n\nLearn that 1 < 2.\n\n"
                             "## The heap\n\n```lesson\nrun small.scenario\nviews objects\n```\n\n"
                             "Two objects.\n\n"
                             "## Marked\n\n```lesson\nat cycle-end\nviews spans\nselect X\n```\n\n"
                             "Who goes?\n\n- [ ] Object A.\n- [x] Object X.\n\n"
                             "```lesson\nat sweep-done\n```\n\nNothing leads to X.\n\n"
                             "## Read further\n\nAnywhere.\n";

static char *write_lesson(void)
{
    g_free(write_file("small.scenario", scenario, -1));
    return write_file("mine.md", lesson, -1);
}

static struct tri_tour *tour_of(const char *name)
{
    g_autoptr(TriLesson) loaded = tri_lesson_load(name, nullptr);
    return tri_tour_new(loaded, TRI_TOUR_WHOLE, nullptr, nullptr);
}

static void test_reads_a_teachers_lesson(void)
{
    g_autofree char *path = write_lesson();
    g_autoptr(TriTour) tour = tour_of(path);
    const struct tri_lesson_page *question = &tour->pages[1];
    open_course(path);
    g_assert_true(says("Fish &") && says("Goal: Learn that 1 < 2.") && says("Page 1 of 3"));
    g_assert_true(is_shown(TRI_VIEW_OBJECTS) && !is_shown(TRI_VIEW_SPANS));

    press("Return");
    AWAIT(position() == question->picture.panes[0].step);
    g_assert_true(is_shown(TRI_VIEW_SPANS) && !is_shown(TRI_VIEW_OBJECTS));
    g_assert_cmpuint(deck->selection.id, ==, object_called("X").id);
    g_assert_false(says("Nothing leads to X."));

    press("1");
    g_assert_true(says("Not quite.") && says("Nothing leads to X."));
    AWAIT(position() == question->outcome.panes[0].step);
    press("Page_Up");
    click(find_label(window, "Object X."));
    g_assert_true(says("Right."));
    press("Page_Down");
    g_assert_true(says("Lesson finished."));

    struct tri_standing standing = tri_standing_of(path);
    g_assert_true(standing.finished);
    g_assert_cmpuint(standing.answered, ==, 1);
    g_assert_cmpuint(standing.right, ==, 0);
}

static void test_stepping_turns_the_page(void)
{
    g_autofree char *path = write_lesson();
    g_autoptr(TriTour) tour = tour_of(path);
    open_course(path);
    tri_deck_jump(deck, 0, tour->pages[1].picture.panes[0].step - 1);
    AWAIT(says("Back to This Page’s Step"));
    g_assert_true(says("Page 1 of 3"));
    press("Right");
    g_assert_true(says("Page 2 of 3"));
}

static void test_reloads_an_edited_lesson(void)
{
    g_autofree char *path = write_lesson();
    open_course(path);
    press("Return");
    g_autoptr(GString) edited = g_string_new(lesson);
    g_string_replace(edited, "Who goes?", "Which is freed?", 0);
    g_free(write_file("mine.md", edited->str, -1));
    press("ctrl+r");
    AWAIT(says("Which is freed?"));
}

static void test_goes_on_where_it_was_left(void)
{
    open_course(nullptr);
    g_assert_cmpstr(deck->sides[0]->name, ==, "Roots and reachability");
    press("Page_Down");
    close_window();
    open_course(nullptr);
    g_assert_true(says("Page 2 of"));

    while (!says("Lesson finished."))
        press("Page_Down");
    close_window();
    open_course(nullptr);
    g_assert_true(says("Page 1 of"));
    g_assert_cmpstr(deck->sides[0]->name, !=, "Roots and reachability");
}

static void test_gives_the_window_back(void)
{
    open_course(nullptr);
    press("alt+Home");
    g_assert_false(says("Page 1 of"));
    press("Escape");
    g_assert_true(says("Page 1 of"));

    gtk_widget_activate_action(GTK_WIDGET(window), "win.example", "s", "recheck");
    await_recording();
    g_assert_false(says("Page 1 of"));
    g_assert_true(is_shown(TRI_VIEW_TIMELINE));
    uint64_t before = position();
    press("Page_Down");
    g_assert_cmpuint(position(), ==, before + 1);
}

static gboolean has_cover(const char *title)
{
    GtkWidget *cover = gtk_widget_get_prev_sibling(find_label(dialog(), title));
    return gtk_picture_get_paintable(GTK_PICTURE(gtk_widget_get_first_child(cover))) != nullptr;
}

static void test_browses_by_keyboard(void)
{
    g_assert_true(tri_standing_finish(TRI_FIRST_LESSON, nullptr));
    open_course(TRI_FIRST_LESSON);
    press("ctrl+l");
    g_assert_true(says("Basics") && says("Finished") && says("Puzzles"));
    AWAIT(has_cover("Roots and reachability"));
    press("Return");
    AWAIT(!dialog() && !g_str_equal(deck->sides[0]->name, "Roots and reachability"));

    press("ctrl+l");
    press("Left Return");
    AWAIT(!dialog() && g_str_equal(deck->sides[0]->name, "Roots and reachability"));

    press("ctrl+l");
    type("steal PUZZLEZ");
    AWAIT(says("No lesson or puzzle matches."));
    press("ctrl+a");
    type("02-the-STEAL");
    g_assert_false(says("Basics"));
    press("Return");
    AWAIT(!dialog());
    g_assert_true(says("You are the scheduler"));
}

static void test_leaves_later_progress_alone(void)
{
    static const char later[] = "[Tricolor progress]\nversion=99\n";
    g_autofree char *path = state_path("progress.ini");
    g_assert_true(g_file_set_contents(path, later, -1, nullptr));
    open_course(nullptr);
    AWAIT(says("Your Progress Is Not Being Saved"));
    press("Return");
    AWAIT(!dialog());
    press("Page_Down");
    g_assert_true(says("Page 2 of"));
    g_autofree char *text = read_file(path);
    g_assert_cmpstr(text, ==, later);
}

static void test_names_the_fault_in_a_lesson(void)
{
    g_autofree char *path = write_file("mine.md", lesson, -1);
    open_course(path);
    AWAIT(says("Could Not Open the Lesson"));
    g_assert_true(says("small.scenario"));
}

static void test_fits_a_projector(void)
{
    open_course(nullptr);
    gtk_window_set_default_size(GTK_WINDOW(window), 1024, 768);
    GtkWidget *card = gtk_widget_get_ancestor(find_label(window, "Page 1 of"), TRI_TYPE_CARD);
    AWAIT(!tri_card_is_upright(TRI_CARD(card)));
    press("Page_Down Page_Down");
    g_assert_true(says("Page 3 of"));
    g_assert_false(tri_card_scroll_on(TRI_CARD(card)));
    press("F9 ctrl+p");
    GtkRequisition least;
    gtk_widget_get_preferred_size(gtk_widget_get_parent(GTK_WIDGET(window->screens)), &least,
                                  nullptr);
    g_assert_cmpint(least.width, <=, 1024);
    g_assert_cmpint(least.height + gtk_widget_get_height(window->header), <=, 768);
}

static void test_follows_a_change_of_language(void)
{
    open_course(nullptr);
    press("Page_Down");
    uint64_t step = position();
    choose_language("zh_CN");
    AWAIT(deck->sides[0]);
    g_assert_cmpuint(position(), ==, step);
    choose_language("system");
    AWAIT(says("Page 2 of"));
}

void add_lesson_tests(void)
{
    add_test("/course/lesson/reads-a-teachers-lesson", test_reads_a_teachers_lesson);
    add_test("/course/lesson/stepping-turns-the-page", test_stepping_turns_the_page);
    add_test("/course/lesson/reloads-an-edited-lesson", test_reloads_an_edited_lesson);
    add_test("/course/lesson/goes-on-where-it-was-left", test_goes_on_where_it_was_left);
    add_test("/course/lesson/gives-the-window-back", test_gives_the_window_back);
    add_test("/course/lesson/browses-by-keyboard", test_browses_by_keyboard);
    add_test("/course/lesson/leaves-later-progress-alone", test_leaves_later_progress_alone);
    add_test("/course/lesson/names-the-fault", test_names_the_fault_in_a_lesson);
    add_test("/course/lesson/follows-the-language", test_follows_a_change_of_language);
    add_test("/course/lesson/fits-a-projector", test_fits_a_projector);
}
