/* lessons/language/code.c: turn the heap block and the goroutines into ops.
 *
 * Both have the same statements. They differ in what a name that is not a global means: an object
 * during set-up, and a stack slot afterwards. */
#include "lessons/language/parser.h"

#include <glib/gi18n.h>

enum { TINY_BYTES = 4 };

static void parse_block(struct parser *parser);

static GArray *current_ops(const struct parser *parser)
{
    return parser->in_set_up ? parser->routine->set_up : parser->routine->ops;
}

static unsigned emit(struct parser *parser, struct op op)
{
    if (++parser->scenario->op_count > MAX_OPS)
        tokens_fail(&parser->tokens, op.at, _("each round of a repeat counts"),
                    _("more than %d statements"), MAX_OPS);
    if (op.to.base == BASE_GLOBAL && op.to.depth == 0 && parser->in_set_up)
        parser->globals_set |= UINT64_C(1) << op.to.index;
    op.source = (struct extent){parser->statement->start, tokens_last(&parser->tokens)->end};
    g_array_append_val(current_ops(parser), op);
    return current_ops(parser)->len - 1;
}

static void land_jump(struct parser *parser, unsigned jump)
{
    g_array_index(current_ops(parser), struct op, jump).number = current_ops(parser)->len;
}

/* ---- Paths and values ---- */

static struct path parse_path(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    const struct token *name = parse_name(parser, _("a name"), _("for example r, or cfg.next"));
    struct path path = {.base = BASE_GLOBAL};
    if (!find_name(parser->scenario->globals, name->text, &path.index)) {
        path.base = parser->in_set_up ? BASE_OBJECT : BASE_SLOT;
        path.index = parser->in_set_up ? add_heap_object(parser, name) : add_slot(parser, name);
    }
    while (tokens_accept(tokens, ".")) {
        const struct token *field =
            tokens_expect_word(tokens, _("a field name"), _("for example A.next"));
        if (path.depth < MAX_PATH_FIELDS)
            path.field[path.depth++] = (uint8_t)add_field(parser, field);
        else
            tokens_fail(tokens, field->at, _("keep a part of the way in a stack slot"),
                        _("more than %d fields in a row"), MAX_PATH_FIELDS);
    }
    return path;
}

static struct path parse_operand(struct parser *parser)
{
    const struct token *first = tokens_peek(&parser->tokens, 0);
    if (is_nil(first)) {
        tokens_take(&parser->tokens);
        return (struct path){.base = BASE_NIL};
    }
    struct path path = parse_path(parser);
    if (parser->in_set_up && path.base == BASE_GLOBAL && !(parser->globals_set >> path.index & 1))
        tokens_fail(&parser->tokens, first->at,
                    _("a global and an object need different names, as in: global root = A"),
                    _("the global '%s' is read before it is set"), first->text);
    return path;
}

static bool is_attribute(const struct token *token)
{
    return token_is(token, "size") || token_is(token, "noscan") || token_is(token, "tiny");
}

static void parse_attributes(struct tokens *tokens, struct object_spec *spec)
{
    const char *hint = _("for example: new B size 1024 noscan");
    while (is_attribute(tokens_peek(tokens, 0))) {
        const struct token *word = tokens_take(tokens);
        if (token_is(word, "size"))
            spec->type.size = tokens_expect_number(tokens, 1, MAX_OBJECT_BYTES, hint);
        else
            spec->kind = KIND_NOSCAN;
        if (token_is(word, "tiny") && spec->type.size == 0)
            spec->type.size = TINY_BYTES;
    }
    if (!tokens_at_statement_end(tokens))
        tokens_fail_expecting(tokens, _("'size', 'noscan' or 'tiny'"), hint);
}

/* An object that the text does not name. finish_code() names it after where it is stored. */
static void make_anonymous(struct parser *parser, struct op *op, enum object_kind kind)
{
    op->number = add_object(parser, "", op->at);
    object_at(parser->scenario, op->number)->kind = kind;
}

static void make_named(struct parser *parser, struct op *op)
{
    const struct token *name = parse_name(parser, _("a name"), _("for example: new B"));
    if (find_name(parser->scenario->globals, name->text, nullptr) ||
        (find_object(parser->scenario, name->text, &op->number) &&
         (!parser->in_set_up || object_at(parser->scenario, op->number)->declared)))
        tokens_fail(&parser->tokens, name->at,
                    _("choose another name, or leave it out, as a repeat must"),
                    _("the name %s is taken"), name->text);
    if (parser->in_set_up) {
        op->number = add_heap_object(parser, name);
        op->code = OP_COPY;
        op->from = (struct path){.base = BASE_OBJECT, .index = op->number};
    } else {
        op->number = add_object(parser, name->text, name->at);
    }
    object_at(parser->scenario, op->number)->declared = true;
}

static void parse_new(struct parser *parser, struct op *op)
{
    const struct token *next = tokens_peek(&parser->tokens, 0);
    op->code = OP_NEW;
    if (next->kind == TOKEN_WORD && !is_attribute(next))
        make_named(parser, op);
    else
        make_anonymous(parser, op, KIND_PLAIN);
    parse_attributes(&parser->tokens, object_at(parser->scenario, op->number));
}

static void parse_chan(struct parser *parser, struct op *op)
{
    op->code = OP_CHAN;
    make_anonymous(parser, op, KIND_CHAN);
    if (!tokens_at_statement_end(&parser->tokens))
        object_at(parser->scenario, op->number)->capacity = tokens_expect_number(
            &parser->tokens, 0, MAX_CAPACITY, _("a channel with a buffer of two is: chan 2"));
}

static void refuse_in_set_up(struct parser *parser, const struct token *word)
{
    if (parser->in_set_up)
        tokens_fail(&parser->tokens, word->at, _("move it into a go block"),
                    _("'%s' cannot be used before anything runs"), word->text);
}

/* `weak` and `get` are keywords only before a name, so a slot may be called either. */
static bool accept_prefix(struct tokens *tokens, const char *word)
{
    return tokens_peek(tokens, 1)->kind == TOKEN_WORD && tokens_accept(tokens, word);
}

static bool is_variable(const struct parser *parser, const struct token *token)
{
    return find_name(parser->scenario->globals, token->text, nullptr) ||
           find_name(parser->routine->slots, token->text, nullptr);
}

/* Reads what follows the = of an assignment to op.to, and emits the op. */
static void parse_value(struct parser *parser, struct op op)
{
    struct tokens *tokens = &parser->tokens;
    const struct token *first = tokens_peek(tokens, 0);
    op.code = OP_COPY;
    if (tokens_accept(tokens, "new")) {
        parse_new(parser, &op);
    } else if (!is_variable(parser, first) && tokens_accept(tokens, "chan")) {
        parse_chan(parser, &op);
    } else {
        if (accept_prefix(tokens, "weak")) {
            op.code = OP_WEAK;
            make_anonymous(parser, &op, KIND_WEAK);
        } else if (accept_prefix(tokens, "get")) {
            op.code = OP_GET;
        } else if (tokens_accept(tokens, "<-")) {
            op.code = OP_RECEIVE;
            refuse_in_set_up(parser, first);
            if (op.to.base == BASE_GLOBAL || op.to.depth > 0)
                tokens_fail(tokens, op.at, _("write x = <-ch, and then store x"),
                            _("only a stack slot can receive from a channel"));
        }
        op.from = parse_operand(parser);
    }
    emit(parser, op);
}

/* ---- Statements. Each is called with its keyword taken, and an op that has its position. ---- */

static void parse_assignment(struct parser *parser, struct op op)
{
    struct tokens *tokens = &parser->tokens;
    const struct token *first = tokens_peek(tokens, 0);
    op.to = parse_path(parser);
    bool is_object = op.to.base == BASE_OBJECT && op.to.depth == 0;
    if (is_object && tokens_at_statement_end(tokens))
        return;
    const struct token *sign = tokens_peek(tokens, 0);
    if (tokens_accept(tokens, "<-")) {
        refuse_in_set_up(parser, sign);
        op.code = OP_SEND;
        op.from = parse_operand(parser);
        emit(parser, op);
        return;
    }
    if (token_is(first, "go") || token_is(first, "heap") || token_is(first, "schedule"))
        tokens_expect(tokens, "=", _("blocks do not nest: is a } missing above?"));
    else if (token_is(first, "for") || token_is(first, "while") || token_is(first, "loop"))
        tokens_expect(tokens, "=", _("a loop is written: repeat 3 { ... }"));
    else
        tokens_expect(tokens, "=", _("a statement is like r = A.f, A.f = nil, r = new or use r"));
    if (is_object)
        tokens_fail(tokens, op.at, _("set a field, as in A.f = B, or write: global a = B"),
                    _("%s is an object, not a variable"), first->text);
    parse_value(parser, op);
}

static void parse_global_statement(struct parser *parser, struct op op)
{
    struct tokens *tokens = &parser->tokens;
    if (!parser->in_set_up)
        tokens_fail(tokens, op.at, _("declare it there, and assign to it here by its name alone"),
                    _("globals are declared in the heap block"));
    op.to.base = BASE_GLOBAL;
    op.to.index = add_global(parser, parse_name(parser, _("a name"), "global cfg = A"));
    if (tokens_at_statement_end(tokens))
        return;
    tokens_expect(tokens, "=", "global cfg = A");
    parse_value(parser, op);
}

static void parse_new_statement(struct parser *parser, struct op op)
{
    parse_new(parser, &op);
    emit(parser, op);
}

static void parse_with_operand(struct parser *parser, struct op op)
{
    bool as_in_go = tokens_accept(&parser->tokens, "(");
    op.from = parse_operand(parser);
    if (as_in_go)
        tokens_expect(&parser->tokens, ")", "close(c)");
    emit(parser, op);
}

static void parse_gc(struct parser *parser, struct op op)
{
    if (parser->routine->is_finalizer)
        tokens_fail(&parser->tokens, op.at, _("move it into a go block"),
                    _("a finalizer cannot ask for a cycle"));
    if (tokens_accept(&parser->tokens, "leaks"))
        op.code = OP_FIND_LEAKS;
    parser->collects = true;
    emit(parser, op);
}

static void parse_say(struct parser *parser, struct op op)
{
    op.text = tokens_expect_string(&parser->tokens, _("say \"G1 hides the pointer.\""));
    emit(parser, op);
}

static void parse_finalizer(struct parser *parser, struct op op)
{
    struct tokens *tokens = &parser->tokens;
    op.from = parse_operand(parser);
    op.number = add_routine(parser, "", op.at);
    emit(parser, op);

    struct routine *outer = parser->routine;
    bool outer_in_set_up = parser->in_set_up;
    parser->routine = routine_at(parser->scenario, op.number);
    parser->routine->is_finalizer = true;
    parser->in_set_up = false;
    if (tokens_accept(tokens, "as")) {
        add_slot(parser, parse_name(parser, _("a name"), "finalizer r as x { saved = x }"));
        parse_block(parser);
    }
    parser->routine = outer;
    parser->in_set_up = outer_in_set_up;
}

/* Reads the block once for each round. See [straight-line]. */
static void parse_repeat(struct parser *parser, struct op op)
{
    struct tokens *tokens = &parser->tokens;
    unsigned rounds = tokens_expect_number(tokens, 1, MAX_OPS, "repeat 3 { ... }");
    unsigned start = tokens->next;
    unsigned ops_before = parser->scenario->op_count;
    for (unsigned round = 0; round < rounds && !tokens->error; round++) {
        tokens->next = start;
        parse_block(parser);
        if (parser->scenario->op_count == ops_before)
            tokens_fail(tokens, op.at, _("give it a statement, or remove it"),
                        _("this loop does nothing"));
    }
}

static void parse_if(struct parser *parser, struct op op)
{
    struct tokens *tokens = &parser->tokens;
    op.to = parse_operand(parser);
    op.code = tokens_accept(tokens, "==") ? OP_IF_SAME : OP_IF_DIFFERENT;
    if (op.code == OP_IF_DIFFERENT && !tokens_accept(tokens, "!="))
        tokens_fail_expecting(tokens, _("'==' or '!='"), "if r != nil { ... }");
    op.from = parse_operand(parser);
    unsigned jump = emit(parser, op);
    parse_block(parser);
    if (token_is(tokens_peek(tokens, 1), "else"))
        tokens_skip_line_ends(tokens);
    if (tokens_accept(tokens, "else")) {
        unsigned over_else = emit(parser, (struct op){.code = OP_JUMP, .at = op.at});
        land_jump(parser, jump);
        parse_block(parser);
        jump = over_else;
    }
    land_jump(parser, jump);
}

static const struct statement {
    const char *keyword;
    void (*parse)(struct parser *parser, struct op op);
    enum op_code code;
    bool in_set_up;
} statements[] = {
    {"global", parse_global_statement, OP_COPY, true},
    {"new", parse_new_statement, OP_NEW, true},
    {"finalizer", parse_finalizer, OP_FINALIZER, true},
    {"cleanup", parse_with_operand, OP_CLEANUP, true},
    {"repeat", parse_repeat, OP_JUMP, true},
    {"use", parse_with_operand, OP_USE, false},
    {"close", parse_with_operand, OP_CLOSE, false},
    {"<-", parse_with_operand, OP_RECEIVE, false},
    {"gc", parse_gc, OP_GC, false},
    {"say", parse_say, OP_SAY, false},
    {"if", parse_if, OP_IF_SAME, false},
};

static void parse_statement(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    const struct token *first = tokens_peek(tokens, 0);
    const struct token *second = tokens_peek(tokens, 1);
    parser->statement = first;
    bool assigns = token_is(second, "=") || token_is(second, ".") || token_is(second, "<-");
    for (size_t i = 0; i < G_N_ELEMENTS(statements) && !assigns; i++) {
        if (tokens_accept(tokens, statements[i].keyword)) {
            if (!statements[i].in_set_up)
                refuse_in_set_up(parser, first);
            statements[i].parse(parser, (struct op){.code = statements[i].code, .at = first->at});
            return;
        }
    }
    parse_assignment(parser, (struct op){.at = first->at});
}

static void parse_block(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    const struct token *open = tokens_open_block(tokens);
    if (++parser->nesting > MAX_NESTING)
        tokens_fail(tokens, open->at, _("write it with fewer"),
                    _("more than %d blocks inside each other"), MAX_NESTING);
    while (tokens_in_block(tokens, open)) {
        parse_statement(parser);
        tokens_end_statement(tokens);
    }
    parser->nesting--;
}

/* ---- The top level ---- */

static void enter_set_up(struct parser *parser, unsigned routine)
{
    parser->routine = routine_at(parser->scenario, routine);
    parser->in_set_up = true;
    parser->statement = tokens_peek(&parser->tokens, 0);
}

void parse_heap(struct parser *parser)
{
    enter_set_up(parser, MAIN_ROUTINE);
    parse_block(parser);
}

void parse_global(struct parser *parser)
{
    enter_set_up(parser, MAIN_ROUTINE);
    parse_global_statement(parser, (struct op){.at = tokens_peek(&parser->tokens, 0)->at});
}

static void parse_parameters(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    const char *hint = "go G1(p = A, q = B) { ... }";
    if (tokens_accept(tokens, ")"))
        return;
    do {
        tokens_skip_line_ends(tokens);
        const struct token *name = parse_name(parser, _("the name of a stack slot"), hint);
        struct op op = {.code = OP_COPY,
                        .at = name->at,
                        .to = {.base = BASE_SLOT, .index = add_slot(parser, name)}};
        tokens_expect(tokens, "=", hint);
        op.from = parse_operand(parser);
        emit(parser, op);
    } while (tokens_accept(tokens, ","));
    tokens_expect(tokens, ")", hint);
}

static void parse_pinning(struct parser *parser)
{
    const char *hint = "go G1 on P1 { ... }";
    struct mover worker = {};
    if (!find_collector_mover(tokens_peek(&parser->tokens, 0)->text, &worker) ||
        worker.actor != TRI_ACTOR_WORKER)
        tokens_fail_expecting(&parser->tokens, _("a P"), hint);
    tokens_take(&parser->tokens);
    parser->routine->p = (int)worker.index;
}

/* In another letter case the name is free, as a schedule looks for goroutines first. */
static bool names_collector_mover(const struct tri_scenario *scenario, const char *name)
{
    struct mover mover = {};
    g_autofree char *taken =
        find_collector_mover(name, &mover) ? mover_name(scenario, mover) : nullptr;
    return g_strcmp0(name, taken) == 0;
}

void parse_goroutine(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    const char *hint = "go G1 { ... }";
    const struct token *name = parse_name(parser, _("the goroutine's name"), hint);
    unsigned unused;
    if (find_goroutine(parser->scenario, name->text, &unused))
        tokens_fail(tokens, name->at, _("give each its own name"),
                    _("there is already a goroutine called %s"), name->text);
    if (names_collector_mover(parser->scenario, name->text))
        tokens_fail(tokens, name->at, _("call it G1, say; to choose its P, write: go G1 on P1"),
                    _("in a schedule, %s stands for a part of the collector"), name->text);
    enter_set_up(parser, add_routine(parser, name->text, name->at));
    if (tokens_accept(tokens, "("))
        parse_parameters(parser);
    if (tokens_accept(tokens, "on"))
        parse_pinning(parser);
    parser->in_set_up = false;
    parse_block(parser);
    /* Returning is a step of its own, so that the stack outlasts the last statement. */
    emit(parser, (struct op){.code = OP_RETURN, .at = tokens_last(tokens)->at});
}
