/* tests/gui/test-files.c: opening good and bad files, and exporting. */
#include "tests/gui/driver.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#define SCENARIO "title \"A <b>bold</b> & plain_title\"\nheap {\n  global root = A\n}\n"

static GBytes *read_file(const char *path)
{
    char *text;
    gsize length;
    g_assert_true(g_file_get_contents(path, &text, &length, nullptr));
    return g_bytes_new_take(text, length);
}

static void test_opens_and_remembers(void)
{
    g_autofree char *path = write_file("-my_file.txt", SCENARIO, -1);
    open_window(nullptr);
    press("ctrl+o");
    choose_file(path);
    await_recording();
    g_assert_nonnull(find_label(window->header, "A <b>bold</b> & plain_title"));
    close_window();

    open_window(nullptr);
    g_autofree char *label = nullptr;
    g_menu_model_get_item_attribute(G_MENU_MODEL(window->recent), 0, "label", "s", &label);
    g_assert_cmpstr(label, ==, "-my__file.txt");
}

static void test_start_page(void)
{
    g_autofree char *path = write_file("a&b.scenario", SCENARIO, -1);
    open_window(path);
    press("Right alt+Home");
    uint64_t left_at = position();
    g_assert_false(is_shown(TRI_VIEW_NARRATION));
    press("Escape");
    g_assert_true(is_shown(TRI_VIEW_NARRATION));
    g_assert_cmpuint(position(), ==, left_at);

    press("alt+Home");
    click(find_label(window->screens, "Example Scenarios"));
    AWAIT(find_label(window->screens, "a&b.scenario"));
    click(find_label(window->screens, "a&b.scenario"));
    await_recording();
    g_assert_true(is_shown(TRI_VIEW_NARRATION));
    g_assert_cmpuint(position(), ==, left_at - 1);
}

static void test_drop_opens(void)
{
    g_autofree char *path = write_file("dropped.scenario", SCENARIO, -1);
    open_window(nullptr);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_auto(GValue) files = G_VALUE_INIT;
    g_value_take_boxed(g_value_init(&files, GDK_TYPE_FILE_LIST),
                       gdk_file_list_new_from_array(&file, 1));
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(window));
    gboolean taken = FALSE;
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_DROP_TARGET(controller))
            g_signal_emit_by_name(controller, "drop", &files, 0.0, 0.0, &taken);
    }
    g_assert_true(taken);
    await_recording();
    g_assert_cmpstr(deck->sides[0]->path, ==, path);
}

static void test_error_then_reload(void)
{
    g_autofree char *path = write_file("typo.scenario", "heap {\n  A.f = = B\n}\n", -1);
    open_window(path);
    g_assert_nonnull(find_label(window, "typo.scenario:2:"));
    press("Right End c F5 ctrl+e"); /* with nothing open, these do nothing */
    g_assert_null(dialog());

    g_free(write_file("typo.scenario", SCENARIO, -1));
    press("ctrl+r");
    await_recording();
    g_assert_cmpint(step_on(0)->event.code, ==, TRI_EV_READY);
}

static void test_failure_keeps_what_is_open(void)
{
    g_autofree char *path = test_path("missing.tri");
    open_window(nullptr);
    press("Right");
    uint64_t before = position();
    tri_window_open(window, path);
    AWAIT(find_label(dialog(), "missing.tri"));
    press("Return");
    AWAIT(!dialog());
    g_assert_cmpuint(position(), ==, before);
}

static void test_never_runs_a_file(void)
{
    g_autofree char *evidence = test_path("ran");
    g_autofree char *script = g_strdup_printf("#!/bin/sh\ntouch '%s'\n", evidence);
    g_autofree char *path = write_file("script", script, -1);
    g_assert_cmpint(g_chmod(path, 0700), ==, 0);
    open_window(path);
    g_assert_null(deck->sides[0]);
    g_assert_false(g_file_test(evidence, G_FILE_TEST_EXISTS));
}

static void test_cut_and_damaged(void)
{
    g_autofree char *whole = record("whole.tri", "trees --size 10 --seed 1 --detail graph");
    open_window(whole);
    uint64_t steps = deck->sides[0]->progress.steps;
    g_assert_null(tri_banner_text(window->banner));

    gsize length;
    g_autofree char *bytes = g_bytes_unref_to_data(read_file(whole), &length);
    g_autofree char *cut = write_file("cut.tri", bytes, (gssize)length * 3 / 4);
    bytes[length * 3 / 4] ^= 1;
    g_autofree char *damaged = write_file("damaged.tri", bytes, (gssize)length);
    const char *paths[] = {cut, damaged};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        tri_window_open(window, paths[i]);
        await_recording();
        g_assert_nonnull(find_label(window->banner, strrchr(paths[i], '/') + 1));
        press("End");
        g_assert_cmpuint(position(), >, 0);
        g_assert_cmpuint(position(), <, steps);
    }
}

static void test_cancels_opening(void)
{
    g_autofree char *path = test_path("silent");
    g_assert_cmpint(mkfifo(path, 0600), ==, 0);
    int writer = open(path, O_RDWR | O_CLOEXEC);
    start_window(path);
    AWAIT(find_label(window, "Opening silent"));
    press("Escape");
    g_assert_nonnull(find_label(window, "Your Files"));
    close(writer);
}

static void test_heap_dump(void)
{
    const char *corpus = g_getenv("TRICOLOR_CORPUS");
    if (!corpus || !*corpus) {
        g_test_skip("no corpus");
        return;
    }
    g_autofree char *path = g_build_filename(corpus, "go-heapdump", "ast-go1.26.dump.gz", nullptr);
    open_window(path);
    g_assert_cmpint(step_on(0)->event.code, ==, TRI_EV_READY);
    g_assert_nonnull(find_label(window->header, "Re-enactment"));
    press("End");
    g_assert_cmpuint(step_on(0)->after->pacer.totals.marked_objects, ==, 212489);
}

static void export_to(const char *path, const char *signature)
{
    press("alt+e");
    choose_file(path);
    AWAIT(!dialog());
    g_autoptr(GBytes) bytes = read_file(path);
    g_assert_cmpmem(g_bytes_get_data(bytes, nullptr), strlen(signature), signature,
                    strlen(signature));
}

static void test_exports(void)
{
    g_autofree char *picture = test_path("step.png"), *slides = test_path("slides.pdf");
    open_window(nullptr);
    press("ctrl+e");
    AWAIT(dialog());
    export_to(picture, "\x89PNG");

    press("End Left Left ctrl+e");
    AWAIT(dialog());
    adw_combo_row_set_selected(ADW_COMBO_ROW(gtk_window_get_focus(dialog())), 2);
    AWAIT(find_label(dialog(), "Last step"));
    export_to(slides, "%PDF");
}

void add_file_tests(void)
{
    add_test("/files/opens-and-remembers", test_opens_and_remembers);
    add_test("/files/start-page", test_start_page);
    add_test("/files/drop-opens", test_drop_opens);
    add_test("/files/error-then-reload", test_error_then_reload);
    add_test("/files/failure-keeps-what-is-open", test_failure_keeps_what_is_open);
    add_test("/files/never-runs-a-file", test_never_runs_a_file);
    add_test("/files/cut-and-damaged", test_cut_and_damaged);
    add_test("/files/cancels-opening", test_cancels_opening);
    add_test("/files/heap-dump", test_heap_dump);
    add_test("/files/exports", test_exports);
}
