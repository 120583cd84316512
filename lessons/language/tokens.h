/* lessons/language/tokens.h: a scenario's text as tokens, and a cursor over them.
 *
 * The first error is kept, and from then on the cursor stays at the end of the text. So a parser
 * needs no error paths: its loops stop there, and what it built is thrown away. */
#pragma once

#include "lessons/language/program.h"

enum token_kind {
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SIGN,
    TOKEN_LINE_END, /* or a semicolon */
    TOKEN_TEXT_END,
};

struct token {
    enum token_kind kind;
    struct position at;
    size_t start, end; /* offsets into the scenario's text */
    const char *text;  /* interned; a string's is without its quotes */
};

struct tokens {
    struct tri_scenario *scenario;
    GArray *all;
    unsigned next;
    GError *error;
};

void tokens_read(struct tokens *tokens, struct tri_scenario *scenario);

G_GNUC_PRINTF(4, 5)
void tokens_fail(struct tokens *tokens, struct position at, const char *hint, const char *format,
                 ...);

/* Fails with "expected WHAT, but found" the next token. */
void tokens_fail_expecting(struct tokens *tokens, const char *what, const char *hint);

const struct token *tokens_peek(const struct tokens *tokens, unsigned ahead);
const struct token *tokens_take(struct tokens *tokens);
const struct token *tokens_last(const struct tokens *tokens); /* to have been taken */

/* Whether the token is this sign, or this keyword in any letter case. */
bool token_is(const struct token *token, const char *text);

bool tokens_accept(struct tokens *tokens, const char *text);
void tokens_expect(struct tokens *tokens, const char *text, const char *hint);
const struct token *tokens_expect_word(struct tokens *tokens, const char *what, const char *hint);
const char *tokens_expect_string(struct tokens *tokens, const char *hint);
unsigned tokens_expect_number(struct tokens *tokens, unsigned least, unsigned most,
                              const char *hint);

bool tokens_at_statement_end(const struct tokens *tokens);
void tokens_end_statement(struct tokens *tokens);
void tokens_skip_line_ends(struct tokens *tokens);

/* The text as written, from a token to the last one taken. */
const char *tokens_text_since(struct tokens *tokens, const struct token *first);

/* A block is read as: open = tokens_open_block(); while (tokens_in_block(open)) statement. */
const struct token *tokens_open_block(struct tokens *tokens);
bool tokens_in_block(struct tokens *tokens, const struct token *open);
