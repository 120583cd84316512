/* lessons/language/file.c: the top level of a scenario.
 *
 * Its parts may come in any order, so the text is gone through several times, and each pass reads
 * the parts that depend only on earlier passes. */
#include "lessons/language/parser.h"

#include <glib/gi18n.h>

/* A collector is a row of settings, which other lines then adjust. */
enum pass { PASS_COLLECTOR, PASS_HEAP, PASS_GOROUTINES, PASS_CUES };

static void declare_globals(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    while (tokens_peek(tokens, 0)->kind != TOKEN_TEXT_END) {
        if (token_is(tokens_take(tokens), "global") && tokens_peek(tokens, 0)->kind == TOKEN_WORD)
            add_global(parser, tokens_peek(tokens, 0));
    }
}

static enum pass pass_of(const struct token *first)
{
    if (token_is(first, "collector"))
        return PASS_COLLECTOR;
    if (token_is(first, "go"))
        return PASS_GOROUTINES;
    if (token_is(first, "schedule") || token_is(first, "expect") || token_is(first, "goal"))
        return PASS_CUES;
    return PASS_HEAP;
}

static void skip_part(struct tokens *tokens)
{
    for (int depth = 0; tokens_peek(tokens, 0)->kind != TOKEN_TEXT_END;) {
        const struct token *token = tokens_take(tokens);
        depth += token_is(token, "{") + token_is(token, "(");
        depth -= token_is(token, "}") + token_is(token, ")");
        if (depth <= 0 && token->kind == TOKEN_LINE_END && !token_is(tokens_peek(tokens, 0), "{"))
            return;
    }
}

static void parse_part(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    const struct token *first = tokens_peek(tokens, 0);
    if (is_setting(first))
        parse_setting(parser);
    else if (token_is(first, "schedule"))
        parse_schedule(parser);
    else if (token_is(first, "expect"))
        parse_expectation(parser);
    else if (token_is(first, "goal"))
        parse_goal(parser);
    else if (tokens_accept(tokens, "moral"))
        parser->scenario->moral = tokens_expect_string(tokens, _("moral \"What was learnt.\""));
    else if (tokens_accept(tokens, "title"))
        parser->scenario->settings.title =
            tokens_expect_string(tokens, _("title \"A lost object\""));
    else if (tokens_accept(tokens, "summary"))
        parser->scenario->summary = tokens_expect_string(tokens, _("summary \"One sentence.\""));
    else if (tokens_accept(tokens, "heap"))
        parse_heap(parser);
    else if (tokens_accept(tokens, "global"))
        parse_global(parser);
    else if (tokens_accept(tokens, "go"))
        parse_goroutine(parser);
    else
        tokens_fail_expecting(
            tokens, _("heap, go, schedule, expect, title or a setting such as procs"),
            _("statements go inside heap { } or go G1 { }, and a comment starts with #"));
    tokens_end_statement(tokens);
    if (is_setting(first) || token_is(first, "schedule") || token_is(first, "expect")) {
        struct extent extent = {first->start, tokens_peek(tokens, 0)->end};
        g_array_append_val(parser->scenario->directions, extent);
    }
}

static void run_pass(struct parser *parser, enum pass pass)
{
    struct tokens *tokens = &parser->tokens;
    tokens->next = 0;
    while (tokens_peek(tokens, 0)->kind != TOKEN_TEXT_END) {
        if (pass_of(tokens_peek(tokens, 0)) == pass)
            parse_part(parser);
        else
            skip_part(tokens);
        tokens_skip_line_ends(tokens);
    }
}

bool parse_scenario(struct tri_scenario *scenario, GError **error)
{
    struct parser parser = {.scenario = scenario};
    struct tokens *tokens = &parser.tokens;
    const struct position start = {1, 1};
    tokens_read(tokens, scenario);
    add_routine(&parser, "", start);
    declare_globals(&parser);
    run_pass(&parser, PASS_COLLECTOR);
    run_pass(&parser, PASS_HEAP);
    run_pass(&parser, PASS_GOROUTINES);
    if (scenario->objects->len == 0 && scenario->routines->len == 1)
        tokens_fail(tokens, start, _("a small one is: heap { global cfg = A }"),
                    _("this scenario has no objects and no goroutines"));
    if (!tokens->error)
        finish_code(&parser);
    run_pass(&parser, PASS_CUES);
    g_array_unref(tokens->all);
    if (tokens->error)
        g_propagate_error(error, tokens->error);
    return !tokens->error;
}
