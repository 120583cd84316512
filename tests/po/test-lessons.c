/* tests/po/test-lessons.c: a translated lesson is the same lesson in other words. */
#include <string.h>

#include "lessons/course/script.h"

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* What no translation may change: figures and code. Their order is the language's own. */
static char *fixed_parts(const char *markup)
{
    g_autoptr(GRegex) fixed = g_regex_new("\\{\\w+\\}|<tt>.*?</tt>", 0, 0, nullptr);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = nullptr;
    for (g_regex_match(fixed, markup, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, nullptr))
        g_ptr_array_add(parts, g_match_info_fetch(match, 0));
    g_ptr_array_sort(parts, compare_words);
    g_ptr_array_add(parts, nullptr);
    return g_strjoinv(" ", (char **)parts->pdata);
}

static void assert_same_text(const char *english, const char *translated)
{
    g_autofree char *expected = fixed_parts(english), *found = fixed_parts(translated);
    g_assert_cmpstr(found, ==, expected);
    /* Markdown leaves the stars in when emphasis ends between punctuation and a letter. */
    if (strstr(translated, "**"))
        g_test_fail_printf("emphasis is not closed in: %s", translated);
}

static void assert_same_directions(const GArray *english, const GArray *translated)
{
    g_assert_cmpuint(translated->len, ==, english->len);
    for (unsigned i = 0; i < english->len; i++) {
        struct tri_direction_line expected = g_array_index(english, struct tri_direction_line, i);
        struct tri_direction_line found = g_array_index(translated, struct tri_direction_line, i);
        g_assert_cmpstr(found.rest, ==, expected.rest);
        g_assert_cmpint(found.verb, ==, expected.verb);
        g_assert_cmpint(found.pane, ==, expected.pane);
        g_assert_cmpint(found.after_question, ==, expected.after_question);
    }
}

static void assert_same_page(const struct tri_script_page *english,
                             const struct tri_script_page *translated)
{
    assert_same_directions(english->directions, translated->directions);
    assert_same_text(english->text->str, translated->text->str);
    assert_same_text(english->explanation->str, translated->explanation->str);
    g_assert_cmpuint(translated->choices->len, ==, english->choices->len);
    g_assert_cmpuint(translated->answer, ==, english->answer);
    for (unsigned i = 0; i < english->choices->len; i++)
        assert_same_text(english->choices->pdata[i], translated->choices->pdata[i]);
}

static void assert_same_lesson(const struct tri_lesson *english)
{
    g_test_message("%s", english->name);
    g_autoptr(GError) error = nullptr;
    g_autoptr(TriLesson) translated = tri_lesson_load(english->name, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(translated->goal, !=, english->goal);
    g_assert_cmpuint(translated->pages->len, ==, english->pages->len);
    g_assert_cmpuint(translated->cover, ==, english->cover);
    for (unsigned i = 0; i < english->pages->len; i++)
        assert_same_page(english->pages->pdata[i], translated->pages->pdata[i]);
}

static void test_language(gconstpointer language)
{
    g_setenv("LANGUAGE", "en", true);
    g_autoptr(TriCatalog) catalog = tri_catalog_load();
    g_assert_cmpuint(catalog->groups->len, >, 0);
    g_setenv("LANGUAGE", language, true);
    for (unsigned i = 0; i < catalog->groups->len; i++) {
        const struct tri_lesson_group *group = catalog->groups->pdata[i];
        for (unsigned j = 0; j < group->lessons->len; j++)
            assert_same_lesson(group->lessons->pdata[j]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, nullptr);
    for (int i = 1; i < argc; i++) {
        g_autofree char *path = g_strconcat("/translated-lessons/", argv[i], nullptr);
        g_test_add_data_func(path, argv[i], test_language);
    }
    return g_test_run();
}
