/* cli/command.h: the commands of `tricolor`, and what they share. Each has a file of its own and
 * a row in the table of main.c. */
#pragma once

#include <glib.h>

enum cli_status {
    CLI_OK,
    CLI_FAULT,     /* a fault was found, or the job could not be finished */
    CLI_BAD_INPUT, /* bad usage, or a file that cannot be used */
};

struct cli_command {
    const char *name;
    const char *operands; /* as shown in the usage line */
    const char *summary;  /* one line */
    const char *details;  /* the end of --help: examples, mostly */
    /* `args` are the words from the command's name on. Returns the exit status. */
    int (*main)(const struct cli_command *command, char **args);
};

extern const struct cli_command cli_view_command;
extern const struct cli_command cli_run_command;
extern const struct cli_command cli_stats_command;
extern const struct cli_command cli_predict_command;
extern const struct cli_command cli_check_command;
extern const struct cli_command cli_print_command;
extern const struct cli_command cli_render_command;
extern const struct cli_command cli_explore_command;
extern const struct cli_command cli_lesson_command;
extern const struct cli_command cli_verify_command;

/* Parses `args` by `entries` and `group`, either of which may be nullptr; takes over `group`.
 * Returns the operands, or nullptr after a message if the options are wrong or the operands number
 * less than `least` or more than `most`. --help prints and exits. */
GStrv cli_parse(const struct cli_command *command, char **args, const GOptionEntry *entries,
                GOptionGroup *group, unsigned least, unsigned most);

/* Prints a message on standard error, with control characters made harmless. */
void cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* These print too, and return CLI_BAD_INPUT. The second also points to the command's --help. */
int cli_fail(const GError *error);
int cli_misuse(const struct cli_command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A copy of someone else's text that cannot steer a terminal. Line ends and tabs are kept. */
char *cli_printable(const char *text);

/* How many columns of a terminal some UTF-8 takes. */
int cli_text_width(const char *text);

/* Prints a paragraph on standard output, indented, in lines that fit a terminal. */
void cli_print_paragraph(int indent, const char *text);
