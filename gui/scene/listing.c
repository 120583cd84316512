/* gui/scene/listing.c: the lines of a scenario that are its program. */
#include "gui/scene/listing.h"

struct code {
    size_t length;
    int braces; /* opened, less closed */
};

static struct code read_code(const char *line)
{
    struct code code = {};
    bool quoted = false;
    for (const char *at = line; *at; at++, code.length++) {
        if (!quoted && (*at == '#' || g_str_has_prefix(at, "//")))
            break;
        quoted ^= *at == '"' && (at == line || at[-1] != '\\');
        code.braces += quoted ? 0 : (*at == '{') - (*at == '}');
    }
    return code;
}

size_t tri_code_length(const char *line)
{
    return read_code(line).length;
}

static bool is_direction(const char *line)
{
    static const char *const keywords[] = {"title",    "summary", "goal",   "moral",
                                           "schedule", "expect",  "without"};
    size_t length = strcspn(line, " {\"");
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (length == strlen(keywords[i]) && g_ascii_strncasecmp(line, keywords[i], length) == 0)
            return true;
    return false;
}

GArray *tri_list_program(const struct tri_state *state)
{
    GArray *lines = g_array_new(false, false, sizeof(uint32_t));
    guint kept = 0; /* up to the last line that is not blank */
    int depth = 0;
    bool hidden = false;
    for (uint32_t number = 1; number <= state->source_lines; number++) {
        const char *line = tri_state_name(state, TRI_NAMED_SOURCE, number) ?: "";
        line += strspn(line, " ");
        if (depth <= 0)
            hidden = is_direction(line);
        depth += read_code(line).braces;
        if (hidden || (!*line && (!kept || kept < lines->len)))
            continue;
        g_array_append_val(lines, number);
        kept = *line ? lines->len : kept;
    }
    return g_array_set_size(lines, kept);
}
