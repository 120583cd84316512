#include "tests/gui/course/support.h"

#include <glib/gstdio.h>

#include "gui/course/course.h"
#include "gui/course/draft.h"

char *state_path(const char *name)
{
    return g_build_filename(g_get_user_state_dir(), "tricolor", name, nullptr);
}

char *read_file(const char *path)
{
    char *text;
    g_assert_true(g_file_get_contents(path, &text, nullptr, nullptr));
    return text;
}

gboolean says(const char *text)
{
    return find_label(dialog() ? (void *)dialog() : window, text) != nullptr;
}

void open_course(const char *name)
{
    start_window(nullptr);
    tri_course_open(window, name);
    AWAIT(!says("Running this lesson"));
    await_recording();
}

void forget_student(void)
{
    g_autoptr(GPtrArray) drafts = tri_drafts_list();
    for (guint i = 0; i < drafts->len; i++) {
        g_autofree char *path = tri_draft_path(drafts->pdata[i]);
        g_remove(path);
    }
    g_autofree char *folder = state_path("drafts"), *progress = state_path("progress.ini");
    g_autofree char *state = state_path("");
    g_remove(folder);
    g_remove(progress);
    g_mkdir_with_parents(state, 0700);
}

void add_course_tests(void)
{
    add_lesson_tests();
    add_puzzle_tests();
    add_playground_tests();
}
