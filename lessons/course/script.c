/* lessons/course/script.c: from a lesson's Markdown to its pages, questions and directions. */
#include "lessons/course/script.h"

#include <glib/gi18n.h>

#include "lessons/course/markup.h"

enum { MOST_PAGES = 200, MOST_DIRECTIONS = 100, MOST_CHOICES = 9 };

static const char *const verbs[] = {
    [TRI_VERB_RUN] = "run",     [TRI_VERB_BESIDE] = "beside", [TRI_VERB_VIEWS] = "views",
    [TRI_VERB_AT] = "at",       [TRI_VERB_SELECT] = "select", [TRI_VERB_LET] = "let",
    [TRI_VERB_CLAIM] = "claim", [TRI_VERB_COVER] = "cover",
};
static const char *const pane_words[TRI_MOST_PANES] = {"left", "right"};

struct reading {
    struct tri_lesson *lesson;
    struct tri_script_page *page; /* nullptr before the first */
    int line;                     /* the one to blame for an error */
    GError **error;
};

void tri_script_page_free(void *data)
{
    struct tri_script_page *page = data;
    g_array_unref(page->directions);
    g_string_free(page->text, true);
    g_string_free(page->explanation, true);
    g_ptr_array_unref(page->choices);
    g_free(page);
}

static const char *keep_plain(struct reading *reading, cmark_node *block)
{
    g_autofree char *text = tri_markup_plain(block);
    return g_string_chunk_insert(reading->lesson->strings, text);
}

/* ---- Directions ---- */

/* Any run of spaces, of whatever kind, becomes one plain space. */
static char *tidy(const char *line)
{
    GString *text = g_string_new(nullptr);
    for (const char *at = line; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (!g_unichar_isspace(letter))
            g_string_append_unichar(text, letter);
        else if (text->len && text->str[text->len - 1] != ' ')
            g_string_append_c(text, ' ');
    }
    return g_strchomp(g_string_free(text, false));
}

/* If the text begins with one of the words, steps over it and gives its index; otherwise -1. */
static int take_word(const char **text, const char *const *words, size_t count)
{
    size_t length = strcspn(*text, " :");
    for (size_t i = 0; i < count; i++) {
        if (strlen(words[i]) == length && g_ascii_strncasecmp(*text, words[i], length) == 0) {
            *text += length + strspn(*text + length, " :");
            return (int)i;
        }
    }
    return -1;
}

static bool read_direction(struct reading *reading, const char *line)
{
    const char *rest = line;
    int pane = take_word(&rest, pane_words, TRI_MOST_PANES);
    int verb = take_word(&rest, verbs, G_N_ELEMENTS(verbs));
    if (verb < 0)
        return tri_lesson_fail(reading->error,
                               _("“%s” is not a direction; one begins with run, beside, views, at, "
                                 "select, let, claim or cover"),
                               line);
    if (reading->page->directions->len == MOST_DIRECTIONS)
        return tri_lesson_fail(reading->error, _("a page has at most %d directions"),
                               MOST_DIRECTIONS);
    if (verb == TRI_VERB_COVER)
        reading->lesson->cover = reading->lesson->pages->len - 1;
    struct tri_direction_line direction = {
        .verb = verb,
        .pane = pane < 0 ? TRI_EVERY_PANE : pane,
        .rest = g_string_chunk_insert(reading->lesson->strings, rest),
        .line = reading->line,
        .after_question = reading->page->choices->len > 0,
    };
    g_array_append_val(reading->page->directions, direction);
    return true;
}

static bool read_directions(struct reading *reading, cmark_node *block)
{
    g_auto(GStrv) lines = g_strsplit(cmark_node_get_literal(block), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *text = tidy(*line);
        reading->line++;
        if (*text && *text != '#' && !read_direction(reading, text))
            return false;
    }
    return true;
}

static bool holds_directions(cmark_node *block)
{
    const char *info = cmark_node_get_fence_info(block);
    return info && g_ascii_strcasecmp(info, "lesson") == 0;
}

/* ---- Questions ---- */

/* The text node of a list item that begins with [ ] or [x], or nullptr. */
static cmark_node *tick_box(cmark_node *item)
{
    cmark_node *text = cmark_node_first_child(cmark_node_first_child(item));
    if (cmark_node_get_type(text) != CMARK_NODE_TEXT)
        return nullptr;
    const char *start = cmark_node_get_literal(text);
    return start[0] == '[' && start[1] && strchr(" xX", start[1]) && start[2] == ']' ? text
                                                                                     : nullptr;
}

static bool holds_choices(cmark_node *block)
{
    return cmark_node_get_type(block) == CMARK_NODE_LIST && tick_box(cmark_node_first_child(block));
}

/* Returns whether it was ticked. */
static bool add_choice(struct tri_script_page *page, cmark_node *item, cmark_node *box)
{
    g_autofree char *start = g_strdup(cmark_node_get_literal(box));
    cmark_node_set_literal(box, g_strchug(start + strlen("[x]")));
    GString *markup = g_string_new(nullptr);
    for (cmark_node *part = cmark_node_first_child(item); part; part = cmark_node_next(part))
        tri_markup_append(markup, part);
    g_ptr_array_add(page->choices, g_string_free(markup, false));
    return start[1] != ' ';
}

static bool read_choices(struct reading *reading, cmark_node *list)
{
    struct tri_script_page *page = reading->page;
    if (page->choices->len)
        return tri_lesson_fail(reading->error,
                               _("a page has one question; begin another page with “##”"));
    unsigned ticked = 0;
    for (cmark_node *item = cmark_node_first_child(list); item; item = cmark_node_next(item)) {
        cmark_node *box = tick_box(item);
        if (!box)
            return tri_lesson_fail(reading->error, _("each choice begins with [ ] or [x]"));
        if (add_choice(page, item, box)) {
            page->answer = page->choices->len - 1;
            ticked++;
        }
    }
    if (ticked != 1 || page->choices->len < 2 || page->choices->len > MOST_CHOICES)
        return tri_lesson_fail(reading->error,
                               _("a question has 2 to %d choices, and exactly one is marked [x]"),
                               MOST_CHOICES);
    return true;
}

/* ---- Pages ---- */

static bool begin_page(struct reading *reading, cmark_node *heading)
{
    if (reading->lesson->pages->len == MOST_PAGES)
        return tri_lesson_fail(reading->error, _("a lesson has at most %d pages"), MOST_PAGES);
    reading->page = g_new(struct tri_script_page, 1);
    *reading->page = (struct tri_script_page){
        .heading = keep_plain(reading, heading),
        .line = reading->line,
        .directions = g_array_new(false, false, sizeof(struct tri_direction_line)),
        .text = g_string_new(nullptr),
        .explanation = g_string_new(nullptr),
        .choices = g_ptr_array_new_with_free_func(g_free),
    };
    g_ptr_array_add(reading->lesson->pages, reading->page);
    return true;
}

static bool is_comment(cmark_node *block)
{
    return cmark_node_get_type(block) == CMARK_NODE_HTML_BLOCK &&
           g_str_has_prefix(cmark_node_get_literal(block), "<!--");
}

/* What stands above the title, such as a course's name or front matter, is not the lesson's. */
static bool read_opening(struct reading *reading, cmark_node *block)
{
    struct tri_lesson *lesson = reading->lesson;
    if (cmark_node_get_heading_level(block) == 1) {
        lesson->title = keep_plain(reading, block);
        lesson->goal = nullptr;
    } else if (lesson->title) {
        if (lesson->goal || cmark_node_get_type(block) != CMARK_NODE_PARAGRAPH)
            return tri_lesson_fail(reading->error,
                                   _("only the goal, one paragraph, stands between the title and "
                                     "the first page; begin a page with “##”"));
        lesson->goal = keep_plain(reading, block);
    }
    return true;
}

static bool read_block(struct reading *reading, cmark_node *block)
{
    struct tri_script_page *page = reading->page;
    reading->line = cmark_node_get_start_line(block);
    if (is_comment(block) || cmark_node_get_type(block) == CMARK_NODE_THEMATIC_BREAK)
        return true;
    if (cmark_node_get_heading_level(block) == 2 && reading->lesson->title)
        return begin_page(reading, block);
    if (!page)
        return read_opening(reading, block);
    if (holds_directions(block))
        return read_directions(reading, block);
    if (holds_choices(block))
        return read_choices(reading, block);
    tri_markup_append(page->choices->len ? page->explanation : page->text, block);
    return true;
}

static bool read_document(struct reading *reading, cmark_node *document)
{
    for (cmark_node *at = cmark_node_first_child(document); at; at = cmark_node_next(at))
        if (!read_block(reading, at))
            return false;
    reading->line = 1;
    if (!reading->lesson->goal || !reading->page)
        return tri_lesson_fail(reading->error,
                               _("a lesson has a title (“# …”), then a paragraph with its goal, "
                                 "then its pages (“## …”)"));
    return true;
}

bool tri_script_parse(struct tri_lesson *lesson, const char *text, GError **error)
{
    struct reading reading = {.lesson = lesson, .error = error};
    cmark_node *document = cmark_parse_document(text, strlen(text), CMARK_OPT_SMART);
    bool read = read_document(&reading, document);
    cmark_node_free(document);
    if (!read)
        g_prefix_error(error, "%s:%d: ", lesson->file, reading.line);
    return read;
}
