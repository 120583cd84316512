/* lessons/course/lesson.c: find a lesson's file, in the reader's language if there is one. */
#include <glib/gi18n.h>

#include "lessons/course/script.h"
#include "lessons/texts/texts.h"

#define SUFFIX ".md"

enum { MOST_BYTES = 256 << 10 };

GQuark tri_lesson_error_quark(void)
{
    return g_quark_from_static_string("tri-lesson-error");
}

bool tri_lesson_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(TRI_LESSON_ERROR, TRI_LESSON_ERROR_TEXT, format, arguments));
    va_end(arguments);
    return false;
}

GFile *tri_shipped_lessons(void)
{
    tri_texts_get_resource(); /* so that the linker keeps it */
    return g_file_new_for_uri("resource:///tricolor/lessons");
}

static char *shown_name(GFile *file)
{
    return g_file_is_native(file) ? g_file_get_parse_name(file) : g_file_get_basename(file);
}

static int line_at(const char *text, const char *place)
{
    int line = 1;
    for (const char *at = text; at < place; at++)
        line += *at == '\n';
    return line;
}

static bool check_text(const char *name, const char *text, size_t length, GError **error)
{
    const char *place;
    if (length > MOST_BYTES)
        return tri_lesson_fail(error, _("%1$s: a lesson's file has at most %2$d KiB"), name,
                               MOST_BYTES >> 10);
    if (!g_utf8_validate_len(text, length, &place))
        return tri_lesson_fail(error,
                               _("%1$s:%2$d: this is not UTF-8 text; save the file as UTF-8"), name,
                               line_at(text, place));
    place = memchr(text, '\033', length);
    return !place || tri_lesson_fail(error, _("%1$s:%2$d: remove the terminal's colour codes"),
                                     name, line_at(text, place));
}

char *tri_lesson_read(GFile *file, GError **error)
{
    g_autofree char *name = shown_name(file);
    g_autoptr(GFileInputStream) stream = g_file_read(file, nullptr, error);
    if (!stream)
        return nullptr;
    g_autofree char *text = g_malloc(MOST_BYTES + 1);
    size_t length;
    if (!g_input_stream_read_all(G_INPUT_STREAM(stream), text, MOST_BYTES + 1, &length, nullptr,
                                 error)) {
        g_prefix_error(error, "%s: ", name);
        return nullptr;
    }
    if (!check_text(name, text, length, error))
        return nullptr;
    /* Pasted text has no-break spaces, after which Markdown sees no heading and no list. */
    text[length] = '\0';
    g_auto(GStrv) pieces = g_strsplit(text, "\u00a0", -1);
    return g_strjoinv(" ", pieces);
}

static GFile *translation_of(GFile *folder, GFile *original)
{
    g_autofree char *stem = g_file_get_basename(original);
    if (!g_str_has_suffix(stem, SUFFIX))
        return g_object_ref(original);
    stem[strlen(stem) - strlen(SUFFIX)] = '\0';
    for (const char *const *language = g_get_language_names(); *language; language++) {
        g_autofree char *name = g_strconcat(stem, ".", *language, SUFFIX, nullptr);
        g_autoptr(GFile) file = g_file_get_child(folder, name);
        if (g_file_query_exists(file, nullptr))
            return g_steal_pointer(&file);
        if (g_str_equal(*language, "en")) /* English is preferred to whatever follows */
            break;
    }
    return g_object_ref(original);
}

static struct tri_lesson *load_file(const char *name, GFile *original, GError **error)
{
    g_autoptr(TriLesson) lesson = g_atomic_rc_box_new0(struct tri_lesson);
    lesson->strings = g_string_chunk_new(4096);
    lesson->pages = g_ptr_array_new_with_free_func(tri_script_page_free);
    lesson->name = g_string_chunk_insert(lesson->strings, name);
    lesson->folder = g_file_resolve_relative_path(original, "..");

    g_autoptr(GFile) file = translation_of(lesson->folder, original);
    g_autofree char *shown = shown_name(file);
    lesson->file = g_string_chunk_insert(lesson->strings, shown);
    g_autofree char *text = tri_lesson_read(file, error);
    return text && tri_script_parse(lesson, text, error) ? g_steal_pointer(&lesson) : nullptr;
}

struct tri_lesson *tri_lesson_load(const char *what, GError **error)
{
    /* A name has neither, so no file in the current folder can stand in for a shipped lesson. */
    if (!strpbrk(what, "/.")) {
        g_autoptr(GFile) folder = tri_shipped_lessons();
        g_autofree char *name = g_ascii_strdown(what, -1);
        g_autofree char *file_name = g_strconcat(name, SUFFIX, nullptr);
        g_autoptr(GFile) file = g_file_get_child(folder, file_name);
        if (g_file_query_exists(file, nullptr))
            return load_file(name, file, error);
    }
    if (!g_file_test(what, G_FILE_TEST_EXISTS)) {
        g_autofree char *shown = g_filename_display_name(what);
        tri_lesson_fail(error, _("%s: there is no such file, and no lesson of that name"), shown);
        return nullptr;
    }
    g_autoptr(GFile) file = g_file_new_for_path(what);
    return load_file(g_file_peek_path(file), file, error);
}

struct tri_lesson *tri_lesson_ref(struct tri_lesson *lesson)
{
    return g_atomic_rc_box_acquire(lesson);
}

static void clear_lesson(void *data)
{
    struct tri_lesson *lesson = data;
    g_ptr_array_unref(lesson->pages);
    g_object_unref(lesson->folder);
    g_string_chunk_free(lesson->strings);
}

void tri_lesson_unref(struct tri_lesson *lesson)
{
    g_atomic_rc_box_release_full(lesson, clear_lesson);
}

const char *tri_lesson_name(const struct tri_lesson *lesson)
{
    return lesson->name;
}

const char *tri_lesson_title(const struct tri_lesson *lesson)
{
    return lesson->title;
}

const char *tri_lesson_goal(const struct tri_lesson *lesson)
{
    return lesson->goal;
}

size_t tri_lesson_page_count(const struct tri_lesson *lesson)
{
    return lesson->pages->len;
}

size_t tri_lesson_question_count(const struct tri_lesson *lesson)
{
    size_t count = 0;
    for (unsigned i = 0; i < lesson->pages->len; i++)
        count += ((const struct tri_script_page *)lesson->pages->pdata[i])->choices->len > 0;
    return count;
}
