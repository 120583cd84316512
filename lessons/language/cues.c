/* lessons/language/cues.c: read the written schedule, its narration, expectations and the goal. */
#include "lessons/language/parser.h"

#include <glib/gi18n.h>

#include "trace/format/vocabulary.h"

static const struct state_word {
    const char *word;
    enum condition_kind kind;
} object_states[] = {
    {"white", IS_WHITE},     {"gray", IS_GRAY}, {"grey", IS_GRAY},   {"black", IS_BLACK},
    {"marked", IS_MARKED},   {"live", IS_LIVE}, {"freed", IS_FREED}, {"finalized", IS_FINALIZED},
    {"cleaned", IS_CLEANED}, {"lost", IS_LOST}, {nullptr, 0},
};

static const struct state_word mover_states[] = {
    {"scanned", IS_SCANNED},
    {"done", IS_DONE},
    {"waiting", IS_WAITING},
    {nullptr, 0},
};

static bool accept_state(struct tokens *tokens, const struct state_word *states,
                         struct condition *condition)
{
    for (; states->word; states++) {
        if (tokens_accept(tokens, states->word)) {
            condition->kind = states->kind;
            return true;
        }
    }
    return false;
}

static bool find_mover(const struct tri_scenario *scenario, const struct token *name,
                       struct mover *mover)
{
    *mover = (struct mover){.actor = TRI_ACTOR_PROGRAM};
    if (name->kind != TOKEN_WORD)
        return false;
    if (find_goroutine(scenario, name->text, &mover->index))
        return true;
    mover->index = MAIN_ROUTINE;
    return find_collector_mover(name->text, mover) || token_is(name, "gc");
}

static void check_mover(struct parser *parser, const struct token *name, struct mover mover)
{
    const struct tri_scenario *scenario = parser->scenario;
    if (mover.actor == TRI_ACTOR_WORKER && mover.index >= scenario->settings.procs)
        tokens_fail(&parser->tokens, name->at, _("Ps count from P0; 'procs 3' gives P0 to P2"),
                    _("there is no %s"), name->text);
    if (mover.actor == TRI_ACTOR_PROGRAM && mover.index == MAIN_ROUTINE && parser->collects)
        tokens_fail(&parser->tokens, name->at, _("move the goroutine that says gc instead"),
                    _("this scenario starts its own cycles"));
}

static void parse_place(struct tokens *tokens, struct condition *condition)
{
    /* A move goes through several nodes, so a name stands for those where it can begin. */
    static const struct {
        const char *word;
        unsigned nodes;
    } places[] = {
        {"CHECK", 1U << TRI_NODE_LOCK | 1U << TRI_NODE_CHECK},
        {"RAGGED", 1U << TRI_NODE_BLOCK_WEAK},
        {"TALLY", 1U << TRI_NODE_TALLY},
        {"WHICH_MARK", 1U << TRI_NODE_WHICH_MARK},
    };
    const char *hint = _("one can be at line 12, at CHECK, at RAGGED, at TALLY or at WHICH_MARK");
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (tokens_accept(tokens, places[i].word)) {
            condition->kind = IS_AT_NODE;
            condition->number = places[i].nodes;
            return;
        }
    }
    if (!tokens_accept(tokens, "line"))
        tokens_fail_expecting(tokens, _("'line' or a node of gcMarkDone"), hint);
    condition->kind = IS_AT_LINE;
    condition->number = tokens_expect_number(tokens, 1, MAX_TEXT_BYTES, hint);
}

static bool accept_mover_state(struct tokens *tokens, struct condition *condition)
{
    if (tokens_accept(tokens, "at") || token_is(tokens_peek(tokens, 0), "line")) {
        parse_place(tokens, condition);
        return true;
    }
    return accept_state(tokens, mover_states, condition);
}

static bool accept_heap_state(struct tokens *tokens, struct condition *condition)
{
    if (tokens_accept(tokens, "marking")) {
        condition->kind = IS_MARKING;
    } else if (token_is(tokens_peek(tokens, 1), "are") && tokens_accept(tokens, "globals")) {
        condition->kind = GLOBALS_SCANNED;
        tokens_take(tokens);
        condition->negated ^= tokens_accept(tokens, "not");
        tokens_expect(tokens, "scanned", "P0 until globals are scanned");
    } else if (tokens_accept(tokens, "nothing")) {
        condition->kind = NOTHING_LOST;
        tokens_accept(tokens, "is");
        tokens_expect(tokens, "lost", "expect nothing lost");
    } else if (tokens_peek(tokens, 0)->kind == TOKEN_NUMBER) {
        const char *hint = _("for example: 2 cycles, or 1 restart");
        condition->number = tokens_expect_number(tokens, 0, MAX_COUNT, hint);
        if (tokens_accept(tokens, "cycles") || tokens_accept(tokens, "cycle"))
            condition->kind = HAS_CYCLES;
        else if (tokens_accept(tokens, "restarts") || tokens_accept(tokens, "restart"))
            condition->kind = HAS_RESTARTS;
        else
            tokens_fail_expecting(tokens, _("'cycles' or 'restarts'"), hint);
    } else {
        return false;
    }
    return true;
}

static void parse_subject_and_state(struct parser *parser, struct condition *condition)
{
    struct tokens *tokens = &parser->tokens;
    const char *hint = _("for example: C is gray, G1 is scanned, P0 at RAGGED, nothing lost");
    const struct token *name = tokens_expect_word(tokens, _("a condition"), hint);
    bool is_object = find_object(parser->scenario, name->text, &condition->number);
    bool is_mover = find_mover(parser->scenario, name, &condition->mover);
    tokens_accept(tokens, "is");
    condition->negated ^= tokens_accept(tokens, "not");
    if (is_object && accept_state(tokens, object_states, condition))
        return;
    if (is_mover && accept_mover_state(tokens, condition))
        check_mover(parser, name, condition->mover);
    else if (is_object)
        tokens_fail_expecting(tokens, _("a state"),
                              _("an object is white, gray, black, marked, live, freed, lost, "
                                "finalized or cleaned"));
    else if (is_mover)
        tokens_fail_expecting(tokens, _("a state"),
                              _("a goroutine is scanned, waiting, done, at line 12 or at RAGGED"));
    else
        tokens_fail(tokens, name->at, hint, _("no object, goroutine or P is called %s"),
                    name->text);
}

/* With no subject of its own, the condition of an `until` is about the cue's mover. */
static void parse_condition(struct parser *parser, struct cue *cue)
{
    struct tokens *tokens = &parser->tokens;
    struct condition *condition = &cue->condition;
    const struct token *first = tokens_peek(tokens, 0);
    condition->mover = cue->mover;
    condition->negated = tokens_accept(tokens, "not");
    if (!accept_heap_state(tokens, condition) &&
        !(cue->kind == CUE_UNTIL && accept_mover_state(tokens, condition)))
        parse_subject_and_state(parser, condition);
    if ((condition->kind == IS_SCANNED || condition->kind == IS_AT_LINE) &&
        condition->mover.actor != TRI_ACTOR_PROGRAM)
        tokens_fail(tokens, first->at, _("name one, as in: P0 until G1 is scanned"),
                    _("only a goroutine of the scenario has a stack and lines"));
}

static void parse_moves(struct parser *parser, struct cue *cue)
{
    struct tokens *tokens = &parser->tokens;
    const char *hint = _("for example: gc, G1, G1 2, P0 3 moves, P0 until C is gray");
    const struct token *name = tokens_expect_word(tokens, _("who moves"), hint);
    if (!find_mover(parser->scenario, name, &cue->mover))
        tokens_fail(tokens, name->at, hint, _("no goroutine or P is called %s"), name->text);
    check_mover(parser, name, cue->mover);
    if (tokens_accept(tokens, "until")) {
        cue->kind = CUE_UNTIL;
        parse_condition(parser, cue);
        return;
    }
    cue->mover.stops = cue->mover.actor == TRI_ACTOR_WORKER && tokens_accept(tokens, "stop");
    cue->count =
        tokens_at_statement_end(tokens) ? 1 : tokens_expect_number(tokens, 1, MAX_COUNT, hint);
    bool counts_moves = tokens_accept(tokens, "moves") || tokens_accept(tokens, "move");
    cue->kind = counts_moves || cue->mover.actor != TRI_ACTOR_PROGRAM ? CUE_MOVES : CUE_STATEMENTS;
}

static void parse_claim(struct parser *parser, struct cue *cue, const struct token *first)
{
    struct tokens *tokens = &parser->tokens;
    if (cue->kind == CUE_SAY) {
        cue->text = tokens_expect_string(tokens, _("say \"G1 hides the pointer.\""));
    } else {
        parse_condition(parser, cue);
        cue->text = tokens_text_since(tokens, first);
    }
    if (tokens_accept(tokens, "without"))
        cue->without = parse_safeguards(parser);
}

void parse_schedule(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    const struct token *keyword = tokens_take(tokens);
    if (parser->scenario->schedule_source.end)
        tokens_fail(tokens, keyword->at, _("join the two, or remove one"),
                    _("there is already a schedule"));
    const struct token *open = tokens_open_block(tokens);
    while (tokens_in_block(tokens, open)) {
        const struct token *first = tokens_peek(tokens, 0);
        struct cue cue = {.at = first->at};
        struct mover named;
        if (!find_mover(parser->scenario, first, &named) &&
            (tokens_accept(tokens, "say") || tokens_accept(tokens, "expect"))) {
            cue.kind = token_is(first, "say") ? CUE_SAY : CUE_EXPECT;
            parse_claim(parser, &cue, first);
        } else {
            parse_moves(parser, &cue);
            cue.text = tokens_text_since(tokens, first);
        }
        tokens_end_statement(tokens);
        g_array_append_val(parser->scenario->schedule, cue);
    }
    parser->scenario->schedule_source = (struct extent){keyword->start, tokens_last(tokens)->end};
}

void parse_expectation(struct parser *parser)
{
    const struct token *first = tokens_take(&parser->tokens);
    struct cue cue = {.kind = CUE_EXPECT, .at = first->at};
    parse_claim(parser, &cue, first);
    g_array_append_val(parser->scenario->expectations, cue);
}

void parse_goal(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct tri_scenario *scenario = parser->scenario;
    const char *hint = _("a puzzle has one goal: 'goal lose C', or 'goal restart'");
    scenario->goal_at = tokens_take(tokens)->at;
    if (scenario->goal.kind != NO_GOAL)
        tokens_fail(tokens, scenario->goal_at, hint, _("there is already a goal"));
    if (tokens_accept(tokens, "restart")) {
        scenario->goal.kind = GOAL_RESTART;
        scenario->goal_text = _("Make the collector stop the world in vain, and restart marking.");
        return;
    }
    tokens_expect(tokens, "lose", hint);
    const struct token *name = tokens_expect_word(tokens, _("the name of an object"), hint);
    if (!find_object(scenario, name->text, &scenario->goal.object))
        tokens_fail(tokens, name->at, hint, _("no object is called %s"), name->text);
    scenario->goal.kind = GOAL_LOSS;
    g_autofree char *text =
        g_strdup_printf(_("Make marking end with %s reachable but unmarked."), name->text);
    scenario->goal_text = g_string_chunk_insert(scenario->strings, text);
}
