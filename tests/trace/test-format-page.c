/* tests/trace/test-format-page.c: the event reference in docs/trace-format.md follows the table.
 *
 * Run it with the argument "update" to write the reference afresh. */
#include <glib.h>

#include "trace/format/event.h"
#include "trace/story/search.h"

static const char page_path[] = FORMAT_PAGE, heading[] = "## Event reference\n";

#define VOCABULARY(name, LIST) {#name, &name##_words},
static const struct {
    const char *name;
    const struct tri_words *words;
} vocabularies[] = {TRI_VOCABULARIES(VOCABULARY)};

static const char *vocabulary_name(const struct tri_words *words)
{
    size_t i = 0;
    while (vocabularies[i].words != words)
        i++;
    return vocabularies[i].name + strlen("tri_");
}

static void append_fields(GString *page, const struct tri_event_spec *spec)
{
    static const char *const kinds[] = {
        [TRI_FIELD_COUNT] = "count", [TRI_FIELD_FLAG] = "flag",     [TRI_FIELD_P] = "P",
        [TRI_FIELD_NS] = "ns",       [TRI_FIELD_REAL] = "real",     [TRI_FIELD_SIGNED] = "signed",
        [TRI_FIELD_BYTES] = "bytes", [TRI_FIELD_ID] = "id",         [TRI_FIELD_G] = "G",
        [TRI_FIELD_SPAN] = "span",   [TRI_FIELD_OBJECT] = "object", [TRI_FIELD_BITS] = "bits",
        [TRI_FIELD_TEXT] = "text",
    };
    for (unsigned i = 0; i < spec->field_count; i++) {
        const struct tri_field_spec *field = &spec->fields[i];
        g_string_append_printf(page, "%s`%s` %s", i ? ", " : "", field->name,
                               field->words ? vocabulary_name(field->words) : kinds[field->kind]);
    }
}

static void append_topic(GString *page, enum tri_topic topic)
{
    static const char *const levels[] = {"phases", "objects", "graph"};
    g_string_append_printf(page,
                           "\n### %s\n\n| Code | Event | Detail | Kind | Fields | Meaning |\n"
                           "|---|---|---|---|---|---|\n",
                           tri_topic_name(topic));
    for (unsigned code = 0; code < TRI_EVENT_CODES; code++) {
        const struct tri_event_spec *spec = &tri_event_specs[code];
        if (!spec->name || tri_event_topic(code) != topic)
            continue;
        g_string_append_printf(page, "| %u | `%s` | %s | %s%s | ", code, spec->name,
                               levels[spec->level], spec->flags & TRI_EVENT_STEP ? "step" : "quiet",
                               spec->flags & TRI_EVENT_TIMED ? ", timed" : "");
        append_fields(page, spec);
        g_string_append_printf(page, " | %s |\n", spec->meaning);
    }
}

static void append_vocabularies(GString *page)
{
    g_string_append(page, "\n### Vocabularies\n\nA word is stored as its position, from 0.\n\n"
                          "| Vocabulary | Words |\n|---|---|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(vocabularies); i++) {
        const struct tri_words *words = vocabularies[i].words;
        g_string_append_printf(page, "| %s | ", vocabulary_name(words));
        for (size_t word = 0; word < words->count; word++)
            g_string_append_printf(page, "%s`%s`", word ? ", " : "", words->word[word]);
        g_string_append(page, " |\n");
    }
    g_string_append(page, "\n### Flowchart edges\n\n| Edge | From | To |\n|---|---|---|\n");
    for (size_t edge = 0; edge < tri_edge_words.count; edge++)
        g_string_append_printf(page, "| `%s` | %s | %s |\n", tri_edge_words.word[edge],
                               tri_node_words.word[tri_edge_ends[edge].from],
                               tri_node_words.word[tri_edge_ends[edge].to]);
}

static char *read_page(void)
{
    char *page;
    g_assert_true(g_file_get_contents(page_path, &page, nullptr, nullptr));
    return page;
}

/* The page down to its last heading, and then the reference. */
static char *current_page(void)
{
    g_autofree char *old = read_page();
    const char *reference = strstr(old, heading);
    g_assert_nonnull(reference);
    GString *page = g_string_new_len(old, reference - old);
    g_string_append(page, heading);
    g_string_append(page, "\nGenerated from `trace/format/events.def` by "
                          "`build/tests/trace/test-format-page update`.\n");
    for (int topic = 0; topic < TRI_TOPICS; topic++)
        append_topic(page, topic);
    append_vocabularies(page);
    return g_string_free(page, FALSE);
}

static void test_is_current(void)
{
    g_autofree char *old = read_page(), *current = current_page();
    if (!g_str_equal(old, current))
        g_test_fail_printf("%s is out of date: run this test with the argument \"update\"",
                           page_path);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    if (argc == 2 && g_str_equal(argv[1], "update")) {
        g_autofree char *page = current_page();
        return !g_file_set_contents(page_path, page, -1, nullptr);
    }
    g_test_add_func("/format-page/is-current", test_is_current);
    return g_test_run();
}
