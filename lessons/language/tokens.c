/* lessons/language/tokens.c: cut a scenario's text into tokens, and hand them to the parser. */
#include "lessons/language/tokens.h"

#include <glib/gi18n.h>

struct scanner {
    const char *text, *here;
    struct position at;
};

static gunichar current(const struct scanner *scanner)
{
    return g_utf8_get_char(scanner->here);
}

static void advance(struct scanner *scanner)
{
    if (*scanner->here == '\n')
        scanner->at = (struct position){scanner->at.line + 1, 1};
    else
        scanner->at.column++;
    scanner->here = g_utf8_next_char(scanner->here);
}

static bool at_line_end(const struct scanner *scanner)
{
    return *scanner->here == '\n' || *scanner->here == '\0';
}

static bool looking_at(const struct scanner *scanner, const char *two)
{
    return strncmp(scanner->here, two, 2) == 0;
}

static void skip_blanks_and_comment(struct scanner *scanner)
{
    while (!at_line_end(scanner) &&
           (g_unichar_isspace(current(scanner)) || g_unichar_iszerowidth(current(scanner))))
        advance(scanner);
    if (*scanner->here == '#' || looking_at(scanner, "//")) {
        while (!at_line_end(scanner))
            advance(scanner);
    }
}

static bool in_word(const struct scanner *scanner)
{
    return g_unichar_isalnum(current(scanner)) || g_unichar_ismark(current(scanner)) ||
           *scanner->here == '_' || (*scanner->here == '-' && g_ascii_isalnum(scanner->here[1]));
}

/* Word processors turn the plain quote into these two. */
static bool is_quote(gunichar c)
{
    return c == '"' || c == 0x201c || c == 0x201d;
}

static const char *scan_string(struct tokens *tokens, struct scanner *scanner)
{
    struct position start = scanner->at;
    bool plain = *scanner->here == '"';
    g_autoptr(GString) text = g_string_new(nullptr);
    for (advance(scanner); !at_line_end(scanner); advance(scanner)) {
        if (plain ? *scanner->here == '"' : is_quote(current(scanner))) {
            advance(scanner);
            return g_string_chunk_insert(tokens->scenario->strings, text->str);
        }
        if (looking_at(scanner, "\\\"") || looking_at(scanner, "\\\\"))
            advance(scanner);
        g_string_append_unichar(text, current(scanner));
    }
    tokens_fail(tokens, start, _("close it with \" on the same line"), _("this text never ends"));
    return "";
}

static enum token_kind scan_other(struct tokens *tokens, struct scanner *scanner)
{
    char first = *scanner->here;
    if (in_word(scanner)) {
        while (in_word(scanner))
            advance(scanner);
        return g_ascii_isdigit(first) || first == '-' ? TOKEN_NUMBER : TOKEN_WORD;
    }
    if (looking_at(scanner, "<-") || looking_at(scanner, "==") || looking_at(scanner, "!=") ||
        looking_at(scanner, ":=")) {
        advance(scanner);
    } else if (!strchr("{}(),.=;\n", first)) {
        char shown[8] = "?";
        if (g_unichar_isgraph(current(scanner)))
            g_utf8_strncpy(shown, scanner->here, 1);
        tokens_fail(
            tokens, scanner->at,
            _("a scenario is UTF-8 text; comments start with #, and text goes in \"quotes\""),
            _("unexpected character '%s' (U+%04X)"), shown, current(scanner));
    }
    advance(scanner);
    return first == '\n' || first == ';' ? TOKEN_LINE_END : TOKEN_SIGN;
}

static struct token scan_token(struct tokens *tokens, struct scanner *scanner)
{
    skip_blanks_and_comment(scanner);
    const char *start = scanner->here;
    struct token token = {TOKEN_TEXT_END, scanner->at, .start = start - scanner->text, .text = ""};
    if (is_quote(current(scanner))) {
        token.kind = TOKEN_STRING;
        token.text = scan_string(tokens, scanner);
    } else if (*start && !tokens->error) {
        token.kind = scan_other(tokens, scanner);
        g_autofree char *text = g_strndup(start, scanner->here - start);
        token.text = g_string_chunk_insert_const(tokens->scenario->strings,
                                                 g_str_equal(text, ":=") ? "=" : text);
        if (strlen(text) > MAX_NAME_BYTES)
            tokens_fail(tokens, token.at, _("choose a shorter one"),
                        _("a name has at most %d bytes"), MAX_NAME_BYTES);
    }
    token.end = scanner->here - scanner->text;
    return token;
}

void tokens_read(struct tokens *tokens, struct tri_scenario *scenario)
{
    *tokens = (struct tokens){scenario, .all = g_array_new(false, false, sizeof(struct token))};
    struct scanner scanner = {scenario->text, scenario->text, {1, 1}};
    struct token token = {.kind = TOKEN_LINE_END};
    while (token.kind != TOKEN_TEXT_END) {
        bool after_line_end = token.kind == TOKEN_LINE_END;
        token = scan_token(tokens, &scanner);
        if (token.kind != TOKEN_LINE_END || !after_line_end)
            g_array_append_val(tokens->all, token);
    }
}

void tokens_fail(struct tokens *tokens, struct position at, const char *hint, const char *format,
                 ...)
{
    if (tokens->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = tri_scenario_message(tokens->scenario, at, cause, hint);
    tokens->error = g_error_new_literal(TRI_SCENARIO_ERROR, TRI_SCENARIO_ERROR_TEXT, message);
}

void tokens_fail_expecting(struct tokens *tokens, const char *what, const char *hint)
{
    const struct token *found = tokens_peek(tokens, 0);
    if (found->kind == TOKEN_LINE_END || found->kind == TOKEN_TEXT_END)
        tokens_fail(tokens, found->at, hint, _("expected %s, but the line ends here"), what);
    else if (found->kind == TOKEN_STRING)
        tokens_fail(tokens, found->at, hint, _("expected %s, but found text in quotes"), what);
    else
        tokens_fail(tokens, found->at, hint, _("expected %s, but found '%s'"), what, found->text);
}

const struct token *tokens_peek(const struct tokens *tokens, unsigned ahead)
{
    unsigned last = tokens->all->len - 1;
    return &g_array_index(tokens->all, struct token,
                          tokens->error ? last : MIN(tokens->next + ahead, last));
}

const struct token *tokens_take(struct tokens *tokens)
{
    const struct token *token = tokens_peek(tokens, 0);
    if (token->kind != TOKEN_TEXT_END)
        tokens->next++;
    return token;
}

const struct token *tokens_last(const struct tokens *tokens)
{
    return &g_array_index(tokens->all, struct token, MAX(tokens->next, 1) - 1);
}

bool token_is(const struct token *token, const char *text)
{
    return token->kind != TOKEN_STRING && g_ascii_strcasecmp(token->text, text) == 0;
}

bool tokens_accept(struct tokens *tokens, const char *text)
{
    if (!token_is(tokens_peek(tokens, 0), text))
        return false;
    tokens_take(tokens);
    return true;
}

void tokens_expect(struct tokens *tokens, const char *text, const char *hint)
{
    if (!tokens_accept(tokens, text)) {
        g_autofree char *quoted = g_strdup_printf("'%s'", text);
        tokens_fail_expecting(tokens, quoted, hint);
    }
}

static const struct token *expect_kind(struct tokens *tokens, enum token_kind kind,
                                       const char *what, const char *hint)
{
    if (tokens_peek(tokens, 0)->kind != kind)
        tokens_fail_expecting(tokens, what, hint);
    return tokens_take(tokens);
}

const struct token *tokens_expect_word(struct tokens *tokens, const char *what, const char *hint)
{
    return expect_kind(tokens, TOKEN_WORD, what, hint);
}

const char *tokens_expect_string(struct tokens *tokens, const char *hint)
{
    return expect_kind(tokens, TOKEN_STRING, _("text in quotes"), hint)->text;
}

unsigned tokens_expect_number(struct tokens *tokens, unsigned least, unsigned most,
                              const char *hint)
{
    const struct token *token = expect_kind(tokens, TOKEN_NUMBER, _("a number"), hint);
    guint64 number = least;
    if (!g_ascii_string_to_unsigned(token->text, 10, least, most, &number, nullptr))
        tokens_fail(tokens, token->at, hint, _("'%s' is not a whole number from %u to %u"),
                    token->text, least, most);
    return (unsigned)number;
}

bool tokens_at_statement_end(const struct tokens *tokens)
{
    const struct token *next = tokens_peek(tokens, 0);
    return next->kind == TOKEN_LINE_END || next->kind == TOKEN_TEXT_END || token_is(next, "}");
}

void tokens_end_statement(struct tokens *tokens)
{
    if (!tokens_at_statement_end(tokens))
        tokens_fail_expecting(tokens, _("the end of the line"),
                              _("write one statement a line, or put ; between them"));
}

void tokens_skip_line_ends(struct tokens *tokens)
{
    while (tokens_peek(tokens, 0)->kind == TOKEN_LINE_END)
        tokens_take(tokens);
}

const char *tokens_text_since(struct tokens *tokens, const struct token *first)
{
    if (tokens->error || first == tokens_peek(tokens, 0))
        return "";
    return g_string_chunk_insert_len(tokens->scenario->strings,
                                     tokens->scenario->text + first->start,
                                     (gssize)(tokens_last(tokens)->end - first->start));
}

const struct token *tokens_open_block(struct tokens *tokens)
{
    if (token_is(tokens_peek(tokens, 1), "{"))
        tokens_skip_line_ends(tokens);
    const struct token *open = tokens_peek(tokens, 0);
    tokens_expect(tokens, "{", _("a block goes between { and }"));
    return open;
}

bool tokens_in_block(struct tokens *tokens, const struct token *open)
{
    tokens_skip_line_ends(tokens);
    if (tokens_peek(tokens, 0)->kind == TOKEN_TEXT_END)
        tokens_fail(tokens, open->at, _("add a } after its last line"),
                    _("this block is never closed"));
    return !tokens->error && !tokens_accept(tokens, "}");
}
