/* lessons/language/settings.c: the lines of a scenario that set up the collector. */
#include "lessons/language/settings.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#include "lessons/language/parser.h"

/* The rest, such as where to record, are for whoever runs the scenario to choose. */
static const struct setting {
    const char *name;
    size_t offset;
} scenario_settings[] = {
    {"collector", offsetof(struct tri_settings, collector)},
    {"procs", offsetof(struct tri_settings, procs)},
    {"marker", offsetof(struct tri_settings, marker)},
    {"barrier", offsetof(struct tri_settings, barrier)},
    {"stacks", offsetof(struct tri_settings, stacks)},
    {"termination", offsetof(struct tri_settings, termination)},
    {"pacer", offsetof(struct tri_settings, pacer)},
    {"allocate-white", offsetof(struct tri_settings, allocate_white)},
    {"buffered-barrier", offsetof(struct tri_settings, buffered_barrier)},
    {"concurrent-sweep", offsetof(struct tri_settings, concurrent_sweep)},
    {"background-sweep", offsetof(struct tri_settings, background_sweep)},
    {"follow-in-span", offsetof(struct tri_settings, follow_in_span)},
    {"assists", offsetof(struct tri_settings, assists)},
    {"gogc", offsetof(struct tri_settings, gogc)},
    {"memory-limit", offsetof(struct tri_settings, memory_limit)},
    {"span-slots", offsetof(struct tri_settings, span_slots)},
    {"workbuf-size", offsetof(struct tri_settings, workbuf_size)},
    {"span-ring-size", offsetof(struct tri_settings, span_ring_size)},
    {"barrier-buffer-size", offsetof(struct tri_settings, barrier_buffer_size)},
    {"gcstoptheworld", offsetof(struct tri_settings, gcstoptheworld)},
    {"without", offsetof(struct tri_settings, without)},
};

void init_settings(struct tri_settings *settings)
{
    tri_settings_init(settings);
    settings->procs = 2;
    settings->gogc = TRI_OFF;
    settings->stack_size = 64 << 10;
    settings->driver = TRI_DIRECTED;
    settings->assists = false;
    settings->background_sweep = false;
    settings->follow_in_span = false;
    settings->span_slots = 8;
    settings->checkmark = true;
    settings->profile_rate = 0;
    settings->detail = TRI_DETAIL_GRAPH;
    settings->ignore_environment = true;
}

static int64_t value_of(const struct tri_settings *settings, const struct setting *setting)
{
    return G_STRUCT_MEMBER(const int64_t, settings, setting->offset);
}

bool same_settings(const struct tri_settings *a, const struct tri_settings *b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scenario_settings); i++) {
        if (value_of(a, &scenario_settings[i]) != value_of(b, &scenario_settings[i]))
            return false;
    }
    return true;
}

static char *value_text(const char *name, int64_t value)
{
    if (g_str_equal(name, "without")) {
        GString *list = g_string_new(nullptr);
        for (size_t bit = 0; tri_setting_word(name, bit); bit++) {
            if (value >> bit & 1)
                g_string_append_printf(list, "%s%s", list->len ? ", " : "",
                                       tri_setting_word(name, bit));
        }
        return g_string_free(list, false);
    }
    const char *word = value == TRI_OFF ? "off" : tri_setting_word(name, (size_t)value);
    return word ? g_strdup(word) : g_strdup_printf("%" PRId64, value);
}

void write_settings(GString *text, const struct tri_settings *settings)
{
    struct tri_settings so_far;
    init_settings(&so_far);
    so_far.procs = 0; /* always worth a line */
    for (size_t i = 0; i < G_N_ELEMENTS(scenario_settings); i++) {
        const struct setting *setting = &scenario_settings[i];
        if (value_of(settings, setting) == value_of(&so_far, setting))
            continue;
        g_autofree char *value = value_text(setting->name, value_of(settings, setting));
        g_string_append_printf(text, "%s %s\n", setting->name, value);
        struct tri_error unused;
        tri_settings_set(&so_far, setting->name, value, &unused);
    }
}

bool is_setting(const struct token *token)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scenario_settings); i++) {
        if (token_is(token, scenario_settings[i].name))
            return true;
    }
    return false;
}

static void set(struct tokens *tokens, struct tri_settings *settings, const char *name,
                const char *value, struct position at)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    struct tri_error error;
    if (!tri_settings_set(settings, lower, value, &error))
        tokens_fail(tokens, at, _("a setting is a name and a value, as in: procs 2"), "%s",
                    error.message);
}

int64_t parse_safeguards(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct tri_settings settings;
    tri_settings_init(&settings);
    do {
        const struct token *word =
            tokens_expect_word(tokens, _("a safeguard"), "without deletion-barrier, recheck");
        set(tokens, &settings, "without", word->text, word->at);
    } while (tokens_accept(tokens, ","));
    return settings.without;
}

void parse_setting(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct tri_settings *settings = &parser->scenario->settings;
    const struct token *name = tokens_take(tokens);
    tokens_accept(tokens, "=");
    if (token_is(name, "without")) {
        settings->without |= parse_safeguards(parser);
        return;
    }
    const struct token *first = tokens_peek(tokens, 0);
    while (!tokens_at_statement_end(tokens))
        tokens_take(tokens);
    const char *value = tokens_text_since(tokens, first);
    set(tokens, settings, name->text, !*value && token_is(name, "assists") ? "on" : value,
        first->at);
}
