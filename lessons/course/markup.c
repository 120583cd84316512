/* lessons/course/markup.c: whatever a lesson's text holds stays text: HTML is shown as it was
 * typed, and a link or a picture is only its words. */
#include "lessons/course/markup.h"

#include <glib/gi18n.h>

#include "lessons/course/script.h"

static void append_escaped(GString *markup, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append(markup, escaped);
}

/* Chinese has no spaces between words, so the end of a line in its source is not one. */
static void append_soft_break(GString *text)
{
    const char *last = g_utf8_find_prev_char(text->str, text->str + text->len);
    if (last && !g_unichar_iswide(g_utf8_get_char(last)))
        g_string_append_c(text, ' ');
}

static void append_bullet(GString *markup, cmark_node *item, int *number)
{
    cmark_node *list = cmark_node_parent(item);
    if (!cmark_node_previous(item))
        *number = cmark_node_get_list_start(list);
    if (markup->len && markup->str[markup->len - 1] != '\n')
        g_string_append_c(markup, '\n');
    if (cmark_node_get_list_type(list) == CMARK_ORDERED_LIST)
        g_string_append_printf(markup, "%d. ", (*number)++);
    else
        g_string_append(markup, "• ");
}

static void append_code(GString *markup, cmark_node *node)
{
    g_autofree char *code = g_strchomp(g_strdup(cmark_node_get_literal(node)));
    g_string_append(markup, "<tt>");
    append_escaped(markup, code);
    g_string_append(markup, "</tt>");
}

static void append_node(GString *markup, cmark_node *node, bool entering, int *number)
{
    if (entering && cmark_node_previous(node) && cmark_node_get_type(node) != CMARK_NODE_ITEM &&
        cmark_node_get_type(node) <= CMARK_NODE_LAST_BLOCK && markup->len &&
        markup->str[markup->len - 1] != '\n')
        g_string_append_c(markup, '\n');
    switch (cmark_node_get_type(node)) {
    case CMARK_NODE_TEXT:
    case CMARK_NODE_HTML_INLINE:
    case CMARK_NODE_HTML_BLOCK:
        append_escaped(markup, cmark_node_get_literal(node));
        break;
    case CMARK_NODE_CODE:
    case CMARK_NODE_CODE_BLOCK:
        append_code(markup, node);
        break;
    case CMARK_NODE_SOFTBREAK:
        append_soft_break(markup);
        break;
    case CMARK_NODE_LINEBREAK:
        g_string_append_c(markup, '\n');
        break;
    case CMARK_NODE_EMPH:
    case CMARK_NODE_BLOCK_QUOTE:
        g_string_append(markup, entering ? "<i>" : "</i>");
        break;
    case CMARK_NODE_STRONG:
    case CMARK_NODE_HEADING:
        g_string_append(markup, entering ? "<b>" : "</b>");
        break;
    case CMARK_NODE_ITEM:
        if (entering)
            append_bullet(markup, node, number);
        break;
    default:
        break;
    }
}

void tri_markup_append(GString *markup, cmark_node *block)
{
    if (markup->len)
        g_string_append(markup, "\n\n");
    int number = 1;
    cmark_iter *walk = cmark_iter_new(block);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        append_node(markup, cmark_iter_get_node(walk), event == CMARK_EVENT_ENTER, &number);
    cmark_iter_free(walk);
}

char *tri_markup_plain(cmark_node *block)
{
    GString *text = g_string_new(nullptr);
    cmark_iter *walk = cmark_iter_new(block);
    while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
        cmark_node *node = cmark_iter_get_node(walk);
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
            append_soft_break(text);
        else if (cmark_node_get_literal(node))
            g_string_append(text, cmark_node_get_literal(node));
    }
    cmark_iter_free(walk);
    return g_string_free(text, false);
}

/* The name in the {name} at `text`, or nullptr. */
static char *figure_at(const char *text)
{
    if (*text != '{')
        return nullptr;
    size_t length = 0;
    while (g_ascii_isalnum(text[1 + length]) || text[1 + length] == '_')
        length++;
    return length && text[1 + length] == '}' ? g_ascii_strdown(text + 1, (gssize)length) : nullptr;
}

char *tri_markup_fill(const char *markup, GHashTable *figures, GError **error)
{
    g_autoptr(GString) filled = g_string_new(nullptr);
    bool in_code = false;
    for (const char *at = markup; *at; at++) {
        if (*at == '<') /* code holds no other tag */
            in_code = strncmp(at, "<tt>", strlen("<tt>")) == 0;
        g_autofree char *name = figure_at(at);
        const char *figure = name ? g_hash_table_lookup(figures, name) : nullptr;
        if (figure) {
            append_escaped(filled, figure);
            at += strlen(name) + 1;
        } else if (name && !in_code) {
            tri_lesson_fail(error, _("this page shows {%s}, which no “let” has set"), name);
            return nullptr;
        } else {
            g_string_append_c(filled, *at);
        }
    }
    return g_string_free(g_steal_pointer(&filled), false);
}
