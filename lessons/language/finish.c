/* lessons/language/finish.c: settle what depends on all of the code: the objects' types, the names
 * that the text left out, the implied cycle, and slots that nothing sets. */
#include "lessons/language/parser.h"

#include <glib/gi18n.h>

enum { DEFAULT_OBJECT_BYTES = 32, LEAST_HEAP_BYTES = 4 << 20, PAGE_BYTES = 8192 };

/* A field has the same offset in every object, so each needs room for all of them. */
static void finish_type(struct parser *parser, struct object_spec *spec)
{
    unsigned fields = MAX(parser->scenario->fields->len, 1);
    size_t needed = fields * sizeof(void *);
    struct tri_type *type = &spec->type;
    type->name = spec->kind == KIND_PLAIN ? "object" : "bytes";
    if (type->size == 0)
        type->size = MAX(DEFAULT_OBJECT_BYTES, needed);
    if (spec->kind != KIND_PLAIN)
        return;
    if (type->size < needed)
        tokens_fail(&parser->tokens, spec->at,
                    _("make it larger or noscan, or use fewer field names"),
                    _("%s has %zu bytes, but the scenario's fields need %zu"), spec->name,
                    type->size, needed);
    type->size += -type->size % sizeof(void *);
    type->pointers = (UINT64_C(1) << fields) - 1;
}

static const char *destination_name(const struct tri_scenario *scenario,
                                    const struct routine *routine, const struct path *to)
{
    if (to->depth > 0 || to->base == BASE_NIL)
        return "n";
    return g_ptr_array_index(to->base == BASE_SLOT ? routine->slots : scenario->globals, to->index);
}

/* `r = new` makes R, and then R2, R3 and so on. */
static void name_anonymous(struct tri_scenario *scenario, const struct routine *routine,
                           const GArray *ops)
{
    for (unsigned i = 0; i < ops->len; i++) {
        const struct op *op = &g_array_index(ops, struct op, i);
        if ((op->code != OP_NEW && op->code != OP_CHAN && op->code != OP_WEAK) ||
            object_at(scenario, op->number)->declared)
            continue;
        g_autofree char *stem = g_utf8_strup(destination_name(scenario, routine, &op->to), -1);
        g_autoptr(GString) name = g_string_new(stem);
        for (unsigned n = 2, unused; find_object(scenario, name->str, &unused); n++)
            g_string_printf(name, "%s%u", stem, n);
        object_at(scenario, op->number)->name = g_string_chunk_insert(scenario->strings, name->str);
    }
}

static bool assigns(const struct op *op)
{
    return op->code <= OP_RECEIVE;
}

static uint64_t slots_set_by(const GArray *ops)
{
    uint64_t set = 0;
    for (unsigned i = 0; i < ops->len; i++) {
        const struct op *op = &g_array_index(ops, struct op, i);
        if (assigns(op) && op->to.base == BASE_SLOT && op->to.depth == 0)
            set |= UINT64_C(1) << op->to.index;
    }
    return set;
}

static void report_unset(struct parser *parser, const struct op *op, const char *slot)
{
    struct tri_scenario *scenario = parser->scenario;
    unsigned object;
    if (find_object(scenario, slot, &object)) {
        g_autofree char *hint = g_strdup_printf(
            _("reach it through a global, or start with it in a slot: go G1(p = %s)"), slot);
        tokens_fail(
            &parser->tokens, op->at, hint,
            _("a goroutine cannot name the object %s: here that is a stack slot, never set"), slot);
        return;
    }
    g_autofree char *cause = g_strdup_printf(_("the stack slot '%s' is never set"), slot);
    g_ptr_array_add(
        scenario->warnings,
        tri_scenario_message(scenario, op->at, cause, _("it stays nil; is the name misspelt?")));
}

/* A misspelt name would end its goroutine early, and the explorer would call that safe. */
static void check_slots_are_set(struct parser *parser, const struct routine *routine)
{
    uint64_t set = slots_set_by(routine->set_up) | slots_set_by(routine->ops);
    set |= routine->is_finalizer;
    for (unsigned i = 0; i < routine->ops->len; i++) {
        const struct op *op = op_at(routine, i);
        const struct path *paths[] = {&op->from, &op->to};
        for (size_t k = 0; k < G_N_ELEMENTS(paths); k++) {
            if (paths[k]->base == BASE_SLOT && !(set >> paths[k]->index & 1)) {
                report_unset(parser, op, g_ptr_array_index(routine->slots, paths[k]->index));
                set |= UINT64_C(1) << paths[k]->index;
            }
        }
    }
}

static void finish_main(struct parser *parser)
{
    struct routine *main = routine_at(parser->scenario, MAIN_ROUTINE);
    unsigned unused;
    g_autoptr(GString) name = g_string_new("main");
    while (find_goroutine(parser->scenario, name->str, &unused))
        g_string_append_c(name, '0');
    main->name = g_string_chunk_insert(parser->scenario->strings, name->str);
    main->p = 0;
    if (!parser->collects) {
        struct op cycle = {.code = OP_GC};
        g_array_append_val(main->ops, cycle);
    }
}

void finish_code(struct parser *parser)
{
    struct tri_scenario *scenario = parser->scenario;
    for (unsigned i = 0; i < scenario->routines->len; i++) {
        const struct routine *routine = routine_at(scenario, i);
        check_slots_are_set(parser, routine);
        name_anonymous(scenario, routine, routine->set_up);
        name_anonymous(scenario, routine, routine->ops);
    }
    /* Enough for every object to have a span of its own. */
    scenario->settings.max_heap = LEAST_HEAP_BYTES;
    size_t total = 0;
    for (unsigned i = 0; i < scenario->objects->len; i++) {
        struct object_spec *spec = object_at(scenario, i);
        finish_type(parser, spec);
        size_t bytes = spec->type.size + spec->capacity * sizeof(void *);
        total += bytes;
        if (total > MAX_HEAP_BYTES)
            tokens_fail(&parser->tokens, spec->at, _("for a large heap, run a sample"),
                        _("the objects add up to more than %d MiB"), MAX_HEAP_BYTES >> 20);
        scenario->settings.max_heap += (int64_t)(bytes + MIN(bytes, PAGE_BYTES) * 10 + PAGE_BYTES);
    }
    finish_main(parser);
}
