/* lessons/scenario.c: where a scenario's text comes from, and the life of a parsed one. */
#include "lessons/language/parser.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#include "lessons/language/settings.h"
#include "lessons/puzzle.h"
#include "lessons/shipped.h"
#include "trace/story/label.h"

#define SCENARIO_FOLDER "/tricolor/scenarios/"
#define PUZZLE_FOLDER "/tricolor/puzzles/"
#define SUFFIX ".scenario"

GQuark tri_scenario_error_quark(void)
{
    return g_quark_from_static_string("tri-scenario-error");
}

char *tri_scenario_message(const struct tri_scenario *scenario, struct position at,
                           const char *cause, const char *hint)
{
    GString *message = g_string_new(nullptr);
    g_string_printf(message, "%s:%u:%u: %s", scenario->name, at.line, at.column, cause);
    if (hint)
        g_string_append_printf(message, _("\n  hint: %s"), hint);
    return g_string_free(message, false);
}

bool tri_scenario_error_place(const GError *error, const char *name, unsigned *line,
                              unsigned *column)
{
    if (!g_str_has_prefix(error->message, name) || error->message[strlen(name)] != ':')
        return false;
    char *end;
    *line = (unsigned)g_ascii_strtoull(error->message + strlen(name) + 1, &end, 10);
    *column = *end == ':' ? (unsigned)g_ascii_strtoull(end + 1, nullptr, 10) : 0;
    return *line > 0 && *column > 0;
}

/* Valid UTF-8 with plain line ends. Control characters become U+FFFD, like broken bytes: harmless
 * in a comment, an error elsewhere, and never passed on to a terminal. */
static char *clean_text(const char *text, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    GString *clean = g_string_sized_new(length);
    const char *start = valid + (g_str_has_prefix(valid, "\ufeff") ? strlen("\ufeff") : 0);
    for (const char *c = start; *c; c = g_utf8_next_char(c)) {
        gunichar letter = g_utf8_get_char(c);
        if (letter == '\r' && (c[1] == '\n' || c[1] == '\r'))
            continue;
        if (letter == '\r')
            letter = '\n';
        bool is_text = !g_unichar_iscntrl(letter) || letter == '\n' || letter == '\t';
        g_string_append_unichar(clean, is_text ? letter : 0xfffd);
    }
    return g_string_free(clean, false);
}

static const char *keep_clean(GStringChunk *strings, const char *text, size_t length)
{
    g_autofree char *clean = clean_text(text, length);
    return g_string_chunk_insert(strings, clean);
}

static struct tri_scenario *scenario_new(const char *name, const char *text, size_t length)
{
    GStringChunk *strings = g_string_chunk_new(1024);
    struct tri_scenario *scenario = g_new(struct tri_scenario, 1);
    *scenario = (struct tri_scenario){
        .strings = strings,
        .name = keep_clean(strings, name, strlen(name)),
        .summary = "",
        .moral = "",
        .text = keep_clean(strings, text, length),
        .directions = g_array_new(false, false, sizeof(struct extent)),
        .warnings = g_ptr_array_new_null_terminated(1, g_free, true),
        .globals = g_ptr_array_new(),
        .fields = g_ptr_array_new(),
        .objects = g_array_new(false, false, sizeof(struct object_spec)),
        .routines = g_ptr_array_new(),
        .schedule = g_array_new(false, false, sizeof(struct cue)),
        .expectations = g_array_new(false, false, sizeof(struct cue)),
    };
    init_settings(&scenario->settings);
    g_autofree char *title = g_path_get_basename(scenario->name);
    scenario->settings.title = g_string_chunk_insert(strings, title);
    return scenario;
}

static bool check_text(const char *name, const char *text, size_t length, GError **error)
{
    if (length > MAX_TEXT_BYTES) {
        g_set_error(error, TRI_SCENARIO_ERROR, TRI_SCENARIO_ERROR_TEXT,
                    _("%s: a scenario has at most %d KiB of text"), name, MAX_TEXT_BYTES >> 10);
        return false;
    }
    if (length > 0 && memchr(text, '\0', length)) {
        g_set_error(error, TRI_SCENARIO_ERROR, TRI_SCENARIO_ERROR_TEXT,
                    _("%s: this is not UTF-8 text; if it was saved as UTF-16, save it as UTF-8"),
                    name);
        return false;
    }
    return true;
}

struct tri_scenario *tri_scenario_parse(const char *name, const char *text, size_t length,
                                        GError **error)
{
    if (!check_text(name, text, length, error))
        return nullptr;
    g_autoptr(TriScenario) scenario = scenario_new(name, length ? text : "", length);
    return parse_scenario(scenario, error) ? g_steal_pointer(&scenario) : nullptr;
}

static char *read_stream(GInputStream *stream, const char *path, GError **error)
{
    /* One byte more than is allowed shows that a file is too long, without reading it all. */
    g_autofree char *text = g_malloc(MAX_TEXT_BYTES + 1);
    size_t length;
    if (!g_input_stream_read_all(stream, text, MAX_TEXT_BYTES + 1, &length, nullptr, error)) {
        g_prefix_error(error, "%s: ", path);
        return nullptr;
    }
    return check_text(path, text, length, error) ? clean_text(text, length) : nullptr;
}

static GInputStream *open_resource(const char *folder, const char *name)
{
    g_autofree char *path =
        g_strconcat(folder, name, g_str_has_suffix(name, SUFFIX) ? "" : SUFFIX, nullptr);
    return g_resource_open_stream(tri_shipped_get_resource(), path, 0, nullptr);
}

static GInputStream *open_shipped(const char *name)
{
    GInputStream *stream = open_resource(SCENARIO_FOLDER, name);
    return stream ? stream : open_resource(PUZZLE_FOLDER, name);
}

char *tri_scenario_read(const char *path, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GInputStream) stream =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? nullptr : open_shipped(path);
    if (!stream)
        stream = G_INPUT_STREAM(g_file_read(file, nullptr, error));
    return stream ? read_stream(stream, path, error) : nullptr;
}

struct tri_scenario *tri_scenario_load(const char *path, GError **error)
{
    g_autofree char *text = tri_scenario_read(path, error);
    return text ? tri_scenario_parse(path, text, strlen(text), error) : nullptr;
}

struct tri_scenario *load_shipped_puzzle(const char *name)
{
    g_autoptr(GInputStream) stream = open_resource(PUZZLE_FOLDER, name);
    g_autofree char *text = read_stream(stream, name, nullptr);
    return tri_scenario_parse(name, text, strlen(text), nullptr);
}

bool tri_scenario_is_shipped(const char *name)
{
    g_autoptr(GInputStream) stream = open_shipped(name);
    return stream != nullptr;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char **list_folder(const char *folder)
{
    char **names = g_resource_enumerate_children(tri_shipped_get_resource(), folder, 0, nullptr);
    for (char **name = names; *name; name++)
        (*name)[strlen(*name) - strlen(SUFFIX)] = '\0';
    qsort((void *)names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}

char **tri_scenario_list_shipped(void)
{
    return list_folder(SCENARIO_FOLDER);
}

char **tri_puzzle_list(void)
{
    return list_folder(PUZZLE_FOLDER);
}

void tri_scenario_free(struct tri_scenario *scenario)
{
    g_array_unref(scenario->directions);
    g_ptr_array_unref(scenario->warnings);
    g_ptr_array_unref(scenario->globals);
    g_ptr_array_unref(scenario->fields);
    g_array_unref(scenario->objects);
    g_ptr_array_unref(scenario->routines);
    g_array_unref(scenario->schedule);
    g_array_unref(scenario->expectations);
    g_string_chunk_free(scenario->strings);
    g_free(scenario);
}

const char *tri_scenario_title(const struct tri_scenario *scenario)
{
    return tri_translate_remark(scenario->settings.title);
}

const char *tri_scenario_summary(const struct tri_scenario *scenario)
{
    return tri_translate_remark(scenario->summary);
}

const char *const *tri_scenario_warnings(const struct tri_scenario *scenario)
{
    return (const char *const *)scenario->warnings->pdata;
}

void tri_scenario_settings(const struct tri_scenario *scenario, struct tri_settings *settings)
{
    *settings = scenario->settings;
}
