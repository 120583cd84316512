/* tests/gui/course/test-playground.c: editing, running and exploring, and never losing text. */
#include "gui/course/draft.h"
#include "gui/course/editor.h"
#include "tests/gui/course/support.h"

static GtkTextView *editor;

static void open_playground(void)
{
    open_course("01-born-white");
    press("ctrl+p");
    editor = GTK_TEXT_VIEW(gtk_window_get_focus(GTK_WINDOW(window)));
}

static void paste(const char *text)
{
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(editor), text, -1);
}

static gboolean editor_holds(const char *part)
{
    g_autofree char *text = tri_editor_text(editor);
    return strstr(text, part) != nullptr;
}

static unsigned drafts_holding(const char *part)
{
    g_autoptr(GPtrArray) drafts = tri_drafts_list();
    unsigned count = 0;
    for (guint i = 0; i < drafts->len; i++) {
        g_autofree char *path = tri_draft_path(drafts->pdata[i]), *text = read_file(path);
        count += strstr(text, part) != nullptr;
    }
    return count;
}

static GtkTextIter cursor(void)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(editor);
    GtkTextIter place;
    gtk_text_buffer_get_iter_at_mark(buffer, &place, gtk_text_buffer_get_insert(buffer));
    return place;
}

static GtkTextTag *fault_tag(void)
{
    return gtk_text_tag_table_lookup(
        gtk_text_buffer_get_tag_table(gtk_text_view_get_buffer(editor)), "fault");
}

static void test_marks_an_error_in_place(void)
{
    open_playground();
    paste("procs 1\ngo G1 {\n    x = $<b>\n}\n");
    AWAIT(says("Line 3:"));
    press("ctrl+Return");
    GtkTextIter place = cursor();
    g_assert_cmpuint(gtk_text_iter_get_char(&place), ==, '$');
    g_assert_true(gtk_text_iter_starts_tag(&place, fault_tag()));

    close_window();
    open_playground();
    g_assert_true(says("Line 3:"));
    g_assert_true(says("Nothing to Show Yet") && !is_shown(TRI_VIEW_OBJECTS));
    press("shift+End");
    type("new");
    AWAIT(says("No errors"));
    gtk_text_buffer_get_start_iter(gtk_text_view_get_buffer(editor), &place);
    g_assert_false(gtk_text_iter_forward_to_tag_toggle(&place, fault_tag()));
    press("ctrl+Return");
    AWAIT(is_shown(TRI_VIEW_OBJECTS));
}

static void test_runs_and_explores_under_the_switches(void)
{
    open_playground();
    press("ctrl+Return");
    AWAIT(says("Nothing was lost"));
    press("ctrl+shift+Return");
    AWAIT(says("Safe: no schedule"));

    press("ctrl+k");
    click(find_label(window, "deletion-barrier"));
    press("Escape");
    g_assert_true(says("1 Safeguard Off"));
    press("ctrl+shift+Return");
    AWAIT(says("lost: reachable"));
    g_assert_true(tri_state_without(step_on(0)->after, "deletion-barrier"));

    click(find_label(window, "Keep This Schedule"));
    g_assert_true(editor_holds("without deletion-barrier") && editor_holds("schedule {"));
    press("ctrl+Return");
    AWAIT(says("lost: reachable"));

    paste("collector go1.5\ngo G1 { x = new }\n");
    press("ctrl+Return");
    AWAIT(says("Nothing was lost"));
    g_assert_true(says("Knock Out"));
    g_assert_cmpstr(tri_state_setting(step_on(0)->after, "collector"), ==, "go1.5");
}

static void test_cancels_a_long_search(void)
{
    open_playground();
    paste("procs 4\nglobal g\ngo A { repeat 9 { g = new } }\ngo B { repeat 9 { g = new } }\n"
          "go C { repeat 9 { g = new } }\n");
    press("ctrl+shift+Return");
    AWAIT(says("Trying every schedule") && !says("States explored: 0."));
    press("Escape");
    g_assert_true(says("Stopped before a verdict"));
    press("ctrl+shift+Return");
    close_window();
}

static void test_schedules_by_hand(void)
{
    open_playground();
    press("ctrl+h");
    click(find_label(window, "r = cfg.f"));
    g_assert_true(says("1 move"));
    press("ctrl+s");
    g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(editor)));
    g_assert_true(editor_holds("G1 1 move"));
    g_assert_true(gtk_widget_is_sensitive(find_label(window, "Save")));
}

/* The draft is there while the window is still open, as it would be after a crash. */
static void test_keeps_unsaved_text(void)
{
    open_playground();
    type("# first");
    AWAIT(drafts_holding("# first"));
    type(" thought");
    close_window();
    open_playground();
    g_assert_true(editor_holds("# first thought"));

    gtk_widget_activate_action(GTK_WIDGET(editor), "playground.example", "s", "recheck");
    g_assert_false(editor_holds("# first"));
    type("# second");
    AWAIT(drafts_holding("# second"));
    g_assert_cmpuint(drafts_holding("# first thought"), ==, 1);
}

static void test_keeps_the_text_of_two_windows(void)
{
    struct tri_text_file one = {}, other = {};
    g_assert_true(tri_draft_keep(&one, "# pasted\r\n", nullptr));
    g_assert_true(tri_draft_keep(&one, "# shared\n", nullptr));
    g_assert_true(tri_text_file_read(&other, one.path, nullptr));
    g_assert_true(tri_draft_keep(&other, "# theirs\n", nullptr));
    g_assert_true(tri_draft_keep(&one, "# mine\n", nullptr));
    g_assert_cmpuint(drafts_holding("# mine"), ==, 1);
    tri_draft_discard(&one);
    g_assert_cmpuint(drafts_holding("# theirs"), ==, 1);
    g_assert_cmpuint(drafts_holding("#"), ==, 1);
    tri_text_file_forget(&other);
}

static void test_opens_and_saves_a_file(void)
{
    g_autofree char *path = write_file("mine.scenario", "\ufeffprocs 1\r\ngo G1 { x = }\r\n", -1);
    open_playground();
    press("ctrl+o");
    choose_file(path);
    AWAIT(says("Line 2:"));
    g_assert_true(says("mine.scenario"));

    paste("procs 3\n");
    AWAIT(drafts_holding("procs 3"));
    press("ctrl+s");
    g_autofree char *saved = read_file(path);
    g_assert_cmpstr(saved, ==, "procs 3\n");
    g_assert_cmpuint(drafts_holding(""), ==, 0);

    g_assert_true(g_file_set_contents(path, "procs 4\n", -1, nullptr));
    press("ctrl+s");
    AWAIT(GTK_IS_FILE_CHOOSER(dialog()));
    g_autofree char *theirs = read_file(path);
    g_assert_cmpstr(theirs, ==, "procs 4\n");
}

static void test_warns_if_a_draft_cannot_be_kept(void)
{
    g_autofree char *folder = state_path("drafts");
    g_assert_true(g_file_set_contents(folder, "in the way", -1, nullptr));
    open_playground();
    type("# precious");
    AWAIT(says("NOT saved"));
    gtk_window_close(GTK_WINDOW(window));
    AWAIT(says("Your Scenario Is Not Saved"));
    press("Return");
    g_assert_true(editor_holds("# precious"));
}

void add_playground_tests(void)
{
    add_test("/course/playground/marks-an-error-in-place", test_marks_an_error_in_place);
    add_test("/course/playground/runs-and-explores", test_runs_and_explores_under_the_switches);
    add_test("/course/playground/cancels-a-long-search", test_cancels_a_long_search);
    add_test("/course/playground/schedules-by-hand", test_schedules_by_hand);
    add_test("/course/playground/keeps-unsaved-text", test_keeps_unsaved_text);
    add_test("/course/playground/keeps-two-windows-text", test_keeps_the_text_of_two_windows);
    add_test("/course/playground/opens-and-saves-a-file", test_opens_and_saves_a_file);
    add_test("/course/playground/warns-of-a-lost-draft", test_warns_if_a_draft_cannot_be_kept);
}
