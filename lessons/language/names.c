/* lessons/language/names.c: the names of objects, slots, fields and goroutines, and their limits.
 *
 * An add_ function that fails returns an index that exists, since the parser carries on. */
#include "lessons/language/parser.h"

#include <glib/gi18n.h>

bool is_nil(const struct token *token)
{
    return token_is(token, "nil") || token_is(token, "null");
}

bool find_name(const GPtrArray *names, const char *name, unsigned *index)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, index);
}

bool find_object(const struct tri_scenario *scenario, const char *name, unsigned *index)
{
    for (*index = 0; *index < scenario->objects->len; ++*index) {
        if (g_str_equal(object_at(scenario, *index)->name, name))
            return true;
    }
    return false;
}

bool find_goroutine(const struct tri_scenario *scenario, const char *name, unsigned *index)
{
    for (*index = 0; *index < scenario->routines->len; ++*index) {
        if (g_str_equal(routine_at(scenario, *index)->name, name))
            return true;
    }
    return false;
}

static bool is_numbered(const char *word, const char *stem, unsigned least, unsigned *number)
{
    guint64 found = 0;
    bool matches =
        g_ascii_strncasecmp(word, stem, strlen(stem)) == 0 &&
        g_ascii_string_to_unsigned(word + strlen(stem), 10, least, G_MAXINT, &found, nullptr);
    *number = matches ? (unsigned)found - least : 0;
    return matches;
}

bool find_collector_mover(const char *word, struct mover *mover)
{
    if (is_numbered(word, "P", 0, &mover->index))
        mover->actor = TRI_ACTOR_WORKER;
    else if (is_numbered(word, "finalizer", 1, &mover->index) ||
             g_ascii_strcasecmp(word, "finalizer") == 0)
        mover->actor = TRI_ACTOR_FINALIZER;
    else if (g_ascii_strcasecmp(word, "sweeper") == 0)
        mover->actor = TRI_ACTOR_SWEEPER;
    else
        return false;
    return true;
}

char *mover_name(const struct tri_scenario *scenario, struct mover mover)
{
    switch (mover.actor) {
    case TRI_ACTOR_PROGRAM:
        return g_strdup(routine_at(scenario, mover.index)->name);
    case TRI_ACTOR_WORKER:
        return g_strdup_printf("P%u%s", mover.index, mover.stops ? " stop" : "");
    case TRI_ACTOR_SWEEPER:
        return g_strdup("sweeper");
    default:
        return mover.index ? g_strdup_printf("finalizer%u", mover.index + 1)
                           : g_strdup("finalizer");
    }
}

const struct token *parse_name(struct parser *parser, const char *what, const char *hint)
{
    const struct token *name = tokens_expect_word(&parser->tokens, what, hint);
    if (is_nil(name) || token_is(name, "new"))
        tokens_fail(&parser->tokens, name->at, hint, _("'%s' cannot be used as a name"),
                    name->text);
    return name;
}

static bool has_room(struct parser *parser, unsigned count, unsigned limit, struct position at,
                     const char *things)
{
    if (count >= limit)
        tokens_fail(&parser->tokens, at, _("scenarios are small; write a program for more"),
                    _("more than %u %s"), limit, things);
    return count < limit;
}

static unsigned add_name(struct parser *parser, GPtrArray *names, const struct token *name,
                         unsigned limit, const char *things)
{
    unsigned index = 0;
    if (find_name(names, name->text, &index) ||
        !has_room(parser, names->len, limit, name->at, things))
        return index;
    g_ptr_array_add(names, (char *)name->text);
    return names->len - 1;
}

unsigned add_global(struct parser *parser, const struct token *name)
{
    return add_name(parser, parser->scenario->globals, name, MAX_GLOBALS, _("globals"));
}

unsigned add_slot(struct parser *parser, const struct token *name)
{
    if (find_name(parser->scenario->globals, name->text, nullptr))
        tokens_fail(&parser->tokens, name->at, _("give the stack slot another name"),
                    _("'%s' is a global"), name->text);
    return add_name(parser, parser->routine->slots, name, MAX_SLOTS, _("slots in one stack"));
}

unsigned add_field(struct parser *parser, const struct token *name)
{
    return add_name(parser, parser->scenario->fields, name, MAX_FIELDS, _("field names"));
}

unsigned add_object(struct parser *parser, const char *name, struct position at)
{
    GArray *objects = parser->scenario->objects;
    if (has_room(parser, objects->len, MAX_OBJECTS, at, _("objects"))) {
        struct object_spec spec = {.name = name, .at = at};
        g_array_append_val(objects, spec);
    }
    return objects->len - 1;
}

unsigned add_heap_object(struct parser *parser, const struct token *name)
{
    unsigned index;
    if (!find_object(parser->scenario, name->text, &index)) {
        index = add_object(parser, name->text, name->at);
        object_at(parser->scenario, index)->in_heap_block = true;
    }
    if (!object_at(parser->scenario, index)->in_heap_block)
        tokens_fail(&parser->tokens, name->at, _("give one of the two another name"),
                    _("%s does not exist yet: line %u allocates it"), name->text,
                    object_at(parser->scenario, index)->at.line);
    return index;
}

static void free_routine(void *data)
{
    struct routine *routine = data;
    g_ptr_array_unref(routine->slots);
    g_array_unref(routine->set_up);
    g_array_unref(routine->ops);
    g_free(routine);
}

unsigned add_routine(struct parser *parser, const char *name, struct position at)
{
    GPtrArray *routines = parser->scenario->routines;
    g_ptr_array_set_free_func(routines, free_routine);
    unsigned written = routines->len ? routines->len - 1 : 0; /* all but the main routine */
    if (has_room(parser, written, MAX_ROUTINES, at, _("goroutines and finalizers"))) {
        struct routine *routine = g_new(struct routine, 1);
        *routine = (struct routine){
            .name = name,
            .at = at,
            .p = ANY_P,
            .slots = g_ptr_array_new(),
            .set_up = g_array_new(false, false, sizeof(struct op)),
            .ops = g_array_new(false, false, sizeof(struct op)),
        };
        g_ptr_array_add(routines, routine);
    }
    return routines->len - 1;
}
