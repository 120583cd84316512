/* cli/main.c: `tricolor`: find the command and run it. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "po/language.h"

static const struct cli_command *const commands[] = {
    &cli_view_command,   &cli_run_command,    &cli_stats_command,  &cli_predict_command,
    &cli_check_command,  &cli_print_command,  &cli_render_command, &cli_explore_command,
    &cli_lesson_command, &cli_verify_command,
};

static int print_help(void)
{
    printf("Tricolor shows a real concurrent garbage collector at work.\n\n"
           "Usage: tricolor [COMMAND] [ARGUMENTS]\n\n"
           "Without a command, it opens the window on the first lesson.\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %-9s %s\n", commands[i]->name, commands[i]->summary);
    printf("\nExamples:\n"
           "  tricolor run trees --live          watch a sample while it runs\n"
           "  tricolor run trees -o trees.tri    record it\n"
           "  tricolor view trees.tri            step through the recording\n"
           "  tricolor stats trees.tri           count its cycles and pauses\n\n"
           "`tricolor COMMAND --help` tells more; `tricolor --version` prints the version.\n"
           "Exit status: 0 success; 1 a fault was found, or the job could not be finished;\n"
           "2 bad usage or input.\n");
    return CLI_OK;
}

static int run_command(char **args)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(args[0], commands[i]->name))
            return commands[i]->main(commands[i], args);

    if (g_file_test(args[0], G_FILE_TEST_IS_REGULAR))
        cli_say("'%s' is a file, not a command. To open it: tricolor view %s", args[0], args[0]);
    else
        cli_say("there is no %s '%s'. Try `tricolor --help`.",
                args[0][0] == '-' ? "option" : "command", args[0]);
    return CLI_BAD_INPUT;
}

static int dispatch(char **args)
{
    if (!args[0])
        return run_command((char *[]){(char *)"view", nullptr});
    if (g_str_equal(args[0], "help") && args[1])
        return run_command((char *[]){args[1], (char *)"--help", nullptr});
    if (g_strv_contains((const char *[]){"help", "--help", "-h", nullptr}, args[0]))
        return print_help();
    if (g_str_equal(args[0], "--version")) {
        printf("tricolor %s\n", TRICOLOR_VERSION);
        return CLI_OK;
    }
    return run_command(args);
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_ALL, "");
    /* Other programs read our numbers, and settings are written with a decimal point. */
    (void)setlocale(LC_NUMERIC, "C");
    tri_language_use("system");

    int status = dispatch(argv + MIN(argc, 1));
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_say("cannot write the result: %s", g_strerror(errno));
        return MAX(status, CLI_FAULT);
    }
    return status;
}
