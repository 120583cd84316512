/* tests/gui/test-hall.c: presenting, themes, small screens and what is remembered. */
#include <libintl.h>

#include "tests/gui/driver.h"

static int count_panels(void)
{
    int count = 0;
    for (int view = 0; view < TRI_VIEWS; view++)
        count += is_shown(view) && !(TRI_STRIPS & TRI_VIEW_BIT(view));
    return count;
}

static void test_presents(void)
{
    open_window(nullptr);
    uint64_t ready = position();
    double scale = window->stage->look.scale;
    int panels = count_panels();
    press("F5 Page_Down Page_Down Page_Down Page_Up");
    g_assert_cmpuint(position(), ==, ready + 2);
    g_assert_false(gtk_widget_get_mapped(window->header));
    g_assert_cmpint(count_panels(), ==, 2);
    g_assert_cmpfloat(window->stage->look.scale, >, scale);

    press("3");
    g_assert_true(is_shown(TRI_VIEW_QUEUES));
    g_assert_cmpint(count_panels(), ==, 1);
    press("ctrl+1 ctrl+2");
    g_assert_true(is_shown(TRI_VIEW_SPANS));
    g_assert_cmpint(count_panels(), ==, 2);

    press("period");
    g_assert_true(gtk_widget_get_mapped(window->blackout));
    press("Escape Escape");
    g_assert_false(gtk_widget_get_mapped(window->blackout));
    g_assert_true(gtk_widget_get_mapped(window->header));
    g_assert_cmpint(count_panels(), ==, panels);
}

static void test_remembers_the_layout(void)
{
    open_window(nullptr);
    g_assert_true(window->stage->look.theme == &tri_light_theme);
    press("ctrl+t");
    g_assert_true(window->stage->look.theme == &tri_dark_theme);
    g_assert_true(adw_style_manager_get_dark(adw_style_manager_get_default()));
    press("ctrl+t ctrl+plus 6 ctrl+3 ctrl+f ctrl+q");
    AWAIT(!window);

    open_window(nullptr);
    g_assert_true(window->stage->look.theme == &tri_contrast_theme);
    g_assert_cmpint(window->preferences.text_percent, ==, 110);
    g_assert_true(is_shown(TRI_VIEW_PACER));
    g_assert_cmpint(count_panels(), ==, 2);
    g_assert_nonnull(find_label(window->panel, "All events"));

    press("6 c"); /* one view alone lasts only until something else is opened */
    await_recording();
    g_assert_true(is_shown(TRI_VIEW_OBJECTS));
}

static void test_language_keeps_the_place(void)
{
    open_window(nullptr);
    press("Right Right m Right ctrl+f Escape");
    uint64_t place = position();
    bindtextdomain("tricolor", g_getenv("CATALOGS"));
    choose_language("zh_CN");
    g_assert_nonnull(find_label(window->panel, "所有事件"));
    g_assert_cmpstr(g_get_language_names()[0], ==, "zh_CN");
    g_assert_cmpstr(window->preferences.language, ==, "zh_CN");
    g_assert_cmpuint(position(), ==, place);
    choose_language("system");
    g_assert_nonnull(find_label(window->panel, "All events"));
    g_assert_cmpstr(g_get_language_names()[0], !=, "zh_CN");
    press("alt+Left");
    g_assert_cmpuint(position(), ==, place - 1);
}

static void count_frames(gpointer frames, unsigned changes)
{
    *(int *)frames += changes == TRI_CHANGED_FRAME;
}

static void test_reduced_motion(void)
{
    open_window(nullptr);
    int frames = 0;
    gulong handler = g_signal_connect_swapped(deck, "changed", G_CALLBACK(count_frames), &frames);
    press("Right");
    AWAIT(frames > 0 && !deck->animation.length);

    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, nullptr);
    frames = 0;
    press("Right Right Left");
    g_assert_cmpint(frames, ==, 0);
    g_assert_cmpfloat(tri_deck_shot(deck, 0).progress, ==, 1);
    g_signal_handler_disconnect(deck, handler);
    gtk_settings_reset_property(gtk_settings_get_default(), "gtk-enable-animations");
}

static void assert_fits_projector(GtkWindow *widget)
{
    GtkRequisition least;
    gtk_widget_get_preferred_size(GTK_WIDGET(widget), &least, nullptr);
    g_assert_cmpint(least.width, <=, 1024);
    g_assert_cmpint(least.height, <=, 720);
}

static void test_everything_fits_a_projector(void)
{
    static const struct {
        const char *key, *text;
    } dialogs[] = {
        {"ctrl+question", "Step forward"},
        {"F1", "write barrier"},
        {"ctrl+n", "What to run"},
        {"ctrl+e", "This step as PNG"},
    };
    open_window(nullptr);
    press("F9");
    assert_fits_projector(GTK_WINDOW(window));
    for (size_t i = 0; i < G_N_ELEMENTS(dialogs); i++) {
        press(dialogs[i].key);
        AWAIT(find_label(dialog(), dialogs[i].text));
        assert_fits_projector(dialog());
        press("Escape");
        AWAIT(!dialog());
    }
}

void add_hall_tests(void)
{
    add_test("/hall/presents", test_presents);
    add_test("/hall/remembers-the-layout", test_remembers_the_layout);
    add_test("/hall/language-keeps-the-place", test_language_keeps_the_place);
    add_test("/hall/reduced-motion", test_reduced_motion);
    add_test("/hall/everything-fits-a-projector", test_everything_fits_a_projector);
}
