/* cli/command.c: option parsing and messages, the same for every command. */
#include "cli/command.h"

#include <stdio.h>
#include <string.h>

char *cli_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(nullptr);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_iscntrl(c) && c != '\n' && c != '\t')
            g_string_append_printf(printable, "\\x%02x", c);
        else
            g_string_append_unichar(printable, c);
    }
    return g_string_free(printable, FALSE);
}

static int width_of(gunichar c)
{
    return g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
}

int cli_text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += (unsigned char)*text < 128 ? 1 : width_of(g_utf8_get_char(text));
    return width;
}

/* Where a line that begins at `text` should end: at a space, or before a Chinese character. */
static const char *line_end(const char *text, int room)
{
    const char *end = nullptr, *at = text;
    for (; *at && (room >= 0 || !end); at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (at > text && (c == ' ' || (g_unichar_iswide(c) && !g_unichar_ispunct(c))))
            end = at;
        room -= width_of(c);
    }
    return room >= 0 || !end ? at : end;
}

void cli_print_paragraph(int indent, const char *text)
{
    enum { COLUMNS = 79 };
    g_autofree char *printable = cli_printable(text);
    for (const char *line = printable, *end; *line; line = end + (*end == ' ')) {
        end = line_end(line, COLUMNS - indent);
        printf("%*s%.*s\n", indent, "", (int)(end - line), line);
    }
}

void cli_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = cli_printable(message);
    /* Results and messages may share a terminal, and should keep their order there. */
    (void)fflush(stdout);
    (void)fprintf(stderr, "tricolor: %s\n", printable);
}

int cli_fail(const GError *error)
{
    cli_say("%s", error->message);
    return CLI_BAD_INPUT;
}

int cli_misuse(const struct cli_command *command, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    cli_say("%s\nUsage: tricolor %s %s\nTry `tricolor %s --help`.", message, command->name,
            command->operands, command->name);
    return CLI_BAD_INPUT;
}

static GOptionContext *option_context(const struct cli_command *command,
                                      const GOptionEntry *entries, GOptionGroup *group)
{
    g_autofree char *program = g_strconcat("tricolor ", command->name, nullptr);
    g_set_prgname(program);
    GOptionContext *context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    if (group)
        g_option_context_set_main_group(context, group);
    if (entries)
        g_option_context_add_main_entries(context, entries, nullptr);
    return context;
}

GStrv cli_parse(const struct cli_command *command, char **args, const GOptionEntry *entries,
                GOptionGroup *group, unsigned least, unsigned most)
{
    g_auto(GStrv) operands = nullptr;
    const GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, nullptr, nullptr},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = option_context(command, entries, group);
    g_option_context_add_main_entries(context, rest, nullptr);

    g_auto(GStrv) words = g_strdupv(args);
    g_autoptr(GError) error = nullptr;
    if (!g_option_context_parse_strv(context, &words, &error)) {
        cli_misuse(command, "%s", error->message);
        return nullptr;
    }
    if (!operands)
        operands = g_new0(char *, 1);
    if (g_strv_length(operands) < least) {
        cli_misuse(command, "%s needs something to work on", command->name);
        return nullptr;
    }
    if (g_strv_length(operands) > most) {
        cli_misuse(command, "'%s' is one argument too many", operands[most]);
        return nullptr;
    }
    return g_steal_pointer(&operands);
}
