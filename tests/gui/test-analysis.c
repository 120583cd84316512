/* tests/gui/test-analysis.c: from a Go program's file to a verdict. */
#include "tests/gui/driver.h"

#include "trace/analysis/measures.h"

enum { FIRST_CYCLE = 101, CYCLES = 40, SLOW_CYCLE = 123 };

/* A cycle every `gap_ms`, each with 20 MB live. One of them has a long pause. */
static char *write_log(const char *name, int gap_ms, int slow_pause_ms)
{
    g_autoptr(GString) log = g_string_new(nullptr);
    for (int cycle = FIRST_CYCLE; cycle < FIRST_CYCLE + CYCLES; cycle++) {
        int pause = cycle == SLOW_CYCLE ? slow_pause_ms : 0, at = cycle * gap_ms;
        g_string_append_printf(
            log,
            "gc %d @%d.%03ds 1%%: 0.01+5+%d.02 ms clock, 0.02+0/2.5/1+%d.04 ms cpu, "
            "38->40->20 MB, 40 MB goal, 0 MB stacks, 0 MB globals, 2 P\n",
            cycle, at / 1000, at % 1000, pause, 2 * pause);
    }
    return write_file(name, log->str, -1);
}

static GtkWidget *await_in_report(const char *text)
{
    AWAIT(find_label(window->stage->report, text));
    return find_label(window->stage->report, text);
}

static GtkWidget *find_widget(GtkWidget *root, GType type)
{
    GtkWidget *found = g_type_is_a(G_OBJECT_TYPE(root), type) ? root : nullptr;
    for (GtkWidget *child = gtk_widget_get_first_child(root); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_widget(child, type);
    return found;
}

/* What the row that has this label says in a column. */
static const char *beside(const char *label, int columns)
{
    GtkWidget *cell = await_in_report(label);
    GtkGrid *table = GTK_GRID(gtk_widget_get_parent(cell));
    int row;
    gtk_grid_query_child(table, cell, nullptr, &row, nullptr, nullptr);
    return gtk_label_get_text(GTK_LABEL(gtk_grid_get_child_at(table, columns, row)));
}

static void test_finding_leads_to_its_moment(void)
{
    g_autofree char *path = write_log("slow.log", 1000, 300);
    open_window(path);
    g_assert_nonnull(find_label(window->header, "gctrace log"));
    click(await_in_report("Show the Worst Moment"));
    g_assert_cmpuint(step_on(0)->after->cycle, ==, SLOW_CYCLE);

    click(await_in_report("Assists"));
    await_in_report("record an execution trace");

    click(await_in_report("Verdict"));
    click(await_in_report("Open the Lesson"));
    AWAIT(find_label(window, "Goal:") && !window->stage->analysing);
}

static gboolean first_cell_is(GtkWidget *table, const char *text)
{
    GtkWidget *cell = find_widget(table, GTK_TYPE_INSCRIPTION);
    return cell && g_strcmp0(gtk_inscription_get_text(GTK_INSCRIPTION(cell)), text) == 0;
}

static void test_sorts_cycles_and_jumps(void)
{
    g_autofree char *path = write_log("slow.log", 1000, 300);
    open_window(path);
    click(await_in_report("Cycles"));
    GtkWidget *heading = await_in_report("Paused");
    GtkWidget *table = find_widget(window->stage->report, GTK_TYPE_COLUMN_VIEW);
    AWAIT(first_cell_is(table, tri_label_count(FIRST_CYCLE).text));
    click(heading);
    click(heading);
    AWAIT(first_cell_is(table, tri_label_count(SLOW_CYCLE).text));
    click(find_widget(table, GTK_TYPE_INSCRIPTION));
    tri_deck_stride(deck, TRI_MATCH_ANY, TRI_FORWARD); /* from the pause into its cycle */
    g_assert_cmpuint(step_on(0)->after->cycle, ==, SLOW_CYCLE);
}

static void test_stretch(void)
{
    g_autofree char *path = write_log("slow.log", 1000, 300);
    open_window(path);
    await_in_report("Show the Worst Moment");
    GtkWidget *timeline = GTK_WIDGET(area(TRI_VIEW_TIMELINE));
    double width = gtk_widget_get_width(timeline), y = gtk_widget_get_height(timeline) / 2.0;
    point_at(timeline, (struct tri_xy){0.4 * width, y}, "keydown ctrl mousedown 1");
    point_at(timeline, (struct tri_xy){0.1 * width, y}, "");
    point_at(timeline, (struct tri_xy){0.1 * width, y}, "mouseup 1 keyup ctrl");
    await_in_report("is not the problem");

    press("Escape");
    await_in_report("Show the Worst Moment");
    click(await_in_report("Measures"));
    press("Home ctrl+Page_Down ctrl+Page_Down"); /* each waits for its search */
    press("i ctrl+Page_Down ctrl+Page_Down ctrl+Page_Down");
    press("o");
    AWAIT(g_str_equal(beside("Finished cycles", 1), "3"));
}

static void test_predicts(void)
{
    g_autofree char *path = write_log("even.log", 1000, 0);
    open_window(path);
    click(await_in_report("Prediction"));
    await_in_report("This is a prediction");
    await_in_report("Predicted");
    gtk_widget_grab_focus(find_widget(window->stage->report, GTK_TYPE_SCALE));
    uint64_t place = position();
    press("Right Right Right Right Right");
    g_assert_cmpuint(position(), ==, place);
    g_assert_cmpstr(beside("GOGC", 2), ==, "300");
    await_in_report(tri_label_change(40, 80).text); /* a peak of four times the live heap */
    press("F8");
    g_assert_true(is_shown(TRI_VIEW_PACER));
}

static void test_before_and_after(void)
{
    g_autofree char *before = write_log("before.log", 1000, 300),
                    *after = write_log("after.log", 2000, 0);
    open_window(nullptr);
    tri_window_compare(window, before, after);
    await_recording();
    await_in_report("Show the Worst Moment");
    await_in_report("is not the problem");
    click(await_in_report("Measures"));
    g_assert_cmpstr(beside("Finished cycles", 2), ==, "40");
    struct tri_label halved = tri_label_change(2, 1);
    g_assert_cmpstr(beside("Rate", 3), ==, halved.text);
}

static void test_shipped_files(void)
{
    open_window(nullptr);
    press("alt+Home");
    click(find_label(window->screens, "execution trace"));
    await_recording();
    click(await_in_report("Assists"));
    await_in_report("Assists by allocating stack");

    tri_window_open(window, "go-dump");
    await_recording();
    await_in_report("What retains the most");
    await_in_report("Green Tea against object marking");
}

void add_analysis_tests(void)
{
    add_test("/analysis/finding-leads-to-its-moment", test_finding_leads_to_its_moment);
    add_test("/analysis/sorts-cycles-and-jumps", test_sorts_cycles_and_jumps);
    add_test("/analysis/stretch", test_stretch);
    add_test("/analysis/predicts", test_predicts);
    add_test("/analysis/before-and-after", test_before_and_after);
    add_test("/analysis/shipped-files", test_shipped_files);
}
