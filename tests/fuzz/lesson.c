/* tests/fuzz/lesson.c: lessons, which are read, run and verified. */
#include <glib/gstdio.h>
#include <pango/pango.h>
#include <stdlib.h>

#include "lessons/course/script.h"
#include "tests/fuzz/fuzz.h"

/* Lessons that run no sample, each with the scenario beside it. */
static const char *const shipped[][2] = {{"colors.md", "colors.scenario"},
                                         {"roots.md", "roots.scenario"},
                                         {"spans.md", "spans.scenario"},
                                         {"weak-pointers.md", "weak.scenario"}};

static char *folder;

static char *read_shipped(const char *name)
{
    g_autoptr(GFile) lessons = tri_shipped_lessons();
    g_autoptr(GFile) file = g_file_get_child(lessons, name);
    char *text = tri_lesson_read(file, nullptr);
    g_assert_nonnull(text);
    return text;
}

static char *write_file(const char *name, const char *text, gssize size)
{
    char *path = g_build_filename(folder, name, nullptr);
    g_assert_true(
        g_file_set_contents_full(path, text, size, G_FILE_SET_CONTENTS_NONE, 0600, nullptr));
    return path;
}

static void remove_folder(void)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, nullptr);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, nullptr);
        g_remove(path);
    }
    g_rmdir(folder);
}

static void make_folder(void)
{
    folder = g_dir_make_tmp("tricolor-fuzz-XXXXXX", nullptr);
    g_assert_nonnull(folder);
    g_assert_cmpint(atexit(remove_folder), ==, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(shipped); i++) {
        g_autofree char *text = read_shipped(shipped[i][1]);
        g_free(write_file(shipped[i][1], text, -1));
    }
}

static void assert_markup(const char *text)
{
    g_autoptr(GError) error = nullptr;
    pango_parse_markup(text, -1, 0, nullptr, nullptr, nullptr, &error);
    g_assert_no_error(error);
}

static void check_page(const struct tri_lesson_page *page)
{
    assert_markup(page->text);
    for (size_t i = 0; i < page->choice_count; i++)
        assert_markup(page->choices[i]);
    if (page->choice_count) {
        assert_markup(page->explanation);
        g_assert_cmpuint(page->answer, <, page->choice_count);
    }
    for (size_t i = 0; i < page->outcome.pane_count; i++)
        fuzz_visit(page->outcome.panes[i].recording, fuzz_dice(g_str_hash(page->text)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder)
        make_folder();
    g_autofree char *path = write_file("fuzz.md", size ? (const char *)data : "", (gssize)size);
    g_autoptr(TriLesson) lesson = tri_lesson_load(path, nullptr);
    g_autoptr(TriTour) tour =
        lesson ? tri_tour_new(lesson, TRI_TOUR_VERIFIED, nullptr, nullptr) : nullptr;
    for (size_t i = 0; tour && i < tour->page_count; i++)
        check_page(&tour->pages[i]);
    return 0;
}

void fuzz_add_seeds(GPtrArray *seeds)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shipped); i++) {
        char *text = read_shipped(shipped[i][0]);
        g_ptr_array_add(seeds, g_bytes_new_take(text, strlen(text)));
    }
}
