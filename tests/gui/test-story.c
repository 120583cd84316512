/* tests/gui/test-story.c: following the first scenario by keys and pointer. */
#include "tests/gui/driver.h"

#include "trace/story/narration.h"

typedef gboolean step_test(const struct tri_step *step);

/* Walks one step at a time, so it shares no search with the window. */
static uint64_t next_step_where(step_test *test)
{
    g_autoptr(TriCursor) cursor = tri_cursor_new(deck->sides[0]->recording);
    tri_cursor_seek(cursor, position());
    do
        g_assert_true(tri_cursor_forward(cursor));
    while (!test(tri_cursor_step(cursor)));
    return tri_cursor_step(cursor)->number;
}

static gboolean changes_stage(const struct tri_step *step)
{
    return tri_state_stage(step->before) != tri_state_stage(step->after);
}

static gboolean changes_selected_color(const struct tri_step *step)
{
    return tri_state_color(step->before, deck->selection.id) !=
           tri_state_color(step->after, deck->selection.id);
}

static gboolean is_barrier(const struct tri_step *step)
{
    return step->event.code == TRI_EV_BARRIER;
}

static gboolean scans_span(const struct tri_step *step)
{
    return step->after->span_scans > step->before->span_scans;
}

static gboolean ends_cycle(const struct tri_step *step)
{
    return step->event.code == TRI_EV_CYCLE_END;
}

static void test_steps_both_ways(void)
{
    open_window(nullptr);
    uint64_t ready = position(), last = deck->sides[0]->progress.steps;
    g_assert_cmpint(step_on(0)->event.code, ==, TRI_EV_READY);
    g_assert_nonnull(find_label(window->header, "When is marking done?"));

    press("Right Right Right Left");
    g_assert_cmpuint(position(), ==, ready + 2);
    press("End Right");
    g_assert_cmpuint(position(), ==, last);
    press("Home");
    g_assert_cmpuint(position(), ==, ready);
    press("Home Left");
    g_assert_cmpuint(position(), ==, 0);

    press("ctrl+g");
    AWAIT(dialog());
    enter("33");
    AWAIT(!dialog());
    g_assert_cmpuint(position(), ==, 33);
    press("BackSpace");
    g_assert_cmpuint(position(), ==, 0);
}

static void test_speaks_each_step(void)
{
    open_window(nullptr);
    press("Right Right");
    struct tri_narration narration;
    tri_narrate(step_on(0), &narration);
    g_assert_true(gtk_widget_is_focus(GTK_WIDGET(area(TRI_VIEW_NARRATION))));
    g_autofree char *words = g_strjoin(" ", narration.headline, narration.reason, nullptr);
    gtk_test_accessible_assert_property(area(TRI_VIEW_NARRATION), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                        words);
}

static void test_strides(void)
{
    open_window(nullptr);
    uint64_t first = next_step_where(changes_stage);
    press("ctrl+Right");
    g_assert_cmpuint(position(), ==, first);
    uint64_t second = next_step_where(changes_stage);
    press("e e Right"); /* event, action, phase */
    g_assert_cmpuint(position(), ==, second);
    press("Right Right Left Left"); /* faster than the searches */
    g_assert_cmpuint(position(), ==, second);

    /* A whole scan is one action, from wherever in it one starts. */
    tri_deck_jump(deck, 0, next_step_where(scans_span));
    uint64_t scanning = position();
    press("shift+Right");
    uint64_t action = position();
    g_assert_cmpuint(action, >, scanning + 1);
    press("shift+Right shift+Left");
    g_assert_cmpuint(position(), ==, action);
    press("ctrl+Page_Up");
    g_assert_cmpint(step_on(0)->event.code, ==, TRI_EV_PAUSE_BEGIN);
}

static void test_follows_a_p(void)
{
    open_window(nullptr);
    uint64_t barrier = next_step_where(is_barrier), ready = position();
    point_at(GTK_WIDGET(area(TRI_VIEW_QUEUES)),
             place_of(TRI_VIEW_QUEUES, (struct tri_thing){TRI_THING_P, 1}), "click 1");
    press("f");
    g_assert_nonnull(find_label(window, "Event · P1"));
    unsigned presses = 0;
    for (; position() < barrier; presses++)
        press("Right");
    g_assert_cmpuint(position(), ==, barrier);
    g_assert_cmpint(step_on(0)->event.p, ==, 1);
    g_assert_cmpuint(presses, <, (barrier - ready) / 2);
}

static void test_plays(void)
{
    open_window(nullptr);
    uint64_t ready = position();
    press("bracketright bracketright space");
    g_assert_nonnull(find_label(window, "4/s"));
    AWAIT(position() > ready + 1);
    press("space");
    g_assert_false(deck->playing);
    press("bracketright bracketright bracketright bracketright space");
    AWAIT(!deck->playing);
    g_assert_cmpuint(position(), ==, deck->sides[0]->progress.steps);
}

static void test_breakpoints(void)
{
    open_window(nullptr);
    press("ctrl+i");
    enter("C");
    g_assert_cmpuint(deck->selection.id, ==, object_called("C").id);
    uint64_t changes = next_step_where(changes_selected_color);
    press("Escape x n");
    g_assert_cmpuint(position(), ==, changes);
    uint64_t changes_again = next_step_where(changes_selected_color);
    press("n");
    g_assert_cmpuint(position(), ==, changes_again);
    press("shift+n");
    g_assert_cmpuint(position(), ==, changes);
    press("shift+n");
    uint64_t allocated = position();
    g_assert_cmpint(step_on(0)->event.code, ==, TRI_EV_ALLOC);
    press("shift+n");
    g_assert_cmpuint(position(), ==, allocated);
    AWAIT(find_label(window, "No earlier step matches"));

    /* Playing stops there too, even at a thousand steps a frame. */
    tri_deck_jump(deck, 0, deck->sides[0]->progress.ready_step);
    press("x ctrl+b");
    click(find_label(window->panel, "Any barrier fires"));
    uint64_t barrier = next_step_where(is_barrier);
    tri_deck_set_speed(deck, tri_speed_count - 1);
    press("Escape space");
    AWAIT(!deck->playing);
    g_assert_cmpuint(position(), ==, barrier);
}

static void test_bookmarks(void)
{
    open_window(nullptr);
    uint64_t ready = position();
    press("Right m Right Right Right m End alt+Left");
    g_assert_cmpuint(position(), ==, ready + 4);
    press("alt+Left alt+Left");
    g_assert_cmpuint(position(), ==, ready + 1);
    press("alt+Right m End alt+Left");
    g_assert_cmpuint(position(), ==, ready + 1);
}

static void test_inspector_lines_jump(void)
{
    open_window(nullptr);
    uint64_t end = next_step_where(ends_cycle);
    tri_deck_jump(deck, 0, end);
    struct tri_thing c = object_called("C");
    point_at(GTK_WIDGET(area(TRI_VIEW_OBJECTS)), place_of(TRI_VIEW_OBJECTS, c), "click 1");
    g_assert_cmpuint(deck->selection.id, ==, c.id);
    AWAIT(find_label(window->panel, "Why this colour?"));
    g_assert_nonnull(find_label(window->panel, "Object C (black)"));

    GtkWidget *line = find_label(window->panel, "Why this colour?");
    while (!GTK_IS_BUTTON(line))
        line = gtk_widget_get_next_sibling(line);
    click(line);
    g_assert_cmpuint(position(), <, end);
    g_assert_true(tri_event_mentions(&step_on(0)->event, c.id));
}

static void test_selects_by_keys(void)
{
    open_window(nullptr);
    press("1");
    while (!gtk_widget_is_focus(GTK_WIDGET(area(TRI_VIEW_OBJECTS))))
        press("shift+Tab");
    for (int presses = 0; deck->selection.id != object_called("D").id; presses++) {
        g_assert_cmpint(presses, <, 20);
        press("Down");
    }
    press("Return");
    AWAIT(find_label(window->panel, "Object D (white)"));
    press("Escape");
    g_assert_cmpint(deck->selection.kind, ==, TRI_THING_NONE);
}

static void test_searches_events(void)
{
    open_window(nullptr);
    uint64_t end = next_step_where(ends_cycle), ready = position();
    press("ctrl+f");
    type("cycle-end"); /* its letters are commands anywhere else */
    g_assert_cmpuint(position(), ==, ready);
    g_assert_null(deck->sides[1]);
    press("Return");
    g_assert_cmpuint(position(), ==, end);
    struct tri_narration narration;
    tri_narrate(step_on(0), &narration);
    AWAIT(find_label(window->panel, narration.headline));
    type(" nonsense");
    AWAIT(find_label(window->panel, "No step matches."));
}

static void test_scrubs_and_zooms(void)
{
    open_window(nullptr);
    GtkWidget *timeline = GTK_WIDGET(area(TRI_VIEW_TIMELINE));
    double width = gtk_widget_get_width(timeline), y = gtk_widget_get_height(timeline) / 2.0;
    point_at(timeline, (struct tri_xy){0.4 * width, y}, "mousedown 1");
    uint64_t left = position();
    point_at(timeline, (struct tri_xy){0.8 * width, y}, "");
    point_at(timeline, (struct tri_xy){0.8 * width, y}, "mouseup 1");
    uint64_t right = position();
    g_assert_cmpuint(right, >, left + 10);

    press("plus plus");
    point_at(timeline, (struct tri_xy){0.4 * width, y}, "click 1");
    g_assert_cmpuint(position(), >, (left + right) / 2);
    press("z");
    point_at(timeline, (struct tri_xy){0.4 * width, y}, "click 1");
    g_assert_cmpuint(position(), ==, left);
}

static void test_compares_collectors(void)
{
    open_window(nullptr);
    press("c");
    await_recording();
    g_assert_true(step_on(0)->after->setup.green_tea);
    g_assert_false(step_on(1)->after->setup.green_tea);
    uint64_t left = position(), right = step_on(1)->number;
    press("Right Right");
    g_assert_cmpuint(position(), ==, left + 2);
    g_assert_cmpuint(step_on(1)->number, ==, right + 2);

    press("shift+c");
    await_recording();
    g_assert_nonnull(find_label(window->stage, "Go 1.5"));
    g_assert_nonnull(find_label(window->stage, "Go 1.8"));
    tri_deck_jump(deck, 0, next_step_where(ends_cycle));
    g_assert_cmpint(tri_state_stage(step_on(1)->after), ==, TRI_STAGE_MARK_TERMINATION);
    press("ctrl+shift+w");
    g_assert_null(deck->sides[1]);
}

static void test_knocks_out_a_safeguard(void)
{
    open_window(nullptr);
    for (int round = 0; round < 2; round++) {
        gtk_widget_activate_action(GTK_WIDGET(window), "win.without-deletion-barrier", nullptr);
        await_recording();
        press("End");
        g_assert_cmpint(step_on(0)->after->faults > 0, ==, round == 0);
        g_assert_cmpint(find_label(window->header, "without deletion-barrier") != nullptr, ==,
                        round == 0);
    }
}

void add_story_tests(void)
{
    add_test("/story/steps-both-ways", test_steps_both_ways);
    add_test("/story/speaks-each-step", test_speaks_each_step);
    add_test("/story/strides", test_strides);
    add_test("/story/follows-a-p", test_follows_a_p);
    add_test("/story/plays", test_plays);
    add_test("/story/breakpoints", test_breakpoints);
    add_test("/story/bookmarks", test_bookmarks);
    add_test("/story/inspector-lines-jump", test_inspector_lines_jump);
    add_test("/story/selects-by-keys", test_selects_by_keys);
    add_test("/story/searches-events", test_searches_events);
    add_test("/story/scrubs-and-zooms", test_scrubs_and_zooms);
    add_test("/story/compares-collectors", test_compares_collectors);
    add_test("/story/knocks-out-a-safeguard", test_knocks_out_a_safeguard);
}
